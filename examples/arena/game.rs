//! The rules. They know nothing of the network.

use std::collections::BTreeMap;
use std::ops::Range;

use pack_core::Pack;

use crate::types::{Controls, EDGE, Entity, Event, Input, Motion, Private};

pub const TICKS_A_SECOND: u32 = 30;
pub const PLAYERS: Range<u64> = 0..32;
const DRONES: Range<u64> = 100..108;
const PROPS: Range<u64> = 1000..3000;
const SECONDS_A_TICK: f32 = 1.0 / TICKS_A_SECOND as f32;
const SHOT_SPEED: f32 = 40.0;
const SHOT_TICKS: u64 = 24;
const REACH: f32 = 1.5;

#[derive(Debug, PartialEq, Pack)]
pub struct World {
    pub tick: u64,
    pub entities: BTreeMap<u64, Entity>,
}

impl Motion {
    /// The server and a predicting client both run this, so it ends on values that both can hold.
    pub fn step(&mut self, controls: &Controls) {
        for axis in 0..2 {
            let push = 20.0 * controls.thrust[axis] - 2.0 * self.velocity[axis];
            self.velocity[axis] += push * SECONDS_A_TICK;
            self.position[axis] += self.velocity[axis] * SECONDS_A_TICK;
        }
        pack_core::snap(self);
    }
}

impl Entity {
    pub fn position(&self) -> [f32; 2] {
        match *self {
            Self::Player { motion: Motion { position, .. }, .. }
            | Self::Prop { position, .. }
            | Self::Shot { position, .. }
            | Self::Drone { position } => position,
        }
    }
}

pub fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    let (x, y) = (a[0] - b[0], a[1] - b[1]);
    (x * x + y * y).sqrt()
}

impl World {
    pub fn new() -> Self {
        let prop =
            |id| Entity::Prop { position: scatter(id), angle: (id % 90) as f32, slide: [0.0; 2] };
        let drones = DRONES.map(|id| (id, Entity::Drone { position: scatter(id) }));
        Self { tick: 0, entities: PROPS.map(|id| (id, prop(id))).chain(drones).collect() }
    }

    pub fn join(&mut self, id: u64) -> Event {
        let name = format!("Player {id}");
        let player = Entity::Player {
            name: name.clone(),
            motion: spawn_point(id),
            aim: 0.0,
            health: 100,
            respawns: 0,
            private: Some(Private { ammo: 30, last_input: 0 }),
            shielded: false,
        };
        self.entities.insert(id, player);
        Event::Joined { name }
    }

    pub fn apply(&mut self, id: u64, input_tick: u64, Input { controls, shield }: &Input) {
        let Some(Entity::Player { motion, aim, shielded, private: Some(private), .. }) =
            self.entities.get_mut(&id)
        else {
            return;
        };
        motion.step(controls);
        (*aim, *shielded, private.last_input) = (controls.aim, *shield, input_tick);
        if controls.fire && private.ammo > 0 {
            private.ammo -= 1;
            let shot = Entity::Shot { position: motion.position, heading: *aim, shooter: id as u8 };
            self.entities.insert(first_shot(self.tick) + id, shot);
        }
    }

    /// Moves all that no player steers.
    pub fn step(&mut self, events: &mut Vec<Event>) {
        let players = Vec::from_iter(
            self.entities.range(PLAYERS).map(|(&id, player)| (id, player.position())),
        );
        let (tick, mut hits) = (self.tick, Vec::new());
        self.entities.retain(|&id, entity| {
            let here = entity.position();
            let mut touching = players.iter().filter(|(_, player)| distance(*player, here) < REACH);
            match entity {
                Entity::Player { .. } => {}
                Entity::Prop { position, angle, slide } => {
                    if let Some((_, player)) = touching.next() {
                        *slide = [0, 1].map(|axis| 3.0 * (here[axis] - player[axis]));
                    }
                    if *slide != [0.0; 2] {
                        advance(position, *slide);
                        *angle += 2.0 * slide[0];
                        let friction = if distance(*slide, [0.0; 2]) < 0.5 { 0.0 } else { 0.9 };
                        *slide = slide.map(|speed| speed * friction);
                    }
                }
                Entity::Shot { position, heading, shooter } => {
                    let hit = touching.find(|(victim, _)| *victim != u64::from(*shooter));
                    hits.extend(hit.map(|&(victim, _)| (victim, *shooter)));
                    let (sin, cos) = heading.to_radians().sin_cos();
                    advance(position, [cos * SHOT_SPEED, sin * SHOT_SPEED]);
                    return hit.is_none() && id >= first_shot(tick.saturating_sub(SHOT_TICKS));
                }
                Entity::Drone { position } => {
                    let (sin, cos) = (id as f32 + tick as f32 / 60.0).sin_cos();
                    advance(position, [cos * 5.0, sin * 5.0]);
                }
            }
            true
        });
        events.extend(hits.into_iter().filter_map(|(victim, shooter)| self.hit(victim, shooter)));
    }

    fn hit(&mut self, victim: u64, shooter: u8) -> Option<Event> {
        let Entity::Player { motion, health, respawns, shielded, private: Some(private), .. } =
            self.entities.get_mut(&victim)?
        else {
            return None;
        };
        if *shielded {
            return Some(Event::Blocked { player: victim as u8 });
        }
        *health = health.saturating_sub(50);
        (*health == 0).then(|| {
            *motion = spawn_point(first_shot(self.tick) + victim);
            (*health, *respawns, private.ammo) = (100, respawns.wrapping_add(1), 30);
            Event::Killed { victim: victim as u8, shooter }
        })
    }
}

/// Each tick has one id for each player's shot, so an id tells a shot's age.
fn first_shot(tick: u64) -> u64 {
    PROPS.end + tick * PLAYERS.end
}

fn advance(position: &mut [f32; 2], velocity: [f32; 2]) {
    *position =
        [0, 1].map(|axis| (position[axis] + velocity[axis] * SECONDS_A_TICK).clamp(-EDGE, EDGE));
}

fn spawn_point(seed: u64) -> Motion {
    let mut motion = Motion { position: scatter(seed), velocity: [0.0; 2] };
    pack_core::snap(&mut motion);
    motion
}

fn scatter(seed: u64) -> [f32; 2] {
    let mut random = fastrand::Rng::with_seed(seed);
    [(); 2].map(|()| (random.f32() * 2.0 - 1.0) * EDGE)
}
