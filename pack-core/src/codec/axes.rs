//! A leaf's value and its codes, as arrays of one to four axes.

/// The longest array that is coded as one vector.
pub const MAX_AXES: usize = 4;

/// The integers that stand for a leaf's value. Those past its arity are zero.
pub type Codes = [i64; MAX_AXES];

/// A leaf's value: a raw word for each component, or the low and high half of a 128-bit integer.
/// A raw word is an integer sign-extended to 64 bits, a float's bits, or a `char`'s number.
pub type Raw = [u64; MAX_AXES];

/// Runs the body for each axis. A loop would hide from the optimizer which codec each axis has.
macro_rules! each_axis {
    ($axis:ident in $count:expr => $body:expr) => {{
        let count: usize = $count;
        each_axis!(@ $axis, count, $body, 0 1 2 3);
    }};
    (@ $axis:ident, $count:ident, $body:expr, $($i:literal)*) => {
        $(if $i < $count {
            let $axis: usize = $i;
            $body;
        })*
    };
}

pub(crate) use each_axis;
