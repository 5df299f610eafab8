//! Fits a histogram: starts from a bin for each number seen and each gap, and merges neighbours.

use alloc::{collections::BinaryHeap, vec::Vec};
use core::cmp::Reverse;

use super::cost::{Cost, choice, count_log};
use crate::entropy::Probability;
use crate::model::histogram::{Bin, Histogram, Slope};

#[derive(Clone, Copy)]
struct Interval {
    first: u64,
    last: u64,
    count: usize,
}

impl Interval {
    /// The bits of its samples and of its width, but for a term that all histograms share.
    fn cost(self, span: u64) -> Cost {
        let stated = usize::from(self.last < span);
        (self.count + stated) as Cost * choice(self.last - self.first) - count_log(self.count)
    }

    fn joined(self, next: Self) -> Self {
        Self { first: self.first, last: next.last, count: self.count + next.count }
    }
}

/// The best histogram found for `numbers`, of which there are some, and the cost of both.
pub(super) fn fit(mut numbers: Vec<u64>, span: u64, penalty: Cost) -> (Histogram, Cost) {
    numbers.sort_unstable();
    let intervals = merged(&finest(&numbers, span), span, penalty);
    let cost: Cost = intervals.iter().map(|interval| interval.cost(span) + penalty).sum();
    // An unseen number most likely lies just beyond those seen.
    let bin = |&Interval { first, last, count }: &Interval| match count {
        0 if first == 0 => Bin::new(first, last, Slope::Rising),
        0 if last == span => Bin::new(first, last, Slope::Falling),
        _ => Bin::new(first, last, Slope::Flat),
    };
    let mut bins: Vec<_> = intervals.iter().map(bin).collect();
    weigh(&mut bins, &intervals);
    (Histogram(bins.into()), cost + count_log(numbers.len()))
}

fn finest(sorted: &[u64], span: u64) -> Vec<Interval> {
    let mut intervals = Vec::new();
    let mut next = Some(0);
    for run in sorted.chunk_by(|a, b| a == b) {
        let gap = next.filter(|&first| first < run[0]);
        intervals.extend(gap.map(|first| Interval { first, last: run[0] - 1, count: 0 }));
        intervals.push(Interval { first: run[0], last: run[0], count: run.len() });
        next = run[0].checked_add(1).filter(|&first| first <= span);
    }
    intervals.extend(next.map(|first| Interval { first, last: span, count: 0 }));
    intervals
}

/// Merges the cheapest pair until one interval is left, and returns the best stage on the way. A
/// merge that loses can open the way to one that gains more.
fn merged(finest: &[Interval], span: u64, penalty: Cost) -> Vec<Interval> {
    let count = finest.len();
    let mut intervals = finest.to_vec();
    let mut previous: Vec<_> = (0..count).map(|i| i.saturating_sub(1)).collect();
    let mut next: Vec<_> = (1..=count).collect();
    let loss = |a: Interval, b: Interval| a.joined(b).cost(span) - a.cost(span) - b.cost(span);
    // A merge is named by its right interval. Entries that differ from `losses` are out of date.
    let mut losses: Vec<_> =
        (0..count).map(|i| (i > 0).then(|| loss(finest[i - 1], finest[i]))).collect();
    let mut queue: BinaryHeap<_> =
        losses.iter().zip(0..).filter_map(|(loss, i)| Some(Reverse(((*loss)?, i)))).collect();
    let (mut order, mut total, mut best) = (Vec::new(), 0, (0, 0));
    while let Some(Reverse((lost, right))) = queue.pop() {
        if losses[right].take_if(|loss| *loss == lost).is_none() {
            continue;
        }
        let (left, after) = (previous[right], next[right]);
        intervals[left] = intervals[left].joined(intervals[right]);
        next[left] = after;
        previous.get_mut(after).into_iter().for_each(|before| *before = left);
        for i in [left, after].into_iter().filter(|i| (1..count).contains(i)) {
            let loss = loss(intervals[previous[i]], intervals[i]);
            losses[i] = Some(loss);
            queue.push(Reverse((loss, i)));
        }
        order.push(right);
        total += lost - penalty;
        if total <= best.0 {
            best = (total, order.len());
        }
    }
    let mut starts = order.split_off(best.1);
    starts.extend([0, count]);
    starts.sort_unstable();
    let group = |ends: &[usize]| finest[ends[0]..ends[1]].iter().copied().reduce(Interval::joined);
    starts.windows(2).filter_map(group).collect()
}

/// Sets the chances along the bisection, and returns the bins' weight. Each has half a sample more
/// than it saw.
fn weigh(bins: &mut [Bin], intervals: &[Interval]) -> u64 {
    if let [interval] = intervals {
        return 2 * interval.count as u64 + 1;
    }
    let (low, high) = bins.split_at_mut(bins.len() / 2);
    let below = weigh(low, &intervals[..low.len()]);
    let above = weigh(high, &intervals[low.len()..]);
    high[0].above = Probability::new(((above << 16) / (below + above)) as u16);
    below + above
}
