//! Which points of the sphere a stored entry stands for.

use crate::codec::geometry::math::canonical_sign;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Symmetry {
    /// Itself alone.
    None,
    /// Itself and its opposite, which are one rotation.
    Opposite,
    /// Its images in every coordinate plane. Its own components are positive.
    Mirrors,
}

impl Symmetry {
    pub fn of<const D: usize>(mirrored: bool) -> Self {
        const { assert!(D == 3 || D == 4, "a codebook has 3 dimensions (directions) or 4 (rotations)") };
        match (mirrored, D) {
            (true, _) => Self::Mirrors,
            (false, 3) => Self::None,
            (false, _) => Self::Opposite,
        }
    }

    /// One point for all that stand for the same.
    pub fn representative<const D: usize>(self, point: [f64; D]) -> [f64; D] {
        match self {
            Self::None => point,
            Self::Opposite => canonical_sign(point),
            Self::Mirrors => point.map(f64::abs),
        }
    }

    /// How many points a search considers for each entry. A mirror image is never nearer to a
    /// value with positive components than its original is.
    pub fn copies(self) -> usize {
        if self == Self::Opposite { 2 } else { 1 }
    }

    /// The points that a search considers, in the order of their entries.
    pub fn searched<const D: usize>(self, points: &[[f64; D]]) -> impl Iterator<Item = [f64; D]> {
        points
            .iter()
            .flat_map(move |&point| [point, point.map(|x| -x)].into_iter().take(self.copies()))
    }
}
