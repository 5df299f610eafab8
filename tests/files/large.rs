//! Worlds that take far more memory than file.

use pack_core::Pack;
use pack_stream::{SaveOptions, load_from_bytes, save_to_bytes};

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

const SIDE: usize = 3000;

#[test]
#[cfg_attr(debug_assertions, ignore = "takes a minute without optimization")]
fn a_world_that_packs_well_loads_after_its_tiles_gain_a_field() {
    #[derive(Pack, Clone)]
    struct Tile(u8, u8);
    #[derive(Pack)]
    struct Signed(u8, u8, Option<String>);

    let bytes = save_to_bytes(&vec![vec![Tile(1, 2); SIDE]; SIDE]).unwrap();
    assert!(bytes.len() < 1000, "{}", bytes.len());
    let world: Vec<Vec<Signed>> = load_from_bytes(&bytes).unwrap();
    assert_eq!(
        world.iter().flatten().filter(|tile| matches!(tile, Signed(1, 2, None))).count(),
        SIDE * SIDE
    );
}

#[test]
#[cfg_attr(debug_assertions, ignore = "takes a minute without optimization")]
fn a_world_of_many_small_lists_saves_and_loads() {
    let world = vec![(1u8, vec![2u16]); SIDE * SIDE];
    assert!(
        load_from_bytes::<Vec<(u8, Vec<u16>)>>(&save_to_bytes(&world).unwrap()).unwrap() == world
    );
}

#[test]
#[cfg_attr(debug_assertions, ignore = "takes a minute without optimization")]
fn a_files_size_has_no_cliff() {
    for (len, most) in
        [(255 << 20, 50), (256 << 20, 50), (2 << 30, 50), ((2 << 30) + (1 << 20), 4200)]
    {
        let bytes = save_to_bytes(&vec![0u8; len]).unwrap();
        assert!(bytes.len() < most, "{len} bytes take {}", bytes.len());
        assert_eq!(load_from_bytes::<Vec<u8>>(&bytes).unwrap().len(), len);
    }
}

#[test]
fn a_world_over_256_mib_in_memory_saves_and_evolves() {
    let world: Vec<Option<[u64; 1023]>> = vec![None; 40_000];
    let bytes = save_to_bytes(&world).unwrap();
    assert_eq!(load_from_bytes::<Vec<Option<[i64; 1023]>>>(&bytes).unwrap().len(), world.len());
}

#[test]
fn a_world_past_the_limit_is_refused_at_once_and_the_option_is_named() {
    #[derive(Pack, Debug)]
    struct Grown(bool, Option<[u64; 1024]>);

    let bytes = save_to_bytes(&vec![(false,); 1 << 20]).unwrap();
    let used = allocation_counter::measure(|| {
        let message = load_from_bytes::<Vec<Grown>>(&bytes).unwrap_err().to_string();
        assert!(message.ends_with("raise `max_allocation`"), "{message}");
    });
    assert!(used.bytes_max < 8 << 20, "{used:?}");
    let message =
        SaveOptions::new().max_allocation(9).save_to_bytes(&vec![1u8; 10]).unwrap_err().to_string();
    assert!(message.ends_with("raise `max_allocation`"), "{message}");
}

#[test]
fn saving_holds_the_file_and_one_copy_of_the_value() {
    let world: Vec<u32> = (0..1_100_000).collect();
    let options = SaveOptions::new().entropy_coding(false);
    let used = allocation_counter::measure(|| drop(options.save_to_bytes(&world).unwrap()));
    assert!(used.bytes_max < size_of_val(&*world) as u64 * 21 / 10, "{used:?}");
}
