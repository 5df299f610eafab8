//! What went wrong.

use core::fmt;

use crate::diagnostic::Number;

/// The kind of an [`Error`](crate::Error).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// The output doesn't fit in the buffer.
    BufferTooSmall {
        /// The length that the buffer must have, in bytes.
        needed: usize,
    },
    /// A quantized float is NaN, which has no nearest code.
    NotANumber,
    /// A value is infinite or NaN, and its codec has no end to clamp it to.
    NotFinite,
    /// A direction or rotation has no length, so it can't be normalized.
    ZeroLength,
    /// An integer, or a float under `strict` or `scale`, lies outside its range.
    #[non_exhaustive]
    OutOfRange {
        #[doc(hidden)]
        value: Number,
    },
    /// A string or collection is longer than its `max_len`.
    TooLong {
        /// Its length; in bytes for a string.
        len: u64,
        /// The greatest length allowed.
        max: u64,
    },
    /// The input ends before the value does.
    Truncated,
    /// The input goes on after the value.
    TrailingBytes {
        /// How many bytes are left over.
        count: usize,
    },
    /// The unused bits of the last byte are not all zero.
    NonZeroPadding,
    /// The input holds a code that stands for no value.
    InvalidCode,
    /// The input holds a tag that stands for no variant.
    UnknownVariant {
        /// The tag.
        tag: u64,
    },
    /// A string is not UTF-8.
    InvalidUtf8,
    /// Two keys of a set or map have the same encoding.
    DuplicateKey,
    /// A delta refers to an element that the baseline lacks, or adds a key that it has.
    WrongBaseline,
    /// The columns of a `#[derive(Columns)]` type differ in length.
    UnevenColumns,
    /// A recursive value is nested more deeply than the limit allows.
    TooDeep,
    /// Decoding would allocate more than the limit allows.
    AllocationLimit,
    /// A ground position stands on a surface that the receiver's level lacks.
    MissingSurface {
        /// The surface's number, from 0.
        index: u8,
        /// How many surfaces the level has there.
        found: u8,
    },
    /// A [`Convert`](crate::Convert) refused the value.
    Custom(&'static str),
}

impl Cause {
    #[doc(hidden)]
    pub const fn out_of_range(value: Number) -> Self {
        Self::OutOfRange { value }
    }
}

const OTHER_TYPE: &str =
    "the writer's type may differ from the reader's, so compare their fingerprints";

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::BufferTooSmall { needed } => {
                write!(f, "the buffer is too small: {} needed", Bytes(needed))
            }
            Self::NotANumber => f.write_str("the value is NaN, which has no nearest code"),
            Self::NotFinite => f.write_str("the value is not finite (infinite or NaN)"),
            Self::ZeroLength => f.write_str("the value has zero length and can't be normalized"),
            Self::OutOfRange { value } => write!(f, "{value} is outside the range"),
            Self::TooLong { len, max } => write!(f, "the length {len} is over the limit of {max}"),
            Self::Truncated => f.write_str("the input is truncated: it ends before the value does"),
            Self::TrailingBytes { count } => {
                write!(
                    f,
                    "the input has trailing data: {} after the value; {OTHER_TYPE}",
                    Bytes(count)
                )
            }
            Self::NonZeroPadding => {
                write!(f, "the padding bits of the last byte are not zero; {OTHER_TYPE}")
            }
            Self::InvalidCode => f.write_str("invalid code: it stands for no value in range"),
            Self::UnknownVariant { tag } => write!(f, "invalid tag: {tag} stands for no variant"),
            Self::InvalidUtf8 => f.write_str("the string is not valid UTF-8"),
            Self::DuplicateKey => f.write_str("duplicate key: two keys have the same encoding"),
            Self::WrongBaseline => f.write_str("the delta was not made against this baseline"),
            Self::UnevenColumns => f.write_str("the column has fewer rows than another"),
            Self::TooDeep => f.write_str("the value is nested beyond the depth limit"),
            Self::AllocationLimit => f.write_str("decoding would exceed the allocation limit"),
            Self::MissingSurface { index, found } => write!(
                f,
                "the position stands on surface {index}, counting from 0, but the level has {found} there"
            ),
            Self::Custom(message) => f.write_str(message),
        }
    }
}

struct Bytes(usize);

impl fmt::Display for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} byte{}", self.0, if self.0 == 1 { "" } else { "s" })
    }
}
