//! One value in a file. The format is specified in `docs/formats/save.md`.

mod coded;
mod container;
mod dynamic;
mod fixture;
mod meter;
mod options;

use std::path::Path;

use pack_core::Pack;

pub use dynamic::DynamicSave;
pub use fixture::assert_save_fixture;
pub use options::SaveOptions;

use super::FileError;

/// Writes `value` to a file, with its schema and a checksum, entropy-coded if that is smaller.
///
/// The file is replaced in one step, so a crash or a full disk leaves the old save whole. What is
/// saved is what [`encode`](pack_core::encode) keeps: floats are quantized as their attributes say,
/// and skipped fields are left out.
///
/// ```
/// # use pack_core::Pack;
/// #[derive(Pack, Debug, PartialEq)]
/// struct Game {
///     level: u8,
///     name: String,
/// }
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("slot1.save");
/// let game = Game { level: 3, name: "Ada".into() };
/// pack_stream::save(&path, &game)?;
/// assert_eq!(pack_stream::load::<Game>(&path)?, game);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the value can't be encoded, if [`load`] would refuse it, or if the file can't be written.
pub fn save<T: Pack>(path: impl AsRef<Path>, value: &T) -> Result<(), FileError> {
    SaveOptions::new().save(path, value)
}

/// Reads a file that [`save`] wrote, from this or another version of the type.
///
/// Fields and variants are matched by name. An added field takes its `default` or `None`, a removed
/// one is skipped, and numbers are carried over to their new width, range or codec.
///
/// ```
/// # use pack_core::Pack;
/// #[derive(Pack)]
/// struct Old {
///     gold: u8,
/// }
///
/// #[derive(Pack, Debug, PartialEq)]
/// struct New {
///     #[pack(default = 3)]
///     lives: u8,
///     #[pack(rename = "gold")]
///     coins: u32,
/// }
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("slot1.save");
/// pack_stream::save(&path, &Old { gold: 200 })?;
/// assert_eq!(pack_stream::load::<New>(&path)?, New { lives: 3, coins: 200 });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file can't be read, is not a whole and undamaged save, or exceeds the limits of
/// [`SaveOptions`]; [`FileError::Incompatible`] if the type can't hold what is stored.
pub fn load<T: Pack>(path: impl AsRef<Path>) -> Result<T, FileError> {
    SaveOptions::new().load(path)
}

/// The bytes that [`save`] would write, for storage that is not a file.
///
/// ```
/// let bytes = pack_stream::save_to_bytes(&vec![7u16; 10_000])?;
/// assert!(bytes.len() < 50);
/// assert_eq!(pack_stream::load_from_bytes::<Vec<u32>>(&bytes)?, [7; 10_000]);
/// # Ok::<(), pack_stream::FileError>(())
/// ```
///
/// # Errors
/// If the value can't be encoded, or [`load_from_bytes`] would refuse it.
pub fn save_to_bytes<T: Pack>(value: &T) -> Result<Vec<u8>, FileError> {
    SaveOptions::new().save_to_bytes(value)
}

/// As [`load`], from the bytes of a save.
///
/// # Errors
/// As for [`load`].
pub fn load_from_bytes<T: Pack>(bytes: &[u8]) -> Result<T, FileError> {
    SaveOptions::new().load_from_bytes(bytes)
}
