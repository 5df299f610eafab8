//! Messages, deltas and fingerprints. Both sides write the same bytes and read them alike, so they
//! cross in both directions.

use std::marker::PhantomData;

use fastrand::Rng;

use crate::compare::Comparison;
use crate::domain::{ANY, Domain};
use crate::side::{Write, release, today};
use crate::types::*;
use crate::value::{Change, Value};

fn comparison<T: Value + Clone + pack_core::Pack + old_core::Pack>(domain: Domain) -> Comparison {
    let comparison = Comparison {
        today: &today::Coder::<T>(PhantomData),
        release: &release::Coder::<T>(PhantomData),
        sample: |random, domain| Box::new(T::sample(random, domain)),
        domain,
        random: Rng::with_seed(1),
    };
    assert_eq!(comparison.today.fingerprint(), comparison.release.fingerprint());
    comparison
}

fn rounds() -> usize {
    std::env::var("ROUNDS").map_or(1, |rounds| rounds.parse().expect("ROUNDS is a number"))
}

fn singly(mut comparison: Comparison) {
    for _ in 0..rounds() {
        for offset in 0..64 {
            comparison.everything(offset);
        }
        comparison.exhaustive_damage();
    }
}

fn in_lists(mut comparison: Comparison) {
    for _ in 0..rounds() {
        // These lie on both sides of a SIMD group of eight.
        for len in [0, 1, 7, 8, 9, 17, comparison.random.usize(24..70)] {
            comparison.domain = ANY.exactly(len);
            let offset = comparison.random.u32(..64);
            comparison.everything(offset);
        }
        for len in [comparison.random.usize(70..300), 300] {
            comparison.domain = ANY.exactly(len);
            let (list, offset) = (comparison.sample(), comparison.random.u32(..64));
            assert!(comparison.message(&*list, offset));
            let spoiled = comparison.changed(&*list, Change::SpoilAt(len - 1 - offset as usize));
            comparison.write(Write::Encode, None, &*spoiled);
            comparison.write(Write::Encode, Some(&*list), &*spoiled);
        }
        comparison.domain = ANY.exactly(67);
        let list = comparison.sample();
        for index in 0..67 {
            let spoiled = comparison.changed(&*list, Change::SpoilAt(index));
            comparison.write(Write::Encode, None, &*spoiled);
        }
    }
}

macro_rules! records {
    ($($name:ident: $Record:ty,)*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn single() {
                singly(comparison::<$Record>(ANY));
            }

            #[test]
            fn list() {
                in_lists(comparison::<Vec<$Record>>(ANY));
            }
        }
    )*};
}

records! {
    grids_f32: Grids32,
    grids_f64: Grids64,
    deltas_f32: Deltas32,
    deltas_f64: Deltas64,
    scales_f32: Scales32,
    scales_f64: Scales64,
    angular_f32: Angular32,
    angular_f64: Angular64,
    lattices_f32: Lattices32,
    lattices_f64: Lattices64,
    tiny: Tiny,
    narrow: Narrow,
    three: Three,
    rotated: Rotated,
    precise: Precise,
    integers: Integers,
    varints: Varints,
    turret: Turret,
    body: Body,
    options: Options,
    enums: Enums,
    either: Either,
    converted: Converted,
    text: Text,
    large: Large,
    tree: Tree,
}

#[test]
fn short_lists() {
    singly(comparison::<Lists>(ANY));
}

#[test]
fn arrays() {
    singly(comparison::<Arrays>(ANY));
}

#[test]
fn maps_and_boxes() {
    singly(comparison::<Keyed>(ANY));
}

#[test]
fn strings_and_bytes_of_every_length() {
    for mut comparison in [comparison::<String>(ANY), comparison::<Vec<u8>>(ANY)] {
        for len in (0..=140).chain([255, 256, 257, 1000]) {
            comparison.domain = ANY.exactly(len);
            let offset = comparison.random.u32(..64);
            comparison.everything(offset);
        }
    }
}

#[test]
fn nesting_ends_at_the_same_depth() {
    let mut comparison = comparison::<Tree>(ANY);
    let (mut tree, mut encodable) = (Tree::Empty, Vec::new());
    for depth in 0..132 {
        let deeper = Tree::Pair { left: Box::new(tree.clone()), right: Box::new(Tree::Empty) };
        if depth % 32 == 0 || depth > 124 {
            encodable.push(comparison.message(&deeper, 0));
            comparison.delta(&tree, &deeper, 0);
        }
        tree = deeper;
    }
    assert!(encodable.contains(&true) && encodable.contains(&false));
}
