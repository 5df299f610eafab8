//! The model behind a chunk's bits, specified in `docs/replay-format.md`.
//!
//! Each part is written once for both directions, over [`Coder`](pack_core::entropy::Coder): it is
//! handed the value to write, or a dummy, and goes on with what the coder returns. Any change to
//! what is coded, or to the arithmetic, is a new format version.

mod fixed;
mod flat;
mod lanes;
mod leaf;
mod ledger;
mod load;
mod miss;
mod motion;
mod number;
mod scene;
mod shape;
mod value;

pub use ledger::{Account, Ledger};
pub use load::{Allowance, Load};
pub use scene::{Entry, Input, Scene};
pub use shape::Shape;
