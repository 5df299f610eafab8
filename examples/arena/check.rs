//! Compares what a client holds, predicts and draws with what the server had.

use pack_stream::Frames;

use crate::Result;
use crate::bot::Bot;
use crate::game::distance;
use crate::host::Host;
use crate::types::{Entity, Event};
use crate::version::{New, Version};

#[derive(Default)]
pub struct Checks {
    pub values: u64,
    pub predictions: u64,
    /// For each time that another player was drawn: how many metres from where it was.
    pub drawn_errors: Vec<f32>,
    checked_tick: Option<u64>,
    respawns: u8,
}

impl Checks {
    pub fn after_frame<V: Version>(&mut self, bot: &Bot<V>, frames: &Frames<Entity>) -> Result<()> {
        let world = &bot.client.world;
        for (id, entity) in world.iter() {
            if let Some(tick) = world.updated_at(id).filter(|&tick| Some(tick) > self.checked_tick)
            {
                if frames.get(tick, id).and_then(|real| as_seen(bot, id, real)).as_ref()
                    != Some(entity)
                {
                    return Err(format!("the server never had {entity:?} as {id}").into());
                }
                self.values += 1;
            }
        }
        self.checked_tick = world.tick();

        if let Some((motion, respawns, _)) = world.get(bot.id).and_then(V::player) {
            // Only the server knows of a death in time.
            let survived = std::mem::replace(&mut self.respawns, respawns) == respawns;
            if let Some(predicted) = bot.predicted.filter(|_| survived) {
                if predicted != motion {
                    return Err(format!("predicted {predicted:?}, but got {motion:?}").into());
                }
                self.predictions += 1;
            }
        }

        let Some((tick, entities)) = &bot.screen else { return Ok(()) };
        let others = entities.iter().filter(|(id, _)| *id != bot.id);
        self.drawn_errors.extend(others.filter_map(|(id, entity)| {
            let (drawn, respawns, _) = V::player(entity)?;
            let [before, after] =
                [tick.floor(), tick.ceil()].map(|tick| frames.get(tick as u64, *id));
            let real = pack_core::interpolate(&before?, &after?, tick.fract() as f32);
            let (real, real_respawns, _) = New::player(&real)?;
            (respawns == real_respawns).then(|| distance(drawn.position, real.position))
        }));
        Ok(())
    }
}

/// Once the players have stopped, a client holds all that it can see, and every event since it joined.
pub fn at_the_end<V: Version>(bot: &Bot<V>, host: &Host, events: &[Event]) -> Result<()> {
    let (world, frames) = (&bot.client.world, &host.server.frames);
    let tick = world.complete_tick().ok_or("the world never became complete")?;
    let eye = host.world.entities[&bot.id].position();
    let near = host.world.entities.iter().filter(|(_, entity)| {
        // Drones never rest, so those at the edge of sight are in flight.
        distance(entity.position(), eye) < host.sight && !matches!(entity, Entity::Drone { .. })
    });
    let mut seen = 0;
    for (&id, _) in near {
        let real = frames.get(tick, id).and_then(|real| as_seen(bot, id, real));
        if real.is_none() || world.get(id) != real.as_ref() {
            return Err(format!("entity {id} is {:?}, not {real:?}", world.get(id)).into());
        }
        seen += 1;
    }
    let is_drone = |id| matches!(host.world.entities.get(&id), Some(Entity::Drone { .. }));
    if world.iter().filter(|&(id, _)| !is_drone(id)).count() != seen {
        return Err("it holds entities that are dead or out of sight".into());
    }

    let expected = Vec::from_iter(events.iter().cloned().filter_map(V::expected_event));
    if bot.client.events != expected {
        return Err(
            format!("it got {} of {} events", bot.client.events.len(), expected.len()).into()
        );
    }
    Ok(())
}

fn as_seen<V: Version>(bot: &Bot<V>, id: u64, mut entity: Entity) -> Option<V::Entity> {
    if let Entity::Player { private, .. } = &mut entity {
        private.take_if(|_| id != bot.id);
    }
    V::expected_entity(entity)
}
