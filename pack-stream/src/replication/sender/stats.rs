//! What a sender reports.

/// What a [`Sender`](crate::Sender) did in its last write.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SendStats {
    /// The spawns, updates and despawns in the packet, and the entities that it has pieces of.
    pub sent: usize,
    /// The pending entities that must wait for a later packet. Spawns that are on their way don't
    /// count.
    pub left_out: usize,
    /// The ids of the entities whose turn came, but which would not fit the buffer even alone, and
    /// could not go in pieces: before the first ack, to a receiver that knows only packet format 1,
    /// or in a buffer of under 32 bytes. They stay pending.
    pub too_large: Vec<u64>,
    /// The ids that this client may see, but that the newest frame [rejected](crate::Frames::rejections).
    /// To the client they are frozen, or missing.
    pub rejected: Vec<u64>,
    /// The packets written since the newest acked one, this one included. A count that keeps
    /// rising means that the client has gone silent.
    pub unacked_packets: u64,
}

/// What a sender made of an ack. None of these calls for any action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AckStatus {
    /// It told the sender something new.
    Accepted,
    /// It is no newer than one that was accepted before, and was ignored.
    Stale,
    /// It does not answer anything that this sender has written since its last reset.
    Refused,
}
