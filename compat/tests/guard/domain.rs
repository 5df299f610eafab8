//! Which values a field takes.

/// Like a field's attributes, it reaches through options and collections, but not into another
/// declared type.
#[derive(Clone, Copy)]
pub struct Domain {
    /// `None` is all of the integer's type.
    pub integers: Option<(i128, i128)>,
    pub floats: Floats,
    pub min_len: usize,
    pub max_len: usize,
}

#[derive(Clone, Copy)]
pub enum Floats {
    /// Every bit pattern.
    Any,
    /// A range, and the step that places the ties between its codes.
    Grid { min: f64, max: f64, step: f64 },
    /// Multiples of this step, with codes of every length.
    Scale(f64),
    /// The components of a direction or a rotation.
    Unit,
}

pub const ANY: Domain = Domain { integers: None, floats: Floats::Any, min_len: 0, max_len: 8 };
pub const UNIT: Domain = Domain { floats: Floats::Unit, ..ANY };

pub const fn integers(first: i128, last: i128) -> Domain {
    Domain { integers: Some((first, last)), ..ANY }
}

pub const fn unsigned(bits: u32) -> Domain {
    integers(0, (1 << bits) - 1)
}

pub const fn signed(bits: u32) -> Domain {
    integers(-(1 << (bits - 1)), (1 << (bits - 1)) - 1)
}

pub const fn grid(min: i32, max: i32, steps: u64) -> Domain {
    let (min, max) = (min as f64, max as f64);
    Domain { floats: Floats::Grid { min, max, step: (max - min) / steps as f64 }, ..ANY }
}

pub const fn uniform(bits: u32, min: i32, max: i32) -> Domain {
    grid(min, max, (1 << bits) - 1)
}

pub const fn scale(step: f64) -> Domain {
    Domain { floats: Floats::Scale(step), ..ANY }
}

impl Domain {
    pub const fn up_to(self, max_len: usize) -> Self {
        Self { max_len, ..self }
    }

    pub const fn exactly(self, len: usize) -> Self {
        Self { min_len: len, max_len: len, ..self }
    }

    /// Mostly short, as lists in games are.
    pub fn sample_len(self, random: &mut fastrand::Rng) -> usize {
        let most = if random.bool() { self.max_len } else { self.max_len.min(self.min_len + 20) };
        random.usize(self.min_len..=most)
    }
}
