//! Sends each state as a message of its own, then each tick's states as one, and prints the costs.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Debug;
use std::hint::black_box;
use std::io::Write;
use std::time::Instant;

use pack_core::{
    Pack, decode, decode_delta, decode_into, encode, encode_delta, encode_delta_into, encode_into,
};

pub trait Entity: Pack + Clone + Debug + PartialEq {
    /// Its fields as they are in memory, with no padding.
    fn raw_bytes(&self) -> usize;
    fn position(&self) -> [f32; 3];
}

/// One entity's states, by tick.
pub type Track<T> = BTreeMap<u64, T>;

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
        let Some(mut sent_base) = track.values().next() else { continue };
        let mut received = decode::<T>(&encode(sent_base)?)?;
        for (i, state) in track.values().enumerate() {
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

    let frame = as_frames(tracks)?;

    let mut out = std::io::stdout().lock();
    writeln!(out, "{}", pack_core::layout::<T>())?;
    writeln!(out, "{source}: {} entities, {count} states\n", tracks.len())?;
    writeln!(out, "        bytes an entity  ns to encode  ns to decode")?;
    writeln!(out, "raw     {:15.2}", mean(|update| update.state.raw_bytes()))?;
    for (name, [bytes, encoding, decoding]) in
        [("packed", packed), ("delta", delta), ("frame", frame)]
    {
        writeln!(out, "{name:6}  {bytes:15.2}  {encoding:12.1}  {decoding:12.1}")?;
    }
    writeln!(out, "\ngreatest position error: {greatest_error:.4} on any axis")?;
    Ok(writeln!(out, "every round trip verified")?)
}

/// Sends all the states of a tick in one `Vec`. Returns the bytes, and the times to encode and
/// decode, for one entity.
fn as_frames<T: Entity>(tracks: &[Track<T>]) -> Result<[f64; 3], Box<dyn Error>> {
    let mut frames = BTreeMap::<u64, Vec<T>>::new();
    for (&tick, state) in tracks.iter().flatten() {
        frames.entry(tick).or_default().push(state.clone());
    }
    let (mut messages, mut received) = (vec![], Vec::<T>::new());
    for (tick, frame) in &frames {
        let (message, mut snapped) = (encode(frame)?, frame.clone());
        decode_into(&mut received, &message)?;
        pack_core::snap(&mut snapped);
        if received != snapped {
            return Err(format!("the frame of tick {tick} came back as {received:?}").into());
        }
        messages.push(message);
    }

    let frames: Vec<Vec<T>> = frames.into_values().collect();
    let bytes: usize = messages.iter().map(Vec::len).sum();
    let mut buffer = vec![0; bytes];
    let per_frame = [
        bytes as f64 / frames.len() as f64,
        nanos(&frames, |frame| encode_into(frame, &mut buffer)),
        nanos(&messages, |message| decode_into(&mut received, message)),
    ];
    let entities = frames.iter().map(Vec::len).sum::<usize>() as f64 / frames.len() as f64;
    Ok(per_frame.map(|cost| cost / entities))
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
