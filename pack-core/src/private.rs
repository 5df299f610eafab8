//! What the derives' output and pack's other crates refer to. Nothing here is part of the API.

pub use core::default::Default;
pub use core::marker::{PhantomData, Sized};
pub use core::option::Option::{None, Some};
pub use core::primitive::{f64, i128, u32, usize};
pub use core::result::Result::{self, Ok};

pub use crate::api::interpolate::{duplicate, interpolate_over};
pub use crate::codec::{
    Argument, Axes, DeltaSpec, GeometryKind, IntegerSpec, QuantKind, QuantSpec, Spec, WholeNumber,
};
pub use crate::coder::*;
pub use crate::ecosystem::ThroughSerde;
pub use crate::schema::{
    Field, Identity, Interpolation, Schema, Tagging, VariantSpec, assign_tags,
};
pub use crate::stream::write_default;

/// For `#[derive(Columns)]`.
#[cfg(feature = "alloc")]
pub mod columns {
    pub use core::clone::Clone;
    pub use core::cmp::PartialEq;
    pub use core::convert::From;
    pub use core::fmt;
    pub use core::iter::{IntoIterator, Iterator};
    pub use core::marker::Copy;
    pub use core::option::Option;
    pub use core::primitive::{bool, str, u8};

    pub use crate::columns::coder::*;
    pub use crate::columns::column::Column;
    pub use crate::columns::field::*;
    pub use crate::columns::iter::Row;
    pub use crate::columns::staged::Staged;
    pub use crate::columns::store::Store;
    pub use crate::columns::table::Table;
    pub use crate::columns::wire::CodedStore;
}

/// Bit streams, for formats that `pack-stream` defines.
pub mod bits {
    pub use crate::bits::*;
}

/// The codecs behind a leaf.
pub mod codec {
    pub use crate::codec::*;
    pub use crate::diagnostic::Number;
}

/// The range coder.
pub mod entropy {
    pub use crate::entropy::*;
}

/// The walker's engine, which shares one budget among many values.
#[cfg(feature = "alloc")]
pub mod walk {
    pub use crate::dynamic::schema::{from_stored, graph, stored_marks};
    pub use crate::walk::*;
}
