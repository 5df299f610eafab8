//! A vector type is its array: the same attributes, bytes, deltas, snapping and fingerprint.

use std::fmt::Debug;

use nalgebra::{Point3, Quaternion, SVector, Unit, UnitQuaternion, Vector2, Vector3};
use pack_core::{Pack, clamped, decode, decode_delta, encode, encode_delta, fingerprint, snap};

#[derive(Pack, Clone, Debug, PartialEq)]
struct Body<V2, V3, Q, I3> {
    plain: V3,
    #[quant(bits = [12, 13, 10], min = [-4096, -6000, 0], max = [4096, 6000, 2048])]
    per_axis: V3,
    #[quant(step = 0.25, min = -8, max = 8)]
    #[delta(bits = 4)]
    stepped: V3,
    #[delta(scale = 0.01, predict = linear)]
    scaled: V3,
    #[quant(half)]
    half: V3,
    #[quant(direction, bits = 16)]
    direction: V3,
    #[quant(bcc, bits = 24, min = -10, max = 10)]
    lattice: V3,
    #[quant(hex, bits = 16, min = -10, max = 10)]
    flat: V2,
    #[quant(axis)]
    stick: Option<V2>,
    #[quant(rotation, bits = 29)]
    rotation: Q,
    #[quant(smallest_three, bits = 32)]
    bones: [Q; 2],
    #[pack(max_len = 40)]
    #[quant(bits = 9, min = -1, max = 1)]
    path: Vec<V3>,
    #[pack(bits = 11)]
    #[delta]
    cell: I3,
}

/// How each of the four types is made from its array.
type Makers<F, V2, V3, Q, I3> =
    (fn([F; 2]) -> V2, fn([F; 3]) -> V3, fn([F; 4]) -> Q, fn([i32; 3]) -> I3);

fn body<F: From<f32>, V2, V3, Q, I3>(
    seed: u64,
    (v2, v3, quat, i3): Makers<F, V2, V3, Q, I3>,
) -> Body<V2, V3, Q, I3> {
    fn floats<F: From<f32>, const N: usize>(random: &mut fastrand::Rng) -> [F; N] {
        std::array::from_fn(|_| (random.f32() * 2.2 - 1.1).into())
    }
    let r = &mut fastrand::Rng::with_seed(seed);
    Body {
        plain: v3(floats(r)),
        per_axis: v3(floats(r)),
        stepped: v3(floats(r)),
        scaled: v3(floats(r)),
        half: v3(floats(r)),
        direction: v3(floats(r)),
        lattice: v3(floats(r)),
        flat: v2(floats(r)),
        stick: r.bool().then(|| v2(floats(r))),
        rotation: quat(floats(r)),
        bones: [quat(floats(r)), quat(floats(r))],
        path: (0..r.usize(..40)).map(|_| v3(floats(r))).collect(),
        cell: i3([r.i32(-1024..1024), 7, -3]),
    }
}

fn matches_arrays<F, V2, V3, Q, I3>(makers: Makers<F, V2, V3, Q, I3>)
where
    F: From<f32>,
    Body<V2, V3, Q, I3>: Pack + Clone + Debug + PartialEq,
    Body<[F; 2], [F; 3], [F; 4], [i32; 3]>: Pack,
{
    let arrays = |seed| body::<F, _, _, _, _>(seed, (|it| it, |it| it, |it| it, |it| it));
    assert_eq!(
        fingerprint::<Body<V2, V3, Q, I3>>(),
        fingerprint::<Body<[F; 2], [F; 3], [F; 4], [i32; 3]>>()
    );
    for seed in 0..20 {
        let (base, value) = (body(seed + 100, makers), body(seed, makers));
        let (bytes, delta) = (encode(&value).unwrap(), encode_delta(&base, &value).unwrap());
        assert_eq!(bytes, encode(&arrays(seed)).unwrap());
        assert_eq!(delta, encode_delta(&arrays(seed + 100), &arrays(seed)).unwrap());
        assert_eq!(clamped(&value), clamped(&arrays(seed)));

        let mut snapped = value.clone();
        snap(&mut snapped);
        assert_ne!(snapped, value);
        assert_eq!(encode(&snapped).unwrap(), bytes);
        assert_eq!(decode(&bytes).as_ref(), Ok(&snapped));
        assert_eq!(decode_delta(&base, &delta), Ok(snapped));
    }
}

fn is_array<V: Pack + Debug + PartialEq, A: Pack>(vector: V, array: A) {
    assert_eq!(fingerprint::<V>(), fingerprint::<A>());
    assert_eq!(encode(&vector), encode(&array));
    assert_eq!(decode(&encode(&array).unwrap()), Ok(vector));
}

