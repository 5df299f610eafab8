//! What frames cost, in bytes and in memory.

use std::io;

use pack_core::Pack;
use pack_stream::Recorder;

use crate::scene::{Frames, Ship, fleet, open, pairs, play, record, round_trip, solo};

/// The bits that each frame after the first adds.
fn bits_per_frame<T: Pack + Clone + PartialEq + std::fmt::Debug>(frames: &Frames<T>) -> f64 {
    let added = round_trip(frames).len() - record(&frames[..1].to_vec(), 512).len();
    added as f64 * 8.0 / frames.len() as f64
}

#[test]
fn slow_motion_does_not_drift_and_rest_does_not_jitter() {
    #[derive(Clone, Debug, PartialEq, Pack)]
    struct Slider(#[delta(scale = 0.1)] f32);

    let moving = play::<Slider>(&round_trip(&solo((1..=100).map(|i| Slider(i as f32 * 0.04)))));
    assert_eq!(moving[99].1, [(0, Slider(4.0))]);
    assert!(bits_per_frame(&solo(vec![Slider(40.013); 500])) < 0.2);
}

#[test]
fn steady_motion_is_predicted_across_uneven_ticks() {
    let mut random = fastrand::Rng::with_seed(5);
    let ticks = (0..500).map(|i| 3 * i + random.u64(..2));
    let frames: Frames<[u64; 2]> =
        ticks.map(|tick| (tick, vec![(0, [tick * 1000, tick * 77])])).collect();
    assert!(bits_per_frame(&frames) < 6.0, "{}", bits_per_frame(&frames));
}

#[test]
fn a_variant_is_differenced_within_itself() {
    let falling = solo((0..500i32).map(|i| Some([i * 300, -i * i])));
    assert!(bits_per_frame(&falling) < 4.0, "{}", bits_per_frame(&falling));
}

#[test]
fn a_queue_costs_only_its_new_element() {
    let mut random = fastrand::Rng::with_seed(6);
    let values: Vec<u16> = (0..300).map(|_| random.u16(..)).collect();
    let queue = solo(values.windows(50).map(<[u16]>::to_vec));
    assert!(bits_per_frame(&queue) < 24.0, "{}", bits_per_frame(&queue));
}

#[test]
fn noise_costs_little_more_than_its_plain_bits() {
    let mut random = fastrand::Rng::with_seed(7);
    let noise = solo((0..500).map(|_| (random.u8(..), random.u32(..), random.u64(..))));
    assert!(bits_per_frame(&noise) < 104.0 * 1.06, "{}", bits_per_frame(&noise));
}

#[test]
fn a_scene_that_packs_to_almost_nothing_is_played() {
    let crowd: Vec<_> = (0..20_000).map(|id| (id, false)).collect();
    round_trip(&(0..3).map(|tick| (tick, crowd.clone())).collect());
    round_trip(&solo([vec![0u8; 100_000], vec![0; 100_001]]));
}

#[test]
fn memory_grows_with_the_index_alone() {
    let pattern = fleet(512);
    let peaks = |chunks: u64| {
        let record = |writer: &mut dyn io::Write| {
            let mut recorder = Recorder::new(writer).unwrap();
            for (tick, (_, ships)) in (0..chunks * 512).zip(pattern.iter().cycle()) {
                recorder.push(tick, pairs(ships)).unwrap();
            }
            recorder.finish().unwrap();
        };
        let mut file = Vec::new();
        record(&mut file);
        let play = || {
            let mut replay = open::<Ship>(&file).unwrap();
            while replay.next_frame().unwrap().is_some() {}
        };
        [allocation_counter::measure(|| record(&mut io::sink())), allocation_counter::measure(play)]
            .map(|usage| usage.bytes_max)
    };
    for (short, long) in peaks(2).into_iter().zip(peaks(20)) {
        assert!(long < short + 20 * 100, "{short} bytes, then {long}");
    }
}
