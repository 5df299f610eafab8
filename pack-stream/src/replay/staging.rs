//! Checks a pushed frame and turns it into codes, before any of it touches the model. So a frame
//! that is refused leaves no trace.

use std::mem;
use std::ops::Range;

use pack_core::__private::walk::{Budget, Graph};
use pack_core::{BitWriter, Cause, Limits, Pack};

use super::bridge::Check;
use super::model::{Entry, Input, Scene, Shape};
use super::options::Settings;
use crate::FileError;

/// The plain bits of a frame's values, each from a byte of its own.
#[derive(Default)]
struct Encoded {
    bytes: Vec<u8>,
    entities: Vec<Entity>,
    events: Vec<Range<usize>>,
}

struct Entity {
    id: u64,
    bytes: Range<usize>,
    parts: u64,
}

/// The frame being pushed, and the one before it.
pub struct Staging {
    pub input: Input,
    frame: Encoded,
    last: Encoded,
    max_parts: u64,
    limits: Option<Limits>,
    check_entity: Check,
    check_event: Option<Check>,
}

impl Staging {
    pub fn new(settings: &Settings, check_entity: Check) -> Self {
        Self {
            input: Input::default(),
            frame: Encoded::default(),
            last: Encoded::default(),
            max_parts: settings.max_parts,
            limits: settings.limits,
            check_entity,
            check_event: settings.events.map(|(_, check)| check),
        }
    }

    /// Starts a frame.
    pub fn set_entities<'a, T: Pack + 'a>(
        &mut self,
        tick: u64,
        entities: impl IntoIterator<Item = (u64, &'a T)>,
    ) -> Result<(), FileError> {
        self.input.tick = tick;
        let frame = &mut self.frame;
        frame.bytes.clear();
        frame.entities.clear();
        frame.events.clear();
        for (id, value) in entities {
            let bytes =
                append(&mut frame.bytes, value).map_err(|error| error.in_frame(tick, Some(id)))?;
            frame.entities.push(Entity { id, bytes, parts: 0 });
        }
        frame.entities.sort_unstable_by_key(|entity| entity.id);
        match frame.entities.windows(2).find(|pair| pair[0].id == pair[1].id) {
            Some(pair) => Err(FileError::DuplicateId { tick, id: pair[0].id }),
            None => Ok(()),
        }
    }

    pub fn add_event<E: Pack>(&mut self, event: &E) -> Result<(), FileError> {
        let bytes = append(&mut self.frame.bytes, event);
        self.frame.events.push(bytes.map_err(|error| error.in_frame(self.input.tick, None))?);
        Ok(())
    }

    /// Completes [`input`](Self::input). If this succeeds, the frame must be coded.
    pub fn finish(&mut self, scene: &Scene, is_keyframe: bool) -> Result<(), FileError> {
        let Self { input, frame, last, max_parts, limits, .. } = self;
        input.entities.clear();
        input.events.clear();
        input.codes.clear();
        let mut splitter = Splitter::new(input.tick, &mut input.codes, *max_parts, *limits);
        let mut earlier = last.entities.iter().filter(|_| !is_keyframe).peekable();
        for entity in &mut frame.entities {
            while earlier.next_if(|old| old.id < entity.id).is_some() {}
            let plain = &frame.bytes[entity.bytes.clone()];
            let same = earlier
                .next_if(|old| old.id == entity.id && last.bytes[old.bytes.clone()] == *plain);
            let (codes, parts) = match same {
                Some(old) => (None, old.parts),
                None => splitter
                    .split(&scene.shape, self.check_entity, plain, Some(entity.id))
                    .map(|(codes, parts)| (Some(codes), parts))?,
            };
            splitter.count(parts)?;
            entity.parts = parts;
            input.entities.push(Entry { id: entity.id, codes });
        }
        if let Some((shape, check)) = scene.event_shape.as_ref().zip(self.check_event) {
            for bytes in &frame.events {
                let (codes, parts) =
                    splitter.split(shape, check, &frame.bytes[bytes.clone()], None)?;
                splitter.count(parts)?;
                input.events.push(codes);
            }
        }
        mem::swap(frame, last);
        Ok(())
    }
}

#[inline]
fn append<T: Pack>(bytes: &mut Vec<u8>, value: &T) -> Result<Range<usize>, FileError> {
    let start = bytes.len();
    let mut writer = BitWriter::growing(bytes);
    writer.write(value)?;
    Ok(start..start + writer.finish()?)
}

/// Turns plain bits into codes, within the limit on one frame.
struct Splitter<'a> {
    tick: u64,
    codes: &'a mut Vec<i64>,
    parts: u64,
    max_parts: u64,
    limits: Option<Limits>,
    budget: Budget,
}

impl<'a> Splitter<'a> {
    fn new(tick: u64, codes: &'a mut Vec<i64>, max_parts: u64, limits: Option<Limits>) -> Self {
        // This only stops a walk that is far over the limit; `count` is exact.
        let walk =
            limits.unwrap_or_default().max_allocation(max_parts.try_into().unwrap_or(usize::MAX));
        Self { tick, codes, parts: 0, max_parts, limits, budget: Budget::new(walk, 0) }
    }

    /// Returns where the value's codes went, and its parts.
    #[inline]
    fn split(
        &mut self,
        shape: &Shape,
        check: Check,
        plain: &[u8],
        id: Option<u64>,
    ) -> Result<(Range<usize>, u64), FileError> {
        let start = self.codes.len();
        shape.split(plain, self.codes, self.budget).map_err(|fault| match fault.cause() {
            Cause::AllocationLimit => self.over_limit(),
            _ => FileError::stored(&fault, &shape.graph).in_frame(self.tick, id),
        })?;
        check(self.limits, plain).map_err(|error| error.in_frame(self.tick, id))?;
        Ok((start..self.codes.len(), shape.graph.extent(Graph::ROOT, &self.codes[start..]).parts))
    }

    #[inline]
    fn count(&mut self, parts: u64) -> Result<(), FileError> {
        self.parts = self.parts.saturating_add(parts);
        if self.parts > self.max_parts { Err(self.over_limit()) } else { Ok(()) }
    }

    fn over_limit(&self) -> FileError {
        FileError::FrameTooLarge { tick: self.tick, limit: self.max_parts }
    }
}
