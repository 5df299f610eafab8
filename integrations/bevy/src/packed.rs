//! Replicates components in pack's encoding. Copy this file into your game.

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::replication::registry::ctx::{SerializeCtx, WriteCtx};
use bytes::{Buf, Bytes};
use pack_core::Pack;

pub trait ReplicatePacked {
    /// Like `replicate`, for a component that derives `Pack`. A client whose layout of it differs
    /// from the server's is turned away when it connects.
    fn replicate_packed<C: Component<Mutability = Mutable> + Pack>(&mut self) -> &mut Self;
}

impl ReplicatePacked for App {
    fn replicate_packed<C: Component<Mutability = Mutable> + Pack>(&mut self) -> &mut Self {
        self.world_mut().resource_mut::<ProtocolHasher>().add_custom(pack_core::fingerprint::<C>());
        self.replicate_with(RuleFns::new(serialize::<C>, deserialize::<C>))
    }
}

fn serialize<C: Pack>(_: &mut SerializeCtx, component: &C, message: &mut Vec<u8>) -> Result {
    message.extend(pack_core::encode(component)?);
    Ok(())
}

fn deserialize<C: Component + Pack>(context: &mut WriteCtx, message: &mut Bytes) -> Result<C> {
    // Other components follow this one in the message.
    let (mut component, len) = pack_core::decode_prefix::<C>(message)?;
    message.advance(len);
    C::map_entities(&mut component, context);
    Ok(component)
}
