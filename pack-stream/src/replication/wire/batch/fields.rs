//! The fields of a batch of active entities, as `record` and `scheme` code them.

use fearless_simd::{Level, dispatch};

use super::codes::{BATCH, Codes, Column, Each, any, bit_length, condition, each, same};
use crate::replication::past::{PACE_BITS, pace};
use crate::replication::row::{
    Choice, CodeTuple, Extent, Field, Form, Kind, Method, RowLayout, Subfield,
};
use crate::replication::wire::value::WAKING_NOTE;

/// Velocities and residuals are below this, so that all arithmetic fits 32 bits.
const SMALL: u32 = 1 << 15;
/// Fewer entities of one variant are quicker one by one.
const LEAST_ALIKE: u32 = 3;

/// Each entity's two acked states, and its new one, whose notes are clear.
#[derive(Debug)]
pub(super) struct States {
    pub older: Vec<Column>,
    pub base: Vec<Column>,
    pub new: Vec<Column>,
    /// For each word, the bits in which any entity's three states differ.
    moving: Vec<u64>,
    /// What the updates consist of, in order.
    parts: Vec<Part>,
    /// The entities that have a flag for every field.
    all: Each,
    /// Those with a choice that was not looked into, as nothing in it moves.
    unvisited: Each,
}

/// One field, for the entities that have it.
#[derive(Clone, Copy, Debug)]
struct Part {
    kind: PartKind,
    present: Each,
    /// Of those: whose older state differs from the base, and whose new one does.
    busy: Each,
    differs: Each,
}

#[derive(Clone, Copy, Debug)]
enum PartKind {
    /// So many fields in a row that move in no entity, or only in declined ones.
    Still(u32),
    /// Its index among all values.
    Value(usize),
    Group,
}

impl States {
    pub fn new(layout: &RowLayout) -> Self {
        let [older, base, new] = std::array::from_fn(|_| vec![same(0); layout.words]);
        let (moving, parts) = (vec![0; layout.words], Vec::with_capacity(layout.fields.len()));
        Self { older, base, new, moving, parts, all: same(0), unvisited: same(0) }
    }

    /// Appends the updates, and gives the new states their tick and notes.
    #[inline(always)]
    pub fn code(&mut self, level: Level, layout: &RowLayout, tick: u64, codes: &mut Codes) {
        self.new[0] = same(tick);
        let pace = self.paces(tick);
        for (word, _) in layout.values.masks() {
            let (older, base, new) = (&self.older[word], &self.base[word], &self.new[word]);
            self.moving[word] =
                (0..BATCH).fold(0, |all, i| all | older[i] ^ base[i] | base[i] ^ new[i]);
        }
        (self.all, self.unvisited) = (same(0), same(0));
        self.parts.clear();
        self.survey(level, layout, &layout.fields, &codes.accepted(), codes);
        let all = self.all;
        codes.decline(&each(|i| all[i] & self.unvisited[i]));
        codes.append(&each(|i| all[i] & 1), &same(1), &same(u32::MAX));
        let parts = std::mem::take(&mut self.parts);
        for Part { kind, present, busy, differs } in &parts {
            let all = each(|i| all[i] & present[i]);
            match *kind {
                PartKind::Still(count) => codes.zeros(count, &all),
                PartKind::Value(index) => {
                    self.value(&layout.all_values[index], (busy, differs), &all, &pace, codes);
                }
                PartKind::Group => {
                    codes.append(&each(|i| differs[i] & 1), &same(1), &each(|i| busy[i] | all[i]));
                }
            }
        }
        self.parts = parts;
    }

    #[inline(always)]
    fn paces(&self, tick: u64) -> Each {
        // Neighbours were mostly sent together, and dividing is slow.
        let (older, base) = (&self.older[0], &self.base[0]);
        let mut paces = same(pace(older[0], base[0], tick));
        if (0..BATCH).fold(0, |all, i| all | older[i] ^ older[0] | base[i] ^ base[0]) != 0 {
            for i in 0..BATCH {
                paces[i] = pace(older[i], base[i], tick);
            }
        }
        paces
    }

