//! Notices that the packets come from another sender than those that were applied, as after a restart
//! of either end, and asks it for a new epoch.
//!
//! Asking is always safe. At worst it was only a late packet, and the world is sent once more.

use super::envelope::Envelope;
use crate::replication::wire::{Header, WINDOW};

/// So much suspicion is taken for proof.
const CERTAIN: u32 = 64;
/// A packet from before a reset counts for this much, and a merely stale one for 1.
const OF_EARLIER_EPOCH: u32 = 8;

#[derive(Debug, Default)]
pub(super) struct Watch {
    /// The epoch that acks ask for, until a packet is applied.
    pub wanted: Option<u32>,
    /// The numbers and checksums of the first hellos that were applied.
    hellos: Vec<(u64, u32)>,
    /// The first applied packet with no hello. Its sender has none from there on.
    end_of_hellos: Option<u64>,
    /// Late packets are few and out of order, but those of a live sender keep coming in a row.
    suspicion: u32,
    last_suspect: (u64, u32),
}

impl Watch {
    /// Whether a hello can't be from the sender of the applied packets.
    pub fn contradicts(&self, hello: &Envelope<'_>, header: &Header) -> bool {
        let differs =
            |&(number, checksum): &(u64, u32)| number == hello.number && checksum != hello.checksum;
        self.end_of_hellos.is_some_and(|end| hello.number >= end)
            || header.repeat == 0 && self.hellos.iter().any(differs)
    }

    /// Notes a packet with an introduction that is too old to apply in `epoch`. Returns whether that
    /// was one too many.
    pub fn suspect(&mut self, packet: &Envelope<'_>, epoch: u32) -> bool {
        let (number, checksum) =
            std::mem::replace(&mut self.last_suspect, (packet.number, packet.checksum));
        if packet.number < number {
            self.suspicion = 0;
        }
        if self.last_suspect != (number, checksum) {
            let weight = if packet.epoch < epoch { OF_EARLIER_EPOCH } else { 1 };
            self.suspicion = CERTAIN.min(self.suspicion + weight);
        }
        self.suspicion == CERTAIN
    }

    pub fn ask_for_epoch_after(&mut self, epoch: u32) {
        self.wanted = self.wanted.max(Some(epoch.saturating_add(1)));
    }

    pub fn applied(&mut self, packet: &Envelope<'_>, header: &Header) {
        (self.wanted, self.suspicion) = (None, 0);
        if !packet.has_hello() {
            self.end_of_hellos.get_or_insert(packet.number);
        } else if header.repeat == 0 && (self.hellos.len() as u64) < WINDOW {
            self.hellos.push((packet.number, packet.checksum));
        }
    }
}
