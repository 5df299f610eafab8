//! How each decision of the grammar becomes bits. The defaults are the coding without a model.

use pack_core::BitWriter;
use pack_core::bits::bits_for;
use pack_core::bits::varint::{unzigzag, zigzag};

use super::record::{self, whole_value};
use super::{Approach, BitSource, Channel, Past, Position, StepSite, Track};
use crate::replication::row::{Lane, Layout, Method, RowMut, Value};

/// The expected size of the change of a value that was at rest.
pub(super) const WAKING_NOTE: u32 = 6;

pub(crate) trait Scheme: Channel + Sized {
    const MODELLED: bool = false;

    #[inline]
    fn choice(&mut self, _: StepSite, _: &Position<'_>, value: bool) -> bool {
        self.flag(value)
    }

    #[inline]
    fn count(&mut self, _: StepSite, _: &Position<'_>, value: u64, order: u32) -> u64 {
        self.number(value, order)
    }

    /// Codes the fields of an entity.
    #[inline]
    fn entity(
        &mut self,
        layout: &Layout,
        past: &Past<'_>,
        row: &mut RowMut<'_>,
        approach: Approach,
    ) {
        let all = !approach.active || self.flag(false);
        record::fields(self, layout, &layout.fields, past, row, all);
    }

    /// Codes whether the field at `site` differs from its baseline.
    #[inline]
    fn changed(&mut self, _site: usize, _: &Past<'_>, value: bool) -> bool {
        self.flag(value)
    }

    /// Codes a value against its past. `busy` tells whether its two known states differ.
    #[inline]
    fn value(&mut self, value: &Value, past: &Past<'_>, words: &mut [u64], busy: bool) {
        if value.method == Method::Whole {
            whole_value(self, value, words);
        } else if value.faced {
            faced_misses(self, value, past, words, busy);
        } else {
            misses(self, value, 0, |_, lane| past.track(lane), past, words, busy);
        }
    }
}

impl Scheme for BitSource<'_> {}

impl Scheme for BitWriter<'_> {
    /// Trying the common case first saves a pass over the fields.
    #[inline]
    fn entity(
        &mut self,
        layout: &Layout,
        past: &Past<'_>,
        row: &mut RowMut<'_>,
        approach: Approach,
    ) {
        if approach.active {
            let mark = self.mark();
            self.flag(false);
            if record::fields(self, layout, &layout.fields, past, row, false) {
                return;
            }
            self.rewind(mark);
            self.flag(true);
        }
        record::fields(self, layout, &layout.fields, past, row, true);
    }
}

#[inline(never)]
fn faced_misses<C: Channel>(
    channel: &mut C,
    value: &Value,
    past: &Past<'_>,
    words: &mut [u64],
    busy: bool,
) {
    let lane = &value.lanes[0];
    let (old, new) = (lane.get(past.base.words), lane.get(words));
    let face = if channel.flag(new != old) { channel.bits(new, lane.width) } else { old };
    lane.set(words, face);
    let tracks = past.tracks_in_face(value, face);
    misses(channel, value, 1, |index, _| tracks[index], past, words, busy);
}

/// Codes each lane's miss, expecting a size between those of the value's last miss, of the miss of
/// the lane before, and of its motion.
#[inline]
fn misses<C: Channel>(
    channel: &mut C,
    value: &Value,
    first: usize,
    track: impl Fn(usize, &Lane) -> Track,
    past: &Past<'_>,
    words: &mut [u64],
    busy: bool,
) {
    let note = if busy { value.note.get(past.base.words) as u32 } else { WAKING_NOTE };
    let (mut before, mut sum) = (None, 0u64);
    for (index, lane) in value.lanes().iter().enumerate().skip(first) {
        let Track { base, motion } = track(index, lane);
        let known = note + bits_for(motion.unsigned_abs());
        let order = before.map_or(known / 2, |before: u32| (known + 2 * before) / 4);
        let guess =
            if value.method == Method::Linear { base.wrapping_add_signed(motion) } else { base };
        let miss = zigzag(lane.difference(guess, lane.get(words)));
        let miss = channel.number(miss, order.min(lane.width.saturating_sub(1)));
        if C::READS {
            lane.set(words, guess.wrapping_add_signed(unzigzag(miss)));
        }
        before = Some(bits_for(miss));
        sum = sum.saturating_add(miss);
    }
    value.note.set(words, note_of(value, sum));
}

/// What a row remembers of a value's zigzagged misses: the size of a typical one.
#[inline]
pub(crate) fn note_of(value: &Value, sum: u64) -> u64 {
    bits_for(sum >> value.arity.min(2)).into()
}
