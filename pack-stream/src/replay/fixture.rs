//! Keeps old replays playing.

use std::io::Cursor;
use std::path::Path;

use pack_core::Pack;

use super::Replay;
use crate::FileError;
use crate::file::{Transcoder, fixture};

/// For tests: plays a committed replay to its end as entities of type `T`, or panics with the
/// reason. Returns it rewound, for checks of its header, events and values.
///
/// If there is no such file, it is first made from the bytes that `record` returns, for you to
/// commit. It is never overwritten. Keep one for each release: the test then fails as soon as `T`
/// changes in a way that would lose old replays, even in a variant that the sample left unused.
///
/// ```
/// use pack_stream::{Recorder, assert_replay_fixture};
///
/// let record = || {
///     let mut recorder = Recorder::new(Vec::new())?;
///     recorder.push(0, [(7, &100u8)])?;
///     recorder.finish()
/// };
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("v1.replay");
/// # std::fs::write(&path, record()?)?;
/// let mut replay = assert_replay_fixture::<u16>(path, record);
/// assert_eq!(replay.next_frame()?.unwrap().get(7), Some(&100));
/// # Ok::<(), pack_stream::FileError>(())
/// ```
///
/// # Panics
/// If the file is cut or damaged, if `T` can't read all of it, or if it is missing and the
/// environment variable `CI` is set.
#[track_caller]
pub fn assert_replay_fixture<T: Pack>(
    path: impl AsRef<Path>,
    record: impl FnOnce() -> Result<Vec<u8>, FileError>,
) -> Replay<T, Cursor<Vec<u8>>> {
    fixture::check::<T, _>(path.as_ref(), record, |bytes| {
        let mut replay = Replay::open(Cursor::new(bytes.to_vec()))?;
        if replay.is_truncated() {
            return Err(FileError::Truncated);
        }
        replay.entities.transcoder.iter().try_for_each(Transcoder::check_every_part)?;
        while replay.next_frame()?.is_some() {}
        replay.seek(0)?;
        Ok(replay)
    })
}
