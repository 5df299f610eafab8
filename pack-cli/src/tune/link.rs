//! Plays a recording to one client, through a real sender and receiver.

use std::collections::{BTreeMap, VecDeque};

use anyhow::{Result, bail};
use pack_core::dynamic::{Component, Node, Sink};
use pack_core::{BitWriter, TypeSchema};
use pack_stream::{Frames, Message, PacketProfile, Receiver, ReplicationOptions, Sender};

use super::options::Link;
use super::recording::Recording;
use crate::leaves::visit_leaves;

pub struct Outcome {
    pub bytes_per_packet: f64,
    /// The share of packets that had to leave entities out.
    pub full: f64,
    pub profile: Option<PacketProfile>,
}

/// Plays it as a type whose leaves are those of `schema`. Every run loses the same packets.
pub fn play(
    recording: &Recording,
    schema: &TypeSchema,
    link: &Link,
    profiles: bool,
) -> Result<Outcome> {
    let options = ReplicationOptions::new().history(1);
    let (mut frames, mut sender) =
        (Frames::for_schema(schema, options)?, Sender::for_schema(schema, options));
    let mut receiver = Receiver::for_schema(schema, schema, options, None)?;
    link.owner.iter().for_each(|&id| sender.set_owner(id, true));
    sender.set_profiling(profiles);

    let (mut world, mut acks, mut random) =
        (BTreeMap::new(), VecDeque::new(), fastrand::Rng::with_seed(1));
    let (mut packet, mut bytes, mut full) = (vec![0; link.packet_size as usize], 0, 0);
    for &(tick, ref changes) in &recording.frames {
        for (id, value) in changes {
            match value {
                Some(value) => world.insert(*id, requantized(value, &recording.schema, schema)?),
                None => world.remove(id),
            };
        }
        frames.push_messages(tick, world.iter().map(|(id, value)| (*id, value)))?;
        if let Some((id, error)) = frames.rejections().first() {
            bail!("tick {tick}, entity {id}: {error}");
        }
        while let Some((_, ack)) = acks.pop_front_if(|(sent, _)| tick - *sent >= link.round_trip) {
            sender.ack(ack);
        }
        let len = sender.write(&frames, &mut packet)?;
        (bytes, full) = (bytes + len, full + usize::from(sender.stats().left_out > 0));
        if random.f64() >= link.loss {
            receiver.read(&packet[..len])?;
        }
        acks.extend((random.f64() >= link.loss).then(|| (tick, receiver.ack())));
    }
    let packets = recording.frames.len() as f64;
    Ok(Outcome {
        bytes_per_packet: bytes as f64 / packets,
        full: full as f64 / packets,
        profile: sender.profile(),
    })
}

fn requantized(value: &Message, from: &TypeSchema, to: &TypeSchema) -> Result<Message> {
    let mut bytes = Vec::with_capacity(value.0.len() + 8);
    let mut out = BitWriter::growing(&mut bytes);
    visit_leaves(from, value, &mut out, |node, old, mut codes, out| {
        let Node::Leaf(new) = &to[node] else {
            unreachable!("the schemas differ only in their leaves")
        };
        if (old.is_lossy(), old.max_error()) != (new.is_lossy(), new.max_error()) {
            let mut components = [Component::Bool(false); 4];
            components
                .iter_mut()
                .zip(old.components(codes))
                .for_each(|(place, component)| *place = component);
            codes = new.codes(&components[..old.array_len().unwrap_or(1)])?;
        }
        out.leaf(node, new, codes)
    })?;
    out.finish()?;
    Ok(Message(bytes))
}
