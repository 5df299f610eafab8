//! The client's side.

use std::collections::VecDeque;
use std::fmt;
use std::marker::PhantomData;

use pack_core::{BitWriter, Pack, TypeSchema};

use super::packet::{CHECK_BYTES, Head, check_of, grammar, next_input};
use super::{InputAck, InputOptions, key};
use crate::message::{Message, Validator};
use crate::replication::encoder::{Encodable, Encoder};
use crate::replication::error::{ReplicationError, Result};
use crate::replication::row::{RowLayout, Rows};
use crate::replication::sender::AckStatus;
use crate::replication::wire::{self, Identity};

/// Sends a client's input for each tick to an [`InputReceiver`](crate::InputReceiver).
///
/// Each packet holds the newest unacked inputs as deltas of one another; a repeated input costs one
/// bit. The server gets them quantized, so a client that predicts must
/// [`snap`](pack_core::snap) each input before it uses it.
///
/// ```
/// use pack_stream::{InputEvent, InputReceiver, InputSender};
///
/// let (mut client, mut server) = (InputSender::<u8>::new(), InputReceiver::<u8>::new());
/// let mut packet = [0; 64];
///
/// client.push(1, &10)?;
/// client.write(&mut packet)?; // Lost.
/// client.push(2, &20)?;
/// let len = client.write(&mut packet)?;
/// server.read(&packet[..len])?;
/// client.ack(server.ack());
///
/// assert_eq!(server.pop(), Some(InputEvent::Input { tick: 1, value: 10 }));
/// assert_eq!(server.pop(), Some(InputEvent::Input { tick: 2, value: 20 }));
/// # Ok::<(), pack_stream::ReplicationError>(())
/// ```
pub struct InputSender<T> {
    layout: RowLayout,
    options: InputOptions,
    identity: Identity,
    encoder: Encoder,
    validator: Option<Validator>,
    resets: u64,
    /// The unacked inputs, oldest first, each a table of one row.
    unacked: VecDeque<Rows>,
    spare: Vec<Rows>,
    start_tick: Option<u64>,
    /// The tick of the input before the oldest that is kept.
    tick_before: Option<u64>,
    newest_written: Option<u64>,
    newest_acked: Option<u64>,
    input: PhantomData<fn(&T)>,
}

impl<T: Pack> InputSender<T> {
    /// A sender with the default options.
    pub fn new() -> Self {
        Self::with_options(InputOptions::new())
    }

    /// A sender with these options.
    pub fn with_options(options: InputOptions) -> Self {
        Self::with_layout(RowLayout::of::<T>(), Identity::new::<T>(None), None, options)
    }

    /// Adds the input of a tick. If [`redundancy`](InputOptions::redundancy) inputs are unacked
    /// already, the oldest is given up.
    ///
    /// # Errors
    /// If the tick is not later than the last, or the input can't be encoded or is too large.
    pub fn push(&mut self, tick: u64, input: &T) -> Result<()> {
        self.push_any(tick, input)
    }
}

impl InputSender<Message> {
    /// A sender for inputs of a type that only a schema describes.
    ///
    /// # Errors
    /// As for [`Frames::for_schema`](crate::Frames::for_schema).
    pub fn for_schema(schema: &TypeSchema, options: InputOptions) -> Result<Self> {
        let (layout, identity) =
            (RowLayout::of_schema(schema, None)?, Identity::of(schema.fingerprint(), None));
        Ok(Self::with_layout(layout, identity, Some(Validator::new(schema)), options))
    }

    /// As [`push`](Self::push).
    ///
    /// # Errors
    /// As for `push`.
    pub fn push_message(&mut self, tick: u64, input: &Message) -> Result<()> {
        self.push_any(tick, input)
    }
}

impl<T> InputSender<T> {
    fn with_layout(
        layout: RowLayout,
        identity: Identity,
        validator: Option<Validator>,
        options: InputOptions,
    ) -> Self {
        Self {
            layout,
            options,
            identity,
            validator,
            encoder: Encoder::new(options.max_input_bytes),
            resets: 0,
            unacked: VecDeque::new(),
            spare: Vec::new(),
            start_tick: None,
            tick_before: None,
            newest_written: None,
            newest_acked: None,
            input: PhantomData,
        }
    }

