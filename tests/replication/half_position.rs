//! Half-float position deltas, beside the rule of Unity's Netcode for GameObjects.

use fastrand::Rng;
use pack_core::half_position::{
    Delivery, HalfPositionReceiver, HalfPositionSender, HalfPositionUpdate,
};
use pack_core::{Cause, Pack};

use crate::damage::survives;
use crate::network::{Network, Weather};
use crate::support::snapped;

/// An object that travels 5 to 120 m along one axis, within 1 km of the origin, and then rests.
fn journey(random: &mut Rng) -> Vec<f32> {
    let (start, distance) = ((random.f32() - 0.5) * 1700.0, 5.0 + random.f32() * 115.0);
    let (ticks, sign) = (random.usize(40..200), if random.bool() { 1.0 } else { -1.0 });
    let eased = |tick: usize| 1.0 - (1.0 - tick.min(ticks) as f32 / ticks as f32).powi(2);
    (0..ticks + 30).map(|tick| start + sign * distance * eased(tick)).collect()
}

fn over_the_wire(update: HalfPositionUpdate) -> HalfPositionUpdate {
    pack_core::decode(&pack_core::encode(&update).unwrap()).unwrap()
}

fn ours(delivery: Delivery, path: &[f32]) -> Vec<f32> {
    let (mut sender, mut receiver) =
        (HalfPositionSender::new(delivery), HalfPositionReceiver::new());
    let follow = |&x: &f32| {
        assert_eq!(receiver.apply(&over_the_wire(sender.update([1.0, x, -x]).unwrap())), Ok(true));
        let [one, x, negated] = receiver.position().unwrap();
        assert_eq!([one, negated], [1.0, -x]);
        x
    };
    path.iter().map(follow).collect()
}

