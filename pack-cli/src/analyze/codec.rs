//! One of the library's codecs, built at run time, beside the attribute that declares it.

use pack_cli::tracks::Row;
use pack_core::dynamic::{Codes, Component, FloatWidth, Leaf, Primitive};
use pack_core::geometry::{Precision, VectorQuantizer};
use pack_core::{Float, InvalidCodec, Quantizer};
use serde::Serialize;

use super::region::Region;
use super::replay::Declared;

type Built = Result<Codec, Box<InvalidCodec>>;

#[derive(Debug, Clone, Serialize)]
pub struct Codec {
    #[serde(rename = "codec")]
    pub name: &'static str,
    /// Of one axis for a grid whose axes are alike, and otherwise of the whole. None if it varies.
    pub bits: Option<u32>,
    pub attribute: String,
    pub field_type: String,
    /// What to know before pasting it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<&'static str>,
    /// The field that it is for, if that is known. `attribute` then has its `#[delta]` too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// The longest step along an axis.
    pub resolution: Option<f64>,
    /// The greatest error of any value in range.
    pub error_bound: f64,
    #[serde(skip)]
    leaf: Leaf,
    #[serde(skip)]
    float: FloatWidth,
    /// Of each axis, if it has a quantizer for each.
    #[serde(skip)]
    axis_bits: Vec<u32>,
}

/// A codec that quantizes a vector as a whole.
#[derive(Clone, Copy)]
pub enum Geometry {
    Hex,
    Fcc,
    Bcc,
    Rotation,
    SmallestThree,
    AxisAngle,
}

/// Calls a constructor for the type of float that has this width.
macro_rules! for_float {
    ($float:expr, $build:ident $arguments:tt) => {
        match $float {
            FloatWidth::F32 => Self::$build::<f32> $arguments,
            FloatWidth::F64 => Self::$build::<f64> $arguments,
        }
    };
}

/// The lattices for points of so many axes, the best last.
pub fn lattices(dimensions: usize) -> &'static [Geometry] {
    if dimensions == 2 { &[Geometry::Hex] } else { &[Geometry::Fcc, Geometry::Bcc] }
}

/// A codec on f32, or on f64 if it is too fine for that.
pub fn narrowest(build: impl Fn(FloatWidth) -> Built) -> Built {
    build(FloatWidth::F32).or_else(|_| build(FloatWidth::F64))
}

impl Codec {
    pub fn grid(range: &Region, bits: &[u32], float: FloatWidth) -> Built {
        for_float!(float, grid_of(range, bits, float))
    }

    /// `#[delta(scale)]`. Its error bound holds within `range`.
    pub fn unbounded(range: &Region, step: f64, float: FloatWidth) -> Built {
        for_float!(float, unbounded_of(range, step, float))
    }

    pub fn lattice(kind: Geometry, range: &Region, bits: u32, float: FloatWidth) -> Built {
        for_float!(float, geometric(kind, bits, Some(range), float))
    }

    pub fn rotation(kind: Geometry, bits: u32, float: FloatWidth) -> Built {
        for_float!(float, geometric(kind, bits, None, float))
    }

    pub fn declared(field: &Declared) -> Self {
        let float = if field.leaf.primitive() == Primitive::Float(FloatWidth::F64) {
            FloatWidth::F64
        } else {
            FloatWidth::F32
        };
        Self::new("declared", field.leaf.attributes().join(" "), field.leaf, float)
    }

    /// The same in place of a field's own codec, with that field's other keys.
    pub fn for_field(self, field: &Declared) -> Self {
        let attribute = self.leaf.with_keys_of(&field.leaf).attributes().join(" ");
        Self { attribute, field: Some(field.path.clone()), ..self }
    }

    fn grid_of<F: Float>(range: &Region, bits: &[u32], float: FloatWidth) -> Built {
        let axis = |i: usize| Quantizer::<F>::uniform(bits[i], range.min[i], range.max[i]);
        let axes = (0..range.dimensions()).map(axis).collect::<Result<Vec<_>, _>>()?;
        let attribute = format!("#[quant(bits = {}, {})]", per_axis(bits), ends(range));
        Ok(Self {
            bits: Some(if is_uniform(bits) { bits[0] } else { bits.iter().sum() }),
            resolution: axes.iter().filter_map(Quantizer::resolution).reduce(f64::max),
            error_bound: length(axes.iter().map(Quantizer::max_error)),
            ..Self::of_axes("grid", attribute, &axes, float)
        })
    }

