//! The bytes that the plugin adds around pack's own packets and messages.

use bevy::prelude::*;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::postcard_utils::{from_buf, to_extend_mut};
use pack_core::Pack;
use pack_stream::Ack;

/// What each side sends over its reliable channel.
#[derive(Pack)]
pub enum Control {
    Hello(Hello),
    /// The sender can't read the other side, for this reason.
    Refusal(String),
}

#[derive(Pack, Default)]
pub struct Hello {
    /// Keeps out the packets of other connections. It and the rate are zero from a client.
    pub connection: u64,
    pub ticks_a_second: f64,
    /// All that the sender writes, in the order of registration.
    pub types: Vec<NamedSchema>,
}

#[derive(Pack)]
pub struct NamedSchema {
    pub name: String,
    pub schema: Vec<u8>,
}

/// A client sends a list of these over its unreliable channel.
#[derive(Pack)]
pub struct StreamAck {
    #[pack(varint)]
    pub stream: u32,
    pub ack: Ack,
}

/// One stream's packet. A datagram is a run of sections.
pub struct Section<B> {
    pub stream: usize,
    /// The server has lately had ticks with nothing to send, so a gap is no sign of delay.
    pub follows_silence: bool,
    pub packet: B,
}

impl Section<&[u8]> {
    /// The most bytes before a packet, for 4,096 streams and datagrams of 2 MiB.
    pub const OVERHEAD: usize = 5;

    /// The last of a datagram needs no length.
    pub fn write(&self, is_last: bool, datagram: &mut Vec<u8>) -> Result {
        let head = self.stream << 2 | usize::from(self.follows_silence) << 1 | usize::from(is_last);
        to_extend_mut(&head, datagram)?;
        if !is_last {
            to_extend_mut(&self.packet.len(), datagram)?;
        }
        datagram.extend_from_slice(self.packet);
        Ok(())
    }
}

impl Section<Bytes> {
    pub fn read(datagram: &mut Bytes) -> Option<Self> {
        let head: usize = from_buf(datagram).ok()?;
        let len = if head & 1 == 1 { datagram.len() } else { from_buf(datagram).ok()? };
        let packet = (len <= datagram.len()).then(|| datagram.split_to(len))?;
        Some(Self { stream: head >> 2, follows_silence: head & 2 != 0, packet })
    }
}

/// Writes a component's first value into replicon's update: a length plus one and a message, or zero
/// if it has never had a value that can be encoded.
pub fn write_insertion(message: Option<&[u8]>, update: &mut Vec<u8>) -> Result {
    to_extend_mut(&message.map_or(0, |message| message.len() + 1), update)?;
    update.extend_from_slice(message.unwrap_or_default());
    Ok(())
}

pub fn read_insertion(update: &mut Bytes) -> Result<Option<Bytes>> {
    match from_buf::<usize, _>(update)?.checked_sub(1) {
        Some(len) if len > update.len() => Err("a packed component is cut short".into()),
        len => Ok(len.map(|len| update.split_to(len))),
    }
}
