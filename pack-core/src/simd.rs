//! Picks the SIMD instructions that the CPU has.

/// Evaluates the body with the CPU's SIMD token, or else the fallback. Levels below AVX2 are left
/// out: they can't shift each lane by its own count, and users would pay to compile them.
macro_rules! with_simd {
    ($simd:ident => $body:expr, else $fallback:expr) => {{
        use fearless_simd::Level;
        #[allow(unused_variables, reason = "some targets have no SIMD")]
        let level = Level::try_detect().unwrap_or(Level::baseline());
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
