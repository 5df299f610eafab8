//! Every geometry codec at every width, derived, behind one interface on `f64`s.

use pack_core::geometry::Precision::Bits;
use pack_core::geometry::{Precision, VectorQuantizer};
use pack_core::{Float, InvalidCodec, Pack, Result};

use crate::search::{Space, angle, distance, turn};

pub const MIN: [f64; 3] = [-500.0, 0.25, -3000.0];
pub const MAX: [f64; 3] = [500.0, 90.0, -1000.0];
const FLAT_MIN: [f64; 2] = [MIN[0], MIN[1]];
const FLAT_MAX: [f64; 2] = [MAX[0], MAX[1]];

pub trait Real: Float + Into<f64> + 'static {
    fn nearest(x: f64) -> Self;
}

impl Real for f32 {
    fn nearest(x: f64) -> Self {
        x as f32
    }
}

impl Real for f64 {
    fn nearest(x: f64) -> Self {
        x
    }
}

type Value<const N: usize> = [f64; N];

/// The entry points for a struct of one field, and what the run-time codec says of it.
pub struct Subject<const N: usize> {
    pub name: String,
    pub kind: &'static str,
    pub bits: u32,
    pub space: Space<N>,
    pub metric: fn(Value<N>, Value<N>) -> f64,
    pub max_error: f64,
    pub size: (u64, Option<u64>),
    pub max_delta_bytes: usize,
    /// Rounds to the field's float type.
    pub store: fn(Value<N>) -> Value<N>,
    pub quantize: Box<dyn Fn(Value<N>) -> u64>,
    pub encode: fn(Value<N>) -> Result<Vec<u8>>,
    pub decode: fn(&[u8]) -> Result<Value<N>>,
    pub snap: fn(Value<N>) -> Value<N>,
    pub encode_delta: fn(Value<N>, Value<N>) -> Result<Vec<u8>>,
    pub decode_delta: fn(Value<N>, &[u8]) -> Result<Value<N>>,
    pub layout: fn() -> String,
}

impl<const N: usize> Subject<N> {
    pub fn cell(&self) -> f64 {
        self.space.cell(self.max_error)
    }

    pub fn sample(&self, rng: &mut fastrand::Rng) -> Value<N> {
        (self.store)(self.space.sample(rng, self.cell()))
    }
}

trait Derived<const N: usize>: Pack {
    type Real: Real;
    const KIND: &str;
    const SPACE: Space<N>;
    const METRIC: fn(Value<N>, Value<N>) -> f64;
    fn quantizer(precision: Precision) -> Result<VectorQuantizer<Self::Real, N>, InvalidCodec>;
    fn new(value: Value<N>) -> Self;
    fn get(self) -> Value<N>;
}

fn subject<T: Derived<N> + 'static, const N: usize>(bits: u32) -> Subject<N> {
    let quantizer = T::quantizer(Bits(bits)).unwrap();
    Subject {
        name: format!("{} in {bits} bits of {}", T::KIND, std::any::type_name::<T::Real>()),
        kind: T::KIND,
        bits,
        space: T::SPACE,
        metric: T::METRIC,
        max_error: quantizer.max_error(),
        size: (T::MIN_BITS, T::MAX_BITS),
        max_delta_bytes: pack_core::max_delta_bytes::<T>(),
        store: |v| T::new(v).get(),
        quantize: Box::new(move |v| quantizer.quantize(v.map(Real::nearest)).unwrap()),
        encode: |v| pack_core::encode(&T::new(v)),
        decode: |bytes| pack_core::decode(bytes).map(T::get),
        snap: |v| {
            let mut value = T::new(v);
            pack_core::snap(&mut value);
            value.get()
        },
        encode_delta: |base, v| pack_core::encode_delta(&T::new(base), &T::new(v)),
        decode_delta: |base, bytes| pack_core::decode_delta(&T::new(base), bytes).map(T::get),
        layout: || pack_core::layout::<T>().to_string(),
    }
}

