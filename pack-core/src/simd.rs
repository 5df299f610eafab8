//! Picks the SIMD instructions that the CPU has, and supplies two operations that the library
//! lacks.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f32x8, u32x8};

/// Evaluates the body with the CPU's SIMD token, or else the fallback. Levels below AVX2 are left
/// out: they can't shift each lane by its own count, and users would pay to compile them.
macro_rules! with_simd {
    ($simd:ident => $body:expr, else $fallback:expr) => {{
        use fearless_simd::Level;
        #[allow(unused_variables, reason = "some targets have no SIMD")]
        let level = Level::try_detect().unwrap_or(Level::baseline());
        #[allow(unused_labels, reason = "some targets have no SIMD")]
        'found: {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            if let Some($simd) = level.as_avx2() {
                break 'found $body;
            }
            #[cfg(target_arch = "aarch64")]
            if let Some($simd) = level.as_neon() {
                break 'found $body;
            }
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            if let Some($simd) = level.as_wasm_simd128() {
                break 'found $body;
            }
            $fallback
        }
    }};
}

pub(crate) use with_simd;

/// Transposes the four low halves as one 4 × 4 matrix, and the four high halves as another.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn transpose_halves<S: Simd>([a, b, c, d]: [u32x8<S>; 4]) -> [u32x8<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (zip_halves(a, c), zip_halves(b, d));
    let ((first, second), (third, fourth)) =
        (zip_halves(ac_low, bd_low), zip_halves(ac_high, bd_high));
    [first, second, third, fourth]
}

/// Zips each 128-bit half by itself, as AVX2 does. The exchange of halves undoes the one that
/// `interleave` adds, and the optimizer drops both.
#[cfg_attr(not(debug_assertions), inline(always))]
fn zip_halves<S: Simd>(a: u32x8<S>, b: u32x8<S>) -> (u32x8<S>, u32x8<S>) {
    let (low, high) = a.interleave(b);
    let ((first, second), (third, fourth)) = (low.split(), high.split());
    (first.combine(third), second.combine(fourth))
}

/// The nearest integers, for values below 2²².
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn round<S: Simd>(values: f32x8<S>) -> u32x8<S> {
    // A sum this large has no bits left for a fraction.
    const ROUNDER: f32 = (3 << 22) as f32;
    (values + ROUNDER).to_bits() - ROUNDER.to_bits()
}
