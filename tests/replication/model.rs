//! Training, shipping and using a model.

use fastrand::Rng;
use pack_stream::{Model, ReplicationOptions, Trainer, TrainerOptions};

use crate::support::{Body, Session, circlers, circling_model};

/// The bytes of 100 ticks of 30 entities.
fn bytes(model: Option<&Model<Body>>, mut body: impl FnMut(u64, u64) -> Body) -> usize {
    let mut session = Session::with(ReplicationOptions::new(), model, []);
    let tick = |tick| {
        session.world = (10..40).map(|id| (id, body(id, tick))).collect();
        let len = session.round_trip();
        session.assert_equal();
        len
    };
    (500..600).map(tick).sum()
}

#[test]
fn a_shipped_model_shrinks_other_play_of_the_same_kind() {
    let model = circling_model();
    let shipped: Model<Body> = pack_core::decode(&pack_core::encode(&model).unwrap()).unwrap();
    assert_eq!(shipped, model);
    let (plain, modelled) = (bytes(None, Body::circling), bytes(Some(&shipped), Body::circling));
    assert!(modelled * 4 < plain * 3, "{modelled} against {plain}");
}

#[test]
fn values_unlike_the_training_arrive_at_a_bounded_cost() {
    let wild = |id, tick| {
        let mut random = Rng::with_seed(id * 1000 + tick);
        let position = [(); 3].map(|()| (random.f32() - 0.5) * 1e5);
        Body { position, heading: random.f32() * 360.0, health: random.u8(..=100) }
    };
    let plain = bytes(None, wild);
    for model in [circling_model(), Trainer::new(6).finish()] {
        let modelled = bytes(Some(&model), wild);
        assert!(modelled < plain * 2, "{modelled} against {plain}");
    }
}

#[test]
fn the_trainer_finds_a_predictor_that_the_type_does_not_declare() {
    let value = |id: u64, tick: u64| (tick * (1000 + id * 77)) as u32;
    let mut trainer = Trainer::new(1);
    for tick in 0..100 {
        trainer.push(tick, (0..).zip(&[0, 1, 2].map(|id| value(id, tick)))).unwrap();
    }
    let mut session = Session::with(ReplicationOptions::new(), Some(&trainer.finish()), []);
    for tick in 0..10 {
        session.world = (0..50).map(|id| (id, value(id, tick))).collect();
        assert!(session.round_trip() < 20 || tick < 3);
        session.assert_equal();
    }
}

#[test]
fn training_keeps_to_its_limits_over_several_recordings() {
    let options = TrainerOptions::new().max_model_bytes(150).max_sample_bytes(20_000);
    let mut trainer = Trainer::with_options(2, options);
    let heap = allocation_counter::measure(|| {
        for _ in 0..3 {
            for tick in 0..100 {
                let world: Vec<_> = (0..10).map(|id| Body::circling(id, tick)).collect();
                trainer.push(tick, (0..).zip(&world)).unwrap();
            }
            trainer.next_recording();
        }
    });
    assert!(heap.bytes_max < 150_000, "{}", heap.bytes_max);
    let model = trainer.finish();
    assert!(pack_core::encode(&model).unwrap().len() <= 150);
    assert!(bytes(Some(&model), Body::circling) < bytes(None, Body::circling));
}

#[test]
fn a_model_is_refused_for_another_type() {
    let shipped = pack_core::encode(&circling_model()).unwrap();
    let error = pack_core::decode::<Model<u32>>(&shipped).unwrap_err();
    assert!(error.to_string().contains("type mismatch"), "{error}");
}

#[test]
fn a_damaged_model_is_refused_or_still_exact() {
    let shipped = pack_core::encode(&circling_model()).unwrap();
    for len in 0..shipped.len() {
        assert!(pack_core::decode::<Model<Body>>(&shipped[..len]).is_err());
    }
    let (mut random, mut loaded) = (Rng::with_seed(8), 0);
    for _ in 0..300 {
        let (mut damaged, mut model) = (shipped.clone(), None);
        damaged[random.usize(..shipped.len())] ^= 1 << random.u8(..8);
        let heap =
            allocation_counter::measure(|| model = pack_core::decode::<Model<Body>>(&damaged).ok());
        assert!(heap.bytes_max < 1 << 20);
        let Some(model) = model else { continue };
        let mut session = Session::with(ReplicationOptions::new(), Some(&model), circlers(3));
        for _ in 0..4 {
            session.circle();
            session.round_trip();
            session.assert_equal();
        }
        loaded += 1;
    }
    assert!((1..300).contains(&loaded));
}

#[test]
fn a_split_may_make_a_model_smaller() {
    let mut trainer = Trainer::<u32>::new(1);
    let value = |tick| tick as u32 % 4 * 100;
    (0..128).for_each(|tick| drop(trainer.push(tick, [(1, &value(tick))]).unwrap()));
    let model = trainer.finish();

    let (mut sender, mut receiver) =
        (pack_stream::Sender::with_model(&model), pack_stream::Receiver::with_model(&model));
    let (mut frames, mut packet) = (pack_stream::Frames::new(), [0; 64]);
    for tick in 0..20 {
        frames.push(tick, [(1, &value(tick))]).unwrap();
        let len = sender.write(&frames, &mut packet).unwrap();
        receiver.read(&packet[..len]).unwrap();
        sender.ack(receiver.ack());
        assert_eq!(Vec::from_iter(&receiver), [(1, &value(tick))]);
    }
}
