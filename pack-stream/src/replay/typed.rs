//! Plays a replay back as Rust values.

use std::fmt;
use std::io::{Read, Seek};
use std::ops::RangeInclusive;

use pack_core::Pack;

use super::bridge::Bridge;
use super::frame::Values;
use super::playback::Playback;
use super::{ChunkInfo, Frame, NoEvents, ReplayOptions};
use crate::{FileError, Message};

/// Reads the frames that a [`Recorder`](crate::Recorder) wrote, as entities of type `T` and events
/// of type `E`. Both are matched by field name, so they may have changed since.
///
/// It reads a whole chunk at a time, so the reader needs no buffer.
///
/// ```
/// # use std::io::Cursor;
/// # use pack_stream::{FileError, Recorder, Replay};
/// # let mut recorder = Recorder::<u32, _>::new(Vec::new())?;
/// # recorder.push(5, [(1, &10)])?;
/// # let file = Cursor::new(recorder.finish()?);
/// let mut replay = Replay::<u32, _>::open(file)?;
/// loop {
///     match replay.next_frame() {
///         Ok(Some(frame)) => println!("{} entities at tick {}", frame.len(), frame.tick()),
///         Ok(None) => break,
///         Err(FileError::DamagedChunk { ticks, .. }) => println!("lost {ticks:?}"),
///         Err(error) => return Err(error),
///     }
/// }
/// assert!(!replay.is_truncated());
/// # Ok::<(), FileError>(())
/// ```
pub struct Replay<T, R, E = NoEvents> {
    playback: Playback<R>,
    values: Values<T, E>,
    pub(super) entities: Bridge<T>,
    events: Option<Bridge<E>>,
}

impl<T: Pack, R: Read + Seek> Replay<T, R> {
    /// Opens the replay that starts where `reader` stands or, if none does, at its beginning. A
    /// file that was cut or never finished opens too: see [`is_truncated`](Self::is_truncated).
    ///
    /// # Errors
    /// If the file is empty, of another format or a newer version, cut or damaged before its first
    /// chunk, or of a type that can't be bridged to `T`; or if the reader fails.
    pub fn open(reader: R) -> Result<Self, FileError> {
        Self::with_options(reader, ReplayOptions::new())
    }

    /// As [`open`](Self::open), with other limits.
    ///
    /// # Errors
    /// As for `open`.
    pub fn with_options(reader: R, options: ReplayOptions) -> Result<Self, FileError> {
        let playback = Playback::open(reader, options)?;
        let entities = Bridge::new(&playback.schema, options.limits)?;
        Ok(Self { playback, values: Values::new(), entities, events: None })
    }

    /// Has frames give their [events](Frame::events), which are otherwise passed over. A replay
    /// that was recorded without events has none.
    ///
    /// # Errors
    /// If the file's event type can't be bridged to `E`.
    pub fn with_events<E: Pack>(self) -> Result<Replay<T, R, E>, FileError> {
        let Self { playback, values, entities, .. } = self;
        let bridge = |schema| Bridge::new(schema, playback.options.limits);
        let events = playback.event_schema.as_ref().map(bridge).transpose()?;
        Ok(Replay { playback, values: values.with_events(), entities, events })
    }
}

impl<R> Replay<Message, R, Message> {
    pub(super) fn of_messages(playback: Playback<R>) -> Self {
        Self {
            playback,
            values: Values::new(),
            entities: Bridge::verbatim(),
            events: Some(Bridge::verbatim()),
        }
    }
}

impl<T, R: Read + Seek, E> Replay<T, R, E> {
    /// The next frame, or `None` after the last.
    ///
    /// # Errors
    /// No error ends the replay. The call after it goes on with:
    /// - the next chunk, after [`DamagedChunk`](FileError::DamagedChunk) or a frame over the limits;
    /// - the next frame, after [`InFrame`](FileError::InFrame): a stored value that its type can no
    ///   longer hold;
    /// - the same frame, after the reader's own error.
    pub fn next_frame(&mut self) -> Result<Option<Frame<'_, T, E>>, FileError> {
        if !self.playback.advance()? {
            return Ok(None);
        }
        let scene = &mut self.playback.scene;
        self.values.update_entities(scene, |plain| self.entities.read(plain))?;
        if let Some(events) = &mut self.events {
            self.values.update_events(scene, |plain| events.read(plain))?;
        }
        Ok(Some(self.values.frame(scene.tick)))
    }

    /// Makes the first frame at or after `tick` the next. It reads one chunk at most, and decodes
    /// it only as far as that frame.
    ///
    /// # Errors
    /// If that chunk is damaged or over the limits, or the reader fails. The replay goes on as
    /// after the same error from [`next_frame`](Self::next_frame).
    pub fn seek(&mut self, tick: u64) -> Result<(), FileError> {
        self.playback.seek(tick)
    }

    /// The value given to [`RecorderOptions::header`](crate::RecorderOptions::header), if any.
    ///
    /// # Errors
    /// If it can't be bridged to `H`.
    pub fn header<H: Pack>(&self) -> Result<Option<H>, FileError> {
        let read = |(schema, plain): &(_, Vec<u8>)| {
            Bridge::new(schema, self.playback.options.limits)?.read(plain)
        };
        self.playback.header.as_ref().map(read).transpose()
    }
}

impl<T, R, E> Replay<T, R, E> {
    /// From the first frame's tick to the last's, or `None` if there are no frames.
    pub fn ticks(&self) -> Option<RangeInclusive<u64>> {
        self.playback.index.ticks()
    }

    /// The number of frames.
    pub fn frame_count(&self) -> u64 {
        self.playback.index.frame_count()
    }

    /// Whether the file was cut short or never finished. Its whole chunks are read all the same.
    pub fn is_truncated(&self) -> bool {
        self.playback.index.is_cut()
    }

    /// The chunks, in order. A seek to a chunk's first tick is the fastest.
    pub fn chunks(&self) -> &[ChunkInfo] {
        &self.playback.index.chunks
    }
}

impl<T, R, E> fmt::Debug for Replay<T, R, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay")
            .field("ticks", &self.ticks())
            .field("is_truncated", &self.is_truncated())
            .finish_non_exhaustive()
    }
}
