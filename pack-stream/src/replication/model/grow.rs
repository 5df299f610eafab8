//! Grows a decision tree for each site, always making the split that saves most for its size.

use std::collections::BinaryHeap;
use std::ops::Range;

use pack_core::__private::entropy::{COST_PER_BIT, log2};

use super::feature::LEVELS;
use super::odds::Odds;
use super::samples::{BACKWARD, SiteSamples};
use super::symbol::{MAX_SYMBOLS, has_direction, is_exact, open_bits};
use super::tables::{MAX_DEPTH, MAX_SPLITS, Node};

/// Returns all trees, back to back, in at most `budget` bits unless their roots alone take more.
pub(super) fn grow(sites: &[SiteSamples], budget: u64) -> Vec<Node> {
    let most = sites.iter().map(SiteSamples::len).max().unwrap_or(0);
    let mut forest = Forest {
        sites,
        orders: sites.iter().map(|site| (0..site.len() as u32).collect()).collect(),
        candidates: Vec::new(),
        best_splits: BinaryHeap::new(),
        n_log_n: (0..=most as u64).map(|n| n * u64::from(log2(n.max(1)))).collect(),
    };
    for (site, samples) in sites.iter().enumerate() {
        forest.add_leaf(site, 0..samples.len(), 0);
    }
    let mut size: u64 = forest.candidates.iter().map(|candidate| bits_of(&candidate.leaf)).sum();
    (0..sites.len()).for_each(|root| forest.queue_split(root));

    let mut splits = 0;
    while let Some((_, index)) = forest.best_splits.pop().filter(|_| splits < MAX_SPLITS) {
        let Some(split) =
            forest.candidates[index].split.as_mut().filter(|split| size + split.bits <= budget)
        else {
            continue;
        };
        (size, splits, split.made) = (size + split.bits, splits + 1, true);
        split.sides.into_iter().for_each(|side| forest.queue_split(side));
    }
    let mut nodes = Vec::new();
    (0..sites.len()).for_each(|root| forest.emit(root, &mut nodes));
    nodes
}

fn bits_of(node: &Node) -> u64 {
    pack_core::bit_len(node).unwrap_or(u32::MAX.into())
}

/// A leaf that may yet become a split.
struct Candidate {
    site: usize,
    /// Its samples, within the site's order.
    members: Range<usize>,
    depth: usize,
    /// The index of the best predictor, and the cost of the samples under it.
    predictor: usize,
    cost: u64,
    leaf: Node,
    split: Option<Split>,
}

struct Split {
    node: Node,
    sides: [usize; 2],
    /// What it adds to the model's size.
    bits: u64,
    made: bool,
}

struct Forest<'a> {
    sites: &'a [SiteSamples],
    orders: Vec<Vec<u32>>,
    candidates: Vec<Candidate>,
    /// The saving for each bit of size, and the candidate.
    best_splits: BinaryHeap<(u64, usize)>,
    /// In integers, so that training gives the same model everywhere.
    n_log_n: Vec<u64>,
}

