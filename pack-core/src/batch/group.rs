//! A group: as many records as SIMD has lanes.

pub(super) const LANES: usize = 8;

/// An array of the expression for each lane. Only constant indices keep a group in registers, and
/// the optimizer won't unroll a loop this large.
macro_rules! each_lane {
    ($lane:ident => $body:expr) => {
        each_lane!(@ $lane, $body, 0 1 2 3 4 5 6 7)
    };
    (@ $lane:ident, $body:expr, $($i:literal)*) => {
        [$({
            let $lane: usize = $i;
            $body
        }),*]
    };
}

pub(super) use each_lane;
