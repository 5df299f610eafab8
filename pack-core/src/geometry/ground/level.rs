//! The game's level, and the surfaces that a ray through it finds.

use super::code::SURFACES;

/// The hits that are kept before repeats are dropped.
const HITS: usize = 64;

/// The fixed surfaces that things stand on. A closure with the signature of
/// [`raycast`](Self::raycast) is a level too.
///
/// Sender and receiver must find the same surfaces, so leave out whatever moves.
pub trait Level {
    /// Calls `hit` with the height of each surface on the vertical line through `at`, which is
    /// (x, z) if y is up and (x, y) if z is.
    ///
    /// The order doesn't matter, and neither does a hit that repeats, as where triangles meet.
    /// A hit that is NaN or outside the quantizer's box is ignored.
    fn raycast(&self, at: [f32; 2], hit: &mut dyn FnMut(f32));
}

impl<F: Fn([f32; 2], &mut dyn FnMut(f32))> Level for F {
    fn raycast(&self, at: [f32; 2], hit: &mut dyn FnMut(f32)) {
        self(at, hit);
    }
}

/// How hits become numbered surfaces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbering {
    pub min: f32,
    pub max: f32,
    /// How far from a surface a position may be and still stand on it.
    pub reach: f64,
    pub lowest_first: bool,
}

/// The surfaces on one vertical line, in order.
pub struct Surfaces {
    heights: [f32; HITS],
    len: usize,
}

impl Numbering {
    pub fn surfaces(&self, at: [f32; 2], level: &(impl Level + ?Sized)) -> Surfaces {
        let (mut heights, mut len) = ([0.0; HITS], 0);
        level.raycast(at, &mut |hit| {
            // A floor on the box's face may be hit just outside it. Adding 0 turns -0 into 0.
            let height = hit.clamp(self.min, self.max) + 0.0;
            if gap(height, hit) <= self.reach {
                let place =
                    heights[..len].partition_point(|&other| (other < height) == self.lowest_first);
                if place < HITS {
                    len = HITS.min(len + 1);
                    heights.copy_within(place..len - 1, place + 1);
                    heights[place] = height;
                }
            }
        });
        let mut kept = len.min(1);
        for next in 1..len {
            if gap(heights[next], heights[kept - 1]) > self.reach / 4.0 {
                heights[kept] = heights[next];
                kept += 1;
            }
        }
        Surfaces { heights, len: kept.min(SURFACES) }
    }
}

impl Surfaces {
    pub fn get(&self, index: u8) -> Result<f32, crate::Cause> {
        let missing = crate::Cause::MissingSurface { index, found: self.len as u8 };
        self.heights[..self.len].get(usize::from(index)).copied().ok_or(missing)
    }

    /// The first of the nearest surfaces, and its height, if it is within `reach`.
    pub fn near(&self, height: f32, reach: f64) -> Option<(u8, f32)> {
        let numbered = (0..).zip(self.heights[..self.len].iter().copied());
        let nearest = numbered.min_by(|a, b| gap(a.1, height).total_cmp(&gap(b.1, height)));
        nearest.filter(|&(_, surface)| gap(surface, height) <= reach)
    }
}

fn gap(a: f32, b: f32) -> f64 {
    (f64::from(a) - f64::from(b)).abs()
}
