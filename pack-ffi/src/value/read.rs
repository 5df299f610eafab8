//! Takes a caller's value apart.

use pack_core::Cause;
use pack_core::dynamic::{
    Codes, Component, FloatWidth, Leaf, Length, NodeId, Primitive, Source, Variants,
};

use super::{COUNT_BYTES, number, size_of};

pub struct Reader<'a> {
    rest: &'a [u8],
    /// A baseline's leaf may fail without stopping the walk.
    is_cut: bool,
}

impl<'a> Reader<'a> {
    pub fn new(value: &'a [u8]) -> Self {
        Self { rest: value, is_cut: false }
    }

    pub fn finish(self) -> Result<(), Cause> {
        match self.rest.len() {
            _ if self.is_cut => Err(Cause::Truncated),
            0 => Ok(()),
            count => Err(Cause::TrailingBytes { count }),
        }
    }

    fn take(&mut self, len: usize) -> Result<&'a [u8], Cause> {
        self.is_cut |= len > self.rest.len();
        self.rest.split_off(..len).ok_or(Cause::Truncated)
    }
}

fn component(bytes: &[u8], primitive: Primitive) -> Result<Component, Cause> {
    let number = number(bytes);
    Ok(match primitive {
        Primitive::Bool => Component::Bool(number != 0),
        Primitive::Char => Component::Char(
            char::from_u32(number as u32).ok_or(Cause::Custom("it is no Unicode scalar value"))?,
        ),
        Primitive::Integer { signed: true, bits, .. } => {
            Component::Int((number << (128 - bits)) as i128 >> (128 - bits))
        }
        Primitive::Integer { .. } => Component::Uint(number),
        Primitive::Float(FloatWidth::F32) => Component::F32(f32::from_bits(number as u32)),
        Primitive::Float(FloatWidth::F64) => Component::F64(f64::from_bits(number as u64)),
    })
}

impl Source for Reader<'_> {
    fn leaf(&mut self, _: NodeId, leaf: &Leaf) -> Result<Codes, Cause> {
        let (primitive, len) = (leaf.primitive(), leaf.array_len().unwrap_or(1));
        let (mut components, size) = ([Component::Bool(false); 4], size_of(primitive));
        for (place, bytes) in components.iter_mut().zip(self.take(len * size)?.chunks(size)) {
            *place = component(bytes, primitive)?;
        }
        leaf.codes(&components[..len])
    }

    fn variant(&mut self, _: NodeId, _: &Variants) -> Result<usize, Cause> {
        Ok(number(self.take(COUNT_BYTES)?) as usize)
    }

    fn length(&mut self, _: NodeId, _: Length) -> Result<u64, Cause> {
        Ok(number(self.take(COUNT_BYTES)?) as u64)
    }

    fn byte(&mut self, _: NodeId) -> Result<u8, Cause> {
        Ok(self.take(1)?[0])
    }
}
