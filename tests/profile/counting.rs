//! Bits, changes, ranges and clamping.

use std::collections::{BTreeSet, HashMap};

use pack_core::profile::Profiler;
use pack_core::{BitWriter, Pack, bit_len};

use crate::{field, of_deltas, of_values};

#[derive(Pack, Clone)]
struct Unit {
    #[pack(bits = 10)]
    id: u16,
    #[quant(bits = 8, min = 0, max = 10)]
    speed: f32,
    #[pack(bits = 4)]
    target: Option<u8>,
}

#[derive(Pack, Clone)]
enum Order {
    Idle,
    Move(#[delta(scale = 0.5)] [f32; 2]),
    Say { text: String },
}

#[derive(Pack, Clone)]
struct World {
    #[pack(max_len = 9)]
    units: Vec<Unit>,
    orders: HashMap<u8, Order>,
    flags: BTreeSet<u16>,
    corners: [(i128, bool); 2],
}

fn unit(speed: f32, target: Option<u8>) -> Unit {
    Unit { id: 7, speed, target }
}

fn world(random: &mut fastrand::Rng) -> World {
    let order = |random: &mut fastrand::Rng| match random.u8(..3) {
        0 => Order::Idle,
        1 => Order::Move([random.f32() * 9.0, 2.0]),
        _ => Order::Say { text: "go".repeat(random.usize(..3)) },
    };
    World {
        units: (0..random.u8(..5))
            .map(|_| unit(random.u8(..3).into(), random.bool().then_some(3)))
            .collect(),
        orders: (0..random.u8(..5)).map(|_| (random.u8(..4), order(random))).collect(),
        flags: (0..random.u8(..4)).map(|_| random.u16(..4)).collect(),
        corners: [(random.i128(-1..2), true); 2],
    }
}

#[test]
fn the_fields_add_up_to_what_is_written() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut profiler, mut written) = (Profiler::new(), 0);
    for _ in 0..300 {
        let (base, value) = (world(&mut random), world(&mut random));
        profiler.record(&base).unwrap();
        profiler.record_delta(&base, &value).unwrap();
        let mut counter = BitWriter::new(&mut []);
        counter.write_delta(&base, &value).unwrap();
        written += bit_len(&base).unwrap() + counter.bit_len();
    }
    assert_eq!((profiler.records(), profiler.mean_bits()), (600, written as f64 / 600.0));
    let fields = profiler.fields();
    let (bits, share) = (fields.iter())
        .fold((0.0, 0.0), |(bits, share), field| (bits + field.mean_bits, share + field.share));
    assert!((bits - profiler.mean_bits()).abs() < 1e-9 && (share - 1.0f64).abs() < 1e-9);
    assert!(fields.iter().filter_map(|field| field.change_rate).all(|rate| rate <= 1.0));
    let paths: Vec<_> = fields.iter().map(|field| field.path.as_str()).collect();
    assert_eq!(
        paths.join(" "),
        " units units[].id units[].speed units[].target units[].target? orders orders[].key \
         orders[].value orders[].value.Move.0 orders[].value.Say.text flags flags[] corners \
         corners[].0 corners[].1"
    );
    let seen = |path| field(&profiler, path).seen;
    assert_eq!(["units", "orders[].value.Say.text"].map(seen), ["length 0..=4"; 2]);
    assert_eq!(["orders", "flags"].map(seen), ["length 0..=4", "length 0..=3"]);
    assert_eq!(seen("corners[].0"), "-1..=1");
}

#[test]
fn deltas_worked_by_hand_print_as_a_table() {
    let units = [(1.0, None), (1.0, None), (12.0, None), (13.0, Some(2)), (4.0, Some(2))];
    let profiler = of_deltas(&units.map(|(speed, target)| unit(speed, target)));
    // Going from 12 to 13 changes no code, and is clamped all the same.
    assert_eq!(
        profiler.to_string(),
        "\
0 whole and 4 as deltas, 8.50 bits on average
field    bits  share  changes    clamped  seen                declared
(value)  1.00  11.8%    75.0%
id       0.75   8.8%     0.0%             7..=7               0..=1023
speed    4.75  55.9%    50.0%  2 (50.0%)  1..=13              0..=10
target   1.00  11.8%    25.0%             None 50%, Some 50%
target?  1.00  11.8%    50.0%             2..=2               0..=15

// speed: stops the clamping, costs about 0.5 bits a record, errs by up to 0.01292; its range fits only what was seen
#[quant(bits = 9, min = 0.4, max = 13.6)]
"
    );
}

#[test]
fn a_refused_value_counts_for_nothing() {
    let mut profiler = of_values([unit(1.0, None)]);
    let before = profiler.fields();
    assert_eq!(profiler.record(&unit(2.0, Some(16))).unwrap_err().path(), "target");
    let error = profiler.record_delta(&unit(1.0, None), &unit(f32::NAN, None)).unwrap_err();
    assert_eq!(error.path(), "speed");
    assert_eq!((profiler.records(), profiler.fields()), (1, before));
}

#[test]
fn all_levels_of_a_recursive_type_share_their_rows() {
    #[derive(Pack)]
    struct Branch {
        depth: u8,
        #[pack(recursive)]
        twigs: Vec<Branch>,
    }
    fn grow(depth: u8) -> Branch {
        Branch { depth, twigs: (0..2).filter(|_| depth > 0).map(|_| grow(depth - 1)).collect() }
    }
    let profiler = of_values([grow(8)]);
    assert_eq!(profiler.fields().len(), 2);
    let depth = field(&profiler, "depth");
    assert_eq!((depth.count, depth.mean_bits, &*depth.seen), (511, 511.0 * 8.0, "0..=8"));
}

#[test]
fn extremes_are_shown_as_they_are() {
    let profiler =
        of_values([(u64::MAX - 1, f32::NAN), (u64::MAX, f32::INFINITY), (u64::MAX, 1.0)]);
    assert_eq!(field(&profiler, "0").seen, "18446744073709551614..=18446744073709551615");
    assert!(field(&profiler, "1").seen.starts_with("1..=inf"));
    assert_eq!(field(&of_values(["ab".to_string(), "abcde".into()]), "").seen, "length 2..=5");
    assert_eq!(Profiler::<World>::new().fields(), []);
}

#[test]
fn memory_does_not_grow_with_the_records() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut profiler = of_values((0..100).map(|_| world(&mut random)));
    let counted = allocation_counter::measure(|| {
        (0..300).for_each(|_| profiler.record(&world(&mut random)).unwrap());
    });
    assert_eq!(counted.bytes_current, 0);
}
