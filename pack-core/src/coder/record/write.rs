//! Writes a record's fields, whole or as changes.

use super::members::{Member, Record, Visit, VisitPairs, is_bare_tag};
use super::place::Place;
use crate::bits::Word;
use crate::coder::{Encoder, Flow, Sink, Stop, write_delta};
use crate::schema::{Schema, Shape};

/// Leaves it to the optimizer whether to inline.
#[inline]
pub(super) fn write_outlined<T: Record<A>, A, S: Sink>(value: &T, sink: &mut S) -> Flow {
    write_whole(value, sink)
}

#[inline(never)]
pub(super) fn same_outlined<C: Encoder<T>, T>(base: &T, value: &T, depth: u32) -> bool {
    C::same(base, value, depth)
}

/// The bits of the longest tag with one for each of its fields.
pub(super) const fn most_held_back(schema: &Schema) -> usize {
    match schema.shape {
        Shape::Struct(fields) => fields.len(),
        Shape::Enum { mut variants, .. } => {
            let mut most = 0;
            while let [variant, rest @ ..] = variants {
                let own = variant.tag_bits as usize + most_held_back(variant.fields);
                (most, variants) = (if own > most { own } else { most }, rest);
            }
            most
        }
        _ => 0,
    }
}

/// Writes `prefix` and a delta of each field of two values of one variant. Unless they are known to
/// have `changed`, it writes nothing until a field has, and tells whether one did.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn write_changes<T: Record<A>, A, S: Sink>(
    base: &T,
    value: &T,
    mut prefix: Word,
    changed: bool,
    sink: &mut S,
) -> Flow<bool> {
    let place = Place { variant: T::position(value), ..Place::new(T::SCHEMA) };
    if let Shape::Enum { variants, tagging, .. } = T::SCHEMA.shape {
        tagging.write(variants, place.variant, &mut prefix);
    }
    let is_long = const { most_held_back(T::SCHEMA) > 64 };
    let mut changing = Changing { sink, place, held_back: prefix, changed, is_long };
    if T::visit_pairs(base, value, &mut changing).is_err() {
        return Err(changing.place.blame(changing.sink));
    }
    if changing.changed && changing.held_back.count > 0 {
        changing.held_back.write(changing.sink);
    }
    Ok(changing.changed)
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn write_whole<T: Record<A>, A, S: Sink>(value: &T, sink: &mut S) -> Flow {
    let mut writing = Writing { sink, place: Place::new(T::SCHEMA) };
    // With no fields to write, there is no need to branch on the variant.
    let flow = if const { is_bare_tag(T::SCHEMA) } {
        writing.variant(T::position(value));
        Ok(())
    } else {
        T::visit(value, &mut writing)
    };
    writing.finish(flow)
}

/// As [`write_changes`], for a sink that is told of each field.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn write_observed_changes<T: Record<A>, A, S: Sink>(
    base: &T,
    value: &T,
    sink: &mut S,
) -> Flow {
    let mut writing = Writing { sink, place: Place::new(T::SCHEMA) };
    writing.variant(T::position(value));
    let flow = T::visit_pairs(base, value, &mut writing);
    writing.finish(flow)
}

struct Writing<'a, S> {
    sink: &'a mut S,
    place: Place,
}

impl<S: Sink> Writing<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(&mut self) {
        if S::OBSERVES {
            self.sink.enter(self.place.fields(), self.place.field);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leave(&mut self, flow: Flow) -> Flow {
        if S::OBSERVES { self.sink.leave(flow) } else { flow }?;
        self.place.field += 1;
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish(self, mut flow: Flow) -> Flow {
        if S::OBSERVES && self.place.is_enum() {
            flow = self.sink.leave(flow);
        }
        match flow {
            Ok(()) => Ok(()),
            Err(Stop) => Err(self.place.blame(self.sink)),
        }
    }
}

impl<S: Sink> Visit for Writing<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant(&mut self, position: usize) {
        let Shape::Enum { variants, tagging, .. } = self.place.record.shape else { return };
        tagging.write(variants, position, self.sink);
        self.place.variant = position;
        if S::OBSERVES {
            self.sink.enter(self.place.record, position);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<F: Member>(&mut self, value: &F::Value) -> Flow {
        self.enter();
        let flow = F::Codec::encode(value, self.sink);
        self.leave(flow)
    }
}

impl<S: Sink> VisitPairs for Writing<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<F: Member>(&mut self, base: &F::Value, value: &F::Value) -> Flow {
        self.enter();
        let flow = write_delta::<F::Codec, _, S>(base, value, self.sink);
        self.leave(flow)
    }
}

struct Changing<'a, S> {
    sink: &'a mut S,
    place: Place,
    /// What goes before the next field that has changed.
    held_back: Word,
    changed: bool,
    /// The unchanged fields in a row may be more than a word holds.
    is_long: bool,
}

impl<S: Sink> VisitPairs for Changing<'_, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<F: Member>(&mut self, base: &F::Value, value: &F::Value) -> Flow {
        if self.is_long && self.held_back.count == 64 {
            core::mem::replace(&mut self.held_back, Word::EMPTY).write(self.sink);
        }
        if F::Codec::encode_if_changed(base, value, self.held_back.then(true), self.sink)? {
            (self.held_back, self.changed) = (Word::EMPTY, true);
        } else {
            self.held_back = self.held_back.then(false);
        }
        self.place.field += 1;
        Ok(())
    }
}

pub(super) struct Comparing(pub u32);

impl VisitPairs for Comparing {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<F: Member>(&mut self, base: &F::Value, value: &F::Value) -> Flow {
        if F::Codec::same(base, value, self.0) { Ok(()) } else { Err(Stop) }
    }
}
