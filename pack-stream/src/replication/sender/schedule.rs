//! Which of the pending entities go into a packet.

use super::draft::Draft;
use super::roster::Roster;
use crate::replication::frames::Store;
use crate::replication::slot_set::SlotSet;
use crate::replication::wire::{BATCH, Scheme, Sink};

/// An entity left out of this many packets in a row is overdue.
const PATIENCE: u32 = 32;
/// Overdue entities get this share of a packet's places, whatever the priorities.
const OVERDUE_SHARE: f32 = 1.0 / 8.0;
/// A packet is taken as full once this many single entities have failed to fit.
const MISSES: usize = 3;
/// While a quarter of it is still free, it takes this many.
const MISSES_WITH_ROOM: usize = 32;

/// Slots that take turns are listed this many at a time.
const LISTED: usize = 4 * BATCH;

const INDEX_BITS: u32 = 30;
const INDEX_MASK: u64 = (1 << INDEX_BITS) - 1;

#[derive(Clone, Copy)]
enum Tier {
    Always,
    Overdue,
    Normal,
}

/// The claim at `index`, as one word that sorts the strongest first.
fn rank(tier: Tier, strength: u32, index: usize) -> u64 {
    ((tier as u64) << 32 | u64::from(!strength)) << INDEX_BITS | index as u64
}

/// A priority as a number from zero up, which is infinite only if the priority is.
#[inline]
fn gain(priority: f64) -> f32 {
    match priority {
        f64::INFINITY => f32::INFINITY,
        // The comparison is false for NaN.
        _ if priority > 0.0 => priority.min(f32::MAX.into()) as f32,
        _ => 0.0,
    }
}

/// The priority that a slot has accumulated since it was last sent, and how long it has waited.
#[derive(Clone, Copy, Debug, Default)]
struct Claim {
    slot: u32,
    credit: f32,
    waited: u32,
}

#[derive(Debug, Default)]
pub(super) struct Schedule {
    /// Where the turn-taking goes on, among all entities or among the overdue.
    turn: usize,
    /// Those of the pending slots, in order. A table of all slots would be mostly cache misses.
    claims: Vec<Claim>,
    former_claims: Vec<Claim>,
    ranks: Vec<u64>,
    gains: Vec<f32>,
    always: usize,
    overdue_places: f32,
    despawn_priority: f32,
    /// The last packet's count of entities, and their mean size in bits.
    last_count: usize,
    mean_bits: f32,
    run: SlotSet,
    slots: Vec<u32>,
}

impl Schedule {
    pub fn fill<S: Scheme + Sink>(&mut self, draft: &mut Draft<'_, S>, ranked: bool) {
        if ranked { self.fill_by_rank(draft) } else { self.fill_in_turn(draft) }
    }

    /// With equal priorities, the longest waits come first if the entities simply take turns.
    fn fill_in_turn<S: Scheme + Sink>(&mut self, draft: &mut Draft<'_, S>) {
        draft.make_room_for_pieces();
        let (pending, turn) = (draft.scribe.roster.ready(), std::mem::take(&mut self.turn));
        for (mut from, to) in [(turn, usize::MAX), (0, turn)] {
            loop {
                pending.list(from, LISTED, &mut self.slots);
                let slots = &self.slots
                    [..self.slots.partition_point(|&slot| (slot as usize) < to).min(LISTED)];
                let Some(&last) = slots.last() else { break };
                if let Some(&slot) = slots.get(draft.add_all(slots)) {
                    self.turn = slot as usize;
                    return;
                }
                from = last as usize + 1;
            }
        }
    }

    /// Adds each pending entity's priority to its claim, ahead of `fill`.
    pub fn rank(&mut self, store: &Store, roster: &Roster, mut priority: impl FnMut(u64) -> f64) {
        self.renew_claims(roster);
        self.ranks.resize(self.slots.len(), 0);
        let despawn = if self.despawn_priority > 0.0 { self.despawn_priority } else { 1.0 };
        self.gains.clear();
        self.gains.extend(self.slots.iter().map(
            |&slot| match roster.seats.source(slot as usize) {
                Some(source) => gain(priority(store.id(source))),
                None => despawn,
            },
        ));

        self.always = 0;
        let share = OVERDUE_SHARE * self.last_count.max(1) as f32;
        self.overdue_places = self.overdue_places.fract() + share;
        let (mut highest, mut next_turn) = (0.0, 0);

        let claims = self.claims.iter_mut().zip(&self.gains).enumerate();
        for (place, (index, (claim, &gain))) in self.ranks.iter_mut().zip(claims) {
            let slot = claim.slot as usize;
            claim.waited = claim.waited.saturating_add(1);
            *place = if gain == f32::INFINITY {
                self.always += 1;
                rank(Tier::Always, claim.waited, index)
            } else if claim.waited > PATIENCE && slot >= self.turn && self.overdue_places >= 1.0 {
                self.overdue_places -= 1.0;
                next_turn = slot + 1;
                rank(Tier::Overdue, claim.waited, index)
            } else {
                highest = if gain > highest { gain } else { highest };
                claim.credit += gain;
                // The bits of positive floats sort as the floats do; the wait orders the zeros.
                rank(Tier::Normal, claim.credit.to_bits().max(claim.waited.min(1 << 20)), index)
            };
        }
        if self.overdue_places >= 1.0 {
            self.turn = 0;
        } else if next_turn > 0 {
            self.turn = next_turn;
        }
        self.despawn_priority = highest;
    }

