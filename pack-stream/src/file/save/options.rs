//! Saving and loading under limits.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;

use pack_core::__private::walk::{Budget, Graph};
use pack_core::{BitReader, Cause, Limits, Pack};

use super::coded;
use super::container::{self, Container};
use crate::file::{AtomicFile, FileError, FileSchema, Transcoder, limits};

/// Limits and settings for saves. The saving and loading functions are also methods of this type.
///
/// ```
/// use pack_stream::SaveOptions;
///
/// let bytes = pack_stream::save_to_bytes(&vec![0u8; 1 << 16])?;
/// let uploaded = SaveOptions::new().max_allocation(4096);
/// assert!(uploaded.load_from_bytes::<Vec<u8>>(&bytes).is_err());
/// # Ok::<(), pack_stream::FileError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SaveOptions {
    limits: Limits,
    allocation: Option<usize>,
    entropy_coding: bool,
}

impl SaveOptions {
    /// The defaults: a depth of 128, an allocation of 2 GiB (1 on a 32-bit platform) plus 256 times
    /// the file, and entropy coding.
    pub const fn new() -> Self {
        Self { limits: Limits::new(), allocation: None, entropy_coding: true }
    }

    /// Sets how many recursive fields may lie one within another. Each level takes stack.
    #[must_use]
    pub const fn max_depth(self, depth: u32) -> Self {
        Self { limits: self.limits.max_depth(depth), ..self }
    }

    /// Sets the bytes that the loaded value's strings, boxes and collections may hold in all. The
    /// same bound applies to each buffer that loading expands the file into, and its time is
    /// bounded in proportion.
    #[must_use]
    pub const fn max_allocation(self, bytes: usize) -> Self {
        Self { allocation: Some(bytes), ..self }
    }

    /// Sets whether saving tries entropy coding. Without it files are larger, and far quicker to
    /// write and to read. Loading takes both kinds.
    #[must_use]
    pub const fn entropy_coding(self, entropy_coding: bool) -> Self {
        Self { entropy_coding, ..self }
    }

    /// As [`save`](crate::save), with these options.
    ///
    /// # Errors
    /// As for [`save`](crate::save).
    pub fn save<T: Pack>(&self, path: impl AsRef<Path>, value: &T) -> Result<(), FileError> {
        let (path, bytes) = (path.as_ref(), self.save_to_bytes(value)?);
        let write = |mut new: AtomicFile| new.write_all(&bytes).and_then(|()| new.commit());
        AtomicFile::create(path).and_then(write).map_err(|error| FileError::at(path, error))
    }

    /// As [`load`](crate::load), with these options.
    ///
    /// # Errors
    /// As for [`load`](crate::load).
    pub fn load<T: Pack>(&self, path: impl AsRef<Path>) -> Result<T, FileError> {
        self.load_from_bytes(&container::read_file(path.as_ref())?)
    }

    /// As [`save_to_bytes`](crate::save_to_bytes), with these options.
    ///
    /// # Errors
    /// As for [`save_to_bytes`](crate::save_to_bytes).
    pub fn save_to_bytes<T: Pack>(&self, value: &T) -> Result<Vec<u8>, FileError> {
        let schema = FileSchema::for_writing::<T>()?;
        let room = Container::room(schema.as_bytes());
        let bytes = encode_after(room, value)?;
        let stored =
            Container { schema: schema.as_bytes(), body: &bytes[room..], expanded_len: None };
        // Only decoding tells what decoding takes, and whether the user's conversions accept it.
        let mut reader = BitReader::with_limits(stored.body, self.limits(stored.file_len()));
        reader.read::<T>()?;
        let heap = self.allocation(stored.file_len()) - reader.allocation_left();
        Ok(match self.coded_body(&stored, schema.graph(), heap) {
            Some(body) => {
                let coded = [&bytes[..room], &body].concat();
                Container::around(coded, schema.as_bytes(), Some(stored.body.len() as u64))
            }
            None => Container::around(bytes, schema.as_bytes(), None),
        })
    }

