//! pack against bitcode and postcard, on the kinds of struct that games send. Prints Markdown.
//!
//! `cargo run --release -p bench-shapes -- [SHAPE…]`

mod fixed;
mod option;
mod rotation;
mod scale;
mod smallest_three;
mod text;

use std::process::ExitCode;
use std::time::Duration;

use contest::contender::{Codec, Contender, Message};
use contest::ours::{PackBulk, PackMany, PackOne};
use contest::rivals::{Bitcode, Postcard, quantized_bitcode};
use contest::senders::{One, Quantize, Whole};
use contest::table::{Row, Table, figure};
use fastrand::Rng;
use pack_core::Pack;

/// Too many for a branch predictor to learn.
const RECORDS: usize = 10_000;
const BUDGET: Duration = Duration::from_millis(650);

/// Measures a shape, and prints its rows under the given name.
type Shape = fn(&str);

const SHAPES: &[(&str, Shape)] = &[
    ("fixed", |name| quantized(name, fixed::Vehicle::sample)),
    ("three", |name| quantized(name, rotation::Three::sample)),
    ("rotation", |name| quantized(name, rotation::Rotation::sample)),
    ("scale", |name| quantized(name, scale::Unit::sample)),
    ("option", |name| quantized(name, option::Turret::sample)),
    ("text", text),
    ("readme", |name| quantized(name, scale::Player::sample)),
];

fn main() -> ExitCode {
    let names: Vec<&str> = SHAPES.iter().map(|&(name, _)| name).collect();
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("error: `{unknown}` is none of {}", names.join(", "));
        return ExitCode::from(2);
    }

    println!("{}. Times are ns a record, to encode / decode.\n", harness::hardware());
    println!(
        "| Shape | Records | Peer | Bytes, pack / peer | pack, ns | Peer, ns | pack's speed |"
    );
    println!("|---|--:|---|--:|--:|--:|--:|");
    for (name, run) in SHAPES {
        if chosen.is_empty() || chosen.iter().any(|choice| choice == name) {
            run(name);
        }
    }
    ExitCode::SUCCESS
}

fn quantized<R: Pack + Quantize + Message>(name: &str, sample: fn(&mut Rng) -> R)
where
    Bitcode: Whole<R::Codes>,
    Postcard: Codec<R::Codes>,
{
    let batch = [records(sample)];
    let single = Contender::new("postcard q", &batch[0], One::<Postcard>::default());
    compare(name, &batch, quantized_bitcode(&batch), single);
    let mut bulk = quantized_bitcode(&batch);
    bulk.insert(0, Contender::new("pack", &batch, PackBulk::default()));
    print_rows(name, "10,000 in bulk", bulk);
}

fn text(name: &str) {
    let batch = [records(text::Profile::sample)];
    let single = Contender::new("postcard", &batch[0], Postcard::default());
    compare(name, &batch, text::batched(&batch), single);
}

fn records<R>(sample: fn(&mut Rng) -> R) -> Vec<R> {
    let mut random = Rng::with_seed(1);
    (0..RECORDS).map(|_| sample(&mut random)).collect()
}

fn compare<'a, R: Pack + Message>(
    name: &str,
    batch: &'a [Vec<R>; 1],
    mut batched: Vec<Contender<'a>>,
    single: Contender<'a>,
) {
    batched.insert(0, Contender::new("pack", batch, PackMany::default()));
    print_rows(name, "10,000", batched);
    print_rows(name, "1", vec![Contender::new("pack", &batch[0], PackOne::default()), single]);
}

/// Prints a row for each peer. The first contender is pack.
fn print_rows(shape: &str, records: &str, contenders: Vec<Contender<'_>>) {
    let Table(rows) = Table::measure(contenders, RECORDS, BUDGET);
    let times = |row: &Row| format!("{} / {}", figure(row.encode), figure(row.decode));
    let ours = &rows[0];
    for peer in &rows[1..] {
        println!(
            "| `{shape}` | {records} | {} | {:.2} / {:.2} | {} | {} | {:.2}× / {:.2}× |",
            peer.name,
            ours.bytes,
            peer.bytes,
            times(ours),
            times(peer),
            peer.encode / ours.encode,
            peer.decode / ours.decode,
        );
    }
}
