//! A graph as files hold it, specified in `docs/formats/schema.md`.

mod numbers;
mod read;
mod write;

pub(crate) use read::{Reader, at_most};
pub(crate) use write::Writer;
