//! The bulk format: the forms that the encoder picks, every kind of type, and bytes written directly.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::num::NonZero;

use crate::declare::{cases, declare, wrappers};
use crate::numbers::Random;
use crate::suite::{Bits, Suite, number, pin};

declare! {
    struct Integers {
        flag: bool,
        small: i8,
        #[pack(range = -3..=1000)] ranged: [i16; 2],
        #[pack(varint)] count: u32,
        letter: char,
        level: NonZero<u8>,
        time: u64,
        change: i64,
        #[pack(range = 4294967296..=12884901888)] far: u64,
        wide: i128,
    }
    struct Floats {
        exact: (f32, f64),
        #[quant(bits = 12, min = -500, max = 500)] position: [f32; 3],
        #[quant(half)] light: f32,
        #[quant(axis)] stick: f32,
        #[delta(scale = 0.001)] scaled: f64,
        #[quant(rotation, bits = 29)] attitude: [f32; 4],
        #[quant(direction, bits = 15)] aim: [f32; 3],
    }
    struct Arrays {
        colour: [u8; 3],
        digest: [u8; 5],
        grid: [[bool; 2]; 3],
        long: [u16; 17],
        names: [String; 2],
    }
    struct Owner {
        #[pack(max_len = 9)] name: String,
        side: Side,
        pet: Option<Box<Pet>>,
        tags: BTreeSet<u8>,
        scores: BTreeMap<String, Vec<i16>>,
        notes: Vec<u8>,
    }
    struct Branch {
        label: u32,
        #[pack(recursive)] children: Vec<Branch>,
    }
}

declare! {
    enum Side {
        #[pack(tag = 7)] Red,
        #[pack(tag = 2)] Blue,
        #[pack(tag = 3)] Green,
    }
    enum Pet {
        Rock,
        Cat { lives: u8 },
        Parrot { words: Vec<String> },
        Dragon { hoard: u64 },
    }
}

fn rows<T>(count: u32, mut row: impl FnMut(u32, &mut Random) -> T) -> Vec<T> {
    let mut random = Random(count.into());
    (0..count).map(|index| row(index, &mut random)).collect()
}

fn integers(i: u32, random: &mut Random) -> Integers {
    let noise = random.below(9) as i16 - 4;
    Integers {
        flag: noise > 0,
        small: noise as i8,
        ranged: [noise.abs() - 3, 1000 - i as i16],
        count: 1 << (i % 32),
        letter: ['a', 'é', '\u{10ffff}'][i as usize % 3],
        level: NonZero::<u8>::MIN.saturating_add(i as u8),
        time: 1_700_000_000_000 + 1000 * u64::from(i),
        change: if i == 5 { i64::MIN } else { noise.into() },
        far: 0x2_ffff_fff0 + u64::from(i % 17),
        wide: i128::from(noise) << (i % 2 * 70),
    }
}

fn floats(i: u32, random: &mut Random) -> Floats {
    let mut near = |reach| random.within(reach) as f32;
    Floats {
        exact: (if i == 3 { f32::from_bits(0xffc0_1234) } else { near(9.0) }, f64::from(i) - 8.5),
        position: [i as f32, near(600.0), 0.0],
        light: near(4.0),
        stick: near(1.0),
        scaled: near(2.0).into(),
        attitude: [near(1.0), near(1.0), 0.1, 0.5],
        aim: [near(1.0), 1.0, near(0.1)],
    }
}

fn arrays(i: u32, _: &mut Random) -> Arrays {
    Arrays {
        colour: [1, i as u8, 255],
        digest: [9, 8, i as u8, 0, 200],
        grid: [[i > 2, true]; 3],
        long: std::array::from_fn(|at| at as u16 * 8),
        names: ["left".into(), "é".repeat(i as usize % 3)],
    }
}

fn owner(i: u32, random: &mut Random) -> Owner {
    let word = |random: &mut Random| ["", "cracker", "good morning, captain"][random.below(3)];
    let pets = [
        Pet::Rock,
        Pet::Cat { lives: 9 - i as u8 % 4 },
        Pet::Parrot { words: rows(i % 4, |_, random| word(random).into()) },
    ];
    Owner {
        name: format!("n{}", i % 7),
        side: [Side::Red, Side::Blue, Side::Green][i as usize % 3].clone(),
        pet: pets.get(random.below(4)).cloned().map(Box::new),
        tags: (0..i as u8 % 3).collect(),
        scores: [(word(random).into(), vec![-1; i as usize % 3])].into(),
        notes: vec![i as u8 % 8; i as usize % 5],
    }
}

