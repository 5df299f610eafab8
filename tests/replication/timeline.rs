//! `Timeline`: what a client draws, and when.

use std::time::Duration;

use fastrand::Rng;
use pack_core::Pack;
use pack_stream::Timeline;

use crate::network::{Network, Weather};
use crate::support::{Body, Session, circlers};

const RATE: f64 = 50.0;

fn seconds(ticks: f64) -> Duration {
    Duration::from_secs_f64(ticks / RATE)
}

/// Plays lossless ticks up to `last`, with a packet for every `every`th of them.
fn play<T: Pack + Clone + std::fmt::Debug + PartialEq>(
    mut timeline: Timeline<T>,
    every: u64,
    last: u64,
    world: impl Fn(u64) -> Vec<(u64, T)>,
) -> Timeline<T> {
    let mut session = Session::new([]);
    for tick in 1..=last {
        session.world = world(tick).into_iter().collect();
        if tick % every == 0 {
            session.round_trip();
            timeline.observe(&session.receiver);
        } else {
            session.push();
        }
    }
    timeline
}

#[test]
fn a_velocity_gives_a_cubic_curve() {
    #[derive(Clone, Debug, PartialEq, Pack)]
    struct Ball {
        #[pack(velocity = velocity)]
        height: f64,
        velocity: f64,
        linear: f64,
    }
    let ball = |tick: f64| {
        let t = tick / RATE;
        Ball { height: t.powi(3) - t, velocity: 3.0 * t * t - 1.0, linear: t.powi(3) - t }
    };
    let timeline = play(Timeline::new(RATE), 10, 100, |tick| vec![(1, ball(tick as f64))]);
    for tick in [12.5, 55.0, 97.25] {
        let (drawn, real) = (timeline.at(1, tick).unwrap(), ball(tick));
        assert!((drawn.height - real.height).abs() < 1e-12, "{drawn:?}");
        assert!((drawn.linear - real.linear).abs() > 1e-3);
    }
}

#[test]
fn an_entity_appears_and_vanishes_at_its_own_tick() {
    let alive = |tick| (15..27).contains(&tick) || tick >= 35;
    let timeline = play(Timeline::new(RATE), 5, 50, |tick| {
        Vec::from_iter(alive(tick).then_some((1, tick as f32)))
    });
    for quarter in 0..200 {
        let tick = f64::from(quarter) / 4.0;
        assert_eq!(timeline.at(1, tick).is_some(), alive(tick as u64), "{tick}");
        assert_eq!(timeline.entities_at(tick).count(), usize::from(alive(tick as u64)));
    }
    // Nothing glides from one life to the next.
    assert_eq!([20.5, 26.9, 35.0].map(|tick| timeline.at(1, tick)), [20.5, 25.0, 35.0].map(Some));
}

#[test]
fn a_rest_ends_on_time_though_every_packet_is_full() {
    let (mut session, mut timeline) = (Session::new(circlers(300)), Timeline::new(RATE));
    session.budget = 200;
    for tick in 1..=160 {
        session.circle();
        session.world.insert(7, Body::at((tick - 150).max(0) as f32));
        session.ranked_round_trip(|id| if id == 7 { 1000.0 } else { 1.0 });
        timeline.observe(&session.receiver);
    }
    assert_eq!(session.receiver.complete_tick(), None);
    let x = |tick| timeline.at(7, tick).unwrap().position[0];
    assert_eq!([100.0, 150.0, 150.5, 155.0].map(x), [0.0, 0.0, 0.5, 5.0]);
}

#[test]
fn past_the_newest_value_it_holds_or_extrapolates_up_to_its_limit() {
    let world = |tick: u64| vec![(1, tick as f32), (2, tick.min(10) as f32)];
    let held = play(Timeline::new(RATE), 2, 20, world);
    assert_eq!(held.at(1, 23.0), Some(20.0));
    let ahead = play(Timeline::new(RATE).extrapolate(seconds(5.0)), 2, 20, world);
    assert_eq!([23.0, 99.0].map(|tick| ahead.at(1, tick)), [Some(23.0), Some(25.0)]);
    assert_eq!(ahead.at(2, 23.0), Some(10.0));
}

#[test]
fn it_stays_on_the_path_under_loss_and_reordering() {
    let (random, weather) =
        (&mut Rng::with_seed(3), Weather { loss: 0.2, duplication: 0.1, delay: (2, 6) });
    let (mut down, mut up) = (Network::new(weather), Network::new(weather));
    let (mut session, mut timeline) = (Session::new([]), Timeline::new(RATE));
    // Each moves at a metre a tick for 60 ticks, and then rests for 60.
    let path = |id: u64, tick: f64| {
        let tick = tick + 13.0 * id as f64;
        ((tick / 120.0).floor() * 60.0 + (tick % 120.0).min(60.0)) as f32
    };
    let (mut exact, mut drawn) = (0, 0);
    for tick in 1..1000 {
        session.world = (0..9).map(|id| (id, path(id, f64::from(tick)))).collect();
        down.send(random, session.packet());
        for packet in down.advance() {
            session.receiver.read(&packet).unwrap();
            timeline.observe(&session.receiver);
        }
        up.send(random, session.receiver.ack());
        up.advance().into_iter().for_each(|ack| _ = session.sender.ack(ack));
        let past = f64::from(tick) - 20.5;
        for (id, x) in timeline.entities_at(past).filter(|_| tick > 50) {
            // A corner is cut only by as much as was lost round it.
            assert!((x - path(id, past)).abs() < 3.0, "{id} at {past}: {x}");
            (exact, drawn) = (exact + usize::from((x - path(id, past)).abs() < 1e-3), drawn + 1);
        }
    }
    assert!(drawn == 949 * 9 && exact > drawn * 95 / 100, "{exact} of {drawn}");
}

