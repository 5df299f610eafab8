//! Asks for memory before it is used. The CPU can't foresee it, since the work on a block
//! alternates between memory and the cache.

const CACHE_LINE: usize = 64;

/// Asks for the value at `address`. It is only a hint, so any address will do.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    // A large value is read in order, which the CPU does foresee.
    for line in 0..size_of::<T>().div_ceil(CACHE_LINE).min(4) {
        prefetch_line(address.cast::<i8>().wrapping_add(CACHE_LINE * line));
    }
}

#[cfg(all(feature = "simd", target_arch = "x86_64"))]
#[inline(always)]
fn prefetch_line(address: *const i8) {
    use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

    fearless_simd::kernel!(
        #[inline]
        fn hint(_sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address);
        }
    );
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        hint(sse2, address);
    }
}

/// Stable Rust has no safe hint for other targets.
#[cfg(not(all(feature = "simd", target_arch = "x86_64")))]
#[inline(always)]
fn prefetch_line(_: *const i8) {}
