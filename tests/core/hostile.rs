//! No input panics, hangs or over-allocates.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use pack_core::{BitWriter, Cause, Limits, Pack, decode, decode_delta, encode, encode_delta};

use crate::support::{check_whole, one, random_bytes};
use crate::world::World;

#[derive(Pack, Debug, Default)]
struct Chain(Option<Box<Chain>>);

/// What a collection of this many elements starts with, and then zeros up to `len` bytes.
fn claim(count: u64, len: usize) -> Vec<u8> {
    one!(#[pack(varint)] Count(u64););
    let mut bytes = encode(&Count { v: count }).unwrap();
    bytes.resize(len.max(bytes.len()), 0);
    bytes
}

#[track_caller]
fn cause_without_allocating<T: Pack>(bytes: &[u8]) -> Cause {
    let mut cause = None;
    let counts =
        allocation_counter::measure(|| cause = decode::<T>(bytes).err().map(|e| e.cause()));
    assert_eq!(counts.count_total, 0);
    cause.expect("the bytes are refused")
}

/// Whatever decodes is a value like any other.
fn survive(base: &World, bytes: &[u8]) {
    let mut results = None;
    let counts = allocation_counter::measure(|| {
        results = Some([decode(bytes), decode_delta(base, bytes)]);
    });
    assert!(counts.bytes_max < 4096, "{counts:?}");
    results.into_iter().flatten().flatten().for_each(|world| check_whole(&world));
}

#[test]
fn every_cut_is_an_error_and_every_flip_is_survived() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..8 {
        let (base, value) = (World::random(&mut rng), World::random(&mut rng));
        let (whole, delta) = (encode(&value).unwrap(), encode_delta(&base, &value).unwrap());
        assert!((0..whole.len()).all(|len| decode::<World>(&whole[..len]).is_err()));
        assert!((0..delta.len()).all(|len| decode_delta(&base, &delta[..len]).is_err()));
        for bytes in [whole, delta] {
            for bit in 0..bytes.len() * 8 {
                let mut damaged = bytes.clone();
                damaged[bit / 8] ^= 1 << (bit % 8);
                survive(&base, &damaged);
            }
        }
    }
}

#[test]
fn noise_is_survived() {
    let mut rng = Rng::with_seed(5);
    let base = World::random(&mut rng);
    (0..5000).for_each(|i| survive(&base, &random_bytes(&mut rng, i % 50)));
}

#[test]
fn a_claimed_length_is_refused_before_allocating() {
    let bytes = claim(u32::MAX.into(), 9);
    assert_eq!(cause_without_allocating::<Vec<u8>>(&bytes), Cause::Truncated);
    assert_eq!(cause_without_allocating::<String>(&bytes), Cause::Truncated);
    assert_eq!(cause_without_allocating::<HashSet<u32>>(&bytes), Cause::Truncated);
    assert_eq!(cause_without_allocating::<BTreeMap<u8, u8>>(&bytes), Cause::Truncated);
    assert_eq!(cause_without_allocating::<Vec<u64>>(&claim(u64::MAX, 0)), Cause::Truncated);
}

#[test]
fn elements_of_no_bits_count_against_the_limit() {
    let bytes = claim(u32::MAX.into(), 0);
    assert_eq!(cause_without_allocating::<Vec<()>>(&bytes), Cause::AllocationLimit);
    assert_eq!(decode::<Vec<()>>(&claim(1000, 0)).unwrap().len(), 1000);
}

#[test]
fn elements_larger_in_memory_than_on_the_wire_count_against_the_limit() {
    let bytes = claim(8000, 1003);
    assert_eq!(cause_without_allocating::<Vec<Option<[u8; 4096]>>>(&bytes), Cause::AllocationLimit);
}

