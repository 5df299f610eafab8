//! Searches for each codec's greatest error, and prints it beside the plain codecs and the lower
//! bounds. With `widths` it checks the stated bound at every width instead, and with `codebooks` it
//! builds and measures those.

use std::f64::consts::PI;
use std::time::Instant;

use geometry::plain::{
    decode_smallest_three, encode_smallest_three, snap_octahedral, snap_scalar, snap_yaw_pitch,
};
use geometry::search::{Space, angle, distance, turn};
use pack_core::InvalidCodec;
use pack_core::geometry::Precision::Bits;
use pack_core::geometry::{Codebook, Precision, VectorQuantizer};

const STARTS: usize = 4000;
const SAMPLES: usize = 200_000;

type Metric<const N: usize> = fn([f64; N], [f64; N]) -> f64;
type Built<const N: usize> = Result<VectorQuantizer<f64, N>, InvalidCodec>;

fn figure(x: f64) -> String {
    format!("{x:.*}", (2 - x.log10().floor() as i32).max(0) as usize)
}

fn heading(title: &str, widths: &[u32]) {
    row(&format!("\n| {title}")[..], widths, |bits| format!("{bits} bits"));
    println!("|---{}|", "|---".repeat(widths.len()));
}

fn row(start: &str, widths: &[u32], cell: impl Fn(u32) -> String) {
    let cells: Vec<_> = widths.iter().map(|&bits| cell(bits)).collect();
    println!("{start} | {} |", cells.join(" | "));
}

fn greatest_and_mean<const N: usize>(error: impl Fn([f64; N]) -> f64) -> String {
    let space = Space::Sphere;
    format!("{} / {}", figure(space.greatest(STARTS, &error)), figure(space.mean(SAMPLES, &error)))
}

fn codec_row<const N: usize>(
    name: &str,
    widths: &[u32],
    new: fn(Precision) -> Built<N>,
    metric: Metric<N>,
) {
    row(&format!("| `{name}`"), widths, |bits| {
        let Ok(codec) = new(Bits(bits)) else { return "–".into() };
        greatest_and_mean(|v| metric(v, codec.snap(v)))
    });
    row("| … its stated bound", widths, |bits| {
        new(Bits(bits)).map_or("–".into(), |codec| figure(codec.max_error()))
    });
}

/// Fejes Tóth's bound on covering the sphere with equal caps.
fn least_for_directions(points: f64) -> f64 {
    let corner = PI / 6.0 * points / (points - 2.0);
    (1.0 / (3f64.sqrt() * corner.tan())).acos().to_degrees()
}

/// The error of the best lattice if the rotations, of volume π², were flat.
fn least_for_rotations(points: f64) -> f64 {
    2.0 * (BCC_RADIUS * (PI * PI / points).cbrt()).to_degrees()
}

/// The covering radii at one point per unit of area or volume.
const HEX_RADIUS: f64 = 0.620_403;
const FCC_RADIUS: f64 = 0.793_701;
const BCC_RADIUS: f64 = 0.704_316;

fn directions() {
    let widths = &[8, 12, 16, 24, 32];
    heading("Directions", widths);
    row("| Yaw and pitch", widths, |bits| greatest_and_mean(|v| angle(v, snap_yaw_pitch(v, bits))));
    row("| Plain octahedral", widths, |bits| {
        greatest_and_mean(|v| angle(v, snap_octahedral(v, bits)))
    });
    codec_row("direction", widths, VectorQuantizer::direction, angle);
    row("| Lower bound", widths, |bits| figure(least_for_directions(f64::from(bits).exp2())));
}

fn rotations() {
    fn textbook<const BITS: u32>() -> String {
        greatest_and_mean(|q: [f64; 4]| {
            let code = encode_smallest_three::<BITS>(q.map(|x| x as f32));
            turn(q, decode_smallest_three::<BITS>(code).map(f64::from))
        })
    }
    let widths = &[16, 24, 29, 32, 48];
    heading("Rotations", widths);
    row("| Four components", widths, |bits| match bits % 4 {
        0 => greatest_and_mean(|q| turn(q, q.map(|x| snap_scalar(x, 1.0, bits / 4)))),
        _ => "–".into(),
    });
    row("| Textbook smallest three", widths, |bits| match bits {
        29 => textbook::<9>(),
        32 => textbook::<10>(),
        _ => "–".into(),
    });
    codec_row("smallest_three", widths, VectorQuantizer::smallest_three, turn);
    codec_row("axis_angle", widths, VectorQuantizer::axis_angle, turn);
    codec_row("rotation", widths, VectorQuantizer::rotation, turn);
    row("| Lower bound", widths, |bits| figure(least_for_rotations(f64::from(bits).exp2())));
}

fn lattice<const N: usize>(name: &str, codec: Built<N>, ideal_radius: f64) {
    let (codec, space) = (codec.unwrap(), Space::Box([-500.0; N], [500.0; N]));
    let found = space.greatest(STARTS, |v| distance(v, codec.snap(v)));
    let plain = space.greatest(STARTS, |v| distance(v, v.map(|x| snap_scalar(x, 500.0, 12))));
    let limit = ideal_radius * 1000.0 / 4096.0;
    println!(
        "| `{name}`, {} | {found:.4} | {:.4} | {plain:.4} | {:.3} | {:.3} |",
        codec.bits(),
        codec.max_error(),
        found / plain,
        limit / plain
    );
}