fn branch(i: u32, _: &mut Random) -> Branch {
    Branch { label: 100 + i, children: rows(i % 3, branch) }
}

fn encoded(suite: &mut Suite) {
    cases! { suite.bulks:
        Numbers(Vec<u32>) = [
            vec![],
            vec![7],
            vec![70_000; 40],
            rows(21, |_, random| 1000 + random.bits() % 8 * 16),
            rows(43, |_, random| random.bits() % (1 << 19)),
            rows(90, |i, random| if i % 31 == 9 { random.bits() } else { random.bits() % 4 }),
            rows(70, |i, random| (u32::MAX - 3000).wrapping_add(100 * i + random.bits() % 3)),
            rows(80, |_, random| [404, 200, 70_000, 301][random.below(4)]),
            rows(1030, |i, _| [900, 3, 500, 71, 222][i as usize % 5] + i / 5),
        ];
        Words(Vec<String>) = [rows(2050, |i, _| char::from(b'a' + (i % 3 + i / 2048) as u8).into())];
        Nibbles(Vec<u8>) = [rows(70, |i, _| i as u8 % 6)];
        Nothings(Vec<()>) = [vec![(); 3]];
        Stock(HashMap<u16, u32>) = [(0..40).map(|item| (item * 7, 5)).collect()];
        IntegerRows(Vec<Integers>) = [rows(24, integers)];
        FloatRows(Vec<Floats>) = [rows(60, floats)];
        ArrayRows(Vec<Arrays>) = [rows(12, arrays)];
        Owners(Vec<Owner>) = [rows(30, owner)];
        Forest(Vec<Branch>) = [rows(20, branch)];
    }
}

fn bytes(parts: &[&[u8]]) -> Vec<Bits> {
    parts.concat().into_iter().map(|byte| number(byte.into(), 8)).collect()
}

fn section(parts: &[&[u8]]) -> Vec<u8> {
    let contents = parts.concat();
    [vec![u8::try_from(contents.len()).unwrap()], contents].concat()
}

/// A list of `len` elements, whose table has these blocks and then this rest.
fn list_of(len: u8, blocks: &[&[u8]], rest: &[u8]) -> Vec<Bits> {
    bytes(&[&[1], &section(&[&section(&[&[1, 0, len]]), &section(&[&section(blocks), rest])])])
}

