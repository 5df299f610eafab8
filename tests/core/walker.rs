//! Values without their Rust type. The golden vectors and `check_arbitrary` go through it too.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use pack_core::dynamic::{Component, Node, WalkError, Walker};
use pack_core::{BitReader, BitWriter, Cause, Limits, Pack, TypeSchema};
use pack_core::{decode, decode_delta, encode, encode_delta};

use crate::support::{arbitrary, check_walker};
use crate::world::World;

fn nowhere() -> BitWriter<'static> {
    BitWriter::new(&mut [])
}

fn walked<T: Pack>(bytes: &[u8]) -> Result<(), WalkError> {
    Walker::new(&TypeSchema::of::<T>()).decode(bytes, &mut nowhere())
}

#[test]
fn a_changing_world_has_the_deltas_of_its_type() {
    let mut rng = Rng::with_seed(3);
    let mut base = World::random(&mut rng);
    for _ in 0..200 {
        let mut value = base.clone();
        value.mutate(&mut rng);
        check_walker(&base, &value);
        base = value;
    }
}

#[test]
fn it_refuses_just_the_damage_that_the_type_refuses() {
    let (mut rng, schema) = (Rng::with_seed(4), TypeSchema::of::<World>());
    for _ in 0..6 {
        let base = World::random(&mut rng);
        let mut value = base.clone();
        (0..8).for_each(|_| value.mutate(&mut rng));
        let (old, delta) = (encode(&base).unwrap(), encode_delta(&base, &value).unwrap());
        for bit in 0..8 * delta.len() {
            let mut damaged = delta.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            let mut baseline = BitReader::new(&old);
            let walked = Walker::new(&schema).decode_delta(&mut baseline, &damaged, &mut nowhere());
            assert_eq!(walked.is_ok(), decode_delta(&base, &damaged).is_ok(), "{walked:?}");
        }
    }
}

#[test]
fn entries_in_any_order_are_written_in_that_of_their_keys() {
    type Key = (i8, Option<String>, Vec<u64>, i128);
    let (mut rng, schema) = (Rng::with_seed(5), TypeSchema::of::<BTreeSet<Key>>());
    let key = |rng: &mut Rng| {
        let (small, text, list, wide) = arbitrary::<Key>(rng);
        (small % 2, text.filter(|text| text.len() < 3), list[..list.len().min(1)].to_vec(), wide)
    };
    let keys: BTreeSet<Key> = (0..300).map(|_| key(&mut rng)).collect();
    let mut shuffled = Vec::from_iter(keys.clone());
    rng.shuffle(&mut shuffled);
    let written = Walker::new(&schema).encode(&mut BitReader::new(&encode(&shuffled).unwrap()));
    assert_eq!(written.unwrap(), encode(&keys).unwrap());
}

#[test]
fn an_error_names_its_field() {
    #[derive(Pack, Debug)]
    struct Lobby {
        names: BTreeMap<u8, String>,
    }
    let repeated = encode(&vec![(1u8, "a"), (1, "b")]).unwrap();
    let garbled = encode(&vec![(1u8, vec![0xffu8])]).unwrap();
    for bytes in [repeated, garbled] {
        let (error, expected) = (walked::<Lobby>(&bytes).unwrap_err(), decode::<Lobby>(&bytes));
        assert_eq!(error.to_string(), expected.unwrap_err().to_string());
    }
}

#[test]
fn hostile_input_is_held_to_the_limits() {
    #[derive(Pack)]
    struct Chain(#[pack(recursive)] Option<Box<Chain>>);
    #[derive(Pack)]
    struct Count(#[pack(varint)] u64);

    let endless = encode(&Count(1 << 40)).unwrap();
    assert_eq!(walked::<Vec<()>>(&endless).unwrap_err().cause(), Cause::AllocationLimit);
    assert_eq!(walked::<Chain>(&[0xff; 100]).unwrap_err().cause(), Cause::TooDeep);

    let (schema, bytes) = (TypeSchema::of::<Vec<u8>>(), encode(&vec![0u8; 1000]).unwrap());
    let tight = Walker::with_limits(&schema, Limits::new().max_allocation(4096));
    assert_eq!(tight.decode(&bytes, &mut nowhere()).unwrap_err().cause(), Cause::AllocationLimit);
    assert_eq!(tight.encode(&mut BitReader::new(&bytes)).unwrap(), bytes);
}

#[test]
fn a_leaf_takes_only_values_that_its_type_can_hold() {
    fn codes<T: Pack>(value: Component) -> Result<i64, Cause> {
        let schema = TypeSchema::of::<T>();
        let Node::Leaf(leaf) = &schema[TypeSchema::ROOT] else { panic!("the type is a leaf") };
        leaf.codes(&[value]).map(|codes| codes[0])
    }
    assert_eq!(codes::<i8>(Component::Int(-128)), Ok(-128));
    assert_eq!(codes::<i8>(Component::Uint(127)), Ok(127));
    assert_eq!(codes::<f32>(Component::F64(0.1)), Ok(0.1f32.to_bits().into()));
    for refused in [
        codes::<i8>(Component::Int(-129)),
        codes::<i64>(Component::Uint(1 << 63)),
        codes::<u64>(Component::Int(-1)),
        codes::<u64>(Component::Uint(1 << 64)),
        codes::<i128>(Component::Uint(1 << 127)),
        codes::<std::num::NonZero<u8>>(Component::Uint(0)),
    ] {
        assert!(matches!(refused, Err(Cause::OutOfRange { .. })), "{refused:?}");
    }
    assert!(matches!(codes::<bool>(Component::Uint(1)), Err(Cause::Custom(_))));
    assert!(matches!(codes::<[u8; 2]>(Component::Uint(1)), Err(Cause::Custom(_))));
}
