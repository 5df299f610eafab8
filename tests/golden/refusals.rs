//! Bits that every decoder must refuse, and some that no encoder writes but all must accept.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;
use std::time::Duration;

use crate::declare::{declare, wrappers};
use crate::suite::{Suite, number, pin, varint, varint_width};

wrappers! {
    Bool(bool);
    Char(char);
    NonZeroU8(NonZero<u8>);
    #[pack(range = 1..=99)] #[delta] Range(u8);
    #[pack(range = 0..=1180591620717411303424)] WideRange(u128);
    #[pack(varint)] VarU8(u8);
    #[pack(varint)] VarI8(i8);
    #[pack(varint)] VarU64(u64);
    #[pack(varint)] VarU128(u128);
    #[quant(bits = 4, min = -1, max = 1, exact_zero)] Zero(f32);
    #[quant(step = 1, min = 0, max = 10)] Step(f32);
    #[quant(axis)] Axis(f32);
    #[quant(half)] Half(f32);
    #[delta(scale = 0.1)] Scale(f32);
    #[delta(scale = 0.1)] ScaleF64(f64);
    #[delta(bits = 4)] Nibble(u8);
    Time(Duration);
    #[pack(max_len = 5)] Name(String);
    List(Vec<u8>);
    #[pack(max_len = 2)] ShortList(Vec<u8>);
    Bytes([u8; 5]);
    #[pack(max_len = 2)] Set(BTreeSet<u8>);
    Map(BTreeMap<u8, u8>);
    Players(Vec<Player>);
}

declare! {
    struct Player {
        #[pack(range = 0..=2)] team: u8,
        #[quant(bits = 6, min = 0, max = 1)] health: f32,
    }
}

