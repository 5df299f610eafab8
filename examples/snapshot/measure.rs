//! Sends each state as a message of its own, and prints what that costs.

use std::error::Error;
use std::fmt::Debug;
use std::hint::black_box;
use std::io::Write;
use std::time::Instant;

use pack_core::{Pack, decode, decode_delta, encode, encode_delta, encode_delta_into, encode_into};

pub trait Entity: Pack + Clone + Debug + PartialEq {
    /// Its fields as they are in memory, with no padding.
    fn raw_bytes(&self) -> usize;
    fn position(&self) -> [f32; 3];
}

/// One entity's states, in order.
pub type Track<T> = Vec<T>;

/// A state, with its messages and the baselines of its delta.
struct Update<'a, T> {
    state: &'a T,
    is_first: bool,
    whole: Vec<u8>,
    delta: Vec<u8>,
    sent_base: &'a T,
    received_base: T,
}

pub fn report<T: Entity>(source: &str, tracks: &[Track<T>]) -> Result<(), Box<dyn Error>> {
    let (mut updates, mut greatest_error) = (vec![], 0f32);
    for track in tracks {
        // The receiver gets the first state whole, and from then on only deltas.
        let (mut sent_base, mut received) = (&track[0], decode::<T>(&encode(&track[0])?)?);
        for (i, state) in track.iter().enumerate() {
            let (whole, delta) = (encode(state)?, encode_delta(sent_base, state)?);
            let next = decode_delta(&received, &delta)?;
            let mut snapped = state.clone();
            pack_core::snap(&mut snapped);
            if next != snapped || decode::<T>(&whole)? != snapped {
                return Err(format!("{state:?} came back as {next:?}").into());
            }
            let errors =
                state.position().into_iter().zip(next.position()).map(|(a, b)| (a - b).abs());
            greatest_error = errors.fold(greatest_error, f32::max);
            let received_base = std::mem::replace(&mut received, next);
            updates.push(Update {
                state,
                is_first: i == 0,
                whole,
                delta,
                sent_base,
                received_base,
            });
            sent_base = state;
        }
    }

    let count = updates.len() as f64;
    let mean = |bytes: fn(&Update<'_, T>) -> usize| {
        updates.iter().map(bytes).sum::<usize>() as f64 / count
    };
    let mut buffer = [0; 64];
    let packed = [
        mean(|update| update.whole.len()),
        nanos(&updates, |update| encode_into(update.state, &mut buffer)),
        nanos(&updates, |update| decode::<T>(&update.whole)),
    ];
    let delta = [
        mean(|update| if update.is_first { update.whole.len() } else { update.delta.len() }),
        nanos(&updates, |update| encode_delta_into(update.sent_base, update.state, &mut buffer)),
        nanos(&updates, |update| decode_delta(&update.received_base, &update.delta)),
    ];

    let mut out = std::io::stdout().lock();
    writeln!(out, "{}", pack_core::layout::<T>())?;
    writeln!(out, "{source}: {} entities, {count} states\n", tracks.len())?;
    writeln!(out, "        bytes an entity  ns to encode  ns to decode")?;
    writeln!(out, "raw     {:15.2}", mean(|update| update.state.raw_bytes()))?;
    for (name, [bytes, encoding, decoding]) in [("packed", packed), ("delta", delta)] {
        writeln!(out, "{name:6}  {bytes:15.2}  {encoding:12.1}  {decoding:12.1}")?;
    }
    writeln!(out, "\ngreatest position error: {greatest_error:.4} on any axis")?;
    Ok(writeln!(out, "every round trip verified")?)
}

/// The time of one call, in the fastest of a few passes.
fn nanos<U, R>(updates: &[U], mut call: impl FnMut(&U) -> R) -> f64 {
    let pass = |_| {
        let start = Instant::now();
        updates.iter().for_each(|update| _ = black_box(&call(black_box(update))));
        start.elapsed().as_nanos() as f64 / updates.len() as f64
    };
    (0..7).map(pass).fold(f64::INFINITY, f64::min)
}
