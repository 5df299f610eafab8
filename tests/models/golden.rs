//! Pins the format, and that training is the same on every platform.

use pack_core::model::MessageModel;
use pack_core::{decode, encode};

type Hit = (bool, u8, i16);

const MODEL: &[u8] = &[
    1, 109, 119, 96, 90, 138, 146, 184, 5, 4, 200, 132, 77, 66, 132, 154, 228, 127, 168, 163, 13,
    64, 71, 148, 16, 195, 255, 7, 254, 71, 252, 0, 100, 66, 12, 255, 63, 209, 31, 129, 23, 16, 0,
];
const MESSAGES: [(Hit, &[u8]); 4] = [
    ((false, 20, 21), &[49, 37]),
    ((true, 200, -199), &[35, 231]),
    ((true, 99, -99), &[17, 87]),
    ((true, 0, i16::MAX), &[0, 1, 254, 255, 0]),
];

#[test]
fn training_gives_these_bytes() {
    let samples = (0..600i16).map(|i| {
        let (critical, power) = (i % 7 == 0, 10 + i * 37 % 200);
        (critical, power as u8, if critical { -power } else { power } + i % 3)
    });
    assert_eq!(encode(&MessageModel::<Hit>::train(samples).unwrap()).unwrap(), MODEL);
}

#[test]
fn messages_are_these_bytes() {
    let model: MessageModel<Hit> = decode(MODEL).unwrap();
    for (hit, bytes) in MESSAGES {
        assert_eq!(model.encode(&hit).unwrap(), bytes);
        assert_eq!(model.decode(bytes).unwrap(), hit);
    }
}
