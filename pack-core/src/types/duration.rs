//! `Duration`: 64 bits of seconds and 30 of nanoseconds.

use core::time::Duration;

use crate::codec::{IntegerSpec, Spec};
use crate::coder::{Attributes, Auto, Build, Combine, Fields, Flow, Item, Plain, Record, Supply};
use crate::coder::{Visit, VisitMut, VisitPairs, member_schema};
use crate::schema::{Field, Schema};
use crate::{Cause, Decode, Encode};

/// Its range keeps `Duration::new` from carrying, which could overflow.
enum Nanos {}

impl Attributes for Nanos {
    type OfLeaves = Self;
    const SPEC: Spec = Spec { integer: IntegerSpec::Range(0, 999_999_999), ..Spec::PLAIN };
}

impl Encode for Duration {
    type Encoder<A: Attributes> = Fields<Plain, A>;
}

impl Decode for Duration {
    type Decoder<A: Attributes> = Fields<Plain, A>;
}

impl Record<Plain> for Duration {
    const SCHEMA: &'static Schema = &Schema::structure(&[
        Field::new("secs", member_schema::<Item<u64, Plain>>()),
        Field::new("nanos", member_schema::<Item<u32, Nanos>>()),
    ])
    .derived(crate::schema::Identity::of::<Self>, false);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit<V: Visit>(value: &Self, visitor: &mut V) -> Flow {
        visitor.field::<Item<u64, Plain>>(&value.as_secs())?;
        visitor.field::<Item<u32, Nanos>>(&value.subsec_nanos())
    }

    #[inline]
    fn visit_pairs<V: VisitPairs>(base: &Self, value: &Self, visitor: &mut V) -> Flow {
        visitor.field::<Item<u64, Plain>>(&base.as_secs(), &value.as_secs())?;
        visitor.field::<Item<u32, Nanos>>(&base.subsec_nanos(), &value.subsec_nanos())
    }
}

impl Build<Plain> for Duration {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn build<R: Supply>(_: usize, reading: &mut R) -> Flow<Self> {
        Ok(Self::new(reading.field::<Auto<Plain>, _>()?, reading.field::<Auto<Nanos>, _>()?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit_mut<V: VisitMut>(value: &mut Self, visitor: &mut V) -> Flow {
        let (mut secs, mut nanos) = (value.as_secs(), value.subsec_nanos());
        visitor.field::<Auto<Plain>, _>(&mut secs)?;
        visitor.field::<Auto<Nanos>, _>(&mut nanos)?;
        *value = Self::new(secs, nanos);
        Ok(())
    }

    #[inline]
    fn combine<M: Combine>(value: &Self, _: &Self, _: &M) -> Result<Self, Cause> {
        Ok(*value)
    }
}
