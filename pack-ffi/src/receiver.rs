//! A client's copy of the server's entities.

#![allow(unsafe_code)]

use pack_core::TypeSchema;
use pack_stream::{DespawnCause, EntityEvent, Message, PacketStatus, Receiver, ReplicationOptions};

use crate::call::{answer, bytes, run};
use crate::error::{Error, Result};
use crate::handles;
use crate::message::{Schema, schema_of};
use crate::value::{put_list, put_option, put_text, put_value};

/// What a packet did to an entity. All from `Died` on are despawns.
#[repr(u8)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PackChange {
    /// It was spawned or shown.
    Spawned = 0,
    /// Its value differs from the one before.
    Changed = 1,
    /// It is no longer in the server's frames.
    Died = 2,
    /// The server hid it from this client.
    Hidden = 3,
    /// The connection started over.
    Reset = 4,
    /// It took a value that this version of the type can't hold.
    Incompatible = 5,
    /// The server did not say why it left.
    Left = 6,
}

pub(crate) struct Receiving {
    pub schema: Schema,
    pub receiver: Receiver<Message>,
}

impl Receiving {
    fn put_changes(&self, out: &mut Vec<u8>) -> Result<()> {
        let Self { schema, receiver } = self;
        let mut despawns = receiver.despawns().iter();
        let changes = receiver.events().iter().filter_map(|event| match *event {
            EntityEvent::Spawned(id) => Some((PackChange::Spawned, id, receiver.get(id)?)),
            EntityEvent::Changed(id) => Some((PackChange::Changed, id, receiver.get(id)?)),
            EntityEvent::Despawned(id) => {
                let despawn = despawns.find(|despawn| despawn.id == id)?;
                let change = match despawn.cause {
                    DespawnCause::Died => PackChange::Died,
                    DespawnCause::Hidden => PackChange::Hidden,
                    DespawnCause::Reset => PackChange::Reset,
                    DespawnCause::Incompatible => PackChange::Incompatible,
                    _ => PackChange::Left,
                };
                Some((change, id, &despawn.value))
            }
            _ => None,
        });
        put_list(out, changes, |out, (change, id, value)| {
            out.push(change as u8);
            out.extend(id.to_le_bytes());
            put_value(out, schema, value)
        })
    }
}

fn ask(receiver: i32, question: impl FnOnce(&mut Vec<u8>, &mut Receiving) -> Result<()>) -> i32 {
    answer(|out| handles::with(receiver, |receiving| question(out, receiving)))
}

/// Returns a handle to a receiver of entities.
///
/// `peer` is the server's `.schema` bytes, if it may have another version of the type, and `model` its
/// encoded model. Either may be empty. The numbers are as in `ReplicationOptions`, and 0 is the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_receiver_new(
    schema: i32,
    peer: *const u8,
    peer_len: usize,
    model: *const u8,
    model_len: usize,
    max_entities: u32,
    max_entity_bytes: u32,
    connection: u64,
) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let (peer, model) = unsafe { (bytes(peer, peer_len), bytes(model, model_len)) };
    run(|| {
        let mut options = ReplicationOptions::new().connection(connection);
        if max_entities > 0 {
            options = options.max_entities(max_entities as usize);
        }
        if max_entity_bytes > 0 {
            options = options.max_entity_bytes(max_entity_bytes as usize);
        }
        let [peer, model] =
            [peer?, model?].map(|bytes| Some(bytes).filter(|bytes| !bytes.is_empty()));
        let (schema, peer) = (schema_of(schema)?, peer.map(TypeSchema::from_bytes).transpose()?);
        let receiver =
            Receiver::for_schema(&schema, peer.as_ref().unwrap_or(&schema), options, model)?;
        Ok(handles::insert(Receiving { schema, receiver }))
    })
}

/// Applies a packet whole, or fails and leaves the entities as they were.
///
/// Result: nothing if the packet is stale. Otherwise a list of changes, each a `PackChange`, a `u64` id,
/// and the entity's new value, or its last for a despawn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn pack_receiver_read(receiver: i32, packet: *const u8, len: usize) -> i32 {
    // SAFETY: The caller keeps the contract of `bytes`.
    let packet = unsafe { bytes(packet, len) };
    ask(receiver, |out, receiving| match receiving.receiver.read(packet?)? {
        PacketStatus::Applied => receiving.put_changes(out),
        _ => Ok(()),
    })
}

/// Starts over, and makes the sender do so. Result: the despawns, as from `pack_receiver_read`.
#[unsafe(no_mangle)]
pub extern "C" fn pack_receiver_reset(receiver: i32) -> i32 {
    ask(receiver, |out, receiving| {
        receiving.receiver.reset();
        receiving.put_changes(out)
    })
}

/// Result: the encoded `Ack`, to put in each datagram to the server.
#[unsafe(no_mangle)]
pub extern "C" fn pack_receiver_ack(receiver: i32) -> i32 {
    ask(receiver, |out, receiving| {
        out.extend(pack_core::encode(&receiving.receiver.ack())?);
        Ok(())
    })
}

/// Result: a list of all entities, each a `u64` id and a value.
#[unsafe(no_mangle)]
pub extern "C" fn pack_receiver_entities(receiver: i32) -> i32 {
    ask(receiver, |out, Receiving { schema, receiver }| {
        put_list(out, receiver.iter(), |out, (id, value)| {
            out.extend(id.to_le_bytes());
            put_value(out, schema, value)
        })
    })
}

/// Result: the newest packet's tick and the last tick at which the world was complete, as optional
/// `u64`s; the round trip in ticks, as an optional `f32`; and the share of packets lost, as an `f32`.
#[unsafe(no_mangle)]
pub extern "C" fn pack_receiver_status(receiver: i32) -> i32 {
    ask(receiver, |out, Receiving { receiver, .. }| {
        put_option(out, receiver.tick().map(u64::to_le_bytes));
        put_option(out, receiver.complete_tick().map(u64::to_le_bytes));
        put_option(out, receiver.round_trip().map(f32::to_le_bytes));
        out.extend(receiver.loss().to_le_bytes());
        Ok(())
    })
}

/// Result: the tick of the last packet that carried the entity, as an optional `u64`.
#[unsafe(no_mangle)]
pub extern "C" fn pack_receiver_updated_at(receiver: i32, id: u64) -> i32 {
    ask(receiver, |out, receiving| {
        put_option(out, receiving.receiver.updated_at(id).map(u64::to_le_bytes));
        Ok(())
    })
}

/// Result: a list of the peer's entities that this version of the type can't hold, each a `u64` id, and
/// the path and the cause as strings.
#[unsafe(no_mangle)]
pub extern "C" fn pack_receiver_rejections(receiver: i32) -> i32 {
    ask(receiver, |out, receiving| {
        put_list(out, receiving.receiver.rejections(), |out, (id, error)| {
            let Error { path, cause, .. } = error.clone().into();
            out.extend(id.to_le_bytes());
            put_text(out, &path);
            put_text(out, &cause);
            Ok(())
        })
    })
}
