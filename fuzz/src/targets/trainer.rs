//! Both trainers, on values of the input's choice. Whatever they learn must carry those values.
//!
//! The input is the trainers' settings, and a cycle of values that goes on for some ticks.

use pack_core::model::MessageModel;
use pack_core::{Pack, decode, encode};
use pack_stream::{Frames, Model, Receiver, Sender, Trainer, TrainerOptions};

use super::entropy::assert_carried;
use crate::laws::{LIMITS, Subject, accepted, assert_round_trip, assert_same};
use crate::parts::{Parts, join, split};
use crate::samples::many;
use crate::types::{Body, Entity};

pub const MAX_HEAP: u64 = 32 << 20;
const MAX_VALUES: usize = 16;

/// The widest codes, where arithmetic is likeliest to overflow.
#[derive(Clone, Debug, PartialEq, Pack)]
struct Extremes(#[delta(predict = linear)] i64, #[pack(varint)] u64, #[delta] [u32; 2], f64);

pub fn seeds() -> Vec<Vec<u8>> {
    fn of<T: Subject>(selector: u8, values: &[T]) -> Vec<u8> {
        let values = values.iter().map(|value| encode(value).unwrap());
        join(selector, &[vec![1, 128, 255, 255]].into_iter().chain(values).collect::<Vec<_>>())
    }
    let each = |count| {
        [
            of::<u32>(0, &many(count)),
            of::<Extremes>(1, &many(count)),
            of::<Body>(2, &many(count)),
            of::<Entity>(3, &many(count)),
        ]
    };
    [1, 3, 7].into_iter().flat_map(each).chain([of(0, &[0u32, 100, 200, 300])]).collect()
}

pub fn check(input: &[u8]) {
    let (selector, parts) = split(input);
    match selector % 4 {
        0 => train::<u32>(parts),
        1 => train::<Extremes>(parts),
        2 => train::<Body>(parts),
        _ => train::<Entity>(parts),
    }
}

fn train<T: Subject>(mut parts: Parts<'_>) {
    let [settings] = parts.several();
    let setting = |index| usize::from(*settings.get(index).unwrap_or(&0));
    let [age, ticks, model_size, sample_size] = [0, 1, 2, 3].map(setting);
    // Zeros complete a value that is cut short.
    let read = |part: &[u8]| Some(LIMITS.decode_prefix(&[part, &[0; 32]].concat()).ok()?.0);
    let values: Vec<T> = parts.take(MAX_VALUES).filter_map(read).collect();
    let story: Vec<&T> = values.iter().cycle().take(ticks).collect();

    if let Some(model) =
        accepted(MessageModel::<T>::train_within(story.iter().copied(), 16 * model_size))
    {
        let shipped = decode::<MessageModel<T>>(&encode(&model).unwrap()).unwrap();
        values.iter().for_each(|value| assert_carried(&shipped, value));
    }

    let options =
        TrainerOptions::new().max_model_bytes(16 * model_size).max_sample_bytes(sample_size << 8);
    let mut trainer = Trainer::with_options(age as u64, options);
    for (tick, &value) in (0..).zip(&story) {
        trainer.push(tick, [(1, value)]).unwrap();
    }
    let model: Model<T> = decode(&encode(&trainer.finish()).unwrap()).unwrap();
    let (mut frames, mut packet) = (Frames::new(), vec![0; 1 << 16]);
    let (mut sender, mut receiver) = (Sender::with_model(&model), Receiver::with_model(&model));
    for (tick, value) in (0..).zip(values.iter().chain(&values)) {
        frames.push(tick, [(1, value)]).unwrap();
        let len = sender.write(&frames, &mut packet).unwrap();
        receiver.read(&packet[..len]).unwrap();
        sender.ack(receiver.ack());
        assert_same(receiver.get(1).unwrap(), &assert_round_trip(value));
    }
}
