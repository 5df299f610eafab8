//! Saving and loading under limits.

use std::borrow::Cow;
use std::path::Path;

use pack_core::dynamic::{Budget, Graph};
use pack_core::schema::schema_of;
use pack_core::{BitReader, Cause, Limits, Pack};

use super::container::{self, Container};
use super::{DynamicSave, atomic, coded};
use crate::file::{FileError, FileSchema, Transcoder};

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
    /// Far above a packet's limit, since a large world may take almost no bytes.
    const LEAST_ALLOCATION: usize = 256 << 20;

    /// The defaults: a depth of 128, an allocation of 256 MiB or 256 times the file, whichever is
    /// larger, and entropy coding.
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
        atomic::replace(path, &bytes).map_err(|error| FileError::at(path, error))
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
        let schema = FileSchema::for_writing(schema_of::<T>())?;
        let plain = pack_core::encode(value)?;
        let file = self.smallest_file(&schema, &plain);
        // Only decoding tells what decoding takes, and whether the user's conversions accept it.
        self.limits(file.len()).decode::<T>(&plain)?;
        Ok(file)
    }

    /// As [`load_from_bytes`](crate::load_from_bytes), with these options.
    ///
    /// # Errors
    /// As for [`load`](crate::load).
    pub fn load_from_bytes<T: Pack>(&self, bytes: &[u8]) -> Result<T, FileError> {
        let plain = self.plain_bits_for(&FileSchema::of(schema_of::<T>()), bytes)?;
        Ok(self.limits(bytes.len()).decode(&plain)?)
    }

    /// As [`DynamicSave::open`], with these options.
    ///
    /// # Errors
    /// As for [`DynamicSave::open`].
    pub fn open(&self, path: impl AsRef<Path>) -> Result<DynamicSave, FileError> {
        self.open_from_bytes(&container::read_file(path.as_ref())?)
    }

    /// As [`DynamicSave::open_from_bytes`], with these options.
    ///
    /// # Errors
    /// As for [`DynamicSave::open`].
    pub fn open_from_bytes(&self, bytes: &[u8]) -> Result<DynamicSave, FileError> {
        DynamicSave::new(bytes, *self)
    }

    fn smallest_file(&self, schema: &FileSchema, plain: &[u8]) -> Vec<u8> {
        let stored = Container { schema: schema.as_bytes(), body: plain, expanded_len: None };
        // No reader has a smaller budget than that of an empty file.
        let coded =
            self.entropy_coding.then(|| coded::encode(schema.graph(), plain, self.budget(0)));
        let Some(body) = &coded.flatten() else { return stored.to_bytes() };
        let coded = Container { body, expanded_len: Some(plain.len() as u64), ..stored };
        let expandable = plain.len() <= self.allocation(coded.file_len());
        if expandable && coded.file_len() < stored.file_len() { coded } else { stored }.to_bytes()
    }

    /// The file's value as the plain bits of `new`.
    fn plain_bits_for<'a>(
        &self,
        new: &FileSchema,
        file: &'a [u8],
    ) -> Result<Cow<'a, [u8]>, FileError> {
        let container = Container::parse(file)?;
        if container.schema == new.as_bytes() {
            return self.expand(&container, new.graph());
        }
        let old = FileSchema::parse(container.schema)?;
        let transcoder = Transcoder::new(&old, new)?;
        let plain = self.expand(&container, old.graph())?;
        let (mut input, mut output) = (BitReader::new(&plain), Vec::new());
        let max_len = self.allocation(file.len()).saturating_add(file.len());
        transcoder.transcode(&mut input, &mut output, &mut self.budget(file.len()), max_len)?;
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
        let default = self.limits.allocation_for(file_len).max(Self::LEAST_ALLOCATION);
        self.allocation.unwrap_or(default)
    }

    pub(super) fn budget(&self, file_len: usize) -> Budget {
        Budget::new(self.limits(file_len), file_len)
    }

    fn limits(&self, file_len: usize) -> Limits {
        self.limits.max_allocation(self.allocation(file_len))
    }
}

impl Default for SaveOptions {
    fn default() -> Self {
        Self::new()
    }
}
