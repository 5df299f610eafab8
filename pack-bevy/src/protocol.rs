//! What both sides have registered, and how one side's list is matched with the other's.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use pack_core::{Pack, TypeSchema};
use pack_stream::{ReplicationError, ReplicationOptions};

use crate::wire::{Hello, NamedSchema};

/// Triggered on both sides when one of them can't read the other's packed types. The server then
/// disconnects the client, which gets no entity meanwhile.
#[derive(Event, Clone, Debug)]
#[non_exhaustive]
pub struct Refused {
    /// On the server: the client's entity.
    pub client: Option<Entity>,
    /// Names the type and the field. If the other side wrote it, it may be any text.
    pub reason: String,
}

#[derive(Resource)]
pub(crate) struct Protocol {
    pub server_channels: Channels,
    pub client_channels: Channels,
    pub from_server: Vec<Entry<Prepare>>,
    /// The channels of the packed messages in that list.
    pub server_message_channels: Vec<usize>,
    /// Each with its channel.
    pub from_client: Vec<Entry<usize>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Channels {
    pub control: usize,
    /// For datagrams from the server, and acks from a client.
    pub unreliable: usize,
}

/// Makes a client ready to read the server's version of a type.
pub(crate) type Prepare =
    fn(&mut ReplicationStorage, &TypeSchema, ReplicationOptions) -> Result<(), ReplicationError>;

pub(crate) struct Entry<T> {
    pub name: String,
    pub schema: TypeSchema,
    pub detail: T,
}

impl<T> Entry<T> {
    pub fn new<P: Pack>(name: String, detail: T) -> Self {
        Self { name, schema: TypeSchema::of::<P>(), detail }
    }
}

/// replicon makes channels only for message types. The plugin takes its bytes before replicon looks.
#[derive(Message)]
struct RawChannel<const N: u8>;

impl Protocol {
    pub fn new(app: &mut App) -> Self {
        let control = add_channels::<0, 1>(app, Channel::Ordered);
        let unreliable = add_channels::<2, 3>(app, Channel::Unreliable);
        Self {
            server_channels: Channels { control: control.0, unreliable: unreliable.0 },
            client_channels: Channels { control: control.1, unreliable: unreliable.1 },
            from_server: Vec::new(),
            server_message_channels: Vec::new(),
            from_client: Vec::new(),
        }
    }

    pub fn of(app: &mut App) -> Mut<'_, Self> {
        app.world_mut().get_resource_mut().expect("add `PackPlugin` before any packed type")
    }
}

fn add_channels<const DOWN: u8, const UP: u8>(app: &mut App, kind: Channel) -> (usize, usize) {
    let ids = next_channels(app);
    app.add_server_message_with(kind, |_, _, _| Ok(()), |_, _| Ok(RawChannel::<DOWN>))
        .make_message_independent::<RawChannel<DOWN>>()
        .add_client_message_with(kind, |_, _, _| Ok(()), |_, _| Ok(RawChannel::<UP>));
    ids
}

/// The ids that the next server channel and the next client channel will get.
pub(crate) fn next_channels(app: &App) -> (usize, usize) {
    let channels = app.world().resource::<RepliconChannels>();
    (channels.server_channels().len(), channels.client_channels().len())
}

pub(crate) fn describe<T>(entries: &[Entry<T>]) -> Vec<NamedSchema> {
    let named = |entry: &Entry<T>| NamedSchema {
        name: entry.name.clone(),
        schema: entry.schema.to_bytes(),
    };
    entries.iter().map(named).collect()
}

/// Pairs each entry with the peer's schema, which may be hostile. Types match by their place, so one
/// may be renamed.
pub(crate) fn pair<T, R>(
    entries: &[Entry<T>],
    peer: &Hello,
    mut adapt: impl FnMut(&Entry<T>, &TypeSchema) -> Result<R, ReplicationError>,
) -> Result<Vec<R>, String> {
    let (read, written) = (entries.len(), peer.types.len());
    if read != written {
        return Err(format!("the writer has {written} packed types, and the reader has {read}"));
    }
    let pair = |(entry, NamedSchema { name, schema }): (&Entry<T>, &NamedSchema)| {
        let own = &entry.name;
        if name != own && entries.iter().any(|other| other.name == *name) {
            return Err(format!("`{own}` and `{name}` are registered in different orders"));
        }
        let unreadable = |error: &dyn std::fmt::Display| format!("`{own}` can't be read: {error}");
        let schema = TypeSchema::from_bytes(schema).map_err(|error| unreadable(&error))?;
        adapt(entry, &schema).map_err(|error| unreadable(&error))
    };
    entries.iter().zip(&peer.types).map(pair).collect()
}
