//! Values as other languages give and take them: each number at its natural width, with no codec.

mod blend;
mod read;
mod write;

use pack_core::dynamic::{FloatWidth, Primitive};

pub use self::blend::blend;
pub use self::read::Reader;
pub use self::write::{Writer, put_list, put_option, put_text, put_value};

/// The bytes of a length, or of a variant's position.
const COUNT_BYTES: usize = 4;

fn size_of(primitive: Primitive) -> usize {
    match primitive {
        Primitive::Bool => 1,
        Primitive::Integer { bits, .. } => bits as usize / 8,
        Primitive::Char | Primitive::Float(FloatWidth::F32) => 4,
        Primitive::Float(FloatWidth::F64) => 8,
    }
}

/// Up to 16 bytes, the least first.
fn number(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u128::from(byte))
}
