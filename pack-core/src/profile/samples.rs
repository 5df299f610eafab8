//! What is kept of the values of one leaf: enough to price other codecs for them.

use crate::BitWriter;
use crate::bits::{bits_for, varint};
use crate::codec::{Codes, Delta, Form, Leaf, MAX_AXES, Primitive, Raw, Wide};
use crate::diagnostic::Number;

/// How far from 1 the squared length of a unit vector may be.
const UNIT_TOLERANCE: f64 = 1e-3;
/// Stands for a change that no fixed width holds.
const ESCAPES: usize = 65;

pub struct Samples {
    pub values: u64,
    pub clamped: u64,
    /// The least and the greatest value of each component. NaN is left out.
    pub ends: [Option<(Number, Number)>; MAX_AXES],
    pub all_finite: bool,
    pub all_unit_length: bool,
    pub all_whole_numbers: bool,
    /// The size of all values under the leaf's own codec, and of integers as varints.
    pub whole_bits: u64,
    pub varint_bits: u64,
    /// How often it was written with no baseline.
    pub whole_writes: u64,
    pub changes: Changes,
}

/// How a codec compares with the declared one.
#[derive(Clone, Copy)]
pub struct Size {
    /// The mean bits of a whole value.
    pub whole: f64,
    /// The bits that a finer step adds to each difference; never negative.
    pub finer_by: f64,
}

/// The changes against a baseline.
pub struct Changes {
    pub count: u64,
    varint_bits: u64,
    /// How many need a difference of each width.
    by_width: [u64; ESCAPES + 1],
}

impl Default for Samples {
    fn default() -> Self {
        Self {
            values: 0,
            clamped: 0,
            ends: [None; MAX_AXES],
            all_finite: true,
            all_unit_length: true,
            all_whole_numbers: true,
            whole_bits: 0,
            varint_bits: 0,
            whole_writes: 0,
            changes: Changes { count: 0, varint_bits: 0, by_width: [0; ESCAPES + 1] },
        }
    }
}

impl Samples {
    pub fn add_value(&mut self, leaf: &Leaf, raw: Raw) {
        let Ok(codes) = leaf.quantize(raw) else { return };
        self.values += 1;
        self.clamped += u64::from(leaf.clamps(raw));
        self.whole_bits += size(|out| leaf.write(codes, out));
        let (primitive, mut squared_length) = (leaf.primitive(), 0.0);
        for (ends, raw) in self.ends.iter_mut().zip(raw).take(leaf.array_len().unwrap_or(1)) {
            let number = match &leaf.form {
                Form::Wide(wide) => wide.number(Wide::join(&codes)),
                _ => primitive.number(raw),
            };
            let value = number.to_f64();
            squared_length += value * value;
            self.all_finite &= value.is_finite();
            self.all_whole_numbers &= value as i64 as f64 == value;
            let magnitude = if primitive.is_signed() { varint::zigzag(raw as i64) } else { raw };
            self.varint_bits += u64::from(varint::cost(bits_for(magnitude)));
            if !value.is_nan() {
                let (least, greatest) = ends.get_or_insert((number, number));
                if is_below(number, *least) {
                    *least = number;
                } else if is_below(*greatest, number) {
                    *greatest = number;
                }
            }
        }
        self.all_unit_length &= (squared_length - 1.0).abs() < UNIT_TOLERANCE;
    }

    pub fn add_write(&mut self, leaf: &Leaf, baseline: Option<Raw>, raw: Raw) {
        match (baseline.map(|base| leaf.quantize(base)), leaf.quantize(raw)) {
            (Some(Ok(base)), Ok(codes)) => self.changes.add(leaf, base, codes),
            _ => self.whole_writes += 1,
        }
    }

    /// The range of each component, as floats.
    pub fn ranges(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.ends.iter().flatten().map(|(least, greatest)| (least.to_f64(), greatest.to_f64()))
    }

    /// The range of all components together, if they are integers of up to 64 bits.
    pub fn integer_range(&self) -> Option<(i128, i128)> {
        self.ends.iter().flatten().try_fold((i128::MAX, i128::MIN), |(low, high), &ends| {
            Some((low.min(integer(ends.0)?), high.max(integer(ends.1)?)))
        })
    }
}

impl Changes {
    fn add(&mut self, leaf: &Leaf, base: Codes, codes: Codes) {
        let as_varints = Leaf { delta: Some(Delta::default()), ..*leaf };
        self.count += 1;
        self.varint_bits += size(|out| as_varints.write_change(base, codes, out));
        let width = |axis: usize| {
            1 + bits_for(leaf.domain(axis).difference(base[axis], codes[axis]).unsigned_abs())
        };
        let is_wide = matches!(leaf.primitive(), Primitive::Integer { bits: 128, .. });
        let escapes = is_wide || (leaf.has_face() && base[0] != codes[0]);
        let widest = (0..leaf.arity()).map(width).max().unwrap_or(0) as usize;
        self.by_width[if escapes { ESCAPES } else { widest }] += 1;
    }

    /// The size of them all under `delta`.
    pub fn bits(&self, leaf: &Leaf, delta: Option<Delta>, Size { whole, finer_by }: Size) -> f64 {
        let differences = leaf.arity() as u32 - u32::from(leaf.has_face());
        match delta.map(|delta| delta.bits) {
            None => self.count as f64 * whole,
            Some(None) => {
                self.varint_bits as f64 + self.count as f64 * f64::from(differences) * finer_by
            }
            Some(Some(width)) => {
                let old_width = (f64::from(width) - finer_by) as usize;
                let fitting: u64 = self.by_width[..=old_width].iter().sum();
                fitting as f64 * f64::from(width * differences)
                    + (self.count - fitting) as f64 * (f64::from(width) + whole)
            }
        }
    }
}

fn size(write: impl FnOnce(&mut BitWriter<'_>)) -> u64 {
    let mut counter = BitWriter::new(&mut []);
    write(&mut counter);
    counter.bit_len()
}

fn integer(number: Number) -> Option<i128> {
    match number {
        Number::Int(value) => Some(value.into()),
        Number::Uint(value) => Some(value.into()),
        _ => None,
    }
}

fn is_below(a: Number, b: Number) -> bool {
    match (integer(a), integer(b)) {
        (Some(a), Some(b)) => a < b,
        _ => a.to_f64() < b.to_f64(),
    }
}
