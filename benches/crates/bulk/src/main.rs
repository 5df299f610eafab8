//! The bulk format against bitcode, on large values with no attributes. Prints Markdown.
//!
//! `cargo run --release -p bench-bulk -- DATA_FOLDER [WORKLOAD…]`, where the workload `growth` is a
//! table of its own.

mod floats;
mod growth;
mod inventories;
mod logs;
mod updates;

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use pack_core::{Pack, bulk};

const BUDGET: Duration = Duration::from_millis(1500);

/// Declares types that both contenders can code.
macro_rules! records {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, pack_core::Pack, bitcode::Encode, bitcode::Decode)]
        $item
    )*};
}

pub(crate) use records;

/// pack's bytes and its bytes after zstd, over bitcode's; then its speeds over bitcode's.
type Ratios = [f64; 4];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (data, chosen) = arguments.split_first().ok_or("give the folder of the recordings")?;
    let data = Path::new(data);
    println!("{}.\n", harness::hardware());
    if chosen == ["growth"] {
        growth::report();
        return Ok(());
    }

    println!(
        "| Workload | bitcode, kB | pack, kB | Bytes | After zstd -3 | pack, µs | pack's speed |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut kinds = Vec::new();
    macro_rules! kind {
        ($($name:literal => $value:expr,)*) => {
            let mut rows = Vec::new();
            $(if chosen.is_empty() || chosen.iter().any(|name| name == $name) {
                rows.push(compare($name, &$value)?);
            })*
            kinds.extend((!rows.is_empty()).then(|| geometric_mean(&rows)));
        };
    }
    kind! {
        "server-log" => logs::game_server(20_000),
        "web-log" => logs::web_server(10_000),
    }
    kind! {
        "inventories" => inventories::played(1000),
        "random-inventories" => inventories::uniform(500),
    }
    kind! {
        "match" => updates::recorded(&data.join("rocket_league.csv"))?,
        "random-updates" => updates::uniform(1000),
    }
    kind! {
        "poses" => floats::poses(&data.join("mocap.csv"))?,
        "terrain" => floats::mesh(&data.join("terrain_undulating.obj"))?,
        "random-mesh" => floats::uniform(100_000),
    }
    let [bytes, compressed, encode, decode] = geometric_mean(&kinds);
    println!(
        "| Geometric mean of the four kinds | | | {bytes:.2} | {compressed:.2} | | {encode:.2}× / {decode:.2}× |"
    );
    Ok(())
}

fn geometric_mean(rows: &[Ratios]) -> Ratios {
    std::array::from_fn(|at| {
        (rows.iter().map(|row| row[at].ln()).sum::<f64>() / rows.len() as f64).exp()
    })
}

/// Each decoding makes a new value and drops it.
fn compare<T>(name: &str, value: &T) -> Result<Ratios, Box<dyn Error>>
where
    T: Pack + bitcode::Encode + bitcode::DecodeOwned + PartialEq,
{
    let (ours, theirs) = (bulk::encode(value)?, bitcode::encode(value));
    assert!(bulk::decode::<T>(&ours)? == *value && bitcode::decode::<T>(&theirs)? == *value);
    let [mut our_encoder, mut our_decoder] = [(); 2].map(|()| bulk::Buffer::new());
    let [mut their_encoder, mut their_decoder] = [(); 2].map(|()| bitcode::Buffer::new());
    let times = harness::race(
        BUDGET,
        &mut [
            &mut || _ = black_box(our_encoder.encode(black_box(value))),
            &mut || _ = black_box(their_encoder.encode(black_box(value))),
            &mut || drop(black_box(our_decoder.decode::<T>(black_box(&ours)))),
            &mut || drop(black_box(their_decoder.decode::<T>(black_box(&theirs)))),
        ],
    );
    let compressed = |bytes| zstd::bulk::compress(bytes, 3).map(|it| it.len() as f64);
    let [our_size, their_size] = [ours.len(), theirs.len()].map(|len| len as f64 / 1e3);
    let ratios @ [bytes, compressed, encode, decode] = [
        our_size / their_size,
        compressed(&ours)? / compressed(&theirs)?,
        times[1] / times[0],
        times[3] / times[2],
    ];
    println!(
        "| `{name}` | {their_size:.0} | {our_size:.0} | {bytes:.2} | {compressed:.2} | {:.0} / {:.0} | {encode:.2}× / {decode:.2}× |",
        times[0] / 1e3,
        times[2] / 1e3,
    );
    Ok(ratios)
}

/// A number below `bound`, of which each doubling is as likely as the one before.
fn skewed(random: &mut fastrand::Rng, bound: usize) -> usize {
    (((bound + 1) as f64).powf(random.f64()) as usize - 1).min(bound - 1)
}

/// So many made-up words.
fn vocabulary(random: &mut fastrand::Rng, count: usize) -> Vec<String> {
    (0..count).map(|_| (0..random.usize(3..14)).map(|_| random.lowercase()).collect()).collect()
}
