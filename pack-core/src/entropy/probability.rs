//! Fixed and learning probabilities of one bit.

/// Costs are fixed-point numbers of bits with this denominator.
pub const COST_PER_BIT: u32 = 1 << 16;

/// The chance that a bit is `true`, in 65,536ths. It is never 0 or 1, so either bit can be coded,
/// in at most 16 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probability(u16);

impl Probability {
    /// One half.
    pub const EVEN: Self = Self(1 << 15);

    /// A chance of `parts` in 65,536. Zero is taken as one.
    #[inline]
    pub const fn new(parts: u16) -> Self {
        Self(if parts == 0 { 1 } else { parts })
    }

    /// The estimate from counted bits, with half a sighting added to each side.
    pub const fn from_counts(falses: u64, trues: u64) -> Self {
        let (falses, trues) = (falses as u128, trues as u128);
        Self::new((((2 * trues + 1) << 15) / (falses + trues + 1)) as u16)
    }

    /// The chance in 65,536ths.
    #[inline]
    pub const fn get(self) -> u16 {
        self.0
    }

    /// What coding `bit` takes, in units of [`COST_PER_BIT`].
    pub const fn cost(self, bit: bool) -> u32 {
        let parts = if bit { self.0 } else { self.0.wrapping_neg() };
        16 * COST_PER_BIT - log2(parts as u64)
    }
}

impl Default for Probability {
    fn default() -> Self {
        Self::EVEN
    }
}

/// A probability that learns: the mean of the bits seen at first, then a moving average.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Adaptive {
    probability: Probability,
    seen: u8,
}

/// The weight of a new bit after so many others, in 65,536ths.
const RATES: [u16; 256] = {
    let mut rates = [0; 256];
    let mut seen = 0;
    while seen < rates.len() {
        rates[seen] = (65_536 / (seen as u32 + 2)) as u16;
        seen += 1;
    }
    rates
};

impl Adaptive {
    /// Even odds, and nothing seen.
    pub const NEW: Self = Self::primed(Probability::EVEN, 0);

    /// Starts from `probability`, trusted as if it came from `seen` bits.
    pub const fn primed(probability: Probability, seen: u8) -> Self {
        Self { probability, seen }
    }

    /// The present estimate.
    #[inline]
    pub const fn probability(self) -> Probability {
        self.probability
    }

    /// The number of bits seen, up to 255.
    #[inline]
    pub const fn seen(self) -> u8 {
        self.seen
    }

    /// Moves the estimate towards `bit`.
    #[inline]
    pub fn update(&mut self, bit: bool) {
        let rate = u32::from(RATES[usize::from(self.seen)]);
        let parts = u32::from(self.probability.0);
        let raised = parts + (((65_536 - parts) * rate) >> 16);
        let lowered = parts - ((parts * rate) >> 16);
        self.probability.0 = core::hint::select_unpredictable(bit, raised, lowered) as u16;
        self.seen = self.seen.saturating_add(1);
    }
}

/// The base-2 logarithm of a positive number in units of [`COST_PER_BIT`], by repeated squaring.
pub const fn log2(value: u64) -> u32 {
    let mut log = value.ilog2();
    let mut mantissa = (value << value.leading_zeros()) >> 32;
    let mut digits = COST_PER_BIT.ilog2();
    while digits > 0 {
        mantissa = (mantissa * mantissa) >> 31;
        let digit = (mantissa >> 32) as u32;
        mantissa >>= digit;
        log = log * 2 + digit;
        digits -= 1;
    }
    log
}
