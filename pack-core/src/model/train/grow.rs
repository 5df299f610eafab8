//! Grows a channel's tree, and prunes what doesn't pay.

use alloc::{boxed::Box, vec::Vec};

use super::bins;
use super::cost::{BIT, Cost, choice, count_log};
use super::samples::Samples;
use crate::codec::Domain;
use crate::model::channels::Channel;
use crate::model::tree::{MAX_DEPTH, Reference, Tree};

/// Questions and references are chosen on at most so many rows, and then judged on all.
const QUESTION_ROWS: usize = 2048;
const REFERENCE_ROWS: usize = 256;
/// To choose a question, the numbers are put in about this many classes of equal size.
const CLASSES: usize = 16;
/// What the best of many questions gains on noise, for each class.
const CHANCE_GAIN: Cost = 3 * BIT / 2;
/// What a question or a reference must save, counted in bins.
const QUESTION_PENALTIES: Cost = 2;

/// A code for each context, and then the code itself.
type Row<'a> = &'a [i64];

/// `None` if the samples teach too little.
pub(super) fn tree(channel: Channel, samples: &Samples, penalty: Cost) -> Option<Tree> {
    let rows = samples.rows();
    if rows.is_empty() {
        return None;
    }
    let grower = Grower { domain: channel.domain, contexts: &samples.contexts, penalty };
    let (tree, cost) = grower.grow(&rows, MAX_DEPTH);
    let untrained = rows.iter().map(|row| untrained_cost(channel, row[row.len() - 1]));
    (cost < untrained.sum()).then_some(tree)
}

fn untrained_cost(Channel { domain, varint }: Channel, code: i64) -> Cost {
    if !varint {
        return choice(domain.span);
    }
    let magnitude = if domain.min < 0 { crate::bits::varint::zigzag(code) } else { code as u64 };
    choice(domain.bits().into()) + Cost::from(magnitude.max(1).ilog2()) * BIT
}

/// Here a [`Reference`] holds a column of the rows, until it goes into a tree.
struct Grower<'a> {
    domain: Domain,
    contexts: &'a [usize],
    penalty: Cost,
}

