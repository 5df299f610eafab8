//! Codebooks: their quality, their search, and shipping them.

use std::sync::LazyLock;

use fastrand::Rng;
use pack_core::geometry::{
    ByCodebook, Code, Codebook, DirectionCodebook, RotationCodebook, StaticCodebook,
};
use pack_core::{BitReader, BitWriter, Cause, Pack};

use crate::search::{Space, angle, turn};

fn between<const D: usize>(a: [f32; D], b: [f32; D]) -> f64 {
    let between = angle(a.map(f64::from), b.map(f64::from));
    if D == 4 { 2.0 * between.min(180.0 - between) } else { between }
}

fn greatest<const D: usize>(codebook: &Codebook<D>, starts: usize) -> f64 {
    Space::Sphere.greatest(starts, |v| {
        let v = v.map(|x| x as f32);
        between(v, codebook.snap(v))
    })
}

static AIMS: LazyLock<DirectionCodebook> = LazyLock::new(|| Codebook::relax(256, |_| {}).unwrap());
static POSES: LazyLock<RotationCodebook> = LazyLock::new(|| Codebook::relax(60, |_| {}).unwrap());
static MIRRORED_AIMS: LazyLock<DirectionCodebook> =
    LazyLock::new(|| Codebook::relax_symmetric(512, |_| {}).unwrap());
static MIRRORED_POSES: LazyLock<RotationCodebook> =
    LazyLock::new(|| Codebook::relax_symmetric(256, |_| {}).unwrap());

macro_rules! for_each_codebook {
    ($check:path) => {{
        $check(&*AIMS);
        $check(&*POSES);
        $check(&*MIRRORED_AIMS);
        $check(&*MIRRORED_POSES);
    }};
}

/// The shape of a codebook on the wire.
#[derive(Pack)]
struct Shipped<const D: usize> {
    symmetric: bool,
    #[pack(max_len = 65_536)]
    points: Vec<[f32; D]>,
}

fn receive<const D: usize>(symmetric: bool, points: &[[f32; D]]) -> pack_core::Result<Codebook<D>> {
    pack_core::decode(&pack_core::encode(&Shipped { symmetric, points: points.to_vec() })?)
}

fn assert_matches_brute_force<const D: usize>(codebook: &Codebook<D>, samples: usize) {
    let rng = &mut Rng::with_seed(1);
    let entries: Vec<_> = codebook.iter().collect();
    for _ in 0..samples {
        let v = Space::Sphere.sample(rng, 0.05).map(|x| x as f32);
        let least = entries.iter().map(|&entry| between(v, entry)).fold(180.0, f64::min);
        assert!(between(v, codebook.snap(v)) <= least + 1e-9, "{codebook:?}: {v:?}");
    }
}

#[test]
fn the_tree_finds_what_brute_force_finds() {
    fn check<const D: usize>(codebook: &Codebook<D>) {
        assert_matches_brute_force(codebook, 300);
    }
    for_each_codebook!(check);
}

#[test]
fn the_tree_copes_with_any_size_and_uneven_entries() {
    fn check<const D: usize>(len: usize, samples: usize) {
        let rng = &mut Rng::with_seed(len as u64);
        let points = (0..len).map(|i| match i % 2 {
            0 => Space::Sphere.uniform(rng),
            _ => Space::Sphere.nudge([1.0; D], 0.2, rng),
        });
        let points: Vec<_> = points.map(|v| v.map(|x| x as f32)).collect();
        assert_matches_brute_force(&receive(false, &points).unwrap(), samples);
    }
    for len in [1, 2, 7, 8, 9, 17, 100, 1025] {
        check::<3>(len, 50);
        check::<4>(len, 50);
    }
    check::<3>(10_000, 5);
}