#[test]
fn it_catches_up_after_packets_that_it_did_not_observe() {
    let (mut session, mut timeline) = (Session::new([(1, 0.0f32), (2, 0.0)]), Timeline::new(RATE));
    session.round_trip();
    timeline.observe(&session.receiver);
    for x in [1.0, 2.0] {
        session.world = [(1, x), (3, x)].into();
        session.round_trip();
    }
    timeline.observe(&session.receiver);
    timeline.observe(&session.receiver);
    assert_eq!([1, 2, 3].map(|id| timeline.at(id, 1.0)), [Some(0.0), Some(0.0), None]);
    assert_eq!([1, 2, 3].map(|id| timeline.at(id, 3.0)), [Some(2.0), None, Some(2.0)]);
}

#[test]
fn it_starts_over_with_the_server() {
    let mut timeline = play(Timeline::new(RATE), 1, 50, |tick| vec![(1, tick as f32)]);
    let mut session = Session::new([(2, 5.0)]);
    session.round_trip();
    timeline.observe(&session.receiver);
    assert_eq!([1, 2].map(|id| timeline.at(id, 40.0)), [None, Some(5.0)]);
}

#[test]
fn its_memory_follows_its_history_and_not_the_length_of_the_game() {
    let held = |ticks| {
        let churning =
            |tick: u64| Vec::from_iter((tick..tick + 20).chain([0]).map(|id| (id, tick as f32)));
        let mut timeline = None;
        let heap = allocation_counter::measure(|| {
            timeline = Some(play(Timeline::new(RATE).history(seconds(25.0)), 1, ticks, churning))
        });
        assert_eq!(timeline.unwrap().at(0, ticks as f64 - 25.0), Some(ticks as f32 - 25.0));
        heap.bytes_current
    };
    assert!(held(3000) < held(300) * 5 / 4);
}

/// Feeds a packet for each tick, which takes `delay` ticks. Returns how far each tick's drawn time is
/// behind the server, and how often it stood still.
fn draw(ticks: u64, mut delay: impl FnMut(u64) -> f64) -> (Vec<f64>, usize) {
    let (mut session, mut timeline) = (Session::new([(1, 0u8)]), Timeline::new(RATE));
    let (mut on_the_way, mut lags, mut last, mut stalls) = (Vec::new(), Vec::new(), f64::MIN, 0);
    assert_eq!(timeline.tick_to_draw(Duration::ZERO), None);
    for tick in 1..=ticks {
        // The client's clock has nothing to do with the server's.
        let now = tick as f64 + 1e4;
        on_the_way.push((now + delay(tick), session.packet()));
        on_the_way.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (arrival, packet) in on_the_way.extract_if(.., |(arrival, _)| *arrival <= now) {
            session.receiver.read(&packet).unwrap();
            session.sender.ack(session.receiver.ack());
            timeline.observe_at(&session.receiver, seconds(arrival));
        }
        let drawn = timeline.tick_to_draw(seconds(now)).unwrap_or(f64::MIN);
        assert!(drawn >= last && drawn <= session.receiver.tick().unwrap_or(0) as f64);
        stalls += usize::from(drawn - last < 0.5 && tick > 100);
        last = drawn;
        lags.push(tick as f64 - drawn);
    }
    (lags, stalls)
}

#[test]
fn the_delay_follows_the_jitter_and_time_never_runs_backwards() {
    let mut random = Rng::with_seed(1);
    let (lags, stalls) =
        draw(2000, |tick| 3.0 + if (500..1000).contains(&tick) { 6.0 * random.f64() } else { 0.0 });
    assert!(
        (4.0..4.5).contains(&lags[490]) && (4.0..4.5).contains(&lags[1999]),
        "{} {}",
        lags[490],
        lags[1999]
    );
    assert!((7.0..10.5).contains(&lags[990]), "{}", lags[990]);
    assert!(stalls < 25, "{stalls}");
}

#[test]
fn the_delay_recovers_from_an_outage_and_follows_a_drifting_clock() {
    let (lags, _) = draw(700, |tick| if (200..400).contains(&tick) { f64::INFINITY } else { 3.0 });
    assert!(lags[399] > 190.0 && lags[410] < 6.0 && lags[699] < 4.5, "{} {}", lags[410], lags[699]);
    let (lags, stalls) = draw(2000, |tick| 3.0 + tick as f64 / 500.0);
    assert!((7.5..9.0).contains(&lags[1999]) && stalls == 0, "{} {stalls}", lags[1999]);
}
