//! Changes to fields, variants and containers.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use pack_core::Pack;
use pack_stream::FileError;

use crate::{evolve, refusal};

#[derive(Pack, Clone, Debug, PartialEq)]
struct Old {
    name: String,
    level: u8,
    bag: Vec<Item>,
    alive: bool,
}

#[derive(Pack, Clone, Debug, PartialEq)]
enum Item {
    Torch,
    Sword { damage: u8, rune: Option<char> },
    Coins(u16),
}

fn old() -> Old {
    let bag = vec![Item::Coins(500), Item::Torch, Item::Sword { damage: 9, rune: Some('ᚠ') }];
    Old { name: "Ada".into(), level: 7, bag, alive: true }
}

#[test]
fn added_fields_take_their_default_or_none() {
    #[derive(Pack, Debug, PartialEq)]
    struct New {
        #[pack(bits = 3, default = 5)]
        lives: u8,
        level: u8,
        pet: Option<String>,
        #[pack(default = vec!["start".to_owned()])]
        visited: Vec<String>,
        #[pack(default = Some(2))]
        rank: Option<u8>,
        #[quant(step = 0.5, min = 0, max = 9)]
        #[pack(default = 1.5)]
        speed: f32,
        marker: (),
    }

    let visited = vec!["start".into()];
    let expected =
        New { lives: 5, level: 7, pet: None, visited, rank: Some(2), speed: 1.5, marker: () };
    assert_eq!(evolve::<New>(&old()).unwrap(), expected);
}

#[test]
fn an_added_field_with_no_usable_default_is_named() {
    #[derive(Pack, Debug)]
    struct Lacking {
        mana: u8,
    }
    #[derive(Pack, Debug)]
    struct Unfit {
        #[pack(bits = 3, default = 100)]
        mana: u8,
    }

    let error = evolve::<Lacking>(&old()).unwrap_err();
    assert!(matches!(&error, FileError::Incompatible { field, .. } if field == "mana"));
    assert!(error.to_string().contains("has no default"));
    assert!(refusal::<Unfit>(&old()).starts_with("`mana`: the field's default can't be encoded"));
}

#[test]
fn fields_are_removed_reordered_renamed_and_skipped() {
    #[derive(Pack, Debug, PartialEq)]
    struct New {
        alive: bool,
        #[pack(skip)]
        level: u8,
        #[pack(rename = "name")]
        title: String,
    }

    let expected = New { alive: true, level: 0, title: "Ada".into() };
    assert_eq!(evolve::<Vec<New>>(&vec![old(); 30]).unwrap()[29], expected);
}

#[test]
fn fields_of_one_type_that_swap_places_keep_their_values() {
    #[derive(Pack)]
    struct Before {
        x: u8,
        y: u8,
    }
    #[derive(Pack, Debug, PartialEq)]
    struct After {
        y: u8,
        x: u8,
    }

    assert_eq!(evolve::<After>(&Before { x: 1, y: 2 }).unwrap(), After { x: 1, y: 2 });
}

#[test]
fn variants_are_matched_by_name() {
    #[derive(Pack, Debug, PartialEq)]
    enum New {
        #[pack(tag = 9)]
        Shield,
        #[pack(tag = 0, rename = "Coins")]
        Gold(u64, Option<u8>),
        #[pack(tag = 4)]
        Sword { rune: Option<char> },
        #[pack(tag = 2)]
        Torch {
            #[pack(default = 60)]
            fuel: u8,
        },
    }

    let expected = [New::Gold(500, None), New::Torch { fuel: 60 }, New::Sword { rune: Some('ᚠ') }];
    assert_eq!(evolve::<Vec<New>>(&old().bag).unwrap(), expected);
}

#[test]
fn a_removed_or_unbridgeable_variant_fails_only_the_saves_that_hold_it() {
    #[derive(Pack, Debug, PartialEq)]
    enum Fewer {
        Coins(u16),
        Sword { damage: String },
    }
    #[derive(Pack, Debug)]
    struct New {
        bag: Vec<Fewer>,
    }

    let bag = old().bag;
    let with = |bag: &[Item]| Old { bag: bag.into(), ..old() };
    assert_eq!(evolve::<New>(&with(&bag[..1])).unwrap().bag, [Fewer::Coins(500)]);
    assert_eq!(refusal::<New>(&old()), "`bag[1]`: the stored variant `Torch` no longer exists");
    assert_eq!(
        refusal::<New>(&with(&bag[2..])),
        "`bag[0].Sword.damage`: the type has changed from u8 to string, which can't be bridged"
    );
}

