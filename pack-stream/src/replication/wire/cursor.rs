//! Where a packet has come to among the slots.

use super::Format;
use crate::replication::baselines::Baselines;

/// The decisions of a step, in the order in which they are asked.
#[derive(Clone, Copy, Debug)]
pub(crate) enum StepSite {
    NextActive,
    Inactive,
    LaterActive,
    Despawn,
    NewRun,
    Gap,
    Skipped,
}

impl StepSite {
    pub const COUNT: usize = 7;

    /// The bits of the number that each site codes.
    pub const WIDTHS: [u32; Self::COUNT] = [1, 1, 1, 1, 1, 32, 32];
}

/// How the walk came to a slot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Approach {
    /// The slots that it passed over.
    pub gap: usize,
    pub active: bool,
}

/// When and why an entity left a client's world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Departure {
    /// The first tick without it.
    pub tick: u64,
    pub was_hidden: bool,
}

/// The state of the walk over a packet's slots.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    pub format: Format,
    /// The packet's tick.
    pub tick: u64,
    /// The least slot that this run can still mention.
    pub from: usize,
    /// The first active slot from there on.
    pub next_active: Option<usize>,
    pub last: Approach,
    pub(super) gap_order: u32,
    pub(super) last_id: u64,
    pub(super) last_departure: Departure,
}

/// What a model may know of a step.
pub(crate) struct Position<'a> {
    pub cursor: &'a Cursor,
    pub baselines: &'a Baselines,
}
