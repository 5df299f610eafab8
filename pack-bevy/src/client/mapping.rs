//! Maps the server's entities to the client's, also before they arrive.

use bevy::prelude::*;
use bevy_replicon::bytes::{Buf, Bytes};
use bevy_replicon::prelude::*;
use bevy_replicon::shared::replication::registry::test_fns::TestFnsEntityExt;
use bevy_replicon::shared::replication::registry::{FnsId, ReplicationRegistry};
use bevy_replicon::shared::server_entity_map::ServerEntityMap;

/// `Entity::PLACEHOLDER` stays what it is.
pub fn map_entities<C: Component>(mut component: C, map: impl FnMut(Entity) -> Entity) -> C {
    struct Mapper<M>(M);

    impl<M: FnMut(Entity) -> Entity> EntityMapper for Mapper<M> {
        fn get_mapped(&mut self, entity: Entity) -> Entity {
            if entity == Entity::PLACEHOLDER { entity } else { self.0(entity) }
        }

        fn set_mapped(&mut self, _: Entity, _: Entity) {}
    }

    C::map_entities(&mut component, &mut Mapper(map));
    component
}

/// The client's entity for one of the server's. If that has yet to arrive, it is an empty one that
/// replicon will fill.
pub fn to_client(world: &mut World, server_entity: Entity) -> Entity {
    let known = |world: &World| {
        world.resource::<ServerEntityMap>().to_client().get(&server_entity).copied()
    };
    known(world).unwrap_or_else(|| {
        let (reserver, bits) = (world.resource::<Reserver>().0, server_entity.to_bits());
        let mut scratch = world.spawn_empty();
        scratch.apply_write(Bytes::from_owner(bits.to_le_bytes()), reserver, default());
        scratch.despawn();
        known(world).expect("replicon has reserved the entity")
    })
}

/// replicon adds to its map only while it reads a component. These functions read one that does
/// nothing else.
#[derive(Resource)]
pub struct Reserver(FnsId);

#[derive(Component)]
struct Reservation;

impl FromWorld for Reserver {
    fn from_world(world: &mut World) -> Self {
        let fns = RuleFns::new(
            |_, _, _| Ok(()),
            |context, bytes| {
                context.get_mapped(Entity::from_bits(bytes.get_u64_le()));
                Ok(Reservation)
            },
        );
        world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
            Self(registry.register_rule_fns(world, fns).1)
        })
    }
}
