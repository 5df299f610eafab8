//! Lets the compiler turn plain loops into the widest SIMD that the CPU has.

/// Runs a block of loops. There is one source for all levels, so the results are the same.
macro_rules! in_lanes {
    ($body:expr) => {
        $crate::tables::lanes::run(
            #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
            move || $body,
        )
    };
}

pub(crate) use in_lanes;

#[inline(always)]
pub fn run<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64")))]
    return crate::simd::with_simd!(simd => fearless_simd::Simd::vectorize(simd, kernel), else kernel());
    // Other targets have their widest lanes at all times.
    #[cfg(not(all(feature = "simd", any(target_arch = "x86", target_arch = "x86_64"))))]
    kernel()
}

/// Runs code that names its SIMD instructions and counts what it has done, or does nothing.
#[cfg(feature = "simd")]
macro_rules! kernel {
    (|$simd:ident| $body:expr) => {
        $crate::simd::with_simd!($simd => fearless_simd::Simd::vectorize(
            $simd,
            #[cfg_attr(not(debug_assertions), inline(always))]
            move || $body
        ), else {
            // On a target with no SIMD, nothing else would use what the body does.
            #[cfg(not(any(
                target_arch = "x86",
                target_arch = "x86_64",
                target_arch = "aarch64",
                target_feature = "simd128"
            )))]
            let _ = |$simd: fearless_simd::Fallback| $body;
            0
        })
    };
}

#[cfg(feature = "simd")]
pub(super) use kernel;

/// How much a call to a `kernel!` has done. The caller does the rest.
macro_rules! shuffled {
    ($call:expr) => {{
        #[cfg(feature = "simd")]
        let done = $call;
        #[cfg(not(feature = "simd"))]
        let done = 0;
        done
    }};
}

pub(super) use shuffled;
