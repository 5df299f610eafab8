//! What the derive says about each field.

use core::marker::PhantomData;

use super::staged::Staged;
use crate::coder::{Decoder, Encoder, Flow, Sink, Source};
use crate::schema::Schema;
use crate::{Cause, Encode, Error};

/// A derived type of columns.
pub trait HasRows {
    /// The schema of one row.
    const ROW: &'static Schema;
}

/// One field of a struct that is kept in columns.
#[allow(missing_docs)]
pub trait ColumnField {
    type Row;
    type Columns: HasRows;
    type Value;
    type Codec: Encoder<Self::Value> + Decoder<Self::Value>;

    /// Its place among the fields on the wire; `None` if it is skipped.
    const STEP: Option<usize>;
    /// Its value where the bytes give none.
    const DEFAULT: Option<fn() -> Self::Value> = None;

    /// Stages this field of the row.
    fn stage(row: &Self::Row, fault: &mut Option<Error>) -> Flow<Staged<Self::Value>>;
}

/// The type of a skipped field.
#[diagnostic::on_unimplemented(
    message = "`{Self}` must implement `Clone` to be kept in a column",
    note = "columns keep a copy of each skipped field; derive `Clone` for its type, or put it in an `Rc` or `Arc`"
)]
pub trait Keep: Clone {}

#[diagnostic::do_not_recommend]
impl<T: Clone> Keep for T {}

/// Fails to compile for a type that isn't `Clone`.
pub const fn needs_clone<T: Keep>() {}

/// A type that derives `Columns`.
#[diagnostic::on_unimplemented(
    message = "`#[derive(Columns)]` needs `{Self}` to derive `Pack` too",
    note = "write `#[derive(Pack, Columns)]`; it is `Pack` that checks the attributes"
)]
pub trait DerivesPack {}

#[diagnostic::do_not_recommend]
impl<T: Encode> DerivesPack for T {}

/// Fails to compile for a type that isn't `Pack`.
pub const fn needs_pack<T: DerivesPack>() {}

/// The codec of the skipped field `F`: no bits, and copies that lose nothing.
#[derive(Debug)]
pub struct Unsent<F>(PhantomData<F>);

impl<T, F> Encoder<T> for Unsent<F> {
    const SCHEMA: &'static Schema = &Schema::UNIT;

    fn encode<S: Sink>(_: &T, _: &mut S) -> Flow {
        Ok(())
    }

    fn same(_: &T, _: &T, _: u32) -> bool {
        true
    }

    fn encode_change<S: Sink>(_: &T, _: &T, _: &mut S) -> Flow {
        Ok(())
    }
}

impl<T: Keep, F: ColumnField<Value = T>> Decoder<T> for Unsent<F> {
    fn decode<S: Source>(_: &mut S) -> Flow<T> {
        Ok(F::DEFAULT.expect("the derive gives every skipped field a default")())
    }

    fn decode_into<S: Source>(_: &mut T, _: &mut S) -> Flow {
        Ok(())
    }

    fn apply_change<S: Source>(_: &mut T, _: &mut S) -> Flow {
        Ok(())
    }

    fn snap(_: &mut T, _: u32) {}

    fn duplicate(value: &T, _: u32) -> Result<T, Cause> {
        Ok(value.clone())
    }
}