#[test]
fn the_stated_error_is_the_deepest_hole() {
    fn check<const D: usize>(codebook: &Codebook<D>) {
        let (found, stated) = (greatest(codebook, 150), codebook.max_error());
        assert!(0.995 * stated < found && found <= stated, "{codebook:?}: {found} of {stated}");
    }
    for_each_codebook!(check);
    assert!(AIMS.max_error() <= 8.4);
    assert!(POSES.max_error() <= 48.0);
    assert!(MIRRORED_AIMS.max_error() <= 6.2);
}

#[test]
fn the_smallest_codebooks_work_and_find_the_regular_solids() {
    for len in 1..=12 {
        let directions = DirectionCodebook::relax(len, |_| {}).unwrap();
        assert_eq!(directions.len(), len);
        let rotations = RotationCodebook::relax(len, |_| {}).unwrap();
        let error = |q: [f64; 4]| turn(q, rotations.snap(q.map(|x| x as f32)).map(f64::from));
        assert!(Space::Sphere.greatest(4, error) <= rotations.max_error() + 1e-4);
    }
    for (len, radius) in [(1, 180.0), (4, 70.529), (6, 54.736), (12, 37.377)] {
        let error = DirectionCodebook::relax(len, |_| {}).unwrap().max_error();
        assert!((error - radius).abs() < 0.01, "{len}: {error}");
    }
    let cube = DirectionCodebook::relax_symmetric(8, |_| {}).unwrap();
    assert!((cube.max_error() - 54.736).abs() < 0.01);
}

#[test]
fn every_entry_is_its_own_nearest() {
    fn check<const D: usize>(codebook: &Codebook<D>) {
        for (index, entry) in codebook.iter().enumerate() {
            let code: Code<9> = codebook.quantize(entry).unwrap();
            assert_eq!((code.index(), codebook.dequantize(code).unwrap()), (index, entry));
        }
    }
    for_each_codebook!(check);
}

#[test]
fn opposite_quaternions_have_one_code() {
    let rng = &mut Rng::with_seed(1);
    for codebook in [&*POSES, &*MIRRORED_POSES] {
        for _ in 0..500 {
            let q = Space::Sphere.sample(rng, 0.1).map(|x| x as f32);
            assert_eq!(codebook.quantize::<8>(q), codebook.quantize(q.map(|x| 0.0 - x)), "{q:?}");
        }
    }
}

#[test]
fn a_shipped_codebook_is_the_same_and_a_symmetric_one_an_eighth_the_size() {
    fn check<const D: usize>(codebook: &Codebook<D>) {
        let bytes = pack_core::encode(codebook).unwrap();
        assert_eq!(&pack_core::decode::<Codebook<D>>(&bytes).unwrap(), codebook);
    }
    for_each_codebook!(check);
    assert_eq!(pack_core::bit_len(&*AIMS).unwrap(), 18 + 256 * 96);
    assert_eq!(pack_core::bit_len(&*MIRRORED_AIMS).unwrap(), 18 + 512 / 8 * 96);
    assert_eq!(pack_core::bit_len(&*MIRRORED_POSES).unwrap(), 18 + 256 / 8 * 128);
}

#[test]
fn building_gives_the_same_bytes_everywhere() {
    let digests = [
        pack_core::encode(&*AIMS),
        pack_core::encode(&*POSES),
        pack_core::encode(&*MIRRORED_AIMS),
        pack_core::encode(&*MIRRORED_POSES),
    ]
    .map(|bytes| crate::golden::digest(bytes.unwrap()));
    assert_eq!(
        digests,
        [
            0x41f7_0224_aaec_910d,
            0xa42b_61ae_0a6b_abb1,
            0x902c_579e_3077_5e3c,
            0x43a7_1d9f_2fef_63ae
        ]
    );
}

#[test]
fn progress_counts_up_while_the_error_falls() {
    let mut reports = Vec::new();
    let codebook = DirectionCodebook::relax(40, |progress| reports.push(progress)).unwrap();
    let (first, last) = (reports[0], reports[reports.len() - 1]);
    assert!(reports.iter().map(|progress| progress.round).eq(1..=first.rounds));
    assert!(reports.is_sorted_by(|a, b| a.max_error >= b.max_error));
    assert!(last.max_error < 0.9 * first.max_error);
    assert!((last.max_error - codebook.max_error()).abs() < 1e-4);
}

