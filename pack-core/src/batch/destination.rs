//! Where decoded records go.

use super::group::{LANES, each_lane};
use crate::coder::{Collect, Decoder, Flow, Source};

pub(super) trait Destination<T> {
    /// The number of records that it wants.
    fn count(&self) -> usize;

    /// Takes record number `index`.
    fn fill<D: Decoder<T>>(&mut self, index: usize, source: &mut impl Source) -> Flow;

    /// Takes group number `index`. `seek` turns the source to a lane.
    fn fill_group<D: Decoder<T>, S: Source>(
        &mut self,
        index: usize,
        source: &mut S,
        seek: impl Fn(&mut S, usize) -> &mut S,
    ) -> Flow;
}

/// Existing values, which keep their skipped fields.
pub(super) struct InPlace<'a, T>(pub &'a mut [T]);

impl<T> Destination<T> for InPlace<'_, T> {
    #[inline]
    fn count(&self) -> usize {
        self.0.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill<D: Decoder<T>>(&mut self, index: usize, source: &mut impl Source) -> Flow {
        D::decode_into(&mut self.0[index], source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_group<D: Decoder<T>, S: Source>(
        &mut self,
        index: usize,
        source: &mut S,
        seek: impl Fn(&mut S, usize) -> &mut S,
    ) -> Flow {
        let group = &mut self.0.as_chunks_mut::<LANES>().0[index];
        each_lane!(lane => D::decode_into(&mut group[lane], seek(source, lane))?);
        Ok(())
    }
}

/// A collection, and the number of values to add to it.
pub(super) struct Fresh<'a, Q>(pub &'a mut Q, pub usize);

impl<T, Q: Collect<T>> Destination<T> for Fresh<'_, Q> {
    #[inline]
    fn count(&self) -> usize {
        self.1
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill<D: Decoder<T>>(&mut self, _: usize, source: &mut impl Source) -> Flow {
        self.0.push(D::decode(source)?);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_group<D: Decoder<T>, S: Source>(
        &mut self,
        _: usize,
        source: &mut S,
        seek: impl Fn(&mut S, usize) -> &mut S,
    ) -> Flow {
        self.0.push_all(each_lane!(lane => D::decode(seek(source, lane))?));
        Ok(())
    }
}
