//! Puts the records of large entities together from their pieces.

use crate::replication::error::{ReplicationError, Result};
use crate::replication::wire::{BitStream, Grammar, LANES, Piece};

#[derive(Debug)]
struct Partial {
    first_packet: u64,
    bytes: Vec<u8>,
    /// A sender repeats only what was not applied, so a count tells when all is there.
    received: usize,
}

impl Partial {
    fn new(piece: &Piece) -> Self {
        Self { first_packet: piece.first_packet, bytes: vec![0; piece.record_len], received: 0 }
    }

    fn takes(&self, piece: &Piece) -> bool {
        (self.first_packet, self.bytes.len()) == (piece.first_packet, piece.record_len)
    }
}

#[derive(Debug, Default)]
pub(super) struct Assembly {
    /// By lane. It is empty until a piece comes.
    partials: Vec<Option<Partial>>,
    /// The pieces of the packet being read, by lane, each with the start of its bytes.
    staged: Vec<(Piece, usize)>,
    staged_bytes: Vec<u8>,
}

impl Assembly {
    pub fn unstage(&mut self) {
        self.staged.clear();
        self.staged_bytes.clear();
    }

    /// Reads the pieces of the packet `number`, whose body has `len` bytes.
    pub fn stage(
        &mut self,
        source: &mut impl BitStream,
        grammar: &Grammar<'_>,
        number: u64,
        len: usize,
    ) -> Result<()> {
        while let Some(piece) = Piece::code(None, source, number) {
            source.check()?;
            if piece.record_len > Piece::max_record_len(piece.lane, grammar) {
                return Err(ReplicationError::ValueTooLarge { limit: grammar.max_bytes });
            }
            let start = self.staged_bytes.len();
            if start + piece.len > len {
                return Err(ReplicationError::Malformed {
                    reason: "a piece is longer than its packet",
                });
            }
            self.staged_bytes.resize(start + piece.len, 0);
            Piece::code_bytes(source, &mut self.staged_bytes[start..]);
            self.staged.push((piece, start));
        }
        self.staged.sort_by_key(|(piece, _)| piece.lane);
        source.check()
    }

    /// Gives `read` each record that the staged pieces complete. Nothing held changes.
    pub fn read_completed(&self, mut read: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        for pieces in by_lane(&self.staged) {
            let (first, _) = &pieces[0];
            let record = |piece: &Piece| (piece.first_packet, piece.record_len);
            let held = self
                .partials
                .get(first.lane)
                .and_then(Option::as_ref)
                .filter(|held| held.takes(first));
            let arrived: usize = pieces.iter().map(|(piece, _)| piece.len).sum();
            let received = held.map_or(0, |held| held.received) + arrived;
            if received > first.record_len
                || pieces.iter().any(|(piece, _)| record(piece) != record(first))
            {
                return Err(ReplicationError::Malformed {
                    reason: "its pieces don't make one record",
                });
            }
            if received == first.record_len {
                let mut bytes = held.map_or_else(|| vec![0; received], |held| held.bytes.clone());
                fill(&mut bytes, pieces, &self.staged_bytes);
                read(&bytes)?;
            }
        }
        Ok(())
    }

    /// Takes in the staged pieces, once their packet is applied.
    pub fn commit(&mut self) {
        for pieces in by_lane(&self.staged) {
            let (first, _) = &pieces[0];
            self.partials.resize_with(LANES, || None);
            let held = self.partials[first.lane].take().filter(|held| held.takes(first));
            let mut partial = held.unwrap_or_else(|| Partial::new(first));
            partial.received += pieces.iter().map(|(piece, _)| piece.len).sum::<usize>();
            if partial.received < partial.bytes.len() {
                fill(&mut partial.bytes, pieces, &self.staged_bytes);
                self.partials[first.lane] = Some(partial);
            }
        }
    }
}

fn by_lane(staged: &[(Piece, usize)]) -> impl Iterator<Item = &[(Piece, usize)]> {
    staged.chunk_by(|a, b| a.0.lane == b.0.lane)
}

fn fill(record: &mut [u8], pieces: &[(Piece, usize)], staged_bytes: &[u8]) {
    for &(Piece { offset, len, .. }, start) in pieces {
        record[offset..][..len].copy_from_slice(&staged_bytes[start..][..len]);
    }
}
