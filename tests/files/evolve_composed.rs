//! Changes that could be taken for others, and changes made together.

use pack_core::Pack;

use crate::evolution::{Outcome, check};
use crate::{evolve, refusal};

#[test]
fn any_changes_from_the_table_keep_every_value_or_fail_by_name() {
    let (mut random, mut choices) = (fastrand::Rng::with_seed(1), [0; 600]);
    let rounds = std::env::var("ROUNDS").map_or(4000, |rounds| rounds.parse().unwrap());
    let outcome = |_| {
        random.fill(&mut choices);
        check(&choices, true)
    };
    let outcomes: Vec<_> = (0..rounds).map(outcome).collect();
    let count = |wanted| outcomes.iter().filter(|&&outcome| outcome == wanted).count();
    assert!(count(Outcome::Loaded) > rounds * 3 / 4 && count(Outcome::Refused) > rounds / 50);
    assert!(count(Outcome::Unclear) < rounds / 200, "{}", count(Outcome::Unclear));
}

#[derive(Pack, Clone, Debug, PartialEq)]
struct Id(u8);
#[derive(Pack, Clone, Debug, PartialEq)]
struct Slot(Id, Option<u8>);
#[derive(Pack, Clone, Debug, PartialEq)]
struct Wrap<T>(T);

#[test]
fn a_newtype_round_a_tuple_is_looked_through() {
    let slot = Slot(Id(3), Some(4));
    assert_eq!(evolve::<Wrap<Slot>>(&slot).unwrap().0, slot);
    assert_eq!(evolve::<Wrap<Wrap<Slot>>>(&slot).unwrap().0.0, slot);
    assert_eq!(evolve::<Slot>(&Wrap(Wrap(slot.clone()))).unwrap(), slot);
    assert_eq!(evolve::<Wrap<(u16, u16)>>(&(1u8, 2u8)).unwrap().0, (1, 2));
    assert_eq!(evolve::<[Id; 2]>(&[1u8, 2]).unwrap(), [Id(1), Id(2)]);
    assert_eq!(evolve::<Option<Wrap<Option<u8>>>>(&Wrap(None::<u8>)).unwrap(), Some(Wrap(None)));
}

#[test]
fn a_tuple_of_one_still_gains_and_loses_fields() {
    let slot = Slot(Id(3), Some(4));
    assert_eq!(evolve::<(Slot, Option<u8>)>(&(slot.clone(),)).unwrap(), (slot.clone(), None));
    assert_eq!(evolve::<(Slot,)>(&(slot.clone(), Some(9u8))).unwrap().0, slot);
    assert_eq!(evolve::<Slot>(&Wrap(Id(3))).unwrap(), Slot(Id(3), None));
}

#[test]
fn a_field_that_no_longer_fits_is_not_dropped_with_its_newtype() {
    let message = refusal::<Wrap<Slot>>(&(Id(3), String::new()));
    assert!(message.starts_with("`0.1`: the type has changed from string"), "{message}");
}

#[test]
fn an_array_grows_by_none_or_by_its_default() {
    #[derive(Pack)]
    struct Before {
        slots: [u8; 2],
        at: [f32; 2],
        grid: [[Id; 1]; 1],
        bar: [u8; 4],
    }
    #[derive(Pack, Debug, PartialEq)]
    struct After {
        #[pack(default = [Some(7), Some(8), Some(9)])]
        slots: [Option<u8>; 3],
        #[pack(default = [0, 0, 1.5])]
        at: [f32; 3],
        #[pack(default = [[Id(1), Id(2)], [Id(3), Id(4)]])]
        grid: [[Id; 2]; 2],
        #[pack(default = [6; 6])]
        bar: [u16; 6],
    }

    assert_eq!(evolve::<[Option<u8>; 3]>(&[Some(1u8), None]).unwrap(), [Some(1), None, None]);
    let before = Before { slots: [1, 2], at: [3.0, 4.0], grid: [[Id(9)]], bar: [1, 2, 3, 4] };
    let (slots, grid) = ([Some(1), Some(2), Some(9)], [[Id(9), Id(2)], [Id(3), Id(4)]]);
    let after = After { slots, at: [3.0, 4.0, 1.5], grid, bar: [1, 2, 3, 4, 6, 6] };
    assert_eq!(evolve::<After>(&before).unwrap(), after);
    assert!(
        refusal::<[Option<u8>; 1]>(&[Some(1u8), None]).contains("from array of 2 to array of 1")
    );
    assert!(refusal::<[u8; 3]>(&[1u8, 2]).contains("has a default for the new elements"));
}

#[derive(Pack, Clone, Debug, PartialEq)]
struct Flat {
    name: String,
    position: [f32; 2],
    health: u8,
}

fn flat() -> Flat {
    Flat { name: "Ada".into(), position: [1.0, 2.0], health: 9 }
}

