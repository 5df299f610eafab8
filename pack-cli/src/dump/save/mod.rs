//! Writes a save as its bits are read. A `Value` of a large world would take gigabytes.

mod events;
mod json_text;
mod path_rows;

pub use events::write;
pub use json_text::JsonText;
pub use path_rows::PathRows;
