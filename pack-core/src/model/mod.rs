//! Entropy coding of single messages, by a model trained on samples. See `docs/guides/models.md`.

mod channels;
mod format;
mod histogram;
mod message;
mod train;
mod tree;

use alloc::{boxed::Box, vec::Vec};
use core::borrow::Borrow;
use core::fmt;
use core::marker::PhantomData;

use self::channels::Channels;
use self::tree::Tree;
use crate::coder::schema_of;
use crate::schema::Fnv;
use crate::{Cause, Convert, Limits, Pack, Result, fingerprint};

/// Codes a `T` in about as many bits as it has information, judging by samples.
///
/// Values are quantized exactly as by [`encode`](crate::encode), so their error is the same. Each
/// message stands alone, and takes at most one byte more than `encode` would, however unlike the
/// samples it is. Both sides need the same model: it is [`Pack`], so ship it or send it.
///
/// ```
/// use pack_core::Pack;
/// use pack_core::model::MessageModel;
///
/// #[derive(Pack, Debug, PartialEq)]
/// struct Hit {
///     weapon: u8,
///     damage: u16,
/// }
///
/// let samples = (0..1000).map(|i| Hit { weapon: (i % 4) as u8, damage: 25 * (i % 4) + i % 3 });
/// let model = MessageModel::<Hit>::train(samples)?;
///
/// let hit = Hit { weapon: 2, damage: 51 };
/// let bytes = model.encode(&hit)?;
/// assert_eq!(bytes.len(), 1);
/// assert_eq!(model.decode(&bytes)?, hit);
///
/// let shipped: MessageModel<Hit> = pack_core::decode(&pack_core::encode(&model)?)?;
/// assert_eq!(shipped.decode(&bytes)?, hit);
/// # Ok::<(), pack_core::Error>(())
/// ```
pub struct MessageModel<T> {
    model: Model,
    message: PhantomData<fn(T) -> T>,
}

/// All that doesn't depend on the Rust type, so that it is compiled once.
#[derive(Clone)]
struct Model {
    fingerprint: u64,
    channels: Channels,
    /// By channel.
    trees: Box<[Tree]>,
}

impl<T: Pack> MessageModel<T> {
    const DEFAULT_MAX_BYTES: usize = 16 << 10;

    /// Learns from values like those to be sent. The model takes at most 16 KiB when encoded.
    ///
    /// A few thousand samples serve for most types. Memory is bounded however many there are, and
    /// the same samples in the same order give the same model on every platform.
    ///
    /// # Errors
    /// As for [`train_within`](Self::train_within).
    pub fn train(samples: impl IntoIterator<Item: Borrow<T>>) -> Result<Self> {
        Self::train_within(samples, Self::DEFAULT_MAX_BYTES)
    }

    /// As [`train`](Self::train), but leaves out detail until the encoded model fits `max_bytes`.
    ///
    /// # Errors
    /// If a sample can't be encoded, and [`Cause::BufferTooSmall`] if not even a model that knows
    /// nothing fits: that takes about 10 bytes, and a bit for each code in the type.
    pub fn train_within(
        samples: impl IntoIterator<Item: Borrow<T>>,
        max_bytes: usize,
    ) -> Result<Self> {
        let mut trainer = train::Trainer::new(Channels::of(schema_of::<T>()));
        for sample in samples {
            trainer.push(&crate::encode::<T>(sample.borrow())?)?;
        }
        trainer.finish(fingerprint::<T>(), max_bytes).map(Self::new)
    }

    /// Encodes a value into a new `Vec`.
    ///
    /// # Errors
    /// As for [`encode`](crate::encode).
    pub fn encode(&self, value: &T) -> Result<Vec<u8>> {
        with_plain(value, |plain| self.model.encode(plain))
    }

    /// Encodes a value into the start of `buffer`, and returns its length in bytes. The rest of the
    /// buffer is left alone. A buffer of [`max_bytes`](crate::max_bytes)` + 1` holds any value.
    ///
    /// # Errors
    /// As for [`encode_into`](crate::encode_into).
    pub fn encode_into(&self, value: &T, buffer: &mut [u8]) -> Result<usize> {
        with_plain(value, |plain| self.model.encode_into(plain, buffer))
    }

    /// Decodes a message that fills `bytes`, under the default [`Limits`].
    ///
    /// # Errors
    /// As for [`decode`](crate::decode). Every cut and every added byte is an error. A message from
    /// another model may decode to a wrong value, so compare [`id`](Self::id)s when peers connect.
    pub fn decode(&self, bytes: &[u8]) -> Result<T> {
        self.decode_with(Limits::new(), bytes)
    }

    /// As [`decode`](Self::decode), under other limits.
    ///
    /// # Errors
    /// As for [`decode`](Self::decode).
    pub fn decode_with(&self, limits: Limits, bytes: &[u8]) -> Result<T> {
        // Allocation goes by the bytes received, and not by what they expand to.
        let limits = limits.max_allocation(limits.allocation_for(bytes.len()));
        let mut scratch = [0; message::SCRATCH_LEN];
        limits.decode(&self.model.expand(bytes, limits, &mut scratch)?)
    }

    /// The bits that the model charges for a value, before the message is rounded up to bytes.
    ///
    /// # Errors
    /// As for [`encode`](Self::encode).
    pub fn cost(&self, value: &T) -> Result<f64> {
        with_plain(value, |plain| self.model.cost(plain))
    }

    /// A hash of the model and of its type. Peers that agree on it agree on every message.
    pub fn id(&self) -> u64 {
        let mut hash = Fnv(self.model.fingerprint);
        hash.bytes(&format::write(&self.model.trees, &self.model.channels));
        hash.0
    }

    fn new(model: Model) -> Self {
        Self { model, message: PhantomData }
    }
}

/// Gives `code` the value's plain bytes, which are on the stack if they are few.
fn with_plain<T: Pack, R>(value: &T, code: impl FnOnce(&[u8]) -> Result<R>) -> Result<R> {
    let mut scratch = [0; message::SCRATCH_LEN];
    match crate::encode_into(value, &mut scratch) {
        Ok(len) => code(&scratch[..len]),
        Err(error) if matches!(error.cause(), Cause::BufferTooSmall { .. }) => {
            code(&crate::encode(value)?)
        }
        Err(error) => Err(error),
    }
}

impl<T> Clone for MessageModel<T> {
    fn clone(&self) -> Self {
        Self { model: self.model.clone(), message: PhantomData }
    }
}

impl<T> PartialEq for MessageModel<T> {
    fn eq(&self, other: &Self) -> bool {
        self.model.trees == other.model.trees
    }
}

impl<T> Eq for MessageModel<T> {}

impl<T: Pack> fmt::Debug for MessageModel<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MessageModel").field("id", &self.id()).finish_non_exhaustive()
    }
}

crate::types::coded_as!([T: Pack] MessageModel<T> => format::Stored);

impl<T: Pack> Convert<MessageModel<T>> for format::Stored {
    type Packed = format::Packed;

    fn pack(value: &MessageModel<T>) -> Result<format::Packed> {
        Ok(value.model.pack())
    }

    fn unpack(packed: format::Packed) -> Result<MessageModel<T>> {
        Model::unpack(&packed, fingerprint::<T>(), schema_of::<T>()).map(MessageModel::new)
    }
}
