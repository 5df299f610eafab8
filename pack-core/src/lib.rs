//! Bit-level serialization for game state. Derive [`Pack`], say how much each field needs, and get
//! small messages and exact deltas, with the layout checked at compile time.
//!
//! ```
//! use pack_core::Pack;
//!
//! #[derive(Pack)]
//! #[pack(bits = 24)]
//! struct Turret {
//!     #[pack(range = 0..=15)]
//!     ammo: u8,
//!     #[quant(bits = 10, min = 0, max = 360, wrap)]
//!     #[delta]
//!     angles: [f32; 2],
//! }
//!
//! let (old, new) = (Turret { ammo: 9, angles: [0.0; 2] }, Turret { ammo: 8, angles: [0.0; 2] });
//! let mut received: Turret = pack_core::decode(&pack_core::encode(&old)?)?;
//!
//! let delta = pack_core::encode_delta(&old, &new)?;
//! pack_core::apply_delta(&mut received, &delta)?;
//! assert_eq!((delta.len(), received.ammo), (1, 8));
//! # Ok::<(), pack_core::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Send a value | [`encode`], [`encode_into`], [`decode`], [`decode_into`], [`decode_prefix`] |
//! | Send what changed | [`encode_delta`], [`encode_delta_into`], [`decode_delta`], [`apply_delta`] |
//! | Store or send a large value | [`bulk`] |
//! | Put several in one packet | [`BitWriter`], [`BitReader`] |
//! | See what quantizing does | [`snap`], [`clamped`], [`layout`], [`profile`] |
//! | Draw between two values | [`interpolate`] |
//! | Size a buffer | [`max_bytes`], [`max_delta_bytes`], [`bit_len`] |
//! | Check a peer's types | [`fingerprint`] |
//! | Read and write values without their Rust type | [`TypeSchema`], [`dynamic`] |
//! | Bound untrusted input | [`Limits`] |
//! | Code a foreign type, or a range known only at run time | [`Convert`], [`Quantizer`], [`geometry`] |
//!
//! The crate is `no_std` without its `std` feature, and types of a fixed size need no `alloc`. No
//! feature changes a byte. The guides and the wire format are in the repository's `docs` folder.
//!
//! Items that these docs hide serve the derives and `pack-stream`. They are no part of the API, and
//! may change in any release.

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod api;
mod batch;
mod bits;
#[cfg(feature = "alloc")]
pub mod bulk;
mod codec;
mod coder;
#[cfg(feature = "alloc")]
pub mod columns;
mod diagnostic;
#[cfg(feature = "alloc")]
pub mod dynamic;
mod ecosystem;
mod entropy;
mod error;
pub mod geometry;
#[cfg(feature = "half")]
pub mod half_position;
mod limits;
#[cfg(feature = "alloc")]
pub mod model;
#[cfg(feature = "alloc")]
pub mod profile;
mod schema;
#[cfg(feature = "simd")]
mod simd;
mod stream;
#[cfg(feature = "alloc")]
mod tables;
mod types;
#[cfg(feature = "alloc")]
mod walk;

pub use api::*;
pub use bits::{BitReader, BitWriter};
pub use codec::{Float, Quantizer};
pub use coder::{Convert, Decode, Encode, Pack};
pub use diagnostic::InvalidCodec;
#[cfg(feature = "alloc")]
pub use dynamic::TypeSchema;
#[cfg(feature = "std")]
pub use ecosystem::io;
#[cfg(feature = "serde")]
pub use ecosystem::serde;
pub use error::{Cause, Error, Path, Result};
pub use limits::Limits;
/// ```
/// use pack_core::{Columns, Pack};
///
/// #[derive(Pack, Columns)]
/// struct Unit {
///     #[pack(bits = 2)]
///     team: u8,
///     #[quant(step = 2, min = 0, max = 100)]
///     health: f32,
/// }
///
/// let mut units = UnitColumns::new();
/// units.push(&Unit { team: 1, health: 100.0 })?;
/// units.get_mut(0).unwrap().set_health(41.7)?;
/// assert_eq!(units.health().sum::<f32>(), 42.0);
/// # Ok::<(), pack_core::Error>(())
/// ```
#[cfg(all(feature = "derive", feature = "alloc"))]
pub use pack_derive::Columns;
/// ```
/// use pack_core::Pack;
///
/// #[derive(Pack)]
/// #[pack(max_bits = 11)]
/// enum Order {
///     Stop,
///     Turn(#[quant(bits = 8, min = 0, max = 360, wrap)] f32),
///     Follow(#[pack(range = 0..=500)] u16),
/// }
///
/// assert_eq!(pack_core::bit_len(&Order::Turn(90.0))?, 10);
/// # Ok::<(), pack_core::Error>(())
/// ```
#[cfg(feature = "derive")]
pub use pack_derive::Pack;