fn written_directly(suite: &mut Suite) {
    wrappers! {
        Shorts(Vec<u16>);
        Texts(Vec<String>);
        Sides(Vec<Side>);
        Keys(BTreeSet<u16>);
        Digests(Vec<[u8; 5]>);
        #[pack(max_len = 2)] Bounded(Vec<u16>);
    }
    let four = |list: &[&[u8]]| list_of(4, &[&[4], &list.concat()], &[]);
    let packed: &[u8] = &[10, 5, 1, 1, 2, 3, 4, 0b11_10_01_00];
    let patched: &[u8] = &[33, 0, 9, 2, 1, 0, 0, 0b10, 8, 0, 0, 50, 60];
    let differences: &[u8] = &[34, 2, 4, 0, 0, 0x91, 0, 0xfd, 0xff, 0xff, 0xff, 7];
    let dictionary: &[u8] = &[35, 2, 8, 0, 0, 200, 7, 1, 0, 0, 0b0110];
    suite
        .bulk::<Shorts>()
        .accepts(&four(&[packed]))
        .accepts(&four(&[patched]))
        .accepts(&four(&[&[34, 2, 4, 10, 0, 0x91], &differences[6..]]))
        .accepts(&four(&[dictionary]))
        .accepts(&four(&[&dictionary[..7], &[33, 0, 0, 1, 0, 2, 0, 1]]))
        .accepts(&list_of(3, &[&[1, 0, 5], &[2, 0, 0x86, 0]], &[]))
        .flips(&four(&[packed]))
        .flips(&four(&[patched]))
        .flips(&four(&[dictionary]))
        .refuses("truncated", "no first byte", &[])
        .invalid("an unknown first byte", &bytes(&[&[2, 0]]))
        .refuses("truncated", "a root table with no row", &bytes(&[&[1, 0]]))
        .refuses("trailing", "a byte after the root", &[four(&[packed]), bytes(&[&[0]])].concat())
        .refuses("trailing", "a byte after a table", &list_of(1, &[&[1, 0, 5]], &[0]))
        .refuses("trailing", "a block too many", &list_of(1, &[&[1, 0, 5], &[1, 0, 5]], &[]))
        .refuses("truncated", "a row too few", &list_of(2, &[&[1, 0, 5]], &[]))
        .invalid("a row too many", &list_of(1, &[&[2, 0, 5]], &[]))
        .invalid("a block of no rows", &list_of(1, &[&[0], &[1, 0, 5]], &[]))
        .invalid("a block of 2,049 rows", &list_of(1, &[&[0x81, 16, 0, 5]], &[]))
        .invalid("an unknown form", &four(&[&[36, 0]]))
        .invalid("a word outside its leaf's range", &four(&[&[0, 0x80, 0x80, 4]]))
        .invalid("a base of over 32 bits", &four(&[&[0, 0x80, 0x80, 0x80, 0x80, 0x10]]))
        .invalid("a width and a shift of over 32 bits", &four(&[&[2, 0, 31, 0]]))
        .invalid("no outliers", &four(&[&[33, 0, 9, 0]]))
        .invalid("an outlier past the end", &four(&[&[33, 0, 9, 1, 0, 4, 0, 1]]))
        .invalid("a lag of zero", &four(&[&[34, 0, 0, 0]]))
        .invalid("a lag as long as the list", &four(&[&[34, 4, 0, 0]]))
        .invalid("a difference that leaves the range", &four(&[differences]))
        .invalid("an index past the dictionary", &four(&[&[35, 1, 0, 7, 0, 1]]))
        .invalid("a dictionary in a dictionary", &four(&[&[35, 1, 0, 7], dictionary]));

    let modes: [&[u8]; 4] =
        [&[2, 0, 1, 0], &[2, 0, 0, 1, 1, 0, 2], &[1, 0, 0, 1, 0], &[1, 0, 0, 2, 1, 0, 1]];
    suite
        .bulk::<Texts>()
        .accepts(&list_of(6, &modes, "\u{5}\u{8}abéc".as_bytes()))
        .flips(&list_of(6, &modes, "\u{5}\u{8}abéc".as_bytes()))
        .accepts(&list_of(1, &[&[1, 0, 2, 0]], &[2, 7, 0xe1, 0x31]))
        .invalid("an unknown mode", &list_of(1, &[&[1, 0, 1, 3]], b"\x01\x08a"))
        .invalid("an unknown width", &list_of(1, &[&[1, 0, 1, 0]], b"\x01\x09a"))
        .invalid("an entry that isn't there", &list_of(1, &[&[1, 0, 1, 1, 1, 0, 1]], b"\x01\x08a"))
        .invalid("more entries than rows", &list_of(1, &[&[1, 0, 0, 1, 2, 0, 0]], b"\x00\x08"))
        .invalid("bytes that are no text", &list_of(1, &[&[1, 0, 1, 0]], b"\x01\x08\xff"))
        .invalid("a character in two strings", &list_of(2, &[&[2, 0, 1, 0]], b"\x02\x08\xc3\xa9"))
        .refuses("truncated", "a byte too few", &list_of(1, &[&[1, 0, 2, 0]], b"\x01\x08a"))
        .refuses("trailing", "a byte too many", &list_of(1, &[&[1, 0, 1, 0]], b"\x02\x08ab"));

    suite.bulk::<Sides>().invalid("a variant past the last", &four(&[&[0, 3]]));
    suite.bulk::<Keys>().accepts(&four(&[packed])).invalid("a repeated key", &four(&[&[0, 3]]));
    suite.bulk::<Bounded>().invalid("a length over `max_len`", &four(&[packed]));
    let short = list_of(1, &[&[1, 0, 1, 0]], b"\x01\x08a");
    suite.bulk::<Digests>().invalid("an array of bytes of another length", &short);
}

#[test]
fn tables_and_lists() {
    let mut suite = Suite::default();
    encoded(&mut suite);
    written_directly(&mut suite);
    pin!(suite, "bulk.jsonl");
}
