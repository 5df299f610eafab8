//! Replicates Bevy components as pack's quantized deltas, beside `bevy_replicon`.
//!
//! ```
//! use bevy::prelude::*;
//! use bevy_replicon::prelude::*;
//! use pack_bevy::prelude::*;
//!
//! #[derive(Component, Pack)]
//! struct Ship {
//!     #[delta(scale = 0.01, predict = linear)]
//!     position: Vec3,
//! }
//!
//! let mut app = App::new();
//! app.add_plugins((MinimalPlugins, bevy::state::app::StatesPlugin));
//! app.add_plugins((RepliconPlugins, PackPlugin::default())).replicate_packed::<Ship>();
//! ```
//!
//! replicon decides which client has which entity and component, and delivers each component's first
//! value. Every later value travels in one of pack's streams, of which there is one for each type.
//! The guide is `docs/guides/bevy.md` in the repository.

mod client;
mod components;
mod diagnostics;
mod entity;
mod form;
mod messages;
mod plugin;
mod protocol;
mod server;
mod wire;

pub use client::Interpolated;
pub use components::PackAppExt;
pub use diagnostics::{received_bytes, sent_bytes};
pub use entity::PackedEntity;
pub use messages::PackMessageAppExt;
pub use plugin::PackPlugin;
pub use protocol::Refused;
pub use server::OwnedBy;

/// All that a game needs, with the derive.
pub mod prelude {
    pub use pack_core::Pack;

    pub use crate::{
        Interpolated, OwnedBy, PackAppExt, PackMessageAppExt, PackPlugin, PackedEntity, Refused,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/guides/bevy.md")]
struct Guide;
