//! What is known of one id over time.

use std::collections::VecDeque;

/// One value of an entity.
#[derive(Debug)]
struct Sample<T> {
    /// The first and the last tick at which the entity is known to have had it.
    from: u64,
    until: u64,
    /// The first tick without the entity, if this was its last value.
    gone: Option<u64>,
    value: T,
}

/// By rising tick. It may span several lives.
#[derive(Debug)]
pub(super) struct Track<T>(VecDeque<Sample<T>>);

/// Where a tick lies: at `t` from `a` to `b`, which are so many ticks apart.
pub(super) struct Place<'a, T> {
    pub a: &'a T,
    pub b: &'a T,
    pub t: f64,
    pub ticks: f64,
}

impl<T> Track<T> {
    pub fn new() -> Self {
        Self(VecDeque::new())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first tick of the present value, if the entity is alive.
    pub fn present_since(&self) -> Option<u64> {
        self.0.back().filter(|last| last.gone.is_none()).map(|last| last.from)
    }

    /// Notes that the present value still held at `tick`.
    pub fn hold_until(&mut self, tick: u64) {
        if let Some(last) = self.0.back_mut().filter(|last| last.gone.is_none()) {
            last.until = last.until.max(tick);
        }
    }

    pub fn push(&mut self, tick: u64, value: T) {
        while self.0.pop_back_if(|last| last.from >= tick).is_some() {}
        self.0.push_back(Sample { from: tick, until: tick, gone: None, value });
    }

    pub fn end(&mut self, tick: u64) {
        if let Some(last) = self.0.back_mut() {
            last.gone.get_or_insert(tick);
        }
    }

    /// Drops what no tick from `oldest` on needs.
    pub fn trim(&mut self, oldest: u64) {
        while self.0.front().is_some_and(|first| {
            first.gone.or(self.0.get(1).map(|next| next.from)).is_some_and(|end| end <= oldest)
        }) {
            self.0.pop_front();
        }
    }

    /// Whatever is alive has held until `complete`. What may have moved on since its newest value
    /// goes on for up to `ahead` ticks.
    #[inline]
    pub fn place(&self, tick: f64, complete: u64, ahead: f64) -> Option<Place<'_, T>> {
        let whole = (tick >= 0.0).then_some(tick as u64)?;
        // The drawn tick is seldom more than a few samples old.
        let index = self.0.iter().rposition(|sample| sample.from <= whole)?;
        let Sample { from, until, gone, ref value } = self.0[index];
        let held = Place { a: value, b: value, t: 0.0, ticks: 0.0 };
        match (gone, self.0.get(index + 1)) {
            (Some(gone), _) if whole >= gone => None,
            (None, Some(next)) if whole >= until => {
                let ticks = (next.from - until) as f64;
                Some(Place { b: &next.value, t: (tick - until as f64) / ticks, ticks, ..held })
            }
            (None, Some(_)) => Some(held),
            _ if ahead == 0.0 || until > from || gone.is_none() && complete > from => Some(held),
            _ => {
                let before = index.checked_sub(1).map(|index| &self.0[index]);
                let before = before.filter(|before| before.gone.is_none() && before.until < from);
                let (a, ticks) =
                    before.map_or((value, 1), |before| (&before.value, from - before.until));
                let ticks = ticks as f64;
                Some(Place { a, t: 1.0 + ahead.min(tick - from as f64) / ticks, ticks, ..held })
            }
        }
    }
}
