//! A save read without its Rust type.

use std::borrow::Cow;
use std::path::Path;

use pack_core::__private::walk::{Graph, Skipper};
use pack_core::BitReader;

use super::container::{self, Container};
use super::{SaveOptions, coded, meter};
use crate::file::{FieldCost, FileError, FileSchema, Value};

/// A save read through its own schema, for tools and for migrations written by hand.
///
/// ```
/// # use pack_core::Pack;
/// use pack_stream::{DynamicSave, Value};
///
/// #[derive(Pack)]
/// struct Game {
///     #[pack(bits = 5)]
///     level: u8,
/// }
///
/// let save = DynamicSave::open_from_bytes(&pack_stream::save_to_bytes(&Game { level: 3 })?)?;
/// assert_eq!(save.schema().to_string(), "level  u8 (bits = 5)\n");
/// assert_eq!(save.value()?["level"], Value::Uint(3));
/// assert_eq!(save.field_costs()?[0].bits, 5.0);
/// # Ok::<(), pack_stream::FileError>(())
/// ```
#[derive(Clone, Debug)]
pub struct DynamicSave {
    schema: FileSchema,
    body: Vec<u8>,
    expanded_len: Option<u64>,
    options: SaveOptions,
}

impl DynamicSave {
    /// Reads a save, and checks its checksum and its schema.
    ///
    /// # Errors
    /// If the file can't be read, or is not a whole and undamaged save.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FileError> {
        SaveOptions::new().open(path)
    }

    /// As [`open`](Self::open), from the bytes of a save.
    ///
    /// # Errors
    /// If they are not a whole and undamaged save.
    pub fn open_from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        SaveOptions::new().open_from_bytes(bytes)
    }

    fn new(file: &[u8], options: SaveOptions) -> Result<Self, FileError> {
        let Container { schema, body, expanded_len } = Container::parse(file)?;
        Ok(Self { schema: FileSchema::parse(schema)?, body: body.into(), expanded_len, options })
    }

    /// The type that was saved.
    pub fn schema(&self) -> &FileSchema {
        &self.schema
    }

    /// Whether the value is stored entropy-coded.
    pub fn is_entropy_coded(&self) -> bool {
        self.expanded_len.is_some()
    }

    /// The size of the whole file, in bytes.
    pub fn file_len(&self) -> usize {
        self.container().file_len()
    }

    /// The size of the value as [`encode`](pack_core::encode) writes it, in bytes.
    pub fn plain_len(&self) -> u64 {
        self.expanded_len.unwrap_or(self.body.len() as u64)
    }

    /// The value.
    ///
    /// # Errors
    /// If it is invalid or over the limits. Each of its scalars counts the size of a [`Value`], so
    /// a large save may need a higher [`max_allocation`](SaveOptions::max_allocation).
    pub fn value(&self) -> Result<Value, FileError> {
        let mut allocation = self.options.allocation(self.file_len());
        let plain = self.options.expand(&self.container(), self.schema.graph())?;
        let (mut input, mut budget) =
            (BitReader::new(&plain), self.options.budget(self.file_len()));
        let value = self.schema.read_value(&mut input, &mut budget, &mut allocation)?;
        input.finish()?;
        Ok(value)
    }

    /// The value as [`encode`](pack_core::encode) wrote it, for a
    /// [`Walker`](pack_core::dynamic::Walker) with this save's [schema](FileSchema::type_schema).
    /// That takes far less memory than a [`value`](Self::value).
    ///
    /// # Errors
    /// If it is invalid or over the limits.
    pub fn message(&self) -> Result<Cow<'_, [u8]>, FileError> {
        let graph = self.schema.graph();
        let plain = self.options.expand(&self.container(), graph)?;
        let mut skipper = Skipper { input: &mut BitReader::new(&plain), in_bulk: None };
        let walked =
            graph.visit(Graph::ROOT, &mut skipper, &mut self.options.budget(self.file_len()));
        walked.map_err(|fault| FileError::stored(&fault, graph))?;
        skipper.input.clone().finish()?;
        Ok(plain)
    }

    /// The bits that the file spends on each field, in the schema's order.
    ///
    /// # Errors
    /// If the value is invalid or over the limits.
    pub fn field_costs(&self) -> Result<Vec<FieldCost>, FileError> {
        let (graph, budget) = (self.schema.graph(), self.options.budget(self.file_len()));
        let bits = match self.options.decoder(&self.container(), graph)? {
            Some(decoder) => meter::bits_by_node(graph, decoder, coded::Decoder::bits_read, budget),
            None => {
                let skipper = Skipper { input: &mut BitReader::new(&self.body), in_bulk: None };
                meter::bits_by_node(graph, skipper, |s| s.input.bit_position() as f64, budget)
            }
        };
        Ok(self.schema.costs(bits?))
    }

    fn container(&self) -> Container<'_> {
        Container {
            schema: self.schema.as_bytes(),
            body: &self.body,
            expanded_len: self.expanded_len,
        }
    }
}

impl SaveOptions {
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
}
