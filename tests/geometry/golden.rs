//! Pins the format. The numbers come from the Python in `docs/formats/wire-geometry.md`.

use pack_core::__private::codec::{Geometry, GeometryKind};
use pack_core::InvalidCodec;
use pack_core::dynamic::FloatWidth;
use pack_core::geometry::Precision::Bits;
use pack_core::geometry::{GroundQuantizer, Up, VectorQuantizer};

/// FNV-1a.
pub fn digest(bytes: Vec<u8>) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

#[track_caller]
fn assert_example<const N: usize>(
    codec: Result<VectorQuantizer<f32, N>, InvalidCodec>,
    value: [f32; N],
    index: u64,
    decoded: [f32; N],
) {
    let codec = codec.unwrap();
    assert_eq!(codec.quantize(value).unwrap(), index);
    assert_eq!(codec.dequantize(index).unwrap().map(f32::to_bits), decoded.map(f32::to_bits));
}

#[test]
fn the_examples_in_the_specification() {
    assert_example(
        VectorQuantizer::direction(Bits(16)),
        [1.0, -2.0, -3.0],
        45_635,
        [0.26120132, -0.53780776, -0.8015838],
    );
    assert_example(
        VectorQuantizer::rotation(Bits(32)),
        [0.1, -0.7, 0.3, 0.6],
        2_706_105_397,
        [-0.10238736, 0.7186076, -0.30807704, -0.6149866],
    );
    assert_example(
        VectorQuantizer::rotation(Bits(12)),
        [0.0, 0.0, 0.0, 1.0],
        1_689,
        [0.0, 0.0, 0.0, 1.0],
    );
    assert_example(
        VectorQuantizer::smallest_three(Bits(32)),
        [0.1, -0.7, 0.3, 0.6],
        278_009_557,
        [-0.10239902, 0.71830493, -0.30719706, -0.6157779],
    );
    assert_example(
        VectorQuantizer::axis_angle(Bits(32)),
        [0.1, -0.7, 0.3, 0.6],
        2_089_810_657,
        [0.10251911, -0.71796775, 0.30722463, 0.6161373],
    );
    assert_example(
        VectorQuantizer::hex(Bits(24), [-500.0; 2], [500.0; 2]),
        [12.5, -300.0],
        3_357_394,
        [12.5245905, -299.95453],
    );
    assert_example(
        VectorQuantizer::fcc(Bits(36), [-500.0; 3], [500.0; 3]),
        [12.5, -300.0, 500.0],
        68_696_682_995,
        [12.492737, -299.88367, 500.0],
    );
    assert_example(
        VectorQuantizer::bcc(Bits(36), [-500.0; 3], [500.0; 3]),
        [12.5, -300.0, 500.0],
        68_700_621_316,
        [12.536532, -300.03076, 500.0],
    );
}

/// Appends the index, the decoded value and the refaced codes of 40 values. Half of their
/// components are multiples of ½, to make ties.
fn record(codec: &Geometry, bytes: &mut Vec<u8>) {
    let (mut state, arity) = (u64::from(codec.bits()), codec.arity());
    for round in 0..40 {
        let mut value = [0.0; 4];
        for x in &mut value[..arity] {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let steps = [2.0, 1000.0][(state >> 63) as usize];
            let step = ((state >> 32) & 0xff_ffff) as f64 % (2.0 * steps + 1.0);
            *x = codec.width().round((step - steps) / steps);
        }
        if value == [0.0; 4] {
            continue;
        }
        let codes = codec.quantize(value).unwrap();
        bytes.extend(codec.index(codes).to_le_bytes());
        let decoded = codec.dequantize(codes).map(|x| codec.width().round(x));
        bytes.extend(decoded[..arity].iter().flat_map(|x| x.to_le_bytes()));
        if codec.has_face() {
            let face = (codes[0] + 1 + round % 3) % (codec.bounds(0).1 + 1);
            bytes.extend(codec.reface(codes, face)[..arity].iter().flat_map(|k| k.to_le_bytes()));
        }
    }
}

#[test]
fn every_codec_at_every_width() {
    let (cube, slab) = (([-1.0; 3], [1.0; 3]), ([-0.9, -0.01, -0.7], [1.1, 0.02, 0.3]));
    for (kind, expected) in [
        (GeometryKind::Direction, 0xa494_4368_6379_641d),
        (GeometryKind::Rotation, 0x7e60_eef2_56fd_fa1b),
        (GeometryKind::SmallestThree, 0xf7dc_7405_6ce9_e4dd),
        (GeometryKind::AxisAngle, 0xe35e_84d5_952f_818c),
        (GeometryKind::Hex, 0xbd70_b4fc_0e2c_3ae9),
        (GeometryKind::Fcc, 0x01cc_1fe0_0046_c2ce),
        (GeometryKind::Bcc, 0xe2c8_9857_b93f_4137),
    ] {
        let second =
            if kind.is_lattice() { (FloatWidth::F64, slab) } else { (FloatWidth::F32, cube) };
        let (least, most, stride) = kind.widths();
        let mut bytes = Vec::new();
        for bits in (least..=most).step_by(stride as usize) {
            for (width, (min, max)) in [(FloatWidth::F64, cube), second] {
                record(
                    &Geometry::new(kind, width, Some(bits), None, min, max).unwrap(),
                    &mut bytes,
                );
            }
        }
        assert_eq!(digest(bytes), expected, "{kind:?}");
    }
}

#[test]
fn ground_codes() {
    let ground = GroundQuantizer::<8, 4>::new(Up::Z, [0.0; 3], [1.0, 1.0, 15.0], 0.6).unwrap();
    let storeys = |_, hit: &mut dyn FnMut(f32)| (0..8).for_each(|storey| hit(2.0 * storey as f32));
    let bytes = |height| pack_core::encode(&ground.quantize([0.0, 0.0, height], &storeys).unwrap());
    let tags = [0b0, 0b01, 0b0111, 0b0_1111, 0b01_1111, 0b011_1111, 0b0111_1111, 0b1111_1111];
    for (storey, tag) in (0..8).rev().zip(tags) {
        assert_eq!(bytes(2.0 * storey as f32).unwrap(), [0, tag]);
    }
    assert_eq!(bytes(9.0).unwrap(), [0, 9 << 3 | 0b011]);
}
