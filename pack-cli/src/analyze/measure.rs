//! Runs every row through every codec, and sums the errors and the costs.

use std::num::NonZero;
use std::thread;

use anyhow::{Context, Result};
use pack_cli::tracks::{Row, Tracks};
use pack_core::dynamic::Codes;
use serde::Serialize;

use super::codec::Codec;
use crate::output::progress;

/// Rows are gathered once for all codecs, in blocks that stay in the cache.
const BLOCK_ROWS: usize = 1024;

/// What one codec does to the tracks. Errors are distances, or degrees for rotations.
#[derive(Debug, Clone, Serialize)]
pub struct Measurement {
    #[serde(flatten)]
    pub codec: Codec,
    /// Against one f32 for each component.
    pub saved_percent: f64,
    /// The mean size of a value sent whole.
    pub bits_per_vector: f64,
    pub rmse: f64,
    pub mae: f64,
    pub max_error: f64,
    /// The mean size of a delta against the entity's previous row; `None` if no entity has two.
    pub delta_bits: Option<f64>,
    /// For all rows of the recording, sent whole.
    pub full_kbit_per_s: f64,
    /// For all rows of the recording, sent as deltas.
    pub delta_kbit_per_s: Option<f64>,
}

#[derive(Default)]
struct Sums {
    error: f64,
    squared_error: f64,
    max_error: f64,
    whole_bits: u64,
    delta_bits: u64,
    deltas: u64,
    previous: Option<(u64, Codes)>,
}

/// Reused from block to block.
#[derive(Default)]
struct Scratch {
    codes: Vec<Codes>,
    received: Vec<[f64; 4]>,
}

impl Sums {
    /// One loop for each stage, since the rows of a short loop overlap in the processor.
    fn add(&mut self, codec: &Codec, block: &[Row], scratch: &mut Scratch) -> Result<()> {
        let Scratch { codes, received } = scratch;
        codes.clear();
        for value in block.iter().map(|row| codec.value_of(row)) {
            let quantized = codec.quantize(value);
            codes.push(quantized.with_context(|| format!("{} cannot hold {value:?}", codec.name))?);
        }
        received.clear();
        received.extend(codes.iter().map(|&codes| codec.dequantize(codes)));
        for (row, &received) in block.iter().zip(&*received) {
            let error = codec.distance(codec.value_of(row), received);
            self.error += error;
            self.squared_error += error * error;
            self.max_error = self.max_error.max(error);
        }
        self.whole_bits += codec.whole_bits(codes);
        for (row, &codes) in block.iter().zip(&*codes) {
            if let Some((entity, base)) = self.previous.replace((row.entity, codes))
                && entity == row.entity
            {
                self.delta_bits += codec.delta_bits(base, codes);
                self.deltas += 1;
            }
        }
        Ok(())
    }

    fn finish(self, codec: Codec, tracks: &Tracks, rate: f64) -> Measurement {
        let rows = tracks.row_count() as f64;
        let kbit_per_s = |bits: f64| bits * rows / tracks.ticks as f64 * rate / 1000.0;
        let bits_per_vector = self.whole_bits as f64 / rows;
        let delta_bits = (self.deltas > 0).then(|| self.delta_bits as f64 / self.deltas as f64);
        Measurement {
            saved_percent: 100.0 * (1.0 - bits_per_vector / f64::from(codec.raw_bits())),
            bits_per_vector,
            rmse: (self.squared_error / rows).sqrt(),
            mae: self.error / rows,
            max_error: self.max_error,
            delta_bits,
            full_kbit_per_s: kbit_per_s(bits_per_vector),
            delta_kbit_per_s: delta_bits.map(kbit_per_s),
            codec,
        }
    }
}

/// Measures each codec. Threads share out the codecs, not the rows, so the sums are the same on
/// any number of cores.
pub fn measure(tracks: &Tracks, codecs: Vec<Codec>, rate: f64) -> Result<Vec<Measurement>> {
    let bar = progress("Measuring", Some((tracks.row_count() * codecs.len()) as u64));
    let mut sums: Vec<Sums> = codecs.iter().map(|_| Sums::default()).collect();
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(codecs.len());
    let mut shares: Vec<Vec<_>> = (0..threads).map(|_| Vec::new()).collect();
    for (index, job) in codecs.iter().zip(&mut sums).enumerate() {
        shares[index % threads].push(job);
    }
    let work = |mut share: Vec<(&Codec, &mut Sums)>| -> Result<()> {
        let (mut block, mut scratch) = (Vec::with_capacity(BLOCK_ROWS), Scratch::default());
        for start in (0..tracks.row_count()).step_by(BLOCK_ROWS) {
            block.clear();
            block.extend(
                (start..tracks.row_count()).take(BLOCK_ROWS).map(|place| tracks.row(place)),
            );
            for (codec, sums) in &mut share {
                // A local copy, since neighbours in memory belong to other threads.
                let mut local = std::mem::take(*sums);
                local.add(codec, &block, &mut scratch)?;
                **sums = local;
            }
            bar.inc((block.len() * share.len()) as u64);
        }
        Ok(())
    };
    thread::scope(|scope| {
        let workers: Vec<_> = shares.into_iter().map(|share| scope.spawn(|| work(share))).collect();
        workers.into_iter().try_for_each(|worker| {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })?;
    Ok(codecs.into_iter().zip(sums).map(|(codec, sums)| sums.finish(codec, tracks, rate)).collect())
}