    /// The slots of the last ranking, with their priorities.
    pub fn ranked(&self) -> impl ExactSizeIterator<Item = (u32, f32)> {
        self.claims.iter().zip(&self.gains).map(|(claim, &gain)| (claim.slot, gain))
    }

    /// Lists the pending slots, and gives each the claim that it had, or a new one.
    fn renew_claims(&mut self, roster: &Roster) {
        roster.ready().list(0, usize::MAX, &mut self.slots);
        std::mem::swap(&mut self.claims, &mut self.former_claims);
        let mut former = &self.former_claims[..];
        self.claims.clear();
        self.claims.extend(self.slots.iter().map(|&slot| {
            while let Some((&claim, rest)) =
                former.split_first().filter(|(claim, _)| claim.slot <= slot)
            {
                former = rest;
                if claim.slot == slot {
                    return claim;
                }
            }
            Claim { slot, ..Claim::default() }
        }));
    }

    /// Slots are cheapest in rising order, but the budget must cut the weakest claims. So this
    /// takes the strongest that are likely to fit as one run, and takes the whole run back if they
    /// don't.
    fn fill_by_rank<S: Scheme + Sink>(&mut self, draft: &mut Draft<'_, S>) {
        let (total, room) = (self.ranks.len(), draft.room());
        // The ranks before `done` are dealt with, and none after `front` beats one before it.
        let (mut done, mut front, mut residuals) = (0, 0, 0);
        let (mut least, mut most) = (1, usize::MAX);
        while done < total
            && residuals < if draft.room() > room / 4 { MISSES_WITH_ROOM } else { MISSES }
        {
            if done >= self.always {
                draft.make_room_for_pieces();
            }
            let likely = (draft.room() as f32 / self.mean_bits.max(1.0)) as usize;
            let tier_end = if done < self.always { self.always } else { total };
            let wanted = if likely >= tier_end - done { likely } else { likely - likely / 32 };
            let end = tier_end.min(done + wanted.max(least).min(most));
            if end > front {
                front = total.min(end + (likely / 4).max(done / 4) + 16);
                bring_forward(&mut self.ranks[done..], front - done);
            }
            bring_forward(&mut self.ranks[done..front], end - done);

            let (checkpoint, count, before) = (draft.checkpoint(), draft.len(), draft.room());
            let tried = self.write_run(draft, done..end);
            let added = draft.len() - count;
            if added >= 8 {
                self.mean_bits = (before - draft.room()) as f32 / added as f32;
            }
            if tried < end - done && end - done > 1 {
                draft.rewind(&checkpoint);
                (least, most) = (1, (tried - tried / 16).max(1));
            } else {
                residuals += end - done - tried;
                for rank in &self.ranks[done..done + tried] {
                    let claim = &mut self.claims[(rank & INDEX_MASK) as usize];
                    (claim.credit, claim.waited) = (0.0, 0);
                }
                // The stride grows, so that many entities which can never fit are passed over
                // quickly.
                (least, most) = (if added == 0 && tried > 0 { 2 * tried } else { 1 }, usize::MAX);
                done = end;
            }
        }
        self.last_count = draft.len();
        if draft.len() > 0 {
            self.mean_bits = (draft.sink.bit_len() - draft.start) as f32 / draft.len() as f32;
        }
    }

    /// Adds some ranks in the order of their slots. Returns how many came before the room ran out.
    fn write_run<S: Scheme + Sink>(
        &mut self,
        draft: &mut Draft<'_, S>,
        ranks: std::ops::Range<usize>,
    ) -> usize {
        let ranks = &self.ranks[ranks];
        if let [rank] = ranks {
            return draft.add_all(&[self.claims[(rank & INDEX_MASK) as usize].slot]);
        }
        for rank in ranks {
            self.run.insert((rank & INDEX_MASK) as usize);
        }
        self.run.list(0, usize::MAX, &mut self.slots);
        self.run.clear();
        self.slots.iter_mut().for_each(|index| *index = self.claims[*index as usize].slot);
        draft.add_all(&self.slots)
    }
}

/// Moves the `count` strongest ranks to the front, in any order.
fn bring_forward(ranks: &mut [u64], count: usize) {
    if count < ranks.len() {
        ranks.select_nth_unstable(count);
    }
}