    fn unbounded_of<F: Float>(range: &Region, step: f64, float: FloatWidth) -> Built {
        let axes = vec![Quantizer::<F>::scale(step)?; range.dimensions()];
        let codec = Self::of_axes("scale", format!("#[delta(scale = {step:?})]"), &axes, float);
        let axis_error = axes[0].max_error() + spacing(float, range.magnitude() + step);
        let error_bound = match codec.quantize([range.magnitude(); 4]) {
            Ok(_) => axis_error * (range.dimensions() as f64).sqrt(),
            Err(_) => f64::INFINITY,
        };
        Ok(Self { resolution: Some(step), error_bound, ..codec })
    }

    fn geometric<F: Float>(
        kind: Geometry,
        bits: u32,
        range: Option<&Region>,
        float: FloatWidth,
    ) -> Built {
        fn parts<F: Float, const N: usize>(quantizer: VectorQuantizer<F, N>) -> (Leaf, f64) {
            (quantizer.into(), quantizer.max_error())
        }
        let padded = |ends: &[f64]| [0, 1, 2].map(|axis| ends.get(axis).copied().unwrap_or(0.0));
        let (min, max) = range.map(|it| (padded(&it.min), padded(&it.max))).unwrap_or_default();
        let size = Precision::Bits(bits);
        let (name, (leaf, error_bound)) = match kind {
            Geometry::Hex => (
                "hex",
                parts::<F, 2>(VectorQuantizer::hex(size, [min[0], min[1]], [max[0], max[1]])?),
            ),
            Geometry::Fcc => ("fcc", parts::<F, 3>(VectorQuantizer::fcc(size, min, max)?)),
            Geometry::Bcc => ("bcc", parts::<F, 3>(VectorQuantizer::bcc(size, min, max)?)),
            Geometry::Rotation => ("rotation", parts::<F, 4>(VectorQuantizer::rotation(size)?)),
            Geometry::SmallestThree => {
                ("smallest_three", parts::<F, 4>(VectorQuantizer::smallest_three(size)?))
            }
            Geometry::AxisAngle => {
                ("axis_angle", parts::<F, 4>(VectorQuantizer::axis_angle(size)?))
            }
        };
        let ends = range.map_or(String::new(), |range| format!(", {}", ends(range)));
        let attribute = format!("#[quant({name}, bits = {bits}{ends})]");
        Ok(Self { bits: Some(bits), error_bound, ..Self::new(name, attribute, leaf, float) })
    }

    fn of_axes<F: Float>(
        name: &'static str,
        attribute: String,
        axes: &[Quantizer<F>],
        float: FloatWidth,
    ) -> Self {
        let leaf = Leaf::from_quantizers(axes).expect("a position has two or three axes");
        let axis_bits = axes.iter().map(Quantizer::bits).collect();
        Self { axis_bits, ..Self::new(name, attribute, leaf, float) }
    }

    fn new(name: &'static str, attribute: String, leaf: Leaf, float: FloatWidth) -> Self {
        let field_type =
            format!("[{}; {}]", leaf.primitive().name(), leaf.array_len().unwrap_or(1));
        Self {
            name,
            bits: None,
            attribute,
            field_type,
            notes: Vec::new(),
            field: None,
            resolution: None,
            error_bound: 0.0,
            leaf: leaf.with_delta(),
            float,
            axis_bits: Vec::new(),
        }
    }

    /// Its name, with the bits of each axis if they differ.
    pub fn label(&self) -> String {
        let bits: Vec<_> = self.axis_bits.iter().map(u32::to_string).collect();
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
        Ok(self.leaf.codes(&value.map(Component::F64)[..self.leaf.array_len().unwrap_or(1)])?)
    }

    #[inline(always)]
    pub fn dequantize(&self, codes: Codes) -> [f64; 4] {
        let mut value = [0.0; 4];
        for (axis, component) in value.iter_mut().zip(self.leaf.components(codes)) {
            *axis = match component {
                Component::F32(single) => single.into(),
                Component::F64(double) => double,
                _ => unreachable!("every codec here is for floats"),
            };
        }
        value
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
        match (self.bits, all.first()) {
            (Some(_), Some(&any)) => u64::from(self.leaf.bit_len(any)) * all.len() as u64,
            _ => all.iter().map(|&codes| u64::from(self.leaf.bit_len(codes))).sum(),
        }
    }

    /// With the bit that says whether the value has changed.
    #[inline(always)]
    pub fn delta_bits(&self, base: Codes, codes: Codes) -> u64 {
        self.leaf.delta_bit_len(base, codes).into()
    }
}

/// The widest gap between two floats of this width, neither larger than `magnitude`.
fn spacing(float: FloatWidth, magnitude: f64) -> f64 {
    match float {
        FloatWidth::F32 => (magnitude as f32 - (magnitude as f32).next_down()).into(),
        FloatWidth::F64 => magnitude - magnitude.next_down(),
    }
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
