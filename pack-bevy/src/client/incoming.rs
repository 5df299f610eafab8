//! The client's end of one component type's stream.

use std::collections::HashSet;
use std::marker::PhantomData;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use pack_core::TypeSchema;
use pack_stream::{Receiver, ReplicationError, ReplicationOptions, Timeline, Translator};

use crate::form::Form;

/// It lives in replicon's storage, since that is all that a rule's functions can reach.
pub struct Incoming<F: Form> {
    pub receiver: Receiver<F::Packed>,
    pub translator: Translator<F::Packed>,
    /// Only once an entity is interpolated.
    pub timeline: Option<Timeline<F::Packed>>,
    /// The ids of which the stream has an older value than replicon brought. If the server returns to
    /// that value, the receiver reports no change, so these are looked at after every packet.
    pub overtaken: HashSet<u64>,
    has_warned: bool,
}

impl<F: Form> Incoming<F> {
    /// The stream's value and its tick, unless it is older than `tick`.
    pub fn since(&mut self, id: u64, tick: RepliconTick) -> Option<(&F::Packed, RepliconTick)> {
        let updated_at = RepliconTick::new(self.receiver.updated_at(id)? as u32);
        if updated_at.is_older(tick) {
            self.overtaken.insert(id);
            return None;
        }
        Some((self.receiver.get(id)?, updated_at))
    }

    pub fn warn_of(&mut self, error: &ReplicationError) {
        if !std::mem::replace(&mut self.has_warned, true) {
            log::warn!("some entities go without their `{}`: {error}", F::name());
        }
    }
}

pub fn prepare<F: Form>(
    storage: &mut ReplicationStorage,
    peer: &TypeSchema,
    options: ReplicationOptions,
) -> Result<(), ReplicationError> {
    storage.global.insert(Incoming::<F> {
        receiver: Receiver::for_peer(peer, options)?,
        translator: Translator::new(peer)?,
        timeline: None,
        overtaken: HashSet::new(),
        has_warned: false,
    });
    Ok(())
}

/// On each entity of which replicon says that it has the component. The stream writes to no other,
/// so its late packets can't bring back what was removed.
#[derive(Component)]
pub struct Carried<F: Form> {
    /// The tick of the value that the entity has.
    pub tick: RepliconTick,
    /// That value's encoding, before its entities were mapped. `None` if it has none.
    encoded: Option<Vec<u8>>,
    form: PhantomData<F>,
}

impl<F: Form> Carried<F> {
    pub fn new(tick: RepliconTick) -> Self {
        Self { tick, encoded: None, form: PhantomData }
    }

    /// Notes the entity's new value. Returns whether it differs from the last.
    pub fn replace(&mut self, value: Option<&F::Packed>) -> bool {
        let encoded = value.and_then(|value| pack_core::encode(value).ok());
        std::mem::replace(&mut self.encoded, encoded) != self.encoded || self.encoded.is_none()
    }
}
