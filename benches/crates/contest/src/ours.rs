//! pack itself, through its public functions.

use pack_core::Pack;

use crate::contender::{Codec, Packet, room};

#[derive(Default)]
pub struct PackOne(Packet);

impl<T: Pack> Codec<T> for PackOne {
    #[inline(always)]
    fn encode(&mut self, value: &T) -> Option<&[u8]> {
        let len = pack_core::encode_into(value, &mut self.0.0).ok()?;
        Some(&self.0.0[..len])
    }

    #[inline(always)]
    fn decode(&mut self, bytes: &[u8], target: &mut T) -> Option<()> {
        *target = pack_core::decode(bytes).ok()?;
        Some(())
    }
}

#[derive(Default)]
pub struct PackMany(Vec<u8>);

impl PackMany {
    pub fn encode_within(&mut self, value: &impl Pack, most_bytes: usize) -> Option<&[u8]> {
        let buffer = room(&mut self.0, most_bytes);
        let len = pack_core::encode_into(value, buffer).ok()?;
        Some(&buffer[..len])
    }
}

impl<T: Pack> Codec<Vec<T>> for PackMany {
    fn encode(&mut self, values: &Vec<T>) -> Option<&[u8]> {
        self.encode_within(values, size_of_val(&values[..]))
    }

    fn decode(&mut self, bytes: &[u8], target: &mut Vec<T>) -> Option<()> {
        pack_core::decode_into(target, bytes).ok()
    }
}

/// The bulk format. Each decoding makes a new value.
#[derive(Default)]
pub struct PackBulk(pack_core::bulk::Buffer);

impl<T: Pack> Codec<T> for PackBulk {
    fn encode(&mut self, value: &T) -> Option<&[u8]> {
        self.0.encode(value).ok()
    }

    fn decode(&mut self, bytes: &[u8], target: &mut T) -> Option<()> {
        *target = self.0.decode(bytes).ok()?;
        Some(())
    }
}
