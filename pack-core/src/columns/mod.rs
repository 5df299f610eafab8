//! The iterators of the types that [`#[derive(Columns)]`](derive@crate::Columns) generates.

mod coder;
mod column;
mod field;
mod iter;
mod store;
mod table;
mod wire;
mod words;

pub use iter::{Rows, Values};

/// What the derive's output refers to.
#[doc(hidden)]
pub mod __private {
    pub use super::coder::{ByColumns, Columnar, Layout, column_field, columns_schema, row_field};
    pub use super::column::{Column, Staged};
    pub use super::field::{ColumnField, DerivesPack, Keep, Unsent, needs_clone, needs_pack};
    pub use super::iter::Row;
    pub use super::store::Store;
    pub use super::table::Table;
    pub use super::wire::Wire;
    pub use core::clone::Clone;
    pub use core::cmp::PartialEq;
    pub use core::convert::From;
    pub use core::fmt;
    pub use core::iter::{IntoIterator, Iterator};
    pub use core::marker::Copy;
    pub use core::option::Option;
    pub use core::primitive::{bool, str, u8};
}
