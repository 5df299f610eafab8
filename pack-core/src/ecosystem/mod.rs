//! Other crates' types, serde and `std::io`, each behind its feature.

#[cfg(feature = "arrayvec")]
mod arrayvec;
#[cfg(any(feature = "heapless", feature = "arrayvec"))]
mod fixed_capacity;
#[cfg(any(feature = "glam032", feature = "glam033", feature = "glam034"))]
mod glam;
#[cfg(feature = "half")]
mod half;
#[cfg(feature = "heapless")]
mod heapless;
#[cfg(feature = "std")]
pub mod io;
#[cfg(feature = "mint")]
mod mint;
#[cfg(feature = "nalgebra035")]
mod nalgebra;
#[cfg(feature = "serde")]
pub mod serde;
#[cfg(feature = "smallvec")]
mod smallvec;
#[cfg(feature = "serde")]
mod through_serde;
#[cfg(feature = "uuid")]
mod uuid;
#[cfg(not(feature = "serde"))]
mod without_serde;

#[cfg(feature = "serde")]
pub use through_serde::ThroughSerde;
#[cfg(not(feature = "serde"))]
pub use without_serde::ThroughSerde;
