//! Other crates' containers. A fixed capacity is a bound.

use pack_core::{Cause, Pack, apply_delta, decode, decode_delta, decode_into, encode};
use pack_core::{encode_delta, encode_into, fingerprint, max_bytes};

use crate::damage::survives;

#[derive(Pack, Clone, Debug, Default, PartialEq)]
#[pack(max_bits = 144)]
struct Inline {
    name: heapless::String<12>,
    #[pack(bits = 7)]
    items: heapless::Vec<u16, 5, u8>,
}

#[derive(Pack)]
struct OnHeap {
    #[pack(max_len = 12)]
    name: String,
    #[pack(bits = 7, max_len = 5)]
    items: Vec<u16>,
}

fn inline(name: &str, items: &[u16]) -> Inline {
    Inline { name: name.try_into().unwrap(), items: items.try_into().unwrap() }
}

fn on_heap(inline: &Inline) -> OnHeap {
    OnHeap { name: inline.name.to_string(), items: inline.items.to_vec() }
}

#[test]
fn capacity_is_max_len() {
    assert_eq!(fingerprint::<Inline>(), fingerprint::<OnHeap>());
    assert_eq!(Inline::MAX_BITS, Some(4 + 12 * 8 + 3 + 5 * 7));
    let mut random = fastrand::Rng::with_seed(1);
    let mut base = Inline::default();
    for _ in 0..500 {
        let items: Vec<_> = (0..random.usize(..=5)).map(|_| random.u16(..3)).collect();
        let value = inline(random.choice(["", "é", "twelve bytes"]).unwrap(), &items);
        let (bytes, delta) = (encode(&value).unwrap(), encode_delta(&base, &value).unwrap());
        assert_eq!(bytes, encode(&on_heap(&value)).unwrap());
        assert_eq!(delta, encode_delta(&on_heap(&base), &on_heap(&value)).unwrap());
        assert_eq!(decode(&bytes).as_ref(), Ok(&value));
        assert_eq!(decode_delta(&base, &delta).as_ref(), Ok(&value));
        decode_into(&mut base, &bytes).unwrap();
        assert_eq!(base, value);
    }
}

#[test]
fn the_lesser_of_max_len_and_capacity_holds() {
    #[derive(Pack)]
    struct Bounds(
        #[pack(max_len = 3)] heapless::Vec<bool, 100>,
        #[pack(max_len = 100)] heapless::String<1>,
    );

    assert_eq!(Bounds::MAX_BITS, Some(2 + 3 + 1 + 8));
    let error = encode(&Bounds([true; 4].into(), heapless::String::new())).unwrap_err();
    assert_eq!(error.cause(), Cause::TooLong { len: 4, max: 3 });
    assert_eq!(<heapless::Vec<u8, 0>>::MAX_BITS, Some(0));
}

#[test]
fn a_length_over_the_capacity_is_refused() {
    let too_long = Cause::TooLong { len: 7, max: 5 };
    assert_eq!(decode::<heapless::Vec<bool, 5>>(&[0xff, 0x03]).unwrap_err().cause(), too_long);
    assert_eq!(decode::<heapless::String<5>>(&[7; 8]).unwrap_err().cause(), too_long);
    let not_utf8 = decode::<heapless::String<1>>(&[0xff, 0x01]).unwrap_err();
    assert_eq!(not_utf8.cause(), Cause::InvalidUtf8);
}

#[test]
fn no_input_touches_the_heap() {
    let (base, value) = (inline("ab", &[1, 2, 3, 4]), inline("héllo", &[1, 9, 2, 3, 4]));
    let (mut buffer, mut len) = ([0; max_bytes::<Inline>()], 0);
    let used = allocation_counter::measure(|| len = encode_into(&value, &mut buffer).unwrap());
    assert_eq!(used.count_total, 0);
    survives(&buffer[..len], 0, |bytes| decode::<Inline>(bytes).is_ok());
    let delta = encode_delta(&base, &value).unwrap();
    survives(&delta, 0, |bytes| apply_delta(&mut base.clone(), bytes).is_ok());
}

#[test]
fn arrayvec_and_smallvec_are_coded_as_the_standard_types() {
    #[derive(Pack, Debug, PartialEq)]
    struct Arrays {
        name: arrayvec::ArrayString<12>,
        #[pack(bits = 7)]
        items: arrayvec::ArrayVec<u16, 5>,
    }
    #[derive(Pack, Debug, PartialEq)]
    struct Small {
        #[pack(max_len = 12)]
        name: String,
        #[pack(bits = 7, max_len = 5)]
        items: smallvec::SmallVec<[u16; 2]>,
    }

    fn check<T: Pack + std::fmt::Debug + PartialEq>() {
        let (base, value) = (inline("Ada", &[1]), inline("Zoë", &[1, 100, 3, 4, 5]));
        let [base_copy, copy]: [T; 2] =
            [&base, &value].map(|it| decode(&encode(it).unwrap()).unwrap());
        assert_eq!((encode(&copy), fingerprint::<T>()), (encode(&value), fingerprint::<OnHeap>()));
        assert_eq!(decode_delta(&base_copy, &encode_delta(&base, &value).unwrap()), Ok(copy));
        survives(&encode(&value).unwrap(), 100, |bytes| decode::<T>(bytes).is_ok());
    }
    check::<Arrays>();
    check::<Small>();
}

#[test]
fn a_uuid_is_its_bytes() {
    let id = uuid::Uuid::from_u128(0x0123_4567_89ab_cdef << 32);
    assert_eq!(encode(&id).unwrap(), id.as_bytes());
    assert_eq!(decode(id.as_bytes()), Ok(id));
}

#[test]
fn the_bulk_format_holds_them_to_their_capacity() {
    crate::bulk_law::check_tables(&[inline("é", &[1, 2]), inline("", &[]), inline("abc", &[9; 5])]);
    crate::bulk_law::check_tables(&[(
        arrayvec::ArrayVec::from([1u8, 2]),
        arrayvec::ArrayString::<3>::from("ab").unwrap(),
        smallvec::SmallVec::<[u16; 2]>::from_slice(&[1, 2, 3]),
        uuid::Uuid::from_u128(77),
    )]);
    let long = pack_core::bulk::encode(&vec![("thirteen byte", vec![1u16]); 100]).unwrap();
    let error = pack_core::bulk::decode::<Vec<Inline>>(&long).unwrap_err();
    assert_eq!(error.cause(), Cause::TooLong { len: 13, max: 12 });
}
