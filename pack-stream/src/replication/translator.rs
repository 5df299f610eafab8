//! Reads what another version of a type wrote.

use std::fmt;
use std::sync::Arc;

use pack_core::__private::walk::{self, Budget, Graph};
use pack_core::dynamic::Walker;
use pack_core::{BitReader, BitWriter, Limits, Pack, TypeSchema};

use super::error::{ReplicationError, Result};
use crate::file::Transcoder;
use crate::message::{Message, Validator};

/// A peer's schema can make a few bits stand for any amount of work, so that is bounded by the input.
const LEAST_STEPS: u64 = 1 << 14;
const STEPS_PER_BYTE: u64 = 128;

/// Reads the messages of a peer that has another version of `T`, by the rules of saves: fields and
/// variants match by name, and a field that the peer lacks takes its default.
///
/// Each side writes its own type. They swap their schemas once, over a reliable channel. If those
/// turn out equal, this is plain decoding.
///
/// ```
/// use pack_core::{Pack, TypeSchema};
/// use pack_stream::Translator;
///
/// #[derive(Pack)]
/// struct OldChat { text: String }
/// #[derive(Pack)]
/// struct Chat { text: String, #[pack(default = 1)] channel: u8 }
///
/// let handshake = TypeSchema::of::<OldChat>().to_bytes();
/// let message = pack_core::encode(&OldChat { text: "gg".into() })?;
///
/// let peer = TypeSchema::from_bytes(&handshake)?;
/// let chat = Translator::<Chat>::new(&peer)?.decode(&message)?;
/// assert_eq!((&*chat.text, chat.channel), ("gg", 1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Translator<T> {
    /// `None` if the peer's bits are our own.
    transcoder: Option<Arc<Transcoder>>,
    /// `None` if its deltas are too.
    peer: Option<Arc<TypeSchema>>,
    validator: Option<Arc<Validator>>,
    make: fn(Option<&Validator>, &[u8]) -> Result<T>,
}

impl<T: Pack> Translator<T> {
    /// A translator from the peer's type. Its schema may be hostile.
    ///
    /// # Errors
    /// [`Incompatible`](ReplicationError::Incompatible) if no value of that type can become a `T`.
    pub fn new(peer: &TypeSchema) -> Result<Self> {
        Ok(Self {
            transcoder: transcoder(peer, &Graph::of::<T>())?,
            peer: Some(peer.clone().into()),
            ..Self::plain()
        })
    }

    pub(crate) fn plain() -> Self {
        Self {
            transcoder: None,
            peer: None,
            validator: None,
            make: |_, bytes| Ok(pack_core::decode(bytes)?),
        }
    }
}

impl Translator<Message> {
    /// As [`new`](Self::new), to messages of the schema `own`.
    ///
    /// # Errors
    /// As for `new`.
    pub fn for_schema(own: &TypeSchema, peer: &TypeSchema) -> Result<Self> {
        Ok(Self {
            transcoder: transcoder(peer, walk::graph(own))?,
            peer: Some(peer.clone().into()),
            validator: Some(Validator::new(own).into()),
            make: |validator, bytes| {
                validator.iter().try_for_each(|validator| validator.check(bytes))?;
                Ok(Message(bytes.into()))
            },
        })
    }
}

impl<T> Translator<T> {
    /// As [`decode`](pack_core::decode), for a message of the peer.
    ///
    /// # Errors
    /// [`Incompatible`](ReplicationError::Incompatible) if `T` can't hold this value, such as one of
    /// a new variant; others if the bytes are invalid or over the default [`Limits`].
    pub fn decode(&self, bytes: &[u8]) -> Result<T> {
        self.read_checking(bytes, &mut Vec::new(), self.validator.as_deref())
    }

    /// As [`decode_delta`](pack_core::decode_delta). A `T` may lack what the delta changes, so the
    /// baseline is the peer's own message, and this brings it up to date.
    ///
    /// # Errors
    /// As for [`decode`](Self::decode). The baseline follows any valid delta, even if `T` can't hold
    /// the result.
    pub fn decode_delta(&self, baseline: &mut Vec<u8>, delta: &[u8]) -> Result<T> {
        let peer = self.peer.as_ref().expect("a public translator has its peer's schema");
        let mut message = Vec::new();
        let mut out = BitWriter::growing(&mut message);
        Walker::new(peer).decode_delta(&mut BitReader::new(baseline), delta, &mut out)?;
        out.finish()?;
        *baseline = message;
        self.decode(baseline)
    }

    /// Whether a sound value may fail to become a `T`.
    pub(crate) fn translates(&self) -> bool {
        self.transcoder.is_some()
    }

    /// Takes the plain encoding of a row.
    #[inline]
    pub(crate) fn read(&self, bytes: &[u8], scratch: &mut Vec<u8>) -> Result<T> {
        let validator = self.validator.as_deref();
        self.read_checking(
            bytes,
            scratch,
            validator.filter(|validator| !validator.fits_a_row || self.translates()),
        )
    }

    #[inline]
    fn read_checking(
        &self,
        bytes: &[u8],
        scratch: &mut Vec<u8>,
        validator: Option<&Validator>,
    ) -> Result<T> {
        let own = match &self.transcoder {
            Some(transcoder) => transcode(transcoder, bytes, scratch)?,
            None => bytes,
        };
        (self.make)(validator, own)
    }
}

fn transcoder(peer: &TypeSchema, own: &Graph) -> Result<Option<Arc<Transcoder>>> {
    if walk::graph(peer) == own {
        return Ok(None);
    }
    let transcoder =
        Transcoder::for_peer(walk::graph(peer), own).map_err(ReplicationError::of_translation)?;
    Ok((!transcoder.changes_nothing()).then(|| transcoder.into()))
}

fn transcode<'a>(transcoder: &Transcoder, bytes: &[u8], own: &'a mut Vec<u8>) -> Result<&'a [u8]> {
    let (mut input, limits) = (BitReader::new(bytes), Limits::new());
    let budget =
        Budget::new(limits, 0).with_steps(LEAST_STEPS + STEPS_PER_BYTE * bytes.len() as u64);
    let transcoded =
        transcoder.transcode_within(&mut input, own, budget, limits.allocation_for(bytes.len()));
    transcoded.map_err(ReplicationError::of_translation)?;
    input.finish()?;
    Ok(own)
}

impl<T> Clone for Translator<T> {
    fn clone(&self) -> Self {
        let Self { transcoder, peer, validator, make } = self;
        Self {
            transcoder: transcoder.clone(),
            peer: peer.clone(),
            validator: validator.clone(),
            make: *make,
        }
    }
}

impl<T> fmt::Debug for Translator<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Translator").field("translates", &self.translates()).finish_non_exhaustive()
    }
}
