//! Registers messages and events.

use bevy::ecs::entity::MapEntities;
use bevy::prelude::*;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::message::ctx::{
    ClientReceiveCtx, ClientSendCtx, ServerReceiveCtx, ServerSendCtx,
};
use pack_core::Pack;
use pack_stream::Translator;

use crate::protocol::{Entry, Prepare, Protocol, next_channels};

/// As replicon's methods of these names without `packed`, for types that derive `Pack`.
///
/// A peer's other version of the type is translated. A value that can't be encoded is logged, and
/// reaches no peer. The methods panic if [`PackPlugin`](crate::PackPlugin) has not been added.
pub trait PackMessageAppExt {
    /// A message from the server.
    fn add_packed_server_message<M: Message + Pack>(&mut self, channel: Channel) -> &mut Self;

    /// A message from the server, whose entities are mapped.
    fn add_mapped_packed_server_message<M>(&mut self, channel: Channel) -> &mut Self
    where
        M: Message + Pack + MapEntities;

    /// An event from the server.
    fn add_packed_server_event<'a, E>(&mut self, channel: Channel) -> &mut Self
    where
        E: Event<Trigger<'a>: Default> + Pack;

    /// An event from the server, whose entities are mapped.
    fn add_mapped_packed_server_event<'a, E>(&mut self, channel: Channel) -> &mut Self
    where
        E: Event<Trigger<'a>: Default> + Pack + MapEntities;

    /// A message from a client.
    fn add_packed_client_message<M: Message + Pack>(&mut self, channel: Channel) -> &mut Self;

    /// A message from a client, whose entities are mapped.
    fn add_mapped_packed_client_message<M>(&mut self, channel: Channel) -> &mut Self
    where
        M: Message + Pack + MapEntities + Clone;

    /// An event from a client.
    fn add_packed_client_event<E: Event + Pack>(&mut self, channel: Channel) -> &mut Self;

    /// An event from a client, whose entities are mapped.
    fn add_mapped_packed_client_event<E>(&mut self, channel: Channel) -> &mut Self
    where
        E: Event + Pack + MapEntities + Clone;
}

impl PackMessageAppExt for App {
    fn add_packed_server_message<M: Message + Pack>(&mut self, channel: Channel) -> &mut Self {
        from_server::<M>(self).add_server_message_with::<M>(channel, server_write, client_read)
    }

    fn add_mapped_packed_server_message<M>(&mut self, channel: Channel) -> &mut Self
    where
        M: Message + Pack + MapEntities,
    {
        from_server::<M>(self).add_server_message_with::<M>(channel, server_write, client_map)
    }

    fn add_packed_server_event<'a, E>(&mut self, channel: Channel) -> &mut Self
    where
        E: Event<Trigger<'a>: Default> + Pack,
    {
        from_server::<E>(self).add_server_event_with::<E>(channel, server_write, client_read)
    }

    fn add_mapped_packed_server_event<'a, E>(&mut self, channel: Channel) -> &mut Self
    where
        E: Event<Trigger<'a>: Default> + Pack + MapEntities,
    {
        from_server::<E>(self).add_server_event_with::<E>(channel, server_write, client_map)
    }

    fn add_packed_client_message<M: Message + Pack>(&mut self, channel: Channel) -> &mut Self {
        from_client::<M>(self).add_client_message_with::<M>(channel, client_write, server_read)
    }

    fn add_mapped_packed_client_message<M>(&mut self, channel: Channel) -> &mut Self
    where
        M: Message + Pack + MapEntities + Clone,
    {
        from_client::<M>(self).add_client_message_with::<M>(channel, map_and_write, server_read)
    }

    fn add_packed_client_event<E: Event + Pack>(&mut self, channel: Channel) -> &mut Self {
        from_client::<E>(self).add_client_event_with::<E>(channel, client_write, server_read)
    }

    fn add_mapped_packed_client_event<E>(&mut self, channel: Channel) -> &mut Self
    where
        E: Event + Pack + MapEntities + Clone,
    {
        from_client::<E>(self).add_client_event_with::<E>(channel, map_and_write, server_read)
    }
}

fn from_server<M: Pack + 'static>(app: &mut App) -> &mut App {
    let prepare: Prepare = |storage, peer, _| {
        storage.global.insert(Translator::<M>::new(peer)?);
        Ok(())
    };
    let (channel, _) = next_channels(app);
    let mut protocol = Protocol::of(app);
    protocol.from_server.push(Entry::new::<M>(ShortName::of::<M>().to_string(), prepare));
    protocol.server_message_channels.push(channel);
    app
}

fn from_client<M: Pack>(app: &mut App) -> &mut App {
    let (_, channel) = next_channels(app);
    Protocol::of(app).from_client.push(Entry::new::<M>(ShortName::of::<M>().to_string(), channel));
    app
}

/// replicon panics if this fails, so a bad value goes out as bytes that no client will decode.
fn server_write<M: Pack>(_: &mut ServerSendCtx, message: &M, bytes: &mut Vec<u8>) -> Result {
    match pack_core::encode(message) {
        Ok(encoded) => bytes.extend(encoded),
        Err(error) => {
            log::error!("dropping a `{}`: {error}", ShortName::of::<M>());
            bytes.extend(pack_core::decode::<M>(&[]).is_ok().then_some(0));
        }
    }
    Ok(())
}

fn client_read<M: 'static>(context: &mut ClientReceiveCtx, bytes: &mut Bytes) -> Result<M> {
    let translator = context.storage.global.get::<Translator<M>>();
    Ok(translator.ok_or("the server's types have not arrived")?.decode(bytes)?)
}

fn client_map<M: MapEntities + 'static>(
    context: &mut ClientReceiveCtx,
    bytes: &mut Bytes,
) -> Result<M> {
    let mut message: M = client_read(context, bytes)?;
    message.map_entities(context);
    Ok(message)
}

fn client_write<M: Pack>(_: &mut ClientSendCtx, message: &M, bytes: &mut Vec<u8>) -> Result {
    bytes.extend(pack_core::encode(message)?);
    Ok(())
}

fn map_and_write<M: Pack + MapEntities + Clone>(
    context: &mut ClientSendCtx,
    message: &M,
    bytes: &mut Vec<u8>,
) -> Result {
    let mut message = message.clone();
    message.map_entities(context);
    client_write(context, &message, bytes)
}

/// replicon doesn't say here who sent the bytes, so the server's handshake has translated them.
fn server_read<M: Pack>(_: &mut ServerReceiveCtx, bytes: &mut Bytes) -> Result<M> {
    Ok(pack_core::decode(bytes)?)
}