impl Forest<'_> {
    /// Adds a leaf with the predictor that suits its samples best.
    fn add_leaf(&mut self, site: usize, members: Range<usize>, depth: usize) -> usize {
        let samples = &self.sites[site];
        let mut tallies = vec![([0; MAX_SYMBOLS], [0; 2]); samples.predictors.len()];
        for &sample in &self.orders[site][members.clone()] {
            let outcomes = samples.get(sample).1.iter().zip(&samples.predictors);
            for ((&outcome, &predictor), (symbols, directions)) in outcomes.zip(&mut tallies) {
                symbols[usize::from(outcome & !BACKWARD)] += 1;
                directions[usize::from(outcome >= BACKWARD)] +=
                    u32::from(has_direction(samples.width, predictor, outcome));
            }
        }
        let costs = tallies.iter().map(|(symbols, directions)| {
            let open =
                |(symbol, &count): (u8, &u32)| u64::from(count) * u64::from(open_bits(symbol));
            let open: u64 =
                if is_exact(samples.width) { 0 } else { (0..).zip(symbols).map(open).sum() };
            self.entropy(symbols) + self.entropy(directions) + open * u64::from(COST_PER_BIT)
        });
        let (cost, predictor) = costs.zip(0..).min().unwrap_or_default();
        let (symbols, directions) = &tallies[predictor];
        let leaf =
            Node::Leaf(Odds::from_counts(samples.predictors[predictor], symbols, *directions));
        self.candidates.push(Candidate {
            site,
            members,
            depth,
            predictor,
            cost,
            leaf,
            split: None,
        });
        self.candidates.len() - 1
    }

    /// Queues a candidate's best split, if it saves more on the samples than it takes to describe:
    /// one that doesn't is fitted to noise.
    fn queue_split(&mut self, index: usize) {
        let Candidate { site, ref members, depth, cost, .. } = self.candidates[index];
        let (samples, members) = (&self.sites[site], members.clone());
        let Some((feature, threshold)) =
            self.best_split(&self.candidates[index]).filter(|_| depth < MAX_DEPTH)
        else {
            return;
        };
        let order = &mut self.orders[site][members.clone()];
        let is_above = |&sample: &u32| samples.get(sample).0[feature] > threshold;
        order.sort_by_cached_key(is_above);
        let middle = members.start + order.partition_point(|sample| !is_above(sample));
        let sides = [members.start..middle, middle..members.end]
            .map(|part| self.add_leaf(site, part, depth + 1));

        let node = Node::Split { feature: samples.features[feature], threshold };
        let [below, above] = sides.map(|side| &self.candidates[side]);
        // With better predictors, the two new leaves may take less room than the old one did.
        let bits = (bits_of(&node) + bits_of(&below.leaf) + bits_of(&above.leaf))
            .saturating_sub(bits_of(&self.candidates[index].leaf))
            .max(1);
        let saving_per_bit = cost.saturating_sub(below.cost + above.cost) / bits;
        if saving_per_bit > u64::from(COST_PER_BIT) {
            self.best_splits.push((saving_per_bit.saturating_mul(1 << samples.thinning), index));
            self.candidates[index].split = Some(Split { node, sides, bits, made: false });
        }
    }

    /// The feature and threshold that leave the least entropy under the candidate's predictor.
    fn best_split(&self, candidate: &Candidate) -> Option<(usize, u8)> {
        let (samples, members) =
            (&self.sites[candidate.site], &self.orders[candidate.site][candidate.members.clone()]);
        let outcome_of = |sample: u32| samples.get(sample).1[candidate.predictor];
        let symbols =
            usize::from(members.iter().map(|&sample| outcome_of(sample) & !BACKWARD).max()?) + 1;
        // A tally is a count for each symbol, then for backward residuals.
        let width = symbols + 1;
        let mut tallies = vec![0; samples.features.len() * LEVELS * width];
        let mut total = vec![0; width];
        for &sample in members {
            let outcome = outcome_of(sample);
            let (symbol, backward) =
                (usize::from(outcome & !BACKWARD), u32::from(outcome >= BACKWARD));
            let levels = samples.get(sample).0.iter().zip(tallies.chunks_exact_mut(LEVELS * width));
            let rows = levels.map(|(&level, tallies)| &mut tallies[usize::from(level) * width..]);
            for tally in rows.chain([&mut total[..]]) {
                tally[symbol] += 1;
                tally[symbols] += backward;
            }
        }
        let cost = |tally: &[u32]| {
            let (counts, backward) = (&tally[..symbols], tally[symbols]);
            self.entropy(counts)
                + self.entropy(&[counts[1..].iter().sum::<u32>() - backward, backward])
        };
        let (mut least, mut best) = (cost(&total), None);
        for (feature, tallies) in tallies.chunks_exact(LEVELS * width).enumerate() {
            let (mut below, mut above) = (vec![0; width], total.clone());
            let seen = (0..)
                .zip(tallies.chunks_exact(width))
                .filter(|(_, tally)| tally.iter().any(|&n| n > 0));
            for (threshold, tally) in seen {
                for ((below, above), count) in below.iter_mut().zip(&mut above).zip(tally) {
                    (*below, *above) = (*below + count, *above - count);
                }
                let cost = cost(&below) + cost(&above);
                if cost < least {
                    (least, best) = (cost, Some((feature, threshold)));
                }
            }
        }
        best
    }

    /// The cost of coding these counts by their own frequencies.
    fn entropy(&self, counts: &[u32]) -> u64 {
        let (total, parts) = counts.iter().fold((0, 0), |(total, parts), &count| {
            (total + count as usize, parts + self.n_log_n[count as usize])
        });
        self.n_log_n[total].saturating_sub(parts)
    }

    fn emit(&self, index: usize, nodes: &mut Vec<Node>) {
        match &self.candidates[index].split {
            Some(split) if split.made => {
                nodes.push(split.node.clone());
                split.sides.into_iter().for_each(|side| self.emit(side, nodes));
            }
            _ => nodes.push(self.candidates[index].leaf.clone()),
        }
    }
}
