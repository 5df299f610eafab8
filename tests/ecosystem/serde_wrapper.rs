//! A `Pack` value inside a serde format.

use pack_core::Pack;
use pack_core::serde::Packed;
use serde::de::value::{BytesDeserializer, Error};
use serde::{Deserialize, Serialize};

use crate::damage::survives;

#[derive(Pack, Debug, PartialEq)]
struct Unit {
    #[pack(range = 0..=2)]
    team: u8,
    #[pack(bits = 10)]
    id: u16,
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Report {
    #[serde(with = "pack_core::serde")]
    leader: Unit,
    others: Vec<Packed<Unit>>,
}

const UNIT: Unit = Unit { team: 2, id: 1000 };

fn report() -> Report {
    Report { leader: UNIT, others: vec![Packed(Unit { team: 1, id: 0 })] }
}

#[test]
fn text_formats_get_hexadecimal() {
    let json = r#"{"leader":"a20f","others":["0100"]}"#;
    assert_eq!(serde_json::to_string(&report()).unwrap(), json);
    assert_eq!(serde_json::from_str::<Report>(json).unwrap(), report());
    assert_eq!(serde_json::from_reader::<_, Packed<Unit>>(&br#""A20F""#[..]).unwrap().0, UNIT);
    survives(json.as_bytes(), 1024, |bytes| serde_json::from_slice::<Report>(bytes).is_ok());
}

#[test]
fn binary_formats_get_bytes() {
    let bytes = [2, 0xa2, 0x0f, 1, 2, 0x01, 0x00];
    assert_eq!(postcard::to_allocvec(&report()).unwrap(), bytes);
    assert_eq!(postcard::from_bytes(&bytes), Ok(report()));
    survives(&bytes, 1024, |bytes| postcard::from_bytes::<Report>(bytes).is_ok());
}

#[test]
fn bytes_are_taken_where_text_was_asked_for() {
    let from_bytes = Packed::deserialize(BytesDeserializer::<Error>::new(&[0xa2, 0x0f]));
    assert_eq!(from_bytes, Ok(Packed(UNIT)));
    let elements = serde::de::value::SeqDeserializer::<_, Error>::new([0xa2u8, 0x0f].into_iter());
    assert_eq!(Packed::deserialize(elements), Ok(Packed(UNIT)));
}

#[test]
fn errors_keep_their_cause() {
    let error = serde_json::to_string(&Packed(Unit { team: 9, id: 0 })).unwrap_err();
    assert_eq!(error.to_string(), "`team`: 9 is outside the range 0..=2");
    for (text, hint) in [("0300", "`team`"), ("a20", "pairs"), ("+20f", "pairs"), ("é", "pairs")] {
        let error = serde_json::from_value::<Packed<Unit>>(text.into()).unwrap_err();
        assert!(error.to_string().contains(hint), "{text}: {error}");
    }
}
