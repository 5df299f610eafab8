//! The grammar of an input packet, for both sides.

use super::{InputOptions, MAX_REDUNDANCY};
use crate::replication::past::Past;
use crate::replication::row::{Row, RowLayout, RowMut};
use crate::replication::wire::{self, Approach, BitStream, Format, Grammar, Scheme, checksum};

pub(super) const CHECK_BYTES: usize = 3;

pub(super) fn check_of(key: u64, body: &[u8]) -> [u8; CHECK_BYTES] {
    let [a, b, c, _] = checksum(key, body).to_le_bytes();
    [a, b, c]
}

pub(super) fn grammar<'a>(layout: &'a RowLayout, options: &InputOptions) -> Grammar<'a> {
    Grammar { layout, format: Format::V1, max_bytes: options.max_input_bytes }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Head {
    /// The type's fingerprint, folded, until the first ack.
    pub hello: Option<u32>,
    pub count: usize,
    pub first_tick: u64,
    /// The tick of the input before the first, which tells a loss from a tick that had no input.
    pub tick_before: Option<u64>,
    /// With the hello: the tick of the very first input, in case the packets with it were lost.
    pub start_tick: u64,
}

impl Head {
    pub fn code(mut self, stream: &mut impl BitStream) -> Self {
        if stream.flag(self.hello.is_some()) {
            self.hello = Some(stream.bits(self.hello.unwrap_or(0).into(), 32) as u32);
        }
        let count = stream.number(self.count as u64, 2);
        if count > MAX_REDUNDANCY as u64 {
            stream.fail("it has too many inputs");
        }
        self.count = count.min(MAX_REDUNDANCY as u64) as usize;
        if self.count == 0 {
            return self;
        }
        self.first_tick = stream.varint(self.first_tick);
        if self.hello.is_none() || stream.flag(self.tick_before.is_some()) {
            self.tick_before =
                Some(stream.before(self.first_tick, self.tick_before.unwrap_or(0), 0));
            if self.hello.is_some() {
                self.start_tick = stream.before(self.first_tick, self.start_tick, 0);
            }
        }
        self
    }
}

/// Codes an input after the first, against the one or two before it. A reader's row is overwritten.
pub(super) fn next_input<S: Scheme>(
    scheme: &mut S,
    grammar: &Grammar<'_>,
    [older, base]: [Row<'_>; 2],
    row: &mut RowMut<'_>,
) {
    let (layout, tick) = (grammar.layout, row.view().tick());
    let (follows, same) =
        (tick.wrapping_sub(base.tick()) == 1, !S::READS && layout.same_value(base, row.view()));
    let repeats = scheme.flag(follows && same);
    let skipped =
        if repeats { 0 } else { scheme.number(tick.wrapping_sub(base.tick()).wrapping_sub(1), 0) };
    let Some(tick) = base.tick().checked_add(skipped).and_then(|tick| tick.checked_add(1)) else {
        return scheme.fail("a tick has over 64 bits");
    };
    if repeats {
        row.copy_from(base);
        layout.notes.clear(row.words);
    }
    row.set_tick(tick);
    if !repeats {
        let approach = Approach { gap: 0, active: layout.values.differs(base.words, older.words) };
        wire::update(scheme, grammar, &Past::new(base, older, tick), row, approach);
    }
}
