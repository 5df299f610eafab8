//! Plays a replay back by its own schema, and tells where its bits go.

use std::fmt;
use std::io::{Read, Seek};
use std::ops::RangeInclusive;

use foldhash::HashSet;
use pack_core::__private::walk::{Budget, Graph};
use pack_core::BitReader;
use pack_core::dynamic::Node;

use super::frame::Values;
use super::model::{Account, Ledger};
use super::playback::Playback;
use super::{ChunkInfo, Frame, Replay, ReplayOptions};
use crate::file::limits;
use crate::{FieldCost, FileError, FileSchema, Message, Value};

/// Reads a replay with no Rust type at hand. It is otherwise a [`Replay`].
///
/// ```
/// # use std::io::Cursor;
/// use pack_stream::{DynamicReplay, Recorder, Value};
///
/// #[derive(pack_core::Pack)]
/// struct Door {
///     open: bool,
/// }
///
/// let mut recorder = Recorder::new(Vec::new())?;
/// recorder.push(0, [(7, &Door { open: true })])?;
///
/// let mut replay = DynamicReplay::open(Cursor::new(recorder.finish()?))?;
/// let frame = replay.next_frame()?.unwrap();
/// assert_eq!(frame.get(7).unwrap()["open"], Value::Bool(true));
/// # Ok::<(), pack_stream::FileError>(())
/// ```
pub struct DynamicReplay<R> {
    playback: Playback<R>,
    values: Values<Value, Value>,
}

/// What [`DynamicReplay::survey`] found in a whole replay.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Survey {
    /// The frames that could be read.
    pub frames: u64,
    /// The distinct ids. Counting stops at [`max_parts`](ReplayOptions::max_parts).
    pub entities: u64,
    /// How often an entity spawned or changed. A keyframe counts all of its entities.
    pub updates: u64,
    /// The same for each variant, by its position, if the entities are an enum.
    pub variant_updates: Vec<u64>,
    /// The events.
    pub events: u64,
    /// The size of the file.
    pub file_len: u64,
    /// The ticks of each damaged chunk.
    pub damage: Vec<RangeInclusive<u64>>,
    /// The file is whole but its index is damaged, which loses no frame.
    pub damaged_index: bool,
    /// The entities' fields, then the rest of the file under names in brackets, such as `(ticks)`.
    /// The bits add up to the file's size.
    pub field_costs: Vec<FieldCost>,
}

impl<R: Read + Seek> DynamicReplay<R> {
    /// See [`Replay::open`](crate::Replay::open).
    ///
    /// # Errors
    /// If the file is empty, of another format or a newer version, or cut or damaged before its
    /// first chunk; or if the reader fails.
    pub fn open(reader: R) -> Result<Self, FileError> {
        Self::with_options(reader, ReplayOptions::new())
    }

    /// As [`open`](Self::open), with other limits.
    ///
    /// # Errors
    /// As for `open`.
    pub fn with_options(reader: R, options: ReplayOptions) -> Result<Self, FileError> {
        Ok(Self { playback: Playback::open(reader, options)?, values: Values::new() })
    }

