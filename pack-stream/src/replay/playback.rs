//! Decodes a replay's frames to codes, one at a time.

use std::io::{Read, Seek};

use pack_core::__private::entropy::{RangeDecoder, Suspended};
use pack_core::__private::walk::Budget;
use pack_core::Cause;

use super::ReplayOptions;
use super::head::Head;
use super::index::Index;
use super::model::{Allowance, Input, Load, Scene, Shape};
use super::record::Records;
use crate::file::limits;
use crate::{FileError, FileSchema};

/// An open replay, and a place in it.
pub struct Playback<R> {
    pub schema: FileSchema,
    pub event_schema: Option<FileSchema>,
    /// The user's header, as plain bits.
    pub header: Option<(FileSchema, Vec<u8>)>,
    pub index: Index,
    pub options: ReplayOptions,
    /// The frame that was decoded last.
    pub scene: Scene,
    records: Records<R>,
    /// The body of the open chunk.
    body: Vec<u8>,
    open: Option<OpenChunk>,
    /// The chunk after the open one.
    next_chunk: usize,
    /// A seek has decoded the scene's frame, which is yet to be given out.
    held: bool,
    /// Frames before this tick are passed over.
    wanted: u64,
}

struct OpenChunk {
    decoder: Suspended,
    frames_left: u64,
    last_tick: u64,
    allowed: Load,
}

impl<R: Read + Seek> Playback<R> {
    pub fn open(reader: R, options: ReplayOptions) -> Result<Self, FileError> {
        let (head, mut records, start) = Head::read(reader)?;
        let schema = FileSchema::parse_marked(&head.schema, &head.marks)?;
        let event_schema = head.event_schema.as_deref().map(FileSchema::parse).transpose()?;
        let header = head
            .header
            .map(|header| FileSchema::parse(&header.schema).map(|schema| (schema, header.plain)));
        Ok(Self {
            scene: Scene::new(Shape::of(&schema), event_schema.as_ref().map(Shape::of)),
            schema,
            event_schema,
            header: header.transpose()?,
            index: Index::read(&mut records, start)?,
            options,
            records,
            body: Vec::new(),
            open: None,
            next_chunk: 0,
            held: false,
            wanted: 0,
        })
    }

    /// Moves the scene to the next frame, if there is one. After damage, or a frame over the
    /// limits, the next is the first of the following chunk. After the reader fails, it is the
    /// same.
    pub fn advance(&mut self) -> Result<bool, FileError> {
        if std::mem::take(&mut self.held) {
            return Ok(true);
        }
        loop {
            let Some(chunk) = self.chunk_with_frames()? else { return Ok(false) };
            self.decode_frame(chunk)?;
            if self.scene.tick >= self.wanted {
                return Ok(true);
            }
        }
    }

    /// Makes the first frame at or after `tick` the next.
    pub fn seek(&mut self, tick: u64) -> Result<(), FileError> {
        let chunk = self.index.chunks.partition_point(|chunk| *chunk.ticks().end() < tick);
        let is_on_the_way =
            self.open.is_some() && chunk + 1 == self.next_chunk && self.scene.tick <= tick;
        if !is_on_the_way {
            (self.open, self.next_chunk) = (None, chunk);
        }
        (self.held, self.wanted) = (is_on_the_way && self.scene.tick == tick, tick);
        self.held = self.advance()?;
        Ok(())
    }

    pub fn rewind(&mut self) {
        (self.open, self.next_chunk, self.held, self.wanted) = (None, 0, false, 0);
    }

    pub fn file_len(&self) -> u64 {
        self.records.len
    }

    /// Takes the open chunk, or else opens the next.
    fn chunk_with_frames(&mut self) -> Result<Option<OpenChunk>, FileError> {
        if let Some(open) = self.open.take().filter(|open| open.frames_left > 0) {
            return Ok(Some(open));
        }
        let Some(chunk) = self.index.chunks.get(self.next_chunk) else { return Ok(None) };
        let heading = match chunk.find(&mut self.records)? {
            Some(record) if self.records.read_body(&record, &mut self.body)? => {
                Some(record.heading)
            }
            _ => None,
        };
        self.next_chunk += 1;
        let heading = heading.ok_or_else(|| self.damage())?;
        self.scene.restart(heading.first_tick);
        Ok(Some(OpenChunk {
            decoder: RangeDecoder::new(&self.body).suspend(),
            frames_left: heading.frames,
            last_tick: heading.last_tick(),
            allowed: Load::allowed_by(heading.body_len),
        }))
    }

    /// Leaves the chunk open only if its frame is sound.
    fn decode_frame(&mut self, mut chunk: OpenChunk) -> Result<(), FileError> {
        let ReplayOptions { max_parts, limits } = self.options;
        let Load { work, parts } = chunk.allowed;
        let left = Load { work: work - self.scene.load.work, parts: parts.min(max_parts) };
        let allowance = Allowance { left, budget: Budget::new(limits::or_default(limits, 0), 0) };
        let mut decoder = chunk.decoder.resume(&self.body);
        let coded = self.scene.code(&mut decoder, &Input::default(), allowance);
        let tick = self.scene.tick;
        chunk.frames_left -= 1;
        let is_sound = match chunk.frames_left {
            0 => tick == chunk.last_tick && decoder.clone().finish().is_ok(),
            _ => tick < chunk.last_tick,
        };
        match decoder.check().map_err(|error| error.cause()).and(coded) {
            Ok(()) if is_sound => {
                self.open = Some(OpenChunk { decoder: decoder.suspend(), ..chunk });
                Ok(())
            }
            Err(Cause::AllocationLimit) if max_parts < parts => {
                Err(FileError::FrameTooLarge { tick, limit: max_parts })
            }
            Err(cause @ Cause::TooDeep) => Err(FileError::Stored { field: String::new(), cause }),
            _ => Err(self.damage()),
        }
    }

    /// Of the chunk that was opened last.
    fn damage(&self) -> FileError {
        FileError::DamagedChunk { ticks: self.index.chunks[self.next_chunk - 1].ticks() }
    }
}
