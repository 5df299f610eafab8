//! From bytes to values, and `snap`.

use super::{fixed_len, inline_len};
use crate::coder::{Auto, Decoder, Flow, Plain, read_delta, stopped};
use crate::stream::Input;
use crate::{BitReader, Decode, Error, Limits, Result};

/// The size in memory up to which a value of varying length may be decoded in its caller.
const SMALL_VALUE: usize = 32;

/// Decodes a value that fills `bytes`, under the default [`Limits`]. No input makes it panic, hang
/// or allocate beyond those limits.
///
/// ```
/// assert_eq!(pack_core::decode::<(bool, u8)>(&[0b111, 0])?, (true, 3));
/// # Ok::<(), pack_core::Error>(())
/// ```
///
/// # Errors
/// If the input is truncated, has trailing bytes or non-zero padding, holds a code that stands for
/// no value, or exceeds a limit. The error names the field.
#[inline]
pub fn decode<T: Decode>(bytes: &[u8]) -> Result<T> {
    Limits::new().decode(bytes)
}

/// Decodes into `target`, reusing its storage and keeping its skipped fields.
///
/// ```
/// let mut name = String::with_capacity(64);
/// pack_core::decode_into(&mut name, &pack_core::encode("Ada")?)?;
/// assert!(name == "Ada" && name.capacity() >= 64);
/// # Ok::<(), pack_core::Error>(())
/// ```
///
/// # Errors
/// As for [`decode`]; `target` is then valid, but unspecified.
#[inline]
pub fn decode_into<T: Decode>(target: &mut T, bytes: &[u8]) -> Result<()> {
    Limits::new().decode_into(target, bytes)
}

/// Decodes a value from the start of `bytes`, and returns it with the number of bytes that it took.
///
/// ```
/// let packet = [7, 0, 1];
/// let (id, len) = pack_core::decode_prefix::<u16>(&packet)?;
/// assert_eq!((id, pack_core::decode::<bool>(&packet[len..])?), (7, true));
/// # Ok::<(), pack_core::Error>(())
/// ```
///
/// # Errors
/// As for [`decode`], but trailing bytes are allowed.
#[inline]
pub fn decode_prefix<T: Decode>(bytes: &[u8]) -> Result<(T, usize)> {
    Limits::new().decode_prefix(bytes)
}

/// Decodes what [`encode_delta`](crate::encode_delta) made against `base`. The result is exactly
/// what encoding and decoding the whole value would give, so chains of deltas never drift.
///
/// # Errors
/// As for [`decode`]. A wrong baseline is noticed only if the delta can't apply to it.
#[inline]
pub fn decode_delta<T: Decode>(base: &T, bytes: &[u8]) -> Result<T> {
    Limits::new().decode_delta(base, bytes)
}

/// [`decode_delta`] in place, keeping the skipped fields of `target`.
///
/// ```
/// let mut scores = (10u32, 20u32);
/// let delta = pack_core::encode_delta(&scores, &(10, 21))?;
/// pack_core::apply_delta(&mut scores, &delta)?;
/// assert_eq!(scores, (10, 21));
/// # Ok::<(), pack_core::Error>(())
/// ```
///
/// # Errors
/// As for [`decode_delta`]; `target` is then valid, but unspecified.
#[inline]
pub fn apply_delta<T: Decode>(target: &mut T, bytes: &[u8]) -> Result<()> {
    Limits::new().apply_delta(target, bytes)
}

/// Makes a value what its receiver will see, bit for bit. Skipped fields, and fields that encoding
/// would refuse, are left alone.
///
/// ```
/// # use pack_core::Pack;
/// #[derive(Pack)]
/// struct Height(#[quant(step = 0.25, min = 0, max = 10)] f32);
///
/// let mut height = Height(1.3);
/// pack_core::snap(&mut height);
/// assert_eq!(height.0, 1.25);
/// ```
#[inline]
pub fn snap<T: Snap + ?Sized>(value: &mut T) {
    T::pack_snap(value);
}

/// What [`snap`] takes: a type that can be decoded, or a slice of one. Do not implement it.
pub trait Snap {
    #[doc(hidden)]
    fn pack_snap(value: &mut Self);
}

impl<T: Decode> Snap for T {
    #[inline]
    fn pack_snap(value: &mut T) {
        Auto::<Plain>::snap(value, Limits::DEFAULT_DEPTH);
    }
}

impl<T: Decode> Snap for [T] {
    #[inline]
    fn pack_snap(values: &mut [T]) {
        values.iter_mut().for_each(snap);
    }
}

