//! Turns one component type's changes into frames.

use std::borrow::Borrow;

use bevy::diagnostic::DiagnosticPath;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::server::visibility::client_visibility::ClientVisibility;
use bevy_replicon::shared::replication::registry::ctx::SerializeCtx;
use pack_stream::{Ack, Frames, ReplicationError, ReplicationOptions};

use super::handshake::Handshake;
use super::outlet::Outlet;
use super::scopes::Sight;
use super::streams::{Demand, Priorities, Stream, Streams};
use crate::entity::{entity_of, id_of};
use crate::form::Form;
use crate::wire::write_insertion;

/// On the server: the entity of the client that gets this entity's `#[pack(owner_only)]` fields.
/// All other clients get `None` in them.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct OwnedBy(pub Entity);

pub struct Source<F: Form> {
    frames: Frames<F::Packed>,
    outlets: EntityHashMap<Outlet<F::Packed>>,
    /// The entities that have the component, whether or not their value could be encoded.
    members: EntityHashSet,
    owners: EntityHashMap<Entity>,
    /// Those whose fault has been logged.
    reported: EntityHashSet,
    /// The rest tell what has happened since the last tick.
    removed: Vec<Entity>,
    disowned: Vec<Entity>,
    /// Those whose own value replicon has sent to some client, with that value's change tick.
    inserted: EntityHashMap<Tick>,
    diagnostic: DiagnosticPath,
}

impl<F: Form> Source<F> {
    pub fn new() -> Self {
        Self {
            frames: Frames::with_options(ReplicationOptions::new().history(1)),
            outlets: default(),
            members: default(),
            owners: default(),
            reported: default(),
            removed: default(),
            disowned: default(),
            inserted: default(),
            diagnostic: crate::sent_bytes::<F::Component>(),
        }
    }

    pub fn of(storage: &mut ReplicationStorage) -> &mut Self {
        Streams::of(storage).get()
    }

    pub fn can_encode(&mut self, component: &F::Component) -> bool {
        self.frames.encode_public(F::pack(component).borrow()).is_ok()
    }

    fn set_owner(&mut self, entity: Entity, owner: Option<Entity>) {
        let former = match owner {
            Some(owner) => self.owners.insert(entity, owner),
            None => self.owners.remove(&entity),
        };
        for (client, owns) in [(former, false), (owner, true)] {
            if let Some(outlet) = client.and_then(|client| self.outlets.get_mut(&client)) {
                outlet.set_owner(entity, owns);
            }
        }
    }

    fn forget(&mut self, entity: Entity) {
        self.set_owner(entity, None);
        self.members.remove(&entity);
        self.reported.remove(&entity);
        self.outlets.values_mut().for_each(|outlet| outlet.forget(entity));
    }

    /// Pushes a frame, and returns the entities whose new value some client may lack.
    fn push(&mut self, tick: u64, world: &Members<F>) -> Result<Vec<Entity>> {
        let mut gone = std::mem::take(&mut self.removed);
        gone.retain(|&entity| !world.present.contains(entity));
        gone.iter().for_each(|&entity| self.forget(entity));

        let (mut news, mut delivered) = (Vec::new(), EntityHashSet::new());
        let (members, inserted, mut added) = (&mut self.members, &self.inserted, Vec::new());
        let changes = world.changed.iter().map(|(entity, component, marker)| {
            let is_as_inserted = inserted.get(&entity).map(|&at| at == component.last_changed());
            if component.is_added() || marker.is_added() {
                added.push(entity);
                if members.insert(entity) && is_as_inserted == Some(true) {
                    delivered.insert(entity);
                }
            }
            // A system has changed it since replicon read it, maybe back to the last frame's value.
            news.extend((is_as_inserted == Some(false)).then_some(entity));
            (id_of(entity), F::pack(component.into_inner()))
        });
        self.frames.push_changes(tick, changes, gone.into_iter().map(id_of))?;
        self.inserted.clear();
        self.report_faults();
        self.follow_owners(added, world);

        let changed = self.frames.changed().filter_map(entity_of);
        news.extend(changed.filter(|entity| !delivered.contains(entity)));
        Ok(news)
    }

    fn report_faults(&mut self) {
        for (id, error) in self.frames.rejections() {
            if let Some(entity) = entity_of(*id).filter(|&entity| self.reported.insert(entity)) {
                log::error!(
                    "`{}` of entity {entity} keeps its last good value: {error}",
                    F::name()
                );
            }
        }
    }

