//! What a receiver tells of each packet.

/// What a packet did to the entity with this id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EntityEvent {
    /// It was spawned or shown. An earlier life of the id has had its `Despawned` before.
    Spawned(u64),
    /// Its value differs from the one held before.
    Changed(u64),
    /// It was despawned or hidden, or the connection was reset.
    /// [`despawns`](crate::Receiver::despawns) tells which.
    Despawned(u64),
}

/// An entity that has left a [`Receiver`](crate::Receiver)'s world.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Despawn<T> {
    /// Its id.
    pub id: u64,
    /// Why it left.
    pub cause: DespawnCause,
    /// The first tick without it if it died or was hidden, and otherwise that of the newest packet.
    pub tick: u64,
    /// The last value that the receiver had of it.
    pub value: T,
}

/// Why an entity left a client's world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DespawnCause {
    /// It is no longer in the server's frames.
    Died,
    /// It was alive when the server hid it from this client.
    Hidden,
    /// The connection started over. If it is alive, it will be spawned anew.
    Reset,
    /// It took a value that this version of the type can't hold. It is spawned again if it takes
    /// one that it can.
    Incompatible,
    /// The server did not say. It knows only packet format 1, or had no ack yet, or a spawn that
    /// takes the entity's place has overtaken its despawn.
    Unknown,
}
