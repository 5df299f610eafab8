//! What a model may look at: only acked state, and what the packet has said so far.

use pack_core::Pack;

use super::symbol::size_class;
use crate::replication::past::Past;
use crate::replication::row::{CodeTuple, DecisionSite, RowLayout, Subfield};
use crate::replication::wire::Approach;

/// Every feature is below this.
pub(super) const LEVELS: usize = 64;
const LEVEL_BITS: u32 = LEVELS.ilog2();
/// The trainer tries the features of this many values on either side of a site's own.
const REACH: usize = 3;

/// What is known when a decision is coded.
pub(crate) struct Scene<'a> {
    pub layout: &'a RowLayout,
    /// The entity's past; for a step, that of the next active entity.
    pub past: Option<&'a Past<'a>>,
    /// For each subfield, 0 if it has not been coded, or else 1 more than its residual from a
    /// straight line: in the newest update of the packet, and in the update before that.
    pub residuals: &'a [u32],
    pub earlier_residuals: &'a [u32],
    pub approach: Approach,
    /// For a step, the slots before the next active one.
    pub distance: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pack)]
pub(super) enum Feature {
    Walk(WalkFeature),
    Value(ValueFeature, #[pack(varint)] u32),
    Subfield(SubfieldFeature, #[pack(varint)] u32, #[pack(bits = 2)] u8),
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
pub(super) enum SubfieldFeature {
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
    pub fn candidates(layout: &RowLayout, site: Option<&DecisionSite>) -> Vec<Self> {
        use {SubfieldFeature as S, ValueFeature as V, WalkFeature as W};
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
            let kinds: &[S] = match own == Some(index) {
                true => &[
                    S::Level,
                    S::Magnitude,
                    S::Miss,
                    S::EarlierMiss,
                    S::Speed,
                    S::Velocity,
                    S::Landing,
                ],
                false => &[S::Magnitude],
            };
            for axis in 0..value.arity as u8 {
                features.extend(kinds.iter().map(|&kind| Self::Subfield(kind, index as u32, axis)));
            }
        }
        features
    }

    pub fn exists_in(self, layout: &RowLayout) -> bool {
        let arity =
            |index: u32| layout.all_values.get(index as usize).map_or(0, |value| value.arity);
        match self {
            Self::Walk(_) => true,
            Self::Value(_, index) => arity(index) > 0,
            Self::Subfield(_, index, axis) => arity(index) > axis.into(),
        }
    }

    #[inline]
    pub fn of(self, scene: &Scene<'_>) -> u8 {
        let value = |index: u32| &scene.layout.all_values[index as usize];
        match self {
            Self::Walk(kind) => level_of(kind.measure(scene)),
            Self::Value(kind, index) => kind.of(scene, value(index)),
            Self::Subfield(kind, index, axis) => kind.of(scene, value(index), axis.into()),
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
    fn of(self, scene: &Scene<'_>, value: &CodeTuple) -> u8 {
        let sum = |residuals: &[u32]| {
            residuals[value.first_subfield..][..value.arity]
                .iter()
                .map(|&residual| u64::from(residual))
                .sum()
        };
        level_of(match (self, scene.past) {
            (Self::Miss, _) => sum(scene.residuals),
            (Self::EarlierMiss, _) => sum(scene.earlier_residuals),
            (_, None) => 0,
            (Self::Speed, Some(past)) => {
                let speeds = value
                    .subfields()
                    .iter()
                    .map(|subfield| past.track(subfield).motion.unsigned_abs());
                speeds.fold(0, u64::saturating_add)
            }
            (Self::Note, Some(past)) => {
                return value.note_in(past.base.words).min(LEVELS as u64 - 1) as u8;
            }
        })
    }
}

impl SubfieldFeature {
    fn of(self, scene: &Scene<'_>, value: &CodeTuple, axis: usize) -> u8 {
        let subfield = &value.subfields[axis];
        let track = || scene.past.map(|past| past.track(subfield)).unwrap_or_default();
        match self {
            Self::Level => top_bits(subfield, track().base),
            Self::Magnitude => level_of(subfield.code(track().base).unsigned_abs()),
            Self::Miss => level_of(scene.residuals[value.first_subfield + axis].into()),
            Self::EarlierMiss => {
                level_of(scene.earlier_residuals[value.first_subfield + axis].into())
            }
            Self::Speed => level_of(track().motion.unsigned_abs()),
            Self::Velocity => {
                let (motion, middle) = (track().motion, LEVELS as u8 / 2);
                let size = level_of(motion.unsigned_abs()).min(middle - 1);
                if motion < 0 { middle - size } else { middle + size }
            }
            Self::Landing => {
                let track = track();
                top_bits(
                    subfield,
                    track.base.saturating_add_signed(track.motion).min(subfield.mask),
                )
            }
        }
    }
}

fn level_of(magnitude: u64) -> u8 {
    size_class(magnitude).min(LEVELS as u8 - 1)
}

fn top_bits(subfield: &Subfield, stored: u64) -> u8 {
    (stored >> subfield.width.saturating_sub(LEVEL_BITS)) as u8
}
