//! `#[pack(serde)]` on honest values.

use std::collections::{BTreeMap, HashMap};
use std::net::{Ipv4Addr, SocketAddr};

use pack_core::{Cause, Pack, decode, decode_delta, decode_into, encode, encode_delta, snap};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Pack, Clone, Debug, PartialEq)]
pub struct Carrier<T> {
    #[pack(serde)]
    pub foreign: T,
}

/// Every shape in serde's data model.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
pub enum Shape {
    Unit,
    Newtype(Box<Shape>),
    Numbers((i8, i16, i32, i64, i128), (u8, u16, u32, u64, u128), [f32; 2], f64),
    Struct { text: String, letter: char, flag: Option<bool>, nothing: (), id: Id },
    Bytes(std::ffi::CString),
    List(Vec<Shape>),
    Map(BTreeMap<String, Shape>),
    Address(SocketAddr),
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Id(u32);

pub fn shapes() -> Shape {
    let text = "héllo".to_string();
    Shape::List(vec![
        Shape::Newtype(Box::new(Shape::Unit)),
        Shape::Numbers((-1, -2, -3, -4, i128::MIN), (1, 2, 3, 4, 5), [0.5, -1.5], 2.5),
        Shape::Struct { text, letter: 'ß', flag: Some(true), nothing: (), id: Id(300) },
        Shape::Map([("key".into(), Shape::Bytes(c"raw".into()))].into()),
        Shape::Address((Ipv4Addr::LOCALHOST, 5000).into()),
    ])
}

#[test]
fn the_field_is_its_postcard_bytes_as_a_vec() {
    let value = Carrier { foreign: shapes() };
    let bytes = encode(&value).unwrap();
    assert_eq!(bytes, encode(&postcard::to_allocvec(&value.foreign).unwrap()).unwrap());
    assert_eq!(decode(&bytes).as_ref(), Ok(&value));
    let mut target = Carrier { foreign: Shape::Unit };
    decode_into(&mut target, &bytes).unwrap();
    assert_eq!(target, value);
}

#[test]
fn max_len_bounds_the_bytes() {
    #[derive(Pack, Debug, PartialEq)]
    #[pack(max_bits = 18)]
    struct Bounded {
        #[pack(serde, max_len = 2)]
        id: Id,
    }

    assert_eq!(encode(&Bounded { id: Id(300) }).unwrap(), [0xb2, 0x0a, 0x00]);
    assert_eq!(decode(&[0xb2, 0x0a, 0x00]), Ok(Bounded { id: Id(300) }));
    let error = encode(&Bounded { id: Id(70_000) }).unwrap_err();
    assert_eq!(error.to_string(), "`id`: the length 3 is over the limit of 2");
}

#[test]
fn deltas_are_exact_whatever_the_order_of_a_hash_map() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut sent = Carrier { foreign: HashMap::<u8, u16>::new() };
    let mut received = sent.clone();
    for _ in 0..300 {
        let base = sent.clone();
        assert_eq!(encode_delta(&base, &base).unwrap(), [0]);
        sent.foreign.insert(random.u8(..20), random.u16(..300));
        sent.foreign.remove(&random.u8(..40));
        received = decode_delta(&received, &encode_delta(&base, &sent).unwrap()).unwrap();
        assert_eq!(received, sent);
    }
}

#[test]
fn snap_drops_what_serde_drops() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Cached(u8, #[serde(skip)] u8);

    let mut value = Carrier { foreign: Cached(1, 2) };
    snap(&mut value);
    assert_eq!(value.foreign, Cached(1, 0));
}

#[test]
fn what_could_not_be_read_back_is_not_written() {
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Untagged {
        Number(u8),
    }

    #[derive(Serialize, Deserialize)]
    struct Sparse {
        #[serde(skip_serializing_if = "Option::is_none")]
        extra: Option<u8>,
    }

    #[derive(Serialize, Deserialize)]
    struct Flat {
        #[serde(flatten)]
        rest: BTreeMap<String, u8>,
    }

    fn refused<T: Serialize + DeserializeOwned>(foreign: T, hint: &str) {
        let message = encode(&Carrier { foreign }).unwrap_err().to_string();
        assert!(message.starts_with("`foreign`: ") && message.contains(hint), "{message}");
    }

    refused(Untagged::Number(1), "untagged");
    refused(Sparse { extra: None }, "skip_serializing_if");
    refused(Flat { rest: BTreeMap::new() }, "flatten");
}

#[test]
fn the_bytes_must_be_exactly_one_value() {
    let cause = |payload: &[u8]| {
        decode::<Carrier<(bool, String)>>(&encode(payload).unwrap()).unwrap_err().cause()
    };
    assert_eq!(cause(&[1, 0, 9]), Cause::TrailingBytes { count: 1 });
    assert_eq!(cause(&[1, 5, b'a']), Cause::Truncated);
    assert_eq!(cause(&[2, 0]), Cause::InvalidCode);
    assert_eq!(cause(&[1, 1, 0xff]), Cause::InvalidUtf8);
}

#[test]
fn what_would_be_read_back_as_another_value_is_not_written() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Weapon {
        #[serde(skip)]
        _Debug,
        Sword,
        Bow,
    }

    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    struct Hero {
        #[serde(skip_serializing_if = "Option::is_none")]
        pet: Option<u8>,
        level: u8,
        items: Vec<u8>,
    }

    let message = encode(&Carrier { foreign: vec![Weapon::Sword] }).unwrap_err().to_string();
    assert!(message.starts_with("`foreign`: ") && message.contains("skipped variant"), "{message}");
    assert!(encode(&Carrier { foreign: Weapon::Bow }).is_err());

    // Both have the same postcard bytes.
    let lonely = Carrier { foreign: Hero { pet: None, level: 1, items: vec![9, 1, 7] } };
    let twin = Carrier { foreign: Hero { pet: Some(3), level: 9, items: vec![7] } };
    assert!(encode(&lonely).is_err() && encode_delta(&twin, &lonely).is_err());
    assert_eq!(decode(&encode(&twin).unwrap()).as_ref(), Ok(&twin));
}

#[test]
fn a_hash_set_comes_back_the_same_in_any_order() {
    let value = Carrier { foreign: (0..100u32).collect::<std::collections::HashSet<_>>() };
    assert_eq!(decode(&encode(&value).unwrap()), Ok(value));
}

#[test]
fn the_bulk_format_takes_the_field() {
    crate::bulk_law::check_tables(&[shapes(), Shape::Unit].map(|foreign| Carrier { foreign }));
}
