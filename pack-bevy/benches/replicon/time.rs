//! The server's time for a tick of a large world.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_replicon::prelude::*;

use crate::contenders::{Contender, Pose};
use crate::network::{Game, Weather};

const ENTITIES: usize = 10_000;
const CLIENTS: usize = 64;
const WARM_UP: usize = 20;
const TICKS: usize = 30;

/// With no limit on datagrams, the plugin delivers every change in its tick, as replicon does.
const CONTENDERS: [Contender; 3] =
    [Contender::Replicon, Contender::Plugin(1), Contender::Plugin(usize::MAX)];

pub fn report() {
    println!("| Moving | replicon, ms | Plugin | Plugin, all datagrams |\n|---|---|---|---|");
    let mut worlds = CONTENDERS.map(populate);
    for percent in [0, 1, 10, 30, 100] {
        let mut least = [Duration::MAX; CONTENDERS.len()];
        for tick in 0..WARM_UP + TICKS {
            for ((game, entities), least) in worlds.iter_mut().zip(&mut least) {
                let time = run_tick(game, &entities[..ENTITIES * percent / 100]);
                *least = if tick < WARM_UP { *least } else { time.min(*least) };
            }
        }
        let [replicon, one, all] = least.map(|time| time.as_secs_f64() * 1e3);
        println!(
            "| {percent}% | {replicon:.1} | {:.2}× | {:.2}× |",
            one / replicon,
            all / replicon
        );
    }
}

fn populate(contender: Contender) -> (Game, Vec<Entity>) {
    let mut game = Game::new(contender.app::<100>(), Weather { loss: 0.0, delay: (0, 0) }, 1);
    (0..CLIENTS).for_each(|_| _ = game.join(contender.app::<100>()));
    let pose = Pose::<100> { position: [0.0; 3], rotation: Quat::IDENTITY.into() };
    let all = game.server.world_mut().spawn_batch(vec![(Replicated, pose); ENTITIES]).collect();
    (game, all)
}

fn run_tick(game: &mut Game, moving: &[Entity]) -> Duration {
    for (index, &entity) in moving.iter().enumerate() {
        let angle = index as f32 + game.now as f32 * 0.01;
        *game.server.world_mut().get_mut(entity).unwrap() = Pose::<100> {
            position: [20.0 * angle.cos(), 0.0, 20.0 * angle.sin()],
            rotation: Quat::from_rotation_y(angle).into(),
        };
    }
    let start = Instant::now();
    game.server.update();
    let time = start.elapsed();
    game.run_clients();
    time
}
