//! pack's client side as a C library and a wasm module. It works from a schema's bytes, so one build
//! serves every game. `docs/reference/c-api.md` gives its conventions and the layout of values.
//!
//! Its API is `include/pack.h`. Rust programs use `pack-core` and `pack-stream`.

#![allow(clippy::missing_safety_doc, reason = "all have one contract, which `call::bytes` states")]

mod call;
mod error;
mod handles;
mod value;

mod input;
mod message;
mod receiver;
mod replay;
mod timeline;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use self::call::*;
pub use self::error::PackError;
pub use self::input::*;
pub use self::message::*;
pub use self::receiver::*;
pub use self::replay::*;
pub use self::timeline::*;
