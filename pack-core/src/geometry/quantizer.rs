//! The geometry codecs as plain values.

use core::marker::PhantomData;

use crate::codec::{Geometry, GeometryKind};
use crate::diagnostic::attempt;
use crate::{BitReader, BitWriter, Cause, Float, InvalidCodec, Result};

/// How fine a [`VectorQuantizer`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Precision {
    /// This many bits for the whole value.
    Bits(u32),
    /// The fewest bits that keep the error within this: degrees for directions and rotations, a
    /// distance for lattices.
    MaxError(f64),
}

/// A codec for `[F; N]` as a plain value, for parameters that are known only at run time. It gives
/// the same bits as the `#[quant]` attribute of the same name.
///
/// Every constructor refuses what its attribute refuses at compile time, with the same message: a
/// width that the codec lacks, an error that it can't meet, a box that is empty or not finite, or
/// a lattice finer than `F` can hold.
///
/// ```
/// use pack_core::geometry::{Precision, VectorQuantizer};
///
/// let aim = VectorQuantizer::<f32, 3>::direction(Precision::MaxError(0.6))?;
/// assert_eq!(aim.bits(), 16);
/// let code = aim.quantize([0.0, 5.0, 0.0])?;
/// assert_eq!(aim.dequantize(code)?, [0.0, 1.0, 0.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VectorQuantizer<F, const N: usize> {
    pub(crate) geometry: Geometry,
    float: PhantomData<F>,
}

impl<F: Float> VectorQuantizer<F, 2> {
    /// Points in a rectangle, on a hexagonal lattice, in 4 to 64 bits.
    pub const fn hex(
        precision: Precision,
        min: [f64; 2],
        max: [f64; 2],
    ) -> Result<Self, InvalidCodec> {
        Self::new(GeometryKind::Hex, precision, [min[0], min[1], 0.0], [max[0], max[1], 0.0])
    }
}

impl<F: Float> VectorQuantizer<F, 3> {
    /// Unit vectors, in 6 to 48 bits. The six axes are exact.
    pub const fn direction(precision: Precision) -> Result<Self, InvalidCodec> {
        Self::on_sphere(GeometryKind::Direction, precision)
    }

    /// Points in a box, on a face-centred cubic lattice, in 4 to 64 bits.
    pub const fn fcc(
        precision: Precision,
        min: [f64; 3],
        max: [f64; 3],
    ) -> Result<Self, InvalidCodec> {
        Self::new(GeometryKind::Fcc, precision, min, max)
    }

    /// Points in a box, on a body-centred cubic lattice, in 4 to 64 bits. No lattice has a smaller
    /// greatest error.
    pub const fn bcc(
        precision: Precision,
        min: [f64; 3],
        max: [f64; 3],
    ) -> Result<Self, InvalidCodec> {
        Self::new(GeometryKind::Bcc, precision, min, max)
    }
}

impl<F: Float> VectorQuantizer<F, 4> {
    /// Unit quaternions (x, y, z, w), in 12 to 62 bits. The 24 rotations of a cube are exact.
    pub const fn rotation(precision: Precision) -> Result<Self, InvalidCodec> {
        Self::on_sphere(GeometryKind::Rotation, precision)
    }

    /// Unit quaternions as their three smallest components, in 2 + 3k bits from 11 to 62.
    pub const fn smallest_three(precision: Precision) -> Result<Self, InvalidCodec> {
        Self::on_sphere(GeometryKind::SmallestThree, precision)
    }

    /// Unit quaternions as a direction and an angle, in 12 to 62 bits.
    pub const fn axis_angle(precision: Precision) -> Result<Self, InvalidCodec> {
        Self::on_sphere(GeometryKind::AxisAngle, precision)
    }
}

impl<F: Float, const N: usize> VectorQuantizer<F, N> {
    /// The same, but a point outside a lattice's box is an error where it would be clamped.
    #[must_use]
    pub const fn strict(mut self) -> Self {
        self.geometry = self.geometry.strict();
        self
    }

    /// The size of a code.
    pub const fn bits(&self) -> u32 {
        self.geometry.bits()
    }

    /// How far a value may come back from where it was: degrees for directions and rotations, a
    /// distance for points in a lattice's box.
    pub const fn max_error(&self) -> f64 {
        self.geometry.max_error()
    }

    /// The code for a value, below 2 to the power of [`bits`](Self::bits). Directions and
    /// rotations may have any length.
    ///
    /// # Errors
    /// If a direction or rotation is zero or not finite; if a point has a NaN, or lies outside
    /// the box under [`strict`](Self::strict).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn quantize(&self, value: [F; N]) -> Result<u64> {
        Ok(self.geometry.index_inline(self.codes(value)?))
    }

    /// The value of a code.
    ///
    /// # Errors
    /// [`Cause::InvalidCode`] if it stands for no value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn dequantize(&self, code: u64) -> Result<[F; N]> {
        Ok(self.value(self.geometry.codes_at_inline(code).ok_or(Cause::InvalidCode)?))
    }

    /// What a receiver will see. A value that [`quantize`](Self::quantize) refuses is unchanged.
    #[inline]
    pub fn snap(&self, value: [F; N]) -> [F; N] {
        self.codes(value).map_or(value, |codes| self.value(codes))
    }

    /// Quantizes a value and writes its code.
    ///
    /// # Errors
    /// As [`quantize`](Self::quantize); nothing is then written.
    #[inline]
    pub fn write(&self, value: [F; N], writer: &mut BitWriter<'_>) -> Result<()> {
        writer.write_bits(self.quantize(value)?, self.bits());
        Ok(())
    }

    /// Reads what [`write`](Self::write) wrote.
    ///
    /// # Errors
    /// [`Cause::Truncated`] or [`Cause::InvalidCode`].
    #[inline]
    pub fn read(&self, reader: &mut BitReader<'_>) -> Result<[F; N]> {
        self.dequantize(reader.read_bits(self.bits())?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn codes(&self, value: [F; N]) -> Result<[i64; 4], Cause> {
        let widen = |x: &F| F::WIDTH.from_raw(x.to_raw());
        let value = core::array::from_fn(|i| value.get(i).map_or(0.0, widen));
        self.geometry.quantize_inline(value)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&self, codes: [i64; 4]) -> [F; N] {
        let value = self.geometry.dequantize_inline(codes);
        core::array::from_fn(|i| F::from_raw(F::WIDTH.to_raw(value[i])))
    }

    const fn on_sphere(kind: GeometryKind, precision: Precision) -> Result<Self, InvalidCodec> {
        Self::new(kind, precision, [0.0; 3], [0.0; 3])
    }

    const fn new(
        kind: GeometryKind,
        precision: Precision,
        min: [f64; 3],
        max: [f64; 3],
    ) -> Result<Self, InvalidCodec> {
        let (bits, max_error) = match precision {
            Precision::Bits(bits) => (Some(bits), None),
            Precision::MaxError(error) => (None, Some(error)),
        };
        let geometry = attempt!(Geometry::new(kind, F::WIDTH, bits, max_error, min, max));
        Ok(Self { geometry, float: PhantomData })
    }
}
