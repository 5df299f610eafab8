//! The standard types.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;
use std::num::NonZero;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use pack_core::{Cause, Pack, decode, encode};

use crate::support::{assert_round_trip, check_arbitrary, check_delta, one, received, refusal};

#[test]
fn each_type_has_its_natural_width() {
    assert_round_trip((), 0);
    assert_round_trip(PhantomData::<str>, 0);
    assert_round_trip([0u8; 0], 0);
    assert_round_trip(true, 1);
    assert_round_trip(char::MAX, 21);
    assert_round_trip(NonZero::new(-1i16).unwrap(), 16);
    assert_round_trip(Some(1u8), 9);
    assert_round_trip(Err::<u32, bool>(true), 2);
    assert_round_trip([[true; 5]; 7], 35);
    assert_round_trip(Duration::MAX, 94);
    assert_round_trip((Box::new(1u8), Rc::new(2u8), Arc::new(3u8)), 24);
    assert_round_trip(String::from("é"), 5 + 16);
    assert_round_trip(vec![(); 3], 5);
}

#[test]
fn each_type_obeys_the_laws() {
    check_arbitrary::<(bool, u8, i16, u32, i64, u128, NonZero<i128>, f32, f64)>();
    check_arbitrary::<(char, NonZero<u8>, Duration, ())>();
    check_arbitrary::<(Option<Option<bool>>, Result<u8, (i8, bool)>)>();
    check_arbitrary::<([u8; 3], [u16; 9], [[i8; 2]; 2], [Option<u8>; 2], [u128; 2])>();
    check_arbitrary::<(Box<u8>, Rc<Option<u8>>, Arc<[u8; 5]>)>();
    check_arbitrary::<(Box<[u8]>, Rc<[bool]>, Arc<[u8]>, Cow<[u8]>)>();
    check_arbitrary::<(String, Box<str>)>();
    check_arbitrary::<(Arc<str>, Cow<str>)>();
    check_arbitrary::<(Vec<Vec<bool>>, VecDeque<u8>)>();
    check_arbitrary::<(BTreeSet<u8>, BTreeMap<bool, Vec<u8>>)>();
}

#[test]
fn plain_floats_keep_every_bit() {
    for bits in [0x8000_0000, 0x7fc0_1234, 0xff80_0001, 1, 0x7f80_0000] {
        assert_eq!(received(&f32::from_bits(bits)).to_bits(), bits);
    }
    assert_eq!(check_delta(&0.0f64, &-0.0), 9);
}

#[test]
fn borrowed_forms_encode_as_owned_ones() {
    assert_eq!(encode("hi").unwrap(), encode(&String::from("hi")).unwrap());
    assert_eq!(encode(&[1u8, 2][..]).unwrap(), encode(&vec![1u8, 2]).unwrap());
    assert_eq!(encode(&(&&7u8, &mut true)).unwrap(), encode(&(7u8, true)).unwrap());
    let mut wrapped = VecDeque::from([2u8, 3]);
    wrapped.push_front(1);
    assert_eq!(encode(&wrapped).unwrap(), encode(&vec![1u8, 2, 3]).unwrap());
}

#[test]
fn hash_order_does_not_reach_the_wire() {
    let set = |keys: [u32; 3]| encode(&HashSet::from(keys)).unwrap();
    assert_eq!(set([1, 2, 3]), set([3, 1, 2]));
    let entries = || (0..200u16).map(|key| (key.to_string(), key));
    let [forward, backward]: [HashMap<_, _>; 2] = [entries().collect(), entries().rev().collect()];
    assert_eq!(encode(&forward).unwrap(), encode(&backward).unwrap());
    assert_eq!(received(&forward), backward);
}

#[test]
fn keys_that_would_collide_are_refused() {
    #[derive(Pack, PartialEq, Eq, PartialOrd, Ord)]
    struct Key(u8, #[pack(skip)] u8);
    let error = encode(&BTreeSet::from([Key(1, 1), Key(1, 2)])).unwrap_err();
    assert_eq!(error.cause(), Cause::DuplicateKey);
}

#[test]
fn a_codec_reaches_through_containers() {
    type Point = [f32; 2];
    one! {
        #[quant(step = 1, min = 0, max = 7)] Deep(Option<Box<(Vec<Point>, f64)>>);
        #[pack(bits = 2)] Values(BTreeMap<u8, u8>);
    }
    let deep = |x, y| Deep { v: Some(Box::new((vec![[x, 9.0]], y))) };
    assert_eq!(received(&deep(1.2, 2.7)).v, Some(Box::new((vec![[1.0, 7.0]], 3.0))));
    assert_round_trip(Values { v: BTreeMap::from([(255, 3)]) }, 2 + 8 + 2);
}

#[test]
fn max_len_bounds_everything_that_it_reaches() {
    one!(#[pack(max_len = 2)] Names(BTreeMap<String, Vec<u8>>););
    let names = |key: &str, len| Names { v: BTreeMap::from([(key.into(), vec![0; len])]) };
    assert_eq!(Names::MAX_BITS, Some(2 + 2 * (18 + 18)));
    assert_round_trip(names("ab", 2), 38);
    assert_eq!(refusal(&names("aé", 2)), "`v[0].key`: the length 3 is over the limit of 2");
    assert_eq!(refusal(&names("a", 3)), "`v[0].value`: the length 3 is over the limit of 2");
    assert_eq!(decode::<Names>(&[3]).unwrap_err().cause(), Cause::TooLong { len: 3, max: 2 });
}

#[test]
fn a_shared_baseline_is_not_changed() {
    let base = Rc::new((1u8, 2u8));
    let mut target = base.clone();
    let delta = pack_core::encode_delta(&base, &Rc::new((1, 3))).unwrap();
    pack_core::apply_delta(&mut target, &delta).unwrap();
    assert_eq!((*base, *target), ((1, 2), (1, 3)));
}

#[test]
fn an_array_behind_a_pointer_may_be_larger_than_the_stack() {
    const LEN: usize = 1 << 17;
    #[derive(Pack, PartialEq)]
    struct Level(#[pack(bits = 4)] Box<[u8; LEN]>, #[quant(half)] Rc<[[f32; 256]; 128]>);
    let level = |height| {
        let heights: Rc<[_]> = vec![[height; 256]; 128].into();
        Level(vec![3; LEN].try_into().unwrap(), heights.try_into().unwrap())
    };
    let check = move || {
        let (base, mut value) = (level(1.0), level(2.0001));
        value.0[LEN - 1] = 9;
        let whole: Level = decode(&encode(&value).unwrap()).unwrap();
        let delta = pack_core::encode_delta(&base, &value).unwrap();
        assert!(pack_core::decode_delta(&base, &delta).unwrap() == whole);
        let shared = Rc::clone(&value.1);
        pack_core::snap(&mut value);
        assert!(value == whole);
        assert_eq!((whole.0[LEN - 1], whole.1[127][255], shared[0][0]), (9, 2.0, 2.0001));
    };
    std::thread::Builder::new().stack_size(LEN).spawn(check).unwrap().join().unwrap();
}
