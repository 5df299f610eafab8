//! Bits in either direction, so that the packet's grammar is written once for both sides.

use pack_core::__private::bits::{Mark, ReadBits, WriteBits, bits_for, mask};
use pack_core::dynamic::NodeId;
use pack_core::{BitReader, BitWriter};

use super::Format;
use crate::replication::error::{ReplicationError, Result};

pub(crate) const ENDS_EARLY: &str = "it ends too early";
pub(crate) const ENDS_LATE: &str = "it goes on past its end";
const NEGATIVE_TICK: &str = "a tick is negative";
const TOO_WIDE: &str = "a number has over 64 bits";

/// A writer writes the value that it is given and returns it. A reader ignores that value and
/// returns what it reads; after a fault it returns anything, and `check` fails.
pub(crate) trait BitStream {
    const READS: bool;

    /// Codes `count` bits, at most 64. `value` has no higher bit set.
    fn bits(&mut self, value: u64, count: u32) -> u64;

    /// Notes that the bits from here on are for a field of this type.
    #[inline(always)]
    fn enter(&mut self, _node: NodeId) {}

    /// Notes that what was read is invalid.
    fn fail(&mut self, _reason: &'static str) {}

    fn check(&self) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn flag(&mut self, value: bool) -> bool {
        self.bits(value.into(), 1) != 0
    }

    /// Codes any number, cheaply if it has about `order` bits: as many zeros as it has bits beyond
    /// that, a one, and then its bits without a leading one that is thereby known.
    #[inline]
    fn number(&mut self, value: u64, order: u32) -> u64 {
        let actual = bits_for(value >> order);
        let mut excess = 0;
        while !self.flag(excess == actual) {
            excess += 1;
            if order + excess > 64 {
                self.fail(TOO_WIDE);
                return 0;
            }
        }
        let count = order + excess.saturating_sub(1);
        self.bits(value & mask(count), count) | u64::from(excess > 0) << count
    }

    /// Codes a tick that is at most `latest`, as a [`number`](Self::number) of ticks back from that.
    fn earlier(&mut self, latest: u64, tick: u64, order: u32) -> u64 {
        let back = self.number(latest.wrapping_sub(tick), order);
        if back > latest {
            self.fail(NEGATIVE_TICK);
        }
        latest.saturating_sub(back)
    }

    /// Codes a tick that is less than `than`.
    fn before(&mut self, than: u64, tick: u64, order: u32) -> u64 {
        if than == 0 {
            self.fail(NEGATIVE_TICK);
        }
        self.earlier(than.saturating_sub(1), tick, order)
    }

    /// Codes a number of no expected size: its bit length, then its bits below the leading one.
    fn varint(&mut self, value: u64) -> u64 {
        match self.number(bits_for(value).into(), 2) {
            0 => 0,
            length @ 1..=64 => {
                let count = length as u32 - 1;
                1 << count | self.bits(value & mask(count), count)
            }
            _ => {
                self.fail(TOO_WIDE);
                0
            }
        }
    }
}

/// A stream that writes within a budget, and can take back what it wrote.
pub(crate) trait Sink: BitStream {
    type Mark: Copy;

    fn mark(&mut self) -> Self::Mark;

    fn rewind(&mut self, mark: Self::Mark);

    /// The size of the output if it ended here. Rounded up to bytes, it is exact.
    fn bit_len(&self) -> u64;

    /// Ends the output, which must fit, and returns its length.
    fn finish(self) -> Result<usize>;
}

/// A stream that reads.
pub(crate) trait Source: BitStream {
    /// Fails unless all was well and the input ends here.
    fn finish(self) -> Result<()>;
}

impl BitStream for BitWriter<'_> {
    const READS: bool = false;

    #[inline]
    fn bits(&mut self, value: u64, count: u32) -> u64 {
        self.put(value, count);
        value
    }

    #[inline]
    fn number(&mut self, value: u64, order: u32) -> u64 {
        let excess = bits_for(value >> order);
        let count = order + excess.saturating_sub(1);
        if excess + count < 64 {
            let low = value & ((1 << count) - 1);
            self.put((low << 1 | 1) << excess, excess + 1 + count);
        } else {
            self.put(0, excess);
            self.put((value & mask(count)) << 1 | 1, count + 1);
        }
        value
    }
}

impl Sink for BitWriter<'_> {
    type Mark = Mark;

    #[inline]
    fn mark(&mut self) -> Mark {
        BitWriter::mark(self)
    }

    #[inline]
    fn rewind(&mut self, mark: Mark) {
        BitWriter::rewind(self, mark);
    }

    #[inline]
    fn bit_len(&self) -> u64 {
        BitWriter::bit_len(self)
    }

    fn finish(self) -> Result<usize> {
        Ok(BitWriter::finish(self)?)
    }
}

/// The first fault found in a packet.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fault(Option<&'static str>);

impl Fault {
    pub fn note(&mut self, reason: &'static str) {
        self.0.get_or_insert(reason);
    }

    #[inline]
    pub fn check(self) -> Result<()> {
        self.0.map_or(Ok(()), |reason| Err(ReplicationError::Malformed { reason }))
    }
}

pub(crate) struct BitSource<'a> {
    reader: BitReader<'a>,
    /// The zeros that may still be read past the end: format 2 leaves out a last byte of them.
    implied: u32,
    fault: Fault,
}

impl<'a> BitSource<'a> {
    pub fn new(bytes: &'a [u8], format: Format) -> Self {
        let implied = if format == Format::V2 { 8 } else { 0 };
        Self { reader: BitReader::new(bytes), implied, fault: Fault::default() }
    }

    /// The bytes read so far, whose padding must be zero.
    pub fn finish_prefix(self) -> Option<usize> {
        self.check().ok().and(self.reader.finish_prefix().ok())
    }

    #[cold]
    fn past_the_end(&mut self, count: u32) -> u64 {
        let left = self.reader.remaining_bits() as u32;
        let Some(implied) = self.implied.checked_sub(count - left) else {
            self.fault.note(ENDS_EARLY);
            return 0;
        };
        self.implied = implied;
        self.reader.take(left).unwrap_or(0)
    }
}

impl BitStream for BitSource<'_> {
    const READS: bool = true;

    #[inline]
    fn bits(&mut self, _: u64, count: u32) -> u64 {
        self.reader.take(count).unwrap_or_else(|| self.past_the_end(count))
    }

    fn fail(&mut self, reason: &'static str) {
        self.fault.note(reason);
    }

    #[inline]
    fn check(&self) -> Result<()> {
        self.fault.check()
    }
}

impl Source for BitSource<'_> {
    fn finish(self) -> Result<()> {
        self.check()?;
        self.reader.finish().map_err(|_| ReplicationError::Malformed { reason: ENDS_LATE })
    }
}
