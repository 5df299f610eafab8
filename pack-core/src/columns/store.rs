//! What is done to all the columns at once.
//!
//! The derive nests a struct's columns in a balanced tree of pairs, so that it needs to write no
//! code for any of this, and so that many fields don't mean deep types.

use super::column::Column;
use super::field::{ColumnField, HasRows};
use super::staged::Staged;
use crate::bits::pieces;
use crate::coder::{Decoder, Flow, Source};
use crate::{Error, Limits};

/// A column, or a pair of stores. Each index is that of a row that exists.
#[allow(missing_docs)]
pub trait Store {
    type Row;
    /// A row that is ready to be stored. Changes take two steps so that a refusal changes nothing.
    type Staged;
    const EMPTY: Self;

    fn stage_row(row: &Self::Row, fault: &mut Option<Error>) -> Flow<Self::Staged>;
    /// Reads the fields of a change to a row.
    fn stage_change<S: Source>(&self, index: usize, source: &mut S) -> Flow<Self::Staged>;
    /// The change that changes no field.
    fn stage_rest() -> Self::Staged;
    fn push(&mut self, staged: Self::Staged);
    fn replace(&mut self, index: usize, staged: Self::Staged);

    fn swap_remove(&mut self, index: usize);
    fn truncate(&mut self, len: usize);
    fn reserve(&mut self, additional: usize);
    fn shrink_to_fit(&mut self);
    fn snap(&mut self, depth: u32);
    fn copy_from(&mut self, other: &Self);
    fn heap_bytes(&self) -> usize;
}

impl<T, F: ColumnField<Value = T>> Store for Column<T, F> {
    type Row = F::Row;
    type Staged = Staged<T>;
    const EMPTY: Self = Self::NEW;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stage_row(row: &F::Row, fault: &mut Option<Error>) -> Flow<Staged<T>> {
        F::stage(row, fault)
    }

    #[inline]
    fn stage_change<S: Source>(&self, index: usize, source: &mut S) -> Flow<Staged<T>> {
        let Some(step) = F::STEP else { return Ok(Staged::UNCHANGED) };
        let staged = source.bits(1).and_then(|changed| match changed {
            0 => Ok(Staged::UNCHANGED),
            _ => self.changed(index, source),
        });
        staged.map_err(|_| source.within(F::Columns::ROW, step))
    }

    #[inline]
    fn stage_rest() -> Staged<T> {
        Staged::UNCHANGED
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, staged: Staged<T>) {
        self.append(staged);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn replace(&mut self, index: usize, staged: Staged<T>) {
        self.commit(index, staged);
    }

    #[inline]
    fn swap_remove(&mut self, index: usize) {
        let last = self.len - 1;
        for (offset, count) in pieces(0..Self::WIDTH) {
            let bits = self.bits.get(Self::offset(last) + offset, count);
            self.bits.set(Self::offset(index) + offset, bits, count);
        }
        if !Self::PACKED {
            self.values.swap(index, last);
        }
        self.truncate(last);
    }

    #[inline]
    fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
        self.bits.truncate(Self::offset(self.len));
        self.values.truncate(len);
    }

    fn reserve(&mut self, additional: usize) {
        self.make_room(additional);
    }

    fn shrink_to_fit(&mut self) {
        self.bits.shrink_to_fit();
        self.values.shrink_to_fit();
    }

    fn snap(&mut self, depth: u32) {
        self.values.iter_mut().for_each(|value| F::Codec::snap(value, depth));
    }

    fn copy_from(&mut self, other: &Self) {
        self.truncate(0);
        self.reserve(other.len);
        self.bits.copy_from(&other.bits);
        self.values.extend(other.values.iter().map(Self::copy));
        self.len = other.len;
    }

    fn heap_bytes(&self) -> usize {
        (self.bits.capacity() / 8) as usize + self.values.capacity() * size_of::<T>()
    }
}

impl<T, F: ColumnField<Value = T>> Column<T, F> {
    /// Reads a change to one value, which stays as it is.
    #[inline]
    pub(super) fn changed<S: Source>(&self, index: usize, source: &mut S) -> Flow<Staged<T>> {
        let mut value = self.get(index);
        if !Self::PACKED {
            F::Codec::snap(&mut value, Limits::DEFAULT_DEPTH);
        }
        F::Codec::apply_change(&mut value, source)?;
        Self::stage_decoded(value, source)
    }

    /// Decoding has checked the value, so it needs only to be packed.
    #[inline]
    pub(super) fn stage_decoded(value: T, source: &mut impl Source) -> Flow<Staged<T>> {
        if Self::PACKED { Self::stage(&value, source.fault()) } else { Ok(Staged::whole(value)) }
    }
}

macro_rules! to_both {
    ($($method:ident($($argument:ident: $type:ty)?)),*) => {$(
        #[inline]
        fn $method(&mut self, $($argument: $type)?) {
            self.0.$method($($argument)?);
            self.1.$method($($argument)?);
        }
    )*};
}

impl<A: Store, B: Store<Row = A::Row>> Store for (A, B) {
    type Row = A::Row;
    type Staged = (A::Staged, B::Staged);
    const EMPTY: Self = (A::EMPTY, B::EMPTY);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stage_row(row: &Self::Row, fault: &mut Option<Error>) -> Flow<Self::Staged> {
        Ok((A::stage_row(row, fault)?, B::stage_row(row, fault)?))
    }

    #[inline]
    fn stage_change<S: Source>(&self, index: usize, source: &mut S) -> Flow<Self::Staged> {
        Ok((self.0.stage_change(index, source)?, self.1.stage_change(index, source)?))
    }

    #[inline]
    fn stage_rest() -> Self::Staged {
        (A::stage_rest(), B::stage_rest())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, staged: Self::Staged) {
        self.0.push(staged.0);
        self.1.push(staged.1);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn replace(&mut self, index: usize, staged: Self::Staged) {
        self.0.replace(index, staged.0);
        self.1.replace(index, staged.1);
    }

    to_both!(
        swap_remove(index: usize),
        truncate(len: usize),
        reserve(additional: usize),
        shrink_to_fit(),
        snap(depth: u32)
    );

    fn copy_from(&mut self, other: &Self) {
        self.0.copy_from(&other.0);
        self.1.copy_from(&other.1);
    }

    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes() + self.1.heap_bytes()
    }
}
