//! Codes runs of fixed-size records eight at a time, a record to a SIMD lane.
//!
//! Eight records always fill whole bytes, so this needs no format of its own.

mod decode;
mod encode;
mod gather;
mod half;
mod image;
mod lanes;
mod pairs;
mod plan;
mod scatter;
mod stream;
mod support;
#[cfg(test)]
mod tests;
mod transpose;

pub(super) use decode::decode;
pub(super) use encode::encode;
pub(super) use plan::suits;
pub(crate) use support::has_lanes;

/// Whole vectors are loaded and stored, which reaches up to this many bytes past a group.
const SLACK: usize = 20;

/// Runs the body for each number below a constant `count` of at most 64, for the same reason.
macro_rules! unrolled {
    ($index:ident in $count:expr => $body:expr) => {
        unrolled!(@ $index, $count, $body,
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
            33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63
        )
    };
    (@ $index:ident, $count:expr, $body:expr, $($i:literal)*) => {
        $(if const { $count > $i } {
            let $index: usize = $i;
            $body;
        })*
    };
}

use unrolled;
