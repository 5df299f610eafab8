//! A type's schema as a value, as bytes and as JSON.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use pack_core::dynamic::{KeyOrder, Node};
use pack_core::{BitWriter, Pack, TypeSchema, decode, fingerprint};

use crate::world::World;

#[derive(Pack)]
struct Ship {
    #[quant(bits = 8, min = -1, max = 1, strict)]
    #[delta(bits = 3, predict = linear)]
    trim: f32,
    #[pack(default = 9, moved, rename = "é\"")]
    crew: u8,
    #[pack(max_len = 3)]
    cargo: HashMap<u8, Option<Hold>>,
}

#[derive(Pack)]
struct Hold(#[quant(hex, bits = 9, min = 0, max = [0.1, 1e20])] [f64; 2]);

#[derive(Pack)]
struct Branch {
    #[pack(recursive)]
    forks: Vec<(Fork, Fork)>,
}

#[derive(Pack)]
enum Fork {
    End,
    On(#[pack(recursive)] Box<Branch>, #[pack(recursive)] Box<Fork>),
}

#[derive(Pack)]
struct Pair<T>(#[pack(recursive)] Box<T>, #[pack(recursive)] Box<T>);

type Sixteen<T> = Pair<Pair<Pair<Pair<T>>>>;

#[track_caller]
fn assert_exports<T: Pack>() {
    let schema = TypeSchema::of::<T>();
    let read = TypeSchema::from_bytes(&schema.to_bytes()).unwrap();
    assert_eq!((&read, read.to_json()), (&schema, schema.to_json()));
    assert_eq!([schema.fingerprint(), read.fingerprint()], [fingerprint::<T>(); 2]);
}

#[test]
fn a_schema_comes_back_from_its_bytes_with_the_fingerprint_of_its_type() {
    assert_exports::<()>();
    assert_exports::<Ship>();
    assert_exports::<World>();
    assert_exports::<Branch>();
    assert_exports::<(Fork, Branch)>();
    // So many uses that the later ones share their nodes.
    assert_exports::<Sixteen<Sixteen<(Fork, Branch)>>>();
}

#[test]
fn version_1_is_read_and_written_as_ever() {
    let pinned = include_bytes!("fixtures/v1-Ship.schema");
    assert_eq!(TypeSchema::from_bytes(pinned).unwrap(), TypeSchema::of::<Ship>());
    assert_eq!(TypeSchema::of::<Ship>().to_bytes(), pinned);
    assert_eq!(
        TypeSchema::of::<Ship>().to_json(),
        include_str!("fixtures/v1-Ship.json").trim_end()
    );
}

#[test]
fn it_holds_what_the_fingerprint_ignores() {
    let schema = TypeSchema::from_bytes(&TypeSchema::of::<Ship>().to_bytes()).unwrap();
    assert!(schema.type_name(TypeSchema::ROOT).unwrap().ends_with("::Ship"));
    let crew = &schema.fields(TypeSchema::ROOT)[1];
    let mut default = Vec::new();
    let mut out = BitWriter::growing(&mut default);
    crew.default.as_ref().unwrap().write(&mut out).unwrap();
    out.finish().unwrap();
    assert_eq!((decode(&default), crew.moved), (Ok(9u8), Some(true)));
}

#[test]
fn it_tells_apart_types_that_differ_only_in_strict() {
    // The types have one name too, as they would in two builds of a game.
    macro_rules! schema_under {
        ($($strict:ident)?) => {{
            #[derive(Pack)]
            struct Speed(#[quant(bits = 8, min = 0, max = 10, $($strict)?)] #[delta] f32);
            TypeSchema::of::<Speed>()
        }};
    }
    let (lenient, strict) = (schema_under!(), schema_under!(strict));
    assert_eq!(lenient.fingerprint(), strict.fingerprint());
    assert_eq!(lenient.type_name(TypeSchema::ROOT), strict.type_name(TypeSchema::ROOT));
    assert_ne!(lenient, strict);
    assert!(matches!(&strict[1], Node::Leaf(leaf) if leaf.is_strict()));
}

#[test]
fn it_knows_how_keys_are_ordered_and_whether_deltas_name_them() {
    #[derive(Pack, PartialEq, Eq, PartialOrd, Ord)]
    struct Cached(u8, #[pack(skip)] u8);
    #[derive(Pack, PartialEq, Eq, PartialOrd, Ord)]
    struct Id(u8);

    fn keys<T: Pack>() -> (KeyOrder, bool) {
        let schema = TypeSchema::from_bytes(&TypeSchema::of::<T>().to_bytes()).unwrap();
        (schema.key_order(TypeSchema::ROOT), schema.has_exact_keys(TypeSchema::ROOT))
    }
    assert_eq!(keys::<BTreeMap<(i8, String), u8>>(), (KeyOrder::Ascending, true));
    assert_eq!(keys::<BTreeSet<(u8, Reverse<u8>)>>(), (KeyOrder::Custom, true));
    assert_eq!(keys::<BTreeSet<Id>>(), (KeyOrder::Custom, true));
    assert_eq!(keys::<HashMap<u8, u8>>(), (KeyOrder::Encoded, true));
    assert_eq!(keys::<BTreeSet<Cached>>(), (KeyOrder::Encoded, false));
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 8);
    let step = |hash: u64, &byte: &u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let sum = bytes.iter().fold(0xcbf2_9ce4_8422_2325, step);
    [bytes, sum.to_le_bytes().into()].concat()
}

#[test]
fn damage_is_refused_and_forgeries_do_no_harm() {
    let bytes = TypeSchema::of::<(Ship, Branch)>().to_bytes();
    assert_eq!(with_checksum(bytes.clone()), bytes);
    assert!((0..bytes.len()).all(|len| TypeSchema::from_bytes(&bytes[..len]).is_err()));
    for bit in 0..8 * bytes.len() {
        let mut flipped = bytes.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        assert!(TypeSchema::from_bytes(&flipped).is_err());
        if let Ok(forged) = TypeSchema::from_bytes(&with_checksum(flipped)) {
            assert!(forged.to_json().is_ascii());
            assert_eq!(TypeSchema::from_bytes(&forged.to_bytes()).unwrap(), forged);
        }
    }
}

#[test]
fn a_refusal_names_its_cause() {
    let refusal = |bytes: &[u8]| TypeSchema::from_bytes(bytes).unwrap_err().to_string();
    assert!(refusal(b"{\"version\":1}").contains("another format's"));
    assert!(refusal(b"\x89PKT\x02").contains("version 2, which is newer"));
    assert!(refusal(b"\x89PKT\x01").contains("cut short"));
    assert!(refusal(&vec![0; (16 << 20) + 1]).contains("over 16777216 bytes"));

    type Vast = Sixteen<Sixteen<Sixteen<Sixteen<Sixteen<()>>>>>;
    assert!(refusal(&TypeSchema::of::<Vast>().to_bytes()).contains("too large"));
}
