//! What saves and replays share (header, embedded schema, evolution, dynamic values), and saves.

mod atomic;
mod error;
mod evolve;
pub(crate) mod fixture;
mod header;
mod kind;
pub(crate) mod limits;
mod save;
mod schema;
mod value;
mod value_builder;

pub use atomic::AtomicFile;
pub use error::FileError;
pub(crate) use error::in_field;
pub use evolve::{SchemaChange, Transcoder, compare};
pub use kind::FileKind;
pub use save::{
    DynamicSave, SaveOptions, assert_save_fixture, load, load_from_bytes, save, save_to_bytes,
};
pub use schema::{FieldCost, FileSchema};
pub use value::Value;
