//! The scalar codecs as plain values.

use core::marker::PhantomData;

use super::{Float, Primitive, Scalar, ScalarCodec};
use crate::diagnostic::{InvalidCodec, attempt};
use crate::{BitReader, BitWriter, Cause, Result};

/// A scalar codec as a plain value, for a range that is known only at run time. It gives the same
/// bits as the `#[quant]` or `#[delta]` attribute of the same name.
///
/// Every constructor refuses what its attribute refuses at compile time, with the same message.
///
/// ```
/// use pack_core::Quantizer;
///
/// let level_radius = 100.0;
/// let x = Quantizer::<f32>::uniform(8, -level_radius, level_radius)?;
/// assert_eq!(x.quantize(25.0)?, 159);
/// assert!((x.dequantize(159)? - 25.0).abs() <= x.max_error() as f32);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantizer<F> {
    pub(crate) scalar: Scalar,
    float: PhantomData<F>,
}

impl<F: Float> Quantizer<F> {
    /// `2^bits − 1` equal steps, with both ends exact. The codes run from 0.
    pub const fn uniform(bits: u32, min: f64, max: f64) -> Result<Self, InvalidCodec> {
        Self::new(ScalarCodec::Uniform { bits, min, max })
    }

    /// `2^bits − 2` equal steps over `±max`, with zero and both ends exact. Zero's code is 0.
    pub const fn exact_zero(bits: u32, max: f64) -> Result<Self, InvalidCodec> {
        Self::new(ScalarCodec::ExactZero { bits, min: -max, max })
    }

    /// The multiples of `step` from `min` to `max`, in the fewest bits. A code is the multiple.
    pub const fn step(step: f64, min: f64, max: f64) -> Result<Self, InvalidCodec> {
        Self::new(ScalarCodec::Step { step, min, max })
    }

    /// `2^bits` steps round a circle on which `max` is `min` again.
    pub const fn wrap(bits: u32, min: f64, max: f64) -> Result<Self, InvalidCodec> {
        Self::new(ScalarCodec::Wrap { bits, min, max })
    }

    /// The multiples of `scale`, with no range to declare, in a code of variable length.
    pub const fn scale(scale: f64) -> Result<Self, InvalidCodec> {
        Self::new(ScalarCodec::Scale { scale })
    }

    /// An input in −1..1 as one signed byte.
    pub const fn axis() -> Self {
        const { Self::fixed(ScalarCodec::Axis) }
    }

    /// IEEE binary16, clamped to ±65,504.
    pub const fn half() -> Self {
        const { Self::fixed(ScalarCodec::Half) }
    }

    /// The same, but a value out of range is an error where it would be clamped.
    #[must_use]
    pub const fn strict(mut self) -> Self {
        self.scalar.strict = true;
        self
    }

    /// The bits that [`write`](Self::write) takes; under [`scale`](Self::scale), the most.
    pub const fn bits(&self) -> u32 {
        self.scalar.bits().1
    }

    /// The gap between neighbouring values, or `None` for [`half`](Self::half), where it varies.
    pub const fn resolution(&self) -> Option<f64> {
        self.scalar.step()
    }

    /// How far a value in range may come back from where it was. Under [`scale`](Self::scale),
    /// half the float's own spacing at that value comes on top.
    pub const fn max_error(&self) -> f64 {
        self.scalar.max_error()
    }

    /// The nearest code.
    ///
    /// # Errors
    /// If `value` is NaN; is infinite under `wrap` or `scale`; or is out of range under `strict`
    /// or `scale`.
    #[inline]
    pub fn quantize(&self, value: F) -> Result<i64> {
        Ok(self.scalar.quantize(value.to_raw())?)
    }

    /// The value of a code.
    ///
    /// # Errors
    /// [`Cause::InvalidCode`] if it stands for no value.
    #[inline]
    pub fn dequantize(&self, code: i64) -> Result<F> {
        if self.scalar.contains(code) {
            Ok(self.value(code))
        } else {
            Err(Cause::InvalidCode.into())
        }
    }

    /// What a receiver will see. A value that [`quantize`](Self::quantize) refuses is unchanged.
    #[inline]
    pub fn snap(&self, value: F) -> F {
        self.scalar.quantize(value.to_raw()).map_or(value, |code| self.value(code))
    }

    /// Quantizes a value and writes its code.
    ///
    /// # Errors
    /// As [`quantize`](Self::quantize); nothing is then written.
    #[inline]
    pub fn write(&self, value: F, writer: &mut BitWriter<'_>) -> Result<()> {
        self.scalar.write(self.quantize(value)?, writer);
        Ok(())
    }

    /// Reads what [`write`](Self::write) wrote.
    ///
    /// # Errors
    /// [`Cause::Truncated`] or [`Cause::InvalidCode`].
    #[inline]
    pub fn read(&self, reader: &mut BitReader<'_>) -> Result<F> {
        Ok(self.value(self.scalar.read(reader)?))
    }

    #[inline]
    fn value(&self, code: i64) -> F {
        F::from_raw(self.scalar.dequantize(code))
    }

    const fn new(codec: ScalarCodec) -> Result<Self, InvalidCodec> {
        let scalar = attempt!(Scalar::new(Primitive::Float(F::WIDTH), codec));
        Ok(Self { scalar, float: PhantomData })
    }

    const fn fixed(codec: ScalarCodec) -> Self {
        match Self::new(codec) {
            Ok(quantizer) => quantizer,
            Err(_) => panic!("a codec without parameters suits every float"),
        }
    }
}