#[test]
fn damaged_codebooks_and_bad_sizes_are_refused() {
    #[track_caller]
    fn says<T: std::fmt::Debug>(result: Result<T, impl ToString>, words: &str) {
        let message = result.map_err(|error| error.to_string()).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
    says(receive::<3>(false, &[]), "no entries");
    says(receive(false, &[[1.0, 0.0, 0.0], [0.0, 0.5, 0.0]]), "unit length");
    says(receive(false, &[[f32::NAN, 0.0, 0.0]]), "unit length");
    says(receive(false, &vec![[0.0, 1.0, 0.0]; 65_536]), "the same");
    says(receive(false, &[[0.5; 4], [-0.5; 4]]), "the same");
    says(receive(true, &[[0.6, 0.0, 0.8]]), "not positive");
    says(DirectionCodebook::relax(0, |_| {}), "not 0");
    says(RotationCodebook::relax(65_537, |_| {}), "not 65537");
    for len in [0, 100, 524_296] {
        says(DirectionCodebook::relax_symmetric(len, |_| {}), &format!("not {len}"));
    }
    says(AIMS.quantize::<7>([1.0, 0.0, 0.0]), "too few bits");
}

#[test]
fn a_table_of_your_own_keeps_its_order_and_has_an_exact_error() {
    let axes = [
        [2.0, 0.0, 0.0],
        [-1.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [0.0, -1.0, 0.0],
        [0.0, 0.0, 1.0],
        [0.0, 0.0, -1e-30],
    ];
    let codebook = Codebook::from_entries(&axes).unwrap();
    assert_eq!(codebook.iter().last(), Some([0.0, 0.0, -1.0]));
    assert!((codebook.max_error() - 54.7356).abs() < 1e-4);
    // The first of equally near entries wins.
    assert_eq!(codebook.quantize::<3>([0.0, -1.0, 1.0]).unwrap().index(), 3);
    assert_eq!(Codebook::from_entries(&axes[..3]).unwrap().max_error(), 180.0);

    let half_turns = [0, 1, 2, 3].map(|axis| [0, 1, 2, 3].map(|i| f32::from(i == axis)));
    assert!((Codebook::from_entries(&half_turns).unwrap().max_error() - 120.0).abs() < 1e-4);

    let cause = |entries: &[[f32; 3]]| Codebook::from_entries(entries).unwrap_err().cause();
    assert_eq!(cause(&[[0.0; 3]]), Cause::ZeroLength);
    assert_eq!(cause(&[[f32::INFINITY; 3]]), Cause::NotFinite);
    assert_eq!(cause(&vec![[1.0; 3]; 65_537]), Cause::TooLong { len: 65_537, max: 65_536 });
}

fn assert_limits_count_the_tree<const D: usize>(bytes: &[u8]) {
    let within =
        |limit| pack_core::Limits::new().max_allocation(limit).decode::<Codebook<D>>(bytes);
    let mut codebook = None;
    let kept = allocation_counter::measure(|| codebook = within(40 * bytes.len()).ok());
    assert!(codebook.is_some());
    let refused = within(kept.bytes_current as usize - 1).unwrap_err();
    assert_eq!(refused.cause(), Cause::AllocationLimit);
}

/// At a ring's poles all of its entries are equally near, however often the tree splits.
#[test]
fn a_ring_of_entries_takes_bounded_memory() {
    fn check<const D: usize>(height: f32) {
        let ring = (0..1000u16).map(|i| {
            let (sin, cos) = (f32::from(i) * std::f32::consts::TAU / 1000.0).sin_cos();
            std::array::from_fn(|i| [sin, cos, height, height][i])
        });
        let codebook = Codebook::<D>::from_entries(&ring.collect::<Vec<_>>()).unwrap();
        let bytes = pack_core::encode(&codebook).unwrap();
        let used =
            allocation_counter::measure(|| drop(pack_core::decode::<Codebook<D>>(&bytes).unwrap()));
        assert!(used.bytes_max < 100 * bytes.len() as u64, "{used:?} for {}", bytes.len());
        assert_limits_count_the_tree::<D>(&bytes);
        assert_matches_brute_force(&codebook, 20);
        assert!(greatest(&codebook, 2) <= codebook.max_error());
    }
    for height in [0.1, 1000.0] {
        check::<3>(height);
        check::<4>(height);
    }
}

#[test]
fn a_cut_or_flipped_codebook_is_refused_or_works() {
    fn check<const D: usize>(codebook: &Codebook<D>) {
        let bytes = pack_core::encode(codebook).unwrap();
        let rng = &mut Rng::with_seed(1);
        let mut working = 0;
        let used = allocation_counter::measure(|| {
            for bit in
                (0..18).chain(std::iter::repeat_with(|| rng.usize(..8 * bytes.len())).take(100))
            {
                let cut = pack_core::decode::<Codebook<D>>(&bytes[..bit / 8]);
                assert_eq!(cut.unwrap_err().cause(), Cause::Truncated);
                let mut flipped = bytes.clone();
                flipped[bit / 8] ^= 1 << (bit % 8);
                if let Ok(damaged) = pack_core::decode::<Codebook<D>>(&flipped) {
                    assert_matches_brute_force(&damaged, 2);
                    working += 1;
                }
            }
        });
        assert!(working > 0 && used.bytes_max < 100 * bytes.len() as u64, "{working}, {used:?}");
    }
    for_each_codebook!(check);
}

#[test]
fn a_static_codebook_plugs_into_a_field() {
    struct Aims;
    struct Poses;

    impl StaticCodebook for Aims {
        type Codebook = DirectionCodebook;

        fn codebook() -> &'static DirectionCodebook {
            &AIMS
        }
    }

    impl StaticCodebook for Poses {
        type Codebook = RotationCodebook;

        fn codebook() -> &'static RotationCodebook {
            &POSES
        }
    }

    #[derive(Clone, Copy, Debug, PartialEq, Pack)]
    #[pack(bits = 14)]
    struct Turret {
        #[pack(with = ByCodebook<Aims, 8>)]
        aim: [f32; 3],
        #[pack(with = ByCodebook<Poses, 6>)]
        pose: [f32; 4],
    }

    let sent = Turret { aim: [1.0, 2.0, 3.0], pose: [0.0, 0.6, 0.0, -0.8] };
    let expected = Turret { aim: AIMS.snap(sent.aim), pose: POSES.snap(sent.pose) };
    let bytes = pack_core::encode(&sent).unwrap();
    assert_eq!(pack_core::decode::<Turret>(&bytes).unwrap(), expected);
    let mut snapped = sent;
    pack_core::snap(&mut snapped);
    assert_eq!(snapped, expected);
    assert_eq!(pack_core::encode_delta(&sent, &snapped).unwrap(), [0]);

    let mut reader = BitReader::new(&bytes);
    assert_eq!(
        (AIMS.read(&mut reader), POSES.read(&mut reader)),
        (Ok(expected.aim), Ok(expected.pose))
    );
    let mut by_hand = [0; 2];
    let mut writer = BitWriter::new(&mut by_hand);
    AIMS.write(sent.aim, &mut writer).and_then(|()| POSES.write(sent.pose, &mut writer)).unwrap();
    writer.finish().unwrap();
    assert_eq!(bytes, by_hand);

    let error = pack_core::encode(&Turret { aim: [0.0; 3], ..sent }).unwrap_err();
    assert_eq!((error.cause(), error.path().to_string()), (Cause::ZeroLength, "aim".into()));
    let error = pack_core::decode::<Turret>(&[0, 60]).unwrap_err();
    assert_eq!((error.cause(), error.path().to_string()), (Cause::InvalidCode, "pose".into()));
}
