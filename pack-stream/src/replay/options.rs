//! How a replay is written and read.

use std::fmt;
use std::marker::PhantomData;

use pack_core::{Limits, Pack};

use super::bridge::{self, Check, SchemaOf};
use super::head::Header;
use crate::{FileError, FileSchema};

const DEFAULT_MAX_PARTS: u64 = 1 << 22;

/// The event type of a [`Recorder`](crate::Recorder) that records no events, and of a
/// [`Replay`](crate::Replay) that passes over them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoEvents {}

/// The settings of a [`Recorder`](crate::Recorder) whose events are of type `E`.
///
/// ```
/// use pack_stream::{Recorder, RecorderOptions};
///
/// let options = RecorderOptions::new()
///     .keyframe_interval(120)
///     .header(&String::from("harbour"))?
///     .events::<String>();
/// let mut recorder = Recorder::with_options(Vec::new(), options)?;
/// recorder.push_with_events(0, [(7, &100u8)], [&String::from("kick-off")])?;
/// # Ok::<(), pack_stream::FileError>(())
/// ```
#[must_use]
pub struct RecorderOptions<E = NoEvents> {
    pub(super) settings: Settings,
    events: PhantomData<fn(&E)>,
}

#[derive(Clone, Debug)]
pub(super) struct Settings {
    pub keyframe_interval: u64,
    pub max_parts: u64,
    pub limits: Option<Limits>,
    pub header: Option<(Header, Check)>,
    pub events: Option<(SchemaOf, Check)>,
}

impl RecorderOptions {
    /// The defaults: a keyframe every 512 frames, no header and no events.
    pub fn new() -> Self {
        let settings = Settings {
            keyframe_interval: 512,
            max_parts: DEFAULT_MAX_PARTS,
            limits: None,
            header: None,
            events: None,
        };
        Self { settings, events: PhantomData }
    }
}

impl<E> RecorderOptions<E> {
    /// Sets the most frames from one keyframe to the next. Zero is taken as one.
    ///
    /// Fewer make seeks faster, lose less to a crash or to damage, and make the file larger. A busy
    /// scene gets keyframes sooner, so that no chunk takes long to decode.
    pub fn keyframe_interval(mut self, frames: u64) -> Self {
        self.settings.keyframe_interval = frames;
        self
    }

    /// Sets the size of the largest frame that is accepted. A reader needs as high a
    /// [`ReplayOptions::max_parts`], which has the same default.
    pub fn max_parts(mut self, parts: u64) -> Self {
        self.settings.max_parts = parts;
        self
    }

    /// Sets the limits under which each entity, each event and the header must decode to be
    /// accepted. A reader needs as high [`ReplayOptions::limits`], which have the same default.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.limits = Some(limits);
        self
    }

    /// Stores one value at the start of the file, such as the map and the build.
    /// [`Replay::header`](crate::Replay::header) reads it back.
    ///
    /// # Errors
    /// If the value can't be encoded.
    pub fn header<H: Pack>(mut self, header: &H) -> Result<Self, FileError> {
        let schema = FileSchema::for_writing::<H>()?.as_bytes().to_vec();
        self.settings.header =
            Some((Header { schema, plain: pack_core::encode(header)? }, bridge::check::<H>));
        Ok(self)
    }

    /// Lets frames carry events of type `Event`, through
    /// [`push_with_events`](crate::Recorder::push_with_events).
    pub fn events<Event: Pack>(self) -> RecorderOptions<Event> {
        let settings = Settings {
            events: Some((FileSchema::for_writing::<Event>, bridge::check::<Event>)),
            ..self.settings
        };
        RecorderOptions { settings, events: PhantomData }
    }
}

impl Default for RecorderOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl<E> Clone for RecorderOptions<E> {
    fn clone(&self) -> Self {
        Self { settings: self.settings.clone(), events: PhantomData }
    }
}

impl<E> fmt::Debug for RecorderOptions<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RecorderOptions")
            .field("keyframe_interval", &self.settings.keyframe_interval)
            .field("max_parts", &self.settings.max_parts)
            .finish_non_exhaustive()
    }
}

/// What a [`Replay`](crate::Replay) or a [`DynamicReplay`](crate::DynamicReplay) may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct ReplayOptions {
    pub(super) max_parts: u64,
    pub(super) limits: Option<Limits>,
}

impl ReplayOptions {
    /// The defaults: 4,194,304 parts in a frame, and for each value the limits of a
    /// [save](crate::SaveOptions::new).
    pub const fn new() -> Self {
        Self { max_parts: DEFAULT_MAX_PARTS, limits: None }
    }

    /// Sets the size of the largest frame that is read, which bounds the reader's memory. Each
    /// number, struct, enum, collection and byte of text in its entities and events is one part.
    pub const fn max_parts(self, max_parts: u64) -> Self {
        Self { max_parts, ..self }
    }

    /// Sets the limits on decoding one entity, one event or the header.
    pub const fn limits(self, limits: Limits) -> Self {
        Self { limits: Some(limits), ..self }
    }
}

impl Default for ReplayOptions {
    fn default() -> Self {
        Self::new()
    }
}
