//! The server's side.

use std::collections::VecDeque;
use std::fmt;
use std::ops::RangeInclusive;

use pack_core::{Pack, TypeSchema};

use super::packet::{CHECK_BYTES, Head, check_of, grammar, next_input};
use super::{InputAck, InputOptions, key};
use crate::replication::error::{ReplicationError, Result};
use crate::replication::receiver::PacketStatus;
use crate::replication::row::{RowLayout, Rows};
use crate::replication::translator::Translator;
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
    /// The inputs for these ticks were lost for good, or [rejected](InputReceiver::rejections).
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
    translator: Translator<T>,
    rejections: Vec<(u64, ReplicationError)>,
    encoded: Vec<u8>,
    translated: Vec<u8>,
}

impl<T: Pack> InputReceiver<T> {
    /// A receiver with the default options.
    pub fn new() -> Self {
        Self::with_options(InputOptions::new())
    }

    /// A receiver with these options.
    pub fn with_options(options: InputOptions) -> Self {
        Self::with_layout(
            RowLayout::of::<T>(),
            Identity::new::<T>(None),
            Translator::plain(),
            options,
        )
    }

    /// A receiver for a client whose inputs have the schema `peer`, which may be hostile. They become
    /// `T`s as a [`Translator`] makes them. One that a `T` can't hold is a gap, and shows in
    /// [`rejections`](Self::rejections).
    ///
    /// # Errors
    /// [`ReplicationError::Incompatible`] if no input of the peer can become a `T`, or if its type is
    /// far larger than both a `T` and [`max_input_bytes`](InputOptions::max_input_bytes).
    pub fn for_peer(peer: &TypeSchema, options: InputOptions) -> Result<Self> {
        let own = RowLayout::of::<T>();
        let layout = RowLayout::of_schema(peer, Some(&own.graph))?;
        if layout.size() > own.size_for_peers().max(options.max_input_bytes) {
            return Err(ReplicationError::too_large_a_type(format!(
                "an input takes {} words",
                layout.size()
            )));
        }
        Ok(Self::with_layout(
            layout,
            Identity::of(peer.fingerprint(), None),
            Translator::new(peer)?,
            options,
        ))
    }
}

impl<T> InputReceiver<T> {
    fn with_layout(
        layout: RowLayout,
        identity: Identity,
        translator: Translator<T>,
        options: InputOptions,
    ) -> Self {
        Self {
            options,
            identity,
            translator,
            rejections: Vec::new(),
            translated: Vec::new(),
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
        self.rejections.clear();
        self.read_body(BitSource::new(body, Format::V1)).inspect_err(|_| {
            self.queue.truncate(queued);
            self.rejections.clear();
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
                self.queue.push_back(
                    match self.translator.read(&self.encoded, &mut self.translated) {
                        Ok(value) => InputEvent::Input { tick, value },
                        Err(error) if self.translator.translates() => {
                            self.rejections.push((tick, error));
                            InputEvent::Gap(tick..=tick)
                        }
                        Err(error) => return Err(error),
                    },
                );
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
        (self.resets, self.newest, self.last_hello_tick) = (self.resets + 1, None, None);
        self.queue.clear();
        self.rejections.clear();
    }

    /// The ticks in the last packet whose [peer's](Self::for_peer) inputs a `T` can't hold, each with
    /// the cause.
    pub fn rejections(&self) -> &[(u64, ReplicationError)] {
        &self.rejections
    }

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
