//! The fields of a batch of active entities, as `record` and `scheme` code them.

use super::codes::{BATCH, Codes, Column, Each, bit_length, condition, each, same};
use crate::replication::past::{PACE_BITS, pace};
use crate::replication::row::{CodeTuple, Extent, Form, Kind, Method, RowLayout, Subfield};
use crate::replication::wire::value::WAKING_NOTE;

/// Velocities and residuals are below this, so that all arithmetic fits 32 bits.
const SMALL: u32 = 1 << 15;

/// Each entity's two acked states, and its new one, whose notes are clear.
#[derive(Debug)]
pub(super) struct States {
    pub older: Vec<Column>,
    pub base: Vec<Column>,
    pub new: Vec<Column>,
    /// For each word, the bits in which any entity's three states differ.
    moving: Vec<u64>,
    /// For each field that is moving: whose older state differs from the base, and whose new one.
    changes: Vec<Option<(Each, Each)>>,
}

impl States {
    pub fn new(layout: &RowLayout) -> Self {
        let [older, base, new] = std::array::from_fn(|_| vec![same(0); layout.words]);
        let (moving, changes) = (vec![0; layout.words], vec![None; layout.fields.len()]);
        Self { older, base, new, moving, changes }
    }

    /// Appends the updates, and gives the new states their tick and notes.
    #[inline(always)]
    pub fn code(&mut self, layout: &RowLayout, tick: u64, codes: &mut Codes) {
        self.new[0] = same(tick);
        let pace = self.paces(tick);
        for (word, _) in layout.values.masks() {
            let (older, base, new) = (&self.older[word], &self.base[word], &self.new[word]);
            self.moving[word] =
                (0..BATCH).fold(0, |all, i| all | older[i] ^ base[i] | base[i] ^ new[i]);
        }
        let all = self.wake(layout, codes);
        codes.append(&each(|i| all[i] & 1), &same(1), &same(u32::MAX));
        for (index, field) in layout.fields.iter().enumerate() {
            match self.changes[index].and_then(|changes| Some((regular(&field.kind)?, changes))) {
                Some((value, changes)) => self.value(value, &changes, &all, &pace, codes),
                None => codes.zero(&all),
            }
        }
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

    /// Tells which entities have a flag for every field, and declines those with irregular changes.
    #[inline(always)]
    fn wake(&mut self, layout: &RowLayout, codes: &mut Codes) -> Each {
        let (mut all, mut has_choice) = (same(0), false);
        for (index, field) in layout.fields.iter().enumerate() {
            self.changes[index] = None;
            if field.extent.is_set(&self.moving) {
                let (busy, differs) = self.compare(&field.extent);
                match regular(&field.kind) {
                    Some(_) => all = each(|i| all[i] | differs[i] & !busy[i]),
                    None => codes.decline(&each(|i| busy[i] | differs[i])),
                }
                self.changes[index] = Some((busy, differs));
            }
            if let Kind::Choice(choice) = &field.kind
                && choice.has_fields()
            {
                let (busy, differs) = self.compare(&choice.payload);
                codes.decline(&each(|i| busy[i] | differs[i]));
                has_choice = true;
            }
        }
        if has_choice {
            codes.decline(&all);
        }
        all
    }

    /// Whether the older state differs from the base, and whether the new one does.
    #[inline(always)]
    fn compare(&self, extent: &Extent) -> (Each, Each) {
        let (mut busy, mut differs) = (same(0), same(0));
        for (word, mask) in extent.masks() {
            let (older, base, new) = (&self.older[word], &self.base[word], &self.new[word]);
            busy = each(|i| busy[i] | condition((older[i] ^ base[i]) & mask != 0));
            differs = each(|i| differs[i] | condition((new[i] ^ base[i]) & mask != 0));
        }
        (busy, differs)
    }

    #[inline(always)]
    fn value(
        &mut self,
        value: &CodeTuple,
        (busy, differs): &(Each, Each),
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
            codes.decline(&each(|i| condition(older[i] != base[i] || base[i] != new[i])));
            codes.zero(&sent);
        }
        let noted = extract(&value.note, &self.base);
        let note = each(|i| noted[i] & busy[i] | WAKING_NOTE & !busy[i]);
        let (mut before, mut sum) = (None::<Each>, same(0u32));
        for subfield in &value.subfields()[usize::from(value.faced)..] {
            let (residuals, speeds) = self.residuals(subfield, linear, pace, codes);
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
            large[i] = condition(residual | velocity.unsigned_abs() >= SMALL);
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
        Kind::Choice(choice) if !choice.has_fields() => &choice.tag,
        _ => return None,
    };
    let by_subfield = value.method != Method::Whole || matches!(value.form, Form::Subfields);
    (by_subfield && value.subfields().iter().all(|subfield| (1..=32).contains(&subfield.width)))
        .then_some(value)
}

#[inline(always)]
fn extract(subfield: &Subfield, columns: &[Column]) -> Each {
    let words = &columns[subfield.word];
    each(|i| (words[i] >> subfield.shift) as u32 & subfield.mask as u32)
}
