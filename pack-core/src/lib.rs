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
//! | Put several in one packet | [`BitWriter`], [`BitReader`] |
//! | See what quantizing does | [`snap`], [`clamped`], [`layout`], [`profile`] |
//! | Size a buffer | [`max_bytes`], [`max_delta_bytes`], [`bit_len`] |
//! | Check a peer's types | [`fingerprint`] |
//! | Bound untrusted input | [`Limits`] |
//! | Code a foreign type, or a range known only at run time | [`Convert`], [`Quantizer`], [`geometry`] |
//!
//! The crate is `no_std` without its `std` feature, and types of a fixed size need no `alloc`. No
//! feature changes a byte. The guides and the wire format are in the repository's `docs` folder.
//!
//! Items that these docs hide serve the derives and pack's other crates. They are no part of the
//! API, and may change in any release.

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod api;
mod batch;
#[doc(hidden)]
pub mod bits;
#[doc(hidden)]
pub mod codec;
mod coder;
#[cfg(feature = "alloc")]
pub mod columns;
#[cfg(feature = "alloc")]
#[doc(hidden)]
pub mod dynamic;
mod ecosystem;
#[doc(hidden)]
pub mod entropy;
mod error;
pub mod geometry;
#[cfg(feature = "half")]
pub mod half_position;
mod limits;
#[cfg(feature = "alloc")]
pub mod model;
#[cfg(feature = "alloc")]
pub mod profile;
#[doc(hidden)]
pub mod schema;
#[cfg(feature = "simd")]
mod simd;
mod types;

pub use api::*;
#[doc(inline)]
pub use bits::{BitReader, BitWriter};
#[doc(inline)]
pub use codec::{Float, InvalidCodec, Quantizer};
pub use coder::{Convert, Decode, Encode, Pack};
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
#[doc(inline)]
pub use schema::{fingerprint, layout};

/// What the derives' output refers to. Nothing here is part of the API.
#[doc(hidden)]
pub mod __private {
    pub use crate::codec::{
        Axes, DeltaSpec, IntegerSpec, QuantKind, QuantSpec, Spec, Value, WholeNumber,
    };
    pub use crate::coder::*;
    pub use crate::ecosystem::ThroughSerde;
    pub use crate::geometry::GeometryKind;
    pub use crate::schema::{Field, Identity, Schema, Tagging, VariantSpec, assign_tags, check};
    pub use core::default::Default;
    pub use core::marker::{PhantomData, Sized};
    pub use core::option::Option::{None, Some};
    pub use core::primitive::{f64, i128, u32, usize};
    pub use core::result::Result::{self, Ok};
}
