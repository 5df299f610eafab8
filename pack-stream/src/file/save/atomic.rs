//! Replaces a file all at once, or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Writes a new file beside the old one, waits until it is on the disk, and renames it. If any step
/// fails, the new file is removed.
pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = permissions_to_keep(path)?;
    let path = follow_links(path);
    let folder = path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."));
    let mut builder = tempfile::Builder::new();
    builder.prefix(".pack-").suffix(".tmp");
    // Not `tempfile_in`, which would hide a new save from all but its owner.
    let mut new = builder.make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        // Some file systems have none to set.
        _ = new.as_file().set_permissions(permissions);
    }
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    // This hastens the rename to the disk. Not every system can, and either save is whole.
    _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// A rename would replace a device or a read-only file, where a plain write would not.
fn permissions_to_keep(path: &Path) -> io::Result<Option<Permissions>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
        Ok(old) if old.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(old) if !old.is_file() => {
            Err(io::Error::new(ErrorKind::InvalidInput, "not a regular file"))
        }
        Ok(old) if old.permissions().readonly() => {
            Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"))
        }
        Ok(old) => Ok(Some(old.permissions())),
    }
}

/// The file that a symbolic link names, which need not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path.pop();
        path.push(target);
    }
    path
}
