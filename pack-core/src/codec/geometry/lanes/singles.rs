//! Runs a point set's SIMD code on one value.

use fearless_simd::Simd;

use crate::codec::geometry::exact::Exact;
use crate::codec::geometry::rotation::Tesseract;
use crate::codec::geometry::smallest_three::SmallestThree;
use crate::simd::with_simd;

/// [`Exact`] at a given SIMD level.
pub trait Singles {
    fn codes_of<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<[i64; 4]>;
    fn value_of<S: Simd>(&self, simd: S, codes: &[i64; 4]) -> [f32; 4];
    fn index_of<S: Simd>(&self, simd: S, value: &[f32; 4]) -> Option<u64>;
    fn value_at<S: Simd>(&self, simd: S, index: u64) -> Option<[f32; 4]>;
}

/// Set once AVX2 has been found. Detection may make a call, so a function that does it must save
/// registers, where one that reads this is a test and a jump.
#[cfg(all(feature = "std", any(target_arch = "x86", target_arch = "x86_64")))]
static AVX2: std::sync::OnceLock<fearless_simd::Avx2> = std::sync::OnceLock::new();

macro_rules! vectorized {
    ($($points:ty),*) => {$(
        /// [`Exact`] at the best level that the CPU has. Method calls find these before the
        /// trait's.
        impl $points {
            vectorized!(@ $points, codes_of(&[f32; 4]) -> Option<[i64; 4]>);
            vectorized!(@ $points, value_of(&[i64; 4]) -> [f32; 4]);
            vectorized!(@ $points, index_of(&[f32; 4]) -> Option<u64>);
            vectorized!(@ $points, value_at(u64) -> Option<[f32; 4]>);
        }
    )*};
    (@ $points:ty, $function:ident($input:ty) -> $output:ty) => {
        #[inline(never)]
        pub fn $function(&self, input: $input) -> $output {
            #[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
            fn run<S: Simd>(simd: S, points: &$points, input: $input) -> $output {
                simd.vectorize(
                    #[inline(always)]
                    move || Singles::$function(points, simd, input),
                )
            }

            #[cfg(all(feature = "std", any(target_arch = "x86", target_arch = "x86_64")))]
            {
                #[inline(never)]
                fn detect(points: &$points, input: $input) -> $output {
                    with_simd!(
                        simd => run(*AVX2.get_or_init(|| simd), points, input),
                        else Exact::$function(points, input)
                    )
                }
                match AVX2.get() {
                    Some(&simd) => run(simd, self, input),
                    None => detect(self, input),
                }
            }
            #[cfg(not(all(feature = "std", any(target_arch = "x86", target_arch = "x86_64"))))]
            with_simd!(simd => run(simd, self, input), else Exact::$function(self, input))
        }
    };
}

vectorized!(Tesseract, SmallestThree);
