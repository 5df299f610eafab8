use pack_core::model::MessageModel;
use pack_core::{Cause, Pack, decode, encode, snap};

use crate::messages::{Event, Item, any, samples, usual, usual_model};

#[test]
fn any_value_comes_back_as_from_plain_encoding_for_at_most_one_more_byte() {
    let untrained = MessageModel::<Event>::train(Vec::<Event>::new()).unwrap();
    for model in [usual_model(), MessageModel::train(samples(2, 200, any)).unwrap(), untrained] {
        for mut event in samples(3, 300, usual).into_iter().chain(samples(4, 300, any)) {
            let bytes = model.encode(&event).unwrap();
            assert!(bytes.len() <= encode(&event).unwrap().len() + 1);
            let bits = model.cost(&event).unwrap();
            assert!((bits - 0.01..bits + 9.01).contains(&(8.0 * bytes.len() as f64)));
            snap(&mut event);
            assert_eq!(model.decode(&bytes).unwrap(), event);
        }
    }
}

#[test]
fn a_buffer_needs_no_spare_bytes_and_keeps_the_rest() {
    let model = usual_model();
    for event in samples(5, 50, usual).into_iter().chain(samples(6, 50, any)) {
        let bytes = model.encode(&event).unwrap();
        let (needed, mut buffer) = (bytes.len(), vec![0xAA; bytes.len() + 9]);
        let error = model.encode_into(&event, &mut buffer[..needed - 1]).unwrap_err();
        assert_eq!(error.cause(), Cause::BufferTooSmall { needed });
        assert_eq!(model.encode_into(&event, &mut buffer[..needed]).unwrap(), needed);
        assert_eq!(model.encode_into(&event, &mut buffer).unwrap(), needed);
        assert_eq!(buffer, [bytes, vec![0xAA; 9]].concat());
    }
}

#[test]
fn a_small_message_allocates_nothing() {
    let model = usual_model();
    let (event, mut buffer) = (Event::Move { id: 3, to: [1.0, 2.0, 3.0] }, [0; 16]);
    let used = allocation_counter::measure(|| {
        let len = model.encode_into(&event, &mut buffer).unwrap();
        model.decode(&buffer[..len]).unwrap();
    });
    assert_eq!(used.count_total, 0);
}

#[test]
fn a_shipped_model_is_the_same_model() {
    let model = usual_model();
    let shipped: MessageModel<Event> = decode(&encode(&model).unwrap()).unwrap();
    assert_eq!((&shipped, shipped.id()), (&model, model.id()));
    for event in samples(7, 50, usual) {
        assert_eq!(shipped.encode(&event).unwrap(), model.encode(&event).unwrap());
    }
    assert_ne!(MessageModel::<Event>::train(samples(8, 1000, usual)).unwrap().id(), model.id());
}

#[test]
fn a_model_refuses_another_type() {
    #[derive(Pack)]
    struct Narrow(#[pack(bits = 7)] u8);

    let bytes = encode(&MessageModel::<(u8,)>::train([(1,), (2,)]).unwrap()).unwrap();
    let error = decode::<MessageModel<Narrow>>(&bytes).unwrap_err();
    assert!(error.to_string().contains("trained for another type"), "{error}");
}

#[test]
fn errors_name_the_field() {
    let bad = Event::Loot(vec![Item { kind: 7, change: 0, charge: None }]);
    let expected = encode(&bad).unwrap_err();
    assert!(expected.to_string().contains("kind"));
    assert_eq!(usual_model().encode(&bad).unwrap_err(), expected);
    assert_eq!(MessageModel::<Event>::train([&bad]).unwrap_err(), expected);
}

#[test]
fn a_type_with_no_bits_takes_a_byte() {
    let model = MessageModel::<()>::train([(); 10]).unwrap();
    let bytes = model.encode(&()).unwrap();
    assert_eq!((bytes.len(), model.decode(&bytes)), (1, Ok(())));
}

#[test]
fn a_model_is_shared_between_threads() {
    let model = usual_model();
    let bytes = std::thread::scope(|scope| scope.spawn(|| model.encode(&Event::Ping)).join());
    assert_eq!(model.decode(&bytes.unwrap().unwrap()).unwrap(), Event::Ping);
}
