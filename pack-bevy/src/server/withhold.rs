//! Hides a new entity from all clients until each of its packed components has a good value.

use bevy::ecs::entity::EntityHashSet;
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::server::visibility::filters_mask::FilterBit;
use bevy_replicon::server::visibility::registry::FilterRegistry;
use bevy_replicon::shared::replication::registry::ReplicationRegistry;

use super::source::Source;
use crate::form::Form;

#[derive(Resource)]
pub struct Withheld {
    filter: FilterBit,
    /// As of the last tick, and of this one.
    before: EntityHashSet,
    now: EntityHashSet,
}

impl FromWorld for Withheld {
    fn from_world(world: &mut World) -> Self {
        let filter = world.resource_scope(|world, mut filters: Mut<FilterRegistry>| {
            world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
                filters.register_scope::<Entity>(world, &mut registry, ScopeLifetime::WhileVisible)
            })
        });
        Self { filter, before: default(), now: default() }
    }
}

type IsNew<C> = (With<C>, Added<Replicated>, Allow<Disabled>);

pub fn check<F: Form>(
    mut storage: ResMut<ReplicationStorage>,
    mut withheld: ResMut<Withheld>,
    spawned: Query<Entity, IsNew<F::Component>>,
    components: Query<&F::Component, Allow<Disabled>>,
) {
    let (source, Withheld { before, now, .. }) = (Source::<F>::of(&mut storage), &mut *withheld);
    let is_bad = |&entity: &Entity| components.get(entity).is_ok_and(|it| !source.can_encode(it));
    now.extend(spawned.iter().chain(before.iter().copied()).filter(is_bad));
}

pub fn hide(mut withheld: ResMut<Withheld>, mut clients: Query<&mut ClientVisibility>) {
    let Withheld { filter, before, now } = &mut *withheld;
    for &entity in before.union(now) {
        let is_visible = !now.contains(&entity);
        clients.iter_mut().for_each(|mut client| client.set(entity, *filter, is_visible));
    }
    *before = std::mem::take(now);
}