declare! {
    enum Three { A, B, C, }
    enum Tagged { #[pack(tag = 1)] One, #[pack(tag = 6)] Six, }
}

fn framing(suite: &mut Suite) {
    suite
        .message::<Bool>()
        .refuses("truncated", "no bytes", &[])
        .refuses("padding", "a padding bit is set", &[number(0x81, 8)])
        .refuses("trailing", "a zero byte follows", &[number(1, 16)]);
    suite.message::<Char>().refuses("truncated", "16 bits of 21", &[number(65, 16)]);
    suite.message::<List>().refuses("truncated", "one element of two", &[varint(2), number(7, 8)]);
    suite
        .delta(&Bool(true))
        .refuses("truncated", "no bytes", &[])
        .refuses("padding", "bits follow an unchanged value", &[number(2, 8)])
        .refuses("trailing", "a zero byte follows", &[number(0, 16)]);
}

fn leaves(suite: &mut Suite) {
    suite
        .message::<Char>()
        .invalid("the first surrogate", &[number(0xd800, 21)])
        .invalid("the last surrogate", &[number(0xdfff, 21)])
        .invalid("past the last character", &[number(0x11_0000, 21)]);
    suite.message::<NonZeroU8>().invalid("zero", &[number(0, 8)]);
    suite.message::<Range>().invalid("past the range", &[number(99, 7)]);
    suite.message::<WideRange>().invalid("past the range", &[number((1 << 70) + 1, 71)]);
    suite.message::<VarU8>().invalid("past the type", &[varint(256)]);
    suite.message::<VarI8>().invalid("128", &[varint(256)]).invalid("-129", &[varint(257)]);
    suite
        .message::<VarU64>()
        .invalid("65 bits wide", &[varint(1 << 64)])
        .invalid("endless zeros", &[number(0, 128)]);
    suite.message::<VarU128>().invalid("129 bits wide", &[varint_width(129), number(0, 128)]);
    suite.message::<Zero>().invalid("the spare code", &[number(15, 4)]);
    suite.message::<Step>().invalid("past the range", &[number(11, 4)]);
    suite.message::<Axis>().invalid("-128", &[number(0x80, 8)]);
    suite
        .message::<Half>()
        .invalid("infinity", &[number(0x7c00, 16)])
        .invalid("negative infinity", &[number(0xfc00, 16)])
        .invalid("NaN", &[number(0x7e00, 16)]);
    suite
        .message::<Scale>()
        .accepts(&[varint((1 << 32) - 256)])
        .invalid("below the least code", &[varint((1 << 32) - 255)])
        .invalid("rounds past the greatest code", &[varint((1 << 32) - 2)]);
    suite
        .message::<ScaleF64>()
        .accepts(&[varint(1 << 51)])
        .invalid("above the greatest code", &[varint((1 << 51) + 2)]);
}

fn composites(suite: &mut Suite) {
    let byte = |value| number(value, 8);
    suite.message::<Three>().invalid("an unknown position", &[number(3, 2)]);
    suite.message::<Tagged>().invalid("an unknown tag", &[number(0, 3)]);
    let second = number(1_000_000_000, 30);
    suite.message::<Time>().invalid("a whole second of nanos", &[number(0, 64), second]);
    suite
        .message::<Name>()
        .invalid("over max_len", &[number(6, 3), number(0x6161_6161_6161, 48)])
        .invalid("a lone continuation byte", &[number(1, 3), byte(0x80)])
        .invalid("an overlong character", &[number(2, 3), byte(0xc0), byte(0xaf)])
        .invalid("a surrogate", &[number(3, 3), byte(0xed), byte(0xa0), byte(0x80)]);
    suite.message::<ShortList>().invalid("over max_len", &[number(3, 2), number(0, 24)]);
    suite
        .message::<Set>()
        .accepts(&[number(2, 2), byte(9), byte(1)])
        .invalid("a repeated key", &[number(2, 2), byte(1), byte(1)]);
    let entry = |value| [byte(1), byte(value)].concat();
    suite.message::<Map>().invalid("a repeated key", &[varint(2), entry(2), entry(3)]);
    for bad in [0, 37, 66] {
        let records = (0..67).flat_map(|i| byte(if i == bad { 3 } else { 2 })).collect();
        suite.message::<Players>().invalid("one record's team", &[varint(67), records]);
    }
}

fn deltas(suite: &mut Suite) {
    // The struct and its one field have both changed.
    let changed = || number(3, 2);
    let (bit, byte) = (|value| number(value, 1), |value| number(value, 8));
    suite
        .delta(&Range(99))
        .accepts(&[bit(1), bit(0)])
        .accepts(&[changed(), varint(0)])
        .accepts(&[changed(), varint(127)])
        .invalid("the result is past the range", &[changed(), varint(2)])
        .invalid("the difference is over 7 bits", &[changed(), varint(128)]);
    suite.delta(&Range(0)).accepts(&[bit(0)]);
    suite.delta(&Nibble(5)).accepts(&[changed(), number(8, 4), byte(6)]);
    suite.delta(&Three::A).invalid("an unknown position", &[bit(1), number(3, 2)]);
    suite
        .delta(&Bytes([0; 5]))
        .invalid("an index past the end", &[changed(), varint(6), byte(1), varint(0)])
        .invalid(
            "an index that overflows",
            &[changed(), varint(2), byte(1), varint(u64::MAX.into())],
        );

    let resized = |length, tail| [changed(), bit(1), varint(length), varint(tail)].concat();
    suite
        .delta(&List(vec![1, 2, 3]))
        .accepts(&[resized(2, 1), varint(1), byte(7), varint(0)])
        .invalid("the same length", &[resized(3, 0), varint(0)])
        .invalid("a tail over the shared length", &[resized(2, 3), varint(0)])
        .invalid("a change in the tail", &[resized(2, 1), varint(2), byte(7), varint(0)]);
    let grown = [changed(), bit(1), number(3, 2), varint(0), varint(0), byte(7)];
    suite.delta(&ShortList(vec![1, 2])).invalid("over max_len", &grown);

    let (edit, end) = (|| number(3, 3), || number(0, 2));
    let [remove, insert, change] =
        [1, 2, 3].map(|operation| move |key| [number(operation, 2), byte(key)].concat());
    suite
        .delta(&Set([1, 2].into()))
        .accepts(&[edit(), insert(3), remove(1), end()])
        .accepts(&[edit(), remove(1), insert(1), end()])
        .invalid("removes an absent key", &[edit(), remove(3), end()])
        .invalid("inserts a present key", &[edit(), remove(2), insert(1), end()])
        .invalid("changes a set's key", &[edit(), change(1), end()])
        .invalid("over max_len", &[edit(), insert(3), end()]);
    suite
        .delta(&Map([(1, 1)].into()))
        .accepts(&[edit(), insert(2), byte(5), change(2), byte(6), end()])
        .invalid("changes an absent key", &[edit(), change(2), byte(5), end()]);
}

#[test]
fn refusals() {
    let mut suite = Suite::default();
    framing(&mut suite);
    leaves(&mut suite);
    composites(&mut suite);
    deltas(&mut suite);
    pin!(suite, "refusals.jsonl");
}
