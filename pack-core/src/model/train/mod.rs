//! Fits a tree to each channel, by minimum description length: a detail is kept only if it saves
//! more bits on the samples than it takes to state. All arithmetic is on integers.

mod bins;
mod cost;
mod grow;
mod samples;

use alloc::vec::Vec;

use self::cost::{BIT, Cost};
use self::samples::Samples;
use super::Model;
use super::channels::Channels;
use crate::{Cause, Result};

/// What a bin must save, beyond the bits of its width. Less would fit the samples' noise.
const LEAST_PENALTY: Cost = 8 * BIT;

pub(super) struct Trainer {
    channels: Channels,
    samples: Vec<Samples>,
}

impl Trainer {
    pub fn new(channels: Channels) -> Self {
        Self { samples: Samples::for_each(&channels), channels }
    }

    pub fn push(&mut self, plain: &[u8]) -> Result<()> {
        self.channels.each_code(plain, |channel, latest, code| {
            if self.channels.all[channel].domain.span > 0 {
                self.samples[channel].push(latest, code);
            }
        })
    }

    pub fn finish(self, fingerprint: u64, max_bytes: usize) -> Result<Model> {
        let mut model = Model { fingerprint, channels: self.channels, trees: [].into() };
        let mut penalty = LEAST_PENALTY;
        loop {
            let channels = model.channels.all.iter().zip(&self.samples);
            let trees: Vec<_> =
                channels.map(|(&channel, samples)| grow::tree(channel, samples, penalty)).collect();
            let knows_nothing = trees.iter().all(Option::is_none);
            let trees = trees.into_iter().zip(&model.channels.all);
            model.trees = trees
                .map(|(tree, &channel)| tree.unwrap_or_else(|| super::Tree::untrained(channel)))
                .collect();
            let needed = crate::bit_len(&model.pack())?.div_ceil(8) as usize;
            if needed <= max_bytes {
                return Ok(model);
            }
            if knows_nothing {
                return Err(Cause::BufferTooSmall { needed }.into());
            }
            penalty *= 2;
        }
    }
}