macro_rules! derived {
    ($name:ident: [$real:ty; $n:literal], $kind:ident, $metric:ident $(, $min:ident, $max:ident)?) => {
        #[derive(Pack)]
        struct $name<const BITS: u32> {
            #[quant($kind, bits = BITS $(, min = $min, max = $max)?)]
            #[delta]
            value: [$real; $n],
        }

        impl<const BITS: u32> Derived<$n> for $name<BITS> {
            type Real = $real;
            const KIND: &str = stringify!($kind);
            const SPACE: Space<$n> = [$(Space::Box($min, $max),)? Space::Sphere][0];
            const METRIC: fn(Value<$n>, Value<$n>) -> f64 = $metric;

            fn quantizer(precision: Precision) -> Result<VectorQuantizer<$real, $n>, InvalidCodec> {
                VectorQuantizer::$kind(precision $(, $min, $max)?)
            }

            fn new(value: Value<$n>) -> Self {
                Self { value: value.map(Real::nearest) }
            }

            fn get(self) -> Value<$n> {
                self.value.map(f64::from)
            }
        }
    };
}

derived!(Direction: [f32; 3], direction, angle);
derived!(Rotation: [f32; 4], rotation, turn);
derived!(SmallestThree: [f32; 4], smallest_three, turn);
derived!(AxisAngle: [f32; 4], axis_angle, turn);
derived!(Hex: [f32; 2], hex, distance, FLAT_MIN, FLAT_MAX);
derived!(Fcc: [f32; 3], fcc, distance, MIN, MAX);
derived!(Bcc: [f32; 3], bcc, distance, MIN, MAX);
derived!(WideDirection: [f64; 3], direction, angle);
derived!(WideRotation: [f64; 4], rotation, turn);
derived!(WideSmallestThree: [f64; 4], smallest_three, turn);
derived!(WideAxisAngle: [f64; 4], axis_angle, turn);
derived!(WideHex: [f64; 2], hex, distance, FLAT_MIN, FLAT_MAX);
derived!(WideFcc: [f64; 3], fcc, distance, MIN, MAX);
derived!(WideBcc: [f64; 3], bcc, distance, MIN, MAX);

macro_rules! subjects {
    ($($name:ident: $($bits:literal)*;)*) => {
        vec![$($(subject::<$name<$bits>, _>($bits),)*)*]
    };
}

pub fn directions() -> Vec<Subject<3>> {
    subjects! {
        Direction: 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32
            33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48;
        WideDirection: 6 24 48;
    }
}

pub fn rotations() -> Vec<Subject<4>> {
    subjects! {
        Rotation: 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37
            38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62;
        WideRotation: 12 32 62;
        SmallestThree: 11 14 17 20 23 26 29 32 35 38 41 44 47 50 53 56 59 62;
        WideSmallestThree: 11 32 62;
        AxisAngle: 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37
            38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62;
        WideAxisAngle: 12 32 62;
    }
}

/// The widest are finer than an `f32` can hold in this box.
pub fn planar_lattices() -> Vec<Subject<2>> {
    subjects! {
        Hex: 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33
            34 35 36 37 38 39 40 41 42 43 44;
        WideHex: 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64;
    }
}

pub fn solid_lattices() -> Vec<Subject<3>> {
    subjects! {
        Fcc: 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33
            34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60;
        WideFcc: 61 62 63 64;
        Bcc: 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33
            34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60;
        WideBcc: 61 62 63 64;
    }
}

/// Calls a function that is generic over the dimension with every subject.
macro_rules! for_all {
    ($check:path) => {{
        $crate::subjects::directions().iter().for_each($check);
        $crate::subjects::rotations().iter().for_each($check);
        $crate::subjects::planar_lattices().iter().for_each($check);
        $crate::subjects::solid_lattices().iter().for_each($check);
    }};
}

pub(crate) use for_all;
