//! The families of one to four scalars: an arithmetic, and a way to write its codes.

use core::marker::PhantomData;

use super::LeafCoder;
use crate::bits::varint::{self, Lookahead};
use crate::bits::{ReadBits, WINDOW_BITS, WriteBits, mask};
use crate::codec::{Codes, Domain, Form, Leaf, MAX_AXES, Mapping, Raw, Scalar, Wire};

/// The number of scalars in a type, which spares the optimizer the axes that it lacks.
pub trait Arity {
    const ARITY: usize;
}

/// Runs the body for each of the type's axes.
macro_rules! each_scalar {
    ($axis:ident, $scalar:ident of $leaf:ident, $type:ident => $body:expr) => {
        each_scalar!(@ $axis, $scalar, $leaf, $type, $body, 0 1 2 3)
    };
    (@ $axis:ident, $scalar:ident, $leaf:ident, $type:ident, $body:expr, $($i:literal)*) => {{
        let axes = axes($leaf);
        $(if const { $type::ARITY > $i } {
            #[allow(unused_variables)]
            let ($axis, $scalar): (usize, _) = ($i, &axes[$i]);
            $body;
        })*
    }};
}

#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
fn axes(leaf: &Leaf) -> &[Scalar; MAX_AXES] {
    match &leaf.form {
        Form::Scalars { axes, .. } => axes,
        _ => unreachable!("the family has only scalars"),
    }
}

/// One to four scalars, with the arithmetic `M`, written in the form `W`.
pub struct Scalars<M, W, T>(PhantomData<(M, W, T)>);

pub trait Arithmetic {
    fn code(scalar: &Scalar, raw: u64) -> (i64, bool);
    fn value(scalar: &Scalar, code: i64) -> u64;

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn contains(scalar: &Scalar, code: i64) -> bool {
        scalar.domain.contains(code)
    }
}

/// The code is the raw word.
pub enum Integers {}

impl Arithmetic for Integers {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn code(scalar: &Scalar, raw: u64) -> (i64, bool) {
        (raw as i64, scalar.domain.contains(raw as i64))
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn value(_: &Scalar, code: i64) -> u64 {
        code as u64
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn contains(scalar: &Scalar, code: i64) -> bool {
        scalar.contains(code)
    }
}

/// Grids whose arithmetic is f32.
pub enum Grids {}

impl Arithmetic for Grids {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn code(scalar: &Scalar, raw: u64) -> (i64, bool) {
        let Mapping::Grid(grid) = &scalar.mapping else { return (0, false) };
        grid.quantize_f32(f32::from_bits(raw as u32), scalar.strict)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn value(scalar: &Scalar, code: i64) -> u64 {
        let Mapping::Grid(grid) = &scalar.mapping else { return 0 };
        grid.dequantize_f32(code).to_bits().into()
    }
}

/// The other floats of a fixed width.
pub enum Floats {}

impl Arithmetic for Floats {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn code(scalar: &Scalar, raw: u64) -> (i64, bool) {
        scalar.code(raw)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn value(scalar: &Scalar, code: i64) -> u64 {
        scalar.dequantize(code)
    }
}

/// `#[delta(scale)]`.
pub enum Scaled {}

impl Arithmetic for Scaled {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn code(scalar: &Scalar, raw: u64) -> (i64, bool) {
        let Mapping::Scale(scale) = scalar.mapping else { return (0, false) };
        scalar.scaled_code(scalar.width().from_raw(raw), scale)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn value(scalar: &Scalar, code: i64) -> u64 {
        let Mapping::Scale(scale) = scalar.mapping else { return 0 };
        scalar.width().to_raw(code as f64 * scale)
    }
}

pub trait Width {
    fn write<T: Arity>(leaf: &Leaf, codes: Codes, out: &mut impl WriteBits);