macro_rules! glam_version {
    ($($glam:ident)*) => {$(
        #[test]
        fn $glam() {
            use $glam::*;
            matches_arrays((Vec2::from, Vec3::from, Quat::from_array, IVec3::from));
            matches_arrays((DVec2::from, DVec3::from, DQuat::from_array, IVec3::from));
            is_array(Vec3A::new(1.0, 2.0, 3.0), [1f32, 2.0, 3.0]);
            is_array(Vec4::new(1.0, 2.0, 3.0, 4.0), [1f32, 2.0, 3.0, 4.0]);
            is_array(Quat::IDENTITY, [0f32, 0.0, 0.0, 1.0]);
            is_array(BVec3::new(true, false, false), [true, false, false]);
            is_array(I8Vec2::new(-1, 2), [-1i8, 2]);
            is_array(U16Vec4::new(1, 2, 3, 4), [1u16, 2, 3, 4]);
            is_array(I64Vec3::new(i64::MIN, 0, i64::MAX), [i64::MIN, 0, i64::MAX]);
            is_array(USizeVec2::new(1, 2), [1usize, 2]);
        }
    )*};
}

glam_version!(glam032 glam033 glam034);

#[test]
fn glam_aligned() {
    use glam032::*;
    matches_arrays((Vec2::from, Vec3A::from, Vec4::from, IVec3::from));
}

#[test]
fn mint() {
    use mint::*;
    matches_arrays::<f32, _, _, _, _>((
        Point2::from,
        Vector3::from,
        Quaternion::from,
        Point3::from,
    ));
    is_array(Quaternion { v: Vector3 { x: 1f64, y: 2.0, z: 3.0 }, s: 4.0 }, [1f64, 2.0, 3.0, 4.0]);
    is_array(Vector2 { x: 1u8, y: 2 }, [1u8, 2]);
    is_array(Vector4 { x: 1u8, y: 2, z: 3, w: 4 }, [1u8, 2, 3, 4]);
}

#[test]
fn nalgebra() {
    matches_arrays::<f32, _, _, _, _>((
        Vector2::from,
        Point3::from,
        Quaternion::from,
        Vector3::from,
    ));
    let unit_vector = |array: [f64; 3]| Unit::new_unchecked(Vector3::from(array));
    let unit_quaternion = |array: [f64; 4]| UnitQuaternion::new_unchecked(array.into());
    matches_arrays((Vector2::from, unit_vector, unit_quaternion, Point3::from));
    // Its constructor takes w first.
    is_array(Quaternion::new(4f32, 1.0, 2.0, 3.0), [1f32, 2.0, 3.0, 4.0]);
    is_array(SVector::from([1u8, 2, 3, 4, 5, 6]), [1u8, 2, 3, 4, 5, 6]);
}

#[test]
fn an_error_names_the_vector() {
    use glam034::*;
    let mut body = body(0, (Vec2::from, Vec3::from, Quat::from_array, IVec3::from));
    body.bones[1] = Quat::NAN;
    assert_eq!(encode(&body).unwrap_err().path().to_string(), "bones[1]");
}

#[test]
fn glams_aligned_masks_are_their_arrays() {
    let masks =
        (glam034::BVec3A::new(true, false, true), glam032::BVec4A::new(false, true, true, false));
    assert_eq!(encode(&masks).unwrap(), [0b011_0101]);
    assert_eq!(decode(&[0b011_0101]), Ok(masks));
}

#[test]
fn a_quaternion_type_is_interpolated_along_its_arc_with_no_codec() {
    use pack_core::interpolate;

    let turn = |half: f32| Unit::new_unchecked(Quaternion::new(half.cos(), 0.0, 0.0, half.sin()));
    assert!((interpolate(&turn(0.0), &turn(1.0), 0.25).k - 0.25f32.sin()).abs() < 1e-6);
    let turn = glam033::Quat::from_rotation_z;
    assert!(interpolate(&turn(0.0), &-turn(2.0), 0.25).abs_diff_eq(turn(0.5), 1e-6));
    let (x, y) = (glam033::Vec4::X, glam033::Vec4::Y);
    assert_eq!(interpolate(&x, &y, 0.5), (x + y) / 2.0);
    let diagonal = interpolate(&Vector3::<f32>::x_axis(), &Vector3::y_axis(), 0.5);
    assert!((diagonal.x - 0.5f32.sqrt()).abs() < 1e-6 && (diagonal.y - diagonal.x).abs() < 1e-6);
}
