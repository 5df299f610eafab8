//! What a type says of its own encoding.

use core::fmt::Display;

use crate::Encode;
use crate::coder::schema_of;
use crate::schema::Table;

/// A hash of how a type is encoded. If two programs agree on it, they read each other's messages.
///
/// It covers codecs, order, and the names of fields and variants, through recursion too. It
/// ignores type names, `default`, pointers and size assertions. It also misses `strict`, which can
/// change a delta's meaning, and `recursive`, which counts towards the depth limit: keep those the
/// same on both sides. It is the same on every platform and in every release. It walks the type,
/// so compute it once.
///
/// ```
/// # use pack_core::{Pack, fingerprint};
/// #[derive(Pack)]
/// struct Old { #[pack(bits = 7)] health: u8 }
/// #[derive(Pack)]
/// struct Renamed { #[pack(bits = 7, rename = "health")] hit_points: u8 }
/// #[derive(Pack)]
/// struct Widened { health: u8 }
///
/// assert_eq!(fingerprint::<Old>(), fingerprint::<Renamed>());
/// assert_ne!(fingerprint::<Old>(), fingerprint::<Widened>());
/// ```
pub fn fingerprint<T: Encode + ?Sized>() -> u64 {
    schema_of::<T>().fingerprint()
}

/// A table of where a type's bits go: each field's offset, bits, codec, range, step and greatest
/// error, and the total against `size_of`.
///
/// An offset with a `+` is the least that it can be. Errors are true bounds, rounded up.
///
/// ```
/// # use pack_core::Pack;
/// #[derive(Pack)]
/// struct Unit {
///     alive: bool,
///     #[quant(bits = 12, min = -500, max = 500)]
///     x: f32,
/// }
///
/// assert_eq!(pack_core::layout::<Unit>().to_string(), "\
/// Unit
/// field  offset  bits  codec    range       step    max error
/// alive  0       1     bool
/// x      1       12    uniform  -500..=500  0.2442  0.1223 (zero is off the grid)
/// total: 13 bits (2 bytes) against 8 bytes in memory
/// ");
/// ```
pub fn layout<T: Encode>() -> impl Display {
    Table { schema: schema_of::<T>(), name: core::any::type_name::<T>(), size: size_of::<T>() }
}