    /// As [`load_from_bytes`](crate::load_from_bytes), with these options.
    ///
    /// # Errors
    /// As for [`load`](crate::load).
    pub fn load_from_bytes<T: Pack>(&self, bytes: &[u8]) -> Result<T, FileError> {
        let plain = self.plain_bits_for(&Graph::of::<T>(), bytes)?;
        Ok(self.limits(bytes.len()).decode(&plain)?)
    }

    /// The entropy-coded body, if that makes a smaller file, and one that these options load.
    fn coded_body(&self, stored: &Container<'_>, graph: &Graph, heap: usize) -> Option<Vec<u8>> {
        let (plain, needed) = (stored.body, stored.body.len().max(heap));
        // The default limit grows with the file, so the largest values are coded less tightly.
        let least_len = if self.allocation.is_some() { 0 } else { limits::len_allowing(needed) };
        let encode = || coded::encode(graph, plain, least_len, self.budget(least_len));
        self.entropy_coding.then(encode)?.filter(|body| {
            let len =
                Container { body, expanded_len: Some(plain.len() as u64), ..*stored }.file_len();
            len < stored.file_len() && needed <= self.allocation(len)
        })
    }

    /// The file's value as the plain bits of `new`.
    fn plain_bits_for<'a>(&self, new: &Graph, file: &'a [u8]) -> Result<Cow<'a, [u8]>, FileError> {
        let container = Container::parse(file)?;
        if container.schema == new.to_stored() {
            return self.expand(&container, new);
        }
        let old = FileSchema::parse(container.schema)?;
        let transcoder = Transcoder::new(old.graph(), new)?;
        let plain = self.expand(&container, old.graph())?;
        let (mut input, mut output) = (BitReader::new(&plain), Vec::new());
        transcoder.transcode(&mut input, &mut output, self.limits(file.len()))?;
        input.finish()?;
        Ok(output.into())
    }

    /// The file's value as the plain bits of its own schema.
    pub(super) fn expand<'a>(
        &self,
        container: &Container<'a>,
        graph: &Graph,
    ) -> Result<Cow<'a, [u8]>, FileError> {
        let Some(mut decoder) = self.decoder(container, graph)? else {
            return Ok(container.body.into());
        };
        let walked = graph.visit(Graph::ROOT, &mut decoder, &mut self.budget(container.file_len()));
        walked.map_err(|fault| FileError::stored(&fault, graph))?;
        Ok(decoder.finish()?.into())
    }

    /// A decoder for the body, if it is entropy-coded.
    pub(super) fn decoder<'a>(
        &self,
        container: &Container<'a>,
        graph: &'a Graph,
    ) -> Result<Option<coded::Decoder<'a>>, FileError> {
        match container.expanded_len {
            Some(len) if len > self.allocation(container.file_len()) as u64 => {
                Err(FileError::Stored { field: String::new(), cause: Cause::AllocationLimit })
            }
            len => Ok(len.map(|len| coded::Decoder::new(graph, container.body, len as usize))),
        }
    }

    pub(super) fn allocation(&self, file_len: usize) -> usize {
        self.allocation.unwrap_or_else(|| limits::allocation_for(file_len))
    }

    pub(super) fn budget(&self, file_len: usize) -> Budget {
        Budget::new(self.limits(file_len), file_len)
    }

    fn limits(&self, file_len: usize) -> Limits {
        self.limits.max_allocation(self.allocation(file_len))
    }
}

/// The plain bits, after so many spare bytes. All but a small value is encoded twice, to learn its
/// size: a buffer that grew would take up to three times as much.
fn encode_after<T: Pack>(room: usize, value: &T) -> pack_core::Result<Vec<u8>> {
    let mut bytes = vec![0; room + 4096];
    loop {
        match pack_core::encode_into(value, &mut bytes[room..]) {
            Ok(len) => {
                bytes.truncate(room + len);
                return Ok(bytes);
            }
            Err(error) => match error.cause() {
                Cause::BufferTooSmall { needed } if room + needed > bytes.len() => {
                    bytes = vec![0; room + needed]
                }
                _ => return Err(error),
            },
        }
    }
}

impl Default for SaveOptions {
    fn default() -> Self {
        Self::new()
    }
}
