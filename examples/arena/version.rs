//! Lets one program hold clients of two versions. A real client is built with just one.

use std::fmt::Debug;

use pack_core::Pack;

use crate::types::{self, Controls, Motion, Private};
use crate::v1;

pub trait Version: 'static {
    type Entity: Pack + Debug + PartialEq;
    type Input: Pack;
    type Event: Pack + Debug + PartialEq;

    fn input(controls: Controls, shield: bool) -> Self::Input;

    /// A player's motion, respawns and private state.
    fn player(entity: &Self::Entity) -> Option<(Motion, u8, Option<&Private>)>;

    /// What such a client should get for the server's entity. Only the checks use it.
    fn expected_entity(entity: types::Entity) -> Option<Self::Entity>;

    fn expected_event(event: types::Event) -> Option<Self::Event>;
}

pub struct New;
pub struct Old;

impl Version for New {
    type Entity = types::Entity;
    type Input = types::Input;
    type Event = types::Event;

    fn input(controls: Controls, shield: bool) -> Self::Input {
        types::Input { controls, shield }
    }

    fn player(entity: &Self::Entity) -> Option<(Motion, u8, Option<&Private>)> {
        let types::Entity::Player { motion, respawns, private, .. } = entity else { return None };
        Some((*motion, *respawns, private.as_ref()))
    }

    fn expected_entity(entity: types::Entity) -> Option<Self::Entity> {
        Some(entity)
    }

    fn expected_event(event: types::Event) -> Option<Self::Event> {
        Some(event)
    }
}

impl Version for Old {
    type Entity = v1::Entity;
    type Input = v1::Input;
    type Event = v1::Event;

    fn input(controls: Controls, _: bool) -> Self::Input {
        v1::Input { controls }
    }

    fn player(entity: &Self::Entity) -> Option<(Motion, u8, Option<&Private>)> {
        let v1::Entity::Player { motion, respawns, private, .. } = entity else { return None };
        Some((*motion, *respawns, private.as_ref()))
    }

    fn expected_entity(entity: types::Entity) -> Option<Self::Entity> {
        Some(match entity {
            types::Entity::Player { name, motion, aim, health, respawns, private, .. } => {
                v1::Entity::Player { name, motion, aim, health, respawns, private }
            }
            types::Entity::Prop { position, angle, .. } => v1::Entity::Prop { position, angle },
            types::Entity::Shot { position, heading, shooter } => {
                v1::Entity::Shot { position, heading, shooter }
            }
            types::Entity::Drone { .. } => return None,
        })
    }

    fn expected_event(event: types::Event) -> Option<Self::Event> {
        match event {
            types::Event::Joined { name } => Some(v1::Event::Joined { name }),
            types::Event::Killed { victim, shooter } => Some(v1::Event::Killed { victim, shooter }),
            types::Event::Blocked { .. } => None,
        }
    }
}
