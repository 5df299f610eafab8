//! Tries each candidate on the link, and keeps those that save bytes.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::Result;
use pack_core::TypeSchema;
use pack_core::dynamic::Leaf;
use pack_stream::PacketCost;
use serde::Serialize;

use super::candidates;
use super::declarations::{Declaration, declarations};
use super::link::play;
use super::options::Link;
use super::recording::Recording;
use crate::output::{progress, waiting};

/// Advice must save this share of a packet, and so many bytes.
const LEAST_SHARE: f64 = 0.002;
const LEAST_BYTES: f64 = 0.05;
/// With more full packets than this, fewer bits show as fresher entities and not as fewer bytes.
const MOSTLY_FULL: f64 = 0.1;
const UNLIMITED_PACKET: u32 = 1 << 24;

/// All that `tune` finds. This is also its JSON. Bytes are for a mean packet.
#[derive(Serialize)]
pub struct Tuning {
    pub link: Link,
    pub packets: u64,
    pub bytes_per_packet: f64,
    pub full_share: f64,
    /// Set if so many packets are full that the savings were measured with no limit on their size.
    pub unlimited_bytes_per_packet: Option<f64>,
    pub headers: f64,
    pub despawns: f64,
    pub variants: Vec<Cost>,
    pub fields: Vec<Cost>,
    /// These change no value.
    pub advice: Vec<Advice>,
    pub predicted_bytes_per_packet: f64,
    /// Each is measured on top of all of `advice`. A field may have two, the finer first.
    pub coarser: Vec<Advice>,
    /// With the first of each field's too.
    pub predicted_coarser_bytes_per_packet: f64,
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct Cost {
    pub path: String,
    pub spawns: f64,
    pub updates: f64,
    pub resends: f64,
}

#[derive(Serialize)]
pub struct Advice {
    pub fields: Vec<String>,
    /// All of the field's `#[quant]` and `#[delta]`, new and old.
    pub attributes: Vec<String>,
    pub old_attributes: Vec<String>,
    pub saved_bytes: f64,
    /// Bounds on a value's error, for each axis; in degrees for directions and rotations.
    pub max_error: f64,
    pub old_max_error: f64,
    pub in_degrees: bool,
    #[serde(skip)]
    declaration: usize,
    #[serde(skip)]
    leaf: Leaf,
}

/// The ways to send one declaration, of which the best may be advised.
type Choice = (usize, Vec<Leaf>);

struct Search<'a> {
    recording: &'a Recording,
    link: Link,
    declarations: Vec<Declaration>,
    paths: Vec<String>,
}

impl Tuning {
    pub fn of(recording: &Recording, link: &Link) -> Result<Self> {
        let (schema, spinner) = (&recording.schema, waiting("Playing"));
        let first = play(recording, schema, link, true)?;
        let is_full = first.full > MOSTLY_FULL;
        let packet_size = if is_full { UNLIMITED_PACKET } else { link.packet_size };
        let mut search = Search {
            recording,
            link: Link { packet_size, ..link.clone() },
            declarations: declarations(schema),
            paths: schema.paths(),
        };
        let start = if is_full { search.bytes(schema)? } else { first.bytes_per_packet };
        let (profile, seen) = (first.profile.unwrap_or_default(), candidates::survey(recording)?);
        drop(spinner);

        let packets = profile.packets as f64;
        let costly = Vec::from_iter(
            profile.fields.iter().filter(|cost| cost.total() > 0.0 && !cost.description.is_empty()),
        );
        let is_sent =
            |node: &usize| costly.iter().any(|cost| search.paths[*node].starts_with(&cost.path));
        search.declarations.retain(|declaration| declaration.nodes.iter().any(is_sent));

        let choices =
            search.declarations.iter().map(|declaration| candidates::lossless(declaration.leaf));
        let mut advice = search.best("Trying deltas", schema, start, choices.enumerate().collect());
        let mut tuned = search.applied(schema, &advice);
        let mut predicted = search.bytes(&tuned)?;
        // Fields share flags, so advice that helps alone may not help together.
        while advice.len() > 1 && start - predicted < advice[0].saved_bytes {
            advice.pop();
            tuned = search.applied(schema, &advice);
            predicted = search.bytes(&tuned)?;
        }

        let levels = search.declarations.iter().enumerate().flat_map(|(index, declaration)| {
            let leaf = advice
                .iter()
                .find(|advice| advice.declaration == index)
                .map_or(declaration.leaf, |advice| advice.leaf);
            candidates::coarser(leaf, &declaration.nodes, &seen)
                .into_iter()
                .map(move |leaves| (index, leaves))
        });
        let mut coarser = search.best("Trying coarser steps", &tuned, predicted, levels.collect());
        coarser.sort_by(|a, b| {
            a.declaration.cmp(&b.declaration).then(a.max_error.total_cmp(&b.max_error))
        });
        coarser.dedup_by(|coarse, fine| {
            coarse.declaration == fine.declaration && coarse.saved_bytes <= fine.saved_bytes
        });
        let predicted_coarser = search.bytes(&search.applied(&tuned, coarser.iter().rev()))?;

        let cost = |cost: &PacketCost| {
            let [spawns, updates, resends] =
                [cost.spawns, cost.updates, cost.resends].map(|bytes| bytes / packets);
            Cost { path: cost.path.clone(), spawns, updates, resends }
        };
        let mut warnings = recording.warnings.clone();
        warnings.extend(is_full.then(|| format!(
            "{:.0}% of the packets are full, so the savings are for packets of any size; on this link they show as fresher entities",
            100.0 * first.full
        )));
        Ok(Self {
            link: link.clone(),
            packets: profile.packets,
            bytes_per_packet: first.bytes_per_packet,
            full_share: first.full,
            unlimited_bytes_per_packet: is_full.then_some(start),
            headers: profile.headers / packets,
            despawns: profile.despawns / packets,
            variants: profile.variants.iter().map(cost).collect(),
            fields: profile.fields.iter().map(cost).collect(),
            advice,
            predicted_bytes_per_packet: predicted,
            coarser,
            predicted_coarser_bytes_per_packet: predicted_coarser,
            warnings,
        })
    }
}

