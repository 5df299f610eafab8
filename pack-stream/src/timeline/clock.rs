//! Chooses the tick to draw from when packets arrive. All times here are in ticks.

use std::collections::VecDeque;

/// The lag follows so many arrivals, and covers all but the worst few of them.
const ARRIVALS: usize = 128;
const OUTLIERS: usize = 2;
const MARGIN: f64 = 0.25;
/// How much slower and faster than real time the drawn time may run, as the lag changes.
const SLOWING: f64 = 0.1;
const HASTENING: f64 = 0.03;
/// A change of over so many seconds is made at once.
const LEAP: f64 = 0.5;

/// Keeps the drawn tick just far enough behind the packets.
#[derive(Debug, Default)]
pub struct Clock {
    /// For each arrival: the lag that would just have lasted until it, with the ticks known before.
    needed: VecDeque<f64>,
    newest: Option<u64>,
    /// The caller's time less the drawn tick, and where that is heading.
    lag: f64,
    target: f64,
    /// The caller's time at the last answer, and that answer.
    last: Option<(f64, f64)>,
}

impl Clock {
    /// Notes a packet of the newest tick so far. `rate` is the ticks in a second.
    pub fn arrive(&mut self, now: f64, tick: u64, rate: f64) {
        let Some(before) = self.newest.replace(tick) else {
            self.target = now - tick as f64 + 1.0 + MARGIN;
            self.lag = self.target;
            return;
        };
        if tick == before {
            return;
        }
        let needed = now - before as f64 + MARGIN;
        // The server's ticks have leapt ahead, or a long delay has ended.
        if needed < self.target - 2.0 * LEAP * rate {
            self.needed.clear();
        }
        self.needed.truncate(ARRIVALS - 1);
        self.needed.push_front(needed);
        let mut sorted = [0.0; ARRIVALS];
        let sorted = &mut sorted[..self.needed.len()];
        sorted.iter_mut().zip(&self.needed).for_each(|(place, &needed)| *place = needed);
        let outliers = OUTLIERS * sorted.len() / ARRIVALS;
        self.target = *sorted.select_nth_unstable_by(outliers, |a, b| b.total_cmp(a)).1;
    }

    /// Notes that the server chose to send nothing before `tick`, so that the gap is no delay.
    pub fn resume(&mut self, tick: u64) {
        self.newest = self.newest.map(|newest| newest.max(tick.saturating_sub(1)));
    }

    /// It goes at most `ahead` past the newest tick.
    pub fn tick_at(&mut self, now: f64, rate: f64, ahead: f64) -> Option<f64> {
        let (newest, (then, drawn)) = (self.newest? as f64, self.last.unwrap_or((now, f64::MIN)));
        let (change, elapsed) = (self.target - self.lag, (now - then).max(0.0));
        let is_leap = change.abs() > LEAP * rate || self.last.is_none();
        self.lag +=
            if is_leap { change } else { change.clamp(-HASTENING * elapsed, SLOWING * elapsed) };
        let tick = (now - self.lag).min(newest + ahead).max(drawn);
        self.last = Some((now.max(then), tick));
        Some(tick)
    }
}
