//! The codec of every type that is a single leaf.

use core::hint::select_unpredictable;
use core::marker::PhantomData;

use crate::Cause;
use crate::bits::Word;
use crate::codec::specialized::{Arity, Geometric, LeafCoder, by_family};
use crate::codec::{self, Blend, Codes, Leaf, MAX_AXES, Primitive, Raw};
use crate::coder::{Attributes, Decoder, Encoder, Flow, Sink, Source};
use crate::diagnostic::InvalidCodec;
use crate::schema::Schema;
#[cfg(feature = "alloc")]
use crate::tables::{RowReader, RowWriter, read_codes, write_codes};

/// A primitive, or a short array of them.
pub trait LeafValue: Sized {
    const PRIMITIVE: Primitive;
    const LEN: Option<usize> = None;

    fn to_raw(&self) -> Raw;

    /// The components, if it is a vector of `f32`s. Going through [`Raw`] would store them one by
    /// one, which stalls the load of the whole vector.
    #[inline]
    fn to_floats(&self) -> [f32; MAX_AXES] {
        [0.0; MAX_AXES]
    }

    /// Any value at all, to load in place of an absent one.
    #[inline]
    fn filler<'a>() -> Option<&'a Self> {
        None
    }

    /// The values themselves, if they are bytes.
    #[inline]
    fn as_bytes(_: &[Self]) -> Option<&[u8]> {
        None
    }

    #[inline]
    fn as_bytes_mut(_: &mut [Self]) -> Option<&mut [u8]> {
        None
    }
}

impl<T: LeafValue> Arity for T {
    const ARITY: usize = match T::LEN {
        Some(len) => len,
        None => 1,
    };
}

pub trait FromRaw: LeafValue {
    /// `None` if the value doesn't fit, as a `usize` from a wider platform may not.
    fn from_raw(raw: Raw) -> Option<Self>;
}

pub struct Single<A>(PhantomData<A>);

struct LeafPlan<T, A>(PhantomData<(T, A)>);

impl<T: LeafValue, A: Attributes> LeafPlan<T, A> {
    const RESULT: &'static Result<Leaf, InvalidCodec> = &Leaf::plan(&A::SPEC, T::PRIMITIVE, T::LEN);
    const LEAF: &'static Leaf = match Self::RESULT {
        Ok(leaf) => leaf,
        // The field's check stops the build; a second error from here would only be noise.
        Err(_) => &Leaf::UNUSED,
    };
    const FAMILY: u8 = Self::LEAF.family();
}

/// How a sink or a source takes a whole leaf: by its family, or else in lanes.
struct Route<T, A, S>(PhantomData<(T, A, S)>);

const LANES: u8 = u8::MAX;

const fn route(leaf: &Leaf, lanes: bool) -> u8 {
    if lanes && crate::batch::has_lanes(leaf) { LANES } else { leaf.family() }
}

impl<T: LeafValue, A: Attributes, S: Sink> Route<T, A, S> {
    const OUT: u8 = route(LeafPlan::<T, A>::LEAF, S::GATHERS);
}

impl<T: LeafValue, A: Attributes, S: Source> Route<T, A, S> {
    const IN: u8 = route(LeafPlan::<T, A>::LEAF, S::SCATTERS);
}

