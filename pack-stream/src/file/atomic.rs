//! Replaces a file all at once, or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A new file beside the one that it will replace. Dropping it removes it.
#[derive(Debug)]
pub struct Replacement {
    new: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    /// Fails where writing to `path` itself would. Symbolic links are followed, and stay.
    pub fn of(path: &Path) -> io::Result<Self> {
        let (permissions, target) = (permissions_to_keep(path)?, follow_links(path));
        let mut builder = tempfile::Builder::new();
        builder.prefix(".pack-").suffix(".tmp");
        // Not `tempfile_in`, which would hide a new file from all but its owner.
        let new = builder.make_in(folder_of(&target), |path| File::create_new(path))?;
        if let Some(permissions) = permissions {
            // Some file systems have none to set.
            _ = new.as_file().set_permissions(permissions);
        }
        Ok(Self { new, target })
    }

    /// The new file, to be written.
    pub fn file(&mut self) -> &mut File {
        self.new.as_file_mut()
    }

    /// Waits until the new file is on the disk, and renames it.
    pub fn commit(self) -> io::Result<()> {
        self.new.as_file().sync_all()?;
        // On Windows, `persist` fails on the long paths that the standard library handles.
        fs::rename(self.new.into_temp_path(), &self.target)?;
        // This hastens the rename to the disk. Not every system can, and either file is whole.
        _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != "").unwrap_or(Path::new("."))
}

/// A rename needs only the folder's permission, so it would replace a device, a read-only file or
/// another user's, where a plain write would not.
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
        Ok(old) => File::options().write(true).open(path).map(|_| Some(old.permissions())),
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
