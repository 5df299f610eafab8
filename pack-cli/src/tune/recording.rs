//! A replay in memory, so that it can be played many times.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use pack_core::TypeSchema;
use pack_stream::Message;

use super::Options;
use crate::stored::{Replay, each_frame};

/// Reading stops once the changes take so many bytes.
const MOST_BYTES: usize = 512 << 20;

/// An entity's new value, or `None` if it has gone.
pub type Change = (u64, Option<Message>);

pub struct Recording {
    pub schema: TypeSchema,
    /// The frames that get a packet: each one's tick, and what has changed since the last.
    pub frames: Vec<(u64, Vec<Change>)>,
    pub warnings: Vec<String>,
}

impl Recording {
    pub fn read(replay: Replay, options: &Options) -> Result<Self> {
        let schema = replay.schema().type_schema().clone();
        let (mut frames, mut world) = (Vec::new(), BTreeMap::<u64, Message>::new());
        let (mut count, mut bytes) = (0u64, 0);
        let mut warnings =
            each_frame(replay, options.from..=options.to.unwrap_or(u64::MAX), |frame| {
                count += 1;
                if (count - 1).is_multiple_of(options.link.every.into()) {
                    let gone = world.extract_if(.., |&id, _| frame.get(id).is_none());
                    let mut changes = Vec::from_iter(gone.map(|(id, _)| (id, None)));
                    for (id, value) in frame {
                        if world.get(&id) != Some(value) {
                            world.insert(id, value.clone());
                            changes.push((id, Some(value.clone())));
                            bytes += value.0.len();
                        }
                    }
                    bytes += (changes.len() + 1) * size_of::<Change>();
                    frames.push((frame.tick(), changes));
                }
                Ok(bytes < MOST_BYTES)
            })?;
        ensure!(!frames.is_empty(), "the replay has no frame to play");
        if let Some((tick, _)) = frames.last().filter(|_| bytes >= MOST_BYTES) {
            warnings.push(format!(
                "played only up to tick {tick}, to save memory; --from starts later"
            ));
        }
        Ok(Self { schema, frames, warnings })
    }

    pub fn values(&self) -> impl Iterator<Item = &Message> {
        self.frames.iter().flat_map(|(_, changes)| changes).filter_map(|(_, value)| value.as_ref())
    }
}
