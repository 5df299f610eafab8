//! The compile-time checks. Each panics in a constant that the derive spans at an attribute, and
//! keeps quiet about a mistake that another check reports.

use super::{Attributes, Encoder, Member};
use crate::bits::bits_for;
use crate::codec::{Primitive, Spec};
use crate::diagnostic::{Number, Text};
use crate::schema::{Field, MAX_TAG_BITS, Schema, Shape, Tagging, VariantSpec};
use Number::Uint;

type Message = Text<2048>;

#[track_caller]
const fn fail(template: &str, numbers: &[Number]) -> ! {
    let mut message = Message::new();
    message.fill(template, numbers);
    panic!("{}", message.as_str())
}

/// A field's attributes suit its type.
#[track_caller]
pub const fn field<F: Member + Attributes>(name: &'static str) {
    attributes(name, F::Codec::TARGET, &F::SPEC);
}

/// `#[pack(owner_only)]` on a field.
#[track_caller]
pub const fn owner_only<F: Member>(name: &'static str) {
    if !matches!(F::Codec::TARGET.shape, Shape::Enum { optional: true, .. }) {
        fail(
            "{}: `owner_only` needs an `Option`, since all but the owner get `None`; wrap the type in one",
            &[Number::Text(name)],
        );
    }
}

/// That a field and its velocity are alike.
#[track_caller]
pub const fn velocity<F: Member, V: Member>(name: &'static str) {
    const fn axes(schema: &Schema) -> usize {
        match schema.shape {
            Shape::Leaf(leaf)
                if matches!(leaf.primitive(), Primitive::Float(_))
                    && leaf.unit_vector().is_none()
                    && schema.unit.is_none() =>
            {
                if let Some(len) = leaf.array_len() {
                    len
                } else {
                    1
                }
            }
            _ => 0,
        }
    }
    if axes(F::Codec::SCHEMA) == 0 || axes(F::Codec::SCHEMA) != axes(V::Codec::SCHEMA) {
        fail(
            "{}: it and its `velocity` must both be floats, or vectors of as many floats, and no directions or rotations",
            &[Number::Text(name)],
        );
    }
}

#[track_caller]
const fn attributes(name: &'static str, schema: &Schema, spec: &Spec) {
    codec(name, schema);
    if spec.max_len.is_some() && !schema.has_length {
        fail(
            "{}: `max_len` finds no string or collection to bound; remove it, or move it to the field that has one",
            &[Number::Text(name)],
        );
    }
    if let (Some(codec), false) = (spec.codec_name(), schema.has_leaf) {
        fail(
            "{}: {} finds no number to code; remove it",
            &[Number::Text(name), Number::Text(codec)],
        );
    }
}

#[track_caller]
pub(crate) const fn codec(name: &str, schema: &Schema) {
    if let Some(problem) = schema.problem {
        let mut message = Message::new();
        message.push(name);
        message.push(": ");
        problem.render(&mut message);
        panic!("{}", message.as_str());
    }
}

/// `#[pack(max_bits)]` on a type.
#[track_caller]
pub const fn max_bits(name: &'static str, schema: &Schema, budget: i128) {
    let Some(bits) = bounded(name, "max_bits", schema) else { return };
    if bits as i128 > budget {
        let mut message = Message::new();
        let numbers = [
            Number::Text(name),
            Uint(bits),
            Number::wide(bits as i128 - budget),
            Number::wide(budget),
        ];
        message.fill(
            "`{}` takes up to {} bits, {} over max_bits = {}; narrow a field, or raise the budget",
            &numbers,
        );
        list_costs(&mut message, schema);
        panic!("{}", message.as_str());
    }
}

/// `#[pack(bits)]` on a type.
#[track_caller]
pub const fn exact_bits(name: &'static str, schema: &Schema, expected: i128) {
    let Some(most) = bounded(name, "bits", schema) else { return };
    let mut message = Message::new();
    let (name, expected_number) = (Number::Text(name), Number::wide(expected));
    if schema.min_bits != most {
        message.fill(
            "`{}` takes {} to {} bits, not exactly bits = {}; use `max_bits` for a type whose size varies",
            &[name, Uint(schema.min_bits), Uint(most), expected_number],
        );
    } else if most as i128 != expected {
        message.fill(
            "`{}` takes {} bits, not bits = {}; change a field, or write bits = {}",
            &[name, Uint(most), expected_number, Uint(most)],
        );
    } else {
        return;
    }
    list_costs(&mut message, schema);
    panic!("{}", message.as_str());
}

/// `#[pack(offset)]` on a field. In a variant, the offset counts the tag.
#[track_caller]
pub const fn offset(schema: &Schema, variant: usize, index: usize, expected: i128) {
    let (mut offset, fields) = match schema.shape {
        Shape::Enum { variants, .. } => {
            (variants[variant].tag_bits as u64, fields_of(variants[variant].fields))
        }
        _ => (0, fields_of(schema)),
    };
    if schema.broken {
        return;
    }
    let name = Number::Text(fields[index].name);
    let mut i = 0;
    while i < index {
        let Some(bits) = fields[i].schema.fixed_bits() else {
            fail(
                "field `{}` has no fixed offset, since the size of `{}` before it varies; \
                 move it before that field, or remove `offset`",
                &[name, Number::Text(fields[i].name)],
            );
        };
        offset += bits;
        i += 1;
    }
    if offset as i128 != expected {
        fail(
            "field `{}` starts at bit {}, not at offset = {}; change the fields before it, or write offset = {}",
            &[name, Uint(offset), Number::wide(expected), Uint(offset)],
        );
    }
}