    /// The codes ahead, unchecked, and their bits.
    fn peek<T: Arity>(leaf: &Leaf, input: &impl ReadBits) -> Option<(Codes, u32)>;
}

/// Each code takes the bits of its domain.
pub enum Fixed {}

impl Fixed {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn bits<T: Arity>(leaf: &Leaf) -> u32 {
        let mut bits = 0;
        each_scalar!(i, scalar of leaf, T => bits += scalar.domain.bits());
        bits
    }
}

impl Width for Fixed {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn write<T: Arity>(leaf: &Leaf, codes: Codes, out: &mut impl WriteBits) {
        let (mut word, mut count) = (0, 0);
        each_scalar!(i, scalar of leaf, T => {
            let width = scalar.domain.bits();
            if i > 0 && count + width > 64 {
                out.put(word, count);
                (word, count) = (0, 0);
            }
            (word, count) = (word | scalar.to_bits(codes[i]).wrapping_shl(count), count + width);
        });
        out.put(word, count);
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn peek<T: Arity>(leaf: &Leaf, input: &impl ReadBits) -> Option<(Codes, u32)> {
        let (mut codes, mut offset, bits) = ([0; MAX_AXES], 0, Self::bits::<T>(leaf));
        if bits <= WINDOW_BITS {
            let window = input.peek_at(0);
            each_scalar!(i, scalar of leaf, T => {
                codes[i] = scalar.code_of_bits(window >> offset & mask(scalar.domain.bits()));
                offset += scalar.domain.bits();
            });
        } else {
            each_scalar!(i, scalar of leaf, T => {
                codes[i] = scalar.code_of_bits(input.field_at(offset, scalar.domain.bits()));
                offset += scalar.domain.bits();
            });
        }
        Some((codes, offset))
    }
}

/// Each code is a varint.
pub enum Varying {}

impl Width for Varying {
    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn write<T: Arity>(leaf: &Leaf, codes: Codes, out: &mut impl WriteBits) {
        each_scalar!(i, scalar of leaf, T => {
            let number = match scalar.wire {
                Wire::SignedVarint => varint::zigzag(codes[i]),
                _ => codes[i] as u64,
            };
            varint::write_within(scalar.primitive.bits(), number, out);
        });
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn peek<T: Arity>(leaf: &Leaf, input: &impl ReadBits) -> Option<(Codes, u32)> {
        let (mut numbers, mut ahead) = ([0; MAX_AXES], Lookahead::default());
        each_scalar!(i, scalar of leaf, T => numbers[i] = ahead.next(input));
        // In a narrower type, the check of the domain finds a number that is not short.
        let all = numbers[0] | numbers[1] | numbers[2] | numbers[3];
        if axes(leaf)[0].primitive.bits() > varint::SHORT && all > mask(varint::SHORT) {
            let (bytes, position) = input.unread();
            return leaf.peek_in(bytes, position);
        }
        let mut codes = [0; MAX_AXES];
        each_scalar!(i, scalar of leaf, T => codes[i] = match scalar.wire {
            Wire::SignedVarint => varint::unzigzag(numbers[i]),
            _ => numbers[i] as i64,
        });
        Some((codes, ahead.offset))
    }
}

impl<M: Arithmetic, W: Width, T: Arity> LeafCoder for Scalars<M, W, T> {
    const HAS_FACES: bool = false;

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn arity(_: &Leaf) -> usize {
        T::ARITY
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn domain(leaf: &Leaf, axis: usize) -> Domain {
        axes(leaf)[axis].domain
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn quantize(leaf: &Leaf, raw: Raw) -> (Codes, bool) {
        let (mut codes, mut all) = ([0; MAX_AXES], true);
        each_scalar!(i, scalar of leaf, T => {
            let (code, valid) = M::code(scalar, raw[i]);
            (codes[i], all) = (code, all & valid);
        });
        (codes, all)
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn dequantize(leaf: &Leaf, codes: Codes) -> Raw {
        let mut raw = [0; MAX_AXES];
        each_scalar!(i, scalar of leaf, T => raw[i] = M::value(scalar, codes[i]));
        raw
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn contains(leaf: &Leaf, codes: Codes) -> bool {
        let mut all = true;
        each_scalar!(i, scalar of leaf, T => all &= M::contains(scalar, codes[i]));
        all
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn write(leaf: &Leaf, codes: Codes, out: &mut impl WriteBits) {
        W::write::<T>(leaf, codes, out);
    }

    #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
    fn read(leaf: &Leaf, input: &mut impl ReadBits) -> Option<Codes> {
        match W::peek::<T>(leaf, input) {
            Some((codes, bits)) if Self::contains(leaf, codes) && input.advance(bits) => {
                Some(codes)
            }
            _ => None,
        }
    }
}
