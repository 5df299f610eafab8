//! Other crates' types, serde in both directions, and messages over byte streams.

#[path = "../shared/bulk_law.rs"]
mod bulk_law;
mod capacity;
#[path = "../shared/damage.rs"]
mod damage;
mod float16;
mod io;
mod serde_field;
mod serde_limits;
mod serde_wrapper;
mod vectors;
