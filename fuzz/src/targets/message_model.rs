//! A `MessageModel`, loaded and then used. The input is its trees, a plain value and a message.

use pack_core::model::MessageModel;
use pack_core::{decode, encode, fingerprint};

use super::entropy::{assert_carried, receive, trained};
use crate::laws::{LIMITS, Subject, accepted};
use crate::parts::{Parts, join, split};
use crate::samples::{Moving, many};
use crate::types::{Body, Entity};

pub const MAX_HEAP: u64 = 2 << 20;
const VERSION: u8 = 1;

pub fn seeds() -> Vec<Vec<u8>> {
    fn of<T: Moving>(selector: u8, count: usize) -> Vec<Vec<u8>> {
        let models = [trained::<T>(), MessageModel::train(many::<T>(3)).unwrap()];
        let seed = |(model, value): (&MessageModel<T>, &T)| {
            let (version, _, trees): (u8, u64, Vec<u8>) = decode(&encode(model).unwrap()).unwrap();
            assert_eq!(version, VERSION);
            join(selector, &[trees, encode(value).unwrap(), model.encode(value).unwrap()])
        };
        models.iter().cycle().zip(&many(count)).map(seed).collect()
    }
    [of::<Body>(0, 4), of::<Entity>(1, 60)].concat()
}

pub fn check(input: &[u8]) {
    match split(input) {
        (0, parts) => load::<Body>(parts),
        (_, parts) => load::<Entity>(parts),
    }
}

fn load<T: Subject>(mut parts: Parts<'_>) {
    let [trees, plain, message] = parts.several();
    let shipped = encode(&(VERSION, fingerprint::<T>(), trees)).unwrap();
    let Some(model) = accepted(decode::<MessageModel<T>>(&shipped)) else { return };
    let again: MessageModel<T> = decode(&encode(&model).unwrap()).unwrap();
    assert!(again == model && again.id() == model.id());
    if let Ok((value, _)) = LIMITS.decode_prefix(plain) {
        assert_carried(&model, &value);
        assert!(model.cost(&value).unwrap() >= 0.0);
    }
    receive(&model, message);
}
