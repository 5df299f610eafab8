//! The rests that have ended, and that a client may not know of yet.

use foldhash::HashMap;

use crate::replication::baselines::{Baselines, Contents};
use crate::replication::slot_set::SlotSet;
use crate::replication::wire::Rest;

/// The first and the last tick of one value.
type Span = (u64, u64);

#[derive(Debug, Default)]
pub(super) struct Rests {
    pub slots: SlotSet,
    /// The oldest rest, which matters if packets are lost, and the newest, which does if none are.
    spans: HashMap<usize, (Span, Option<Span>)>,
}

impl Rests {
    pub fn add(&mut self, slot: usize, span: Span) {
        self.slots.insert(slot);
        self.spans.entry(slot).and_modify(|spans| spans.1 = Some(span)).or_insert((span, None));
    }

    pub fn remove(&mut self, slot: usize) {
        if self.slots.remove(slot) {
            self.spans.remove(&slot);
        }
    }

    /// What goes with a slot's state, which is the mention of this index.
    pub fn of(
        &self,
        slot: usize,
        mention: usize,
        baselines: &Baselines,
    ) -> impl Iterator<Item = Rest> + use<> {
        let spans = self.spans.get(&slot).map(|&(oldest, newest)| [Some(oldest), newest]);
        let base_tick = baselines.states(slot).map(|[base, _]| base.tick());
        spans.into_iter().flatten().flatten().map(move |(from, until)| Rest {
            mention,
            from: Some(from).filter(|&from| Some(from) > base_tick),
            until,
        })
    }

    /// Forgets the rests that an applied packet has told of.
    pub fn acked(&mut self, packet: &Contents) {
        if self.slots.len() == 0 {
            return;
        }
        for (index, mention) in packet.mentions.iter().enumerate() {
            let slot = mention.slot();
            if self.slots.contains(slot)
                && let Some((oldest, newest)) = self.spans.remove(&slot)
            {
                self.slots.remove(slot);
                let tick = packet.rows.get(index).tick();
                let spans = [oldest].into_iter().chain(newest);
                spans.filter(|&(_, until)| until >= tick).for_each(|span| self.add(slot, span));
            }
        }
    }
}
