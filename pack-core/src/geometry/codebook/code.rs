//! The number of an entry, and the converter that puts it in a field's place.

use core::marker::PhantomData;

use super::Codebook;
use crate::coder::declare::{Width, record};
use crate::{Convert, Result};

/// An entry of a [`Codebook`], for a message to hold. It takes `BITS` bits, 1 to 32.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Code<const BITS: u32> {
    pub(super) index: u32,
}

impl<const BITS: u32> Code<BITS> {
    /// The entry's position in [`Codebook::iter`].
    pub const fn index(self) -> usize {
        self.index as usize
    }
}

record!([const BITS: u32] Code<BITS> { index: u32 as Width<BITS> });

/// Names a codebook in a `static`, for [`ByCodebook`].
pub trait StaticCodebook {
    /// [`DirectionCodebook`](super::DirectionCodebook) or
    /// [`RotationCodebook`](super::RotationCodebook).
    type Codebook: 'static;

    /// The codebook. It must be the same on every call, and on both sides.
    fn codebook() -> &'static Self::Codebook;
}

/// For `#[pack(with = …)]`: sends a field as a [`Code<BITS>`] of the codebook that `S` names.
///
/// The field is an array of `f32`s, or any type that converts to and from one, as glam's `Vec3`
/// does. Encoding fails as [`Codebook::quantize`] does, and decoding as [`Codebook::dequantize`].
///
/// ```
/// use std::sync::LazyLock;
/// use pack_core::Pack;
/// use pack_core::geometry::{ByCodebook, DirectionCodebook, StaticCodebook};
///
/// static NORMALS: LazyLock<DirectionCodebook> =
///     LazyLock::new(|| DirectionCodebook::relax(32, |_| {}).expect("a valid size"));
///
/// struct Normals;
///
/// impl StaticCodebook for Normals {
///     type Codebook = DirectionCodebook;
///
///     fn codebook() -> &'static DirectionCodebook {
///         &NORMALS
///     }
/// }
///
/// #[derive(Pack)]
/// struct Spark {
///     #[pack(with = ByCodebook<Normals, 5>)]
///     normal: [f32; 3],
/// }
///
/// assert_eq!(pack_core::bit_len(&Spark { normal: [0.0, 0.6, 0.8] })?, 5);
/// # Ok::<(), pack_core::Error>(())
/// ```
#[derive(Debug)]
pub struct ByCodebook<S, const BITS: u32>(PhantomData<S>);

impl<T, S, const D: usize, const BITS: u32> Convert<T> for ByCodebook<S, BITS>
where
    T: Copy + From<[f32; D]> + Into<[f32; D]>,
    S: StaticCodebook<Codebook = Codebook<D>>,
{
    type Packed = Code<BITS>;

    #[inline]
    fn pack(value: &T) -> Result<Code<BITS>> {
        S::codebook().quantize((*value).into())
    }

    #[inline]
    fn unpack(code: Code<BITS>) -> Result<T> {
        S::codebook().dequantize(code).map(T::from)
    }
}
