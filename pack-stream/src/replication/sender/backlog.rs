//! Keeps the cost of ranking flat while a client joins a large world.
//!
//! Ranking every spawn for every packet would make a join quadratic. So the weakest wait in order,
//! and only a pool of the strongest competes for each packet.

use std::collections::VecDeque;

use super::holds::Parking;
use super::roster::Roster;

/// Up to so many spawns are all ranked.
const MOST_RANKED: usize = 2048;
const LEAST_POOL: usize = 256;
/// Priorities change, so the whole backlog is ranked again once in a while: so many for each packet.
const REVIEWED_A_PACKET: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Backlog {
    /// The strongest first. Some may have left since.
    slots: VecDeque<u32>,
    packets_until_review: usize,
    /// The room in the pool.
    vacancies: usize,
    spawns: Vec<(u32, f32)>,
}

impl Backlog {
    /// Refills the pool, ahead of ranking.
    pub fn admit(&mut self, roster: &mut Roster) {
        let Some(packets) = self.packets_until_review.checked_sub(1) else {
            return self.admit_all(roster);
        };
        self.packets_until_review = packets;
        // Some of the weakest come too, so that none starves.
        let weakest = self.slots.pop_back();
        for slot in self.slots.drain(..self.vacancies.min(self.slots.len())).chain(weakest) {
            roster.unpark(slot as usize, Parking::Deferred);
        }
    }

    pub fn admit_all(&mut self, roster: &mut Roster) {
        self.packets_until_review = 0;
        while let Some(slot) = self.slots.pop_front() {
            roster.unpark(slot as usize, Parking::Deferred);
        }
    }

    /// Sets aside the spawns beyond the pool, given the slots that were ranked for a packet with
    /// their priorities, and how many of them it took.
    pub fn defer(
        &mut self,
        roster: &mut Roster,
        ranked: impl ExactSizeIterator<Item = (u32, f32)>,
        sent: usize,
    ) {
        if self.slots.is_empty() && roster.seats.unannounced().len() <= MOST_RANKED {
            return;
        }
        let count = ranked.len();
        self.spawns.clear();
        self.spawns.extend(ranked.filter(|&(slot, priority)| {
            roster.seats.unannounced().contains(slot as usize)
                && roster.holds.parking(slot as usize).is_none()
                && priority.is_finite()
        }));
        // With fewer spawns than updates in the running, a join into a busy world would crawl.
        let pool = LEAST_POOL.max(2 * sent).max(count - self.spawns.len());
        self.vacancies = pool.saturating_sub(self.spawns.len());
        if self.spawns.len() > MOST_RANKED.max(2 * pool) {
            self.spawns.sort_by(|a, b| b.1.total_cmp(&a.1));
            let packets = self.spawns.len() / REVIEWED_A_PACKET;
            if self.slots.is_empty() || packets < self.packets_until_review {
                self.packets_until_review = packets;
            }
            for (slot, _) in std::mem::take(&mut self.spawns).into_iter().skip(pool) {
                roster.holds.park(slot as usize, Parking::Deferred);
                self.slots.push_back(slot);
            }
        }
    }
}
