//! An entity that is too large for a packet: its state as a *record*, and the pieces of that.

use pack_core::__private::bits::bits_for;

use super::{Approach, BitStream, Grammar, Scheme, update, whole};
use crate::replication::baselines::Baselines;
use crate::replication::row::RowMut;

/// A lane carries one record at a time, so the lanes bound what a receiver holds.
pub(crate) const LANES: usize = 32;
/// The first lanes take records of any size, and the others those of up to `NARROW_BYTES`.
pub(crate) const WIDE_LANES: usize = 2;
pub(crate) const NARROW_BYTES: usize = 1 << 16;

/// What comes before the bytes of a piece.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Piece {
    pub lane: usize,
    /// The number of the packet at which the record took its lane, which tells it from the last.
    pub first_packet: u64,
    pub record_len: usize,
    pub offset: usize,
    pub len: usize,
}

impl Piece {
    /// Codes whether a piece follows in the packet `number`, and all of it but its bytes.
    pub fn code(piece: Option<Self>, stream: &mut impl BitStream, number: u64) -> Option<Self> {
        if !stream.flag(piece.is_some()) {
            return None;
        }
        let Self { lane, first_packet, record_len, offset, len } = piece.unwrap_or_default();
        let size = |number: u64| usize::try_from(number).unwrap_or(usize::MAX);
        let lane = stream.bits(lane as u64, LANES.ilog2()) as usize;
        let first_packet = stream.earlier(number, first_packet, 3);
        let record_len = stream.varint(record_len as u64);
        let offset = stream.bits(offset as u64, bits_for(record_len));
        let len = stream.bits(len as u64, bits_for(record_len));
        if len == 0 || offset.saturating_add(len) > record_len {
            stream.fail("a piece is empty, or goes past the end of its record");
        }
        let [record_len, offset, len] = [record_len, offset, len].map(size);
        Some(Self { lane, first_packet, record_len, offset, len })
    }

    /// Codes its bytes. A reader's are overwritten.
    pub fn code_bytes(stream: &mut impl BitStream, bytes: &mut [u8]) {
        for chunk in bytes.chunks_mut(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            let word = stream.bits(u64::from_le_bytes(word), 8 * chunk.len() as u32);
            chunk.copy_from_slice(&word.to_le_bytes()[..chunk.len()]);
        }
    }

    /// The longest record that a lane takes. Any entity within the limit fits a wide one whole.
    pub fn max_record_len(lane: usize, grammar: &Grammar<'_>) -> usize {
        let overhead = 32 * (grammar.layout.words + grammar.layout.blobs) + 128;
        let longest = grammar.max_bytes.saturating_add(overhead);
        if lane < WIDE_LANES { longest } else { longest.min(NARROW_BYTES) }
    }
}

/// Whose state a record holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Record {
    pub slot: usize,
    /// With an id the state is whole, and otherwise an update.
    pub id: Option<u64>,
}

impl Record {
    /// Codes it with its state and that state's tick. A reader's row must be clear.
    pub fn code(
        self,
        scheme: &mut impl Scheme,
        grammar: &Grammar<'_>,
        baselines: &Baselines,
        row: &mut RowMut<'_>,
    ) -> Self {
        let slot = usize::try_from(scheme.varint(self.slot as u64)).unwrap_or(usize::MAX);
        let tick = scheme.varint(row.view().tick());
        row.set_tick(tick);
        let id = scheme.flag(self.id.is_some()).then(|| scheme.varint(self.id.unwrap_or(0)));
        match (id, baselines.past(slot, tick)) {
            (Some(_), _) => whole(scheme, grammar, row),
            (None, Some(past)) => update(scheme, grammar, &past, row, Approach::default()),
            (None, None) => scheme.fail("a record updates an entity that has no baseline"),
        }
        Self { slot, id }
    }
}
