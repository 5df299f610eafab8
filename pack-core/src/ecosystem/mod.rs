//! Other crates' types, serde and `std::io`, each behind its feature.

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
#[cfg(feature = "serde")]
mod through_serde;
#[cfg(any(
    feature = "glam032",
    feature = "glam033",
    feature = "glam034",
    feature = "mint",
    feature = "nalgebra035"
))]
mod vector;
#[cfg(not(feature = "serde"))]
mod without_serde;

#[cfg(feature = "serde")]
pub use through_serde::ThroughSerde;
#[cfg(not(feature = "serde"))]
pub use without_serde::ThroughSerde;