    /// Lists the parts for some fields, and declines the entities with irregular changes.
    #[inline(always)]
    fn survey(
        &mut self,
        level: Level,
        layout: &RowLayout,
        fields: &[Field],
        present: &Each,
        codes: &mut Codes,
    ) {
        let mut still = 0;
        for field in fields {
            let may_move = field.extent.is_set(&self.moving);
            if !may_move && !matches!(field.kind, Kind::Choice(_)) {
                still += 1;
                continue;
            }
            let (busy, differs) = match may_move {
                true => self.compare(&field.extent, present),
                false => (same(0), same(0)),
            };
            let moves = each(|i| busy[i] | differs[i]);
            let kind = match (regular(&field.kind), &field.kind) {
                _ if !any(&moves) => None,
                (Some(value), _) => Some(PartKind::Value(layout.sites[value.first_site].value)),
                (None, Kind::Group(_)) => Some(PartKind::Group),
                (None, _) => {
                    codes.decline(&moves);
                    None
                }
            };
            still += u32::from(kind.is_none());
            if let Some(kind) = kind {
                self.end_still(&mut still, present);
                self.all = each(|i| self.all[i] | differs[i] & !busy[i]);
                self.parts.push(Part { kind, present: *present, busy, differs });
            }
            match &field.kind {
                Kind::Group(members) if kind.is_some() => {
                    self.survey_within(level, layout, members, &differs, codes);
                }
                Kind::Choice(choice)
                    if choice.has_fields && choice.payload.is_set(&self.moving) =>
                {
                    self.end_still(&mut still, present);
                    self.survey_variants(
                        level,
                        layout,
                        choice,
                        each(|i| present[i] & !moves[i]),
                        codes,
                    );
                }
                Kind::Choice(choice) if choice.has_fields => {
                    self.unvisited = each(|i| self.unvisited[i] | present[i]);
                }
                _ => {}
            }
        }
        self.end_still(&mut still, present);
    }

    /// Recursion can't be inlined, so each level picks the processor's features anew.
    #[inline(never)]
    fn survey_within(
        &mut self,
        level: Level,
        layout: &RowLayout,
        fields: &[Field],
        present: &Each,
        codes: &mut Codes,
    ) {
        dispatch!(level, _ => self.survey(level, layout, fields, present, codes));
    }

    #[inline(always)]
    fn survey_variants(
        &mut self,
        level: Level,
        layout: &RowLayout,
        choice: &Choice,
        mut left: Each,
        codes: &mut Codes,
    ) {
        let tags = extract(&choice.tag.subfields[0], &self.base);
        while let Some(first) = left.iter().position(|&is_left| is_left != 0) {
            let present = each(|i| left[i] & condition(tags[i] == tags[first]));
            left = each(|i| left[i] & !present[i]);
            let count: u32 = present.iter().map(|is_present| is_present & 1).sum();
            match &choice.variants[tags[first] as usize][..] {
                [] => {}
                _ if count < LEAST_ALIKE => codes.decline(&present),
                fields => self.survey_within(level, layout, fields, &present, codes),
            }
        }
    }

    #[inline(always)]
    fn end_still(&mut self, count: &mut u32, present: &Each) {
        if *count > 0 {
            let kind = PartKind::Still(std::mem::take(count));
            self.parts.push(Part { kind, present: *present, busy: same(0), differs: same(0) });
        }
    }

    /// Whether the older state differs from the base, and whether the new one does.
    #[inline(always)]
    fn compare(&self, extent: &Extent, present: &Each) -> (Each, Each) {
        let (mut busy, mut differs) = (same(0), same(0));
        for (word, mask) in extent.masks() {
            let (older, base, new) = (&self.older[word], &self.base[word], &self.new[word]);
            busy = each(|i| busy[i] | condition((older[i] ^ base[i]) & mask != 0));
            differs = each(|i| differs[i] | condition((new[i] ^ base[i]) & mask != 0));
        }
        (each(|i| busy[i] & present[i]), each(|i| differs[i] & present[i]))
    }

