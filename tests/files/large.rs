//! Worlds that take far more memory than file.

use pack_core::Pack;
use pack_stream::{load_from_bytes, save_to_bytes};

#[test]
fn a_64_mib_world_that_packs_to_almost_nothing_saves_and_loads() {
    // Wide cells keep this quick in a debug build. The limits count bytes, whatever holds them.
    #[derive(Pack, PartialEq)]
    struct World {
        chunks: Vec<Vec<u128>>,
    }

    let chunk = |i: usize| vec![u128::from(i < 300) * u128::MAX; 4096];
    let mut world = World { chunks: (0..1024).map(chunk).collect() };
    world.chunks[700][123] = 5;
    assert_eq!(world.chunks.iter().map(|chunk| size_of_val(&**chunk)).sum::<usize>(), 64 << 20);

    let bytes = save_to_bytes(&world).unwrap();
    assert!(bytes.len() < 200, "{}", bytes.len());
    assert!(load_from_bytes::<World>(&bytes).unwrap() == world);
}

#[test]
fn a_world_that_is_small_even_as_plain_bits_saves_and_evolves() {
    let world: Vec<Option<[u64; 31]>> = vec![None; 1 << 18];
    assert_eq!(size_of_val(&*world), 64 << 20);
    let bytes = save_to_bytes(&world).unwrap();
    assert!(bytes.len() < 50, "{}", bytes.len());
    assert_eq!(load_from_bytes::<Vec<Option<[i64; 31]>>>(&bytes).unwrap().len(), 1 << 18);
}
