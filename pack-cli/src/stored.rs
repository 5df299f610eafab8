//! Opens a replay, a save or a schema, whichever the file is.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use pack_core::{Cause, Limits, TypeSchema};
use pack_stream::{
    DynamicReplay, DynamicSave, FileError, FileKind, FileSchema, Frame, Message, ReplayOptions,
    SaveOptions,
};

use crate::output::{input_name, is_standard, progress};

/// The file, and how much reading it may take.
#[derive(Clone, Default, clap::Args)]
pub struct Source {
    /// The file; - for standard input
    pub file: PathBuf,

    /// The memory that one value may take [default: 2048, and more for a large file]
    #[arg(long, value_name = "MIB", help_heading = "Limits")]
    max_memory: Option<usize>,

    /// The numbers, structs and bytes of text that one frame may hold [default: 4194304]
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_parts: Option<u64>,
}

pub type Replay = DynamicReplay<BufReader<File>>;

pub enum Stored {
    Replay(Box<Replay>),
    Save(Box<DynamicSave>),
    Schema(Box<TypeSchema>),
}

impl Source {
    /// Runs `work` on the file. Its errors get the file's name, and the option that lifts a limit.
    pub fn with<T>(&self, work: impl FnOnce(Stored) -> Result<T>) -> Result<T> {
        let named = |error: anyhow::Error| error.context(input_name(&self.file));
        let explained = |error: anyhow::Error| match error.downcast_ref().map(remedy) {
            Some(Some(option)) => anyhow!("{error} ({option} raises the limit)"),
            _ => error,
        };
        work(self.open().map_err(explained).map_err(named)?)
            .map_err(|error| if error.is::<FileError>() { named(explained(error)) } else { error })
    }

    /// The same limits for another file.
    pub fn of(&self, file: &Path) -> Self {
        Self { file: file.into(), ..*self }
    }

    /// As [`with`](Self::with), for a command that takes only replays.
    pub fn with_replay<T>(&self, work: impl FnOnce(Replay) -> Result<T>) -> Result<T> {
        self.with(|stored| match stored {
            Stored::Replay(replay) => work(*replay),
            _ => bail!("{} is no replay; a `Recorder` writes one", input_name(&self.file)),
        })
    }

    /// The error for a command that needs values, when the file is a schema.
    pub fn has_no_values(&self) -> anyhow::Error {
        anyhow!(
            "{} holds a schema and no values; `packtool schema` shows it",
            input_name(&self.file)
        )
    }

    fn open(&self) -> Result<Stored> {
        let file = if is_standard(&self.file) { None } else { Some(File::open(&self.file)?) };
        let (mut file, mut input) = (file.as_ref(), io::stdin());
        let reader: &mut dyn Read = match &mut file {
            Some(file) => file,
            None => &mut input,
        };
        // Before reading on, since another kind of input may be endless.
        let mut start = Vec::new();
        reader.take(4).read_to_end(&mut start)?;
        let bytes = self.max_memory.map(|mebibytes| mebibytes.saturating_mul(1 << 20));
        match FileKind::of(&start) {
            Some(FileKind::Save) => {
                reader.read_to_end(&mut start)?;
                let options = SaveOptions::new();
                let options = bytes.map_or(options, |bytes| options.max_allocation(bytes));
                Ok(Stored::Save(Box::new(options.open_from_bytes(&start)?)))
            }
            Some(FileKind::Replay) => {
                let is_seekable = !is_standard(&self.file) && self.file.is_file();
                let file =
                    if is_seekable { File::open(&self.file)? } else { spool(&start, reader)? };
                let mut options = ReplayOptions::new();
                if let Some(bytes) = bytes {
                    options = options.limits(Limits::new().max_allocation(bytes));
                }
                if let Some(parts) = self.max_parts {
                    options = options.max_parts(parts);
                }
                let replay = DynamicReplay::with_options(BufReader::new(file), options)?;
                Ok(Stored::Replay(Box::new(replay)))
            }
            _ if start == TypeSchema::MAGIC => {
                reader.read_to_end(&mut start)?;
                Ok(Stored::Schema(Box::new(TypeSchema::from_bytes(&start)?)))
            }
            _ if start.is_empty() => bail!("the file is empty"),
            _ => bail!("the file is neither a pack replay nor a pack save, nor a schema"),
        }
    }
}

/// A replay is read by seeking, which a pipe can't do.
fn spool(start: &[u8], rest: &mut dyn Read) -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    copy.write_all(start)?;
    io::copy(rest, &mut copy)?;
    copy.rewind()?;
    Ok(copy)
}

fn remedy(error: &FileError) -> Option<&'static str> {
    match error {
        FileError::FrameTooLarge { .. } => Some("--max-parts"),
        FileError::Stored { cause: Cause::AllocationLimit, .. } => Some("--max-memory"),
        FileError::InFrame { error, .. } => remedy(error),
        _ => None,
    }
}

/// The schema of a replay's events.
pub fn event_schema(replay: &Replay) -> Result<&FileSchema> {
    replay.event_schema().context("the replay was recorded without events")
}

/// Gives `take` each frame within `ticks`, for as long as it returns true. It passes over damage,
/// and returns warnings of that.
pub fn each_frame(
    replay: Replay,
    ticks: RangeInclusive<u64>,
    mut take: impl FnMut(Frame<'_, Message, Message>) -> Result<bool>,
) -> Result<Vec<String>> {
    let (bar, mut warnings) = (progress("Reading", Some(replay.frame_count())), Vec::new());
    let mut replay = replay.into_messages();
    let mut step = replay.seek(*ticks.start()).map(|()| true);
    loop {
        match step {
            Ok(true) => bar.inc(1),
            Ok(false) => return Ok(warnings),
            Err(error @ FileError::DamagedChunk { .. }) => {
                warnings.push(format!("{error}, and is left out"))
            }
            Err(error) => return Err(error.into()),
        }
        step = match replay.next_frame() {
            Ok(Some(frame)) if frame.tick() <= *ticks.end() => Ok(take(frame)?),
            other => other.map(|_| false),
        };
    }
}
