//! Reads a stream's packets, and writes its values to the entities.

use bevy::diagnostic::Diagnostics;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::server_entity_map::ServerEntityMap;
use pack_core::__private::{duplicate, interpolate_over};
use pack_stream::{EntityEvent, PacketStatus, ReplicationError, Timeline};

use super::connection::Connection;
use super::incoming::{Carried, Incoming};
use super::mapping::{map_entities, to_client};
use crate::entity::{entity_of, id_of};
use crate::form::{Form, Overwrite};

/// On a client: draws this entity's packed components a little in the past, blended between the
/// server's values as their attributes say. The delay follows the link's jitter.
///
/// It does nothing on the server, so a replicated component may require it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Interpolated;

/// The entities that a stream may write to, and what it has for them.
#[derive(SystemParam)]
pub struct Targets<'w, 's, F: Form> {
    map: Res<'w, ServerEntityMap>,
    carried: Query<'w, 's, (&'static mut Carried<F>, Has<Interpolated>), Allow<Disabled>>,
    interpolated: Query<'w, 's, Entity, (With<Carried<F>>, With<Interpolated>)>,
    no_longer_interpolated: RemovedComponents<'w, 's, Interpolated>,
}

/// Each entity's new value, or `None` to take the component away.
type Writes<F> = Vec<(Entity, Option<<F as Form>::Packed>)>;

pub fn update<F: Form>(
    InMut(&mut stream): InMut<usize>,
    mut commands: Commands,
    (mut connection, mut storage): (ResMut<Connection>, ResMut<ReplicationStorage>),
    mut targets: Targets<F>,
    time: Res<Time<Real>>,
    mut diagnostics: Diagnostics,
) {
    let Some((inbox, timing)) = connection.inbox(stream) else { return };
    let Some(incoming) = storage.global.get_mut::<Incoming<F>>() else { return };
    let bytes: usize = inbox.iter().map(|section| section.packet.len()).sum();
    diagnostics.add_measurement(&crate::received_bytes::<F::Component>(), || bytes as f64);
    if incoming.timeline.is_none() && !targets.interpolated.is_empty() {
        let timeline = incoming.timeline.insert(Timeline::new(timing.ticks_a_second));
        timeline.observe(&incoming.receiver);
    }

    let (mut writes, mut changed) = (Writes::<F>::new(), Vec::new());
    for section in inbox.drain(..) {
        match incoming.receiver.read(&section.packet) {
            Ok(PacketStatus::Applied) => {
                let tick = incoming.receiver.tick().unwrap_or(0);
                timing.note_arrival(tick, section.follows_silence, &time);
                targets.follow_packet(incoming, &mut changed, &mut writes);
            }
            Ok(_) | Err(ReplicationError::Unrecognized) => {}
            Err(error) => incoming.warn_of(&error),
        }
    }
    let settled = targets.no_longer_interpolated.read();
    changed.extend(settled.filter_map(|it| targets.map.to_server().get(&it).copied().map(id_of)));
    changed.into_iter().for_each(|id| targets.write_newest(incoming, id, &mut writes));
    if let Some(tick) = timing.tick_to_draw(&time) {
        targets.draw(incoming, tick, &mut writes);
    }
    if bytes > 0 {
        connection.ack(stream, incoming.receiver.ack());
    }
    if !writes.is_empty() {
        commands.queue(|world: &mut World| write::<F>(world, writes));
    }
}

impl<F: Form> Targets<'_, '_, F> {
    fn find(&mut self, id: u64) -> Option<(Entity, Mut<'_, Carried<F>>, bool)> {
        let &entity = self.map.to_client().get(&entity_of(id)?)?;
        let (carried, is_interpolated) = self.carried.get_mut(entity).ok()?;
        Some((entity, carried, is_interpolated))
    }

    fn follow_packet(
        &mut self,
        incoming: &mut Incoming<F>,
        changed: &mut Vec<u64>,
        writes: &mut Writes<F>,
    ) {
        let Incoming { receiver, timeline, overtaken, .. } = incoming;
        timeline.iter_mut().for_each(|timeline| timeline.observe(receiver));
        changed.extend(overtaken.drain());
        changed.extend(receiver.events().iter().filter_map(|event| match *event {
            EntityEvent::Spawned(id) | EntityEvent::Changed(id) => Some(id),
            _ => None,
        }));
        // A patched server has values that our type can't hold.
        let tick = RepliconTick::new(receiver.tick().unwrap_or(0) as u32);
        for (id, error) in receiver.rejections().to_vec() {
            incoming.warn_of(&error);
            if let Some((entity, mut carried, _)) = self.find(id)
                && tick.is_newer_or_eq(carried.tick)
            {
                *carried = Carried::new(tick);
                writes.push((entity, None));
            }
        }
    }

    fn write_newest(&mut self, incoming: &mut Incoming<F>, id: u64, writes: &mut Writes<F>) {
        if let Some((entity, mut carried, false)) = self.find(id)
            && let Some((value, tick)) = incoming.since(id, carried.tick)
        {
            carried.tick = tick;
            writes.extend(carried.replace(Some(value)).then(|| (entity, Some(duplicate(value)))));
        }
    }

    fn draw(&mut self, incoming: &Incoming<F>, tick: f64, writes: &mut Writes<F>) {
        let Some(timeline) = &incoming.timeline else { return };
        for entity in &self.interpolated {
            let Some(id) = self.map.to_server().get(&entity).copied().map(id_of) else { continue };
            let Ok((mut carried, _)) = self.carried.get_mut(entity) else { continue };
            // The entity waits until the stream and the drawn past have reached the value that it has.
            let reached = incoming.receiver.updated_at(id).unwrap_or(u64::MAX).min(tick as u64);
            if RepliconTick::new(reached as u32).is_older(carried.tick) {
                continue;
            }
            let value = timeline.at_with(id, tick, |a, b, t, seconds| {
                let value = interpolate_over(a, b, t, seconds);
                let has_changed = carried.replace(Some(&value));
                if t > 0.0 && glides(a, b) {
                    // It is between two steps of its grid, so its encoding doesn't tell where.
                    carried.replace(None);
                    return Some(value);
                }
                has_changed.then_some(value)
            });
            writes.extend(value.flatten().map(|value| (entity, Some(value))));
        }
    }
}

/// Whether anything moves on the way from one value to the next, and doesn't just jump at the end.
fn glides<P: pack_core::Pack>(a: &P, b: &P) -> bool {
    pack_core::encode(&pack_core::interpolate(a, b, 0.75f32)).ok() != pack_core::encode(a).ok()
}

fn write<F: Form>(world: &mut World, writes: Writes<F>) {
    for (entity, value) in writes {
        let unpack = |value| map_entities(F::unpack(value), |target| to_client(world, target));
        let component = value.map(unpack);
        // An observer of an earlier write may have despawned it.
        let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
        match component {
            Some(it) => <F::Component as Component>::Mutability::overwrite(&mut entity, it),
            None => _ = entity.remove::<F::Component>(),
        }
    }
}