    #[inline(always)]
    fn value(
        &mut self,
        value: &CodeTuple,
        (busy, differs): (&Each, &Each),
        all: &Each,
        pace: &Each,
        codes: &mut Codes,
    ) {
        let linear = condition(value.method == Method::Linear);
        let flagged = each(|i| (busy[i] | all[i]) & !(busy[i] & linear));
        codes.append(&each(|i| differs[i] & 1), &same(1), &flagged);
        let sent = each(|i| differs[i] | busy[i] & linear);
        if value.method == Method::Whole {
            for subfield in value.subfields() {
                codes.append(&extract(subfield, &self.new), &same(subfield.width), &sent);
            }
            return;
        }
        if value.faced {
            let [older, base, new] = self.states(&value.subfields[0]);
            codes.decline(&each(|i| sent[i] & condition(older[i] != base[i] || base[i] != new[i])));
            codes.zeros(1, &sent);
        }
        let noted = extract(&value.note, &self.base);
        let note = each(|i| noted[i] & busy[i] | WAKING_NOTE & !busy[i]);
        let (mut before, mut sum) = (None::<Each>, same(0u32));
        for subfield in &value.subfields()[usize::from(value.faced)..] {
            let (residuals, speeds) = self.residuals(subfield, linear, pace, &sent, codes);
            let known = each(|i| note[i] + bit_length(speeds[i]));
            let orders = match before {
                None => each(|i| known[i] / 2),
                Some(before) => each(|i| (known[i] + 2 * before[i]) / 4),
            };
            let lengths = each(|i| bit_length(residuals[i]));
            codes.number(&residuals, &lengths, &each(|i| orders[i].min(subfield.width - 1)), &sent);
            (before, sum) = (Some(lengths), each(|i| sum[i] + residuals[i]));
        }
        let notes = each(|i| bit_length(sum[i] >> value.arity.min(2)) & sent[i]);
        for (word, note) in self.new[value.note.word].iter_mut().zip(notes.0) {
            *word |= u64::from(note) << value.note.shift;
        }
    }

    #[inline(always)]
    fn states(&self, subfield: &Subfield) -> [Each; 3] {
        [
            extract(subfield, &self.older),
            extract(subfield, &self.base),
            extract(subfield, &self.new),
        ]
    }

    /// The zigzagged residuals of a subfield, and the sizes of its motions.
    #[inline(always)]
    fn residuals(
        &self,
        subfield: &Subfield,
        linear: u32,
        pace: &Each,
        sent: &Each,
        codes: &mut Codes,
    ) -> (Each, Each) {
        let [older, base, new] = self.states(subfield);
        let spare = 32 - subfield.width;
        let signed = |difference: u32| (difference << spare) as i32 >> spare;
        let (mut residuals, mut speeds, mut large) = (same(0), same(0), same(0));
        for i in 0..BATCH {
            let velocity = signed(base[i].wrapping_sub(older[i]));
            let (whole, fraction) = (pace[i] >> PACE_BITS, pace[i] % (1 << PACE_BITS));
            let part = velocity.wrapping_mul(fraction as i32).wrapping_add(1 << (PACE_BITS - 1));
            let motion = velocity.wrapping_mul(whole as i32).wrapping_add(part >> PACE_BITS);
            let residual =
                signed(new[i].wrapping_sub(base[i]).wrapping_sub(motion as u32 & linear));
            let residual = (residual << 1 ^ residual >> 31) as u32;
            large[i] = sent[i] & condition(residual | velocity.unsigned_abs() >= SMALL);
            (residuals[i], speeds[i]) = (residual % SMALL, motion.unsigned_abs());
        }
        codes.decline(&large);
        (residuals, speeds)
    }
}

/// The value in a field, if it is coded subfield by subfield, and each subfield has 1 to 32 bits.
#[inline(always)]
pub(super) fn regular(kind: &Kind) -> Option<&CodeTuple> {
    let value = match kind {
        Kind::Value(value) => value,
        Kind::Choice(choice) if !choice.has_fields => &choice.tag,
        _ => return None,
    };
    let by_subfield = value.method != Method::Whole || matches!(value.form, Form::Subfields);
    (by_subfield && value.subfields().iter().all(|subfield| (1..=32).contains(&subfield.width)))
        .then_some(value)
}

#[inline(always)]
pub(super) fn extract(subfield: &Subfield, columns: &[Column]) -> Each {
    let words = &columns[subfield.word];
    each(|i| (words[i] >> subfield.shift) as u32 & subfield.mask as u32)
}
