//! Tables of directions or rotations.

mod code;
mod neighbours;
mod relax;
mod shipped;
mod symmetry;
mod tree;
mod voronoi;

use alloc::vec::Vec;
use core::array::from_fn;
use core::fmt;

pub use code::{ByCodebook, Code, StaticCodebook};
pub use relax::Progress;
use symmetry::Symmetry;
use tree::Tree;
use voronoi::{Diagram, error_at};

use crate::bits::bits_for;
use crate::codec::geometry::math::{canonical_sign, moderate, normalize};
use crate::diagnostic::Number;
use crate::{BitReader, BitWriter, Cause, InvalidCodec, Result};

const MAX_STORED: usize = 65_536;
/// A symmetric codebook's codes end in the signs of x, y and z. That of w is always positive.
const SIGN_BITS: usize = 3;

/// A codebook of unit vectors.
pub type DirectionCodebook = Codebook<3>;
/// A codebook of unit quaternions (x, y, z, w), in which q and −q are one entry.
pub type RotationCodebook = Codebook<4>;

/// A table of directions (`D` = 3) or rotations (`D` = 4). A value is sent as the number of its
/// nearest entry.
///
/// It can have any number of entries, and at few bits it errs less than `direction` and `rotation`
/// do. It is [`Pack`](crate::Pack), so it can be built offline and shipped. Decoding one fails if
/// it has no entries, or one that repeats or is not of unit length. [`ByCodebook`] applies it to
/// a field.
///
/// ```
/// use pack_core::geometry::{Code, DirectionCodebook};
///
/// let built = DirectionCodebook::relax(32, |_| {})?;
/// let codebook: DirectionCodebook = pack_core::decode(&pack_core::encode(&built)?)?;
/// assert!(codebook.max_error() < 25.0);
///
/// let code: Code<5> = codebook.quantize([0.0, 0.0, 1.0])?;
/// assert!(codebook.dequantize(code)?[2] > 0.9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Codebook<const D: usize> {
    stored: Vec<[f32; D]>,
    symmetry: Symmetry,
    tree: Tree<D>,
}

impl<const D: usize> Codebook<D> {
    /// Spreads `len` entries so that the greatest error is small, and calls `progress` after each
    /// round. The result is the same on every platform.
    ///
    /// # Errors
    /// Unless `len` is from 1 to 65,536.
    pub fn relax(len: usize, mut progress: impl FnMut(Progress)) -> Result<Self, InvalidCodec> {
        check_len(len)?;
        let symmetry = Symmetry::of::<D>(false);
        Ok(Self::new(relax::relax(len, symmetry, &mut progress), symmetry))
    }

    /// As [`relax`](Self::relax), but stores only the entries with no negative component, and
    /// mirrors them. That is an eighth of the entries: one octant of the directions, or a sixteenth
    /// of the quaternions.
    ///
    /// # Errors
    /// Unless `len` is a multiple of 8 from 8 to 524,288.
    pub fn relax_symmetric(
        len: usize,
        mut progress: impl FnMut(Progress),
    ) -> Result<Self, InvalidCodec> {
        let stored = len >> SIGN_BITS;
        if stored << SIGN_BITS != len || check_len(stored).is_err() {
            return Err(InvalidCodec::new(
                "a symmetric codebook has a multiple of 8 entries, from 8 to 524288, not {}",
                &[Number::Uint(len as u64)],
            ));
        }
        let symmetry = Symmetry::of::<D>(true);
        Ok(Self::new(relax::relax(stored, symmetry, &mut progress), symmetry))
    }

    fn new(stored: Vec<[f32; D]>, symmetry: Symmetry) -> Self {
        let points: Vec<_> = stored.iter().copied().map(unit).collect();
        Self { stored, symmetry, tree: Tree::new(&points, symmetry) }
    }

    /// The number of entries, mirror images included.
    #[expect(clippy::len_without_is_empty, reason = "a codebook is never empty")]
    pub fn len(&self) -> usize {
        self.stored.len() << self.sign_bits()
    }

    /// The fewest bits that hold every code.
    pub fn bits(&self) -> u32 {
        bits_for(self.len() as u64 - 1)
    }

