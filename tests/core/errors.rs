//! Errors name the field and the cause.

use pack_core::{Error, Pack, decode, decode_prefix, encode, encode_delta, encode_into};

use crate::support::refusal;

#[derive(Pack, Clone, Debug)]
struct Match {
    round: u8,
    teams: Vec<Team>,
}

#[derive(Pack, Clone, Debug)]
enum Team {
    Absent,
    Present(u8, Option<Captain>),
}

#[derive(Pack, Clone, Debug)]
struct Captain {
    #[pack(range = 1..=99, rename = "number")]
    shirt: u8,
    name: String,
}

fn game(shirt: u8) -> Match {
    let captain = Captain { shirt, name: "é".into() };
    Match { round: 1, teams: vec![Team::Absent, Team::Present(0, Some(captain))] }
}

#[test]
fn encoding_names_the_path() {
    let expected = "`teams[1].Present.1.number`: 0 is outside the range 1..=99";
    assert_eq!(refusal(&game(0)), expected);
    assert_eq!(encode_delta(&game(1), &game(0)).unwrap_err().to_string(), expected);
    assert_eq!(*encode(&game(0)).unwrap_err().path(), "teams[1].Present.1.number");
}

#[test]
fn decoding_names_the_path() {
    let message = |bytes: &[u8]| decode::<Match>(bytes).unwrap_err().to_string();
    let bytes = encode(&game(1)).unwrap();
    assert_eq!(message(&[]), "`round`: the input is truncated: it ends before the value does");
    assert!(
        message(&bytes[..3]).starts_with("`teams[1].Present.1.number`: the input is truncated")
    );
    let mut damaged = bytes.clone();
    *damaged.last_mut().unwrap() = 0;
    assert_eq!(message(&damaged), "`teams[1].Present.1.name`: the string is not valid UTF-8");
}

#[test]
fn the_end_of_a_message_is_checked() {
    let message = |bytes: &[u8]| decode::<bool>(bytes).unwrap_err().to_string();
    assert_eq!(
        message(&[1, 0, 0]),
        "the input has trailing data: 2 bytes after the value; the writer's type may differ from the \
         reader's, so compare their fingerprints"
    );
    assert!(
        message(&[3]).starts_with("the padding bits of the last byte are not zero; the writer's")
    );
    assert!(decode_prefix::<bool>(&[3, 0]).is_err());
}

#[test]
fn a_small_buffer_tells_the_length_needed() {
    let error = encode_into(&game(1), &mut [0; 2]).unwrap_err();
    assert_eq!(error.to_string(), "the buffer is too small: 7 bytes needed");
}

#[test]
fn an_error_is_small_and_can_be_boxed() {
    let boxed: Box<dyn std::error::Error + Send + Sync> = Error::custom("why").into();
    assert_eq!(boxed.to_string(), "why");
    assert!(size_of::<Error>() <= 64);
}
