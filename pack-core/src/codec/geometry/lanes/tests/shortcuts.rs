//! That the shortcuts in the scalar code give what the format specifies.

use fastrand::Rng;

use super::{every_width, samples};
use crate::codec::FloatWidth;
use crate::codec::geometry::GeometryKind;
use crate::codec::geometry::divisor::Divisor;
use crate::codec::geometry::math::{moderate, normalize};
use crate::codec::geometry::smallest_three::SmallestThree;

#[test]
fn shortcuts_near_a_tie_equal_the_full_search() {
    let rng = &mut Rng::with_seed(4);
    for geometry in every_width(GeometryKind::SmallestThree) {
        for width in [FloatWidth::F32, FloatWidth::F64] {
            let points = SmallestThree::with_bits(geometry.bits(), width);
            for _ in 0..500 {
                let value = samples::value(&geometry, rng).map(f64::from);
                let Ok(q) = moderate(value).map(normalize) else { continue };
                let searched = points.nearest(points.as_received(points.nearest(q)));
                assert_eq!(points.quantize(value), Ok(searched), "{value:?} in {points:?}");
            }
        }
    }
}

#[test]
fn a_smallest_three_code_has_one_f32_however_it_is_computed() {
    for bits in (11..=62).step_by(3) {
        let points = SmallestThree::with_bits(bits, FloatWidth::F32);
        for k in 0..=points.top {
            let stored = points.dequantize([3, k, 0, 0])[0] as f32;
            assert_eq!((k as f64 * points.step) as f32, stored);
            assert_eq!(((k * k) as f64 / points.squared_length).sqrt() as f32, stored);
        }
    }
}

#[test]
fn divisors_divide() {
    let rng = &mut Rng::with_seed(5);
    for _ in 0..20_000 {
        let value = (rng.u64(..) >> rng.u32(1..64)).max(1);
        let any = rng.u64(..) >> rng.u32(1..4);
        for dividend in
            [0, any, any - any % value, (any - any % value).saturating_sub(1), u64::MAX >> 1]
        {
            assert_eq!(Divisor::new(value).divide(dividend), (dividend / value, dividend % value));
            let wide = !dividend;
            assert_eq!(Divisor::new(value).divide_wide(wide), (wide / value, wide % value));
        }
    }
}
