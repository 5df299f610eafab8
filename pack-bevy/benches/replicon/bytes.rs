//! The bytes of a recording, on all channels and in both directions.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bevy_replicon::shared::server_entity_map::ServerEntityMap;
use harness::track::{self, Row};

use crate::contenders::{Contender, Pose};
use crate::network::{Game, Weather};

/// With a tick at each end, acks are six ticks late.
const WEATHER: Weather = Weather { loss: 0.1, delay: (2, 3) };

pub fn report(folder: &Path) -> Result<(), Box<dyn Error>> {
    println!("| Bytes a tick | replicon | Whole components | Plugin | Of replicon's | Of whole |");
    println!("|---|---|---|---|---|---|");
    row::<1000>(folder, "mocap")?;
    row::<1>(folder, "rocket_league")?;
    println!();
    Ok(())
}

fn row<const STEPS: u32>(folder: &Path, name: &str) -> Result<(), Box<dyn Error>> {
    let rows = track::read(&folder.join(name).with_extension("csv"))?;
    let frames =
        track::frames(&rows, |&Row { position, rotation, .. }| Pose { position, rotation });
    let [replicon, whole, plugin] = [Contender::Replicon, Contender::Whole, Contender::Plugin(1)]
        .map(|contender| play::<STEPS>(contender, &frames) as f64 / frames.len() as f64);
    let (of_replicon, of_whole) = (plugin / replicon, plugin / whole);
    println!(
        "| `{name}` | {replicon:.0} | {whole:.0} | {plugin:.0} | {of_replicon:.2} | {of_whole:.2} |"
    );
    Ok(())
}

/// A component is touched only if the recording has a new value for it.
fn play<const STEPS: u32>(
    contender: Contender,
    frames: &[(u64, Vec<(u64, Pose<STEPS>)>)],
) -> usize {
    let mut game = Game::new(contender.app::<STEPS>(), WEATHER, 1);
    game.join(contender.app::<STEPS>());
    let mut entities = BTreeMap::<u64, Entity>::new();
    for (_, poses) in frames {
        let world = game.server.world_mut();
        let has_left = |id: &u64, _: &mut _| poses.binary_search_by_key(id, |(id, _)| *id).is_err();
        entities.extract_if(.., has_left).for_each(|(_, entity)| _ = world.despawn(entity));
        for (id, pose) in poses {
            let spawn = || world.spawn((Replicated, pose.clone())).id();
            let entity = *entities.entry(*id).or_insert_with(spawn);
            world.get_mut::<Pose<STEPS>>(entity).unwrap().set_if_neq(pose.clone());
        }
        game.tick();
    }
    (0..60).for_each(|_| game.tick());

    let client = &game.clients[0];
    let map = client.app.world().resource::<ServerEntityMap>().to_client();
    for (id, pose) in &frames[frames.len() - 1].1 {
        let mut pose = pose.clone();
        if contender != Contender::Replicon {
            pack_core::snap(&mut pose);
        }
        assert_eq!(client.app.world().get(map[&entities[id]]), Some(&pose));
    }
    client.down.bytes + client.up.bytes
}
