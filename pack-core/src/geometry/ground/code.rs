//! A ground position on the wire.

use crate::Cause;
use crate::coder::declare::{Width, coded_by_fields, record};
use crate::coder::{Auto, Build, Combine, Flow, Item, Plain, Record, Supply};
use crate::coder::{Visit, VisitMut, VisitPairs, member_schema};
use crate::schema::{Field, Schema, Tagging, VariantSpec, assign_tags};

/// How many surfaces, one above another, have a code.
pub const SURFACES: usize = 8;

/// What a [`GroundQuantizer`](super::GroundQuantizer) makes of a position, for a message to hold.
///
/// It takes `CELL_BITS`, and then 1 bit on the first surface, 2 on the second, 4 to 8 on the next
/// six, or 3 + `HEIGHT_BITS` anywhere else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GroundCode<const CELL_BITS: u32, const HEIGHT_BITS: u32> {
    pub(super) cell: u64,
    pub(super) footing: Footing<HEIGHT_BITS>,
}

impl<const CELL_BITS: u32, const HEIGHT_BITS: u32> GroundCode<CELL_BITS, HEIGHT_BITS> {
    /// Which surface is underfoot, counting from 0; `None` if the code holds a height.
    pub const fn surface(&self) -> Option<u8> {
        match self.footing {
            Footing::Surface(index) => Some(index),
            Footing::Height(_) => None,
        }
    }
}

record!([const CELL_BITS: u32, const HEIGHT_BITS: u32] GroundCode<CELL_BITS, HEIGHT_BITS> {
    cell: u64 as Width<CELL_BITS>,
    footing: Footing<HEIGHT_BITS> as Plain
});

/// Coded as an enum with a weighted variant for each surface, and then one for the height.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Footing<const BITS: u32> {
    Surface(u8),
    Height(u32),
}

const fn surface(name: &'static str, weight: i128) -> VariantSpec {
    VariantSpec { name, number: weight, fields: &Schema::UNIT }
}

coded_by_fields!([const BITS: u32] Footing<BITS>);

impl<const BITS: u32> Record<Plain> for Footing<BITS> {
    const SCHEMA: &'static Schema = &Schema::enumeration(
        &assign_tags::<{ SURFACES + 1 }>(
            &[
                surface("Surface0", 128),
                surface("Surface1", 64),
                surface("Surface2", 16),
                surface("Surface3", 8),
                surface("Surface4", 4),
                surface("Surface5", 2),
                surface("Surface6", 1),
                surface("Surface7", 1),
                VariantSpec {
                    name: "Height",
                    number: 32,
                    fields: &Schema::structure(&[Field::new(
                        "0",
                        member_schema::<Item<u32, Width<BITS>>>(),
                    )]),
                },
            ],
            Tagging::Weighted,
            None,
        ),
        Tagging::Weighted,
    )
    .derived(crate::schema::Identity::of::<Self>, false);

    #[inline]
    fn position(value: &Self) -> usize {
        match *value {
            Self::Surface(index) => index.into(),
            Self::Height(_) => SURFACES,
        }
    }

    #[inline]
    fn visit<V: Visit>(value: &Self, visitor: &mut V) -> Flow {
        visitor.variant(Self::position(value));
        let Self::Height(height) = value else { return Ok(()) };
        visitor.field::<Item<u32, Width<BITS>>>(height)
    }

    #[inline]
    fn visit_pairs<V: VisitPairs>(base: &Self, value: &Self, visitor: &mut V) -> Flow {
        let (Self::Height(base), Self::Height(height)) = (base, value) else { return Ok(()) };
        visitor.field::<Item<u32, Width<BITS>>>(base, height)
    }
}

impl<const BITS: u32> Build<Plain> for Footing<BITS> {
    #[inline]
    fn build<R: Supply>(position: usize, reading: &mut R) -> Flow<Self> {
        if position < SURFACES {
            return Ok(Self::Surface(position as u8));
        }
        reading.field::<Auto<Width<BITS>>, _>().map(Self::Height)
    }

    #[inline]
    fn visit_mut<V: VisitMut>(value: &mut Self, visitor: &mut V) -> Flow {
        let Self::Height(height) = value else { return Ok(()) };
        visitor.field::<Auto<Width<BITS>>, _>(height)
    }

    #[inline]
    fn combine<M: Combine>(value: &Self, _: &Self, _: &M) -> Result<Self, Cause> {
        Ok(*value)
    }
}
