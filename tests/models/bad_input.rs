use fastrand::Rng;
use pack_core::model::MessageModel;
use pack_core::{Cause, Limits, decode, encode};

use crate::messages::{Event, any, samples, usual, usual_model};

const TIGHT: Limits = Limits::new().max_allocation(1 << 14);

fn messages(model: &MessageModel<Event>) -> Vec<Vec<u8>> {
    let events = samples(1, 300, usual).into_iter().chain(samples(2, 25, any));
    events.map(|event| model.encode(&event).unwrap()).collect()
}

/// Whatever decodes is a value that can be sent on.
fn assert_harmless(model: &MessageModel<Event>, bytes: &[u8]) {
    let mut result = None;
    let used = allocation_counter::measure(|| result = model.decode_with(TIGHT, bytes).ok());
    assert!(used.bytes_max < 1 << 16);
    if let Some(event) = result {
        model.encode(&event).unwrap();
    }
}

#[test]
fn every_cut_and_every_added_byte_is_an_error() {
    for model in [usual_model(), MessageModel::train(samples(3, 100, any)).unwrap()] {
        for bytes in messages(&model) {
            for len in 0..bytes.len() {
                assert!(model.decode(&bytes[..len]).is_err(), "{bytes:?} cut to {len}");
            }
            for extra in [0, 1, 0x80, 0xff] {
                assert!(model.decode(&[&bytes[..], &[extra]].concat()).is_err());
            }
        }
    }
    assert_eq!(usual_model().decode(&[]).unwrap_err().cause(), Cause::Truncated);
}

#[test]
fn flipped_bits_and_noise_are_harmless() {
    let (model, mut rng) = (usual_model(), Rng::with_seed(4));
    for mut bytes in messages(&model) {
        for _ in 0..8 {
            let bit = rng.usize(..8 * bytes.len());
            bytes[bit / 8] ^= 1 << (bit % 8);
            assert_harmless(&model, &bytes);
        }
        rng.fill(&mut bytes);
        assert_harmless(&model, &bytes);
    }
}

#[test]
fn a_damaged_model_is_refused_or_still_round_trips() {
    let bytes = encode(&usual_model()).unwrap();
    let events = [samples(5, 4, usual), samples(6, 1, any)].concat();
    for len in 0..bytes.len() {
        assert!(decode::<MessageModel<Event>>(&bytes[..len]).is_err());
    }
    for bit in 0..8 * bytes.len() {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        let mut model = None;
        let used = allocation_counter::measure(|| model = decode(&damaged).ok());
        assert!(used.bytes_max < 1 << 17);
        let Some::<MessageModel<Event>>(model) = model else { continue };
        for event in &events {
            let expected: Event = decode(&encode(event).unwrap()).unwrap();
            assert_eq!(model.decode(&model.encode(event).unwrap()).unwrap(), expected);
        }
        assert_harmless(&model, &bytes[bit / 8..]);
    }
}

#[test]
fn a_few_bytes_cannot_expand_past_the_limit() {
    let zeros = vec![0u64; 20_000];
    let model = MessageModel::<Vec<u64>>::train([&zeros]).unwrap();
    let bytes = model.encode(&zeros).unwrap();
    assert!(bytes.len() < 4);
    assert_eq!(model.decode(&bytes).unwrap(), zeros);
    let used = allocation_counter::measure(|| {
        assert_eq!(model.decode_with(TIGHT, &bytes).unwrap_err().cause(), Cause::AllocationLimit);
    });
    assert!(used.bytes_max < 1 << 14);
}

#[test]
fn a_length_with_no_bits_behind_it_is_refused_at_once() {
    #[derive(pack_core::Pack, Debug)]
    struct Claim(#[pack(varint)] u64);

    // With no samples, a varint and a length are coded alike.
    let bytes = MessageModel::<Claim>::train(&[] as &[Claim]).unwrap().encode(&Claim(1 << 40));
    let model = MessageModel::<Vec<()>>::train(&[] as &[Vec<()>]).unwrap();
    assert_eq!(model.decode(&bytes.unwrap()).unwrap_err().cause(), Cause::AllocationLimit);
}

#[test]
fn nesting_is_limited() {
    #[derive(pack_core::Pack, Debug)]
    struct Chain(#[pack(recursive)] Option<Box<Chain>>);

    let deep = (0..120).fold(Chain(None), |chain, _| Chain(Some(Box::new(chain))));
    let model = MessageModel::<Chain>::train([&deep]).unwrap();
    let bytes = model.encode(&deep).unwrap();
    assert!(model.decode(&bytes).is_ok());
    let error = model.decode_with(Limits::new().max_depth(100), &bytes).unwrap_err();
    assert_eq!(error.cause(), Cause::TooDeep);
    let endless = (1..=255).filter_map(|byte| model.decode(&[byte; 64]).err());
    assert!(endless.map(|error| error.cause()).any(|cause| cause == Cause::TooDeep));
}
