//! The match's replay and save.

use std::fs::File;
use std::path::Path;

use pack_core::TypeSchema;
use pack_stream::{Recorder, RecorderOptions, Replay};

use crate::game::World;
use crate::types::{Entity, Event};
use crate::{Result, v1};

pub fn start_recording(folder: &Path) -> Result<Recorder<Entity, File, Event>> {
    let options = RecorderOptions::new().events::<Event>();
    Ok(Recorder::with_options(File::create(folder.join("match.replay"))?, options)?)
}

/// Saves the world, and checks that both the save and the replay's end hold it.
pub fn save_and_reopen(folder: &Path, mut world: World) -> Result<()> {
    pack_stream::save(folder.join("world.save"), &world)?;
    let loaded: World = pack_stream::load(folder.join("world.save"))?;

    let mut replay = Replay::<Entity, _>::open(File::open(folder.join("match.replay"))?)?;
    replay.seek(world.tick)?;
    let frame = replay.next_frame()?.ok_or("the replay ends early")?;

    pack_core::snap(&mut world);
    if loaded != world || !frame.iter().eq(world.entities.iter().map(|(id, entity)| (*id, entity)))
    {
        return Err("a file holds another world than the server".into());
    }
    Ok(())
}

/// For `packtool schema --compare`.
pub fn write_schemas(folder: &Path) -> Result<()> {
    std::fs::write(folder.join("Entity.schema"), TypeSchema::of::<Entity>().to_bytes())?;
    std::fs::write(folder.join("Entity-v1.schema"), TypeSchema::of::<v1::Entity>().to_bytes())?;
    Ok(())
}
