//! The length prefix of strings and collections.

use crate::Cause;
use crate::bits::{ReadBits, WriteBits, bits_for, varint};

/// The length of a string or collection: in the fewest bits that hold `max`, or else a varint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Length {
    /// The lesser of `max_len` and the type's capacity.
    pub max: Option<u64>,
}

#[doc(hidden)]
impl Length {
    /// The fewest and the most bits of the prefix.
    pub const fn bits(self) -> (u32, u32) {
        match self.max {
            Some(max) => (bits_for(max), bits_for(max)),
            None => (varint::cost(0), varint::cost(64)),
        }
    }

    /// Refuses a length over the bound.
    #[inline]
    pub const fn check(self, len: u64) -> Result<(), Cause> {
        match self.max {
            Some(max) if len > max => Err(Cause::TooLong { len, max }),
            _ => Ok(()),
        }
    }

    /// Checks and writes a length.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn write(self, len: u64, out: &mut impl WriteBits) -> Result<(), Cause> {
        self.check(len)?;
        match self.max {
            Some(max) => out.put(len, bits_for(max)),
            None => varint::write(len, out),
        }
        Ok(())
    }

    /// Reads a length, and checks it against the bound.
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    pub fn read(self, input: &mut impl ReadBits) -> Result<u64, Cause> {
        let len = match self.max {
            Some(max) => input.take(bits_for(max)).ok_or(Cause::Truncated)?,
            None => varint::read(input)?,
        };
        self.check(len)?;
        Ok(len)
    }
}
