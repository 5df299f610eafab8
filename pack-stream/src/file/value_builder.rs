//! Builds a [`Value`] from the parts that a walk gives.

use std::sync::Arc;

use pack_core::__private::walk::{Budget, Graph};
use pack_core::dynamic::{Codes, Leaf, Length, Node, NodeId, Sink, Variants};
use pack_core::{BitReader, Cause};

use super::{FileError, FileSchema, Value};

impl FileSchema {
    /// Reads one value from its plain bits, and takes the memory that it holds from `allocation`.
    pub(crate) fn read_value(
        &self,
        input: &mut BitReader<'_>,
        budget: &mut Budget,
        allocation: &mut usize,
    ) -> Result<Value, FileError> {
        let graph = self.graph();
        let mut builder = Builder { schema: self, allocation, open: Vec::new() };
        let opened = builder.open(Graph::ROOT).map_err(Into::into);
        opened
            .and_then(|()| graph.walk(Graph::ROOT, input, &mut builder, budget))
            .and_then(|()| Ok(builder.close()?))
            .map_err(|fault| FileError::stored(&fault, graph))
    }
}

struct Builder<'a> {
    schema: &'a FileSchema,
    allocation: &'a mut usize,
    /// The values that the walk is inside, outermost first.
    open: Vec<Unfinished>,
}

enum Unfinished {
    /// A leaf or an enum, once the walk has given it.
    Whole(Option<Value>),
    Text(Vec<u8>),
    Fields(Vec<(Arc<str>, Value)>),
    Elements(Vec<Value>),
    /// With a key whose value is still to come.
    Entries(Vec<(Value, Value)>, Option<Value>),
}

impl Builder<'_> {
    fn open(&mut self, node: NodeId) -> Result<(), Cause> {
        let schema = self.schema.type_schema();
        let node = schema.resolve(node).ok_or(Cause::TooDeep)?;
        let value = match schema[node] {
            Node::Struct(ref fields) => Unfinished::Fields(self.reserve(fields.len() as u64)?),
            Node::Array { len, .. } => self.elements(node, len)?,
            _ => Unfinished::Whole(None),
        };
        self.open.push(value);
        Ok(())
    }

    fn close(&mut self) -> Result<Value, Cause> {
        Ok(match self.open.pop().expect("a walk leaves only what it has entered") {
            Unfinished::Whole(value) => value.expect("a walk gives each leaf, tag and length"),
            Unfinished::Text(bytes) => {
                Value::String(String::from_utf8(bytes).map_err(|_| Cause::InvalidUtf8)?)
            }
            Unfinished::Fields(fields) => Value::Struct(fields),
            Unfinished::Elements(elements) => Value::List(elements),
            Unfinished::Entries(entries, _) => Value::Map(entries),
        })
    }

    fn innermost(&mut self) -> &mut Unfinished {
        self.open.last_mut().expect("the whole value is open")
    }

    fn elements(&mut self, node: NodeId, len: u64) -> Result<Unfinished, Cause> {
        let graph = self.schema.graph();
        if let Node::String { .. } = graph[node] {
            return self.reserve(len).map(Unfinished::Text);
        }
        // Elements that can't all be paid for are refused before any is made.
        let values = len.saturating_mul(graph.element_steps(node));
        if values > (*self.allocation / size_of::<Value>()) as u64 {
            return Err(Cause::AllocationLimit);
        }
        Ok(match graph[node] {
            Node::Map { .. } => Unfinished::Entries(self.reserve(len)?, None),
            _ => Unfinished::Elements(self.reserve(len)?),
        })
    }

    fn reserve<T>(&mut self, count: u64) -> Result<Vec<T>, Cause> {
        let count = usize::try_from(count).map_err(|_| Cause::AllocationLimit)?;
        let bytes = count.checked_mul(size_of::<T>()).filter(|&bytes| bytes <= isize::MAX as usize);
        let left = bytes.and_then(|bytes| self.allocation.checked_sub(bytes));
        *self.allocation = left.ok_or(Cause::AllocationLimit)?;
        Ok(Vec::with_capacity(count))
    }
}

impl Sink for Builder<'_> {
    fn leaf(&mut self, _: NodeId, leaf: &Leaf, codes: Codes) -> Result<(), Cause> {
        let mut components = leaf.components(codes).map(Value::from);
        *self.innermost() = match leaf.array_len() {
            Some(len) => {
                let mut axes = self.reserve(len as u64)?;
                axes.extend(components);
                Unfinished::Elements(axes)
            }
            None => Unfinished::Whole(components.next()),
        };
        Ok(())
    }

    fn variant(&mut self, node: NodeId, variants: &Variants, position: usize) -> Result<(), Cause> {
        // Its fields are put in once they are whole.
        *self.innermost() = Unfinished::Whole(Some(match variants.is_optional() {
            true => Value::Option(None),
            false => Value::Variant(self.schema.name(node, position), Box::default()),
        }));
        Ok(())
    }

    fn length(&mut self, node: NodeId, _: Length, len: u64) -> Result<(), Cause> {
        *self.innermost() = self.elements(node, len)?;
        Ok(())
    }

    fn byte(&mut self, _: NodeId, byte: u8) -> Result<(), Cause> {
        if let Unfinished::Text(bytes) = self.innermost() {
            bytes.push(byte);
        }
        Ok(())
    }

    fn enter(&mut self, parent: NodeId, step: u64) -> Result<(), Cause> {
        self.open(self.schema.graph()[parent].child(step).ok_or(Cause::InvalidCode)?)
    }

    fn leave(&mut self, parent: NodeId) -> Result<(), Cause> {
        let (child, schema) = (self.close()?, self.schema);
        match (self.innermost(), child) {
            (Unfinished::Fields(fields), child) => {
                fields.push((schema.name(parent, fields.len()), child));
            }
            (Unfinished::Elements(elements), child) => elements.push(child),
            (Unfinished::Entries(entries, pending), child) => match pending.take() {
                Some(key) => entries.push((key, child)),
                None => *pending = Some(child),
            },
            (Unfinished::Whole(Some(Value::Option(payload))), Value::Struct(mut fields)) => {
                *payload = fields.pop().map(|(_, value)| Box::new(value));
            }
            (Unfinished::Whole(Some(Value::Variant(_, own))), Value::Struct(fields)) => {
                *own = fields.into();
            }
            _ => unreachable!("only these have children"),
        }
        Ok(())
    }
}
