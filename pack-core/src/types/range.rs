//! Ranges and bounds. A field's attributes reach their ends.

use core::ops::{Bound, Range, RangeBounds, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};

use super::coded_as;
use crate::coder::declare::{enumeration, record};
use crate::{Convert, Error, Pack, Result};

// An included end has a name of its own, so that no file or peer takes it for an excluded one.
record!(of T: Range<T> { start as "start", end as "end" });
record!(of T: RangeFrom<T> { start as "start" });
record!(of T: RangeTo<T> { end as "end" });
record!(of T: RangeToInclusive<T> { end as "last" });
record!(of T: Ends<T> { start as "start", last as "last" });
enumeration!([T] Bound<T>, tag_bits: 2, 0 Included(T), 1 Excluded(T); 2 Unbounded);

/// A `RangeInclusive`, whose own fields are private.
pub struct Ends<T> {
    start: T,
    last: T,
}

pub enum Inclusive {}

impl<T: Pack + Clone> Convert<RangeInclusive<T>> for Inclusive {
    type Packed = Ends<T>;
    const TRANSPARENT: bool = true;

    #[inline]
    fn pack(range: &RangeInclusive<T>) -> Result<Ends<T>> {
        match range.end_bound() {
            Bound::Included(last) => Ok(Ends { start: range.start().clone(), last: last.clone() }),
            _ => Err(Error::custom(
                "the range was iterated to its end, and would come back not empty",
            )),
        }
    }

    #[inline]
    fn unpack(Ends { start, last }: Ends<T>) -> Result<RangeInclusive<T>> {
        Ok(start..=last)
    }
}

coded_as!([T: Pack + Clone] RangeInclusive<T> => Inclusive);
