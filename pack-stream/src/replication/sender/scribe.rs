//! Writes what a packet says of one slot.

use super::roster::Roster;
use super::seats::Seat;
use crate::replication::baselines::{Baselines, Contents};
use crate::replication::frames::Store;
use crate::replication::wire::{self, Cursor, Format, Grammar, Scheme, Step};

/// All that a packet is written from.
#[derive(Clone, Copy)]
pub(super) struct Scribe<'a> {
    pub grammar: Grammar<'a>,
    pub store: &'a Store,
    pub roster: &'a Roster,
    pub baselines: &'a Baselines,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Written {
    Spawn,
    Update,
    Despawn,
}

impl Scribe<'_> {
    pub fn cursor(&self) -> Cursor {
        Cursor::new(self.baselines, self.grammar.format, self.store.now.tick)
    }

    /// Codes the step to a pending slot and its state, and adds that to `contents`.
    #[inline]
    pub fn mention(
        &self,
        sink: &mut impl Scheme,
        cursor: &mut Cursor,
        contents: &mut Contents,
        slot: usize,
    ) -> Written {
        if slot < cursor.from {
            cursor.step(sink, self.baselines, Step::NewRun);
        }
        let Some(source) = self.roster.row(self.store, slot) else {
            cursor.step(sink, self.baselines, Step::Despawn(slot));
            if let (Format::V2, Seat::Left(departure)) =
                (cursor.format, self.roster.seats.seat(slot))
            {
                cursor.departure(sink, departure);
            }
            contents.push(slot, true);
            return Written::Despawn;
        };
        cursor.step(sink, self.baselines, Step::State(slot));
        let mut row = contents.push(slot, false);
        row.copy_from(self.store.rows.get(source));
        row.set_tick(cursor.tick);
        if let Some(past) = self.baselines.past(slot, cursor.tick) {
            wire::update(sink, &self.grammar, &past, &mut row, cursor.last);
            return Written::Update;
        }
        cursor.id(sink, self.id_of_row(source));
        wire::whole(sink, &self.grammar, &mut row);
        Written::Spawn
    }

    pub fn id_of_row(&self, row: usize) -> u64 {
        self.store.id(self.store.slot_of_row(row))
    }
}
