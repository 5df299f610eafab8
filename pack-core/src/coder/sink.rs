//! Where encoders put their codes.

use super::Encoder;
use crate::bits::WriteBits;
use crate::codec::{Leaf, Raw};
use crate::schema::Schema;
use crate::{BitWriter, Cause, Error};

/// Says that the sink or source now holds an error. It is kept there so that results stay in
/// registers.
#[derive(Debug)]
pub struct Stop;

/// The result of one step of encoding or decoding.
pub type Flow<T = ()> = Result<T, Stop>;

/// The result of steps that all succeeded, or didn't.
#[inline]
pub const fn flow(succeeded: bool) -> Flow {
    if succeeded { Ok(()) } else { Err(Stop) }
}

/// What sinks and sources share.
pub trait Faults {
    /// Where the error goes.
    fn fault(&mut self) -> &mut Option<Error>;

    /// The number of recursive fields that may still be entered.
    fn depth(&mut self) -> &mut u32;

    /// Whether errors go unrecorded, since the caller will run again to learn them.
    #[inline]
    fn is_silent(&self) -> bool {
        false
    }

    /// Records an error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fail(&mut self, cause: Cause) -> Stop {
        if self.is_silent() { Stop } else { record(self.fault(), cause) }
    }

    /// Records the error of a result, if it has one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn check<T>(&mut self, result: Result<T, Cause>) -> Flow<T> {
        match result {
            Ok(value) => Ok(value),
            Err(cause) => Err(self.fail(cause)),
        }
    }

    /// Notes that the error lies in child number `step` of a `parent`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn within(&mut self, parent: &'static Schema, step: usize) -> Stop {
        if self.is_silent() { Stop } else { locate(self.fault(), parent, step) }
    }
}

// These take the error alone: if they saw the writer, it would have to live in memory.

#[cold]
#[inline(never)]
fn record(fault: &mut Option<Error>, cause: Cause) -> Stop {
    *fault = Some(cause.into());
    Stop
}

#[cold]
#[inline(never)]
fn locate(fault: &mut Option<Error>, parent: &'static Schema, step: usize) -> Stop {
    if let Some(error) = fault {
        error.within(parent, step);
    }
    Stop
}

/// The error that a [`Stop`] stood for.
#[inline]
pub(crate) fn stopped(fault: Option<Error>) -> Error {
    fault.unwrap_or(Error::new(Cause::InvalidCode))
}

/// Takes the leaves and the structure of a value.
pub trait Sink: WriteBits + Faults {
    /// Whether to call the methods that only watch.
    const OBSERVES: bool = false;
    /// Whether leaves that have a SIMD form go to [`gather`](Self::gather).
    const GATHERS: bool = false;

    /// Takes a leaf that will be quantized beside those of other records.
    fn gather(&mut self, _leaf: &'static Leaf, _raw: Raw) {}

    /// Takes as many of the first values of a run as SIMD can, and returns their number.
    #[inline]
    fn batch<C: Encoder<T>, T>(&mut self, _values: &[T]) -> usize {
        0
    }

    /// Takes a whole leaf.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leaf(&mut self, leaf: &'static Leaf, raw: Raw) -> Flow
    where
        Self: Sized,
    {
        if Self::OBSERVES {
            self.saw(leaf, raw);
        }
        let codes = self.check(leaf.quantize(raw))?;
        leaf.write(codes, self);
        Ok(())
    }

    /// Takes the bit that tells whether a value differs from its baseline.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn changed(&mut self, changed: bool) {
        self.put(changed.into(), 1);
        if Self::OBSERVES {
            self.compared(changed);
        }
    }

    /// Takes the bytes of a string.
    fn bytes(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.put(byte.into(), 8));
    }

    /// Watches a field, variant or element begin.
    fn enter(&mut self, _parent: &'static Schema, _step: usize) {}

    /// Watches it end, and may forgive its error.
    fn leave(&mut self, flow: Flow) -> Flow {
        flow
    }

    /// Watches a leaf that is about to be written.
    fn saw(&mut self, _leaf: &'static Leaf, _raw: Raw) {}

    /// Watches the baseline of the leaf that comes next.
    fn saw_baseline(&mut self, _raw: Raw) {}

    /// Watches the outcome of a comparison with the baseline.
    fn compared(&mut self, _changed: bool) {}

    /// Encodes child number `step` of a `parent`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn child(
        &mut self,
        parent: &'static Schema,
        step: usize,
        encode: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        if Self::OBSERVES {
            self.enter(parent, step);
        }
        let flow = encode(self);
        match if Self::OBSERVES { self.leave(flow) } else { flow } {
            Ok(()) => Ok(()),
            Err(Stop) => Err(self.within(parent, step)),
        }
    }
}

/// The sink that writes bits.
#[derive(Debug)]
pub struct Output<'a, 'f> {
    pub(crate) writer: BitWriter<'a>,
    fault: &'f mut Option<Error>,
    depth: u32,
    silent: bool,
}

impl<'a, 'f> Output<'a, 'f> {
    #[inline]
    pub(crate) fn new(writer: BitWriter<'a>, fault: &'f mut Option<Error>, depth: u32) -> Self {
        Self { writer, fault, depth, silent: false }
    }

    #[inline]
    pub(crate) fn silenced(self) -> Self {
        Self { silent: true, ..self }
    }
}

impl WriteBits for Output<'_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&mut self, value: u64, count: u32) {
        self.writer.put(value, count);
    }
}

impl Faults for Output<'_, '_> {
    #[inline]
    fn is_silent(&self) -> bool {
        self.silent
    }

    #[inline]
    fn fault(&mut self) -> &mut Option<Error> {
        self.fault
    }

    #[inline]
    fn depth(&mut self) -> &mut u32 {
        &mut self.depth
    }
}

impl Sink for Output<'_, '_> {
    #[cfg(feature = "simd")]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn batch<C: Encoder<T>, T>(&mut self, values: &[T]) -> usize {
        use crate::batch::{encode, suits};
        if const { suits::<C, T>() } { encode::<C, T>(values, &mut self.writer) } else { 0 }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bytes(&mut self, bytes: &[u8]) {
        self.writer.write_bytes(bytes);
    }
}
