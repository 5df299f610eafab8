//! The names and limits of the geometry codecs.

use super::lattice::Pattern;

/// Which geometry codec a field uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GeometryKind {
    /// A unit 3-vector on a warped octahedron.
    Direction,
    /// A unit quaternion on a warped tesseract.
    Rotation,
    /// A unit quaternion without its largest component.
    SmallestThree,
    /// A unit quaternion as a direction and an angle.
    AxisAngle,
    /// A 2D point on a hexagonal lattice.
    Hex,
    /// A 3D point on a face-centred cubic lattice.
    Fcc,
    /// A 3D point on a body-centred cubic lattice.
    Bcc,
}

impl GeometryKind {
    /// The spelling in `#[quant]`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Direction => "direction",
            Self::Rotation => "rotation",
            Self::SmallestThree => "smallest_three",
            Self::AxisAngle => "axis_angle",
            Self::Hex => "hex",
            Self::Fcc => "fcc",
            Self::Bcc => "bcc",
        }
    }

    /// How many floats a value has.
    pub const fn dimensions(self) -> usize {
        match self {
            Self::Hex => 2,
            Self::Direction | Self::Fcc | Self::Bcc => 3,
            Self::Rotation | Self::SmallestThree | Self::AxisAngle => 4,
        }
    }

    /// Whether values are points in a box, with errors in its units and not in degrees.
    pub const fn is_lattice(self) -> bool {
        self.pattern().is_some()
    }

    pub(super) const fn pattern(self) -> Option<Pattern> {
        match self {
            Self::Hex => Some(Pattern::Hex),
            Self::Fcc => Some(Pattern::Fcc),
            Self::Bcc => Some(Pattern::Bcc),
            _ => None,
        }
    }

    /// The fewest bits, the most, and the distance between one width and the next.
    pub const fn widths(self) -> (u32, u32, u32) {
        match self {
            Self::Direction => (6, 48, 1),
            Self::Rotation | Self::AxisAngle => (12, 62, 1),
            Self::SmallestThree => (11, 62, 3),
            Self::Hex | Self::Fcc | Self::Bcc => (4, 64, 1),
        }
    }
}
