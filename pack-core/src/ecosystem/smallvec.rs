//! `SmallVec`, which is coded as a `Vec`.

use smallvec::{Array, SmallVec};

use crate::coder::{Attributes, Collect};
use crate::types::sequence::{List, Sequence, Storage};
use crate::{Decode, Encode};

impl<I: Array<Item: Encode>> Encode for SmallVec<I> {
    type Encoder<A: Attributes> = List<A>;
}

impl<I: Array<Item: Decode>> Decode for SmallVec<I> {
    type Decoder<A: Attributes> = List<A>;
}

impl<I: Array> Sequence for SmallVec<I> {
    type Element = I::Item;

    #[inline]
    fn pieces(&self) -> [&[I::Item]; 2] {
        [self, &[]]
    }
}

impl<I: Array> Collect<I::Item> for SmallVec<I> {
    #[inline]
    fn push(&mut self, value: I::Item) {
        SmallVec::push(self, value);
    }
}

impl<I: Array> Storage for SmallVec<I> {
    #[inline]
    fn with_room(count: usize) -> Self {
        Self::with_capacity(count)
    }

    #[inline]
    fn make_room(&mut self, additional: usize) {
        self.reserve(additional);
    }

    #[inline]
    fn elements(&mut self) -> &mut [I::Item] {
        self
    }

    #[inline]
    fn shorten(&mut self, len: usize) {
        self.truncate(len);
    }
}
