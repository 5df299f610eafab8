//! Times the geometry codecs against a textbook smallest three, and codebooks against brute force.

use std::array::from_fn;
use std::hint::black_box;
use std::time::Duration;

use geometry::plain::{
    decode_smallest_three, decode_smallest_three_branchless, encode_smallest_three,
    encode_smallest_three_branchless,
};
use geometry::search::Space;
use pack_core::Pack;
use pack_core::geometry::Codebook;

/// Too many for a branch predictor to learn by heart.
const VALUES: usize = 65_536;
/// Brute force gets fewer, so that its samples are as short and as rarely disturbed.
const FEW: usize = 1024;
const BUDGET: Duration = Duration::from_secs(3);

type Job<'a> = Box<dyn FnMut() + 'a>;

fn values<const N: usize>(space: Space<N>) -> Vec<[f32; N]> {
    let rng = &mut fastrand::Rng::with_seed(1);
    (0..VALUES).map(|_| space.uniform(rng).map(|x| x as f32)).collect()
}

fn each<'a, T: 'a, U>(inputs: Vec<T>, work: impl Fn(&T) -> U + 'a) -> Job<'a> {
    Box::new(move || {
        for input in black_box(&inputs) {
            black_box(work(input));
        }
    })
}

/// Nanoseconds for one of each job's `count` values.
fn race(jobs: &mut [Job<'_>], count: usize) -> Vec<f64> {
    let mut jobs: Vec<&mut dyn FnMut()> = jobs.iter_mut().map(|job| &mut **job as _).collect();
    harness::race(BUDGET, &mut jobs).iter().map(|time| time / count as f64).collect()
}

/// Values are encoded where they lie, as a game's are. Reading back a fresh copy stalls the CPU.
fn both_ways<'a, T: 'a, U>(
    values: Vec<T>,
    encode: impl Fn(&T) -> u64 + 'a,
    decode: impl Fn(u64) -> U + 'a,
) -> [Job<'a>; 2] {
    let codes = values.iter().map(&encode).collect();
    [each(values, encode), each(codes, move |&code| decode(code))]
}

/// A message of one field, through the derive.
macro_rules! codec {
    ($space:expr, $kind:ident: [f32; $n:literal], $bits:literal $(, $($keys:tt)*)?) => {{
        #[derive(Pack)]
        struct Message(#[quant($kind, bits = $bits $(, $($keys)*)?)] [f32; $n]);

        let encode = |message: &Message| {
            let mut bytes = [0; 8];
            pack_core::encode_into(message, &mut bytes).unwrap();
            u64::from_le_bytes(bytes)
        };
        let decode = |code: u64| {
            pack_core::decode::<Message>(&code.to_le_bytes()[..usize::div_ceil($bits, 8)]).unwrap().0
        };
        let messages = values($space).into_iter().map(Message).collect();
        (concat!("`", stringify!($kind), "`, ", $bits), both_ways(messages, encode, decode))
    }};
}

fn codecs() {
    let textbook = both_ways(
        values(Space::Sphere),
        |&q| encode_smallest_three::<10>(q),
        decode_smallest_three::<10>,
    );
    let branchless = both_ways(
        values(Space::Sphere),
        |&q| encode_smallest_three_branchless::<10>(q),
        decode_smallest_three_branchless::<10>,
    );
    let contenders = [
        ("Textbook smallest three, 32", textbook),
        ("The same without branches", branchless),
        codec!(Space::Sphere, direction: [f32; 3], 16),
        codec!(Space::Sphere, direction: [f32; 3], 32),
        codec!(Space::Sphere, rotation: [f32; 4], 32),
        codec!(Space::Sphere, rotation: [f32; 4], 48),
        codec!(Space::Sphere, smallest_three: [f32; 4], 32),
        codec!(Space::Sphere, axis_angle: [f32; 4], 32),
        codec!(Space::Box([0.0; 2], [1.0; 2]), hex: [f32; 2], 24, min = 0, max = 1),
        codec!(Space::Box([0.0; 3], [1.0; 3]), fcc: [f32; 3], 36, min = 0, max = 1),
        codec!(Space::Box([0.0; 3], [1.0; 3]), bcc: [f32; 3], 36, min = 0, max = 1),
    ];
    let (names, jobs): (Vec<_>, Vec<_>) = contenders.into_iter().unzip();
    let times = race(&mut jobs.into_flattened(), VALUES);
    println!(
        "| Codec, bits | Encode, ns | Against the textbook | Against the branchless | Decode, ns |\n|---|---|---|---|---|"
    );
    for (name, time) in names.iter().zip(times.chunks(2)) {
        println!(
            "| {name} | {:.1} | {:.2}× | {:.2}× | {:.1} |",
            time[0],
            time[0] / times[0],
            time[0] / times[2],
            time[1]
        );
    }
}

/// The best brute force that we know: single precision, eight entries at a time.
fn brute_force<const D: usize>(blocks: &[[[f32; 8]; D]], value: [f32; D]) -> usize {
    let (mut best, mut best_block) = ([-1.0f32; 8], [0u32; 8]);
    for (block, number) in blocks.iter().zip(0..) {
        let cosines: [f32; 8] = from_fn(|lane| {
            let cosine =
                (1..D).fold(block[0][lane] * value[0], |sum, i| sum + block[i][lane] * value[i]);
            if D == 4 { cosine.abs() } else { cosine }
        });
        best_block = from_fn(|lane| {
            let mask = u32::from(cosines[lane] > best[lane]).wrapping_neg();
            number & mask | best_block[lane] & !mask
        });
        best = from_fn(|lane| if cosines[lane] > best[lane] { cosines[lane] } else { best[lane] });
    }
    let lane = (0..8).max_by(|&a, &b| best[a].total_cmp(&best[b])).unwrap();
    8 * best_block[lane] as usize + lane
}

fn lookups<const D: usize>(name: &str) {
    let codebook = Codebook::<D>::relax(4096, |_| {}).unwrap();
    let entries: Vec<_> = codebook.iter().collect();
    let blocks: Vec<[[f32; 8]; D]> =
        entries.chunks(8).map(|chunk| from_fn(|i| from_fn(|lane| chunk[lane][i]))).collect();
    let tree = |value| codebook.quantize::<12>(value).unwrap().index();
    let simple = |value: [f32; D]| {
        let mut best = (-1.0, 0);
        for (index, entry) in entries.iter().enumerate() {
            let cosine: f32 = (0..D).map(|i| entry[i] * value[i]).sum();
            let cosine = if D == 4 { cosine.abs() } else { cosine };
            if cosine > best.0 {
                best = (cosine, index);
            }
        }
        best.1
    };
    let values = values(Space::Sphere);
    let agree =
        |&&value: &&[f32; D]| [simple(value), brute_force(&blocks, value)] == [tree(value); 2];
    // Single precision misjudges a few near ties.
    assert!(values[..1000].iter().filter(agree).count() > 995);
    let few = values[..FEW].to_vec();
    let mut jobs = [
        each(values, |&value| tree(value)),
        each(few.clone(), |&value| simple(value)),
        each(few, |&value| brute_force(&blocks, value)),
    ];
    let [tree, simple, simd] = race(&mut jobs, FEW)[..] else { unreachable!() };
    let tree = tree * FEW as f64 / VALUES as f64;
    println!(
        "| {name} | {tree:.0} | {simple:.0} ({:.0}×) | {simd:.0} ({:.0}×) |",
        simple / tree,
        simd / tree
    );
}

fn main() {
    println!("{}\n", harness::hardware());
    codecs();
    println!("\n| Codebook of 4,096 | Tree, ns | Brute force, ns | Vectorized brute force, ns |");
    println!("|---|---|---|---|");
    lookups::<3>("Directions");
    lookups::<4>("Rotations");
}
