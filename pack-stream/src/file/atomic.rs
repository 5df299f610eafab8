//! Replaces a file all at once, or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Replaces a file all at once, as [`save`](crate::save) does. What is written goes to a new file
/// beside the old one, which is removed if it is dropped uncommitted.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("Ship.schema");
/// let mut file = pack_stream::AtomicFile::create(&path)?;
/// file.write_all(&pack_core::TypeSchema::of::<u8>().to_bytes())?;
/// assert!(!path.exists());
/// file.commit()?;
/// assert!(path.exists());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct AtomicFile {
    new: NamedTempFile,
    target: PathBuf,
}

impl AtomicFile {
    /// Starts the file that will be at `path`. Symbolic links are followed, and stay.
    ///
    /// # Errors
    /// Where writing to `path` itself would fail, or if it is no regular file.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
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

    /// Waits until the new file is on the disk, and renames it.
    ///
    /// # Errors
    /// If either fails. The old file is then as it was.
    pub fn commit(self) -> io::Result<()> {
        self.new.as_file().sync_all()?;
        // On Windows, `persist` fails on the long paths that the standard library handles.
        fs::rename(self.new.into_temp_path(), &self.target)?;
        // This hastens the rename to the disk. Not every system can, and either file is whole.
        _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.new.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.new.as_file_mut().flush()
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
