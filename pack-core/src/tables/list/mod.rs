//! A list of up to a block's words, in one of four forms.

mod packed;
mod read;
#[cfg(feature = "simd")]
mod shuffles;
mod survey;
mod write;

pub use read::read;
pub use write::{History, write};

/// A list's first byte. Up to 32, it is the width of a packed list.
mod form {
    pub const PATCHED: u8 = 33;
    pub const DIFFERENCES: u8 = 34;
    pub const DICTIONARY: u8 = 35;
}

/// Added to each difference, so that those of both signs lie together.
const DIFFERENCE_BIAS: u32 = 1 << 31;
const MOST_ENTRIES: usize = 256;

/// Declares so many zeroed words, at most a block's. A short list does not pay to clear a whole block.
macro_rules! scratch {
    ($name:ident[$len:expr]) => {
        let (len, mut short, mut long);
        len = $len;
        let $name: &mut [u32] = if len <= 128 {
            short = [0; 128];
            &mut short[..len]
        } else {
            long = [0; $crate::tables::BLOCK_ROWS];
            &mut long[..len]
        };
    };
}

pub(super) use scratch;

/// The words `base + (n << shift)`, for each `n` of `width` bits.
#[derive(Clone, Copy)]
struct Window {
    base: u32,
    shift: u32,
    width: u32,
}

impl Window {
    /// The whole bytes of the width, and the bits that are left. The bound spares loops a check.
    #[inline(always)]
    fn parts(self) -> (usize, u32) {
        ((self.width as usize / 8).min(4), self.width % 8)
    }

    /// The greatest distance from the base.
    #[inline(always)]
    fn reach(self) -> u32 {
        (crate::bits::mask(self.width) << self.shift) as u32
    }
}