#[test]
fn a_field_that_has_moved_is_named_and_never_lost() {
    #[derive(Pack, Debug, Default)]
    struct Body {
        position: [f32; 2],
    }
    #[derive(Pack, Debug)]
    struct Nested {
        body: Body,
    }
    #[derive(Pack, Debug)]
    struct WithDefault {
        #[pack(default)]
        body: Body,
    }
    #[derive(Pack, Debug)]
    struct Optional {
        body: Option<Body>,
    }
    #[derive(Pack, Debug)]
    struct Renamed {
        place: [f32; 2],
    }

    for message in
        [refusal::<Nested>(&flat()), refusal::<WithDefault>(&flat()), refusal::<Optional>(&flat())]
    {
        assert!(message.starts_with("`body.position`: "), "{message}");
        assert!(message.contains("field `position` would be dropped; mark it #[pack(moved)]"));
    }
    assert!(
        refusal::<Body>(&Nested { body: Body::default() })
            .contains("`body.position` would be dropped")
    );
    assert!(refusal::<Renamed>(&flat()).contains("`name`, `position`, `health` would be dropped"));
}

#[test]
fn a_marked_field_follows_its_value_in_out_and_across() {
    #[derive(Pack, Clone, Debug, PartialEq)]
    struct Body {
        mass: u8,
        #[pack(moved)]
        position: [f64; 2],
    }
    #[derive(Pack, Clone, Debug, PartialEq)]
    struct Pet {
        #[pack(moved = false, default)]
        name: String,
    }
    #[derive(Pack, Clone, Debug, PartialEq)]
    struct Nested {
        #[pack(default = Body { mass: 70, position: [0.0; 2] })]
        body: Body,
        health: u8,
        pet: Option<Pet>,
    }
    #[derive(Pack, Debug, PartialEq)]
    struct Weight {
        #[pack(moved, rename = "mass")]
        kilograms: u16,
    }
    #[derive(Pack, Debug, PartialEq)]
    struct Regrouped {
        #[pack(moved)]
        position: [f32; 2],
        weight: Option<Weight>,
    }

    let nested = Nested { body: Body { mass: 70, position: [1.0, 2.0] }, health: 9, pet: None };
    assert_eq!(evolve::<Vec<Nested>>(&vec![flat(); 3]).unwrap(), vec![nested.clone(); 3]);
    let regrouped = Regrouped { position: [1.0, 2.0], weight: Some(Weight { kilograms: 70 }) };
    assert_eq!(evolve::<Regrouped>(&nested).unwrap(), regrouped);
}

#[test]
fn one_struct_may_give_way_to_another_of_its_type() {
    #[derive(Pack, Debug, Default, PartialEq)]
    struct Point {
        x: u8,
    }
    #[derive(Pack)]
    struct Before {
        camera: Point,
    }
    #[derive(Pack, Debug, PartialEq)]
    struct After {
        #[pack(default)]
        spawn: Point,
    }

    assert_eq!(evolve::<After>(&Before { camera: Point { x: 5 } }).unwrap().spawn.x, 0);
}

#[test]
fn two_types_of_one_name_and_size_are_told_apart() {
    fn holding<T: Pack + Clone + PartialEq + std::fmt::Debug>(inner: T) -> u64 {
        let value = Wrap(inner);
        assert_eq!(evolve::<Wrap<T>>(&value).unwrap(), value);
        pack_core::fingerprint::<T>()
    }
    // Each block's `Save` has the same path, as those of two versions of a crate do.
    macro_rules! save_of_save {
        ($field:ident) => {{
            trait Older {
                type Save;
            }
            #[derive(Pack, Clone, Debug, PartialEq)]
            struct Save(<() as Older>::Save);
            let inner = {
                #[derive(Pack, Clone, Debug, PartialEq)]
                struct Save {
                    $field: u8,
                }
                #[allow(non_local_definitions)]
                impl Older for () {
                    type Save = Save;
                }
                Save { $field: 5 }
            };
            assert_eq!(std::any::type_name_of_val(&inner), std::any::type_name::<Save>());
            holding(Save(inner))
        }};
    }
    assert_ne!(save_of_save!(gold), save_of_save!(level));
}

#[test]
fn the_deepest_value_that_saves_also_evolves() {
    type Padded<T> = Wrap<Wrap<Wrap<Wrap<Wrap<Wrap<Wrap<T>>>>>>>;
    #[derive(Pack)]
    struct Before(#[pack(recursive)] Padded<Option<Box<Before>>>);
    #[derive(Pack, Debug)]
    struct After(#[pack(recursive)] Padded<Option<Box<After>>>, Option<u8>);

    let level = |inner: Option<Before>| {
        Before(Wrap(Wrap(Wrap(Wrap(Wrap(Wrap(Wrap(inner.map(Box::new)))))))))
    };
    let deep = (1..128).fold(level(None), |inner, _| level(Some(inner)));
    assert!(evolve::<After>(&deep).is_ok());
}

#[test]
fn moved_fields_count_towards_the_reading_of_a_tuple() {
    #[derive(Pack)]
    struct Flat {
        level: Option<u8>,
    }
    #[derive(Pack, Debug, PartialEq)]
    struct Nested {
        stats: Stats,
    }
    #[derive(Pack, Debug, PartialEq)]
    struct Stats {
        #[pack(moved)]
        level: Option<u8>,
    }
    let flat = |level| Flat { level: Some(level) };
    let nested = |level| Nested { stats: Stats { level: Some(level) } };

    let inwards = evolve::<Wrap<(Nested, Option<Nested>)>>(&(flat(1), Some(flat(2))));
    assert_eq!(inwards.unwrap().0, (nested(1), Some(nested(2))));
    let outwards = evolve::<Wrap<(Stats, Option<Stats>)>>(&(nested(1), Some(nested(2))));
    assert_eq!(outwards.unwrap().0, (nested(1).stats, Some(nested(2).stats)));
}
