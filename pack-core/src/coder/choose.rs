//! A choice between two functions that costs the compiler only the one that is chosen.

/// The first function if the constant condition holds, and otherwise the second.
///
/// Under `if const`, the compiler still follows the branch not taken, through all that it calls,
/// to evaluate their constants. It follows a pointer in a constant only if that is the result.
macro_rules! choose {
    ($condition:expr, $first:expr, $second:expr) => {
        (const { if $condition { $first } else { $second } })
    };
}

pub(crate) use choose;