impl Search<'_> {
    fn bytes(&self, schema: &TypeSchema) -> Result<f64> {
        Ok(play(self.recording, schema, &self.link, false)?.bytes_per_packet)
    }

    fn with(&self, schema: &TypeSchema, declaration: usize, leaf: Leaf) -> TypeSchema {
        self.declarations[declaration]
            .nodes
            .iter()
            .fold(schema.clone(), |schema, &node| schema.with_leaf(node, leaf))
    }

    fn applied<'a>(
        &self,
        schema: &TypeSchema,
        advice: impl IntoIterator<Item = &'a Advice>,
    ) -> TypeSchema {
        advice.into_iter().fold(schema.clone(), |schema, advice| {
            self.with(&schema, advice.declaration, advice.leaf)
        })
    }

    /// The best of each choice, if it saves enough of the `bytes` that `schema` takes. The greatest
    /// saving comes first.
    fn best(
        &self,
        label: &'static str,
        schema: &TypeSchema,
        bytes: f64,
        choices: Vec<Choice>,
    ) -> Vec<Advice> {
        let bar =
            progress(label, Some(choices.iter().map(|(_, leaves)| leaves.len() as u64).sum()));
        let mut found = in_parallel(&choices, |&(declaration, ref leaves)| {
            // A codec that can't hold some recorded value is no candidate.
            let trials = leaves.iter().filter_map(|&leaf| {
                Some((leaf, self.bytes(&self.with(schema, declaration, leaf)).ok()?))
            });
            let best = trials.min_by(|a, b| a.1.total_cmp(&b.1));
            bar.inc(leaves.len() as u64);
            let (leaf, saved) = best.map(|(leaf, after)| (leaf, bytes - after))?;
            (saved >= LEAST_BYTES.max(LEAST_SHARE * bytes))
                .then(|| self.advice(declaration, leaf, saved))
        });
        found.sort_by(|a, b| {
            b.saved_bytes.total_cmp(&a.saved_bytes).then(a.declaration.cmp(&b.declaration))
        });
        found
    }

    fn advice(&self, declaration: usize, leaf: Leaf, saved_bytes: f64) -> Advice {
        let Declaration { leaf: old, nodes } = &self.declarations[declaration];
        Advice {
            fields: nodes.iter().map(|&node| self.paths[node].clone()).collect(),
            attributes: leaf.attributes(),
            old_attributes: old.attributes(),
            saved_bytes,
            max_error: leaf.max_error(),
            old_max_error: old.max_error(),
            in_degrees: self
                .recording
                .schema
                .with_leaf(nodes[0], leaf)
                .unit_vector(nodes[0])
                .is_some(),
            declaration,
            leaf,
        }
    }
}

/// The results that are not `None`, in no set order.
fn in_parallel<T: Sync, R: Send>(jobs: &[T], work: impl Fn(&T) -> Option<R> + Sync) -> Vec<R> {
    let (next, threads) =
        (AtomicUsize::new(0), thread::available_parallelism().map_or(1, NonZero::get));
    let worker = || {
        Vec::from_iter(
            std::iter::from_fn(|| jobs.get(next.fetch_add(1, Ordering::Relaxed))).filter_map(&work),
        )
    };
    thread::scope(|scope| {
        let workers = Vec::from_iter((0..threads.min(jobs.len())).map(|_| scope.spawn(worker)));
        workers
            .into_iter()
            .flat_map(|worker| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
            .collect()
    })
}
