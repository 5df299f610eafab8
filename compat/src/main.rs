//! Times today's code against the release's, on the rows of a CSV of tracks. Prints Markdown.
//!
//! `.ci/compat run --release -- TRACKS.csv`, where the columns are `tick,entity,x,y,z` and perhaps
//! `qx,qy,qz,qw`.

use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Duration;

use harness::track::{self, Row};

const BUDGET: Duration = Duration::from_millis(800);

/// The entity of the `snapshot` example.
#[derive(Clone, Debug, PartialEq, pack_core::Pack, old_core::Pack)]
struct Body {
    #[pack(varint)]
    id: u64,
    #[delta(scale = 0.1)]
    position: [f32; 3],
    #[quant(rotation, bits = 32)]
    #[delta]
    rotation: Option<[f32; 4]>,
}

impl Body {
    fn new(row: &Row) -> Self {
        let rotation = Some(row.rotation).filter(|&rotation| rotation != [0.0; 4]);
        Self { id: row.id, position: row.position, rotation }
    }
}

/// A state, with the release's messages for it and the baselines of its delta.
struct Update {
    state: Body,
    whole: Vec<u8>,
    delta: Vec<u8>,
    sent_base: Body,
    received_base: Body,
}

/// All the states of a tick, and the release's message for them.
struct Frame {
    states: Vec<Body>,
    message: Vec<u8>,
}

/// Each entity's rows in turn, as in the example. Checks that today's code agrees on each.
fn updates(rows: &[Row]) -> Result<Vec<Update>, Box<dyn Error>> {
    let mut states: Vec<Body> = rows.iter().map(Body::new).collect();
    states.sort_by_key(|state| state.id);
    let mut updates = Vec::new();
    for track in states.chunk_by(|a, b| a.id == b.id) {
        for (base, state) in track[..1].iter().chain(track).zip(track) {
            let (whole, delta) = (old_core::encode(state)?, old_core::encode_delta(base, state)?);
            let received_base: Body = old_core::decode(&old_core::encode(base)?)?;
            let received: Body = old_core::decode(&whole)?;
            assert_eq!(pack_core::encode(state)?, whole);
            assert_eq!(pack_core::encode_delta(base, state)?, delta);
            assert_eq!(pack_core::decode::<Body>(&whole)?, received);
            assert_eq!(pack_core::decode_delta(&received_base, &delta)?, received);
            let (state, sent_base) = (state.clone(), base.clone());
            updates.push(Update { state, whole, delta, sent_base, received_base });
        }
    }
    Ok(updates)
}

fn frames(rows: &[Row]) -> Result<Vec<Frame>, Box<dyn Error>> {
    let frame = |rows: &[Row]| {
        let states: Vec<Body> = rows.iter().map(Body::new).collect();
        let message = old_core::encode(&states)?;
        assert_eq!(pack_core::encode(&states)?, message);
        assert_eq!(
            pack_core::decode::<Vec<Body>>(&message)?,
            old_core::decode::<Vec<Body>>(&message)?
        );
        Ok(Frame { states, message })
    };
    rows.chunk_by(|a, b| a.tick == b.tick).map(frame).collect()
}

fn run() -> Result<(), Box<dyn Error>> {
    let [path] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: compat TRACKS.csv".into());
    };
    let mut rows = track::read(path.as_ref()).map_err(|error| format!("{path}: {error}"))?;
    if rows.is_empty() {
        return Err(format!("{path}: there are no rows").into());
    }
    rows.sort_by_key(|row| row.tick);
    let (updates, frames) = (updates(&rows)?, frames(&rows)?);
    let room = frames.iter().map(|frame| frame.message.len()).fold(64, usize::max);

    println!("{}, {} rows in {} frames\n", harness::hardware(), rows.len(), frames.len());
    println!("| Call | Release, ns a row | Today, ns a row | Today's speed |\n|---|--:|--:|--:|");

    // Races the two crates' function of one name, each with a `scratch` of its own.
    macro_rules! race {
        ($name:literal, $items:ident, $start:expr, |$item:ident, $scratch:ident| $($call:tt)*) => {{
            let (mut old, mut new) = ($start, $start);
            let mut release = || for $item in &$items {
                let ($item, $scratch) = (black_box($item), &mut old);
                black_box(&old_core::$($call)*);
            };
            let mut today = || for $item in &$items {
                let ($item, $scratch) = (black_box($item), &mut new);
                black_box(&pack_core::$($call)*);
            };
            let times = harness::race(BUDGET, &mut [&mut release, &mut today]);
            let [release, today] = [times[0], times[1]].map(|time| time / rows.len() as f64);
            println!("| {} | {release:.1} | {today:.1} | {:.2}× |", $name, release / today);
        }};
    }
    let states: Vec<Body> = updates.iter().map(|update| update.state.clone()).collect();
    let messages: Vec<Vec<u8>> = updates.iter().map(|update| update.whole.clone()).collect();
    race!("`encode_into`", states, [0; 64], |state, buffer| encode_into(state, black_box(buffer)));
    race!("`decode`", messages, (), |message, _none| decode::<Body>(message));
    race!("`encode_delta_into`", updates, [0; 64], |u, buffer| encode_delta_into(
        &u.sent_base,
        &u.state,
        black_box(buffer)
    ));
    race!("`decode_delta`", updates, (), |u, _none| decode_delta(&u.received_base, &u.delta));
    race!("Frames, `encode_into`", frames, vec![0; 2 * room], |f, buffer| encode_into(
        &f.states, buffer
    ));
    race!("Frames, `decode_into`", frames, Vec::<Body>::new(), |f, target| decode_into(
        target, &f.message
    ));
    Ok(())
}

fn main() -> ExitCode {
    run()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
