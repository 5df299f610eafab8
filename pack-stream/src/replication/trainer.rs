//! Learns a model by playing recordings through a sender.

use std::fmt;

use pack_core::Pack;

use super::error::Result;
use super::frames::Frames;
use super::model::{Model, Modelled, ResidualLog, Samples};
use super::options::ReplicationOptions;
use super::sender::Link;
use super::wire::Identity;

/// More than a model takes beside its nodes: a version, a fingerprint and a count.
const FRAMING_BYTES: usize = 16;

/// Limits for a [`Trainer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrainerOptions {
    max_model_bytes: usize,
    max_sample_bytes: usize,
    replication: ReplicationOptions,
}

impl TrainerOptions {
    /// The defaults.
    pub const fn new() -> Self {
        Self {
            max_model_bytes: 16 << 10,
            max_sample_bytes: 128 << 20,
            replication: ReplicationOptions::new(),
        }
    }

    /// The greatest encoded size of the model: 16 KiB by default. It is exceeded only if a single
    /// context for each field, about 20 bytes a code, takes more.
    #[must_use]
    pub const fn max_model_bytes(mut self, bytes: usize) -> Self {
        self.max_model_bytes = bytes;
        self
    }

    /// The most bytes of samples held: 128 MiB by default. Beyond that, they are thinned evenly.
    #[must_use]
    pub const fn max_sample_bytes(mut self, bytes: usize) -> Self {
        self.max_sample_bytes = bytes;
        self
    }

    /// The limits on the frames that are pushed.
    #[must_use]
    pub const fn replication(mut self, options: ReplicationOptions) -> Self {
        self.replication = options;
        self
    }
}

impl Default for TrainerOptions {
    fn default() -> Self {
        Self::new()
    }
}

/// Builds a [`Model`] from recordings of play.
///
/// For each field it picks, from the data, what predicts it and what tells how far off that will
/// be. The same frames give the same model on every platform.
///
/// ```
/// use pack_stream::{Model, Receiver, Sender, Trainer};
///
/// let mut trainer = Trainer::<u32>::new(6);
/// for tick in 0..200 {
///     trainer.push(tick, [(1, &(tick as u32 * 3))])?;
/// }
/// let shipped = pack_core::encode(&trainer.finish())?;
///
/// let model: Model<u32> = pack_core::decode(&shipped)?;
/// let (sender, receiver) = (Sender::with_model(&model), Receiver::with_model(&model));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Trainer<T> {
    age: u64,
    options: TrainerOptions,
    frames: Frames<T>,
    link: Link,
    residuals: ResidualLog,
    samples: Samples,
    owned: Option<u64>,
}

impl<T: Pack> Trainer<T> {
    /// A trainer for links whose baselines are usually `age` ticks old: the round trip, plus one.
    /// The model works at any age, but best at this one.
    pub fn new(age: u64) -> Self {
        Self::with_options(age, TrainerOptions::new())
    }

    /// A trainer with these limits.
    pub fn with_options(age: u64, options: TrainerOptions) -> Self {
        let frames = Frames::with_options(options.replication.history(1));
        let layout = &frames.store.layout;
        let link = Link::new(Identity::new::<T>(None), options.replication);
        let samples = Samples::new(layout, options.max_sample_bytes.min(u32::MAX as usize));
        Self { age, options, frames, link, residuals: ResidualLog::default(), samples, owned: None }
    }

    /// Learns from a frame. Push frames at the rate at which packets will be sent.
    ///
    /// # Errors
    /// As [`Frames::push`], and like it, it returns the ids that it had to reject.
    pub fn push<'a>(
        &mut self,
        tick: u64,
        entities: impl IntoIterator<Item = (u64, &'a T)>,
    ) -> Result<Vec<u64>>
    where
        T: 'a,
    {
        let rejected = self.frames.push(tick, entities)?;
        let store = &self.frames.store;
        // Real clients own a few entities, so `owner_only` fields need samples too.
        if store.has_private {
            let is_alive = |id: &u64| store.slot_of(*id).is_some();
            self.owned
                .take_if(|id| !is_alive(id))
                .into_iter()
                .for_each(|id| self.link.set_owner(id, false));
            self.owned = self.owned.or_else(|| store.first_with_private_state());
            self.owned.into_iter().for_each(|id| self.link.set_owner(id, true));
        }
        let sink = Modelled::new(&mut self.samples, &store.layout, &mut self.residuals);
        self.link.rehearse(store, sink, self.age)?;
        Ok(rejected)
    }

    /// Starts another recording, whose ticks and ids have nothing to do with those so far.
    pub fn next_recording(&mut self) {
        self.frames = Frames::with_options(self.options.replication.history(1));
    }

    /// Builds the model. With no frames, it is one that knows nothing but still works.
    pub fn finish(self) -> Model<T> {
        let budget = self.options.max_model_bytes.saturating_sub(FRAMING_BYTES) as u64;
        Model::fitted(&self.samples, budget.saturating_mul(8))
    }
}

impl<T> fmt::Debug for Trainer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trainer")
            .field("age", &self.age)
            .field("frames", &self.frames)
            .finish_non_exhaustive()
    }
}