    /// The entries, in the order of their codes.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = [f32; D]> {
        (0..self.len()).map(|index| self.entry(index))
    }

    /// How far a value may come back from where it was, in degrees. It is exact for an even
    /// spread, and never too small; directions that leave a hemisphere empty give 180.
    ///
    /// Each call looks at every entry's surroundings, so keep the result.
    pub fn max_error(&self) -> f64 {
        let points: Vec<_> = self.stored.iter().copied().map(unit).collect();
        let mut diagram = Diagram::new(&points, self.symmetry);
        let depth = points.iter().fold(0.0, |depth, &point| diagram.cell(point).depth().max(depth));
        (error_at::<D>(depth) + 1e-6).min(180.0)
    }

    /// The code of the nearest entry. The value may have any length.
    ///
    /// # Errors
    /// If the value is zero or not finite, or if `BITS` is less than [`bits`](Self::bits).
    #[inline]
    pub fn quantize<const BITS: u32>(&self, value: [f32; D]) -> Result<Code<BITS>> {
        const { assert!(BITS >= 1 && BITS <= 32, "a `Code` takes 1 to 32 bits") };
        if self.len() as u64 > 1 << BITS {
            return Err(
                Cause::Custom("the code has too few bits for the codebook's entries").into()
            );
        }
        Ok(Code { index: self.nearest(value)? as u32 })
    }

    /// The entry of a code.
    ///
    /// # Errors
    /// [`Cause::InvalidCode`] if there is no such entry.
    #[inline]
    pub fn dequantize<const BITS: u32>(&self, code: Code<BITS>) -> Result<[f32; D]> {
        self.checked_entry(code.index.into())
    }

    /// What a receiver will see. A value that is zero or not finite is unchanged.
    pub fn snap(&self, value: [f32; D]) -> [f32; D] {
        self.nearest(value).map_or(value, |index| self.entry(index))
    }

    /// Writes the nearest entry's code in [`bits`](Self::bits) bits, for a codebook whose size is
    /// known only at run time.
    ///
    /// # Errors
    /// If the value is zero or not finite; nothing is then written.
    pub fn write(&self, value: [f32; D], writer: &mut BitWriter<'_>) -> Result<()> {
        writer.write_bits(self.nearest(value)? as u64, self.bits());
        Ok(())
    }

    /// Reads what [`write`](Self::write) wrote.
    ///
    /// # Errors
    /// [`Cause::Truncated`] or [`Cause::InvalidCode`].
    pub fn read(&self, reader: &mut BitReader<'_>) -> Result<[f32; D]> {
        self.checked_entry(reader.read_bits(self.bits())?)
    }

    fn is_symmetric(&self) -> bool {
        self.symmetry == Symmetry::Mirrors
    }

    fn sign_bits(&self) -> usize {
        if self.is_symmetric() { SIGN_BITS } else { 0 }
    }

    #[inline]
    fn nearest(&self, value: [f32; D]) -> Result<usize, Cause> {
        let mut v = moderate(value.map(f64::from))?;
        let mut signs = 0;
        if self.is_symmetric() {
            let signed = if D == 4 { canonical_sign(v) } else { v };
            signs = (0..SIGN_BITS).map(|i| usize::from(signed[i] < 0.0) << i).sum();
            v = v.map(f64::abs);
        }
        Ok(self.tree.nearest(v) << self.sign_bits() | signs)
    }

    #[inline]
    fn checked_entry(&self, index: u64) -> Result<[f32; D]> {
        if index < self.len() as u64 {
            Ok(self.entry(index as usize))
        } else {
            Err(Cause::InvalidCode.into())
        }
    }

    #[inline]
    fn entry(&self, index: usize) -> [f32; D] {
        let (stored, signs) =
            (self.stored[index >> self.sign_bits()], index % (1 << self.sign_bits()));
        from_fn(|i| f32::from_bits(stored[i].to_bits() ^ (signs as u32 >> i) << 31))
    }
}

impl<const D: usize> PartialEq for Codebook<D> {
    fn eq(&self, other: &Self) -> bool {
        self.symmetry == other.symmetry && self.stored == other.stored
    }
}

impl<const D: usize> fmt::Debug for Codebook<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Codebook")
            .field("dimensions", &D)
            .field("len", &self.len())
            .field("symmetric", &self.is_symmetric())
            .finish_non_exhaustive()
    }
}

fn unit<const D: usize>(entry: [f32; D]) -> [f64; D] {
    normalize(entry.map(f64::from))
}

fn check_len(len: usize) -> Result<(), InvalidCodec> {
    if (1..=MAX_STORED).contains(&len) {
        return Ok(());
    }
    Err(InvalidCodec::new("a codebook has 1 to 65536 entries, not {}", &[Number::Uint(len as u64)]))
}
