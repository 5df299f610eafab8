//! Directions, rotations and lattices.

use crate::declare::cases;
use crate::numbers::{Float, Random};
use crate::suite::{Suite, number, pin, varint};

fn vectors<F: Float, const N: usize>(fixed: &[[f64; 4]], reach: f64) -> Vec<[F; N]> {
    let mut random = Random(3);
    let scattered = [(); 3].map(|()| [(); 4].map(|()| random.within(reach)));
    fixed.iter().chain(&scattered).map(|v| std::array::from_fn(|i| F::nearest(v[i]))).collect()
}

/// The poles, the equator, a tie, and lengths far from 1.
fn directions<F: Float>() -> Vec<[F; 3]> {
    let fixed = [
        [0.0, -0.0, 1.0, 0.0],
        [0.0, 0.0, -1e-40, 0.0],
        [-0.6, 0.8, -1e-9, 0.0],
        [-3e38, 3e38, -3e38, 0.0],
        [1.0, -2.0, -3.0, 0.0],
    ];
    vectors(&fixed, 1.0)
}

/// The identity, a half turn, ties of two faces and of four, and lengths far from 1.
fn rotations<F: Float>() -> Vec<[F; 4]> {
    let fixed = [
        [0.0, 0.0, 0.0, -1.0],
        [0.0, -1e-40, 0.0, 0.0],
        [3e38, 0.0, -3e38, 0.0],
        [0.5, -0.5, 0.5, 0.5],
        [0.1, -0.7, 0.3, 0.6],
    ];
    vectors(&fixed, 1.0)
}

/// For a box of about ±500: its corners, its centre, and a point to clamp.
fn points<F: Float, const N: usize>() -> Vec<[F; N]> {
    vectors(&[[-500.0; 4], [500.0; 4], [0.0; 4], [f64::INFINITY, -900.0, 12.5, 0.0]], 500.0)
}

/// Starts from a baseline that has no code, rests, crosses to another face and back, and jumps.
fn path<F: Float, const N: usize>(start: [f64; 4], step: [f64; 4]) -> Vec<[F; N]> {
    let at = |time: f64| std::array::from_fn(|i| F::nearest(start[i] + time * step[i]));
    let moves = [0.0, 1e-9, 1.0, 3.0, 4.0, 1.0, -500.0].map(at);
    [[F::nearest(0.0); N]].into_iter().chain(moves).collect()
}

fn swing<F: Float>() -> Vec<[F; 3]> {
    path([0.6, -0.8, 0.02, 0.0], [0.002, 0.001, -0.01, 0.0])
}

fn spin<F: Float>() -> Vec<[F; 4]> {
    path([0.66, -0.3, 0.02, -0.64], [-0.005, 0.001, -0.01, -0.005])
}

fn walk<F: Float, const N: usize>() -> Vec<[F; N]> {
    path([10.0, -20.0, 30.0, 0.0], [0.7, 1.3, -0.4, 0.0])
}

fn spheres(suite: &mut Suite) {
    cases! { suite.messages:
        #[quant(direction, bits = 6)] Direction6([f32; 3]) = directions();
        #[quant(direction, bits = 16)] Direction16([f32; 3]) = directions();
        #[quant(direction, bits = 33)] Direction33([f32; 3]) = directions();
        #[quant(direction, bits = 48)] Direction48F64([f64; 3]) = directions();
        #[quant(rotation, bits = 12)] Rotation12([f32; 4]) = rotations();
        #[quant(rotation, bits = 32)] Rotation32([f32; 4]) = rotations();
        #[quant(rotation, bits = 47)] Rotation47([f32; 4]) = rotations();
        #[quant(rotation, bits = 62)] Rotation62F64([f64; 4]) = rotations();
        #[quant(smallest_three, bits = 20)] Three20([f32; 4]) = rotations();
        #[quant(smallest_three, bits = 32)] Three32([f32; 4]) = rotations();
        #[quant(smallest_three, bits = 62)] Three62F64([f64; 4]) = rotations();
        #[quant(axis_angle, bits = 16)] AxisAngle16([f32; 4]) = rotations();
        #[quant(axis_angle, bits = 32)] AxisAngle32([f32; 4]) = rotations();
        #[quant(axis_angle, bits = 60)] AxisAngle60F64([f64; 4]) = rotations();

        #[quant(direction, max_error = 0.5)] DirectionError([f32; 3]) = [[1.0, -2.0, -3.0]];
        #[quant(rotation, max_error = 0.1)] RotationError([f32; 4]) = [[0.1, -0.7, 0.3, 0.6]];
        #[quant(smallest_three, max_error = 0.25)] ThreeError([f32; 4]) = [[0.1, -0.7, 0.3, 0.6]];
        #[quant(axis_angle, max_error = 0.01)] AxisAngleError([f64; 4]) = [[0.1, -0.7, 0.3, 0.6]];
        #[quant(direction, bits = 16)]
        ExtremeLengths([f64; 3]) = [[1e308, -1e308, 1e307], [5e-324, 0.0, -1e-323]];
        #[quant(direction, bits = 20)]
        Normals(Vec<[f32; 3]>) = [[directions(), directions(), directions()].concat()[1..].into()];
        #[quant(rotation, bits = 29)]
        Bones(Vec<[f32; 4]>) = [[rotations(), rotations(), rotations()].concat()[1..].into()];
    }
    let ones = |bits| [number(u128::MAX, bits)];
    suite.message::<Direction16>().invalid("past the last index", &ones(16));
    suite.message::<Rotation32>().invalid("past the last index", &ones(32));
    suite.message::<AxisAngle32>().invalid("past the last index", &ones(32));
    suite.message::<Three32>().invalid("longer than a unit quaternion", &[number(0, 32)]);
}

