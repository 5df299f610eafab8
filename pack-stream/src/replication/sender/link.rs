//! The sending end of one connection, with no knowledge of the entities' type.

use pack_core::__private::entropy::RangeEncoder;
use pack_core::BitWriter;

use super::backlog::Backlog;
use super::draft::{Draft, Finding};
use super::holds::Parking;
use super::interest::Interest;
use super::meter::Meter;
use super::roster::Roster;
use super::schedule::Schedule;
use super::scribe::Scribe;
use super::session::{Lead, Session, Verdict};
use super::stats::{AckStatus, SendStats};
use super::transfers::{Queued, Transfers};
use super::window::{Flight, Window};
use crate::replication::baselines::Baselines;
use crate::replication::error::{ReplicationError, Result};
use crate::replication::frames::Store;
use crate::replication::model::{Modelled, ResidualLog, Tables};
use crate::replication::options::ReplicationOptions;
use crate::replication::quality::Quality;
use crate::replication::wire::{
    Ack, Batch, Coverage, Format, Header, Identity, Piece, Scheme, Sink, WINDOW,
};

#[derive(Debug)]
pub(crate) struct Link {
    options: ReplicationOptions,
    // These three outlast resets.
    pub(super) interest: Interest,
    pub(super) quality: Quality,
    pub(super) meter: Option<Box<Meter>>,
    session: Session,
    /// The store that the slots refer to. Until there is one, nothing has a layout.
    instance: Option<u64>,
    roster: Roster,
    schedule: Schedule,
    backlog: Backlog,
    transfers: Transfers,
    baselines: Baselines,
    window: Window,
    /// The baselines have moved since the last write.
    has_fresh_ack: bool,
    last_coverage: Coverage,
    findings: Vec<Finding>,
    residuals: ResidualLog,
    pub(super) batch: Option<Box<Batch>>,
    pub(super) stats: SendStats,
}

/// One packet's circumstances.
struct Order<'a> {
    store: &'a Store,
    header: Header,
    lead: &'a Lead,
    budget: usize,
    ranked: bool,
}

impl Link {
    pub fn new(identity: Identity, options: ReplicationOptions) -> Self {
        Self {
            options,
            interest: Interest::default(),
            quality: Quality::default(),
            meter: None,
            session: Session::new(identity, options.connection, 0),
            instance: None,
            roster: Roster::new(options.max_entities),
            schedule: Schedule::default(),
            backlog: Backlog::default(),
            transfers: Transfers::default(),
            baselines: Baselines::default(),
            window: Window::default(),
            has_fresh_ack: false,
            last_coverage: Coverage::Partial,
            findings: Vec::new(),
            residuals: ResidualLog::default(),
            batch: None,
            stats: SendStats::default(),
        }
    }

    pub fn reset(&mut self) {
        self.restart(self.session.epoch.saturating_add(1));
    }

    fn restart(&mut self, epoch: u32) {
        let Self { options, quality, session: Session { identity, .. }, .. } = *self;
        let (interest, meter) = (std::mem::take(&mut self.interest), self.meter.take());
        let session = Session::new(identity, options.connection, epoch);
        *self = Self { interest, quality, meter, session, ..Self::new(identity, options) };
    }

    pub fn ack(&mut self, ack: Ack) -> AckStatus {
        let in_flight = self.window.in_flight.iter().map(|flight| &flight.contents);
        match self.session.judge(ack, self.window.baseline, in_flight) {
            Verdict::Resolves { number, lost } => self.resolve(number, lost),
            Verdict::Awaits(epoch) => self.restart(epoch),
            Verdict::OfAnotherSender => {
                self.reset();
                return AckStatus::Refused;
            }
            Verdict::Stale => return AckStatus::Stale,
            Verdict::Refused => return AckStatus::Refused,
        }
        AckStatus::Accepted
    }

    fn resolve(&mut self, number: u64, lost: u64) {
        self.window.advance(number, |flight| {
            let was_lost = lost >> (number - flight.contents.number) & 1 == 1;
            self.quality.note_packet(was_lost);
            self.has_fresh_ack = !was_lost;
            flight.stop_awaiting(&mut self.roster.holds);
            self.transfers.resolve(
                &flight.pieces,
                was_lost,
                &mut flight.contents,
                &mut self.roster,
            );
            if !was_lost {
                self.baselines.fold(&flight.contents);
                self.roster.acked(&flight.contents);
            }
        });
    }

