//! Where encoders put their codes.

use super::Encoder;
use crate::bits::{Word, WriteBits};
use crate::codec::specialized::{Geometric, LeafCoder};
use crate::codec::{Geometry, Leaf, Raw};
use crate::schema::Schema;
use crate::{Cause, Error};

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

    /// Records why a value has no codes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn refuse(&mut self, leaf: &Leaf, [a, b, c, d]: Raw) -> Stop {
        if self.is_silent() { Stop } else { record_refusal(self.fault(), leaf, a, b, c, d) }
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

/// The raw words come one by one, and so in registers.
#[cold]
#[inline(never)]
fn record_refusal(fault: &mut Option<Error>, leaf: &Leaf, a: u64, b: u64, c: u64, d: u64) -> Stop {
    record(fault, leaf.quantize([a, b, c, d]).err().unwrap_or(Cause::InvalidCode))
}

#[cold]
#[inline(never)]
fn record_refused_vector(fault: &mut Option<Error>, leaf: &Leaf, value: &[f32; 4]) -> Stop {
    let [a, b, c, d] = Geometric::raw(*value);
    record_refusal(fault, leaf, a, b, c, d)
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
pub trait Sink: WriteBits + Faults + Sized {
    /// Whether to call the methods that only watch.
    const OBSERVES: bool = false;
    /// Whether leaves that have a SIMD form go to [`gather`](Self::gather).
    const GATHERS: bool = false;
    /// Whether it stays in registers, and so must have strings and lists inlined.
    const INLINES: bool = false;

    /// Takes a leaf that will be quantized beside those of other records.
    fn gather(&mut self, _leaf: &'static Leaf, _raw: Raw) {}

    /// Takes as many of the first values of a run as it can at once, and returns their number.
    #[inline]
    fn batch<C: Encoder<T>, T>(&mut self, _values: &[T]) -> usize {
        0
    }

    /// Takes a whole leaf.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leaf<K: LeafCoder>(&mut self, leaf: &'static Leaf, raw: Raw) -> Flow {
        if Self::OBSERVES {
            self.saw(leaf, raw);
        }
        let (codes, valid) = K::quantize(leaf, raw);
        if !valid {
            return Err(self.refuse(leaf, raw));
        }
        K::write(leaf, codes, self);
        Ok(())
    }

    /// Takes the tag of an `Option`, and the leaf too if it is `present`. Both fit in a word.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn optional_leaf<K: LeafCoder>(
        &mut self,
        leaf: &'static Leaf,
        present: bool,
        raw: Raw,
    ) -> Flow {
        let ((codes, valid), mut word) = (K::quantize(leaf, raw), Word::ONE);
        // The optimizer can't see through a table, and would turn plain logic into branches.
        let kept = const { &[0, u64::MAX] }[usize::from(present)];
        if u64::from(!valid) & kept != 0 {
            return Err(self.refuse(leaf, raw));
        }
        K::write(leaf, codes, &mut word);
        self.put_up_to(word.bits & kept, 1 + ((word.count - 1) & kept as u32), word.count);
        Ok(())
    }

    /// Takes a whole leaf of f32 geometry.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn geometry(&mut self, leaf: &'static Leaf, value: &[f32; 4]) -> Flow {
        if Self::OBSERVES {
            self.saw(leaf, Geometric::raw(*value));
        }
        let geometry = Geometric::of(leaf);
        match self.index_of(geometry, value) {
            Some(index) => self.put(index, geometry.bits()),
            None if self.is_silent() => return Err(Stop),
            None => return Err(record_refused_vector(self.fault(), leaf, value)),
        }
        Ok(())
    }

    /// The index of the geometry leaf that comes next, if it has one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn index_of(&mut self, geometry: &Geometry, value: &[f32; 4]) -> Option<u64> {
        geometry.index_of(value)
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
