//! Times, and the rate of ticks that they show.

use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

/// The seconds since 1970 of an ISO 8601 time. One with no offset is taken for UTC.
pub(super) fn iso_seconds(cell: &str) -> Option<f64> {
    let pieces = Pieces::parse(cell).ok()?;
    let offset = pieces.offset().map_or(Offset::UTC, |offset| offset.to_numeric_offset());
    let time = offset.to_timestamp(pieces.date().to_datetime(pieces.time()?)).ok()?;
    Some(time.as_duration().as_secs_f64())
}

/// What a column of times tells about their unit.
#[derive(Debug, Default)]
pub(super) struct Unit {
    /// In seconds, if the header or an ISO 8601 time gives it.
    pub stated: Option<f64>,
    has_fractions: bool,
    greatest: f64,
}

impl Unit {
    pub fn see(&mut self, time: f64) {
        self.has_fractions |= time.fract() != 0.0;
        self.greatest = self.greatest.max(time.abs());
    }

    /// In seconds. Small whole numbers could be in any unit, or count frames.
    fn seconds(&self) -> Option<f64> {
        // A Unix time of these years is between 10⁹ and 10¹⁰ seconds.
        let is_unix = |unit: &f64| (1e9..1e10).contains(&(self.greatest * unit));
        let unix = [1.0, 1e-3, 1e-6, 1e-9].into_iter().find(is_unix);
        self.stated.or(unix).or(self.has_fractions.then_some(1.0))
    }

    /// The ticks a second, to four digits, given the time from each tick to the next. Pauses and
    /// lost frames are left out.
    pub fn rate(&self, mut gaps: Vec<f64>) -> Option<f64> {
        gaps.retain(|&gap| gap > 0.0);
        let middle = gaps.len().checked_sub(1)? / 2;
        let median = *gaps.select_nth_unstable_by(middle, f64::total_cmp).1;
        gaps.retain(|&gap| (0.5 * median..=1.5 * median).contains(&gap));
        let rate = gaps.len() as f64 / (gaps.iter().sum::<f64>() * self.seconds()?);
        format!("{rate:.3e}").parse().ok().filter(|&rate: &f64| (rate as f32).is_normal())
    }
}
