//! Iterators over a column, and over rows.

use core::fmt;
use core::iter::FusedIterator;
use core::ops::Range;

use super::column::Column;
use super::field::ColumnField;

/// The values in one column, from a method such as `players.heading()`.
///
/// Skipping with `nth` or `skip` takes constant time.
#[must_use = "iterators are lazy"]
pub struct Values<'a, T, F> {
    column: &'a Column<T, F>,
    rows: Range<usize>,
}

impl<T, F: ColumnField<Value = T>> Column<T, F> {
    /// All the values.
    #[inline]
    pub fn values(&self) -> Values<'_, T, F> {
        Values { column: self, rows: 0..self.len }
    }
}

impl<'a, T, F: ColumnField<Value = T>> Values<'a, T, F> {
    /// Unpacks the next values into the start of `slice`, and returns how many: as many as fit, or
    /// as are left. This is the fastest way to read a column.
    ///
    /// ```
    /// # use pack_core::{Columns, Pack};
    /// #[derive(Pack, Columns)]
    /// struct Tile {
    ///     #[quant(step = 0.5, min = 0, max = 100)]
    ///     height: f32,
    /// }
    ///
    /// let mut tiles = TileColumns::new();
    /// tiles.extend_from_slice(&[1.0, 2.4, 3.0].map(|height| Tile { height }))?;
    ///
    /// let mut heights = [0.0; 3];
    /// assert_eq!(tiles.height().unpack_into(&mut heights), 3);
    /// assert_eq!(heights, [1.0, 2.5, 3.0]);
    /// # Ok::<(), pack_core::Error>(())
    /// ```
    #[inline]
    pub fn unpack_into(&mut self, slice: &mut [T]) -> usize {
        let count = slice.len().min(self.rows.len());
        self.column.unpack_into(self.rows.start, &mut slice[..count]);
        self.rows.start += count;
        count
    }

    /// Borrows the values that are left, if the field is stored as it is; `None` if it is packed.
    #[inline]
    pub fn as_slice(&self) -> Option<&'a [T]> {
        (!Column::<T, F>::PACKED).then(|| &self.column.values[self.rows.clone()])
    }
}

/// A view of one row.
pub trait Row: Copy {
    /// Another row of the same columns.
    fn at(self, index: usize) -> Self;
}

/// The rows of a type of columns, from its `iter`.
///
/// Skipping with `nth` or `skip` takes constant time.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct Rows<R> {
    any: R,
    rows: Range<usize>,
}

impl<R> Rows<R> {
    #[doc(hidden)]
    #[inline]
    pub fn new(any: R, len: usize) -> Self {
        Self { any, rows: 0..len }
    }
}

/// Implements the iterator traits for a type that maps its `rows` to items.
macro_rules! by_index {
    ([$($generics:tt)*] $type:ty, $item:ty, |$this:ident, $index:ident| $get:expr, { $($more:tt)* }) => {
        impl<$($generics)*> $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn item(&self, $index: Option<usize>) -> Option<$item> {
                let ($this, $index) = (self, $index?);
                Some($get)
            }
        }

        impl<$($generics)*> Iterator for $type {
            type Item = $item;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn next(&mut self) -> Option<$item> {
                let index = self.rows.next();
                self.item(index)
            }

            #[inline]
            fn nth(&mut self, skipped: usize) -> Option<$item> {
                let index = self.rows.nth(skipped);
                self.item(index)
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                self.rows.size_hint()
            }

            $($more)*
        }

        impl<$($generics)*> DoubleEndedIterator for $type {
            #[inline]
            fn next_back(&mut self) -> Option<$item> {
                let index = self.rows.next_back();
                self.item(index)
            }
        }

        impl<$($generics)*> ExactSizeIterator for $type {}

        impl<$($generics)*> FusedIterator for $type {}

        impl<$($generics)*> fmt::Debug for $type where $item: fmt::Debug {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_list().entries(self.clone()).finish()
            }
        }
    };
}

by_index!([T, F: ColumnField<Value = T>] Values<'_, T, F>, T, |values, index| values.column.get(index), {
    #[inline]
    fn fold<B, G: FnMut(B, T) -> B>(self, init: B, f: G) -> B {
        self.column.fold(self.rows, init, f)
    }
});
by_index!([R: Row] Rows<R>, R, |rows, index| rows.any.at(index), {});

impl<T, F> Clone for Values<'_, T, F> {
    fn clone(&self) -> Self {
        Self { column: self.column, rows: self.rows.clone() }
    }
}
