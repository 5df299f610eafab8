//! A match of 32 bots among 2,000 props, over simulated bad links, which checks all that it shows.
//! `docs/guides/tutorial.md` builds it step by step.
//!
//! Run it with `cargo run --release --example arena -- [--all-visible] [FOLDER]`. The folder keeps
//! the replay, the save and the schemas.

mod bot;
mod check;
mod files;
mod game;
mod host;
mod link;
mod net;
mod predict;
mod seat;
mod types;
mod v1;
mod version;

use std::path::{Path, PathBuf};

use self::check::Checks;
use self::game::{PLAYERS, TICKS_A_SECOND, World};
use self::host::Host;
use self::net::Server;
use self::seat::{Seat, TICK};
use self::version::{New, Old};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const PLAYED_TICKS: u64 = 20 * TICKS_A_SECOND as u64;
/// The players then stand still, so that the last losses are made good.
const ALL_TICKS: u64 = PLAYED_TICKS + 3 * TICKS_A_SECOND as u64;
const LATE_JOINER: u64 = PLAYERS.end - 1;

fn main() -> Result<()> {
    let (mut sight, mut folder) = (40.0, None);
    for argument in std::env::args_os().skip(1) {
        match argument.to_str() {
            Some("--all-visible") => sight = f32::INFINITY,
            Some(option) if option.starts_with('-') => {
                return Err(format!("no option {option}").into());
            }
            _ => folder = Some(PathBuf::from(argument)),
        }
    }
    let scratch = tempfile::tempdir()?;
    let folder = folder.as_deref().unwrap_or(scratch.path());
    std::fs::create_dir_all(folder)?;
    play(Host { server: Server::new(), world: World::new(), sight }, folder)
}

fn play(mut host: Host, folder: &Path) -> Result<()> {
    let (mut old, mut new) = (Vec::<Seat<Old>>::new(), Vec::<Seat<New>>::new());
    for id in PLAYERS.start..LATE_JOINER {
        match id % 4 {
            1 => old.push(Seat::connect(id, &mut host)),
            _ => new.push(Seat::connect(id, &mut host)),
        }
    }

    let (mut recorder, mut event_count) = (files::start_recording(folder)?, 0);
    while host.world.tick < ALL_TICKS {
        if host.world.tick == PLAYED_TICKS / 2 {
            new.push(Seat::connect(LATE_JOINER, &mut host));
        }
        host.server.transport.update(TICK);
        let events = host.tick()?;
        let entities = host.world.entities.iter().map(|(id, entity)| (*id, entity));
        recorder.push_with_events(host.world.tick, entities, &events)?;
        event_count += events.len();

        let is_playing = host.world.tick < PLAYED_TICKS;
        old.iter_mut().try_for_each(|seat| seat.tick(&mut host, &events, is_playing))?;
        new.iter_mut().try_for_each(|seat| seat.tick(&mut host, &events, is_playing))?;
        if let Some((sender, _)) = host.server.peers.get_mut(&PLAYERS.start)
            && sender.profile().is_none()
        {
            sender.set_profiling(true);
        }
    }
    recorder.finish()?;

    println!(
        "{} new and {} old clients played {ALL_TICKS} ticks, with {event_count} events.",
        new.len(),
        old.len()
    );
    let finished = old
        .into_iter()
        .map(|seat| seat.finish(&host))
        .chain(new.into_iter().map(|seat| seat.finish(&host)));
    report(finished.collect::<Result<_>>()?)?;
    if let Some(profile) = host.server.peers[&PLAYERS.start].0.profile() {
        println!("\nThe first client's packets:\n{profile}");
    }
    files::write_schemas(folder)?;
    files::save_and_reopen(folder, host.world)
}

/// It takes each client's checks, and its bytes down and up.
fn report(clients: Vec<(Checks, [usize; 2])>) -> Result<()> {
    let (checks, bytes): (Vec<_>, Vec<_>) = clients.into_iter().unzip();
    let values: u64 = checks.iter().map(|checks| checks.values).sum();
    let predictions: u64 = checks.iter().map(|checks| checks.predictions).sum();
    println!(
        "All {values} values that arrived were the server's, and all {predictions} predictions were exact."
    );

    let mut errors = Vec::from_iter(checks.into_iter().flat_map(|checks| checks.drawn_errors));
    errors.sort_by(f32::total_cmp);
    let error = *errors.get(errors.len() * 99 / 100).ok_or("no player was drawn")?;
    println!("Other players were drawn within {error:.2} m of their paths, 99 times in 100.");
    if error > 0.25 {
        return Err("remote motion is not smooth".into());
    }

    let seconds = (bytes.len() as u64 * ALL_TICKS) as f64 / f64::from(TICKS_A_SECOND);
    let [down, up] = [0, 1]
        .map(|way| bytes.iter().map(|bytes| bytes[way]).sum::<usize>() as f64 * 0.008 / seconds);
    println!("With renet's headers, a client took {down:.1} kbit/s down and {up:.1} up.");
    Ok(())
}
