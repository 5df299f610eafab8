//! The packet's grammar with every decision handed to a model, or to the trainer.

use pack_core::bits::varint::zigzag;

use super::feature::Scene;
use super::symbol::Target;
use crate::replication::error::Result;
use crate::replication::row::{Layout, RowMut, Value};
use crate::replication::wire::{
    self, Approach, Channel, Past, Position, Scheme, Sink, Source, StepSite, note_of,
};

/// Enough for a usual packet, so that an unusually full one seldom allocates.
const RESERVED_MISSES: usize = 4096;

/// Codes numbers by their site and scene. The steps' sites come first, then the layout's.
pub(crate) trait Symbols: Channel {
    fn symbol(&mut self, site: usize, scene: &Scene<'_>, target: &Target, number: u64) -> u64;
}

/// The misses of each update in the packet so far, after two rows of zeros.
#[derive(Debug, Default)]
pub(crate) struct MissLog(Vec<u32>);

pub(crate) struct Modelled<'a, S> {
    symbols: S,
    layout: &'a Layout,
    lanes: usize,
    misses: &'a mut Vec<u32>,
    approach: Approach,
}

impl<'a, S: Symbols> Modelled<'a, S> {
    pub fn new(symbols: S, layout: &'a Layout, MissLog(misses): &'a mut MissLog) -> Self {
        let lanes = layout.lane_count();
        misses.clear();
        misses.reserve(RESERVED_MISSES);
        misses.resize(2 * lanes, 0);
        Self { symbols, layout, lanes, misses, approach: Approach::default() }
    }

    #[inline]
    fn code(
        &mut self,
        site: usize,
        past: Option<&Past<'_>>,
        distance: usize,
        target: &Target,
        number: u64,
    ) -> u64 {
        let (earlier_misses, misses) =
            self.misses[self.misses.len() - 2 * self.lanes..].split_at(self.lanes);
        let scene = Scene {
            layout: self.layout,
            past,
            misses,
            earlier_misses,
            approach: self.approach,
            distance,
        };
        self.symbols.symbol(site, &scene, target, number)
    }
}

impl<S: Symbols> Scheme for Modelled<'_, S> {
    const MODELLED: bool = true;

    fn choice(&mut self, site: StepSite, at: &Position<'_>, value: bool) -> bool {
        self.count(site, at, value.into(), 0) != 0
    }

    fn count(&mut self, site: StepSite, at: &Position<'_>, value: u64, _: u32) -> u64 {
        let Position { cursor, baselines } = at;
        let past = cursor.next_active.and_then(|next| baselines.past(next, cursor.tick));
        let distance = cursor.next_active.map_or(usize::MAX, |next| next - cursor.from);
        self.approach = cursor.last;
        let target = Target::bare(StepSite::WIDTHS[site as usize]);
        self.code(site as usize, past.as_ref(), distance, &target, value)
    }

    fn entity(
        &mut self,
        layout: &Layout,
        past: &Past<'_>,
        row: &mut RowMut<'_>,
        approach: Approach,
    ) {
        self.approach = approach;
        self.misses.resize(self.misses.len() + self.lanes, 0);
        wire::fields(self, layout, &layout.fields, past, row, true);
    }

    fn changed(&mut self, site: usize, past: &Past<'_>, value: bool) -> bool {
        self.code(StepSite::COUNT + site, Some(past), 0, &Target::bare(1), value.into()) != 0
    }

    fn value(&mut self, value: &Value, past: &Past<'_>, words: &mut [u64], _: bool) {
        let mut tracks = value.lanes.each_ref().map(|lane| past.track(lane));
        let (log, mut sum) = (self.misses.len() - self.lanes + value.first_lane, 0u64);
        for (axis, lane) in value.lanes().iter().enumerate() {
            let (site, track) = (StepSite::COUNT + value.first_site + axis, tracks[axis]);
            let stored = self.code(
                site,
                Some(past),
                0,
                &Target { width: lane.width, track },
                lane.get(words),
            );
            lane.set(words, stored);
            let miss = lane.difference(track.base.wrapping_add_signed(track.motion), stored);
            self.misses[log + axis] = u32::try_from(miss.unsigned_abs() + 1).unwrap_or(u32::MAX);
            sum = sum.saturating_add(zigzag(miss));
            if value.faced && axis == 0 {
                tracks = past.tracks_in_face(value, stored);
            }
        }
        value.note.set(words, note_of(value, sum));
    }
}

impl<S: Symbols> Channel for Modelled<'_, S> {
    const READS: bool = S::READS;

    fn bits(&mut self, value: u64, count: u32) -> u64 {
        self.symbols.bits(value, count)
    }

    fn fail(&mut self, reason: &'static str) {
        self.symbols.fail(reason);
    }

    fn check(&self) -> Result<()> {
        self.symbols.check()
    }
}

impl<S: Symbols + Sink> Sink for Modelled<'_, S> {
    type Mark = (S::Mark, usize);

    fn mark(&mut self) -> Self::Mark {
        (self.symbols.mark(), self.misses.len())
    }

    fn rewind(&mut self, (mark, misses): Self::Mark) {
        self.symbols.rewind(mark);
        self.misses.truncate(misses);
    }

    fn bit_len(&self) -> u64 {
        self.symbols.bit_len()
    }

    fn finish(self) -> Result<usize> {
        self.symbols.finish()
    }
}

impl<S: Symbols + Source> Source for Modelled<'_, S> {
    fn finish(self) -> Result<()> {
        self.symbols.finish()
    }
}
