//! The codec of every type that is a single leaf.

use core::marker::PhantomData;

use crate::Cause;
use crate::codec::{Codes, InvalidCodec, Leaf, MAX_AXES, Primitive, Raw};
use crate::coder::{Attributes, Decoder, Encoder, Flow, Sink, Source};
use crate::schema::Schema;

/// A primitive, or a short array of them.
pub trait LeafValue {
    const PRIMITIVE: Primitive;
    const LEN: Option<usize> = None;

    fn to_raw(&self) -> Raw;
}

pub trait FromRaw: LeafValue + Sized {
    /// `None` if the value doesn't fit, as a `usize` from a wider platform may not.
    fn from_raw(raw: Raw) -> Option<Self>;
}

pub struct Single<A>(PhantomData<A>);

struct Plan<T, A>(PhantomData<(T, A)>);

impl<T: LeafValue, A: Attributes> Plan<T, A> {
    const RESULT: &'static Result<Leaf, InvalidCodec> = &Leaf::plan(&A::SPEC, T::PRIMITIVE, T::LEN);
    const LEAF: &'static Leaf = match Self::RESULT {
        Ok(leaf) => leaf,
        // The field's check stops the build; a second error from here would only be noise.
        Err(_) => &Leaf::UNUSED,
    };
    #[cfg(feature = "simd")]
    const HAS_LANES: bool = crate::batch::has_lanes(Self::LEAF);
    #[cfg(not(feature = "simd"))]
    const HAS_LANES: bool = false;
}

impl<T: LeafValue, A: Attributes> Encoder<T> for Single<A> {
    const SCHEMA: &'static Schema = &Schema::leaf(Plan::<T, A>::RESULT);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(value: &T, sink: &mut S) -> Flow {
        if const { S::GATHERS && Plan::<T, A>::HAS_LANES } {
            sink.gather(Plan::<T, A>::LEAF, value.to_raw());
            Ok(())
        } else {
            sink.leaf(Plan::<T, A>::LEAF, value.to_raw())
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn same(base: &T, value: &T, _: u32) -> bool {
        Pair::new(Plan::<T, A>::LEAF, base.to_raw(), value.to_raw()).is_same()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_change<S: Sink>(base: &T, value: &T, sink: &mut S) -> Flow {
        Pair::new(Plan::<T, A>::LEAF, base.to_raw(), value.to_raw()).write_change(sink)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_delta<S: Sink>(base: &T, value: &T, sink: &mut S) -> Flow {
        Pair::new(Plan::<T, A>::LEAF, base.to_raw(), value.to_raw()).write_delta(sink)
    }
}

impl<T: FromRaw, A: Attributes> Decoder<T> for Single<A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source>(source: &mut S) -> Flow<T> {
        let raw = if const { S::SCATTERS && Plan::<T, A>::HAS_LANES } {
            source.scatter(Plan::<T, A>::LEAF)
        } else {
            source.leaf(Plan::<T, A>::LEAF)?
        };
        value(raw, source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_into<S: Source>(target: &mut T, source: &mut S) -> Flow {
        *target = Self::decode(source)?;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply_change<S: Source>(target: &mut T, source: &mut S) -> Flow {
        let raw = read_change(Plan::<T, A>::LEAF, target.to_raw(), source)?;
        *target = value(raw, source)?;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn snap(value: &mut T, _: u32) {
        let leaf = Plan::<T, A>::LEAF;
        if let Ok(codes) = leaf.quantize(value.to_raw())
            && let Some(snapped) = T::from_raw(leaf.dequantize(codes))
        {
            *value = snapped;
        }
    }

    #[inline]
    fn duplicate(value: &T, _: u32) -> Result<T, Cause> {
        T::from_raw(value.to_raw()).ok_or(Cause::InvalidCode)
    }
}

// These are apart from the impls so that a debug build compiles them once, not once a field.

#[cfg_attr(not(debug_assertions), inline(always))]
fn value<T: FromRaw>(raw: Raw, source: &mut impl Source) -> Flow<T> {
    match T::from_raw(raw) {
        Some(value) => Ok(value),
        None => Err(source
            .fail(Cause::Custom("the number is too large for this platform's usize or isize"))),
    }
}

/// A value and its baseline, each quantized once.
struct Pair {
    leaf: &'static Leaf,
    base: Raw,
    raw: Raw,
    base_codes: Option<Codes>,
    codes: Option<Codes>,
}

impl Pair {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(leaf: &'static Leaf, base: Raw, raw: Raw) -> Self {
        let codes = leaf.quantize(raw).ok();
        // Most fields of most values are not touched between two ticks.
        let base_codes = if equal(base, raw) { codes } else { leaf.quantize(base).ok() };
        Self { leaf, base, raw, base_codes, codes }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_same(&self) -> bool {
        let (Some(a), Some(b)) = (self.base_codes, self.codes) else { return false };
        equal(a, b)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_delta<S: Sink>(&self, sink: &mut S) -> Flow {
        let changed = !self.is_same();
        sink.changed(changed);
        if changed { self.write_change(sink) } else { Ok(()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_change<S: Sink>(&self, sink: &mut S) -> Flow {
        if S::OBSERVES {
            sink.saw_baseline(self.base);
            sink.saw(self.leaf, self.raw);
        }
        let Some(codes) = self.codes else { return Err(sink.fail(refusal(self.leaf, self.raw))) };
        match self.base_codes {
            Some(base) if self.leaf.delta.is_some() => self.leaf.write_change(base, codes, sink),
            // Snapping leaves alone a baseline with no code, so both sides know to use the whole value.
            _ => self.leaf.write(codes, sink),
        }
        Ok(())
    }
}

/// Word by word, since `==` on arrays would send them through memory.
#[cfg_attr(not(debug_assertions), inline(always))]
fn equal<T: PartialEq>(a: [T; MAX_AXES], b: [T; MAX_AXES]) -> bool {
    (a[0] == b[0]) & (a[1] == b[1]) & (a[2] == b[2]) & (a[3] == b[3])
}

/// Why a value has no codes.
#[cold]
#[inline(never)]
fn refusal(leaf: &Leaf, raw: Raw) -> Cause {
    leaf.quantize(raw).err().unwrap_or(Cause::InvalidCode)
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_change(leaf: &'static Leaf, base: Raw, source: &mut impl Source) -> Flow<Raw> {
    if leaf.delta.is_some()
        && let Ok(base) = leaf.quantize(base)
    {
        let codes = leaf.read_change(base, source);
        return Ok(leaf.dequantize(source.check(codes)?));
    }
    source.leaf(leaf)
}
