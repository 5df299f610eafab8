//! The packet's grammar with every decision handed to a model, or to the trainer.

use pack_core::__private::bits::varint::zigzag;

use super::feature::Scene;
use super::symbol::Target;
use crate::replication::error::Result;
use crate::replication::past::Past;
use crate::replication::row::{CodeTuple, RowLayout};
use crate::replication::wire::{
    Approach, BitStream, Position, Scheme, Sink, Source, StepSite, note_of,
};

/// Enough for a usual packet, so that an unusually full one seldom allocates.
const RESERVED_MISSES: usize = 4096;

/// Codes numbers by their site and scene. The steps' sites come first, then the layout's.
pub(crate) trait Symbols: BitStream {
    fn symbol(&mut self, site: usize, scene: &Scene<'_>, target: &Target, number: u64) -> u64;
}

/// The residuals of each update in the packet so far, after two rows of zeros.
#[derive(Debug, Default)]
pub(crate) struct ResidualLog(Vec<u32>);

pub(crate) struct Modelled<'a, S> {
    symbols: S,
    layout: &'a RowLayout,
    subfields: usize,
    residuals: &'a mut Vec<u32>,
    approach: Approach,
}

impl<'a, S: Symbols> Modelled<'a, S> {
    pub fn new(
        symbols: S,
        layout: &'a RowLayout,
        ResidualLog(residuals): &'a mut ResidualLog,
    ) -> Self {
        let subfields = layout.subfield_count();
        residuals.clear();
        residuals.reserve(RESERVED_MISSES);
        residuals.resize(2 * subfields, 0);
        Self { symbols, layout, subfields, residuals, approach: Approach::default() }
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
        let (earlier_residuals, residuals) =
            self.residuals[self.residuals.len() - 2 * self.subfields..].split_at(self.subfields);
        let scene = Scene {
            layout: self.layout,
            past,
            residuals,
            earlier_residuals,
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

    fn entity(&mut self, approach: Approach, mut fields: impl FnMut(&mut Self, bool) -> bool) {
        self.approach = approach;
        self.residuals.resize(self.residuals.len() + self.subfields, 0);
        fields(self, true);
    }

    fn changed(&mut self, site: usize, past: &Past<'_>, value: bool) -> bool {
        self.code(StepSite::COUNT + site, Some(past), 0, &Target::bare(1), value.into()) != 0
    }

    fn value(&mut self, value: &CodeTuple, past: &Past<'_>, words: &mut [u64], _: bool) {
        let mut tracks = value.subfields.each_ref().map(|subfield| past.track(subfield));
        let (log, mut sum) = (self.residuals.len() - self.subfields + value.first_subfield, 0u64);
        for (axis, subfield) in value.subfields().iter().enumerate() {
            let (site, track) = (StepSite::COUNT + value.first_site + axis, tracks[axis]);
            let stored = self.code(
                site,
                Some(past),
                0,
                &Target { width: subfield.width, track },
                subfield.get(words),
            );
            subfield.set(words, stored);
            let residual =
                subfield.difference(track.base.wrapping_add_signed(track.motion), stored);
            self.residuals[log + axis] =
                u32::try_from(residual.unsigned_abs() + 1).unwrap_or(u32::MAX);
            sum = sum.saturating_add(zigzag(residual));
            if value.faced && axis == 0 {
                tracks = past.tracks_in_face(value, stored);
            }
        }
        value.note.set(words, note_of(value, sum));
    }
}

impl<S: Symbols> BitStream for Modelled<'_, S> {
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
        (self.symbols.mark(), self.residuals.len())
    }

    fn rewind(&mut self, (mark, residuals): Self::Mark) {
        self.symbols.rewind(mark);
        self.residuals.truncate(residuals);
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