    /// The next frame, with its events, or `None` after the last.
    ///
    /// # Errors
    /// As for [`Replay::next_frame`](crate::Replay::next_frame).
    pub fn next_frame(&mut self) -> Result<Option<Frame<'_, Value, Value>>, FileError> {
        if !self.playback.advance()? {
            return Ok(None);
        }
        let Playback { scene, schema, event_schema, .. } = &mut self.playback;
        // Decoding the frame has bounded the size and the depth of its values.
        let read = |schema, plain: &[u8]| read_value(schema, plain, Budget::UNLIMITED, usize::MAX);
        self.values.update_entities(scene, |plain| read(&*schema, plain))?;
        if let Some(schema) = event_schema {
            self.values.update_events(scene, |plain| read(schema, plain))?;
        }
        Ok(Some(self.values.frame(scene.tick)))
    }

    /// Makes the first frame at or after `tick` the next.
    ///
    /// # Errors
    /// As for [`Replay::seek`](crate::Replay::seek).
    pub fn seek(&mut self, tick: u64) -> Result<(), FileError> {
        self.playback.seek(tick)
    }

    /// Decodes the whole replay, and goes back to its start.
    ///
    /// # Errors
    /// If a frame is over the limits, or the reader fails. Damage is a finding, not an error.
    pub fn survey(&mut self) -> Result<Survey, FileError> {
        self.playback.rewind();
        self.playback.scene.ledger = Some(Ledger::new(self.schema().graph().nodes().len()));
        let survey = self.count();
        self.playback.rewind();
        let ledger = self.playback.scene.ledger.take();
        let mut survey = survey?;
        survey.field_costs = ledger.map_or_else(Vec::new, |ledger| self.costs(&ledger));
        Ok(survey)
    }

    fn count(&mut self) -> Result<Survey, FileError> {
        let playback = &mut self.playback;
        let damaged_index = playback.index.is_damaged();
        let mut survey =
            Survey { file_len: playback.file_len(), damaged_index, ..Survey::default() };
        if let Node::Enum(variants) = &playback.schema.graph()[Graph::ROOT] {
            survey.variant_updates = vec![0; variants.len()];
        }
        let mut ids = HashSet::default();
        loop {
            match playback.advance() {
                Ok(true) => survey.frames += 1,
                Ok(false) => return Ok(survey),
                Err(FileError::DamagedChunk { ticks }) => {
                    survey.damage.push(ticks);
                    continue;
                }
                Err(error) => return Err(error),
            }
            survey.events += playback.scene.events.len() as u64;
            for entity in playback.scene.entities.iter_mut().filter(|entity| entity.changed) {
                entity.changed = false;
                survey.updates += 1;
                if !survey.variant_updates.is_empty() {
                    survey.variant_updates[entity.codes()[0] as usize] += 1;
                }
                if survey.entities < playback.options.max_parts {
                    survey.entities += u64::from(ids.insert(entity.id));
                }
            }
        }
    }

    fn costs(&self, ledger: &Ledger) -> Vec<FieldCost> {
        let nodes = 0..self.schema().graph().nodes().len();
        let mut costs = self.schema().costs(nodes.map(|node| ledger.bits(Account::Node(node))));
        let cost = |path: &str, description: &str, bits| FieldCost {
            path: path.into(),
            description: description.into(),
            bits,
        };
        let others = [
            cost("(changed)", "which entities change", ledger.bits(Account::Changed)),
            cost("(ids)", "spawns and despawns", ledger.bits(Account::Ids)),
            cost("(ticks)", "the gaps between frames", ledger.bits(Account::Ticks)),
            cost("(events)", "all the events", ledger.bits(Account::Events)),
        ];
        costs.extend(others.into_iter().filter(|cost| cost.bits > 0.0));
        let rest =
            self.playback.file_len() as f64 * 8.0 - costs.iter().map(|cost| cost.bits).sum::<f64>();
        costs.push(cost("(container)", "schema, header, checksums, index, unreadable bytes", rest));
        costs
    }
}

impl<R> DynamicReplay<R> {
    /// Goes on with entities and events as [`Message`]s of their schemas, which is quicker.
    pub fn into_messages(self) -> Replay<Message, R, Message> {
        Replay::of_messages(self.playback)
    }

    /// The type of the entities.
    pub fn schema(&self) -> &FileSchema {
        &self.playback.schema
    }

    /// The type of the events, if the replay was recorded with any.
    pub fn event_schema(&self) -> Option<&FileSchema> {
        self.playback.event_schema.as_ref()
    }

    /// The user's header, if there is one.
    ///
    /// # Errors
    /// If it is invalid under its own schema, or over the limits.
    pub fn header(&self) -> Result<Option<Value>, FileError> {
        let read = |(schema, plain): &(FileSchema, Vec<u8>)| {
            let limits = limits::or_default(self.playback.options.limits, plain.len());
            read_value(
                schema,
                plain,
                Budget::new(limits, plain.len()),
                limits.allocation_for(plain.len()),
            )
        };
        self.playback.header.as_ref().map(read).transpose()
    }

    /// The same as a message, with its schema. It is yet to be checked.
    pub fn header_message(&self) -> Option<(&FileSchema, Message)> {
        self.playback.header.as_ref().map(|(schema, plain)| (schema, Message(plain.clone())))
    }

    /// From the first frame's tick to the last's, or `None` if there are no frames.
    pub fn ticks(&self) -> Option<RangeInclusive<u64>> {
        self.playback.index.ticks()
    }

    /// The number of frames.
    pub fn frame_count(&self) -> u64 {
        self.playback.index.frame_count()
    }

    /// Whether the file was cut short or never finished.
    pub fn is_truncated(&self) -> bool {
        self.playback.index.is_cut()
    }

    /// The chunks, in order.
    pub fn chunks(&self) -> &[ChunkInfo] {
        &self.playback.index.chunks
    }
}

impl<R> fmt::Debug for DynamicReplay<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DynamicReplay")
            .field("ticks", &self.ticks())
            .field("is_truncated", &self.is_truncated())
            .finish_non_exhaustive()
    }
}

fn read_value(
    schema: &FileSchema,
    plain: &[u8],
    mut budget: Budget,
    mut allocation: usize,
) -> Result<Value, FileError> {
    schema.read_value(&mut BitReader::new(plain), &mut budget, &mut allocation)
}
