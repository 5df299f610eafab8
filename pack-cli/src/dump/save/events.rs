//! Turns a walk through a save into the nested parts that the outputs are made of.

use anyhow::Result;
use pack_core::dynamic::{Codes, Leaf, Length, Node, NodeId, Sink, Variants, Walker};
use pack_core::{BitReader, Cause, Limits, TypeSchema};
use pack_stream::{DynamicSave, Value};

/// The way from a value to one of its parts.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// With whether it is the first, and whether the last.
    Field(&'a str, [bool; 2]),
    /// With whether it is the last.
    Element(u64, bool),
    /// A map's key, at an even step, or its value; with whether it is the last.
    Entry(u64, bool),
    Variant(&'a str),
    /// What `Some` holds, if that is another `Option`.
    InnerOption,
    /// A step that shows in no output.
    Hidden,
}

/// A form of output.
pub trait Output {
    /// A leaf, a string, or anything that is empty.
    fn value(&mut self, value: &Value) -> Result<()>;
    fn enter(&mut self, step: Step<'_>) -> Result<()>;
    fn leave(&mut self, step: Step<'_>) -> Result<()>;
}

pub fn write(save: &DynamicSave, output: &mut impl Output) -> Result<()> {
    let (message, schema) = (save.message()?, save.schema().type_schema());
    let mut events = Events { schema, output, open: Vec::new(), text: Vec::new(), error: None };
    events.begin(TypeSchema::ROOT, Step::Hidden)?;
    // The save's own limits have already been kept to.
    let walker = Walker::with_limits(schema, Limits::new().max_allocation(usize::MAX));
    let walked = walker.walk(&mut BitReader::new(&message), &mut events);
    events.error.map_or(walked.map_err(Into::into), Err)
}

struct Events<'a, O> {
    schema: &'a TypeSchema,
    output: &'a mut O,
    /// The values that the walk is inside, outermost first.
    open: Vec<Open<'a>>,
    /// The string so far.
    text: Vec<u8>,
    /// Why the output failed.
    error: Option<anyhow::Error>,
}

struct Open<'a> {
    step: Step<'a>,
    len: u64,
    /// It is a variant of `Option`, whose field has no name.
    is_option: bool,
}

impl<'a, O: Output> Events<'a, O> {
    fn begin(&mut self, node: NodeId, step: Step<'a>) -> Result<()> {
        self.output.enter(step)?;
        self.open.push(Open { step, len: 0, is_option: false });
        match self.resolved(node) {
            Node::Struct(fields) if fields.is_empty() => self.output.value(&Value::Struct(vec![])),
            &Node::Array { len, .. } => self.set_len(len, Value::List(Vec::new())),
            _ => Ok(()),
        }
    }

    fn set_len(&mut self, len: u64, empty: Value) -> Result<()> {
        self.open.last_mut().expect("the whole value is open").len = len;
        if len == 0 { self.output.value(&empty) } else { Ok(()) }
    }

    fn len(&self) -> u64 {
        self.open.last().map_or(0, |open| open.len)
    }

    fn resolved(&self, node: NodeId) -> &'a Node {
        &self.schema[self.schema.resolve(node).unwrap_or(node)]
    }

    fn enter_child(&mut self, parent: NodeId, step: u64) -> Result<()> {
        let schema = self.schema;
        let child = schema[parent].child(step).expect("a walk enters only children");
        let step = match &schema[parent] {
            Node::Enum(variants) => return self.enter_variant(variants, step as usize),
            Node::Struct(_) if self.open.last().is_some_and(|open| open.is_option) => {
                match self.resolved(child) {
                    Node::Enum(inner) if inner.is_optional() => Step::InnerOption,
                    _ => Step::Hidden,
                }
            }
            Node::Struct(fields) => {
                let step = step as usize;
                Step::Field(&fields[step].name, [step == 0, step + 1 == fields.len()])
            }
            Node::Map { .. } => Step::Entry(step, step + 1 == 2 * self.len()),
            _ => Step::Element(step, step + 1 == self.len()),
        };
        self.begin(child, step)
    }

    fn enter_variant(&mut self, variants: &'a Variants, position: usize) -> Result<()> {
        let variant = &variants[position];
        let is_option = variants.is_optional();
        match (is_option, self.schema.fields(variant.fields)) {
            (false, [_, ..]) => return self.begin(variant.fields, Step::Variant(&variant.name)),
            (false, []) => self.output.value(&Value::String(variant.name.clone()))?,
            (true, []) => self.output.value(&Value::Option(None))?,
            (true, [_, ..]) => {}
        }
        self.open.push(Open { step: Step::Hidden, len: 0, is_option });
        self.output.enter(Step::Hidden)
    }

    /// Keeps the output's error, for which a walk has no room.
    fn attempt(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<(), Cause> {
        write(self).map_err(|error| {
            self.error = Some(error);
            Cause::Custom("the output failed")
        })
    }
}

impl<O: Output> Sink for Events<'_, O> {
    fn leaf(&mut self, _: NodeId, leaf: &Leaf, codes: Codes) -> Result<(), Cause> {
        let mut components = leaf.components(codes).map(Value::from);
        let value = match leaf.array_len() {
            Some(_) => Value::List(components.collect()),
            None => components.next().expect("a leaf has a component"),
        };
        self.attempt(|events| events.output.value(&value))
    }

    fn variant(&mut self, _: NodeId, _: &Variants, _: usize) -> Result<(), Cause> {
        Ok(())
    }

    fn length(&mut self, node: NodeId, _: Length, len: u64) -> Result<(), Cause> {
        let empty = match self.schema[node] {
            Node::String { .. } => Value::String(String::new()),
            _ => Value::List(Vec::new()),
        };
        self.attempt(|events| events.set_len(len, empty))
    }

    fn byte(&mut self, _: NodeId, byte: u8) -> Result<(), Cause> {
        self.text.push(byte);
        if (self.text.len() as u64) < self.len() {
            return Ok(());
        }
        let text = String::from_utf8(std::mem::take(&mut self.text));
        let text = Value::String(text.map_err(|_| Cause::InvalidUtf8)?);
        self.attempt(|events| events.output.value(&text))
    }

    fn enter(&mut self, parent: NodeId, step: u64) -> Result<(), Cause> {
        self.attempt(|events| events.enter_child(parent, step))
    }

    fn leave(&mut self, _: NodeId) -> Result<(), Cause> {
        let Open { step, .. } = self.open.pop().expect("a walk leaves only what it has entered");
        self.attempt(|events| events.output.leave(step))
    }
}
