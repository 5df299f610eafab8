use std::vec::Vec;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    Bit(Probability, bool),
    Direct(u64, u32),
}

fn random_steps(rng: &mut fastrand::Rng, most: usize) -> Vec<Step> {
    let len = rng.usize(..=most);
    let step = |_| match rng.u8(..8) {
        0 => {
            // Runs of ones make the long carries.
            let value = if rng.bool() { u64::MAX } else { rng.u64(..) };
            let count = rng.u32(..=64);
            Step::Direct(value.unbounded_shr(64 - count), count)
        }
        1 => Step::Bit(Probability::new([0, 1, u16::MAX][rng.usize(..3)]), rng.bool()),
        _ => {
            let parts = rng.u16(..);
            Step::Bit(Probability::new(parts), rng.u16(..) < parts)
        }
    };
    (0..len).map(step).collect()
}

fn run(coder: &mut impl Coder, steps: &[Step]) -> Vec<Step> {
    let step = |step: &Step| match *step {
        Step::Bit(probability, bit) => Step::Bit(probability, coder.bit(probability, bit)),
        Step::Direct(value, count) => Step::Direct(coder.direct(value, count), count),
    };
    steps.iter().map(step).collect()
}

fn encode(steps: &[Step]) -> Vec<u8> {
    let mut buffer = std::vec![0xAA; steps.len() * 9 + 1];
    let mut encoder = RangeEncoder::new(&mut buffer);
    run(&mut encoder, steps);
    let promised = encoder.byte_len();
    assert_eq!(encoder.finish().unwrap(), promised);
    assert!(buffer[promised..].iter().all(|&byte| byte == 0xAA));
    buffer[..promised].to_vec()
}

fn decode(bytes: &[u8], shape: &[Step]) -> crate::Result<Vec<Step>> {
    let mut decoder = RangeDecoder::new(bytes);
    let steps = run(&mut decoder, shape);
    decoder.finish().map(|()| steps)
}

#[test]
fn round_trips_within_a_bit_of_the_information() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2_000 {
        let steps = random_steps(&mut rng, 100);
        let bytes = encode(&steps);
        assert_eq!(decode(&bytes, &steps).unwrap(), steps);
        let cost = |step: &Step| match *step {
            Step::Bit(probability, bit) => u64::from(probability.cost(bit)),
            Step::Direct(_, count) => u64::from(count * COST_PER_BIT),
        };
        let bits = steps.iter().map(cost).sum::<u64>() as f64 / f64::from(COST_PER_BIT);
        assert!(bytes.len() as f64 <= ((bits + 1.01) / 8.0).ceil());
        let mut decoder = RangeDecoder::new(&bytes);
        run(&mut decoder, &steps);
        let spent = decoder.cost() as f64 / f64::from(COST_PER_BIT);
        assert!(spent < bits + 0.01 && bytes.len() as f64 >= spent / 8.0);
    }
}

#[test]
fn every_cut_and_every_added_byte_is_an_error() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..1_000 {
        let steps = random_steps(&mut rng, 40);
        let mut bytes = encode(&steps);
        for len in 0..bytes.len() {
            assert!(decode(&bytes[..len], &steps).is_err());
        }
        for extra in [0, rng.u8(..), 0xFF] {
            bytes.push(extra);
            assert!(decode(&bytes, &steps).is_err());
        }
    }
}

#[test]
fn only_the_encoders_own_bytes_are_accepted() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut accepted = 0;
    for _ in 0..20_000 {
        let shape = random_steps(&mut rng, 6);
        let byte = |_| if rng.bool() { 0xFF } else { rng.u8(..) };
        let bytes: Vec<u8> = (0..encode(&shape).len()).map(byte).collect();
        if let Ok(steps) = decode(&bytes, &shape) {
            assert_eq!(encode(&steps), bytes);
            accepted += 1;
        }
    }
    assert!(accepted > 100);
}

#[test]
fn rollback_leaves_no_trace_even_after_overflow() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..2_000 {
        let mut buffer = std::vec![0; rng.usize(1..60)];
        let mut encoder = RangeEncoder::new(&mut buffer);
        let mut kept = Vec::new();
        for _ in 0..20 {
            let (checkpoint, steps) = (encoder.checkpoint(), random_steps(&mut rng, 12));
            run(&mut encoder, &steps);
            if encoder.fits() && rng.bool() {
                kept.extend(steps);
            } else {
                encoder.rollback(checkpoint);
            }
        }
        let len = encoder.finish().unwrap();
        assert_eq!(buffer[..len], encode(&kept));
    }
}

#[test]
fn a_small_buffer_is_an_error_with_the_size_needed() {
    let mut buffer = [0; 7];
    let mut encoder = RangeEncoder::new(&mut buffer);
    encoder.encode_direct(0, 60);
    let cause = crate::Cause::BufferTooSmall { needed: 8 };
    assert_eq!(encoder.finish(), Err(cause.into()));
}

#[test]
fn adaptive_follows_the_source_and_stays_codable() {
    for bit in [false, true] {
        let mut model = Adaptive::NEW;
        (0..10_000).for_each(|_| model.update(bit));
        assert!(model.probability().cost(bit) < COST_PER_BIT / 100);
        assert!(model.probability().cost(!bit) <= 16 * COST_PER_BIT);
    }
    assert_eq!(Probability::from_counts(0, 0), Probability::EVEN);
    assert_eq!(Probability::from_counts(0, u64::MAX).get(), u16::MAX);
    assert_eq!(Probability::from_counts(u64::MAX, 0).get(), 1);
}
