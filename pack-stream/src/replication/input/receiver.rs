//! The server's side.

use std::collections::VecDeque;
use std::fmt;
use std::ops::RangeInclusive;

use pack_core::Pack;

use super::packet::{CHECK_BYTES, Head, check_of, grammar, next_input};
use super::{InputAck, InputOptions, key};
use crate::replication::error::{ReplicationError, Result};
use crate::replication::receiver::PacketStatus;
use crate::replication::row::{RowLayout, Rows};
use crate::replication::wire::{self, BitSource, BitStream, Format, Identity, Source};

/// The next thing that a server learns of a client's inputs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputEvent<T> {
    /// The client's input for a tick, snapped.
    Input {
        /// The tick that the client gave it.
        tick: u64,
        /// The input.
        value: T,
    },
    /// The inputs for these ticks were lost for good.
    Gap(RangeInclusive<u64>),
}

/// Hands a server each input of one [`InputSender`](crate::InputSender) once, in order of ticks;
/// see there for an example.
///
/// The ticks are the client's word: check them against the server's clock.
pub struct InputReceiver<T> {
    layout: RowLayout,
    options: InputOptions,
    identity: Identity,
    resets: u64,
    newest: Option<u64>,
    /// Once the sender has had an ack: a tick that none of its hellos has gone past.
    last_hello_tick: Option<u64>,
    queue: VecDeque<InputEvent<T>>,
    /// The input being read, after the two before it.
    recent: [Rows; 3],
    encoded: Vec<u8>,
}

impl<T: Pack> InputReceiver<T> {
    /// A receiver with the default options.
    pub fn new() -> Self {
        Self::with_options(InputOptions::new())
    }

    /// A receiver with these options.
    pub fn with_options(options: InputOptions) -> Self {
        let layout = RowLayout::of::<T>();
        Self {
            options,
            identity: Identity::new::<T>(None),
            resets: 0,
            newest: None,
            last_hello_tick: None,
            queue: VecDeque::new(),
            recent: std::array::from_fn(|_| Rows::new(&layout, 1)),
            encoded: Vec::new(),
            layout,
        }
    }

    /// Queues a packet's new inputs. It is stale if none were taken from it.
    ///
    /// # Errors
    /// As [`Receiver::read`](crate::Receiver::read), and [`ReplicationError::InputRestarted`]. The
    /// receiver is then as it was.
    pub fn read(&mut self, packet: &[u8]) -> Result<PacketStatus> {
        let key = key(&self.options, self.resets);
        let opened = packet.split_first_chunk::<CHECK_BYTES>();
        let (_, body) = opened
            .filter(|(check, body)| **check == check_of(key, body))
            .ok_or(ReplicationError::Unrecognized)?;
        let (queued, newest) = (self.queue.len(), self.newest);
        self.read_body(BitSource::new(body, Format::V1)).inspect_err(|_| {
            self.queue.truncate(queued);
            self.newest = newest;
        })?;
        Ok(if self.newest > newest { PacketStatus::Applied } else { PacketStatus::Stale })
    }

    fn read_body(&mut self, mut source: BitSource<'_>) -> Result<()> {
        let head = Head::default().code(&mut source);
        source.check()?;
        match head.hello {
            Some(of_type) => self.identity.require(Identity { of_type, of_model: None })?,
            // The sender has had an ack, so it was talking to another receiver.
            None if self.newest.is_none() => return Err(ReplicationError::Unrecognized),
            None => {}
        }
        let (grammar, newest) = (grammar(&self.layout, &self.options), self.newest);
        let mut last_tick = None;
        for index in 0..head.count {
            self.recent.rotate_left(1);
            let [older, base, input] = &mut self.recent;
            let mut row = input.get_mut(0);
            if index == 0 {
                row.clear();
                row.set_tick(head.first_tick);
                wire::whole(&mut source, &grammar, &mut row);
                base.get_mut(0).copy_from(row.view());
            } else {
                next_input(&mut source, &grammar, [older.get(0), base.get(0)], &mut row);
            }
            source.check()?;
            let tick = *last_tick.insert(row.view().tick());
            if Some(tick) > self.newest && self.queue.len() < self.options.max_queued {
                if let Some(last_lost) =
                    head.tick_before.filter(|&before| Some(before) > self.newest)
                {
                    let first_lost =
                        self.newest.map_or(head.start_tick.min(last_lost), |newest| newest + 1);
                    self.queue.push_back(InputEvent::Gap(first_lost..=last_lost));
                }
                self.layout.encode(row.view(), grammar.max_bytes, &mut self.encoded)?;
                let value = pack_core::decode(&self.encoded)?;
                self.queue.push_back(InputEvent::Input { tick, value });
                self.newest = Some(tick);
            }
        }
        source.finish()?;
        match head.hello {
            None => self.last_hello_tick = self.last_hello_tick.or(self.newest.max(last_tick)),
            // Such a packet would be stale, and so would all that follow it.
            Some(_)
                if self.last_hello_tick.is_some_and(|last| last_tick > Some(last))
                    && last_tick <= newest =>
            {
                return Err(ReplicationError::InputRestarted);
            }
            Some(_) => {}
        }
        Ok(())
    }

    /// Forgets all inputs; see [`InputSender::reset`](crate::InputSender::reset).
    pub fn reset(&mut self) {
        *self = Self { resets: self.resets + 1, ..Self::with_options(self.options) };
    }
}

impl<T> InputReceiver<T> {
    /// Takes the next input or gap, if one has come.
    pub fn pop(&mut self) -> Option<InputEvent<T>> {
        self.queue.pop_front()
    }

    /// The next input or gap without taking it, to leave it until its tick is due.
    pub fn peek(&self) -> Option<&InputEvent<T>> {
        self.queue.front()
    }

    /// The number of inputs that wait to be taken, not counting gaps. If it keeps rising, the
    /// client runs ahead of the server; if it is often 0, the client should send earlier.
    pub fn queued(&self) -> usize {
        self.queue.iter().filter(|event| matches!(event, InputEvent::Input { .. })).count()
    }

    /// The ack to pass to [`InputSender::ack`](crate::InputSender::ack).
    pub fn ack(&self) -> InputAck {
        self.newest
            .map(|tick| InputAck::new(tick, key(&self.options, self.resets)))
            .unwrap_or_default()
    }
}

impl<T: Pack> Default for InputReceiver<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> fmt::Debug for InputReceiver<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InputReceiver")
            .field("newest", &self.newest)
            .field("queued", &self.queue.len())
            .finish_non_exhaustive()
    }
}
