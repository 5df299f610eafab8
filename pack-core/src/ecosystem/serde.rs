//! Carries a [`Pack`] value through any serde format: as its encoded bytes, or as their
//! hexadecimal digits where the format is text.
//!
//! Wrap the value in [`Packed`], or give its field `#[serde(with = "pack_core::serde")]`.

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use serde::de::{self, Deserialize, Deserializer, SeqAccess, Visitor};
use serde::ser::{self, Serialize, Serializer};

use crate::{Encode, Pack};

/// A value that serde sees as its encoded bytes. It fails as [`serialize`] and [`deserialize`] do.
///
/// ```
/// use pack_core::serde::Packed;
///
/// let bytes = postcard::to_allocvec(&Packed([true; 16]))?;
/// assert_eq!(bytes, [2, 0xff, 0xff]);
/// assert_eq!(postcard::from_bytes(&bytes), Ok(Packed([true; 16])));
/// # Ok::<(), postcard::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Packed<T>(pub T);

impl<T: Encode> Serialize for Packed<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize(&self.0, serializer)
    }
}

impl<'de, T: Pack> Deserialize<'de> for Packed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize(deserializer).map(Self)
    }
}

/// Serializes the encoding of `value`.
///
/// # Errors
/// The format's own, and those of [`encode`](crate::encode) as custom errors.
pub fn serialize<T, S>(value: &T, serializer: S) -> Result<S::Ok, S::Error>
where
    T: Encode + ?Sized,
    S: Serializer,
{
    let bytes = crate::encode(value).map_err(ser::Error::custom)?;
    if serializer.is_human_readable() {
        serializer.collect_str(&Hex(&bytes))
    } else {
        serializer.serialize_bytes(&bytes)
    }
}

/// Deserializes what [`serialize`] wrote, under the default [`Limits`](crate::Limits).
///
/// # Errors
/// The format's own, and those of [`decode`](crate::decode) as custom errors.
pub fn deserialize<'de, T: Pack, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    // Some formats lend only short strings, so this asks for owned ones.
    if deserializer.is_human_readable() {
        deserializer.deserialize_string(Encoded(PhantomData))
    } else {
        deserializer.deserialize_byte_buf(Encoded(PhantomData))
    }
}

struct Hex<'a>(&'a [u8]);

impl fmt::Display for Hex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    let (pairs, []) = text.as_bytes().as_chunks() else { return None };
    let digit = |byte| char::from(byte).to_digit(16);
    pairs.iter().map(|&[high, low]| Some((digit(high)? << 4 | digit(low)?) as u8)).collect()
}

/// Takes either form, since serde's untagged enums and flattening report every format as text.
struct Encoded<T>(PhantomData<T>);

impl<'de, T: Pack> Visitor<'de> for Encoded<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a packed value, as bytes or as pairs of hexadecimal digits")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<T, E> {
        crate::decode(bytes).map_err(E::custom)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        match from_hex(text) {
            Some(bytes) => self.visit_bytes(&bytes),
            None => Err(E::invalid_value(de::Unexpected::Other("other text"), &self)),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<T, A::Error> {
        let mut bytes = Vec::new();
        while let Some(byte) = elements.next_element()? {
            bytes.push(byte);
        }
        self.visit_bytes(&bytes)
    }
}
