use std::collections::HashMap;
use std::fmt::Debug;

use fastrand::Rng;
use pack_core::{Convert, Error, Pack, encode};
use pack_stream::{DynamicSave, SaveOptions, load_from_bytes, save_to_bytes};

use crate::game::{Game, game};

/// Returns the size of the file.
#[track_caller]
fn assert_round_trips<T: Pack + PartialEq + Debug>(value: &T) -> usize {
    let bytes = save_to_bytes(value).unwrap();
    let plain = SaveOptions::new().entropy_coding(false).save_to_bytes(value).unwrap();
    assert!(bytes.len() <= plain.len());
    assert!(load_from_bytes::<T>(&bytes).unwrap() == *value);
    assert!(load_from_bytes::<T>(&plain).unwrap() == *value);
    bytes.len()
}

#[test]
fn every_kind_of_field_round_trips() {
    for seed in 0..30 {
        assert_round_trips(&game(seed, (seed * seed / 4) as usize));
    }
    assert_round_trips(&());
    assert_round_trips(&vec![(); 1000]);
    assert_round_trips(&[[u64::MAX, 0, 1 << 63, 1, u64::MAX - 1]; 20]);
    assert_round_trips(&Vec::from_iter((0..99).map(|i| [i128::MIN, i128::MAX, -1][i % 3])));
}

#[test]
fn the_embedded_schema_describes_every_codec_exactly() {
    #[derive(Pack, Debug)]
    struct Wrapped(Game);

    let game = game(1, 20);
    assert_eq!(crate::evolve::<Wrapped>(&game).unwrap().0, game);
}

#[test]
fn entropy_coding_is_used_only_when_it_is_smaller() {
    let mut noise = vec![0; 40_000];
    Rng::with_seed(1).fill(&mut noise);
    let stored = DynamicSave::open_from_bytes(&save_to_bytes(&noise).unwrap()).unwrap();
    assert!(!stored.is_entropy_coded());
    assert!(stored.file_len() < noise.len() + 24);

    let game = game(2, 500);
    assert!(assert_round_trips(&game) < encode(&game).unwrap().len() / 2);
}

#[test]
fn a_skewed_field_costs_about_its_entropy() {
    let mut rng = Rng::with_seed(3);
    let values = Vec::from_iter((0..20_000).map(|_| rng.u32(1..).trailing_zeros()));
    let len = assert_round_trips(&values);
    assert!(len < 20_000 * 2 / 8 * 105 / 100, "{len}");
}

#[test]
fn repeats_round_trip_at_every_alignment_and_period() {
    #[derive(Pack, Clone, Debug, PartialEq)]
    struct Odd(#[pack(bits = 5)] u8);

    let mut rng = Rng::with_seed(4);
    for shift in 0..24 {
        let mut values = Vec::new();
        for _ in 0..6 {
            let pattern = Vec::from_iter((0..rng.u8(1..70)).map(|_| Odd(rng.u8(..32))));
            values.extend(pattern.into_iter().cycle().take(rng.usize(..1500)));
        }
        let varying = values.iter().map(|odd| (odd.0 > 1).then_some(odd.0 > 30));
        assert_round_trips(&(vec![true; shift], Vec::from_iter(varying), values));
    }
}

#[test]
fn noise_between_repeats_costs_its_own_size() {
    let mut bytes = vec![7; 200_000];
    Rng::with_seed(5).fill(&mut bytes[50_000..90_000]);
    bytes.copy_within(60_000..80_000, 150_001);
    assert!(assert_round_trips(&bytes) < 41_000);
    assert!(assert_round_trips(&bytes[50_000..62_000].repeat(3)) < 12_400);
}

#[test]
fn a_save_is_quantized_and_omits_skipped_fields() {
    #[derive(Pack, Debug, PartialEq)]
    struct Player {
        #[quant(step = 0.5, min = 0, max = 10)]
        height: f32,
        #[pack(skip)]
        cache: u32,
    }

    let loaded = crate::evolve::<Player>(&Player { height: 1.3, cache: 9 }).unwrap();
    assert_eq!(loaded, Player { height: 1.5, cache: 0 });
}

#[test]
fn hash_order_does_not_reach_the_file() {
    let [a, b] = [0; 2].map(|_| HashMap::<u32, u32>::from_iter((0..200).map(|i| (i, i % 3))));
    assert_eq!(save_to_bytes(&a).unwrap(), save_to_bytes(&b).unwrap());
    assert_round_trips(&a);
}

#[test]
fn save_refuses_exactly_what_load_would() {
    let value = vec![String::from("0123456789"); 100];
    let file = save_to_bytes(&value).unwrap();
    let outcomes = (0..6000).step_by(50).map(|limit| {
        let options = SaveOptions::new().max_allocation(limit);
        let saved = options.save_to_bytes(&value);
        assert_eq!(saved.is_ok(), options.load_from_bytes::<Vec<String>>(&file).is_ok());
        saved
            .map(|bytes| assert_eq!(options.load_from_bytes::<Vec<String>>(&bytes).unwrap(), value))
    });
    assert!((1..120).contains(&outcomes.flatten().count()));
}

#[test]
fn save_refuses_what_a_conversion_would_not_take_back() {
    struct Even;

    impl Convert<u8> for Even {
        type Packed = u8;

        fn pack(value: &u8) -> Result<u8, Error> {
            Ok(*value)
        }

        fn unpack(packed: u8) -> Result<u8, Error> {
            if packed.is_multiple_of(2) { Ok(packed) } else { Err(Error::custom("it is odd")) }
        }
    }

    #[derive(Pack)]
    struct Pairs {
        #[pack(with = Even)]
        socks: u8,
    }

    assert_eq!(save_to_bytes(&Pairs { socks: 3 }).unwrap_err().to_string(), "`socks`: it is odd");
}

#[test]
fn the_deepest_value_that_saves_also_loads_evolves_and_opens() {
    #[derive(Pack, Debug)]
    struct Old {
        depth: u8,
        #[pack(recursive)]
        next: Vec<Option<(Old,)>>,
    }

    #[derive(Pack, Debug)]
    struct New {
        #[pack(recursive)]
        next: Vec<Option<(New,)>>,
        depth: u16,
    }

    let chain = |levels| {
        let end = Old { depth: 0, next: Vec::new() };
        (1..levels).fold(end, |inner, depth| Old { depth, next: vec![Some((inner,))] })
    };
    let bytes = save_to_bytes(&chain(128)).unwrap();
    assert_eq!(load_from_bytes::<Old>(&bytes).unwrap().depth, 127);
    assert_eq!(load_from_bytes::<New>(&bytes).unwrap().depth, 127);
    DynamicSave::open_from_bytes(&bytes).unwrap().value().unwrap();

    let shallow = SaveOptions::new().max_depth(50);
    let errors = [
        save_to_bytes(&chain(129)).unwrap_err(),
        shallow.save_to_bytes(&chain(51)).unwrap_err(),
        shallow.load_from_bytes::<Old>(&bytes).unwrap_err(),
        shallow.load_from_bytes::<New>(&bytes).unwrap_err(),
    ];
    for error in errors {
        assert!(error.to_string().ends_with("depth limit"), "{error}");
    }
}
