//! The table of geometry codecs. All that names or numbers one is generated from its row.

macro_rules! geometry_codecs {
    ($(
        $(#[$doc:meta])*
        $variant:ident = $number:literal, $key:literal, $dimensions:literal, $lattice:literal, $widths:expr;
    )*) => {
        /// Which geometry codec a field uses.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum GeometryKind {
            $($(#[$doc])* $variant = $number,)*
        }

        const _: () = assert!($($number < 1 << GeometryKind::NUMBER_BITS)&&*);

        impl GeometryKind {
            /// The size of a codec's number in files.
            pub(crate) const NUMBER_BITS: u32 = 4;

            /// The codec with this number in files.
            pub const fn from_number(number: u64) -> Option<Self> {
                match number {
                    $($number => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Its key in `#[quant]`, which is its name in the fingerprint too.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $key,)*
                }
            }

            /// How many floats a value has.
            pub const fn dimensions(self) -> usize {
                match self {
                    $(Self::$variant => $dimensions,)*
                }
            }

            /// Whether values are points in a box, with errors in its units and not in degrees.
            pub const fn is_lattice(self) -> bool {
                match self {
                    $(Self::$variant => $lattice,)*
                }
            }

            /// The fewest bits, the most, and the distance between one width and the next.
            pub const fn widths(self) -> (u32, u32, u32) {
                match self {
                    $(Self::$variant => $widths,)*
                }
            }
        }
    };
}

// Variant = number in files, key, dimensions, whether it is a lattice, widths;
geometry_codecs! {
    /// A unit 3-vector on a warped octahedron.
    Direction = 0, "direction", 3, false, (6, 48, 1);
    /// A unit quaternion on a warped tesseract.
    Rotation = 1, "rotation", 4, false, (12, 62, 1);
    /// A unit quaternion without its largest component.
    SmallestThree = 2, "smallest_three", 4, false, (11, 62, 3);
    /// A unit quaternion as a direction and an angle.
    AxisAngle = 3, "axis_angle", 4, false, (12, 62, 1);
    /// A 2D point on a hexagonal lattice.
    Hex = 4, "hex", 2, true, (4, 64, 1);
    /// A 3D point on a face-centred cubic lattice.
    Fcc = 5, "fcc", 3, true, (4, 64, 1);
    /// A 3D point on a body-centred cubic lattice.
    Bcc = 6, "bcc", 3, true, (4, 64, 1);
}
