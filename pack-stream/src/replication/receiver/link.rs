//! The receiving end of one connection: which packets count, and what they are built on.

use std::collections::VecDeque;

use pack_core::__private::bits::mask;

use super::assembly::Assembly;
use super::envelope::{Envelope, Introduction, Keys};
use super::watch::Watch;
use crate::replication::baselines::{Baselines, Contents, UndoLog};
use crate::replication::row::RowLayout;
use crate::replication::wire::seal::v2::RECOGNIZED;
use crate::replication::wire::{Ack, AckClaim, Digest, Format, Header, Identity, Offer};

/// What to do with a sound packet of this epoch.
pub(super) enum Standing {
    Applies,
    Stale,
    /// It is not built on what was applied here.
    Foreign,
}

/// One epoch of a connection.
#[derive(Debug)]
pub(super) struct Link {
    pub epoch: u32,
    /// The sender's choice, once a packet shows that it has had an ack.
    format: Option<Format>,
    /// The number and repeat of the newest packet applied; zeros before the first.
    pub newest: (u64, u64),
    /// The baseline that it named.
    pub baseline: u64,
    pub baselines: Baselines,
    baseline_digest: Digest,
    /// The short digests of earlier baselines, by their numbers modulo its length.
    earlier_digests: Box<[u16]>,
    /// The numbered packets applied since the baseline, in order.
    applied: VecDeque<Contents>,
    /// The number and the checksum of the first numbered packet applied.
    salt: Option<(u64, u32)>,
    pub assembly: Assembly,
    pub watch: Watch,
    undo: UndoLog,
    spare: Vec<Contents>,
}

impl Link {
    pub fn new(layout: &RowLayout, identity: Identity, epoch: u32) -> Self {
        Self {
            epoch,
            format: None,
            newest: (0, 0),
            baseline: 0,
            baselines: Baselines::new(layout),
            baseline_digest: Digest::new(identity),
            earlier_digests: vec![0; RECOGNIZED as usize].into(),
            applied: VecDeque::new(),
            salt: None,
            assembly: Assembly::default(),
            watch: Watch::default(),
            undo: UndoLog::new(layout),
            spare: Vec::new(),
        }
    }

    pub fn keys(&self, connection: u64) -> Keys {
        let Self { epoch, format, newest: (newest, _), .. } = *self;
        Keys { connection, epoch, salt: self.salt.map(|(_, salt)| salt), newest, format }
    }

    pub fn standing(&mut self, packet: &Envelope<'_>, header: &Header) -> Standing {
        if packet.has_hello() && self.watch.contradicts(packet, header) {
            return Standing::Foreign;
        }
        if (header.number, header.repeat) <= self.newest {
            let is_foreign =
                packet.introduction.is_some() && self.watch.suspect(packet, self.epoch);
            return if is_foreign { Standing::Foreign } else { Standing::Stale };
        }
        let agrees = match packet.introduction {
            Some(Introduction::Greeting) => {
                self.format != Some(Format::V1)
                    && self.newest.0 > 0
                    && self.has_baseline_of(packet, header)
            }
            _ => true,
        };
        let is_in_reach = (self.baseline..=self.newest.0).contains(&header.baseline);
        if agrees && is_in_reach { Standing::Applies } else { Standing::Foreign }
    }

    /// Whether the packets that were applied here make the baseline that one in format 2 is built on.
    pub fn has_baseline_of(&self, packet: &Envelope<'_>, header: &Header) -> bool {
        let digest = match header.baseline {
            number if number > self.newest.0 || number + RECOGNIZED < self.baseline => {
                return false;
            }
            number if number < self.baseline => {
                self.earlier_digests[(number % RECOGNIZED) as usize]
            }
            number => self.digest(number).short(),
        };
        packet.digest == Some(digest)
    }

    /// Of the packets applied up to `number`, which is not before the baseline.
    fn digest(&self, number: u64) -> Digest {
        let applied = self.applied.iter().take_while(|packet| packet.number <= number);
        applied.fold(self.baseline_digest, |digest, packet| digest.then(packet.checksum))
    }

    /// Moves the baselines up to the packet that `header` names. `commit` or `retreat` must follow.
    pub fn advance(&mut self, header: &Header) {
        let acked = self.applied.iter().take_while(|packet| packet.number <= header.baseline);
        self.baselines.fold_tentatively(acked, &mut self.undo);
    }

    pub fn retreat(&mut self) {
        self.baselines.undo(&self.undo);
    }

    pub fn blank_contents(&mut self, layout: &RowLayout, entities: usize) -> Contents {
        let mut contents = self.spare.pop().unwrap_or_else(|| Contents::new(layout));
        self.undo.reserve(contents.reserve(layout, entities));
        contents
    }

    pub fn recycle(&mut self, mut contents: Contents) {
        contents.clear();
        self.spare.push(contents);
    }

    pub fn commit(&mut self, packet: &Envelope<'_>, header: &Header, contents: Contents) {
        for number in self.baseline..header.baseline {
            self.earlier_digests[(number % RECOGNIZED) as usize] = self.digest(number).short();
        }
        self.baseline_digest = self.digest(header.baseline);
        while let Some(acked) = self.applied.pop_front_if(|acked| acked.number <= header.baseline) {
            self.recycle(acked);
        }
        (self.newest, self.baseline) = ((header.number, header.repeat), header.baseline);
        if header.baseline > 0 {
            self.format.get_or_insert(packet.format);
        }
        self.assembly.commit();
        self.watch.applied(packet, header);
        if header.repeat == 0 {
            self.salt.get_or_insert((header.number, contents.checksum));
            self.applied.push_back(contents);
        } else {
            self.recycle(contents);
        }
    }

    /// A bit for each packet since the baseline that was not applied, the newest lowest.
    pub fn lost(&self) -> u64 {
        let all = mask((self.newest.0 - self.baseline) as u32);
        self.applied.iter().fold(all, |lost, packet| lost & !(1 << (self.newest.0 - packet.number)))
    }

    pub fn ack(&self, connection: u64) -> Ack {
        let (mut number, mut lost) = (self.newest.0, self.lost());
        if let Some(epoch) = self.watch.wanted.or((number == 0).then_some(self.epoch)) {
            return Ack::new(AckClaim::Awaiting { epoch: epoch.into() }, connection, [0; 2]);
        }
        if self.format.is_none() {
            let beyond = number.saturating_sub(Offer::LAST_NUMBER);
            number -= beyond;
            lost = Offer::added_to(
                lost >> beyond,
                number,
                connection,
                self.epoch,
                self.digest(number),
            );
        }
        let key = match self.format {
            Some(Format::V2) => self.digest(number).0,
            _ => self.salt.filter(|&(first, _)| first <= number).map_or(0, |(_, salt)| salt),
        };
        Ack::new(AckClaim::Seen { number, lost }, connection, [self.epoch, key])
    }
}
