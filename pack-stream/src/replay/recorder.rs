//! Writes a replay.

use std::fmt;
use std::io::{self, Write};
use std::marker::PhantomData;

use pack_core::__private::entropy::RangeEncoder;
use pack_core::__private::walk::stored_marks;
use pack_core::Pack;

use super::bridge::{self, Check};
use super::head::Head;
use super::index::IndexWriter;
use super::model::{Allowance, Scene, Shape};
use super::options::Settings;
use super::staging::Staging;
use super::{NoEvents, RecorderOptions};
use crate::{FileError, FileSchema};

/// A chunk ends early once it has taken this much work, which bounds a seek and the recorder's
/// memory, unless it would then be mostly keyframe.
const CHUNK_WORK: u64 = 1 << 22;
const LEAST_WORK_PER_KEYFRAME: u64 = 32;

/// Streams frames of entities of type `T`, and events of type `E`, to a replay file.
///
/// It writes a whole chunk at a time, so the writer needs no buffer. Dropping it keeps the frames
/// that were pushed, as [`flush`](Self::flush) does but with errors ignored; the replay then reads
/// as [cut](crate::Replay::is_truncated).
///
/// ```
/// use std::io::Cursor;
/// use pack_core::Pack;
/// use pack_stream::{Recorder, Replay};
///
/// #[derive(Pack)]
/// struct Ball {
///     #[delta(scale = 0.01)]
///     position: [f32; 2],
/// }
///
/// let mut recorder = Recorder::<Ball, _>::new(Vec::new())?;
/// for tick in 0..1000 {
///     recorder.push(tick, [(7, &Ball { position: [tick as f32 * 0.25, 1.0] })])?;
/// }
/// let bytes = recorder.finish()?;
///
/// let mut replay = Replay::<Ball, _>::open(Cursor::new(bytes))?;
/// replay.seek(600)?;
/// let frame = replay.next_frame()?.unwrap();
/// assert_eq!(frame.get(7).unwrap().position, [150.0, 1.0]);
/// # Ok::<(), pack_stream::FileError>(())
/// ```
pub struct Recorder<T, W: Write, E = NoEvents> {
    /// Taken by `finish`, and while it is called, so that one that panics is not called again.
    writer: Option<W>,
    chunks: Chunks,
    types: PhantomData<fn(&T, &E)>,
}

impl<T: Pack, W: Write> Recorder<T, W> {
    /// Starts a replay with the default options.
    ///
    /// # Errors
    /// If the writer fails, or the type's schema is too large for a file.
    pub fn new(writer: W) -> Result<Self, FileError> {
        Self::with_options(writer, RecorderOptions::new())
    }
}

impl<T: Pack, W: Write, E> Recorder<T, W, E> {
    /// Starts a replay.
    ///
    /// # Errors
    /// As for [`new`](Recorder::new), or if a player could not decode the header.
    pub fn with_options(writer: W, options: RecorderOptions<E>) -> Result<Self, FileError> {
        let schema = FileSchema::for_writing::<T>()?;
        let chunks = Chunks::new(&schema, bridge::check::<T>, options.settings)?;
        let mut recorder = Self { writer: Some(writer), chunks, types: PhantomData };
        recorder.write_pending().inspect_err(|_| recorder.writer = None)?;
        Ok(recorder)
    }

    /// Records the entities that are alive at `tick`, in any order. Ticks must rise, and may have
    /// gaps. An entity that is absent is despawned.
    ///
    /// # Errors
    /// [`TickNotRising`](FileError::TickNotRising), [`DuplicateId`](FileError::DuplicateId),
    /// [`InFrame`](FileError::InFrame) for a value that can't be encoded or played,
    /// [`FrameTooLarge`](FileError::FrameTooLarge), or the writer's. The frame is then not recorded
    /// and nothing else is lost: push it again, or go on with the next.
    pub fn push<'a>(
        &mut self,
        tick: u64,
        entities: impl IntoIterator<Item = (u64, &'a T)>,
    ) -> Result<(), FileError>
    where
        T: 'a,
    {
        self.begin_frame(tick)?;
        self.chunks.staging.set_entities(tick, entities)?;
        self.chunks.add_staged_frame()
    }

    /// As [`push`](Self::push), with things that happen once, at this tick. Their type is declared
    /// by [`RecorderOptions::events`].
    ///
    /// # Errors
    /// As for `push`.
    pub fn push_with_events<'a>(
        &mut self,
        tick: u64,
        entities: impl IntoIterator<Item = (u64, &'a T)>,
        events: impl IntoIterator<Item = &'a E>,
    ) -> Result<(), FileError>
    where
        T: 'a,
        E: Pack + 'a,
    {
        self.begin_frame(tick)?;
        self.chunks.staging.set_entities(tick, entities)?;
        events.into_iter().try_for_each(|event| self.chunks.staging.add_event(event))?;
        self.chunks.add_staged_frame()
    }
}

impl<T, W: Write, E> Recorder<T, W, E> {
    /// Makes all that was pushed readable, and flushes the writer. The next frame is a keyframe, so
    /// flushing every few frames makes a much larger file.
    ///
    /// # Errors
    /// The writer's. Another call goes on from where it stopped.
    pub fn flush(&mut self) -> Result<(), FileError> {
        self.chunks.close();
        self.write_pending()?;
        Ok(self.with_writer(|writer, _| writer.flush())?)
    }