/// `#[pack(tag)]` or `#[pack(weight)]` on a variant.
#[track_caller]
pub const fn variant(
    specs: &[VariantSpec],
    index: usize,
    tagging: Tagging,
    tag_bits: Option<i128>,
) {
    let (name, number) = (Number::Text(specs[index].name), specs[index].number);
    if matches!(tagging, Tagging::Weighted) {
        if number < 1 || number > u32::MAX as i128 {
            fail(
                "variant `{}`: weight = {} is out of range; use 1 to 2^32 - 1",
                &[name, Number::wide(number)],
            );
        }
        return;
    }
    let room = match tag_bits {
        Some(bits) if bits >= 0 && bits <= MAX_TAG_BITS as i128 => bits as u32,
        _ => MAX_TAG_BITS,
    };
    if number < 0 || number >> room != 0 {
        fail(
            "variant `{}`: tag = {} does not fit in {} bits; use 0 to {}, or raise `tag_bits` (to at most 56)",
            &[name, Number::wide(number), Uint(room as u64), Uint((1 << room) - 1)],
        );
    }
    let mut i = 0;
    while i < index {
        if specs[i].number == number {
            fail(
                "variant `{}`: duplicate tag = {}, which `{}` has too; give each variant its own",
                &[name, Number::wide(number), Number::Text(specs[i].name)],
            );
        }
        i += 1;
    }
}

/// `#[pack(tag_bits)]` on an enum.
#[track_caller]
pub const fn tag_bits(variants: usize, tagging: Tagging, bits: i128) {
    if bits < 0 || bits > MAX_TAG_BITS as i128 {
        fail("tag_bits = {} is out of range; use 0 to 56", &[Number::wide(bits)]);
    }
    let needed = bits_for((variants as u64).saturating_sub(1)) as u64;
    if matches!(tagging, Tagging::Position) && bits < needed as i128 {
        fail(
            "tag_bits = {} is too few for {} variants; use at least {}",
            &[Number::wide(bits), Uint(variants as u64), Uint(needed)],
        );
    }
}

/// The bytes that hold `bits + extra`.
#[track_caller]
pub(crate) const fn greatest_bytes(
    function: &'static str,
    schema: &Schema,
    bits: Option<u64>,
    extra: u64,
) -> usize {
    match bits {
        Some(bits) if bits / 8 < isize::MAX as u64 => {
            bits.saturating_add(extra).div_ceil(8) as usize
        }
        _ => unbounded("the type", function, schema),
    }
}

#[track_caller]
const fn bounded(name: &'static str, key: &'static str, schema: &Schema) -> Option<u64> {
    match schema.max_bits {
        _ if schema.broken => None,
        Some(bits) => Some(bits),
        None => unbounded(name, key, schema),
    }
}

#[track_caller]
const fn unbounded(name: &'static str, key: &'static str, mut schema: &Schema) -> ! {
    let mut path = Text::<512>::new();
    let remedy = loop {
        schema = match schema.shape {
            Shape::Recursive(_) => break "is recursive; leave the limit out, or flatten the type",
            Shape::Struct(mut fields) => {
                while let [field, rest @ ..] = fields
                    && field.schema.max_bits.is_some()
                {
                    fields = rest;
                }
                let [field, ..] = fields else { break "is too large to count" };
                step(&mut path, field.name, schema.option_payload);
                field.schema
            }
            Shape::Enum { mut variants, optional, .. } => {
                while let [variant, rest @ ..] = variants
                    && variant.fields.max_bits.is_some()
                {
                    variants = rest;
                }
                let [variant, ..] = variants else { break "is too large to count" };
                step(&mut path, variant.name, optional);
                variant.fields
            }
            Shape::String { length }
            | Shape::Sequence { length, .. }
            | Shape::Set { length, .. }
            | Shape::Map { length, .. }
                if length.max.is_none() =>
            {
                break "is unbounded; give it #[pack(max_len = …)]";
            }
            Shape::Map { key, value, .. } if key.max_bits.is_some() => value,
            Shape::Array { element, .. } | Shape::Sequence { element, .. } => element,
            Shape::Set { key, .. } | Shape::Map { key, .. } => key,
            Shape::Leaf(_) | Shape::String { .. } => break "is too large to count",
        };
    };
    let mut message = Message::new();
    message.fill(
        "`{}` needs a greatest size, but {} has none: ",
        &[Number::Text(key), Number::Text(name)],
    );
    if path.as_str().is_empty() {
        message.push("it ");
    } else {
        message.push("field `");
        message.push(path.as_str());
        message.push("` ");
    }
    message.push(remedy);
    panic!("{}", message.as_str())
}

const fn step(path: &mut Text<512>, name: &str, silent: bool) {
    if !silent {
        path.push(if path.as_str().is_empty() { "" } else { "." });
        path.push(name);
    }
}

const fn list_costs(message: &mut Message, schema: &Schema) {
    let mut i = 0;
    match schema.shape {
        Shape::Enum { variants, .. } => {
            while i < variants.len() {
                let variant = &variants[i];
                message.fill(
                    "\n  {}: tag {}",
                    &[Number::Text(variant.name), Uint(variant.tag_bits as u64)],
                );
                list_fields(message, fields_of(variant.fields), ", `{}` ");
                i += 1;
            }
        }
        _ => list_fields(message, fields_of(schema), "\n  {}: "),
    }
}

const fn list_fields(message: &mut Message, mut fields: &[Field], label: &str) {
    while let [field, rest @ ..] = fields {
        message.fill(label, &[Number::Text(field.name)]);
        if let Some(most) = field.schema.max_bits {
            message
                .fill(if most == field.schema.min_bits { "{}" } else { "up to {}" }, &[Uint(most)]);
        }
        fields = rest;
    }
}

const fn fields_of(schema: &Schema) -> &'static [Field] {
    match schema.shape {
        Shape::Struct(fields) => fields,
        _ => &[],
    }
}