fn lattices(suite: &mut Suite) {
    cases! { suite.messages:
        #[quant(hex, bits = 9, min = -500, max = 500)] Hex9([f32; 2]) = points();
        #[quant(hex, bits = 24, min = -500, max = 500)] Hex24([f32; 2]) = points();
        #[quant(hex, bits = 64, min = [-500.1, -3], max = [499.9, 7])]
        Hex64F64([f64; 2]) = points();
        #[quant(fcc, bits = 12, min = -500, max = 500)] Fcc12([f32; 3]) = points();
        #[quant(fcc, bits = 36, min = [-500, -600.1, 0], max = [500, 600.1, 40])]
        Fcc36([f32; 3]) = points();
        #[quant(fcc, bits = 63, min = -500, max = 500)] Fcc63F64([f64; 3]) = points();
        #[quant(bcc, bits = 12, min = -500, max = 500)] Bcc12([f32; 3]) = points();
        #[quant(bcc, bits = 36, min = [-500, -600.1, 0], max = [500, 600.1, 40])]
        Bcc36([f32; 3]) = points();
        #[quant(bcc, bits = 64, min = -500, max = 500)] Bcc64F64([f64; 3]) = points();

        #[quant(hex, max_error = 0.1, min = -500, max = 500)] HexError([f32; 2]) = [[12.5, -300.0]];
        #[quant(fcc, max_error = 0.01, min = -500, max = 500)]
        FccError([f32; 3]) = [[12.5, -300.0, 1.0]];
        #[quant(bcc, max_error = 0.05, min = -0.0, max = 500)]
        BccError([f64; 3]) = [[12.5, 300.0, 1.0]];
    }
    suite.message::<Hex24>().invalid("past the last index", &[number(u128::MAX, 24)]);
    suite.message::<Bcc36>().invalid("past the last index", &[number(u128::MAX, 36)]);
}

fn deltas(suite: &mut Suite) {
    cases! { suite.chain:
        #[quant(direction, bits = 20)] DirectionWhole([f32; 3]) = swing();
        #[quant(direction, bits = 20)] #[delta] DirectionDelta([f32; 3]) = swing();
        #[quant(direction, bits = 20)] #[delta(bits = 6)] DirectionBits([f64; 3]) = swing();
        #[quant(rotation, bits = 32)] #[delta] RotationDelta([f32; 4]) = spin();
        #[quant(rotation, bits = 32)] #[delta(bits = 7)] RotationBits([f32; 4]) = spin();
        #[quant(smallest_three, bits = 32)] #[delta] ThreeDelta([f32; 4]) = spin();
        #[quant(smallest_three, bits = 29)] #[delta(bits = 6)] ThreeBits([f64; 4]) = spin();
        #[quant(axis_angle, bits = 32)] #[delta] AxisAngleDelta([f32; 4]) = spin();
        #[quant(axis_angle, bits = 32)] #[delta(bits = 7)] AxisAngleBits([f32; 4]) = spin();
        #[quant(axis_angle, bits = 24)] #[delta] FromIdentity([f32; 4]) =
            [[0.0, 0.0, 0.0, 1.0], [0.01, 0.02, -0.03, 1.0], [0.0, 0.0, 0.0, 1.0]];
        #[quant(hex, bits = 24, min = -500, max = 500)] #[delta] HexDelta([f32; 2]) = walk();
        #[quant(fcc, bits = 36, min = -500, max = 500)] #[delta(bits = 6)]
        FccBits([f32; 3]) = walk();
        #[quant(bcc, bits = 36, min = -500, max = 500)] #[delta] BccDelta([f64; 3]) = walk();
    }
    // The struct and its field have changed; the face has not, or it has and is 0.
    let (same_face, to_face_0) = (|| number(0b011, 3), || number(0b0111, 4));
    suite
        .delta(&DirectionDelta([0.6, -0.7, 0.3]))
        .accepts(&[to_face_0(), varint(2), varint(0)])
        .invalid("the codes name no point", &[same_face(), varint(400), varint(0)]);
    suite
        .delta(&FromIdentity([0.0, 0.0, 0.0, 1.0]))
        .invalid("an axis with no angle", &[same_face(), varint(2), varint(0), varint(0)]);
}

#[test]
fn geometric_codecs() {
    let mut suite = Suite::default();
    spheres(&mut suite);
    lattices(&mut suite);
    deltas(&mut suite);
    pin!(suite, "geometry.jsonl");
}
