//! What only a C caller can get wrong. The other languages' tests cover the rest.

#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "each pointer is a slice's or null"
)]

use std::ptr::{null, null_mut};

use pack_core::{Pack, TypeSchema};
use pack_ffi::*;

#[derive(Pack)]
struct Ship {
    #[pack(range = 0..=100)]
    health: u8,
    name: String,
}

const SHIP: &[u8] = b"\x09\x02\0\0\0ok";

fn schema() -> i32 {
    let file = TypeSchema::of::<Ship>().to_bytes();
    unsafe { pack_schema_new(file.as_ptr(), file.len()) }
}

fn encode(schema: i32, value: &[u8]) -> i32 {
    unsafe { pack_encode(schema, value.as_ptr(), value.len()) }
}

fn result(len: i32) -> Vec<u8> {
    let mut bytes = vec![0; len.try_into().unwrap()];
    assert_eq!(unsafe { pack_result(bytes.as_mut_ptr(), bytes.len()) }, len);
    bytes
}

#[test]
fn a_short_buffer_is_an_error_and_the_result_stays() {
    let (len, mut short) = (encode(schema(), SHIP), [7; 2]);
    assert_eq!(unsafe { pack_result(short.as_mut_ptr(), 2) }, PackError::ShortBuffer as i32);
    assert_eq!(unsafe { pack_result(null_mut(), 99) }, PackError::ShortBuffer as i32);
    let expected = pack_core::encode(&Ship { health: 9, name: "ok".into() }).unwrap();
    assert_eq!((short, result(len)), ([7; 2], expected));
}

#[test]
fn a_handle_that_is_stale_or_of_another_kind_is_an_error() {
    let schema = schema();
    let sender = pack_input_sender_new(schema, 0, 0, 0);
    assert_eq!(pack_free(schema), 0);
    for handle in [schema, sender, 0, -1, i32::MAX] {
        assert_eq!(encode(handle, SHIP), PackError::Handle as i32);
        assert_eq!(pack_receiver_ack(handle), PackError::Handle as i32);
    }
    assert_eq!(pack_free(schema), PackError::Handle as i32);
    assert_eq!(unsafe { pack_input_sender_push(sender, 1, SHIP.as_ptr(), SHIP.len()) }, 0);
}

#[test]
fn a_malformed_value_is_an_error_with_its_path_and_cause() {
    let schema = schema();
    let faults: [(&[u8], _, _, _); 5] = [
        (b"\x65\0\0\0\0", PackError::Invalid, "health", "101"),
        (b"\x09\x01\0\0\0\xff", PackError::Invalid, "name", "UTF-8"),
        (b"\x09\xff\xff\xff\xffok", PackError::Truncated, "name", "ends"),
        (b"", PackError::Truncated, "health", "ends"),
        (b"\x09\0\0\0\0!", PackError::Trailing, "", "1"),
    ];
    for (value, code, path, cause) in faults {
        assert_eq!(encode(schema, value), code as i32);
        let texts = [pack_error_path, pack_error_cause]
            .map(|part| String::from_utf8(result(part())).unwrap());
        assert!(texts[0].starts_with(path) && texts[1].contains(cause), "{texts:?}");
    }
}

#[test]
fn absurd_arguments_are_errors() {
    let schema = schema();
    let receiver = unsafe { pack_receiver_new(schema, null(), 0, null(), 0, 0, 0, 0) };
    let timeline = pack_timeline_new(receiver, 60.0, 1e18, 0.0);
    let statuses = [
        unsafe { pack_decode(schema, null(), 4) },
        pack_timeline_new(receiver, 0.0, 4.0, 0.0),
        pack_timeline_new(receiver, 60.0, f64::NAN, 0.0),
        pack_timeline_observe(timeline, -1.0),
    ];
    assert_eq!(statuses, [PackError::Argument as i32; 4]);
    assert_eq!(result(pack_timeline_at(timeline, 1, f64::NAN)), [0; 4]);
    assert_eq!(
        [pack_free(receiver), pack_timeline_observe(timeline, 0.0)],
        [0, PackError::Handle as i32]
    );
}
