//! Files that tests write once and read ever after.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use super::FileError;

/// Gives `read` the fixture at `path`, which `write` makes if there is none. Panics if either fails.
#[track_caller]
pub(crate) fn check<T, R>(
    path: &Path,
    write: impl FnOnce() -> Result<Vec<u8>, FileError>,
    read: impl FnOnce(&[u8]) -> Result<R, FileError>,
) -> R {
    let (shown, name) = (path.display(), std::any::type_name::<T>());
    if !path.exists() {
        let in_ci =
            std::env::var_os("CI").is_some_and(|value| !value.is_empty() && value != "false");
        assert!(!in_ci, "the fixture {shown} is missing; run this test outside CI, and commit it");
        if let Err(error) = write().and_then(|bytes| create(path, &bytes)) {
            panic!("the fixture {shown} can't be written: {error}");
        }
    }
    match fs::read(path).map_err(FileError::from).and_then(|bytes| read(&bytes)) {
        Ok(result) => result,
        Err(error) => panic!("`{name}` can no longer load the fixture {shown}: {error}"),
    }
}

fn create(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    Ok(File::create_new(path)?.write_all(bytes)?)
}
