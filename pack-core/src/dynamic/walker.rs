//! The entry points for values without their Rust type.

use alloc::{string::String, vec::Vec};
use core::fmt;

use super::TypeSchema;
use super::baseline::Baseline;
use super::canonical::Canonical;
use super::part::Part;
use super::read_delta::DeltaReader;
use super::write_delta::DeltaWriter;
use crate::tables::Kind;
use crate::walk::{Budget, CodeWriter, Fault, Graph, Printable, Sink, Source};
use crate::{BitReader, BitWriter, Cause, Limits};

/// Reads and writes messages and deltas by a [`TypeSchema`], in the very bytes of its Rust type.
///
/// All but [`walk`](Self::walk) hold the value in memory, and check it whole before they give any
/// of it to a sink. What is decoded may be hostile, and each of its parts counts eight bytes
/// against the allocation limit. What is encoded, and a baseline, are the caller's own, so only
/// their depth is limited.
///
/// ```
/// use pack_core::dynamic::Walker;
/// use pack_core::{BitReader, TypeSchema};
///
/// let (old, new) = (vec![1u8, 2], vec![1u8, 2, 3]);
/// let messages = [pack_core::encode(&old)?, pack_core::encode(&new)?];
///
/// let schema = TypeSchema::of::<Vec<u8>>();
/// let [mut baseline, mut value] = [0, 1].map(|i| BitReader::new(&messages[i]));
/// let delta = Walker::new(&schema).encode_delta(&mut baseline, &mut value)?;
/// assert_eq!(delta, pack_core::encode_delta(&old, &new)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Walker<'a> {
    schema: &'a TypeSchema,
    limits: Limits,
}

/// Why a walk stopped, and in which field.
#[derive(Clone, Debug, PartialEq)]
pub struct WalkError {
    path: String,
    cause: Cause,
}

impl<'a> Walker<'a> {
    /// A walker under the default [`Limits`].
    pub fn new(schema: &'a TypeSchema) -> Self {
        Self::with_limits(schema, Limits::new())
    }

    /// A walker under these limits.
    pub fn with_limits(schema: &'a TypeSchema, limits: Limits) -> Self {
        Self { schema, limits }
    }

    /// Passes one value straight from `source` to `sink`, and holds none of it.
    ///
    /// It checks each code, tag and length. It doesn't sort entries, look for repeated keys, or
    /// check that strings are UTF-8.
    ///
    /// # Errors
    /// Those of the source and the sink; if a part is invalid; or if the value is too deep, or has
    /// over a million parts and four for each byte of the allocation limit.
    pub fn walk(&self, source: &mut impl Source, sink: &mut impl Sink) -> Result<(), WalkError> {
        let mut budget = Budget::new(self.limits, 0);
        self.report(|| self.schema.graph.walk(Graph::ROOT, source, sink, &mut budget))
    }

    /// As [`encode`](crate::encode).
    ///
    /// # Errors
    /// Those of the source, or if the value is invalid or too deep.
    pub fn encode(&self, value: &mut impl Source) -> Result<Vec<u8>, WalkError> {
        self.report(|| {
            let value = self.gather(value, self.own_budget())?;
            written(|out| self.root(&value).write(out))
        })
    }

    /// As [`decode`](crate::decode).
    ///
    /// # Errors
    /// Those of the sink, or if the bytes are invalid or over the limits.
    pub fn decode(&self, bytes: &[u8], sink: &mut impl Sink) -> Result<(), WalkError> {
        self.report(|| {
            let mut input = BitReader::new(bytes);
            let value = self.gather(&mut input, self.budget_for(bytes))?;
            input.finish().map_err(|error| error.cause())?;
            self.root(&value).write(sink)
        })
    }

    /// As [`bulk::decode`](crate::bulk::decode).
    ///
    /// # Errors
    /// As for [`decode`](Self::decode), or if the value has over 32,768 columns.
    pub fn decode_bulk(&self, bytes: &[u8], sink: &mut impl Sink) -> Result<(), WalkError> {
        match self.report(|| Ok(Kind::split(bytes)?))? {
            (Kind::Message, message) => self.decode(message, sink),
            (Kind::Tables, tables) => self.report(|| {
                let budget =
                    Self { limits: self.limits.for_bulk(bytes.len()), ..*self }.budget_for(bytes);
                let codes = super::bulk::read(&self.schema.graph, tables, budget)?;
                self.root(&self.canonical(true).of(self.root(&codes))?).write(sink)
            }),
        }
    }

