//! `interpolate`, for each kind of field.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::rc::Rc;

use pack_core::{Pack, TypeSchema, encode, fingerprint, interpolate};

#[track_caller]
fn assert_near<const N: usize>(actual: [f32; N], expected: [f32; N]) {
    assert!(actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{actual:?}");
}

fn about_z(degrees: f32) -> [f32; 4] {
    let (sin, cos) = (degrees.to_radians() / 2.0).sin_cos();
    [0.0, 0.0, sin, cos]
}

#[test]
fn floats_are_linear_and_not_snapped() {
    #[derive(Debug, PartialEq, Pack)]
    struct Floats {
        plain: f64,
        #[quant(bits = 2, min = 0, max = 3)]
        coarse: f32,
        #[delta(scale = 1)]
        vector: [f32; 3],
        #[quant(hex, bits = 12, min = -8, max = 8)]
        lattice: [f32; 2],
    }
    let at =
        |x: f32| Floats { plain: x.into(), coarse: x, vector: [x, -x, 5.0], lattice: [x, 2.0 * x] };
    for t in [0.0, 0.25, 0.5, 1.0, 1.5] {
        assert_eq!(interpolate(&at(1.0), &at(2.0), t), at(1.0 + t));
    }
    assert_eq!(interpolate(&at(1.0), &at(2.0), 9.0).coarse, 3.0);
}

#[test]
fn the_ends_are_exact_and_nothing_becomes_nan() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let [a, b] = [(); 2].map(|()| f32::from_bits(random.u32(..)));
        assert_eq!([0.0, 1.0].map(|t| interpolate(&a, &b, t).to_bits()), [a, b].map(f32::to_bits));
        assert!(!a.is_finite() || !b.is_finite() || interpolate(&a, &b, random.f32()).is_finite());
    }
    assert_eq!(interpolate(&1.0, &f32::INFINITY, 0.5), 1.0);
    assert_eq!(interpolate(&1.0f32, &2.0, f32::NAN), 1.0);
}