    fn push_any(&mut self, tick: u64, input: &T) -> Result<()>
    where
        T: Encodable,
    {
        let newest = self.unacked.back().map(tick_of).or(self.tick_before);
        if let Some(newest) = newest.filter(|&newest| tick <= newest) {
            return Err(ReplicationError::TickNotRising { tick, newest });
        }
        let encoded = input.encoded(&mut self.encoder)?;
        T::verify(encoded, self.validator.as_ref())?;
        let mut rows = self.spare.pop().unwrap_or_else(|| Rows::new(&self.layout, 1));
        self.layout.parse(encoded, &mut rows.get_mut(0))?;
        rows.get_mut(0).set_tick(tick);
        if self.unacked.len() == self.options.redundancy {
            self.drop_oldest();
        }
        self.unacked.push_back(rows);
        self.start_tick.get_or_insert(tick);
        Ok(())
    }

    /// Writes a packet, and returns its length. If the buffer is too short for all the unacked
    /// inputs, the oldest are left out.
    ///
    /// # Errors
    /// [`ReplicationError::BudgetTooSmall`] if not even the newest input fits.
    pub fn write(&mut self, packet: &mut [u8]) -> Result<usize> {
        let mut first = 0;
        loop {
            let mut writer = BitWriter::new(packet.get_mut(CHECK_BYTES..).unwrap_or_default());
            self.write_from(first, &mut writer);
            let needed = CHECK_BYTES + writer.bit_len().div_ceil(8) as usize;
            if writer.finish().is_ok() {
                let (check, body) = packet[..needed].split_at_mut(CHECK_BYTES);
                check.copy_from_slice(&check_of(key(&self.options, self.resets), body));
                self.newest_written = self.unacked.back().map(tick_of).or(self.newest_written);
                return Ok(needed);
            }
            let left = self.unacked.len() - first;
            if left <= 1 {
                return Err(ReplicationError::BudgetTooSmall { needed, budget: packet.len() });
            }
            first += left.div_ceil(16);
        }
    }

    fn write_from(&mut self, first: usize, writer: &mut BitWriter<'_>) {
        let (layout, all) = (&self.layout, self.unacked.make_contiguous());
        let grammar = grammar(layout, &self.options);
        let head = Head {
            hello: self.newest_acked.is_none().then_some(self.identity.of_type),
            count: all.len() - first,
            first_tick: all.get(first).map_or(0, tick_of),
            tick_before: all[..first].last().map(tick_of).or(self.tick_before),
            start_tick: self.start_tick.unwrap_or(0),
        };
        head.code(writer);
        let inputs = &mut all[first..];
        for index in 0..inputs.len() {
            let (before, rest) = inputs.split_at_mut(index);
            let mut row = rest[0].get_mut(0);
            layout.notes.clear(row.words);
            match index {
                0 => wire::whole(writer, &grammar, &mut row),
                _ => {
                    let past =
                        [index.saturating_sub(2), index - 1].map(|index| before[index].get(0));
                    next_input(writer, &grammar, past, &mut row);
                }
            }
        }
    }

    /// Takes an ack from the receiver. Acks may be lost, repeated or out of order.
    pub fn ack(&mut self, ack: InputAck) -> AckStatus {
        let Some(tick) = ack.tick else { return AckStatus::Stale };
        if ack != InputAck::new(tick, key(&self.options, self.resets))
            || ack.tick > self.newest_written
        {
            return AckStatus::Refused;
        }
        if ack.tick <= self.newest_acked {
            return AckStatus::Stale;
        }
        self.newest_acked = ack.tick;
        while self.unacked.front().is_some_and(|oldest| tick_of(oldest) <= tick) {
            self.drop_oldest();
        }
        AckStatus::Accepted
    }

    fn drop_oldest(&mut self) {
        let oldest = self.unacked.pop_front();
        self.tick_before = oldest.as_ref().map(tick_of);
        self.spare.extend(oldest);
    }

    /// Forgets all inputs, so that ticks can start over. Reset the receiver too: the two understand
    /// each other only while they have been reset equally often.
    pub fn reset(&mut self) {
        self.resets += 1;
        self.spare.extend(self.unacked.drain(..));
        [self.start_tick, self.tick_before, self.newest_written, self.newest_acked] = [None; 4];
    }
}

fn tick_of(input: &Rows) -> u64 {
    input.get(0).tick()
}

impl<T: Pack> Default for InputSender<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for InputSender<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InputSender").field("unacked", &self.unacked.len()).finish_non_exhaustive()
    }
}
