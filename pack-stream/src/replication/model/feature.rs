//! What a model may look at: only acked state, and what the packet has said so far.

use pack_core::Pack;

use super::symbol::size_class;
use crate::replication::row::{Lane, Layout, Site, Value};
use crate::replication::wire::{Approach, Past};

/// Every feature is below this.
pub(super) const LEVELS: usize = 64;
const LEVEL_BITS: u32 = LEVELS.ilog2();
/// The trainer tries the features of this many values on either side of a site's own.
const REACH: usize = 3;

/// What is known when a decision is coded.
pub(crate) struct Scene<'a> {
    pub layout: &'a Layout,
    /// The entity's past; for a step, that of the next active entity.
    pub past: Option<&'a Past<'a>>,
    /// For each lane, 0 if it has not been coded, or else 1 more than its miss from a straight
    /// line: in the newest update of the packet, and in the update before that.
    pub misses: &'a [u32],
    pub earlier_misses: &'a [u32],
    pub approach: Approach,
    /// For a step, the slots before the next active one.
    pub distance: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pack)]
pub(super) enum Feature {
    Walk(WalkFeature),
    Value(ValueFeature, #[pack(varint)] u32),
    Lane(LaneFeature, #[pack(varint)] u32, #[pack(bits = 2)] u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pack)]
pub(super) enum WalkFeature {
    Gap,
    WasActive,
    Distance,
    Span,
    Age,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pack)]
pub(super) enum ValueFeature {
    Speed,
    Note,
    Miss,
    EarlierMiss,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pack)]
pub(super) enum LaneFeature {
    Level,
    Magnitude,
    Miss,
    EarlierMiss,
    Speed,
    Velocity,
    Landing,
}

impl Feature {
    /// The features worth trying at a site, or at a step if there is none.
    pub fn candidates(layout: &Layout, site: Option<&Site>) -> Vec<Self> {
        use {LaneFeature as L, ValueFeature as V, WalkFeature as W};
        let mut features = [W::Gap, W::WasActive, W::Span, W::Age].map(Self::Walk).to_vec();
        features.extend(site.is_none().then_some(Self::Walk(W::Distance)));
        let own = site.map(|site| site.value);
        let nearby =
            layout.all_values.iter().enumerate().skip(own.unwrap_or(0).saturating_sub(REACH));
        for (index, value) in nearby.take(2 * REACH + 1) {
            let coded = own.is_none_or(|own| index <= own);
            let kinds = [V::Speed, V::EarlierMiss].into_iter();
            let kinds = kinds
                .chain(coded.then_some(V::Miss))
                .chain((value.note.width > 0).then_some(V::Note));
            features.extend(kinds.map(|kind| Self::Value(kind, index as u32)));
            let kinds: &[L] = match own == Some(index) {
                true => &[
                    L::Level,
                    L::Magnitude,
                    L::Miss,
                    L::EarlierMiss,
                    L::Speed,
                    L::Velocity,
                    L::Landing,
                ],
                false => &[L::Magnitude],
            };
            for axis in 0..value.arity as u8 {
                features.extend(kinds.iter().map(|&kind| Self::Lane(kind, index as u32, axis)));
            }
        }
        features
    }

    pub fn exists_in(self, layout: &Layout) -> bool {
        let arity =
            |index: u32| layout.all_values.get(index as usize).map_or(0, |value| value.arity);
        match self {
            Self::Walk(_) => true,
            Self::Value(_, index) => arity(index) > 0,
            Self::Lane(_, index, axis) => arity(index) > axis.into(),
        }
    }

    #[inline]
    pub fn of(self, scene: &Scene<'_>) -> u8 {
        let value = |index: u32| &scene.layout.all_values[index as usize];
        match self {
            Self::Walk(kind) => level_of(kind.measure(scene)),
            Self::Value(kind, index) => kind.of(scene, value(index)),
            Self::Lane(kind, index, axis) => kind.of(scene, value(index), axis.into()),
        }
    }
}

impl WalkFeature {
    fn measure(self, scene: &Scene<'_>) -> u64 {
        match self {
            Self::Gap => scene.approach.gap as u64,
            Self::WasActive => scene.approach.active.into(),
            Self::Distance => scene.distance as u64,
            Self::Span => scene.past.map_or(0, Past::span),
            Self::Age => scene.past.map_or(0, |past| past.elapsed),
        }
    }
}

impl ValueFeature {
    fn of(self, scene: &Scene<'_>, value: &Value) -> u8 {
        let sum = |misses: &[u32]| {
            misses[value.first_lane..][..value.arity].iter().map(|&miss| u64::from(miss)).sum()
        };
        level_of(match (self, scene.past) {
            (Self::Miss, _) => sum(scene.misses),
            (Self::EarlierMiss, _) => sum(scene.earlier_misses),
            (_, None) => 0,
            (Self::Speed, Some(past)) => {
                let speeds =
                    value.lanes().iter().map(|lane| past.track(lane).motion.unsigned_abs());
                speeds.fold(0, u64::saturating_add)
            }
            (Self::Note, Some(past)) => {
                return value.note.get(past.base.words).min(LEVELS as u64 - 1) as u8;
            }
        })
    }
}

impl LaneFeature {
    fn of(self, scene: &Scene<'_>, value: &Value, axis: usize) -> u8 {
        let lane = &value.lanes[axis];
        let track = || scene.past.map(|past| past.track(lane)).unwrap_or_default();
        match self {
            Self::Level => top_bits(lane, track().base),
            Self::Magnitude => level_of(lane.code(track().base).unsigned_abs()),
            Self::Miss => level_of(scene.misses[value.first_lane + axis].into()),
            Self::EarlierMiss => level_of(scene.earlier_misses[value.first_lane + axis].into()),
            Self::Speed => level_of(track().motion.unsigned_abs()),
            Self::Velocity => {
                let (motion, middle) = (track().motion, LEVELS as u8 / 2);
                let size = level_of(motion.unsigned_abs()).min(middle - 1);
                if motion < 0 { middle - size } else { middle + size }
            }
            Self::Landing => {
                let track = track();
                top_bits(lane, track.base.saturating_add_signed(track.motion).min(lane.mask))
            }
        }
    }
}

fn level_of(magnitude: u64) -> u8 {
    size_class(magnitude).min(LEVELS as u8 - 1)
}

fn top_bits(lane: &Lane, stored: u64) -> u8 {
    (stored >> lane.width.saturating_sub(LEVEL_BITS)) as u8
}