    /// Brings the roster up to date, ahead of `rank` or `write`.
    pub fn prepare(&mut self, store: &Store) -> Result<()> {
        store.tick().ok_or(ReplicationError::NoFrame)?;
        if self.instance.is_some_and(|instance| instance != store.instance) {
            self.reset();
        }
        if self.instance.replace(store.instance).is_none() {
            self.baselines = Baselines::new(&store.layout);
            self.batch = Batch::new(&store.layout).map(Box::new);
        }
        if self.session.format != Some(Format::V1) {
            self.roster.note_rests(store, self.last_coverage == Coverage::Complete);
        }
        self.roster.sync(store, &mut self.interest, self.session.format);
        self.transfers.follow(&mut self.roster.holds);
        self.window.give_up_on_overdue(&mut self.roster.holds);
        self.meter.iter_mut().for_each(|meter| meter.prepare(&store.layout));
        Ok(())
    }

    pub fn pending(&mut self, store: &Store) -> Result<usize> {
        self.prepare(store)?;
        // Unless a packet follows, nothing tells the client who rested at this tick.
        self.last_coverage = Coverage::Partial;
        Ok(self.roster.pending().len())
    }

    pub fn rank(&mut self, store: &Store, priority: impl FnMut(u64) -> f64) {
        self.backlog.admit(&mut self.roster);
        self.roster.refresh();
        self.schedule.rank(store, &self.roster, priority);
    }

    pub fn write(
        &mut self,
        store: &Store,
        model: Option<&Tables>,
        packet: &mut [u8],
        ranked: bool,
    ) -> Result<usize> {
        let header = self.window.next_header(store.now.tick - self.baselines.tick());
        let lead = self.session.lead(&header)?;
        let order = Order { store, header, lead: &lead, budget: packet.len(), ranked };
        let body = packet.get_mut(lead.len..).unwrap_or_default();
        let (len, mut flight) = match model {
            None => {
                let (len, flight) = self.fill(&order, BitWriter::new(body))?;
                self.measure(&order, BitWriter::new(&mut []), &flight);
                (len - usize::from(lead.format == Format::V2 && body[len - 1] == 0), flight)
            }
            Some(tables) => {
                let mut log = std::mem::take(&mut self.residuals);
                let coder = tables.coder(RangeEncoder::new(body));
                let filled = self.fill(&order, Modelled::new(coder, &store.layout, &mut log));
                if let Ok((_, flight)) = &filled {
                    let coder = tables.coder(RangeEncoder::new(&mut []));
                    self.measure(&order, Modelled::new(coder, &store.layout, &mut log), flight);
                }
                self.residuals = log;
                filled?
            }
        };
        let packet = &mut packet[..lead.len + len];
        flight.contents.checksum = self.session.close(packet, &lead, header.number);
        self.meter.iter_mut().for_each(|meter| meter.add_packet(packet.len()));
        self.commit(&order, flight);
        Ok(packet.len())
    }

    /// Plays one tick of a lossless link with no budget into `sink`, with acks `age` ticks late.
    pub fn rehearse<S: Scheme + Sink>(&mut self, store: &Store, sink: S, age: u64) -> Result<()> {
        self.prepare(store)?;
        let Window { baseline, ref in_flight, .. } = self.window;
        let due =
            in_flight.iter().take_while(|flight| store.now.tick - flight.contents.tick >= age);
        self.resolve(baseline + (due.count() as u64).max(in_flight.len() as u64 / WINDOW), 0);
        let header = self.window.next_header(store.now.tick - self.baselines.tick());
        let lead = &self.session.lead(&header)?;
        let order = Order { store, header, lead, budget: u32::MAX as usize, ranked: false };
        let (_, flight) = self.fill(&order, sink)?;
        self.commit(&order, flight);
        Ok(())
    }

    pub fn set_owner(&mut self, id: u64, owns: bool) {
        self.interest.set_owner(id, owns);
    }

