//! A client's entities as they were a moment ago, between the ticks that packets have told of.

mod clock;
mod track;

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use foldhash::HashMap;
use pack_core::__private::{duplicate, interpolate_over};
use pack_core::Pack;

pub use self::clock::Clock;
use self::track::Track;
use crate::{DespawnCause, EntityEvent, Message, Receiver};

const USUAL_HISTORY: Duration = Duration::from_secs(4);

/// Remembers what a [`Receiver`] held, and gives each entity at any tick of the recent past, as
/// [`interpolate`](pack_core::interpolate) does.
///
/// A field with `#[pack(velocity = …)]` follows a cubic Hermite curve. An entity that rested stays
/// put until its rest ended. It appears at the tick of its first value that arrived, and vanishes at
/// the tick of its despawn.
///
/// ```
/// use pack_stream::{Frames, Receiver, Sender, Timeline};
///
/// let (mut frames, mut sender, mut receiver) = (Frames::<f32>::new(), Sender::new(), Receiver::new());
/// let (mut timeline, mut packet) = (Timeline::<f32>::new(60.0), [0; 64]);
/// for (tick, x) in [(1, 0.0), (99, 0.0), (101, 8.0)] {
///     frames.push(tick, [(7, &x)])?;
///     let len = sender.write(&frames, &mut packet)?;
///     receiver.read(&packet[..len])?;
///     timeline.observe(&receiver);
/// }
/// assert_eq!([0.5, 98.0, 100.5].map(|tick| timeline.at(7, tick)), [None, Some(0.0), Some(6.0)]);
/// # Ok::<(), pack_stream::ReplicationError>(())
/// ```
pub struct Timeline<T> {
    /// In ticks a second. The two limits are in ticks.
    rate: f64,
    history: f64,
    extrapolation: f64,
    tracks: HashMap<u64, Track<T>>,
    /// The ids that were despawned, each with the tick of the packet that told so.
    ended: VecDeque<(u64, u64)>,
    newest: u64,
    complete: u64,
    /// That of the receiver's events at the last look.
    generation: u64,
    clock: Clock,
    copy: fn(&T) -> T,
}

impl<T: Pack> Timeline<T> {
    /// A timeline for a server that makes so many ticks a second.
    ///
    /// # Panics
    /// Unless that is a finite number above zero.
    pub fn new(ticks_a_second: f64) -> Self {
        Self::copying(ticks_a_second, duplicate)
    }

    /// An entity at a tick, or `None` if it was not alive or not visible then.
    ///
    /// Past its newest value it holds that, or [extrapolates](Self::extrapolate). Before the
    /// [`history`](Self::history) it may be `None`.
    #[inline]
    pub fn at(&self, id: u64, tick: f64) -> Option<T> {
        self.at_with(id, tick, interpolate_over)
    }

    /// All entities at a tick, with their ids, in no set order.
    pub fn entities_at(&self, tick: f64) -> impl Iterator<Item = (u64, T)> {
        self.entities_with(tick, interpolate_over)
    }
}

impl Timeline<Message> {
    /// As [`new`](Self::new), for values with no Rust type. Read it by [`at_with`](Self::at_with).
    ///
    /// # Panics
    /// As for `new`.
    pub fn for_messages(ticks_a_second: f64) -> Self {
        Self::copying(ticks_a_second, Message::clone)
    }
}

impl<T> Timeline<T> {
    fn copying(rate: f64, copy: fn(&T) -> T) -> Self {
        assert!(rate > 0.0 && rate.is_finite(), "a timeline needs a rate above zero, not {rate}");
        Self {
            rate,
            history: USUAL_HISTORY.as_secs_f64() * rate,
            extrapolation: 0.0,
            tracks: HashMap::default(),
            ended: VecDeque::new(),
            newest: 0,
            complete: 0,
            generation: 0,
            clock: Clock::default(),
            copy,
        }
    }

    /// How far back from the newest packet it reaches: 4 seconds by default. It holds each value
    /// that an entity had in that time.
    #[must_use]
    pub fn history(self, time: Duration) -> Self {
        Self { history: time.as_secs_f64() * self.rate, ..self }
    }

    /// How long an entity keeps moving past its newest value: not at all by default. It follows its
    /// `velocity`, or else its last change. One that is known to rest stays put.
    #[must_use]
    pub fn extrapolate(self, limit: Duration) -> Self {
        Self { extrapolation: limit.as_secs_f64() * self.rate, ..self }
    }

    /// Takes in what the receiver's last packet told. Call it after each: it then takes time for
    /// just that packet's entities. After several, it looks at all, and misses the values between.
    ///
    /// If the server's ticks start over, so does the timeline.
    pub fn observe(&mut self, receiver: &Receiver<T>) {
        let tick = receiver.tick().unwrap_or(self.newest.saturating_add(1));
        let mut news = receiver
            .generation()
            .wrapping_sub(std::mem::replace(&mut self.generation, receiver.generation()));
        if tick < self.newest {
            (self.tracks, self.ended, self.clock, self.complete, news) =
                (HashMap::default(), VecDeque::new(), Clock::default(), 0, u64::MAX);
        }
        self.newest = receiver.tick().unwrap_or(self.newest);
        match news {
            0 => return,
            1 => self.follow_events(receiver, tick),
            _ => self.catch_up(receiver, tick),
        }
        self.complete = receiver.complete_tick().unwrap_or(0);
        let oldest = self.oldest();
        while let Some((_, id)) = self.ended.pop_front_if(|(tick, _)| *tick <= oldest) {
            self.tracks.get_mut(&id).into_iter().for_each(|track| track.trim(oldest));
            if self.tracks.get(&id).is_some_and(Track::is_empty) {
                self.tracks.remove(&id);
            }
        }
    }