fn lattices() {
    println!("\n| Codec, bits | Found | Stated | 12 bits an axis | Ratio | The lattice's limit |");
    println!("|---|---|---|---|---|---|");
    lattice("hex", VectorQuantizer::hex(Bits(24), [-500.0; 2], [500.0; 2]), HEX_RADIUS);
    lattice("fcc", VectorQuantizer::fcc(Bits(36), [-500.0; 3], [500.0; 3]), FCC_RADIUS);
    lattice("bcc", VectorQuantizer::bcc(Bits(36), [-500.0; 3], [500.0; 3]), BCC_RADIUS);
}

/// How near the search comes to the stated bound, at the widths where it is farthest and nearest.
fn every_width<const N: usize>(
    name: &str,
    new: impl Fn(Precision) -> Built<N>,
    space: Space<N>,
    metric: Metric<N>,
) {
    let share = |codec: VectorQuantizer<f64, N>| {
        (space.greatest(STARTS, |v| metric(v, codec.snap(v))) / codec.max_error(), codec.bits())
    };
    let mut shares: Vec<_> = (0..=64).filter_map(|bits| new(Bits(bits)).ok()).map(share).collect();
    shares.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [least, median, most] = [0, shares.len() / 2, shares.len() - 1].map(|i| shares[i]);
    println!(
        "| `{name}` | {:.3}, at {} bits | {:.3} | {:.4} |",
        least.0, least.1, median.0, most.0
    );
    assert!(most.0 <= 1.0, "the bound fails at {} bits", most.1);
}

fn widths() {
    println!("| Found ÷ stated | Least | Median | Greatest |\n|---|---|---|---|");
    every_width("direction", VectorQuantizer::direction, Space::Sphere, angle);
    every_width("rotation", VectorQuantizer::rotation, Space::Sphere, turn);
    every_width("smallest_three", VectorQuantizer::smallest_three, Space::Sphere, turn);
    every_width("axis_angle", VectorQuantizer::axis_angle, Space::Sphere, turn);
    let (low, high) = ([-500.0, 0.0], [500.0, 90.0]);
    every_width(
        "hex",
        |precision| VectorQuantizer::hex(precision, low, high),
        Space::Box(low, high),
        distance,
    );
    let (low, high) = ([-500.0, 0.0, -300.0], [500.0, 90.0, 300.0]);
    every_width(
        "fcc",
        |precision| VectorQuantizer::fcc(precision, low, high),
        Space::Box(low, high),
        distance,
    );
    every_width(
        "bcc",
        |precision| VectorQuantizer::bcc(precision, low, high),
        Space::Box(low, high),
        distance,
    );
}

fn codebook<const D: usize>(len: usize, symmetric: bool, metric: Metric<D>) {
    let mut ends = vec![Instant::now()];
    let note = |_| ends.push(Instant::now());
    let built = if symmetric {
        Codebook::<D>::relax_symmetric(len, note)
    } else {
        Codebook::relax(len, note)
    };
    // Rounds do equal work, so one of the faster ones shows an undisturbed machine.
    let mut rounds: Vec<_> = ends.windows(2).map(|pair| pair[1] - pair[0]).collect();
    rounds.sort();
    let (codebook, seconds) =
        (built.unwrap(), rounds[rounds.len() / 10].as_secs_f64() * rounds.len() as f64);
    let found = greatest_and_mean(|v| {
        let v = v.map(|x| x as f32);
        metric(v.map(f64::from), codebook.snap(v).map(f64::from))
    });
    let (kind, least) = match D {
        3 => ("directions", least_for_directions(len as f64)),
        _ => ("rotations", least_for_rotations(len as f64)),
    };
    println!(
        "| {len} {kind}{} | {found} | {} | {} | {} | {seconds:.2} |",
        if symmetric { ", symmetric" } else { "" },
        figure(codebook.max_error()),
        figure(least),
        pack_core::encode(&codebook).unwrap().len(),
    );
}

fn codebooks() {
    println!("| Entries | Found | Stated | Lower bound | Bytes | Seconds to build |");
    println!("|---|---|---|---|---|---|");
    for (len, symmetric) in
        [(256, false), (4096, false), (65_536, false), (4096, true), (524_288, true)]
    {
        codebook(len, symmetric, angle::<3>);
    }
    for (len, symmetric) in [(256, false), (4096, false), (65_536, false), (65_536, true)] {
        codebook(len, symmetric, turn);
    }
}

fn main() {
    match std::env::args().nth(1).as_deref() {
        None => {
            directions();
            rotations();
            lattices();
        }
        Some("widths") => widths(),
        Some("codebooks") => codebooks(),
        Some(other) => panic!("expected `widths`, `codebooks` or nothing, not `{other}`"),
    }
}
