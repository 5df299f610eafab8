//! What the release wrote opens in today's code.

use std::io::Cursor;

use crate::domain::ANY;
use crate::replication::{entities, history};
use crate::types::{Angular32, Entity, Grids64, Keyed, Order, Tree, Varints};
use crate::value::{Value, assert_arrived};

#[test]
fn saves() {
    type Game = (Vec<Entity>, ((Keyed, Tree), ((Angular32, Grids64), Varints)));
    let mut game = Game::sample(&mut fastrand::Rng::with_seed(1), ANY);
    // These repeat, so that entropy coding pays and is used.
    game.0 = history().into_iter().take(10).flat_map(|world| world.into_values()).collect();
    for is_coded in [false, true] {
        let file =
            old_stream::SaveOptions::new().entropy_coding(is_coded).save_to_bytes(&game).unwrap();
        let dynamic = pack_stream::DynamicSave::open_from_bytes(&file).unwrap();
        assert_eq!(dynamic.is_entropy_coded(), is_coded);
        assert_arrived(&pack_stream::load_from_bytes(&file).unwrap(), &game);
    }
}

#[test]
fn replays() {
    let (history, header) = (history(), String::from("harbour"));
    let event = |tick| Order::sample(&mut fastrand::Rng::with_seed(tick), ANY);
    let options = old_stream::RecorderOptions::new().header(&header).unwrap().events::<Order>();
    let mut recorder = old_stream::Recorder::with_options(Vec::new(), options).unwrap();
    for (tick, world) in (0..).zip(&history) {
        recorder.push_with_events(tick, entities(world), [&event(tick)]).unwrap();
    }

    let file = Cursor::new(recorder.finish().unwrap());
    let replay = pack_stream::Replay::<Entity, _>::open(file).unwrap();
    let mut replay = replay.with_events::<Order>().unwrap();
    assert_eq!(replay.header().unwrap(), Some(header));
    for start in [0, 37] {
        replay.seek(start).unwrap();
        for (tick, world) in (0..).zip(&history).skip(start as usize) {
            let frame = replay.next_frame().unwrap().unwrap();
            assert_eq!((frame.tick(), frame.len()), (tick, world.len()));
            assert_arrived(&frame.events().to_vec(), &vec![event(tick)]);
            entities(world).for_each(|(id, entity)| assert_arrived(frame.get(id).unwrap(), entity));
        }
        assert!(replay.next_frame().unwrap().is_none());
    }
}

#[test]
fn message_models() {
    let messages: Vec<Entity> =
        history().into_iter().flat_map(|world| world.into_values()).collect();
    let released = old_core::model::MessageModel::<Entity>::train(&messages[..200]).unwrap();
    let file = old_core::encode(&released).unwrap();
    let model: pack_core::model::MessageModel<Entity> = pack_core::decode(&file).unwrap();
    assert_eq!(model.id(), released.id());
    for message in messages.iter().step_by(7) {
        assert_arrived(&model.decode(&released.encode(message).unwrap()).unwrap(), message);
        assert_arrived(&released.decode(&model.encode(message).unwrap()).unwrap(), message);
    }
}
