//! The rows of a store. The derived type's methods only call these, and document them.

use super::field::HasRows;
use super::store::Store;
use crate::coder::{Source, stopped};
use crate::schema::Schema;
use crate::{BitReader, Result};

/// Columns that all have `len` rows.
#[derive(Debug)]
pub struct Table<S> {
    pub(super) len: usize,
    /// The tree of columns.
    pub store: S,
}

#[allow(missing_docs, clippy::len_without_is_empty)]
impl<S: Store> Table<S> {
    pub const EMPTY: Self = Self { len: 0, store: S::EMPTY };

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn push(&mut self, row: &S::Row) -> Result<()> {
        let mut fault = None;
        let Ok(staged) = S::stage_row(row, &mut fault) else { return Err(stopped(fault)) };
        self.store.push(staged);
        self.len += 1;
        Ok(())
    }

    pub fn extend_from_slice<C: HasRows>(&mut self, rows: &[S::Row]) -> Result<()> {
        let len = self.len;
        self.store.reserve(rows.len());
        for (index, row) in rows.iter().enumerate() {
            if let Err(mut error) = self.push(row) {
                self.truncate(len);
                error.within(const { &Schema::array(0, C::ROW) }, index);
                return Err(error);
            }
        }
        Ok(())
    }

    #[inline]
    pub fn set(&mut self, index: usize, row: &S::Row) -> Result<()> {
        let mut fault = None;
        let Ok(staged) = S::stage_row(row, &mut fault) else { return Err(stopped(fault)) };
        self.store.replace(index, staged);
        Ok(())
    }

    #[inline]
    pub fn apply_delta(&mut self, index: usize, bytes: &[u8]) -> Result<()> {
        let mut reader = BitReader::new(bytes);
        let staged = reader.all_or_nothing(|source| match source.bits(1)? {
            0 => Ok(S::stage_rest()),
            _ => self.store.stage_change(index, source),
        })?;
        reader.finish()?;
        self.store.replace(index, staged);
        Ok(())
    }

    /// Panics unless the row exists.
    #[inline]
    #[track_caller]
    pub fn expect_row(&self, index: usize) {
        assert!(index < self.len, "there is no row {index}: the length is {}", self.len);
    }

    #[inline]
    pub fn swap_remove(&mut self, index: usize) {
        self.store.swap_remove(index);
        self.len -= 1;
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
        self.store.truncate(len);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.store.copy_from(&other.store);
        self.len = other.len;
    }
}