/// Each method is the function of the same name, under these limits.
#[allow(clippy::missing_errors_doc)]
impl Limits {
    /// See [`decode`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn decode<T: Decode>(&self, bytes: &[u8]) -> Result<T> {
        if const { fixed_len::<T>().is_none() && size_of::<T>() <= SMALL_VALUE } {
            self.decode_small(bytes)
        } else if const { fixed_len::<T>().is_none() } {
            self.decode_any(bytes)
        } else if const { inline_len::<T>().is_some() } {
            self.decode_fixed(bytes)
        } else {
            self.decode_large(bytes)
        }
    }

    #[inline(never)]
    fn decode_large<T: Decode>(&self, bytes: &[u8]) -> Result<T> {
        self.decode_fixed(bytes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_fixed<T: Decode>(&self, bytes: &[u8]) -> Result<T> {
        // Once the length is known to be right, every bounds check folds away.
        if const { fixed_len::<T>() } == Some(bytes.len()) {
            let mut input =
                Input { reader: BitReader::with_limits(bytes, *self), fault: &mut None };
            if let Ok(value) = Auto::<Plain>::decode(&mut input)
                && input.reader.is_padded()
            {
                return Ok(value);
            }
        }
        Err(stopped(self.explain::<T>(bytes)))
    }

    /// Why the bytes are no `T`. An error built in the hot path would share its place with the
    /// value, which the optimizer then handles as opaque words.
    #[cold]
    #[inline(never)]
    fn explain<T: Decode>(self, bytes: &[u8]) -> Option<Error> {
        self.decode_any::<T>(bytes).err()
    }

    /// Out of line, or a caller that decodes many types would become one huge function.
    #[inline(never)]
    fn decode_any<T: Decode>(&self, bytes: &[u8]) -> Result<T> {
        self.decode_varying(bytes)
    }

    /// Leaves it to the optimizer whether to inline. A caller's copy of a returned value stalls on
    /// the stores to its fields, which takes as long as decoding a small one does.
    #[inline]
    fn decode_small<T: Decode>(&self, bytes: &[u8]) -> Result<T> {
        self.decode_varying(bytes)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_varying<T: Decode>(&self, bytes: &[u8]) -> Result<T> {
        let mut fault = None;
        let mut input = Input { reader: BitReader::with_limits(bytes, *self), fault: &mut fault };
        // Spelt out, since a debug build compiles each `?` anew for each type.
        match Auto::<Plain>::decode(&mut input) {
            Ok(value) if input.reader.is_finished() => Ok(value),
            Ok(_) => Err(input.reader.unfinished()),
            Err(_) => Err(stopped(fault)),
        }
    }

    /// See [`decode_into`].
    #[inline]
    pub fn decode_into<T: Decode>(&self, target: &mut T, bytes: &[u8]) -> Result<()> {
        if const { fixed_len::<T>() }.is_some_and(|len| bytes.len() != len) {
            return Err(stopped(self.explain::<T>(bytes)));
        }
        let mut fault = None;
        let mut input = Input { reader: BitReader::with_limits(bytes, *self), fault: &mut fault };
        match Auto::<Plain>::decode_into(target, &mut input) {
            Ok(()) => input.reader.finish(),
            Err(_) => Err(stopped(fault)),
        }
    }

    /// See [`decode_prefix`].
    #[inline]
    pub fn decode_prefix<T: Decode>(&self, bytes: &[u8]) -> Result<(T, usize)> {
        let mut reader = BitReader::with_limits(bytes, *self);
        let value = reader.read()?;
        Ok((value, reader.finish_prefix()?))
    }

    /// See [`decode_delta`].
    #[inline]
    pub fn decode_delta<T: Decode>(&self, base: &T, bytes: &[u8]) -> Result<T> {
        // It is changed where it is returned, since a move would stall on the stores to its fields.
        let mut result = Auto::<Plain>::duplicate(base, self.depth()).map_err(Error::from);
        if let Ok(value) = &mut result
            && let Err(error) = self.apply_delta(value, bytes)
        {
            result = Err(error);
        }
        result
    }

    /// See [`apply_delta`].
    #[inline(never)]
    pub fn apply_delta<T: Decode>(&self, target: &mut T, bytes: &[u8]) -> Result<()> {
        let mut fault = None;
        let mut input = Input { reader: BitReader::with_limits(bytes, *self), fault: &mut fault };
        match read_delta::<Auto<Plain>, T, _, true>(target, &mut input) {
            Ok(()) => input.reader.finish(),
            Err(_) => Err(stopped(fault)),
        }
    }
}

impl BitReader<'_> {
    /// Reads a value at the current bit.
    ///
    /// # Errors
    /// As for [`decode_prefix`]; the reader is then as it was before the call.
    #[inline]
    pub fn read<T: Decode>(&mut self) -> Result<T> {
        self.all_or_nothing(|input| Auto::<Plain>::decode(input))
    }

    /// Reads what [`BitWriter::write_delta`](crate::BitWriter::write_delta) wrote against `base`.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    #[inline]
    pub fn read_delta<T: Decode>(&mut self, base: &T) -> Result<T> {
        let mut value = Auto::<Plain>::duplicate(base, self.depth)?;
        self.apply_delta(&mut value)?;
        Ok(value)
    }

    #[doc(hidden)]
    #[inline]
    pub fn apply_delta<T: Decode>(&mut self, target: &mut T) -> Result<()> {
        self.all_or_nothing(|input| read_delta::<Auto<Plain>, T, _, true>(target, input))
    }

    #[inline]
    pub(crate) fn all_or_nothing<T>(
        &mut self,
        decode: impl FnOnce(&mut Input<'_, '_>) -> Flow<T>,
    ) -> Result<T> {
        let mut fault = None;
        let mut input = Input { reader: self.clone(), fault: &mut fault };
        match decode(&mut input) {
            Ok(value) => {
                *self = input.reader;
                Ok(value)
            }
            Err(_) => Err(stopped(fault)),
        }
    }
}