impl Grower<'_> {
    fn grow(&self, rows: &[Row<'_>], depth: u32) -> (Tree, Cost) {
        let columns: Vec<_> = (0..self.contexts.len())
            .filter(|&column| rows.iter().any(|row| row[column] != rows[0][column]))
            .collect();
        let mut best = (Reference::None, self.fit(rows, Reference::None));
        let reference = self.closest_reference(rows, &columns);
        if reference != Reference::None {
            let (tree, cost) = self.fit(rows, reference);
            if cost + QUESTION_PENALTIES * self.penalty < best.1.1 {
                best = (reference, (tree, cost + QUESTION_PENALTIES * self.penalty));
            }
        }
        let (reference, whole) = best;
        let question = (depth > 0).then(|| self.best_question(rows, &columns, reference));
        let Some((column, threshold)) = question.flatten() else { return whole };

        let (low, high): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row[column] < threshold);
        let (low, high) = (self.grow(&low, depth - 1), self.grow(&high, depth - 1));
        let cost = low.1 + high.1 + QUESTION_PENALTIES * self.penalty;
        if cost >= whole.1 {
            return whole;
        }
        let branches = Box::new([low.0, high.0]);
        (Tree::Ask { channel: self.contexts[column], threshold, branches }, cost)
    }

    fn fit(&self, rows: &[Row<'_>], reference: Reference) -> (Tree, Cost) {
        let numbers = rows.iter().map(|row| self.number(row, reference)).collect();
        let (histogram, cost) = bins::fit(numbers, reference.span(self.domain), self.penalty);
        let reference = match reference {
            Reference::None => Reference::None,
            Reference::Same(column) => Reference::Same(self.contexts[column]),
            Reference::Opposite(column) => Reference::Opposite(self.contexts[column]),
        };
        (Tree::Code { reference, histogram }, cost)
    }

    fn number(&self, row: Row<'_>, reference: Reference) -> u64 {
        reference.number(self.domain, row, row[self.contexts.len()])
    }

    /// The reference that leaves the numbers closest together, which is to say least informative.
    fn closest_reference(&self, rows: &[Row<'_>], columns: &[usize]) -> Reference {
        let spread = |&reference: &Reference| {
            let few = thinned(rows, REFERENCE_ROWS);
            let mut numbers: Vec<_> = few.map(|row| self.number(row, reference)).collect();
            numbers.sort_unstable();
            numbers.windows(4).map(|near| choice(near[3] - near[0])).sum::<Cost>()
        };
        let others = columns.iter().flat_map(|&i| [Reference::Same(i), Reference::Opposite(i)]);
        [Reference::None].into_iter().chain(others).min_by_key(spread).unwrap_or(Reference::None)
    }

    /// The column and threshold that tell most about the numbers, if that is more than chance.
    fn best_question(
        &self,
        rows: &[Row<'_>],
        columns: &[usize],
        reference: Reference,
    ) -> Option<(usize, i64)> {
        let mut few: Vec<_> =
            thinned(rows, QUESTION_ROWS).map(|row| (self.number(row, reference), row)).collect();
        few.sort_by_key(|&(number, _)| number);
        let (classes, totals) = classify(&few);
        let questions = columns.iter().map(|&column| {
            let contexts = few.iter().map(|(_, row)| row[column]);
            let (gain, threshold) = best_cut(contexts.zip(classes.iter().copied()), &totals);
            (gain, core::cmp::Reverse(column), threshold)
        });
        let (gain, column, threshold) = questions.max()?;
        let least = CHANCE_GAIN * totals.len() as Cost + super::LEAST_PENALTY;
        (gain > least).then_some((column.0, threshold))
    }
}

/// At most `count` rows, from all over. The steps vary, since samples often come in cycles.
fn thinned<'a>(rows: &[Row<'a>], count: usize) -> impl Iterator<Item = Row<'a>> {
    rows.chunks(rows.len().div_ceil(count))
        .zip(0u32..)
        .map(|(chunk, i)| chunk[(i.wrapping_mul(0x9e37_79b9) >> 16) as usize % chunk.len()])
}

/// The class of each of the sorted numbers, and the size of each class. Equal numbers share a
/// class, and a frequent one has a class to itself.
fn classify(sorted: &[(u64, Row<'_>)]) -> (Vec<usize>, Vec<usize>) {
    let size = sorted.len().div_ceil(CLASSES);
    let (mut classes, mut totals) = (Vec::new(), Vec::<usize>::new());
    for run in sorted.chunk_by(|a, b| a.0 == b.0) {
        match totals.last_mut() {
            Some(total) if *total < size && run.len() < size / 2 => *total += run.len(),
            _ => totals.push(run.len()),
        }
        classes.resize(classes.len() + run.len(), totals.len() - 1);
    }
    (classes, totals)
}

/// The gain and the threshold of the best cut through pairs of a context and a class.
fn best_cut(pairs: impl Iterator<Item = (i64, usize)>, totals: &[usize]) -> (Cost, i64) {
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_unstable();
    let mut below = alloc::vec![0; totals.len()];
    let both = |below: usize, total: usize| count_log(below) + count_log(total - below);
    let (mut classes_change, mut best) = (0, (0, 0));
    for (i, pair) in pairs.windows(2).enumerate() {
        let [(context, class), (next, _)] = [pair[0], pair[1]];
        classes_change += both(below[class] + 1, totals[class]) - both(below[class], totals[class]);
        below[class] += 1;
        if context < next {
            let gain = count_log(pairs.len()) - both(i + 1, pairs.len()) + classes_change;
            best = best.max((gain, context.midpoint(next).max(context + 1)));
        }
    }
    best
}
