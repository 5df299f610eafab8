//! Positions as a cell of the map and the surface underfoot.

mod code;
mod level;

use code::Footing;
pub use code::GroundCode;
pub use level::Level;
use level::Numbering;

use super::{Precision, VectorQuantizer};
use crate::codec::geometry::math::const_sqrt;
use crate::diagnostic::{Number, attempt};
use crate::{InvalidCodec, Quantizer, Result};

/// Which axis is vertical.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Up {
    /// As in Bevy, Godot and Unity.
    Y,
    /// As in Unreal and Blender.
    Z,
}

impl Up {
    /// Moves the height to the end, or back again.
    const fn swap<T: Copy>(self, [x, y, z]: [T; 3]) -> [T; 3] {
        match self {
            Self::Y => [x, z, y],
            Self::Z => [x, y, z],
        }
    }
}

/// Quantizes a position to a `hex` cell and the surface underfoot, whose height the receiver finds
/// in its own copy of the [`Level`].
///
/// Where no surface at the cell's centre is near enough, as in the air or at the edge of a cliff,
/// the code holds a height. So the stated error holds everywhere in the box.
///
/// ```
/// use pack_core::geometry::{GroundQuantizer, Up};
///
/// let slope = |[x, _]: [f32; 2], hit: &mut dyn FnMut(f32)| hit(x / 10.0);
/// let ground = GroundQuantizer::<22, 10>::new(Up::Y, [0.0; 3], [100.0, 20.0, 100.0], 0.03)?;
///
/// let code = ground.quantize([40.0, 4.0, 70.0], &slope)?;
/// assert_eq!(pack_core::bit_len(&code)?, 22 + 1);
/// let [_, height, _] = ground.dequantize(code, &slope)?;
/// assert!((height - 4.0).abs() <= 0.03);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroundQuantizer<const CELL_BITS: u32, const HEIGHT_BITS: u32> {
    up: Up,
    cells: VectorQuantizer<f32, 2>,
    heights: Quantizer<f32>,
    numbering: Numbering,
    max_height_error: f64,
}

impl<const CELL_BITS: u32, const HEIGHT_BITS: u32> GroundQuantizer<CELL_BITS, HEIGHT_BITS> {
    /// For positions in the box from `min` to `max`. Surfaces are numbered from the top.
    ///
    /// A position stands on a surface when it is within `max_height_error` of it, less the error
    /// of `HEIGHT_BITS`. On a slope of 45° that takes as much as the
    /// [horizontal error](Self::max_horizontal_error).
    ///
    /// # Errors
    /// If `hex` refuses `CELL_BITS` in this box, if `#[quant]` refuses `HEIGHT_BITS` over its
    /// height, or if `max_height_error` is not finite or is less than the error of those bits.
    pub const fn new(
        up: Up,
        min: [f64; 3],
        max: [f64; 3],
        max_height_error: f64,
    ) -> Result<Self, InvalidCodec> {
        let ([x0, y0, bottom], [x1, y1, top]) = (up.swap(min), up.swap(max));
        let cells = attempt!(VectorQuantizer::hex(Precision::Bits(CELL_BITS), [x0, y0], [x1, y1]));
        let heights = attempt!(Quantizer::uniform(HEIGHT_BITS, bottom, top));
        // Snapping a height may bring it within reach of a surface, and then both errors count.
        let reach = max_height_error - heights.max_error();
        if !(reach >= 0.0 && reach.is_finite()) {
            return Err(InvalidCodec::new(
                "`max_height_error` ({}) must be finite, and at least the error of {} height bits ({})",
                &[
                    Number::Float(max_height_error),
                    Number::Uint(HEIGHT_BITS as u64),
                    Number::Float(heights.max_error()),
                ],
            ));
        }
        let numbering =
            Numbering { min: bottom as f32, max: top as f32, reach, lowest_first: false };
        Ok(Self { up, cells, heights, numbering, max_height_error })
    }

    /// The same, but with surfaces numbered from the bottom. The first costs the fewest bits, so
    /// choose this where things are more often under a roof than on one.
    #[must_use]
    pub const fn lowest_first(mut self) -> Self {
        self.numbering.lowest_first = true;
        self
    }

    /// How far a position in the box may move across the map.
    pub const fn max_horizontal_error(&self) -> f64 {
        self.cells.max_error()
    }

    /// How far a position in the box may move in all.
    pub const fn max_error(&self) -> f64 {
        let (across, up) = (self.max_horizontal_error(), self.max_height_error);
        const_sqrt(across * across + up * up)
    }

    /// The code for a position, which is clamped to the box. It casts one ray.
    ///
    /// # Errors
    /// [`Cause::NotANumber`](crate::Cause::NotANumber).
    pub fn quantize(
        &self,
        position: [f32; 3],
        level: &(impl Level + ?Sized),
    ) -> Result<GroundCode<CELL_BITS, HEIGHT_BITS>> {
        Ok(self.locate(position, level)?.0)
    }

    /// The position of a code. It casts one ray, unless the code holds a height.
    ///
    /// # Errors
    /// [`Cause::MissingSurface`](crate::Cause::MissingSurface) if this level lacks the code's
    /// surface, or [`Cause::InvalidCode`](crate::Cause::InvalidCode) if there is no such cell.
    pub fn dequantize(
        &self,
        code: GroundCode<CELL_BITS, HEIGHT_BITS>,
        level: &(impl Level + ?Sized),
    ) -> Result<[f32; 3]> {
        let centre = self.cells.dequantize(code.cell)?;
        let height = match code.footing {
            Footing::Surface(index) => self.numbering.surfaces(centre, level).get(index)?,
            Footing::Height(height) => self.heights.dequantize(height.into())?,
        };
        Ok(self.up.swap([centre[0], centre[1], height]))
    }

    /// What a receiver will see. A position with a NaN is unchanged.
    pub fn snap(&self, position: [f32; 3], level: &(impl Level + ?Sized)) -> [f32; 3] {
        self.locate(position, level).map_or(position, |(_, snapped)| snapped)
    }

    fn locate(
        &self,
        position: [f32; 3],
        level: &(impl Level + ?Sized),
    ) -> Result<(GroundCode<CELL_BITS, HEIGHT_BITS>, [f32; 3])> {
        let [x, y, height] = self.up.swap(position);
        let (cell, explicit) = (self.cells.quantize([x, y])?, self.heights.quantize(height)?);
        let (centre, rounded) = (self.cells.dequantize(cell)?, self.heights.dequantize(explicit)?);
        let Numbering { min, max, reach, .. } = self.numbering;
        let surfaces = self.numbering.surfaces(centre, level);
        // Without the second try, a received height could find a surface when it is sent on.
        let underfoot =
            surfaces.near(height.clamp(min, max), reach).or_else(|| surfaces.near(rounded, reach));
        let (footing, height) = match underfoot {
            Some((index, surface)) => (Footing::Surface(index), surface),
            None => (Footing::Height(explicit as u32), rounded),
        };
        Ok((GroundCode { cell, footing }, self.up.swap([centre[0], centre[1], height])))
    }
}