#[test]
fn options_newtypes_and_boxes_come_and_go() {
    #[derive(Pack, Debug, PartialEq)]
    struct Level(u16);
    #[derive(Pack, Debug, PartialEq)]
    struct New {
        name: Option<String>,
        level: Box<Level>,
    }
    #[derive(Pack, Debug, PartialEq)]
    struct Back {
        name: String,
        level: u8,
    }

    let new = evolve::<New>(&old()).unwrap();
    assert_eq!(new, New { name: Some("Ada".into()), level: Box::new(Level(7)) });
    assert_eq!(evolve::<Back>(&new).unwrap(), Back { name: "Ada".into(), level: 7 });
    assert_eq!(
        refusal::<Back>(&New { name: None, ..new }),
        "`name`: the stored value is None, but it is no longer optional"
    );
}

#[test]
fn lists_change_their_kind() {
    assert_eq!(evolve::<Vec<u16>>(&[1u8, 2, 3]).unwrap(), [1, 2, 3]);
    assert_eq!(evolve::<[u16; 3]>(&vec![1u8, 2, 3]).unwrap(), [1, 2, 3]);
    assert_eq!(evolve::<VecDeque<i8>>(&[4u8; 9]).unwrap(), [4; 9]);
    assert_eq!(evolve::<BTreeSet<u8>>(&vec![3u32, 1, 2]).unwrap(), [1, 2, 3].into());
    assert_eq!(evolve::<Vec<[u16; 2]>>(&vec![vec![1u8, 2]]).unwrap(), [[1, 2]]);
    let map = BTreeMap::from_iter((-20i8..20).map(|key| (key, key.unsigned_abs())));
    let widened: BTreeMap<i64, f32> = evolve(&map).unwrap();
    assert!(map.iter().all(|(&key, &value)| widened[&key.into()] == f32::from(value)));
    let bytes = pack_stream::save_to_bytes(&map).unwrap();
    assert_eq!(pack_stream::load_from_bytes::<HashMap<i16, u8>>(&bytes).unwrap().len(), 40);
}

#[test]
fn no_element_is_dropped_or_made_up() {
    #[derive(Pack, Debug)]
    struct Short {
        #[pack(max_len = 2)]
        name: String,
    }
    #[derive(Pack, Debug)]
    struct Small {
        #[pack(max_len = 2)]
        bag: Vec<Item>,
    }

    let too_long = "the stored value is too long: the length 3 is over the limit of 2";
    assert_eq!(refusal::<Short>(&old()), format!("`name`: {too_long}"));
    assert_eq!(refusal::<Small>(&old()), format!("`bag`: {too_long}"));
    assert!(refusal::<([u8; 3],)>(&([1u8; 2],)).starts_with("`0`: the type has changed"));
    assert!(refusal::<[u8; 8]>(&[1u8; 9]).contains("from array of 9 to array of 8"));
    assert!(refusal::<[u8; 4]>(&vec![1u8; 5]).contains("length is 5, but the array's is 4"));
    assert!(refusal::<BTreeSet<u8>>(&vec![1u8, 1]).contains("duplicate key"));
}

#[test]
fn unrelated_types_are_refused() {
    let messages = [
        refusal::<String>(&vec![b'a']),
        refusal::<u8>(&true),
        refusal::<u32>(&1.0f32),
        refusal::<u32>(&'a'),
        refusal::<Vec<u8>>(&1u8),
        refusal::<Item>(&old()),
        refusal::<Old>(&5u8),
        refusal::<BTreeMap<u8, u8>>(&vec![(1u8, 2u8)]),
    ];
    for message in messages {
        assert!(message.ends_with("which can't be bridged"), "{message}");
    }
}

#[test]
fn a_recursive_type_evolves_at_every_level() {
    #[derive(Pack)]
    struct Before {
        value: u8,
        #[pack(recursive)]
        children: Vec<Before>,
    }
    #[derive(Pack, Debug)]
    struct After {
        #[pack(recursive)]
        children: Vec<After>,
        #[pack(recursive)]
        twin: Option<Box<After>>,
        #[pack(bits = 4)]
        value: u32,
    }

    let node = |value, children| Before { value, children };
    let tree = |last| node(1, vec![node(2, vec![]), node(3, vec![node(last, vec![])])]);
    let after = evolve::<After>(&tree(15)).unwrap();
    assert_eq!(after.children[1].children[0].value, 15);
    assert!(after.children[1].twin.is_none());
    assert!(refusal::<After>(&tree(16)).starts_with("`children[1].children[0].value`: "));
}
