//! The size and the speed of replays.
//!
//! - `sizes DIR`, `keyframes DIR`, `speed DIR`: the tracks in a folder.
//! - `length`: a made-up scene, and the same ten times as long.

mod length;
mod peers;
mod track;

use std::hint::black_box;
use std::io::Cursor;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use pack_core::Pack;
use pack_stream::{DynamicReplay, RecorderOptions, Replay};

use peers::Codes;
use track::{Body, Frames, Point, Pose, Pose29, Row};

#[derive(Clone, Copy)]
enum Table {
    Sizes,
    Keyframes,
    Speed,
}

/// Prints a row, and returns its ratio to the peers.
type Measure = fn(Table, &[Row]) -> f64;

const TRACKS: [(&str, Measure); 5] = [
    ("rocket_league", measure::<Pose<1>, Pose29<1>>),
    ("crowd", measure::<Point<1000>, Point<1000>>),
    ("football", measure::<Point<100>, Point<100>>),
    ("mocap", measure::<Pose<1000>, Pose29<1000>>),
    ("camera_pose", measure::<Pose<1000>, Pose29<1000>>),
];
const KEYFRAME_INTERVALS: [u64; 5] = [2048, 512, 128, 32, 1];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (table, folder) = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["sizes", folder] => (Table::Sizes, folder),
        ["keyframes", folder] => (Table::Keyframes, folder),
        ["speed", folder] => (Table::Speed, folder),
        [] | ["length"] => {
            length::run();
            return ExitCode::SUCCESS;
        }
        _ => {
            eprintln!("usage: bench-replay [length | sizes DIR | keyframes DIR | speed DIR]");
            return ExitCode::FAILURE;
        }
    };
    heading(&match table {
        Table::Sizes => "Track | pack | xz -6 | pco | pack ÷ the better | bitcode + zstd -19 | pack, 29-bit `rotation`".into(),
        Table::Keyframes => format!("Track | {}", KEYFRAME_INTERVALS.map(|frames| frames.to_string()).join(" | ")),
        Table::Speed => "Track | Record, ms | xz -6, ms | Times faster | Play, million updates/s | Slowest seek, ms".into(),
    });
    let mut product = 1.0;
    for (name, measure) in TRACKS {
        let path = Path::new(folder).join(name).with_extension("csv");
        match track::read(&path) {
            Ok(rows) => {
                print!("| {name} |");
                product *= measure(table, &rows);
            }
            Err(error) => {
                eprintln!("{}: {error}", path.display());
                return ExitCode::FAILURE;
            }
        }
    }
    println!("\nGeometric mean of the ratios: {:.3}", product.powf(1.0 / TRACKS.len() as f64));
    ExitCode::SUCCESS
}

fn heading(columns: &str) {
    println!(
        "{}\n\n| {columns} |\n|{}",
        harness::hardware(),
        "---|".repeat(columns.split('|').count())
    );
}

fn measure<T: Body, Smaller: Body>(table: Table, rows: &[Row]) -> f64 {
    match table {
        Table::Sizes => sizes::<T, Smaller>(rows),
        Table::Keyframes => keyframes::<T>(rows),
        Table::Speed => speed::<T>(rows),
    }
}

fn sizes<T: Body, Smaller: Body>(rows: &[Row]) -> f64 {
    let ours = Frames::<T>::of(rows).checked_replay(RecorderOptions::new()).len();
    let smaller = Frames::<Smaller>::of(rows).checked_replay(RecorderOptions::new()).len();
    let codes = Codes::of::<T>(rows);
    let (xz, pco) = (peers::xz(&codes.differenced_bytes()).len(), codes.pco_len());
    let ratio = ours as f64 / xz.min(pco) as f64;
    println!(" {ours} | {xz} | {pco} | {ratio:.3} | {} | {smaller} |", codes.bitcode_zstd_len());
    ratio
}

/// The ratio is that of the default size to the size with the fewest keyframes.
fn keyframes<T: Body>(rows: &[Row]) -> f64 {
    let frames = Frames::<T>::of(rows);
    let len =
        |interval| frames.checked_replay(RecorderOptions::new().keyframe_interval(interval)).len();
    let lens = KEYFRAME_INTERVALS.map(len);
    println!(" {} |", lens.map(|len| len.to_string()).join(" | "));
    lens[1] as f64 / lens[0] as f64
}

fn speed<T: Body>(rows: &[Row]) -> f64 {
    let frames = Frames::<T>::of(rows);
    let file = frames.checked_replay(RecorderOptions::new());
    let columns = Codes::of::<T>(rows).differenced_bytes();
    let updates = DynamicReplay::open(Cursor::new(&file)).unwrap().survey().unwrap().updates;
    let mut replay = Replay::<T, _>::open(Cursor::new(&file)).unwrap();
    let largest = replay.chunks().iter().max_by_key(|chunk| chunk.bytes().count()).unwrap().ticks();
    let times = harness::race(
        Duration::from_secs(1),
        &mut [
            &mut || drop(black_box(frames.record(Vec::new(), RecorderOptions::new()))),
            &mut || drop(black_box(peers::xz(&columns))),
            &mut || play::<T>(&file),
            &mut || {
                [largest.start(), largest.end()]
                    .into_iter()
                    .for_each(|&tick| replay.seek(tick).unwrap())
            },
        ],
    );
    let [record, xz, play, seek] = [0, 1, 2, 3].map(|i| times[i] / 1e6);
    println!(
        " {record:.1} | {xz:.1} | {:.1} | {:.1} | {seek:.1} |",
        xz / record,
        updates as f64 / play / 1e3
    );
    xz / record
}

fn play<T: Pack>(file: &[u8]) {
    let mut replay = Replay::<T, _>::open(Cursor::new(file)).unwrap();
    while let Some(frame) = replay.next_frame().unwrap() {
        black_box(frame);
    }
}
