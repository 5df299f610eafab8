//! The sending end of one connection, with no knowledge of the entities' type.

use std::collections::VecDeque;

use pack_core::__private::entropy::RangeEncoder;
use pack_core::BitWriter;

use super::draft::Draft;
use super::roster::{Roster, Visibility};
use super::schedule::Schedule;
use super::{AckStatus, SendStats};
use crate::replication::baselines::{Baselines, Contents};
use crate::replication::error::{ReplicationError, Result};
use crate::replication::frames::Store;
use crate::replication::model::{Modelled, ResidualLog, Tables};
use crate::replication::options::ReplicationOptions;
use crate::replication::row::RowLayout;
use crate::replication::wire::{
    Ack, AckClaim, Batch, Cursor, Header, Hello, Identity, SEAL_BYTES, Scheme, Seal, Sink, WINDOW,
};

#[derive(Debug)]
pub(crate) struct Link {
    options: ReplicationOptions,
    identity: Identity,
    epoch: u32,
    /// The store that the slots refer to.
    instance: Option<u64>,
    pub(super) roster: Roster,
    schedule: Schedule,
    baselines: Baselines,
    /// The newest acked number. The packets after it are in flight, in order.
    baseline: u64,
    in_flight: VecDeque<Contents>,
    repeats: u64,
    /// The checksum of the first packet applied, which ties all later ones to this epoch.
    salt: Option<u32>,
    spare: Vec<Contents>,
    residuals: ResidualLog,
    pub(super) batch: Option<Box<Batch>>,
    pub(super) stats: SendStats,
}

impl Link {
    pub fn new(layout: &RowLayout, identity: Identity, options: ReplicationOptions) -> Self {
        Self {
            options,
            identity,
            epoch: 0,
            instance: None,
            roster: Roster::new(options.max_entities, Visibility::default()),
            schedule: Schedule::default(),
            baselines: Baselines::new(layout),
            baseline: 0,
            in_flight: VecDeque::new(),
            repeats: 0,
            salt: None,
            spare: Vec::new(),
            residuals: ResidualLog::default(),
            batch: Batch::new(layout).map(Box::new),
            stats: SendStats::default(),
        }
    }

    pub fn reset(&mut self, layout: &RowLayout) {
        self.restart(layout, self.epoch.saturating_add(1));
    }

    fn restart(&mut self, layout: &RowLayout, epoch: u32) {
        let visibility = std::mem::take(&mut self.roster.visibility);
        let roster = Roster::new(self.options.max_entities, visibility);
        *self = Self { epoch, roster, ..Self::new(layout, self.identity, self.options) };
    }

    pub fn ack(&mut self, layout: &RowLayout, ack: Ack) -> AckStatus {
        let connection = self.options.connection;
        match ack.claim() {
            claim @ AckClaim::Awaiting { epoch } => match u32::try_from(epoch) {
                _ if ack != Ack::new(claim, connection, [0; 2]) => AckStatus::Refused,
                Ok(epoch) if epoch > self.epoch => {
                    self.restart(layout, epoch);
                    AckStatus::Accepted
                }
                Ok(_) => AckStatus::Stale,
                Err(_) => AckStatus::Refused,
            },
            AckClaim::Seen { number, .. } if number <= self.baseline => AckStatus::Stale,
            AckClaim::Seen { number, .. } if number > self.newest() => AckStatus::Refused,
            claim @ AckClaim::Seen { number, lost } => {
                let applied = |packet: &&Contents| {
                    packet.number <= number && lost >> (number - packet.number) & 1 == 0
                };
                let salt =
                    self.salt.or_else(|| Some(self.in_flight.iter().find(applied)?.checksum));
                if ack != Ack::new(claim, connection, [self.epoch, salt.unwrap_or(0)]) {
                    return AckStatus::Refused;
                }
                self.salt = salt;
                self.resolve(number, lost);
                AckStatus::Accepted
            }
        }
    }

    fn newest(&self) -> u64 {
        self.baseline + self.in_flight.len() as u64
    }

    fn resolve(&mut self, number: u64, lost: u64) {
        while let Some(mut packet) = self.in_flight.pop_front_if(|packet| packet.number <= number) {
            if lost >> (number - packet.number) & 1 == 0 {
                self.baselines.fold(&packet);
                self.roster.acked(&packet);
            }
            packet.clear();
            self.spare.push(packet);
        }
        (self.baseline, self.repeats) = (number, 0);
    }

    /// Brings the roster up to date, ahead of `write`.
    pub fn prepare(&mut self, store: &Store) -> Result<()> {
        store.tick().ok_or(ReplicationError::NoFrame)?;
        if self.instance.is_some_and(|instance| instance != store.instance) {
            self.reset(&store.layout);
        }
        self.instance = Some(store.instance);
        self.roster.sync(store);
        Ok(())
    }

