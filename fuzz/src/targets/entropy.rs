//! Entropy-coded messages, under a trained model and under one that knows nothing.

use std::sync::LazyLock;

use pack_core::encode;
use pack_core::model::MessageModel;

use crate::laws::{LIMITS, Subject, accepted, assert_round_trip, assert_same};
use crate::parts::first_byte;
use crate::samples::{Moving, many, story};
use crate::types::Entity;

pub const MAX_HEAP: u64 = 2 << 20;

static MODELS: LazyLock<[MessageModel<Entity>; 2]> =
    LazyLock::new(|| [trained(), MessageModel::train(many::<Entity>(0)).unwrap()]);

pub(super) fn trained<T: Moving>() -> MessageModel<T> {
    let samples = story::<T>(3, 30, 10).into_iter().flatten().map(|(_, value)| value);
    MessageModel::train_within(samples, 1000).unwrap()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let seed = |(selector, value): (u8, &Entity)| {
        [vec![selector], MODELS[usize::from(selector % 2)].encode(value).unwrap()].concat()
    };
    (0..).zip(&many(200)).map(seed).collect()
}

pub fn check(input: &[u8]) {
    let (selector, message) = first_byte(input);
    receive(&MODELS[usize::from(selector % 2)], message);
}

pub(super) fn receive<T: Subject>(model: &MessageModel<T>, message: &[u8]) {
    let Some(value) = accepted(model.decode_with(LIMITS, message)) else { return };
    assert!(model.decode_with(LIMITS, &message[..message.len() - 1]).is_err());
    assert!(model.decode_with(LIMITS, &[message, &[0]].concat()).is_err());
    assert_carried(model, &value);
}

pub(super) fn assert_carried<T: Subject>(model: &MessageModel<T>, value: &T) {
    let (expected, message) = (assert_round_trip(value), model.encode(value).unwrap());
    assert!(message.len() <= encode(value).unwrap().len() + 1);
    assert_same(&model.decode(&message).unwrap(), &expected);
}