    /// As [`encode_delta`](crate::encode_delta). For a leaf of the baseline that can't be encoded,
    /// return the error of [`Leaf::codes`](super::Leaf::codes): the delta then holds it whole.
    ///
    /// # Errors
    /// As for [`encode`](Self::encode).
    pub fn encode_delta(
        &self,
        baseline: &mut impl Source,
        value: &mut impl Source,
    ) -> Result<Vec<u8>, WalkError> {
        self.report(|| {
            let (base, value) = (self.baseline(baseline)?, self.gather(value, self.own_budget())?);
            let (schema, base, value) = (self.schema, self.root(&base), self.root(&value));
            written(|out| DeltaWriter { schema, out }.delta(base, value))
        })
    }

    /// As [`decode_delta`](crate::decode_delta).
    ///
    /// # Errors
    /// As for [`decode`](Self::decode), if the delta does not suit the baseline, or if it leaves a
    /// part of it that can't be encoded.
    pub fn decode_delta(
        &self,
        baseline: &mut impl Source,
        delta: &[u8],
        sink: &mut impl Sink,
    ) -> Result<(), WalkError> {
        self.report(|| {
            let value = self.apply(&self.baseline(baseline)?, delta)?;
            self.root(&value).write(sink)
        })
    }

    fn apply(&self, base: &[i64], delta: &[u8]) -> Result<Vec<i64>, Fault> {
        let (canonical, mut input) = (self.canonical(true), BitReader::new(delta));
        let (budget, mut value) = (self.budget_for(delta), Vec::new());
        DeltaReader { canonical, input: &mut input, budget }.delta(self.root(base), &mut value)?;
        input.finish().map_err(|error| error.cause())?;
        // What the delta left unchanged may be a part of the baseline that can't be encoded.
        self.root(&value).write(&mut BitWriter::new(&mut []))?;
        canonical.of(self.root(&value))
    }

    /// The canonical codes of a valid value.
    fn gather(&self, source: &mut impl Source, mut budget: Budget) -> Result<Vec<i64>, Fault> {
        let mut codes = Vec::new();
        self.schema.graph.walk(Graph::ROOT, source, &mut CodeWriter(&mut codes), &mut budget)?;
        self.canonical(true).of(self.root(&codes))
    }

    fn baseline(&self, source: &mut impl Source) -> Result<Vec<i64>, Fault> {
        let mut baseline = Baseline { source, codes: Vec::new() };
        self.schema.graph.visit(Graph::ROOT, &mut baseline, &mut self.own_budget())?;
        self.canonical(false).of(self.root(&baseline.codes))
    }

    fn canonical(&self, checks: bool) -> Canonical<'a> {
        Canonical { schema: self.schema, checks }
    }

    fn root<'b>(&'b self, codes: &'b [i64]) -> Part<'b> {
        Part { graph: &self.schema.graph, id: Graph::ROOT, codes }
    }

    fn own_budget(&self) -> Budget {
        Budget::new(self.limits, 0).with_steps(u64::MAX)
    }

    fn budget_for(&self, input: &[u8]) -> Budget {
        let parts = self.limits.allocation_for(input.len()) / size_of::<i64>();
        Budget::new(self.limits, 0).with_steps(parts as u64)
    }

    fn report<T>(&self, run: impl FnOnce() -> Result<T, Fault>) -> Result<T, WalkError> {
        run().map_err(|fault| WalkError {
            path: fault.path(&self.schema.graph),
            cause: *fault.cause(),
        })
    }
}

fn written(write: impl FnOnce(&mut BitWriter<'_>) -> Result<(), Fault>) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    let mut out = BitWriter::growing(&mut bytes);
    write(&mut out)?;
    out.finish().map_err(|error| error.cause())?;
    Ok(bytes)
}

impl WalkError {
    /// What went wrong.
    pub fn cause(&self) -> Cause {
        self.cause
    }

    /// The field, such as `players[3].position`; empty for the value as a whole. Its names come
    /// from the schema, unescaped.
    pub fn path(&self) -> &str {
        &self.path
    }
}

impl fmt::Display for WalkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "`{}`: ", Printable(&self.path))?;
        }
        self.cause.fmt(f)
    }
}

impl core::error::Error for WalkError {}
