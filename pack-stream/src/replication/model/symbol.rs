//! A number, under a predictor, as a symbol that has odds and the bits that have none.

use pack_core::__private::bits::{bits_for, mask, sign_extend};
use pack_core::Pack;

use crate::replication::past::Track;

/// Numbers of at most this width are symbols themselves.
const EXACT_WIDTH: u32 = 5;
/// The most symbols that any width needs.
pub(super) const MAX_SYMBOLS: usize = 128;

/// 0 to 3 as they are, then two classes for each power of two.
#[inline]
pub(super) fn size_class(magnitude: u64) -> u8 {
    let low = bits_for(magnitude).saturating_sub(2);
    (2 * u64::from(low) + (magnitude >> low)) as u8
}

/// The count of bits that a size class leaves open.
#[inline]
pub(super) fn open_bits(class: u8) -> u32 {
    u32::from(class / 2).saturating_sub(1)
}

/// What a number is expected to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pack)]
pub(super) enum Predictor {
    /// Zero: the number is coded for itself.
    Nothing,
    /// Its baseline, plus none, a part or all of its motion.
    Held,
    Quarter,
    Half,
    ThreeQuarters,
    SevenEighths,
    Linear,
}

impl Predictor {
    pub const ALL: [Self; 7] = [
        Self::Linear,
        Self::Held,
        Self::Nothing,
        Self::SevenEighths,
        Self::ThreeQuarters,
        Self::Half,
        Self::Quarter,
    ];
}

/// A number to be coded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    pub width: u32,
    pub track: Track,
}

/// A number taken apart.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Parts {
    pub symbol: u8,
    pub open: u64,
    /// The residual is against the direction of the motion.
    pub backward: bool,
}

pub(super) fn is_exact(width: u32) -> bool {
    width <= EXACT_WIDTH
}

pub(super) fn symbol_count(width: u32) -> usize {
    if is_exact(width) { 1 << width } else { 2 * width as usize }
}

/// Whether a symbol is followed by a direction.
pub(super) fn has_direction(width: u32, predictor: Predictor, symbol: u8) -> bool {
    !is_exact(width) && predictor != Predictor::Nothing && symbol > 0
}

impl Target {
    /// A number with no past.
    pub fn bare(width: u32) -> Self {
        Self { width, track: Track::default() }
    }

    #[inline]
    fn guess(&self, predictor: Predictor) -> u64 {
        let eighths = match predictor {
            Predictor::Nothing => return 0,
            Predictor::Held => 0,
            Predictor::Quarter => 2,
            Predictor::Half => 4,
            Predictor::ThreeQuarters => 6,
            Predictor::SevenEighths => 7,
            Predictor::Linear => 8,
        };
        self.track.base.wrapping_add(((i128::from(self.track.motion) * eighths + 4) >> 3) as u64)
    }

    #[inline]
    pub(super) fn split(&self, predictor: Predictor, number: u64) -> Parts {
        let residual = number.wrapping_sub(self.guess(predictor)) & mask(self.width);
        if is_exact(self.width) {
            return Parts { symbol: residual as u8, ..Parts::default() };
        }
        let signed = sign_extend(residual, self.width);
        let magnitude =
            if predictor == Predictor::Nothing { residual } else { signed.unsigned_abs() };
        let symbol = size_class(magnitude);
        let backward =
            has_direction(self.width, predictor, symbol) && (signed < 0) != (self.track.motion < 0);
        Parts { symbol, open: magnitude & mask(open_bits(symbol)), backward }
    }

    #[inline]
    pub(super) fn join(&self, predictor: Predictor, parts: Parts) -> u64 {
        let mut residual = u64::from(parts.symbol);
        if !is_exact(self.width) && parts.symbol >= 4 {
            residual = (2 | residual & 1) << open_bits(parts.symbol) | parts.open;
        }
        if has_direction(self.width, predictor, parts.symbol)
            && parts.backward != (self.track.motion < 0)
        {
            residual = residual.wrapping_neg();
        }
        self.guess(predictor).wrapping_add(residual) & mask(self.width)
    }
}
