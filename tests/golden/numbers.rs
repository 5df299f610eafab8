//! Inputs that are the same on every platform.

/// A linear congruential generator. A library's sequence could change with its version.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 32) as u32
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.bits() as usize % limit
    }

    pub fn within(&mut self, reach: f64) -> f64 {
        (f64::from(self.bits()) / f64::from(u32::MAX) * 2.0 - 1.0) * reach
    }
}

pub trait Float: Copy {
    fn nearest(number: f64) -> Self;
    /// The nearest float, and those on either side.
    fn around(number: f64) -> [Self; 3];
}

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl Float for $type {
            fn nearest(number: f64) -> Self {
                number as Self
            }

            fn around(number: f64) -> [Self; 3] {
                let nearest = Self::nearest(number);
                [nearest.next_down(), nearest, nearest.next_up()]
            }
        }
    )*};
}

floats!(f32 f64);

/// A grid's ends, values beyond them, zeros, and values on and beside half steps.
pub fn probes<F: Float>(min: f64, max: f64, steps: u64) -> Vec<F> {
    let half_step = |code: u64| min + (code as f64 + 0.5) * ((max - min) / steps as f64);
    let span = max - min;
    let plain = [min, max, min - 0.3 * span, max + 1000.7 * span, 0.0, -0.0, half_step(0)];
    let halves = [steps / 3, steps - 1].into_iter().flat_map(|code| F::around(half_step(code)));
    plain.into_iter().map(F::nearest).chain(halves).collect()
}