#[test]
fn converted_elements_count_against_the_limit() {
    enum Filled {}
    impl pack_core::Convert<[u8; 4096]> for Filled {
        type Packed = ();

        fn pack(_: &[u8; 4096]) -> pack_core::Result<()> {
            Ok(())
        }

        fn unpack((): ()) -> pack_core::Result<[u8; 4096]> {
            Ok([0; 4096])
        }
    }
    #[derive(Pack, Debug)]
    struct Pages(#[pack(with = Vec<Filled>)] Vec<[u8; 4096]>);

    assert_eq!(cause_without_allocating::<Pages>(&claim(1 << 20, 0)), Cause::AllocationLimit);
    assert_eq!(decode::<Pages>(&claim(10, 0)).unwrap().0.len(), 10);
}

#[test]
fn nested_collections_share_one_limit() {
    let bytes = encode(&vec![vec![0u8; 100]; 100]).unwrap();
    let decode = |limit| Limits::new().max_allocation(limit).decode::<Vec<Vec<u8>>>(&bytes);
    assert_eq!(decode(5000).unwrap_err().cause(), Cause::AllocationLimit);
    assert_eq!(decode(20_000).unwrap().len(), 100);
}

#[test]
fn deep_recursion_is_an_error() {
    let bytes = [0xff; 9600 / 8];
    assert_eq!(decode::<Chain>(&bytes).unwrap_err().cause(), Cause::TooDeep);
    assert_eq!(decode_delta(&Chain(None), &bytes).unwrap_err().cause(), Cause::TooDeep);
}

#[test]
fn a_large_recursive_enum_meets_the_depth_limit_on_a_small_stack() {
    macro_rules! syntax_tree {
        ($($variant:ident)*) => {
            #[derive(Pack, Debug, PartialEq)]
            enum Node {
                Leaf,
                $($variant(String, String, Option<Box<Node>>, String),)*
            }
        };
    }
    syntax_tree!(A B C D E F G H I J K L M N O P Q R S T U V W X Y Z);
    let check = || {
        let link = |inner, _| Node::Z("".into(), "".into(), Some(Box::new(inner)), "".into());
        let deepest = (0..128).fold(Node::Leaf, link);
        let unchanged = pack_core::encode_delta(&deepest, &deepest).unwrap();
        assert_eq!(decode_delta(&deepest, &unchanged).unwrap(), deepest);
        let bytes = encode(&deepest).unwrap();
        assert_eq!(decode::<Node>(&bytes).unwrap(), deepest);
        let shallow = Limits::new().max_depth(127).decode::<Node>(&bytes);
        assert_eq!(shallow.unwrap_err().cause(), Cause::TooDeep);
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn large_levels_are_an_error_before_they_fill_the_stack() {
    #[derive(Pack)]
    struct Node(Option<[u8; 8192]>, Option<Box<Node>>);
    let bytes = [0b1010_1010; 40];
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    let result = thread.spawn(move || decode::<Node>(&bytes).err().map(|error| error.cause()));
    assert_eq!(result.unwrap().join().unwrap(), Some(Cause::TooDeep));
}

#[test]
fn encoding_enforces_the_depth_that_decoding_does() {
    let chain = |links| (1..links).fold(Chain(None), |inner, _| Chain(Some(Box::new(inner))));
    let deepest = encode(&chain(128)).unwrap();
    assert!(decode::<Chain>(&deepest).is_ok());
    assert_eq!(encode(&chain(129)).unwrap_err().cause(), Cause::TooDeep);
    let shallow = Limits::new().max_depth(127).decode::<Chain>(&deepest);
    assert_eq!(shallow.unwrap_err().cause(), Cause::TooDeep);
}

#[test]
fn a_repeated_key_is_an_error() {
    let bytes = encode(&vec![7u8, 9, 7]).unwrap();
    assert_eq!(decode::<HashSet<u8>>(&bytes).unwrap_err().cause(), Cause::DuplicateKey);
    let bytes = encode(&vec![(1u8, true), (1, false)]).unwrap();
    assert_eq!(decode::<BTreeMap<u8, bool>>(&bytes).unwrap_err().cause(), Cause::DuplicateKey);
}

#[test]
fn codes_that_stand_for_no_value_are_errors() {
    fn cause<T: Pack>(code: u64, bits: u32) -> Option<Cause> {
        let mut bytes = vec![];
        let mut writer = BitWriter::growing(&mut bytes);
        writer.write_bits(code, bits);
        writer.finish().unwrap();
        decode::<T>(&bytes).err().map(|error| error.cause())
    }
    one! {
        #[quant(axis)] Axis(f32);
        #[quant(half)] Half(f32);
        #[quant(bits = 4, min = -1, max = 1, exact_zero)] Centred(f32);
        #[pack(range = 10..=14)] Ranged(u8);
    }
    let causes = [
        cause::<Axis>(0x80, 8),
        cause::<Half>(0x7c00, 16),
        cause::<Half>(0xfe00, 16),
        cause::<Centred>(15, 4),
        cause::<Ranged>(5, 3),
        cause::<char>(0xd800, 21),
        cause::<char>(0x11_0000, 21),
        cause::<std::num::NonZeroU8>(0, 8),
    ];
    assert_eq!(causes, [Some(Cause::InvalidCode); 8]);
    let late = decode::<std::time::Duration>(&encode(&(u64::MAX, 1_000_000_000u32)).unwrap());
    assert_eq!(
        late.unwrap_err().to_string(),
        "`nanos`: invalid code: it stands for no value in range"
    );
}