#[test]
fn a_wrap_goes_the_short_way_and_stays_in_range() {
    #[derive(Debug, PartialEq, Pack)]
    struct Angle(#[quant(bits = 10, min = -180, max = 180, wrap)] f32);
    for (a, b, t, expected) in [
        (170.0, -170.0, 0.25, 175.0),
        (170.0, -170.0, 0.5, -180.0),
        (-170.0, 170.0, 0.75, 175.0),
        (-10.0, 30.0, 0.5, 10.0),
        (0.0, 100.0, 2.0, -160.0),
    ] {
        assert_eq!(interpolate(&Angle(a), &Angle(b), t), Angle(expected));
    }
}

#[test]
fn rotations_and_directions_follow_the_shortest_arc_at_an_even_pace() {
    #[derive(Pack)]
    struct Rotation(#[quant(rotation, bits = 29)] [f32; 4]);
    #[derive(Pack)]
    struct Direction(#[quant(direction, bits = 20)] [f32; 3]);

    for degrees in [0.5, 3.0, 51.0, 52.0, 120.0] {
        let far = about_z(degrees);
        for far in [far, far.map(|component| -component)] {
            let between = interpolate(&Rotation(about_z(0.0)), &Rotation(far), 0.25);
            assert_near(between.0, about_z(degrees / 4.0));
        }
    }
    let east = Direction([1.0, 0.0, 0.0]);
    let third = interpolate(&east, &Direction([0.0, 1.0, 0.0]), 1.0 / 3.0);
    assert_near(third.0, [0.75f32.sqrt(), 0.5, 0.0]);
    let across = interpolate(&east, &Direction([-1.0, 0.0, 0.0]), 0.5).0;
    assert_near([across[0], across[1].hypot(across[2])], [0.0, 1.0]);
}

#[test]
fn what_is_discrete_holds_until_the_end() {
    #[derive(Debug, PartialEq, Pack)]
    struct State {
        count: u8,
        name: String,
        #[pack(discrete)]
        zoom: (f32, [f32; 2]),
        x: f32,
        #[pack(skip)]
        cache: u8,
    }
    let state = |count: u8, x| State {
        count,
        name: count.to_string(),
        zoom: (count.into(), [count.into(); 2]),
        x,
        cache: 0,
    };
    let (a, b) = (State { cache: 9, ..state(0, 0.0) }, state(8, 8.0));
    assert_eq!([0.75, 1.0].map(|t| interpolate(&a, &b, t)), [state(0, 6.0), state(8, 8.0)]);
}

#[test]
fn containers_blend_where_their_shapes_agree() {
    #[derive(Debug, PartialEq, Pack)]
    enum Tree {
        Leaf(f32),
        Fork { left: Box<Tree>, right: Option<Rc<Tree>> },
    }
    let fork = |x| Tree::Fork { left: Tree::Leaf(x).into(), right: Some(Tree::Leaf(-x).into()) };
    assert_eq!(interpolate(&fork(0.0), &fork(2.0), 0.5), fork(1.0));
    assert_eq!(interpolate(&fork(0.0), &Tree::Leaf(2.0), 0.9), fork(0.0));
    assert_eq!(interpolate(&fork(0.0), &Tree::Leaf(2.0), 1.0), Tree::Leaf(2.0));
    assert_eq!(interpolate(&None, &Some(2.0f32), 0.9), None);

    assert_eq!(interpolate(&vec![0.0f32, 4.0], &vec![2.0, 0.0], 0.5), [1.0, 2.0]);
    assert_eq!(interpolate(&vec![0.0f32, 4.0], &vec![2.0], 0.5), [0.0, 4.0]);
    assert_eq!(interpolate(&VecDeque::from([0.0f32]), &[2.0].into(), 0.5), [1.0]);
    assert_eq!(interpolate(&[[0.0f32; 5]; 2], &[[2.0; 5]; 2], 0.5), [[1.0; 5]; 2]);
    let map = |x: f32| HashMap::<u8, f32>::from_iter((0..20).map(|key| (key, x + f32::from(key))));
    assert_eq!(interpolate(&map(0.0), &map(2.0), 0.5), map(1.0));
    let old = BTreeMap::from([(1u8, 0.0f32)]);
    assert_eq!(interpolate(&old, &[(2, 2.0)].into(), 0.5), old);
}

#[test]
fn a_teleport_at_any_depth_holds_the_whole_value() {
    #[derive(Debug, PartialEq, Pack)]
    struct Life(#[pack(teleport)] u8);
    let player = |x: f32, life| (x, vec![Some(Life(life))], -x);
    assert_eq!(interpolate(&player(0.0, 1), &player(8.0, 1), 0.5), player(4.0, 1));
    assert_eq!(interpolate(&player(0.0, 1), &player(8.0, 2), 0.99), player(0.0, 1));
    assert_eq!(interpolate(&player(0.0, 1), &player(8.0, 2), 1.0), player(8.0, 2));
    assert_eq!(interpolate(&player(0.0, 1), &player(8.0, 2), 1.5), player(8.0, 2));
}

#[test]
fn the_marks_change_no_byte_and_no_fingerprint() {
    #[derive(Pack)]
    struct Plain {
        x: f32,
        v: f32,
        zoom: f32,
        life: u8,
    }
    #[derive(Pack)]
    struct Marked {
        #[pack(velocity = v)]
        x: f32,
        v: f32,
        #[pack(discrete)]
        zoom: f32,
        #[pack(teleport)]
        life: u8,
    }
    assert_eq!(fingerprint::<Plain>(), fingerprint::<Marked>());
    let marked = |x| Marked { x, v: 90.0, zoom: 3.0, life: 4 };
    assert_eq!(encode(&Plain { x: 1.0, v: 90.0, zoom: 3.0, life: 4 }), encode(&marked(1.0)));
    // Without a time between them, a velocity says nothing.
    assert_eq!(interpolate(&marked(0.0), &marked(4.0), 0.25).x, 1.0);

    use pack_core::dynamic::Interpolation::{Discrete, Teleport, Velocity};
    let schema = TypeSchema::from_bytes(&TypeSchema::of::<Marked>().to_bytes()).unwrap();
    let marks = [0, 2, 3].map(|field| schema.fields(TypeSchema::ROOT)[field].interpolation);
    assert_eq!(marks, [Velocity(1), Discrete, Teleport]);
}
