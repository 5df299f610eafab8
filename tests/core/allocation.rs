//! What needs no heap uses none.

use fastrand::Rng;
use pack_core::{apply_delta, decode, decode_into, encode, encode_delta_into, encode_into};

use crate::support::arbitrary;
use crate::world::{Unit, World};

#[track_caller]
fn assert_no_allocation(run: impl FnOnce()) {
    assert_eq!(allocation_counter::measure(run).count_total, 0);
}

#[test]
fn encoding_into_a_buffer() {
    let mut rng = Rng::with_seed(10);
    let mut buffer = [0; 1000];
    for _ in 0..50 {
        let (base, world) = (World::random(&mut rng), World::random(&mut rng));
        assert_no_allocation(|| {
            encode_into(&world, &mut buffer).unwrap();
            encode_delta_into(&base, &world, &mut buffer).unwrap();
        });
    }
}

#[test]
fn decoding_a_type_that_owns_no_heap() {
    let mut rng = Rng::with_seed(11);
    let [mut base, units]: [[Unit; 2]; 2] = [(); 2].map(|()| arbitrary(&mut rng));
    let (bytes, delta) = (encode(&units).unwrap(), pack_core::encode_delta(&base, &units).unwrap());
    assert_no_allocation(|| {
        assert_eq!(decode::<[Unit; 2]>(&bytes).unwrap(), units);
        assert!(decode::<[Unit; 2]>(&bytes[..2]).is_err());
        apply_delta(&mut base, &delta).unwrap();
    });
}

#[test]
fn decoding_in_place_reuses_storage() {
    let value = (vec![String::from("one"), String::from("two")], Box::new(vec![1u32; 100]));
    let (bytes, mut target) = (encode(&value).unwrap(), value.clone());
    target.0[0].clear();
    target.1.clear();
    assert_no_allocation(|| decode_into(&mut target, &bytes).unwrap());
    assert_eq!(target, value);
}
