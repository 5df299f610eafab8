//! One of the library's codecs, built at run time, beside the attribute that declares it.

use pack_cli::tracks::Row;
use pack_core::InvalidCodec;
use pack_core::bits::WriteBits;
use pack_core::codec::{Codes, Delta, FloatWidth, Form, Leaf, Primitive, Scalar, ScalarCodec};
use pack_core::geometry::{Geometry, GeometryKind};
use serde::Serialize;

use super::region::Region;

type Built = Result<Codec, Box<InvalidCodec>>;

#[derive(Debug, Clone, Serialize)]
pub struct Codec {
    #[serde(rename = "codec")]
    pub name: &'static str,
    /// Of one axis for a grid whose axes are alike, and otherwise of the whole. None if it varies.
    pub bits: Option<u32>,
    pub attribute: String,
    pub field_type: String,
    /// The longest step along an axis.
    pub resolution: Option<f64>,
    /// The greatest error of any value in range.
    pub error_bound: f64,
    #[serde(skip)]
    leaf: Leaf,
    #[serde(skip)]
    float: FloatWidth,
}

/// The lattices for points of so many axes, the best last.
pub fn lattices(dimensions: usize) -> &'static [GeometryKind] {
    if dimensions == 2 { &[GeometryKind::Hex] } else { &[GeometryKind::Fcc, GeometryKind::Bcc] }
}

/// A codec on f32, or on f64 if it is too fine for that.
pub fn narrowest(build: impl Fn(FloatWidth) -> Built) -> Built {
    build(FloatWidth::F32).or_else(|_| build(FloatWidth::F64))
}

impl Codec {
    pub fn grid(range: &Region, bits: &[u32], float: FloatWidth) -> Built {
        let axis = |axis: usize| {
            let codec = ScalarCodec::Uniform {
                bits: bits[axis],
                min: range.min[axis],
                max: range.max[axis],
            };
            Scalar::new(Primitive::Float(float), codec)
        };
        let axes = (0..range.dimensions()).map(axis).collect::<Result<Vec<_>, _>>()?;
        let attribute = format!("#[quant(bits = {}, {})]", per_axis(bits), ends(range));
        Ok(Self {
            bits: Some(if is_uniform(bits) { bits[0] } else { bits.iter().sum() }),
            resolution: axes.iter().filter_map(Scalar::step).reduce(f64::max),
            error_bound: length(axes.iter().map(Scalar::max_error)),
            ..Self::new("grid", attribute, Form::vector(&axes), float)
        })
    }

    /// `#[delta(scale)]`. Its error bound holds within `range`.
    pub fn unbounded(range: &Region, step: f64, float: FloatWidth) -> Built {
        let axis = Scalar::new(Primitive::Float(float), ScalarCodec::Scale(step))?;
        let reaches = axis.range().1.to_f64() > range.magnitude();
        let axis_error = axis.max_error() + float.spacing(range.magnitude() + step);
        let form = Form::vector(&vec![axis; range.dimensions()]);
        Ok(Self {
            resolution: Some(step),
            error_bound: if reaches {
                axis_error * (range.dimensions() as f64).sqrt()
            } else {
                f64::INFINITY
            },
            ..Self::new("scale", format!("#[delta(scale = {step:?})]"), form, float)
        })
    }

    pub fn lattice(kind: GeometryKind, range: &Region, bits: u32, float: FloatWidth) -> Built {
        let padded = |ends: &[f64]| [0, 1, 2].map(|axis| ends.get(axis).copied().unwrap_or(0.0));
        let geometry =
            Geometry::new(kind, float, Some(bits), None, padded(&range.min), padded(&range.max))?;
        Ok(Self::geometric(
            geometry,
            format!("#[quant({}, bits = {bits}, {})]", kind.name(), ends(range)),
        ))
    }

    pub fn rotation(kind: GeometryKind, bits: u32, float: FloatWidth) -> Built {
        let geometry = Geometry::new(kind, float, Some(bits), None, [0.0; 3], [0.0; 3])?;
        Ok(Self::geometric(geometry, format!("#[quant({}, bits = {bits})]", kind.name())))
    }

    fn geometric(geometry: Geometry, attribute: String) -> Self {
        Self {
            bits: Some(geometry.bits()),
            error_bound: geometry.max_error(),
            ..Self::new(
                geometry.kind().name(),
                attribute,
                Form::Geometry(geometry),
                geometry.width(),
            )
        }
    }

