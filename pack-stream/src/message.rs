//! Values that have a schema and no Rust type.

use pack_core::dynamic::{Node, WalkError, Walker};
use pack_core::{BitReader, BitWriter, TypeSchema};

/// One value as [`encode`](pack_core::encode) writes it.
///
/// It stands in for the Rust type in tools and in other languages' clients. The types that take a
/// `T` have constructors for it that take a [`TypeSchema`], and a [`Walker`] reads and writes it.
///
/// ```
/// use pack_core::TypeSchema;
/// use pack_stream::{Frames, Message, Receiver, ReplicationOptions, Sender};
///
/// let (schema, options) = (TypeSchema::of::<u16>(), ReplicationOptions::new());
/// let mut frames = Frames::for_schema(&schema, options)?;
/// frames.push_messages(1, [(7, &Message(pack_core::encode(&500u16)?))])?;
/// let mut packet = [0; 64];
/// let len = Sender::for_schema(&schema, options).write(&frames, &mut packet)?;
///
/// let mut receiver = Receiver::<u16>::new();
/// receiver.read(&packet[..len])?;
/// assert_eq!(receiver.get(7), Some(&500));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Message(pub Vec<u8>);

/// Tells whether bytes are a message of a schema.
#[derive(Clone, Debug)]
pub(crate) struct Validator {
    schema: TypeSchema,
    /// It has no text or keys, which only a whole value can be checked for.
    is_simple: bool,
    /// It has only numbers and tags, all of which are checked as a row is encoded.
    pub fits_a_row: bool,
}

impl Validator {
    pub fn new(schema: &TypeSchema) -> Self {
        let is_simple = |node: &Node| {
            !matches!(node, Node::String { .. } | Node::Set { .. } | Node::Map { .. })
        };
        let fits_a_row = schema
            .nodes()
            .iter()
            .all(|node| matches!(node, Node::Leaf(_) | Node::Struct(_) | Node::Enum(_)));
        Self { schema: schema.clone(), is_simple: schema.nodes().iter().all(is_simple), fits_a_row }
    }

    pub fn check(&self, bytes: &[u8]) -> Result<(), WalkError> {
        let (walker, mut input) = (Walker::new(&self.schema), BitReader::new(bytes));
        let nowhere = &mut BitWriter::new(&mut []);
        if self.is_simple {
            walker.walk(&mut input, nowhere)?;
            if input.finish().is_ok() {
                return Ok(());
            }
        }
        walker.decode(bytes, nowhere)
    }
}
