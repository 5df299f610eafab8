//! Keeps old saves loading.

use std::path::Path;

use pack_core::__private::walk::Graph;
use pack_core::Pack;

use super::{container, load_from_bytes, save_to_bytes};
use crate::file::{FileSchema, Transcoder, fixture};

/// For tests: loads a committed save as `T` and returns it, or panics with the reason.
///
/// If there is no such file, it is first made from `sample`, for you to commit. It is never
/// overwritten. Keep one for each release: the test then fails as soon as `T` changes in a way that
/// would lose your players' saves, even in a variant or collection that the sample left unused.
///
/// ```
/// # use pack_core::Pack;
/// #[derive(Pack)]
/// struct Game {
///     level: u8,
/// }
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("v1.save");
/// # pack_stream::save(&path, &Game { level: 3 })?;
/// let game = pack_stream::assert_save_fixture(path, &Game { level: 3 });
/// assert_eq!(game.level, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Panics
/// If `T` can't load the file, or if the file is missing and the environment variable `CI` is set:
/// a fixture that was never committed would prove nothing there.
#[track_caller]
pub fn assert_save_fixture<T: Pack>(path: impl AsRef<Path>, sample: &T) -> T {
    fixture::check::<T, _>(
        path.as_ref(),
        || save_to_bytes(sample),
        |bytes| {
            let old = FileSchema::parse(container::Container::parse(bytes)?.schema)?;
            Transcoder::new(old.graph(), &Graph::of::<T>())?.check_every_part()?;
            load_from_bytes(bytes)
        },
    )
}
