//! Entities on the wire.

use bevy::ecs::entity::{EntityGeneration, EntityIndex};
use bevy::prelude::*;
use pack_core::{Convert, Error, Pack};

/// Packs an `Entity` field: `#[pack(with = PackedEntity)]`, or `Option<PackedEntity>` and
/// `Vec<PackedEntity>` for those. Add Bevy's `#[entities]` to have it mapped.
///
/// ```
/// use bevy::prelude::*;
/// use pack_bevy::prelude::*;
///
/// #[derive(Component, Pack)]
/// struct Target(
///     #[entities]
///     #[pack(with = Option<PackedEntity>)]
///     Option<Entity>,
/// );
/// ```
#[derive(Debug)]
pub struct PackedEntity;

/// The packed form of an entity.
#[derive(Pack)]
pub struct EntityBits {
    #[pack(varint)]
    index: u32,
    #[pack(varint)]
    generation: u32,
}

impl Convert<Entity> for PackedEntity {
    type Packed = EntityBits;

    fn pack(entity: &Entity) -> pack_core::Result<EntityBits> {
        Ok(EntityBits { index: entity.index_u32(), generation: entity.generation().to_bits() })
    }

    fn unpack(EntityBits { index, generation }: EntityBits) -> pack_core::Result<Entity> {
        entity_of(u64::from(generation) << 32 | u64::from(index))
            .ok_or(Error::custom("no entity has this index"))
    }
}

/// An entity's id in a stream. Unlike `to_bits`, it is small for most.
pub(crate) fn id_of(entity: Entity) -> u64 {
    u64::from(entity.generation().to_bits()) << 32 | u64::from(entity.index_u32())
}

pub(crate) fn entity_of(id: u64) -> Option<Entity> {
    let generation = EntityGeneration::from_bits((id >> 32) as u32);
    Some(Entity::from_index_and_generation(EntityIndex::from_raw_u32(id as u32)?, generation))
}