    /// Writes the last chunk and the index, flushes the writer, and returns it.
    ///
    /// # Errors
    /// The writer's. To be able to try again, call [`flush`](Self::flush) first.
    pub fn finish(mut self) -> Result<W, FileError> {
        self.chunks.close();
        self.chunks.index.write_index(&mut self.chunks.pending);
        let flushed = self.flush();
        let writer = self.writer.take();
        flushed?;
        Ok(writer.ok_or_else(writer_panicked)?)
    }

    /// The writer.
    ///
    /// # Panics
    /// If the writer itself has panicked.
    pub fn get_ref(&self) -> &W {
        self.writer.as_ref().expect("the writer has panicked")
    }

    /// A full chunk is written before the next frame, so that a failure refuses that frame whole.
    fn begin_frame(&mut self, tick: u64) -> Result<(), FileError> {
        if let Some(newest) = self.chunks.last_tick.filter(|&newest| tick <= newest) {
            return Err(FileError::TickNotRising { tick, newest });
        }
        if self.chunks.is_full() {
            self.chunks.close();
        }
        Ok(self.write_pending()?)
    }

    fn write_pending(&mut self) -> io::Result<()> {
        if self.chunks.pending.is_empty() {
            return Ok(());
        }
        self.with_writer(|writer, pending| {
            let mut counted = Counted { writer, written: 0 };
            let result = counted.write_all(pending);
            pending.drain(..counted.written);
            result
        })
    }

    fn with_writer(
        &mut self,
        job: impl FnOnce(&mut W, &mut Vec<u8>) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut writer = self.writer.take().ok_or_else(writer_panicked)?;
        let result = job(&mut writer, &mut self.chunks.pending);
        self.writer = Some(writer);
        result
    }
}

impl<T, W: Write, E> Drop for Recorder<T, W, E> {
    fn drop(&mut self) {
        if self.writer.is_some() {
            let _ = self.flush();
        }
    }
}

impl<T, W: Write, E> fmt::Debug for Recorder<T, W, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder")
            .field("last_tick", &self.chunks.last_tick)
            .finish_non_exhaustive()
    }
}

fn writer_panicked() -> io::Error {
    io::Error::other("the writer has panicked")
}

/// Tells how far a failed `write_all` came.
struct Counted<W> {
    writer: W,
    written: usize,
}

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).inspect(|written| self.written += written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Turns staged frames into the bytes of a file, whatever their types are.
struct Chunks {
    staging: Staging,
    scene: Scene,
    open: Option<OpenChunk>,
    index: IndexWriter,
    /// Bytes that the writer has yet to take.
    pending: Vec<u8>,
    last_tick: Option<u64>,
    keyframe_interval: u64,
}

struct OpenChunk {
    encoder: RangeEncoder<Vec<u8>>,
    first_tick: u64,
    frames: u64,
    keyframe_work: u64,
}

impl Chunks {
    fn new(schema: &FileSchema, check: Check, settings: Settings) -> Result<Self, FileError> {
        let staging = Staging::new(&settings, check);
        let events = settings.events.map(|(schema, _)| schema()).transpose()?;
        if let Some((header, check)) = &settings.header {
            check(settings.limits, &header.plain)?;
        }
        let head = Head {
            schema: schema.as_bytes().to_vec(),
            event_schema: events.as_ref().map(|schema| schema.as_bytes().to_vec()),
            header: settings.header.map(|(header, _)| header),
            marks: stored_marks(schema.type_schema()),
        };
        let (pending, seed) = head.write()?;
        Ok(Self {
            staging,
            scene: Scene::new(Shape::of(schema), events.as_ref().map(Shape::of)),
            open: None,
            index: IndexWriter::new(seed, pending.len() as u64),
            pending,
            last_tick: None,
            keyframe_interval: settings.keyframe_interval,
        })
    }

    fn add_staged_frame(&mut self) -> Result<(), FileError> {
        self.staging.finish(&self.scene, self.open.is_none())?;
        let input = &self.staging.input;
        let chunk = self.open.get_or_insert_with(|| {
            self.scene.restart(input.tick);
            OpenChunk {
                encoder: RangeEncoder::growing(),
                first_tick: input.tick,
                frames: 0,
                keyframe_work: 0,
            }
        });
        self.scene
            .code(&mut chunk.encoder, input, Allowance::UNLIMITED)
            .expect("staging has checked the frame");
        if chunk.frames == 0 {
            chunk.keyframe_work = self.scene.load.work;
        }
        chunk.frames += 1;
        self.last_tick = Some(input.tick);
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.open.as_ref().is_some_and(|chunk| {
            let most_work =
                CHUNK_WORK.max(chunk.keyframe_work.saturating_mul(LEAST_WORK_PER_KEYFRAME));
            chunk.frames >= self.keyframe_interval || self.scene.load.work >= most_work
        })
    }

    fn close(&mut self) {
        if let Some(OpenChunk { encoder, first_tick, frames, .. }) = self.open.take() {
            let ticks = first_tick..=self.scene.tick;
            self.index.write_chunk(
                &mut self.pending,
                ticks,
                frames,
                self.scene.load.least_len(),
                encoder.into_bytes(),
            );
        }
    }
}