    fn follow_owners(&mut self, added: Vec<Entity>, world: &Members<F>) {
        for &entity in &added {
            // replicon's insertion has no private fields, and may replace a value that had them.
            if let Some(outlet) = self.owners.get(&entity).and_then(|id| self.outlets.get_mut(id)) {
                outlet.resend(entity);
            }
        }
        let disowned = std::mem::take(&mut self.disowned);
        for entity in added.into_iter().chain(disowned).chain(&world.new_owners) {
            let owner = world.present.get(entity).ok().flatten();
            self.set_owner(entity, owner.map(|owner| owner.0));
        }
    }
}

type Member<C> = (With<C>, With<Replicated>, Allow<Disabled>);
type Change<C> = (Entity, Ref<'static, C>, Ref<'static, Replicated>);
type HasChanged<C> = (Or<(Changed<C>, Added<Replicated>)>, Allow<Disabled>);

/// The replicated entities that have the component.
#[derive(SystemParam)]
pub struct Members<'w, 's, F: Form> {
    present: Query<'w, 's, Option<&'static OwnedBy>, Member<<F as Form>::Component>>,
    changed: Query<'w, 's, Change<<F as Form>::Component>, HasChanged<<F as Form>::Component>>,
    new_owners: Query<'w, 's, Entity, (Changed<OwnedBy>, Member<<F as Form>::Component>)>,
}

pub fn collect<F: Form>(
    mut storage: ResMut<ReplicationStorage>,
    world: Members<F>,
    clients: Query<(Entity, &Handshake, &ClientVisibility)>,
    mut sight: Sight,
) -> Result {
    let tick = Streams::of(&mut storage).tick;
    let source = Source::<F>::of(&mut storage);
    source.outlets.retain(|&client, _| clients.contains(client));
    let news = source.push(tick, &world)?;
    for (client, handshake, visibility) in &clients {
        let outlet = source.outlets.entry(client).or_insert_with(|| {
            let owned = source.owners.iter().filter(|&(_, &owner)| owner == client);
            Outlet::new(handshake.connection(), owned.map(|(&entity, _)| entity))
        });
        outlet.follow(&source.frames, &news, |entity| sight.of(visibility.get(entity)))?;
    }
    Ok(())
}

/// The server's own code can't remove anything while replicon has taken its storage away.
pub fn note_removal<F: Form>(
    removal: On<Remove, (F::Component, Replicated)>,
    mut storage: If<ResMut<ReplicationStorage>>,
) {
    let source = Source::<F>::of(&mut storage);
    source.removed.extend(source.members.get(&removal.entity));
}

pub fn note_disowning<F: Form>(
    removal: On<Remove, OwnedBy>,
    mut storage: If<ResMut<ReplicationStorage>>,
) {
    let source = Source::<F>::of(&mut storage);
    source.disowned.extend(source.members.get(&removal.entity));
}

/// Gives replicon a component's first value for a client. It sends all clients the same bytes, so
/// they have no private fields.
pub fn serialize<F: Form>(
    context: &mut SerializeCtx,
    component: &F::Component,
    update: &mut Vec<u8>,
) -> Result {
    let Source { frames, inserted, .. } = Source::<F>::of(context.storage);
    if let Ok(message) = frames.encode_public(F::pack(component).borrow()) {
        inserted.insert(context.entity, context.last_changed);
        return write_insertion(Some(message), update);
    }
    let last_good = frames.tick().and_then(|tick| frames.get(tick, id_of(context.entity)));
    write_insertion(last_good.and_then(|value| frames.encode_public(&value).ok()), update)
}

impl<F: Form> Stream for Source<F> {
    fn demand(&self, client: Entity) -> Demand {
        self.outlets.get(&client).map(Outlet::demand).unwrap_or_default()
    }

    fn write(
        &mut self,
        client: Entity,
        packet: &mut [u8],
        priorities: Priorities,
    ) -> Result<usize, ReplicationError> {
        let outlet = self.outlets.get_mut(&client).expect("only an outlet has a demand");
        outlet.write(&self.frames, packet, priorities)
    }

    fn ack(&mut self, client: Entity, ack: Ack) {
        self.outlets.get_mut(&client).into_iter().for_each(|outlet| outlet.ack(ack));
    }

    fn diagnostic(&self) -> &DiagnosticPath {
        &self.diagnostic
    }
}