/// Sends `half(position − base + carried loss)`. The fix folds at 2 and not 64, and carries the loss
/// only while the axis moves by at least one half-float step.
fn unity(fixed: bool, path: &[f32]) -> Vec<f32> {
    #[derive(Clone, Pack)]
    struct Half(#[quant(half)] f32);

    let (mut base, mut last, mut loss) = (path[0], path[0], 0.0);
    let follow = |&x: &f32| {
        let step = (x - base).abs().log2().floor().max(-14.0).exp2() / 1024.0;
        let carried = if fixed && (x - last).abs() < step { 0.0 } else { loss };
        let wanted = x - base + carried;
        let sent = snapped(&Half(wanted)).0;
        let received = base + sent;
        (last, loss) = (x, wanted - sent);
        if sent.abs() >= if fixed { 2.0 } else { 64.0 } {
            base = received;
        }
        received
    };
    path.iter().map(follow).collect()
}

/// Of 300 journeys, those with a step against the motion or at rest; and the greatest error.
fn faults(follow: impl Fn(&[f32]) -> Vec<f32>) -> (usize, f32) {
    let (mut random, mut faulty, mut error) = (Rng::with_seed(2), 0, 0f32);
    for _ in 0..300 {
        let path = journey(&mut random);
        let received = follow(&path);
        let wrong = |(path, received): (&[f32], &[f32])| {
            received[1] != received[0] && (path[1] - path[0]) * (received[1] - received[0]) <= 0.0
        };
        faulty += usize::from(path.windows(2).zip(received.windows(2)).any(wrong));
        error = path.iter().zip(received).map(|(a, b)| (a - b).abs()).fold(error, f32::max);
    }
    (faulty, error)
}

#[test]
fn it_never_steps_back_or_moves_at_rest_and_errs_by_under_half_a_millimetre() {
    for delivery in [Delivery::Reliable, Delivery::Unreliable] {
        let (faulty, error) = faults(|path| ours(delivery, path));
        assert!(faulty == 0 && error < 0.0005, "{faulty}, {error}");
    }
    assert_eq!(
        ours(Delivery::Reliable, &[0.0, 1.5004, 1.5102, 1.5102])[1..],
        [1.5, 1.509_765_6, 1.509_765_6]
    );
}

#[test]
fn the_same_check_catches_the_carried_loss_before_and_after_its_fix() {
    let (before, after) = (faults(|path| unity(false, path)), faults(|path| unity(true, path)));
    assert!(before.0 > 200 && before.1 > 0.01, "{before:?}");
    assert!(after.0 > 0 && after.0 < before.0 && after.1 > 0.0005, "{after:?}");
    assert_eq!(unity(true, &[0.0, 1.5004, 1.5102, 1.5102])[1..], [1.5, 1.510_742_2, 1.509_765_6]);
}

#[test]
fn a_jump_or_an_unreliable_fold_sends_the_base_in_full() {
    let fulls = |delivery| {
        let mut sender = HalfPositionSender::new(delivery);
        [0.0, 1.5, 2.5, 3.0, 50.0, 50.0].map(|x| sender.update([x, 0.0, 0.0]).unwrap().is_full())
    };
    assert_eq!(fulls(Delivery::Reliable), [true, false, false, false, true, false]);
    assert_eq!(fulls(Delivery::Unreliable), [true, false, true, false, true, false]);
}

#[test]
fn under_loss_it_holds_only_true_positions_in_order() {
    let mut random = Rng::with_seed(9);
    for _ in 0..100 {
        let (mut sender, mut receiver) =
            (HalfPositionSender::new(Delivery::Unreliable), HalfPositionReceiver::new());
        let mut network = Network::new(Weather { loss: 0.5, duplication: 0.2, delay: (1, 8) });
        let (path, mut newest) = (journey(&mut random), None);
        for (tick, &x) in path.iter().enumerate() {
            if tick + 20 == path.len() {
                network.weather = Weather::CLEAR;
            }
            network.send(&mut random, (tick, over_the_wire(sender.update([x; 3]).unwrap())));
            for (tick, update) in network.advance() {
                if receiver.apply(&update).unwrap() {
                    assert!(newest.replace(tick) < Some(tick));
                    assert!((receiver.position().unwrap()[0] - path[tick]).abs() < 0.0005);
                }
            }
        }
        assert_eq!(newest, Some(path.len() - 1));
    }
}

#[test]
fn bad_positions_and_bad_updates_are_errors() {
    let mut sender = HalfPositionSender::new(Delivery::Reliable);
    for x in [f32::NAN, f32::INFINITY, 3e6] {
        assert!(sender.update([0.0, x, 0.0]).is_err());
    }
    let [full, offset] = [1.0, 1.5].map(|x| sender.update([x; 3]).unwrap());
    let mut receiver = HalfPositionReceiver::new();
    assert_eq!(receiver.apply(&offset).unwrap_err().cause(), Cause::WrongBaseline);
    sender.send_full();
    assert!(sender.update([1.5; 3]).unwrap().is_full());

    let (mut random, mut refused) = (Rng::with_seed(1), 0);
    receiver.apply(&full).unwrap();
    for _ in 0..5000 {
        let bytes: Vec<_> = (0..random.usize(5..20)).map(|_| random.u8(..)).collect();
        let Ok(update) = pack_core::decode(&bytes) else { continue };
        let before = receiver.position();
        if receiver.apply(&update) != Ok(true) {
            assert_eq!(receiver.position(), before);
            refused += 1;
        }
    }
    assert!(refused > 20);
}

#[test]
fn a_cut_or_flipped_update_is_refused_or_gives_a_position_that_can_be_sent() {
    for delivery in [Delivery::Reliable, Delivery::Unreliable] {
        let (mut sender, mut receiver) =
            (HalfPositionSender::new(delivery), HalfPositionReceiver::new());
        for x in [500.0, 501.5, 502.5, 2_097_000.0, 2_097_001.0] {
            let update = sender.update([x, 2.0, -x]).unwrap();
            survives(&pack_core::encode(&update).unwrap(), 0, |bytes| {
                let Ok(update) = pack_core::decode(bytes) else { return false };
                let mut copy = receiver.clone();
                match copy.apply(&update) {
                    Ok(true) => assert!(sender.clone().update(copy.position().unwrap()).is_ok()),
                    _ => assert_eq!(copy.position(), receiver.position()),
                }
                true
            });
            receiver.apply(&update).unwrap();
        }
    }
}

#[test]
fn the_receiver_takes_no_position_that_a_sender_would_refuse() {
    #[derive(Pack)]
    struct Base(#[pack(varint)] [i32; 3]);
    #[derive(Pack)]
    struct Full(Option<()>, Option<Option<Base>>, #[pack(bits = 15)] [u16; 3]);
    const ONE_METRE: u16 = 0x3c00;

    let receive = |steps, offset| {
        let full = Full(None, Some(Some(Base([0, steps, 0]))), [0, offset, 0]);
        let mut receiver = HalfPositionReceiver::new();
        receiver.apply(&pack_core::decode(&pack_core::encode(&full)?)?)?;
        Ok::<_, pack_core::Error>(receiver.position().unwrap())
    };
    // From 2³¹ − 64 up, the steps round to 2³¹ as an f32.
    for (steps, metres) in [(i32::MAX - 64, 2_097_152.0 - 0.125), (i32::MIN, -2_097_152.0)] {
        assert_eq!(receive(steps, 0), Ok([0.0, metres, 0.0]));
        HalfPositionSender::new(Delivery::Reliable).update([0.0, metres, 0.0]).unwrap();
    }
    for (steps, offset) in [(i32::MAX - 63, 0), (i32::MAX, 0), (i32::MAX - 1024, ONE_METRE)] {
        assert_eq!(receive(steps, offset).unwrap_err().cause(), Cause::InvalidCode);
    }
}