    /// As [`observe`](Self::observe), for a packet that arrived at `now`, on any steady clock. That
    /// lets [`tick_to_draw`](Self::tick_to_draw) follow the link.
    pub fn observe_at(&mut self, receiver: &Receiver<T>, now: Duration) {
        self.observe(receiver);
        if let Some(tick) = receiver.tick() {
            self.clock.arrive(now.as_secs_f64() * self.rate, tick, self.rate);
        }
    }

    /// The tick to draw at `now`, or `None` before the first [arrival](Self::observe_at).
    ///
    /// It lies just far enough in the past that all but 2 of the last 128 packets came in time. As
    /// that changes, it runs up to 10% slower or 3% faster, or leaps if it is half a second out. It never
    /// runs backwards, unless the server's ticks have started over, and never past what can be
    /// [extrapolated](Self::extrapolate).
    pub fn tick_to_draw(&mut self, now: Duration) -> Option<f64> {
        self.clock.tick_at(now.as_secs_f64() * self.rate, self.rate, self.extrapolation)
    }

    /// As [`at`](Self::at), with a function of your own in place of `interpolate`. It gets two
    /// values, the `t` between them, and the seconds from one to the other.
    #[inline]
    pub fn at_with<R>(
        &self,
        id: u64,
        tick: f64,
        between: impl FnOnce(&T, &T, f64, f64) -> R,
    ) -> Option<R> {
        self.on_track(self.tracks.get(&id)?, tick, between)
    }

    /// As [`entities_at`](Self::entities_at), with a function as for [`at_with`](Self::at_with).
    pub fn entities_with<R>(
        &self,
        tick: f64,
        mut between: impl FnMut(&T, &T, f64, f64) -> R,
    ) -> impl Iterator<Item = (u64, R)> {
        self.tracks
            .iter()
            .filter_map(move |(&id, track)| Some((id, self.on_track(track, tick, &mut between)?)))
    }

    #[inline]
    fn on_track<R>(
        &self,
        track: &Track<T>,
        tick: f64,
        between: impl FnOnce(&T, &T, f64, f64) -> R,
    ) -> Option<R> {
        let place = track.place(tick, self.complete, self.extrapolation)?;
        Some(between(place.a, place.b, place.t, place.ticks / self.rate))
    }

    fn oldest(&self) -> u64 {
        self.newest.saturating_sub(self.history.ceil() as u64)
    }

    fn follow_events(&mut self, receiver: &Receiver<T>, tick: u64) {
        for despawn in receiver.despawns() {
            self.end(
                despawn.id,
                if despawn.cause == DespawnCause::Reset { tick } else { despawn.tick },
                tick,
            );
        }
        for event in receiver.events() {
            if let EntityEvent::Spawned(id) | EntityEvent::Changed(id) = *event {
                self.record(receiver, id, true);
            }
        }
        receiver.confirmed().iter().for_each(|&id| self.record(receiver, id, false));
    }

    fn catch_up(&mut self, receiver: &Receiver<T>, tick: u64) {
        let ended = self.tracks.iter().filter_map(|(&id, track)| {
            let (since, born) =
                (track.present_since()?, receiver.ticks_of(id).map(|ticks| ticks.spawned_at));
            born.is_none_or(|born| born > since).then_some((id, born.unwrap_or(tick)))
        });
        Vec::from_iter(ended).into_iter().for_each(|(id, gone)| self.end(id, gone, tick));
        receiver.iter().for_each(|(id, _)| self.record(receiver, id, false));
    }

    fn end(&mut self, id: u64, gone: u64, tick: u64) {
        if let Some(track) = self.tracks.get_mut(&id) {
            track.hold_until(self.complete);
            track.end(gone);
            self.ended.push_back((tick, id));
        }
    }

    fn record(&mut self, receiver: &Receiver<T>, id: u64, has_changed: bool) {
        let (Some(value), Some(ticks)) = (receiver.get(id), receiver.ticks_of(id)) else { return };
        let (oldest, track) = (self.oldest(), self.tracks.entry(id).or_insert_with(Track::new));
        if has_changed || track.present_since() != Some(ticks.changed_at) {
            track.hold_until(ticks.changed_after.unwrap_or(0));
            track.push(ticks.changed_at, (self.copy)(value));
            track.trim(oldest);
        }
        track.hold_until(ticks.updated_at);
    }
}

impl<T> fmt::Debug for Timeline<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Timeline")
            .field("newest", &self.newest)
            .field("ids", &self.tracks.len())
            .finish_non_exhaustive()
    }
}
