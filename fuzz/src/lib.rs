//! The fuzz targets, and what they share. See `docs/reference/fuzzing.md`.

#[cfg(test)]
mod corpus;
mod laws;
mod mutate;
mod parts;
mod samples;
mod session;
pub mod targets;
mod types;

use std::fs;
use std::path::Path;

pub use mutate::mutate;

/// Makes a program of one of the [`targets`].
#[macro_export]
macro_rules! target {
    ($name:ident) => {
        use $crate::targets::$name::{MAX_HEAP, check, seeds};

        libfuzzer_sys::fuzz_target!(
            init: $crate::sow(stringify!($name), &seeds()),
            |input: &[u8]| $crate::within(MAX_HEAP, || check(input))
        );
        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], len: usize, max_len: usize, seed: u32| {
            $crate::mutate(buffer, len, max_len, seed)
        });
    };
}

/// Puts the seeds where `cargo fuzz` keeps the target's corpus, which libFuzzer has yet to read.
pub fn sow(target: &str, seeds: &[Vec<u8>]) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).expect("the corpus folder can be made");
    for (index, seed) in seeds.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{index}")), seed).expect("a seed can be written");
    }
}

/// With no sanitizer, libFuzzer sees only the pages that are touched. This sees what is asked for.
pub fn within(max_heap: u64, run: impl FnOnce()) {
    let heap = allocation_counter::measure(run).bytes_max;
    assert!(heap <= max_heap, "the input took {heap} bytes of heap");
}