impl<T: LeafValue, A: Attributes> Encoder<T> for Single<A> {
    const SCHEMA: &'static Schema = &Schema::leaf(LeafPlan::<T, A>::RESULT);
    const FITS_WORD: bool = LeafPlan::<T, A>::LEAF.placeholder().is_some();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode<S: Sink>(value: &T, sink: &mut S) -> Flow {
        let (leaf, raw) = (LeafPlan::<T, A>::LEAF, value.to_raw());
        by_family!(Route::<T, A, S>::OUT, T => sink.leaf::<_>(leaf, raw),
            family::GEOMETRY => sink.geometry(leaf, &value.to_floats()),
            LANES => {
                sink.gather(leaf, raw);
                Ok(())
            }
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn same(base: &T, value: &T, _: u32) -> bool {
        by_family!(LeafPlan::<T, A>::FAMILY, T => same::<_, T>(LeafPlan::<T, A>::LEAF, base, value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_change<S: Sink>(base: &T, value: &T, sink: &mut S) -> Flow {
        let leaf = LeafPlan::<T, A>::LEAF;
        if S::OBSERVES {
            sink.saw_baseline(base.to_raw());
            sink.saw(leaf, value.to_raw());
        }
        by_family!(LeafPlan::<T, A>::FAMILY, T => write_change::<_, T, S>(leaf, base, value, None, sink))?;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_if_changed<S: Sink>(base: &T, value: &T, prefix: Word, sink: &mut S) -> Flow<bool> {
        let (leaf, prefix) = (LeafPlan::<T, A>::LEAF, Some(prefix));
        by_family!(LeafPlan::<T, A>::FAMILY, T => write_change::<_, T, S>(leaf, base, value, prefix, sink))
    }

    #[inline]
    fn as_bytes(values: &[T]) -> Option<&[u8]> {
        if const { LeafPlan::<T, A>::LEAF.is_byte() } { T::as_bytes(values) } else { None }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_optional<S: Sink>(value: Option<&T>, sink: &mut S) -> Flow {
        let (leaf, raw) = (LeafPlan::<T, A>::LEAF, raw_or_any(value));
        by_family!(LeafPlan::<T, A>::FAMILY, T => sink.optional_leaf::<_>(leaf, value.is_some(), raw))
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode_row<S: Sink>(value: &T, row: &mut RowWriter<'_>, _: &mut S) -> Flow {
        let leaf = LeafPlan::<T, A>::LEAF;
        let (codes, valid) =
            by_family!(LeafPlan::<T, A>::FAMILY, T => quantize::<_, T>(leaf, value));
        row.is_valid &= valid;
        write_codes(leaf, codes, row);
        Ok(())
    }
}

impl<T: FromRaw, A: Attributes> Decoder<T> for Single<A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source>(source: &mut S) -> Flow<T> {
        let leaf = LeafPlan::<T, A>::LEAF;
        let raw = by_family!(Route::<T, A, S>::IN, T => source.leaf::<_>(leaf),
            family::GEOMETRY => source.geometry(leaf),
            LANES => Ok(source.scatter(leaf))
        );
        value(raw, source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_into<S: Source>(target: &mut T, source: &mut S) -> Flow {
        *target = Self::decode(source)?;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply_change<S: Source>(target: &mut T, source: &mut S) -> Flow {
        if const { LeafPlan::<T, A>::LEAF.delta.is_none() } {
            return Self::decode_into(target, source);
        }
        let leaf = LeafPlan::<T, A>::LEAF;
        let raw =
            by_family!(LeafPlan::<T, A>::FAMILY, T => read_change::<_, T, S>(leaf, target, source));
        *target = value(raw, source)?;
        Ok(())
    }

    /// A baseline has the same codes whether it is snapped or not.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn snap_and_apply<S: Source>(target: &mut T, source: &mut S) -> Flow {
        Self::apply_change(target, source)
    }

    #[inline]
    fn as_bytes_mut(values: &mut [T]) -> Option<&mut [u8]> {
        if const { LeafPlan::<T, A>::LEAF.is_byte() } { T::as_bytes_mut(values) } else { None }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_optional<S: Source>(source: &mut S) -> Flow<Option<T>> {
        let (leaf, placeholder) =
            (LeafPlan::<T, A>::LEAF, const { LeafPlan::<T, A>::LEAF.placeholder() });
        by_family!(LeafPlan::<T, A>::FAMILY, T => read_optional::<_, T, S>(leaf, placeholder, source))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn snap(value: &mut T, _: u32) {
        by_family!(LeafPlan::<T, A>::FAMILY, T => snap::<_, T>(LeafPlan::<T, A>::LEAF, value));
    }

    #[inline]
    fn duplicate(value: &T, _: u32) -> Result<T, Cause> {
        T::from_raw(value.to_raw()).ok_or(Cause::InvalidCode)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn interpolate(a: &T, b: &T, blend: &Blend) -> Result<T, Cause> {
        T::from_raw(LeafPlan::<T, A>::LEAF.blend(a.to_raw(), b.to_raw(), blend))
            .ok_or(Cause::InvalidCode)
    }

    #[inline]
    fn floats(value: &T) -> [f64; MAX_AXES] {
        LeafPlan::<T, A>::LEAF.floats(value.to_raw())
    }

    #[cfg(feature = "alloc")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_row<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<T> {
        let leaf = LeafPlan::<T, A>::LEAF;
        let codes = read_codes(leaf, row);
        value(
            by_family!(LeafPlan::<T, A>::FAMILY, T => dequantize::<_, S>(leaf, codes, source)),
            source,
        )
    }
}

// These are apart from the impls so that a debug build compiles them once, not once a field.

#[cfg_attr(not(debug_assertions), inline(always))]
fn value<T: FromRaw>(raw: Flow<Raw>, source: &mut impl Source) -> Flow<T> {
    match T::from_raw(raw?) {
        Some(value) => Ok(value),
        None => Err(source.fail(Leaf::TOO_LARGE)),
    }
}

#[cfg(feature = "alloc")]
#[cfg_attr(not(debug_assertions), inline(always))]
fn dequantize<K: LeafCoder, S: Source>(leaf: &Leaf, codes: Codes, source: &mut S) -> Flow<Raw> {
    if K::contains(leaf, codes) {
        Ok(K::dequantize(leaf, codes))
    } else {
        Err(source.fail(Cause::InvalidCode))
    }
}

/// Choosing where to load from takes no branch, where choosing whether to load would.
#[cfg_attr(not(debug_assertions), inline(always))]
fn raw_or_any<T: LeafValue>(value: Option<&T>) -> Raw {
    match (value, T::filler()) {
        (_, Some(filler)) => {
            select_unpredictable(value.is_some(), value.unwrap_or(filler), filler).to_raw()
        }
        (Some(value), None) => value.to_raw(),
        (None, None) => [0; MAX_AXES],
    }
}

/// An absent leaf is read too, from bits that are known to be valid.
#[cfg_attr(not(debug_assertions), inline(always))]
fn read_optional<K: LeafCoder, T: FromRaw, S: Source>(
    leaf: &'static Leaf,
    placeholder: Option<Word>,
    source: &mut S,
) -> Flow<Option<T>> {
    let Word { bits, count } = placeholder.unwrap_or(Word::EMPTY);
    let window = source.peek_up_to(1 + count);
    let present = window & 1 == 1;
    let mut word = Word { bits: select_unpredictable(present, window >> 1, bits), count };
    if let Some(codes) = K::read(leaf, &mut word)
        && let Some(value) = T::from_raw(K::dequantize(leaf, codes))
        && source.advance_up_to(select_unpredictable(present, 1 + count, 1), 1 + count)
    {
        return Ok(select_unpredictable(present, Some(value), None));
    }
    Err(source.unreadable(leaf, 1))
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn snap<K: LeafCoder, T: FromRaw>(leaf: &Leaf, value: &mut T) {
    if let (codes, true) = quantize::<K, T>(leaf, value)
        && let Some(snapped) = T::from_raw(K::dequantize(leaf, codes))
    {
        *value = snapped;
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn quantize<K: LeafCoder, T: LeafValue>(leaf: &Leaf, value: &T) -> (Codes, bool) {
    if K::TAKES_FLOATS {
        Geometric::codes(leaf, &value.to_floats())
    } else {
        K::quantize(leaf, value.to_raw())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn same<K: LeafCoder, T: LeafValue>(leaf: &Leaf, base: &T, value: &T) -> bool {
    let raw = value.to_raw();
    // Most fields of most values are not touched between two ticks.
    if equal(base.to_raw(), raw) {
        return K::accepts(leaf, raw);
    }
    let ((base, base_valid), (codes, valid)) =
        (quantize::<K, T>(leaf, base), quantize::<K, T>(leaf, value));
    base_valid & valid & equal(base, codes)
}

/// With a `prefix`, it writes that first, or nothing if the value is the same as its baseline.
#[cfg_attr(not(debug_assertions), inline(always))]
fn write_change<K: LeafCoder, T: LeafValue, S: Sink>(
    leaf: &Leaf,
    base: &T,
    value: &T,
    prefix: Option<Word>,
    sink: &mut S,
) -> Flow<bool> {
    let raw = value.to_raw();
    if prefix.is_some() && equal(base.to_raw(), raw) && K::accepts(leaf, raw) {
        return Ok(false);
    }
    let ((base, base_valid), (codes, valid)) =
        (quantize::<K, T>(leaf, base), quantize::<K, T>(leaf, value));
    if !valid {
        return Err(sink.refuse(leaf, raw));
    }
    match prefix {
        Some(_) if base_valid & equal(base, codes) => return Ok(false),
        Some(prefix) => prefix.write(sink),
        None => {}
    }
    match leaf.delta {
        Some(delta) if base_valid => codec::write_change::<K>(leaf, delta, base, codes, sink),
        // Snapping leaves alone a baseline with no code, so both sides know to use the whole value.
        _ => K::write(leaf, codes, sink),
    }
    Ok(true)
}

/// Word by word, since `==` on arrays would send them through memory.
#[cfg_attr(not(debug_assertions), inline(always))]
fn equal<T: PartialEq>(a: [T; MAX_AXES], b: [T; MAX_AXES]) -> bool {
    (a[0] == b[0]) & (a[1] == b[1]) & (a[2] == b[2]) & (a[3] == b[3])
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_change<K: LeafCoder, T: LeafValue, S: Source>(
    leaf: &'static Leaf,
    base: &T,
    source: &mut S,
) -> Flow<Raw> {
    let (Some(delta), (base, true)) = (leaf.delta, quantize::<K, T>(leaf, base)) else {
        return source.leaf::<K>(leaf);
    };
    let codes = codec::read_change::<K>(leaf, delta, base, source);
    Ok(K::dequantize(leaf, source.check(codes)?))
}
