//! Values without their Rust type.
//!
//! A [`TypeSchema`] lists a type's [`Node`]s. A [`Walker`] follows it through one value, takes each
//! leaf, tag, length and byte from a [`Source`], and gives it to a [`Sink`]. Implement `Sink` to
//! read messages, and `Source` to write them.
//!
//! ```
//! use pack_core::dynamic::{Codes, Component, Leaf, Length, NodeId, Sink, Variants, Walker};
//! use pack_core::{Cause, Pack, TypeSchema};
//!
//! /// Keeps the numbers of any value.
//! struct Numbers(Vec<Component>);
//!
//! impl Sink for Numbers {
//!     fn leaf(&mut self, _: NodeId, leaf: &Leaf, codes: Codes) -> Result<(), Cause> {
//!         self.0.extend(leaf.components(codes));
//!         Ok(())
//!     }
//!     fn variant(&mut self, _: NodeId, _: &Variants, _: usize) -> Result<(), Cause> { Ok(()) }
//!     fn length(&mut self, _: NodeId, _: Length, _: u64) -> Result<(), Cause> { Ok(()) }
//!     fn byte(&mut self, _: NodeId, _: u8) -> Result<(), Cause> { Ok(()) }
//! }
//!
//! #[derive(Pack)]
//! struct Ship {
//!     #[delta(scale = 0.5)]
//!     speed: f32,
//!     cargo: Vec<u8>,
//! }
//!
//! let exported = TypeSchema::of::<Ship>().to_bytes();
//! let message = pack_core::encode(&Ship { speed: 2.4, cargo: vec![7] })?;
//!
//! // Another program needs only those bytes.
//! let (schema, mut numbers) = (TypeSchema::from_bytes(&exported)?, Numbers(Vec::new()));
//! Walker::new(&schema).decode(&message, &mut numbers)?;
//! assert_eq!(numbers.0, [Component::F32(2.5), Component::Uint(7)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod baseline;
mod bulk;
mod bytes;
mod canonical;
mod fingerprint;
mod json;
mod leaf;
mod part;
mod read_delta;
mod retune;
pub(crate) mod schema;
mod walker;
mod write_delta;

pub use leaf::Component;
pub use schema::{KeyOrder, TypeSchema};
pub use walker::{WalkError, Walker};

pub use crate::codec::{Codes, FloatWidth, Leaf, Length, Primitive, UnitVector};
pub use crate::schema::Interpolation;
pub use crate::walk::{DefaultValue, Field, InvalidSchema, Node, NodeId};
pub use crate::walk::{Sink, Source, Variant, Variants};