    pub fn rank(&mut self, store: &Store, priority: impl FnMut(u64) -> f64) {
        self.schedule.rank(store, &self.roster, priority);
    }

    pub fn write(
        &mut self,
        store: &Store,
        model: Option<&Tables>,
        packet: &mut [u8],
        ranked: bool,
    ) -> Result<usize> {
        let header = self.next_header(store);
        let mut lead = [0; SEAL_BYTES + pack_core::max_bytes::<Hello>()];
        let mut start = SEAL_BYTES;
        if self.salt.is_none() {
            let hello =
                Hello { identity: self.identity, epoch: self.epoch, number: header.number as u32 };
            start += pack_core::encode_into(&hello, &mut lead[SEAL_BYTES..])?;
        }
        let budget = Budget { packet: packet.len(), lead: start };
        let body = packet.get_mut(start..).unwrap_or_default();
        let (len, mut contents) = match model {
            None => self.fill(store, BitWriter::new(body), header, budget, ranked)?,
            Some(tables) => {
                let mut residuals = std::mem::take(&mut self.residuals);
                let sink = Modelled::new(
                    tables.coder(RangeEncoder::new(body)),
                    &store.layout,
                    &mut residuals,
                );
                let filled = self.fill(store, sink, header, budget, ranked);
                self.residuals = residuals;
                filled?
            }
        };
        let packet = &mut packet[..start + len];
        packet[..start].copy_from_slice(&lead[..start]);
        let seal = Seal::new(header.number, self.salt.is_none());
        contents.checksum = seal.close(packet, self.options.connection, self.salt.unwrap_or(0));
        self.commit(header, contents);
        Ok(packet.len())
    }

    /// Plays one tick of a lossless link with no budget into `sink`, with acks `age` ticks late.
    pub fn rehearse<S: Scheme + Sink>(&mut self, store: &Store, sink: S, age: u64) -> Result<()> {
        self.prepare(store)?;
        let now = store.tick().unwrap_or(0);
        let due = self.in_flight.iter().take_while(|packet| now - packet.tick >= age).count();
        self.resolve(self.baseline + (due as u64).max(self.in_flight.len() as u64 / WINDOW), 0);
        let header = self.next_header(store);
        let budget = Budget { packet: u32::MAX as usize, lead: SEAL_BYTES };
        let (_, contents) = self.fill(store, sink, header, budget, false)?;
        self.commit(header, contents);
        Ok(())
    }

    fn next_header(&self, store: &Store) -> Header {
        let full = self.in_flight.len() as u64 == WINDOW;
        Header {
            number: self.newest() + u64::from(!full),
            repeat: if full { self.repeats + 1 } else { 0 },
            baseline: self.baseline,
            elapsed: store.tick().unwrap_or(0) - self.baselines.tick(),
        }
    }

    fn fill<S: Scheme + Sink>(
        &mut self,
        store: &Store,
        mut sink: S,
        header: Header,
        budget: Budget,
        ranked: bool,
    ) -> Result<(usize, Contents)> {
        let mut contents = self.spare.pop().unwrap_or_else(|| Contents::new(&store.layout));
        (contents.number, contents.tick) = (header.number, store.tick().unwrap_or(0));
        contents.reserve(&store.layout, self.roster.slot_count().min(budget.packet));

        header.code(&mut sink);
        let mut draft = Draft {
            start: sink.bit_len(),
            sink,
            store,
            roster: &self.roster,
            baselines: &self.baselines,
            contents: &mut contents,
            too_large: &mut self.stats.too_large,
            cursor: Cursor::new(&self.baselines, store.tick().unwrap_or(0)),
            batch: self.batch.as_deref_mut().filter(|_| !S::MODELLED),
            capacity: (budget.packet.saturating_sub(budget.lead) as u64).saturating_mul(8),
            hello_bits: (budget.lead - SEAL_BYTES) as u64 * 8,
        };
        if let Some(bits) = draft.overrun() {
            let needed = budget.lead + bits.div_ceil(8) as usize;
            return Err(ReplicationError::BudgetTooSmall { needed, budget: budget.packet });
        }
        draft.too_large.clear();
        self.schedule.fill(&mut draft, ranked);
        Ok((draft.end(self.baseline).finish()?, contents))
    }

    fn commit(&mut self, header: Header, mut contents: Contents) {
        self.stats.sent = contents.mentions.len();
        self.stats.left_out =
            self.roster.pending().len() - self.stats.sent - self.stats.too_large.len();
        self.stats.unacked_packets = self.in_flight.len() as u64 + header.repeat.max(1);
        self.roster.sent(&contents, header.repeat == 0);
        self.repeats = header.repeat;
        if header.repeat == 0 {
            self.in_flight.push_back(contents);
        } else {
            contents.clear();
            self.spare.push(contents);
        }
    }
}

/// The bytes of a packet, and those of them that the seal and the hello take.
#[derive(Clone, Copy)]
struct Budget {
    packet: usize,
    lead: usize,
}
