//! How each decision of the grammar becomes bits. The defaults are the coding without a model.

use pack_core::BitWriter;

use super::value::{faced_residuals, residuals, whole_value};
use super::{Approach, BitSource, BitStream, Position, Sink, StepSite};
use crate::replication::past::Past;
use crate::replication::row::{CodeTuple, Method};

pub(crate) trait Scheme: BitStream + Sized {
    const MODELLED: bool = false;

    #[inline]
    fn choice(&mut self, _: StepSite, _: &Position<'_>, value: bool) -> bool {
        self.flag(value)
    }

    #[inline]
    fn count(&mut self, _: StepSite, _: &Position<'_>, value: u64, order: u32) -> u64 {
        self.number(value, order)
    }

    /// Codes an entity by `fields`. That is told whether to code all the fields or only the moving
    /// ones, and returns false if another has changed.
    #[inline]
    fn entity(&mut self, approach: Approach, mut fields: impl FnMut(&mut Self, bool) -> bool) {
        let all = !approach.active || self.flag(false);
        fields(self, all);
    }

    /// Codes whether the field at `site` differs from its baseline.
    #[inline]
    fn changed(&mut self, _site: usize, _: &Past<'_>, value: bool) -> bool {
        self.flag(value)
    }

    /// Codes a value against its past. `busy` tells whether its two known states differ.
    #[inline]
    fn value(&mut self, value: &CodeTuple, past: &Past<'_>, words: &mut [u64], busy: bool) {
        if value.method == Method::Whole {
            whole_value(self, value, words);
        } else if value.faced {
            faced_residuals(self, value, past, words, busy);
        } else {
            residuals(self, value, 0, |_, subfield| past.track(subfield), past, words, busy);
        }
    }
}

impl Scheme for BitSource<'_> {}

impl Scheme for BitWriter<'_> {
    #[inline]
    fn entity(&mut self, approach: Approach, fields: impl FnMut(&mut Self, bool) -> bool) {
        busy_fields_first(self, approach, fields);
    }
}

/// A writer's [`Scheme::entity`]. Trying the common case first saves a pass over the fields.
#[inline]
pub(crate) fn busy_fields_first<S: Sink>(
    sink: &mut S,
    approach: Approach,
    mut fields: impl FnMut(&mut S, bool) -> bool,
) {
    if approach.active {
        let mark = sink.mark();
        sink.flag(false);
        if fields(sink, false) {
            return;
        }
        sink.rewind(mark);
        sink.flag(true);
    }
    fields(sink, true);
}
