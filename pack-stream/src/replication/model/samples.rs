//! The decisions seen in training, each with the features that might predict it.

use super::feature::{Feature, Scene};
use super::scheme::Symbols;
use super::symbol::{Predictor, Target};
use super::tables::site_widths;
use crate::replication::error::Result;
use crate::replication::row::{Method, RowLayout};
use crate::replication::wire::{BitStream, Sink, StepSite};

/// In a sample's outcome, above the symbol.
pub(super) const BACKWARD: u8 = 0x80;

/// A uniform sample of the decisions at one site.
#[derive(Debug)]
pub(super) struct SiteSamples {
    pub width: u32,
    pub features: Vec<Feature>,
    /// The first is taken where there are no samples.
    pub predictors: Vec<Predictor>,
    /// For each sample, a byte for each feature, then the outcome under each predictor.
    bytes: Vec<u8>,
    /// One decision in 2 to this power is kept.
    pub thinning: u32,
}

impl SiteSamples {
    fn stride(&self) -> usize {
        self.features.len() + self.predictors.len()
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / self.stride()
    }

    /// A sample's features and outcomes.
    #[inline]
    pub fn get(&self, index: u32) -> (&[u8], &[u8]) {
        self.bytes[index as usize * self.stride()..][..self.stride()].split_at(self.features.len())
    }
}

#[derive(Debug)]
pub(crate) struct Samples {
    pub(super) sites: Vec<SiteSamples>,
    bytes: usize,
    limit: usize,
    /// Keeping every other sample could fall in step with the entities, so a fixed sequence picks.
    dice: u64,
}

impl Samples {
    pub fn new(layout: &RowLayout, limit: usize) -> Self {
        let sites = site_widths(layout).enumerate().map(|(index, width)| {
            let site = index.checked_sub(StepSite::COUNT).map(|index| &layout.sites[index]);
            let mut predictors = vec![Predictor::Nothing];
            if let Some(site) = site.filter(|site| site.is_subfield) {
                predictors = Predictor::ALL.to_vec();
                if layout.all_values[site.value].method != Method::Linear {
                    predictors.swap(0, 1);
                }
            }
            let features = Feature::candidates(layout, site);
            SiteSamples { width, features, predictors, bytes: Vec::new(), thinning: 0 }
        });
        Self { sites: sites.collect(), bytes: 0, limit, dice: 0 }
    }

    fn thin_largest(&mut self) {
        let Some(site) = self.sites.iter_mut().max_by_key(|site| site.bytes.len()) else { return };
        let (stride, mut kept) = (site.stride(), 0);
        for start in (0..site.bytes.len()).step_by(stride) {
            if one_in(&mut self.dice, 1) {
                site.bytes.copy_within(start..start + stride, kept);
                kept += stride;
            }
        }
        self.bytes -= site.bytes.len() - kept;
        site.bytes.truncate(kept);
        site.bytes.shrink_to_fit();
        site.thinning = (site.thinning + 1).min(32);
    }
}

/// True once in 2 to the power `log`, by a linear congruential sequence.
fn one_in(state: &mut u64, log: u32) -> bool {
    *state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
    state.leading_zeros() >= log
}

/// Takes the place of the range coder, and writes nothing.
impl Symbols for &mut Samples {
    fn symbol(&mut self, site: usize, scene: &Scene<'_>, target: &Target, number: u64) -> u64 {
        let site = &mut self.sites[site];
        if one_in(&mut self.dice, site.thinning) {
            site.bytes.extend(site.features.iter().map(|feature| feature.of(scene)));
            site.bytes.extend(site.predictors.iter().map(|&predictor| {
                let parts = target.split(predictor, number);
                parts.symbol | if parts.backward { BACKWARD } else { 0 }
            }));
            self.bytes += site.stride();
            if self.bytes > self.limit {
                self.thin_largest();
            }
        }
        number
    }
}

impl BitStream for &mut Samples {
    const READS: bool = false;

    fn bits(&mut self, value: u64, _: u32) -> u64 {
        value
    }
}

/// It takes up no room, so nothing is ever taken back.
impl Sink for &mut Samples {
    type Mark = ();

    fn mark(&mut self) {}

    fn rewind(&mut self, (): ()) {}

    fn bit_len(&self) -> u64 {
        0
    }

    fn finish(self) -> Result<usize> {
        Ok(0)
    }
}
