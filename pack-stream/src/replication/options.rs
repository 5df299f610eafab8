//! Settings and limits.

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
    pub(crate) max_entity_bytes: usize,
    pub(crate) connection: u64,
}

impl ReplicationOptions {
    /// The defaults.
    pub const fn new() -> Self {
        Self { history: 64, max_entities: 1 << 20, max_entity_bytes: 1 << 16, connection: 0 }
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

    /// The greatest encoded size of one entity: 65,536 bytes by default.
    #[must_use]
    pub const fn max_entity_bytes(mut self, bytes: usize) -> Self {
        self.max_entity_bytes = bytes;
        self
    }

    /// A number that a sender and its receiver share, such as the transport's session id: 0 by
    /// default. Packets and acks made under another number are refused. It is never sent.
    #[must_use]
    pub const fn connection(mut self, number: u64) -> Self {
        self.connection = number;
        self
    }
}

impl Default for ReplicationOptions {
    fn default() -> Self {
        Self::new()
    }
}
