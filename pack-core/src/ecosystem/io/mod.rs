//! Messages over a byte stream, such as a TCP connection, a pipe or a file.
//!
//! A message is its length in bytes, as an unsigned LEB128 number, and then the value's encoding.
//! Both ends resume after an I/O error, so they suit non-blocking streams and timeouts too.
//!
//! ```
//! use pack_core::io::{Reader, Writer};
//!
//! let mut writer = Writer::new(Vec::new());
//! writer.write("hello")?;
//! writer.write(&[true, false, true])?;
//! let stream = writer.finish()?;
//!
//! let mut reader = Reader::new(&stream[..]).max_len(1024);
//! assert_eq!(reader.read::<String>()?.as_deref(), Some("hello"));
//! assert_eq!(reader.read()?, Some([true, false, true]));
//! assert_eq!(reader.read::<bool>()?, None);
//! # Ok::<(), std::io::Error>(())
//! ```

mod reader;
mod writer;

pub use reader::Reader;
pub use writer::Writer;

const DEFAULT_MAX_LEN: usize = 1 << 20;
/// Set in each byte of a length but its last.
const MORE: u8 = 0x80;

fn failure(kind: std::io::ErrorKind, error: impl Into<crate::Error>) -> std::io::Error {
    std::io::Error::new(kind, error.into())
}