    fn new(name: &'static str, attribute: String, form: Form, float: FloatWidth) -> Self {
        let leaf = Leaf { form, delta: Some(Delta::default()) };
        let field_type =
            format!("[{}; {}]", leaf.primitive().name(), leaf.array_len().unwrap_or(1));
        Self {
            name,
            bits: None,
            attribute,
            field_type,
            resolution: None,
            error_bound: 0.0,
            leaf,
            float,
        }
    }

    /// Its name, with the bits of each axis if they differ.
    pub fn label(&self) -> String {
        let bits: Vec<_> =
            self.leaf.scalars().iter().map(|axis| axis.bits().1.to_string()).collect();
        if bits.is_empty() { self.name.into() } else { format!("{} {}", self.name, bits.join("+")) }
    }

    /// A mark for a codec that is too fine for f32.
    pub fn float_note(&self) -> &'static str {
        if self.float == FloatWidth::F64 { " (f64)" } else { "" }
    }

    #[inline(always)]
    pub fn is_rotation(&self) -> bool {
        self.leaf.array_len() == Some(4)
    }

    /// The size of the value as plain f32.
    pub fn raw_bits(&self) -> u32 {
        32 * self.leaf.array_len().unwrap_or(1) as u32
    }

    /// The part of a row that this codec is for.
    #[inline(always)]
    pub fn value_of(&self, row: &Row) -> [f64; 4] {
        let [x, y, z] = row.position;
        row.rotation
            .filter(|_| self.is_rotation())
            .map_or([x, y, z, 0.0], |rotation| rotation.map(f64::from))
    }

    #[inline(always)]
    pub fn quantize(&self, value: [f64; 4]) -> Result<Codes, pack_core::Error> {
        Ok(self.leaf.quantize(value.map(|component| self.float.to_raw(component)))?)
    }

    #[inline(always)]
    pub fn dequantize(&self, codes: Codes) -> [f64; 4] {
        self.leaf.dequantize(codes).map(|raw| self.float.from_raw(raw))
    }

    /// The distance between two points, or the degrees between two rotations.
    #[inline(always)]
    pub fn distance(&self, a: [f64; 4], b: [f64; 4]) -> f64 {
        if !self.is_rotation() {
            return length((0..3).map(|axis| a[axis] - b[axis]));
        }
        // The chord keeps its precision at small angles, where a cosine loses it.
        let side = (0..4).map(|i| a[i] * b[i]).sum::<f64>().signum();
        let (to_unit_a, to_unit_b) = (length(a.into_iter()).recip(), side / length(b.into_iter()));
        let chord = length((0..4).map(|i| a[i] * to_unit_a - b[i] * to_unit_b));
        4.0 * (chord / 2.0).asin().to_degrees()
    }

    /// The size of all these values together.
    pub fn whole_bits(&self, all: &[Codes]) -> u64 {
        match self.bits {
            Some(_) => u64::from(self.leaf.bits().1) * all.len() as u64,
            None => count(|counter| all.iter().for_each(|&codes| self.leaf.write(codes, counter))),
        }
    }

    /// With the bit that says whether the value has changed.
    #[inline(always)]
    pub fn delta_bits(&self, base: Codes, codes: Codes) -> u64 {
        1 + if base == codes {
            0
        } else {
            count(|counter| self.leaf.write_change(base, codes, counter))
        }
    }
}

struct Counter(u64);

impl WriteBits for Counter {
    fn put(&mut self, _: u64, count: u32) {
        self.0 += u64::from(count);
    }
}

fn count(write: impl FnOnce(&mut Counter)) -> u64 {
    let mut counter = Counter(0);
    write(&mut counter);
    counter.0
}

fn length(components: impl Iterator<Item = f64>) -> f64 {
    components.map(|component| component * component).sum::<f64>().sqrt()
}

fn is_uniform<T: PartialEq>(values: &[T]) -> bool {
    values.iter().all(|value| *value == values[0])
}

/// As an attribute spells it: one number if the axes agree.
fn per_axis<T: PartialEq + std::fmt::Debug>(values: &[T]) -> String {
    if is_uniform(values) { format!("{:?}", values[0]) } else { format!("{values:?}") }
}

fn ends(range: &Region) -> String {
    format!("min = {}, max = {}", per_axis(&range.min), per_axis(&range.max))
}
