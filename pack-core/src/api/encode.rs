//! From values to bytes, and their sizes.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use super::inline_len;
use crate::coder::{
    Auto, Encoder, Plain, check, choose, is_straight, schema_of, stopped, write_delta,
};
use crate::schema::Schema;
use crate::stream::Output;
use crate::{BitWriter, Encode, Error, Limits, Result};

/// Encodes a value into a new `Vec`.
///
/// ```
/// assert_eq!(pack_core::encode(&(true, 3u8))?, [0b111, 0]);
/// # Ok::<(), pack_core::Error>(())
/// ```
///
/// # Errors
/// If a field has no code: an integer or length out of range, a NaN under a quantizer, a float out
/// of range under `strict`, or nesting deeper than 128. The error names the field.
#[cfg(feature = "alloc")]
#[inline]
pub fn encode<T: Encode + ?Sized>(value: &T) -> Result<Vec<u8>> {
    choose!(is_small(schema_of::<T>().max_bits), encode_on_stack, encode_on_heap)(value)
}

#[cfg(feature = "alloc")]
#[inline]
fn encode_on_stack<T: Encode + ?Sized>(value: &T) -> Result<Vec<u8>> {
    let mut bytes = [0; SMALL_BYTES];
    let len = encode_any(value, &mut bytes);
    first_bytes(&bytes, len)
}

#[cfg(feature = "alloc")]
#[inline]
fn encode_on_heap<T: Encode + ?Sized>(value: &T) -> Result<Vec<u8>> {
    on_heap(&|output| Auto::<Plain>::encode(value, output))
}

/// Encodes a value into the start of `buffer`, and returns its length in bytes. It needs no spare
/// bytes, and leaves the rest of the buffer alone.
///
/// ```
/// const LEN: usize = pack_core::max_bytes::<[u16; 3]>();
/// let mut packet = [0; LEN];
/// assert_eq!(pack_core::encode_into(&[1u16, 2, 3], &mut packet)?, 6);
/// # Ok::<(), pack_core::Error>(())
/// ```
///
/// # Errors
/// As for [`encode`], and [`BufferTooSmall`](crate::Cause::BufferTooSmall) with the length needed.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn encode_into<T: Encode + ?Sized>(value: &T, buffer: &mut [u8]) -> Result<usize> {
    if const { inline_len::<T>().is_none() } {
        return encode_any(value, buffer);
    }
    let len = const { inline_len::<T>() }.unwrap_or(0);
    // With one bounds check and no errors to describe, what is left is short enough to inline.
    if let Some(exact) = buffer.get_mut(..len) {
        let mut fault = None;
        let mut output = output(BitWriter::new(exact), &mut fault).silenced();
        if Auto::<Plain>::encode(value, &mut output).is_ok() && output.writer.finish().is_ok() {
            return Ok(len);
        }
    }
    Err(stopped(explain(value, buffer)))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn encode_any<T: Encode + ?Sized>(value: &T, buffer: &mut [u8]) -> Result<usize> {
    let encode = choose!(
        gains_by_merging(schema_of::<T>()),
        encode_outlined::<T, true>,
        encode_outlined::<T, false>
    );
    encode(value, buffer)
}

/// Out of line, or a caller that encodes many types would become one huge function.
#[inline(never)]
fn encode_outlined<T: Encode + ?Sized, const MERGES: bool>(
    value: &T,
    buffer: &mut [u8],
) -> Result<usize> {
    let mut fault = None;
    let mut output = output(BitWriter::new(buffer), &mut fault).merging::<MERGES>();
    match Auto::<Plain>::encode(value, &mut output) {
        Ok(()) => output.finish(),
        Err(_) => Err(stopped(fault)),
    }
}

const fn gains_by_merging(schema: &Schema) -> bool {
    schema.fixed_bits().is_none() && is_straight(schema)
}

#[cold]
#[inline(never)]
fn explain<T: Encode + ?Sized>(value: &T, buffer: &mut [u8]) -> Option<Error> {
    encode_any(value, buffer).err()
}

