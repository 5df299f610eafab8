//! Directions and rotations, which cost more than all the rest of a record.
//!
//! Those of several records are queued by codec, and each queue is then coded in lanes by code that
//! all types share. The records take the results in the same order.

use core::marker::PhantomData;

use super::silent::Silent;
use crate::bits::WriteBits;
use crate::codec::specialized::{LeafCoder, family};
use crate::codec::{Form, Geometry, Leaf, Raw, each_axis};
use crate::coder::{Encoder, Flow, Sink};
use crate::schema::{Schema, Shape};

/// The values that all queues hold between them.
pub(super) const CAPACITY: usize = 64;
/// A record's further codecs are left to the scalar code.
const MAX_QUEUES: usize = 4;

/// A record's queues.
#[derive(Clone, Copy)]
pub(super) struct QueuePlan {
    geometries: [Option<&'static Geometry>; MAX_QUEUES],
    /// The most values that a record adds to each.
    pub counts: [usize; MAX_QUEUES],
    pub total: usize,
}

pub(super) struct QueuesOf<C, T>(PhantomData<(C, T)>);

impl<C: Encoder<T>, T> QueuesOf<C, T> {
    pub const PLAN: &'static QueuePlan = &QueuePlan::of(C::SCHEMA);
}

impl QueuePlan {
    const EMPTY: Self = Self { geometries: [None; _], counts: [0; _], total: 0 };

    pub const fn of(schema: &Schema) -> Self {
        let mut plan = Self::EMPTY;
        plan.add(schema, 1);
        plan
    }

    const fn add(&mut self, schema: &Schema, times: usize) {
        let mut i = 0;
        match schema.shape {
            _ if !schema.lossy => {}
            Shape::Leaf(leaf @ Leaf { form: Form::Geometry(geometry), .. })
                if leaf.family() == family::GEOMETRY && geometry.has_face() =>
            {
                while i < MAX_QUEUES
                    && matches!(self.geometries[i], Some(other) if !is_same(other, geometry))
                {
                    i += 1;
                }
                if i < MAX_QUEUES {
                    self.geometries[i] = Some(geometry);
                    self.counts[i] = self.counts[i].saturating_add(times);
                    self.total = self.total.saturating_add(times);
                }
            }
            Shape::Struct(fields) => {
                while i < fields.len() {
                    self.add(fields[i].schema, times);
                    i += 1;
                }
            }
            Shape::Enum { variants, .. } => {
                while i < variants.len() {
                    self.add(variants[i].fields, times);
                    i += 1;
                }
            }
            Shape::Array { len, element } => self.add(element, times.saturating_mul(len)),
            _ => {}
        }
    }

    /// The queue for a codec of f32 values, if it has one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn queue_of(&self, geometry: &Geometry) -> Option<usize> {
        each_axis!(i in MAX_QUEUES => if let Some(own) = self.geometries[i] && is_same(own, geometry) {
            return Some(i);
        });
        None
    }

    /// The records that fill the queues.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn records(&self) -> usize {
        match CAPACITY.checked_div(self.total) {
            Some(records @ 8..) => records / 8 * 8,
            Some(records) => records,
            None => usize::MAX,
        }
    }

    /// Where each queue starts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn start(&'static self) -> Cursors {
        let (mut next, records) = ([0; MAX_QUEUES], self.records().min(CAPACITY));
        each_axis!(i in MAX_QUEUES - 1 => next[(i + 1) % MAX_QUEUES] = next[i] + records * self.counts[i]);
        Cursors { plan: self, next }
    }
}

/// Only lattices have further parameters.
#[cfg_attr(not(debug_assertions), inline(always))]
const fn is_same(a: &Geometry, b: &Geometry) -> bool {
    a.kind() as u8 == b.kind() as u8 && a.bits() == b.bits()
}

/// A place in each queue.
#[derive(Clone, Copy)]
pub(super) struct Cursors {
    plan: &'static QueuePlan,
    pub next: [usize; MAX_QUEUES],
}

impl Cursors {
    /// The place of the next value of a codec, if it has a queue.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn advance(&mut self, geometry: &Geometry) -> Option<usize> {
        let (queue, mut place) = (self.plan.queue_of(geometry)?, 0);
        // An index that is not yet a constant would keep the whole sink or source in memory.
        each_axis!(i in MAX_QUEUES => if i == queue {
            place = self.next[i] % CAPACITY;
            self.next[i] += 1;
        });
        Some(place)
    }
}

#[repr(align(32))]
pub(super) struct Queues {
    pub values: [[f32; 4]; CAPACITY],
    pub indices: [u64; CAPACITY],
}

impl Queues {
    pub const EMPTY: Self = Self { values: [[0.0; 4]; _], indices: [0; _] };

    /// Finds the indices for up to [`QueuePlan::records`] records. Returns whether all have one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn quantize<C: Encoder<T>, T>(&mut self, records: &[T]) -> bool {
        let (plan, mut fault) = (QueuesOf::<C, T>::PLAN, None);
        let mut sink =
            Silent::new(Enqueue { values: &mut self.values, cursors: plan.start() }, &mut fault);
        for record in records {
            if C::encode(record, &mut sink).is_err() {
                return false;
            }
        }
        let ends = sink.bits.cursors.next;
        self.each(plan, ends, |geometry, values, indices| geometry.indices_of(values, indices))
    }

    /// Finds the values for the indices of so many records, each with all of its leaves. Returns
    /// whether all name a point.
    pub fn dequantize(&mut self, plan: &'static QueuePlan, records: usize) -> bool {
        let starts = plan.start().next;
        let ends = core::array::from_fn(|i| starts[i] + records * plan.counts[i]);
        self.each(plan, ends, |geometry, values, indices| geometry.values_at(indices, values))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn each(
        &mut self,
        plan: &'static QueuePlan,
        ends: [usize; MAX_QUEUES],
        code: impl Fn(&Geometry, &mut [[f32; 4]], &mut [u64]) -> bool,
    ) -> bool {
        let starts = plan.start().next;
        each_axis!(i in MAX_QUEUES => if let Some(geometry) = plan.geometries[i]
            && ends[i] > starts[i]
            && !code(geometry, &mut self.values[starts[i]..ends[i]], &mut self.indices[starts[i]..ends[i]])
        {
            return false;
        });
        true
    }

    /// What a sink answers for the next geometry leaf, after [`quantize`](Self::quantize).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn index_of(
        &self,
        cursors: &mut Cursors,
        geometry: &Geometry,
        value: &[f32; 4],
    ) -> Option<u64> {
        match cursors.advance(geometry) {
            Some(place) => Some(self.indices[place]),
            None => geometry.index_of(value),
        }
    }
}

/// A sink that queues geometry, and passes over all else.
struct Enqueue<'a> {
    values: &'a mut [[f32; 4]; CAPACITY],
    cursors: Cursors,
}

impl WriteBits for Enqueue<'_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&mut self, _: u64, _: u32) {}
}

impl Sink for Silent<'_, Enqueue<'_>> {
    const INLINES: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn leaf<K: LeafCoder>(&mut self, _: &'static Leaf, _: Raw) -> Flow {
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn optional_leaf<K: LeafCoder>(&mut self, _: &'static Leaf, _: bool, _: Raw) -> Flow {
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn index_of(&mut self, geometry: &Geometry, value: &[f32; 4]) -> Option<u64> {
        if let Some(place) = self.bits.cursors.advance(geometry) {
            self.bits.values[place] = *value;
        }
        Some(0)
    }
}
