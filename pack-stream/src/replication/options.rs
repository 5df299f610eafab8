//! Settings and limits.

use super::row::RowLayout;
use super::wire::{Format, Grammar};

/// Slots must leave room for a rank in the same word.
const MOST_ENTITIES: usize = 1 << 30;

/// Settings for [`Frames`](crate::Frames), [`Sender`](crate::Sender) and
/// [`Receiver`](crate::Receiver). Give all three the same.
///
/// ```
/// use pack_stream::{Frames, Receiver, ReplicationOptions, Sender};
///
/// let options = ReplicationOptions::new().max_entities(4096).history(120);
/// let frames = Frames::<u32>::with_options(options);
/// let sender = Sender::<u32>::with_options(options.connection(77), None);
/// let receiver = Receiver::<u32>::with_options(options.connection(77), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReplicationOptions {
    pub(crate) history: usize,
    pub(crate) max_entities: usize,
    max_entity_bytes: Option<usize>,
    pub(crate) connection: u64,
}

impl ReplicationOptions {
    /// The defaults.
    pub const fn new() -> Self {
        Self { history: 64, max_entities: 1 << 20, max_entity_bytes: None, connection: 0 }
    }

    /// How many frames [`Frames::get`](crate::Frames::get) reaches, the newest included: 64 by
    /// default, and at least 1. Senders work with any history.
    #[must_use]
    pub const fn history(mut self, frames: usize) -> Self {
        self.history = if frames == 0 { 1 } else { frames };
        self
    }

    /// The most entities alive at once: 1,048,576 by default, and at most 2³⁰. For a sender and its
    /// receiver, an entity counts until its despawn is acked.
    #[must_use]
    pub const fn max_entities(mut self, count: usize) -> Self {
        self.max_entities = if count > MOST_ENTITIES { MOST_ENTITIES } else { count };
        self
    }

    /// The greatest encoded size of one entity: 4 MiB by default. With a peer that knows only
    /// packet format 1, the default is 64 KiB, and an entity must also fit one packet.
    #[must_use]
    pub const fn max_entity_bytes(mut self, bytes: usize) -> Self {
        self.max_entity_bytes = Some(bytes);
        self
    }

    /// A number that a sender and its receiver share, such as the transport's session id: 0 by
    /// default. Packets and acks made under another number are refused. It is never sent.
    #[must_use]
    pub const fn connection(mut self, number: u64) -> Self {
        self.connection = number;
        self
    }

    pub(crate) fn entity_limit(&self, format: Format) -> usize {
        self.max_entity_bytes.unwrap_or(match format {
            Format::V1 => 64 << 10,
            Format::V2 => 4 << 20,
        })
    }

    pub(crate) fn grammar<'a>(&self, layout: &'a RowLayout, format: Format) -> Grammar<'a> {
        Grammar { layout, format, max_bytes: self.entity_limit(format) }
    }
}

impl Default for ReplicationOptions {
    fn default() -> Self {
        Self::new()
    }
}
