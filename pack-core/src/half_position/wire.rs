//! An update's bits.

use super::HalfPositionUpdate;
use super::update::{AGE_BITS, Base, Offset, Point, SEQUENCE_BITS, Stamp};
use crate::codec::{IntegerSpec, Spec};
use crate::coder::{Attributes, With};
use crate::{Convert, Decode, Encode, Result};

/// A part of an update, with attributes of its own.
#[derive(Debug)]
pub struct Part<T, const BITS: u32>(T);

/// `bits = BITS`, or `varint` for 0.
#[derive(Debug)]
pub enum Width<const BITS: u32> {}

impl<const BITS: u32> Attributes for Width<BITS> {
    type OfLeaves = Self;
    const SPEC: Spec = Spec {
        integer: if BITS == 0 { IntegerSpec::Varint } else { IntegerSpec::Bits(BITS as i128) },
        ..Spec::PLAIN
    };
}

impl<T: Decode + Copy, const BITS: u32> Encode for Part<T, BITS> {
    type Encoder<A: Attributes> = With<PackedUpdate, Width<BITS>>;
}

impl<T: Decode + Copy, const BITS: u32> Decode for Part<T, BITS> {
    type Decoder<A: Attributes> = With<PackedUpdate, Width<BITS>>;
}

#[derive(Debug)]
pub enum PackedUpdate {}

impl<T: Decode + Copy, const BITS: u32> Convert<Part<T, BITS>> for PackedUpdate {
    type Packed = T;
    const TRANSPARENT: bool = true;

    fn pack(part: &Part<T, BITS>) -> Result<T> {
        Ok(part.0)
    }

    fn unpack(value: T) -> Result<Part<T, BITS>> {
        Ok(Part(value))
    }
}

crate::types::coded_as!(HalfPositionUpdate => PackedUpdate);

impl Convert<HalfPositionUpdate> for PackedUpdate {
    type Packed = (
        Option<(Part<u32, SEQUENCE_BITS>, Part<u32, AGE_BITS>)>,
        Option<Option<Part<Point, 0>>>,
        Part<[u16; 3], 15>,
    );
    const TRANSPARENT: bool = true;

    fn pack(update: &HalfPositionUpdate) -> Result<Self::Packed> {
        let base = match update.base {
            Base::Kept => None,
            Base::Folded => Some(None),
            Base::Full(point) => Some(Some(Part(point))),
        };
        let stamp = update.stamp.map(|stamp| (Part(stamp.sequence), Part(stamp.age)));
        Ok((stamp, base, Part(update.offset.0)))
    }

    fn unpack((stamp, base, Part(offset)): Self::Packed) -> Result<HalfPositionUpdate> {
        let base = match base {
            None => Base::Kept,
            Some(None) => Base::Folded,
            Some(Some(Part(point))) => Base::Full(point),
        };
        let stamp = stamp.map(|(Part(sequence), Part(age))| Stamp { sequence, age });
        Ok(HalfPositionUpdate { stamp, base, offset: Offset(offset) })
    }
}
