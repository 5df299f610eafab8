//! The functions through which replicon inserts and removes a packed component.

use bevy::prelude::*;
use bevy_replicon::bytes::Bytes;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::replication::deferred_entity::DeferredEntity;
use bevy_replicon::shared::replication::registry::ctx::{RemoveCtx, WriteCtx};
use pack_core::__private::duplicate;

use super::incoming::{Carried, Incoming};
use super::mapping::map_entities;
use crate::entity::id_of;
use crate::form::Form;
use crate::wire::read_insertion;

/// The stream may be ahead of the update, or have private fields that it lacks.
fn read<F: Form>(
    context: &mut WriteCtx,
    update: &mut Bytes,
) -> Result<(Option<F::Component>, Carried<F>)> {
    let (message, tick) = (read_insertion(update)?, context.message_tick);
    let incoming = context.storage.global.get_mut::<Incoming<F>>();
    let incoming = incoming.ok_or("the server's types have not arrived")?;
    let id = context.entity_map.to_server().get(&context.entity).copied().map(id_of);
    let (value, tick) = match id.and_then(|id| incoming.since(id, tick)) {
        Some((value, tick)) => (Some(duplicate(value)), tick),
        None => {
            let value = message.map(|message| incoming.translator.decode(&message));
            (value.and_then(|it| it.inspect_err(|error| incoming.warn_of(error)).ok()), tick)
        }
    };
    let mut carried = Carried::new(tick);
    carried.replace(value.as_ref());
    let unpack = |value| map_entities(F::unpack(value), |entity| context.get_mapped(entity));
    Ok((value.map(unpack), carried))
}

pub fn deserialize<F: Form>(context: &mut WriteCtx, update: &mut Bytes) -> Result<F::Component> {
    read::<F>(context, update)?.0.ok_or_else(|| format!("`{}` has no value yet", F::name()).into())
}

pub fn insert<F: Form>(
    context: &mut WriteCtx,
    _: &RuleFns<F::Component>,
    entity: &mut DeferredEntity,
    update: &mut Bytes,
) -> Result {
    let (component, carried) = read::<F>(context, update)?;
    entity.insert(carried);
    if let Some(component) = component {
        entity.insert(component);
    }
    Ok(())
}

pub fn remove<F: Form>(_: &mut RemoveCtx, entity: &mut DeferredEntity) {
    entity.remove::<F::Component>().remove::<Carried<F>>();
}
