//! What saves and replays share (header, embedded schema, evolution, dynamic values), and saves.

pub(crate) mod atomic;
mod error;
mod evolve;
pub(crate) mod fixture;
mod header;
pub(crate) mod limits;
mod plain;
mod save;
mod schema;
mod value;

pub use error::FileError;
pub use evolve::Transcoder;
pub use header::FileKind;
pub use save::{
    DynamicSave, SaveOptions, assert_save_fixture, load, load_from_bytes, save, save_to_bytes,
};
pub use schema::{FieldCost, FileSchema};
pub use value::Value;
