//! The model behind a chunk's bits, specified in `docs/formats/replay.md`.
//!
//! Each part is written once for both directions, over
//! [`Coder`](pack_core::__private::entropy::Coder): it is handed the value to write, or a dummy,
//! and goes on with what the coder returns. Any change to what is coded, or to the arithmetic, is a
//! new format version.

mod fixed;
mod flat;
mod leaf;
mod ledger;
mod load;
mod motion;
mod number;
mod residual;
mod scene;
mod shape;
mod taps;
mod value;

pub use ledger::{Account, Ledger};
pub use load::{Allowance, Load};
pub use scene::{Entry, Input, Scene};
pub use shape::Shape;
