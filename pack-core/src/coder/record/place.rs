//! The field that an error is blamed on.

use crate::coder::{Faults, Stop};
use crate::schema::{Schema, Shape};

/// How far a walk over a record has come.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub record: &'static Schema,
    pub variant: usize,
    pub field: usize,
}

impl Place {
    #[inline]
    pub fn new(record: &'static Schema) -> Self {
        Self { record, variant: 0, field: 0 }
    }

    #[inline]
    pub fn is_enum(self) -> bool {
        matches!(self.record.shape, Shape::Enum { .. })
    }

    #[inline]
    pub fn fields(self) -> &'static Schema {
        match self.record.shape {
            Shape::Enum { variants, .. } => variants[self.variant].fields,
            _ => self.record,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn blame(self, state: &mut impl Faults) -> Stop {
        let stop = state.within(self.fields(), self.field);
        if self.is_enum() { state.within(self.record, self.variant) } else { stop }
    }
}
