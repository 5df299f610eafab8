//! The quantizer that an expert would write for a peer: the same arithmetic as pack's.

/// Adding this rounds to the nearest integer, and leaves it in the low bits.
pub const ROUNDER: f32 = 12_582_912.0;

#[derive(Clone, Copy)]
pub struct Uniform {
    min: f32,
    max: f32,
    scale: f32,
    step: f32,
}

impl Uniform {
    pub const fn new(bits: u32, min: f32, max: f32) -> Self {
        let steps = ((1u32 << bits) - 1) as f32;
        Self { min, max, scale: steps / (max - min), step: (max - min) / steps }
    }

    #[inline(always)]
    pub fn code(self, value: f32) -> u32 {
        let raised = if value > self.min { value } else { self.min };
        let clamped = if raised < self.max { raised } else { self.max };
        self.unclamped_code(clamped)
    }

    /// A value out of range, or NaN, gives a code that is too large.
    #[inline(always)]
    pub fn unclamped_code(self, value: f32) -> u32 {
        ((value - self.min) * self.scale + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits())
    }

    #[inline(always)]
    pub fn value(self, code: u32) -> f32 {
        let value = code as i32 as f32 * self.step + self.min;
        if value < self.max { value } else { self.max }
    }

    /// Half a step, and a little for the rounding of f32.
    pub fn allows(self, value: f32, decoded: f32) -> bool {
        (value - decoded).abs() <= 0.52 * self.step
    }

    pub fn sample(self, random: &mut fastrand::Rng) -> f32 {
        self.min + (self.max - self.min) * random.f32()
    }

    #[inline(always)]
    pub fn refuses_point([x, y, z]: [f32; 3]) -> bool {
        x.is_nan() | y.is_nan() | z.is_nan()
    }

    #[inline(always)]
    pub fn point_codes(self, [x, y, z]: [f32; 3]) -> [u16; 3] {
        [self.code(x) as u16, self.code(y) as u16, self.code(z) as u16]
    }

    #[inline(always)]
    pub fn point(self, [x, y, z]: [u16; 3]) -> [f32; 3] {
        [self.value(x.into()), self.value(y.into()), self.value(z.into())]
    }

    pub fn allows_point(self, point: [f32; 3], decoded: [f32; 3]) -> bool {
        point.into_iter().zip(decoded).all(|(value, decoded)| self.allows(value, decoded))
    }

    pub fn sample_point(self, random: &mut fastrand::Rng) -> [f32; 3] {
        [(); 3].map(|()| self.sample(random))
    }
}

/// Runs a peer's loop compiled for AVX2, where the processor has it. The closure must be inlined.
#[inline(always)]
pub fn widened<R>(run: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, run);
    }
    run()
}