/// Encodes how `value` differs from `base`, into a new `Vec`. The receiver needs that baseline, as
/// it is or snapped. If nothing has changed, the delta is one byte.
///
/// ```
/// let base = vec![7u32; 1000];
/// let mut next = base.clone();
/// next[500] = 8;
///
/// let delta = pack_core::encode_delta(&base, &next)?;
/// assert!(delta.len() < 8);
/// assert_eq!(pack_core::decode_delta(&base, &delta)?, next);
/// # Ok::<(), pack_core::Error>(())
/// ```
///
/// # Errors
/// As for [`encode`].
#[cfg(feature = "alloc")]
#[inline]
pub fn encode_delta<T: Encode + ?Sized>(base: &T, value: &T) -> Result<Vec<u8>> {
    if const { is_small(schema_of::<T>().max_change_bits) } {
        let mut bytes = [0; SMALL_BYTES];
        let len = encode_delta_into(base, value, &mut bytes);
        first_bytes(&bytes, len)
    } else {
        on_heap(&|output| write_delta::<Auto<Plain>, T, _>(base, value, output))
    }
}

/// [`encode_delta`] into the start of `buffer`. Returns the length in bytes.
///
/// # Errors
/// As for [`encode_into`].
#[inline(never)]
pub fn encode_delta_into<T: Encode + ?Sized>(
    base: &T,
    value: &T,
    buffer: &mut [u8],
) -> Result<usize> {
    let mut fault = None;
    let mut output = output(BitWriter::new(buffer), &mut fault);
    match write_delta::<Auto<Plain>, T, _>(base, value, &mut output) {
        Ok(()) => output.writer.finish(),
        Err(_) => Err(stopped(fault)),
    }
}

/// The bits that a value takes, before its last byte is padded.
///
/// ```
/// assert_eq!(pack_core::bit_len(&Some(7u16))?, 17);
/// # Ok::<(), pack_core::Error>(())
/// ```
///
/// # Errors
/// As for [`encode`].
#[inline]
pub fn bit_len<T: Encode + ?Sized>(value: &T) -> Result<u64> {
    let mut counter = BitWriter::new(&mut []);
    counter.write(value)?;
    Ok(counter.bit_len())
}

/// A buffer length that holds any `T`. It fails to compile for a type with no greatest size.
///
/// ```
/// let mut packet = [0; pack_core::max_bytes::<Option<u16>>()];
/// assert_eq!(pack_core::encode_into(&Some(7u16), &mut packet)?, packet.len());
/// # Ok::<(), pack_core::Error>(())
/// ```
pub const fn max_bytes<T: Encode + ?Sized>() -> usize {
    const { check::greatest_bytes("max_bytes", schema_of::<T>(), schema_of::<T>().max_bits, 0) }
}

/// A buffer length that holds any delta of a `T`. It fails to compile for a type with no greatest
/// size.
pub const fn max_delta_bytes<T: Encode + ?Sized>() -> usize {
    const {
        check::greatest_bytes(
            "max_delta_bytes",
            schema_of::<T>(),
            schema_of::<T>().max_change_bits,
            1,
        )
    }
}

impl BitWriter<'_> {
    /// Writes a value at the current bit.
    ///
    /// # Errors
    /// As for [`encode`]; the writer is then as it was before the call.
    #[inline]
    pub fn write<T: Encode + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.write_with::<Auto<Plain>, T>(value)
    }

    /// Writes how `value` differs from `base`, at the current bit.
    ///
    /// # Errors
    /// As for [`write`](Self::write).
    #[inline]
    pub fn write_delta<T: Encode + ?Sized>(&mut self, base: &T, value: &T) -> Result<()> {
        self.all_or_nothing(|output| write_delta::<Auto<Plain>, T, _>(base, value, output))
    }
}

#[inline]
fn output<'a, 'f>(writer: BitWriter<'a>, fault: &'f mut Option<Error>) -> Output<'a, 'f> {
    Output::new(writer, fault, Limits::DEFAULT_DEPTH)
}

/// A message of under this many bytes is written on the stack, and so takes one exact allocation.
#[cfg(feature = "alloc")]
const SMALL_BYTES: usize = 128;

#[cfg(feature = "alloc")]
const fn is_small(max_bits: Option<u64>) -> bool {
    matches!(max_bits, Some(bits) if bits < 8 * SMALL_BYTES as u64)
}

// All types share these two.

#[cfg(feature = "alloc")]
fn first_bytes(bytes: &[u8], len: Result<usize>) -> Result<Vec<u8>> {
    Ok(bytes[..len?].to_vec())
}

#[cfg(feature = "alloc")]
fn on_heap(encode: &dyn Fn(&mut Output<'_, '_>) -> crate::coder::Flow) -> Result<Vec<u8>> {
    let (mut bytes, mut fault) = (Vec::with_capacity(64), None);
    let mut output = output(BitWriter::growing(&mut bytes), &mut fault);
    match encode(&mut output) {
        Ok(()) => output.writer.finish()?,
        Err(_) => return Err(stopped(fault)),
    };
    Ok(bytes)
}