    fn fill<S: Scheme + Sink>(
        &mut self,
        order: &Order<'_>,
        mut sink: S,
    ) -> Result<(usize, Flight)> {
        let &Order { store, header, lead, budget, ranked } = order;
        if !ranked {
            self.backlog.admit_all(&mut self.roster);
            self.roster.refresh();
        }
        let mut flight = self.window.blank(&store.layout);
        let contents = &mut flight.contents;
        (contents.number, contents.tick) = (header.number, store.now.tick);
        contents.reserve(&store.layout, self.roster.seats.slot_count().min(budget));

        header.code(&mut sink);
        let grammar = self.options.grammar(&store.layout, lead.format);
        let scribe = Scribe { grammar, store, roster: &self.roster, baselines: &self.baselines };
        let capacity = (budget.saturating_sub(lead.len) as u64).saturating_mul(8);
        let takes_pieces = lead.format == Format::V2 && header.repeat == 0;
        self.findings.clear();
        let mut draft = Draft {
            start: sink.bit_len(),
            sink,
            scribe,
            contents,
            findings: &mut self.findings,
            cursor: scribe.cursor(),
            batch: self.batch.as_deref_mut().filter(|_| !S::MODELLED),
            capacity,
            solo_capacity: capacity,
            hello_bits: lead.introduction as u64 * 8,
            piece_bits: takes_pieces.then(|| self.transfers.unsent_bits()),
        };
        if let Some(bits) = draft.overrun() {
            let needed = lead.len + bits.div_ceil(8) as usize;
            return Err(ReplicationError::BudgetTooSmall { needed, budget });
        }
        self.schedule.fill(&mut draft, ranked);
        (sink, self.last_coverage) = draft.end(self.window.baseline);
        self.stats.sent = flight.contents.mentions.len();
        self.queue_oversized();
        if takes_pieces {
            let numbers = (header.baseline, header.number);
            self.transfers.start((grammar, store, &self.baselines), &mut self.roster, numbers);
            let (limits, meter) = ((header.number, capacity), self.meter.as_deref_mut());
            self.stats.sent += self.transfers.write(&mut sink, limits, &mut flight.pieces, meter);
        }
        if lead.format == Format::V2 {
            Piece::code(None, &mut sink, header.number);
        }
        Ok((sink.finish()?, flight))
    }

    fn queue_oversized(&mut self) {
        for finding in &self.findings {
            let &Finding::Oversized { slot, bits, is_urgent } = finding else { continue };
            let after = match slot {
                _ if self.roster.seats.unannounced().contains(slot) => 0,
                _ if self.transfers.has_slot(slot) => self.window.newest(),
                _ => self.window.last_mention(slot),
            };
            self.roster.holds.park(slot, Parking::Queued);
            self.transfers.queue(Queued { slot, after }, bits, is_urgent);
        }
    }

    fn measure<S: Scheme + Sink>(&mut self, order: &Order<'_>, sink: S, flight: &Flight) {
        if let Some(meter) = &mut self.meter {
            let (store, roster, baselines) = (order.store, &self.roster, &self.baselines);
            let grammar = self.options.grammar(&store.layout, order.lead.format);
            meter.add_mentions(
                sink,
                &Scribe { grammar, store, roster, baselines },
                &flight.contents,
            );
        }
    }

    fn commit(&mut self, &Order { header, ranked, .. }: &Order<'_>, mut flight: Flight) {
        let (stats, roster) = (&mut self.stats, &mut self.roster);
        stats.too_large.clear();
        stats.too_large.extend(self.findings.iter().filter_map(|finding| match *finding {
            Finding::TooLarge(id) => Some(id),
            _ => None,
        }));
        let dealt_with = stats.sent + stats.too_large.len() + roster.holds.awaited.len();
        stats.left_out = roster.pending().len() - dealt_with;
        stats.unacked_packets = self.window.in_flight.len() as u64 + header.repeat.max(1);
        if std::mem::take(&mut self.has_fresh_ack) {
            self.quality.note_round_trip(header.elapsed);
        }
        let number = (header.repeat == 0).then_some(header.number);
        roster.sent(flight.contents.mentions.iter().map(|mention| mention.slot()), number);
        if number.is_some() {
            flight.hold_bulky(&self.findings, self.session.format, &mut roster.holds);
        }
        if ranked {
            self.backlog.defer(roster, self.schedule.ranked(), stats.sent);
        }
        self.window.push(&header, flight);
    }
}
