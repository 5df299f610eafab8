//! Where each of a record's numbers lies, worked out from its schema at compile time.

use core::marker::PhantomData;

use super::stream::{MAX_WORDS, Shuffles};
use super::support::{has_lanes, has_shifted_form, has_unchecked_offsets};
use crate::batch::group::LANES;
use crate::batch::queues::{CAPACITY, QueuePlan};
use crate::codec::specialized::family;
use crate::codec::{Form, Leaf, Scalar, ScalarCodec};
use crate::coder::Encoder;
use crate::schema::{Schema, Shape};

/// A larger record gains little, and its own arrays are batched in its stead.
pub(super) const MAX_SLOTS: usize = 64;
pub(super) const MAX_CELLS: usize = 64;
/// Eight decoded records sit on the stack, skipped fields and all.
const MAX_SIZE: usize = 1024;

/// A number that is quantized in lanes. The bits between slots come from the scalar code.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub scalar: &'static Scalar,
    /// Its first bit on the wire.
    pub offset: usize,
    /// Its first bit in the record's image.
    pub place: usize,
}

impl Slot {
    /// Its bits in memory.
    #[inline]
    pub const fn size(&self) -> u32 {
        self.scalar.primitive.bits().next_multiple_of(8)
    }
}

/// A geometry leaf that goes through a queue.
#[derive(Clone, Copy)]
pub(super) struct Queued {
    pub queue: usize,
    /// Its first bit on the wire.
    pub offset: usize,
    pub bits: u32,
}

/// The queues hold at least a group.
const MAX_QUEUED: usize = CAPACITY / LANES;

pub(super) struct RecordLayout {
    pub bits: usize,
    pub slots: [Slot; MAX_SLOTS],
    pub count: usize,
    pub queued: [Queued; MAX_QUEUED],
    queued_count: usize,
    pub cells: usize,
    pub has_angles: bool,
    /// The record is one narrow number, of which two fit in a lane.
    pub pairs: bool,
    /// The record is one float that can be dequantized with no shift.
    pub scales: bool,
}

pub(super) struct BatchPlan<C, T>(PhantomData<(C, T)>);

impl<C: Encoder<T>, T> BatchPlan<C, T> {
    pub const LAYOUT: &'static RecordLayout = &RecordLayout::of(C::SCHEMA, size_of::<T>());
    pub const BITS: usize = Self::LAYOUT.bits;
    pub const SLOTS: usize = Self::LAYOUT.count;
    pub const SHUFFLES: &'static Shuffles = &Shuffles::new(Self::BITS);
    pub const PAIR_SHUFFLES: &'static Shuffles = &Shuffles::new(2 * Self::BITS);
}

/// Whether runs of `T` can be batched.
pub(in crate::batch) const fn suits<C: Encoder<T>, T>() -> bool {
    BatchPlan::<C, T>::LAYOUT.in_lanes() > 0
}

impl RecordLayout {
    const NONE: Self = {
        let slot = Slot { offset: 0, place: 0, scalar: &Leaf::UNUSED.scalars()[0] };
        Self {
            bits: 0,
            slots: [slot; MAX_SLOTS],
            count: 0,
            queued: [Queued { queue: 0, offset: 0, bits: 0 }; MAX_QUEUED],
            queued_count: 0,
            cells: 0,
            has_angles: false,
            pairs: false,
            scales: false,
        }
    };

    const fn of(schema: &Schema, size: usize) -> Self {
        let mut layout = Self::NONE;
        let small = matches!(schema.fixed_bits(), Some(bits) if bits <= 32 * MAX_WORDS as u64);
        if !small || size > MAX_SIZE {
            return Self::NONE;
        }
        let queues = QueuePlan::of(schema);
        if !(queues.total <= MAX_QUEUED && layout.add(schema, &queues) && layout.place_slots()) {
            return Self::NONE;
        }
        let scalar = layout.slots[0].scalar;
        if layout.count == 1 && layout.bits == scalar.domain.bits() as usize {
            layout.pairs = matches!(layout.bits, 4..=14) && has_unchecked_offsets(scalar);
            layout.scales = has_shifted_form(scalar);
        }
        layout
    }

    /// The numbers and the geometry leaves that are quantized in lanes.
    const fn in_lanes(&self) -> usize {
        self.count + self.queued_count
    }

    /// Whether the image fits.
    const fn place_slots(&mut self) -> bool {
        let (mut place, mut size) = (0, 64);
        while size >= 8 {
            let mut i = 0;
            while i < self.count {
                if self.slots[i].size() == size {
                    self.slots[i].place = place;
                    place += size as usize;
                }
                i += 1;
            }
            size /= 2;
        }
        self.cells = place.div_ceil(32);
        self.cells <= MAX_CELLS
    }

    /// Whether every value of this fixed-size part has the same slots, and they fit.
    const fn add(&mut self, schema: &Schema, queues: &QueuePlan) -> bool {
        let (Some(bits), start) = (schema.fixed_bits(), self.bits) else { return false };
        let mut i = 0;
        match schema.shape {
            Shape::Leaf(leaf) if has_lanes(leaf) => {
                while i < leaf.arity() && self.count < MAX_SLOTS {
                    let scalar = &leaf.scalars()[i];
                    self.slots[self.count] = Slot { scalar, offset: self.bits, place: 0 };
                    self.has_angles |= matches!(scalar.codec, ScalarCodec::Wrap { .. });
                    self.count += 1;
                    self.bits += scalar.domain.bits() as usize;
                    i += 1;
                }
                i == leaf.arity()
            }
            Shape::Leaf(leaf) => {
                if let Form::Geometry(geometry) = &leaf.form
                    && leaf.family() == family::GEOMETRY
                    && let Some(queue) = queues.queue_of(geometry)
                {
                    self.queued[self.queued_count] =
                        Queued { queue, offset: self.bits, bits: bits as u32 };
                    self.queued_count += 1;
                }
                self.bits += bits as usize;
                true
            }
            Shape::Struct(fields) => {
                while i < fields.len() && self.add(fields[i].schema, queues) {
                    i += 1;
                }
                i == fields.len()
            }
            Shape::Array { len, element } if len <= MAX_SLOTS => {
                while i < len && self.add(element, queues) {
                    i += 1;
                }
                i == len
            }
            Shape::Enum { variants, .. } => {
                let count = self.in_lanes();
                while i < variants.len()
                    && self.add(variants[i].fields, queues)
                    && self.in_lanes() == count
                {
                    i += 1;
                }
                self.bits = start + bits as usize;
                i == variants.len()
            }
            _ => false,
        }
    }
}
