//! Records a match to a file, seeks in it, and salvages it after damage.
//!
//! Run with `cargo run --example replay`.

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;

use pack_core::Pack;
use pack_stream::{FileError, Recorder, RecorderOptions, Replay};

const TICKS: u64 = 3600;
const BALLS: u64 = 8;

#[derive(Debug, Pack)]
struct Ball {
    #[delta(scale = 0.001)]
    position: [f32; 2],
    #[pack(skip)]
    velocity: [f32; 2],
}

#[derive(Debug, Pack)]
struct Match {
    map: String,
    build: u32,
}

#[derive(Debug, Pack)]
enum Event {
    Bounce { ball: u8 },
}

impl Ball {
    /// Returns whether it hit the floor.
    fn fly(&mut self) -> bool {
        self.velocity[1] -= 9.81 / 60.0;
        self.position = [0, 1].map(|axis| self.position[axis] + self.velocity[axis] / 60.0);
        let bounced = self.position[1] < 0.0 && self.velocity[1] < 0.0;
        if bounced {
            self.velocity[1] = 6.0;
        }
        bounced
    }
}

fn record(path: &Path) -> Result<(), FileError> {
    let options = RecorderOptions::new().header(&Match { map: "harbour".into(), build: 1207 })?;
    let mut recorder = Recorder::with_options(File::create(path)?, options.events::<Event>())?;
    let ball = |id| Ball { position: [0.0, id as f32], velocity: [0.1 * id as f32, 0.0] };
    let mut balls: Vec<Ball> = (0..BALLS).map(ball).collect();
    for tick in 0..TICKS {
        let bounce = |(id, ball): (u8, &mut Ball)| ball.fly().then_some(Event::Bounce { ball: id });
        let events: Vec<Event> = (0..).zip(&mut balls).filter_map(bounce).collect();
        recorder.push_with_events(tick, (0..).zip(&balls), &events)?;
    }
    recorder.finish()?;
    Ok(())
}

fn show_first_bounce_after(path: &Path, tick: u64) -> Result<(), FileError> {
    let mut replay = Replay::<Ball, _>::open(File::open(path)?)?.with_events::<Event>()?;
    if let Some(Match { map, build }) = replay.header()? {
        println!("Recorded on {map} by build {build}");
    }
    replay.seek(tick)?;
    while let Some(frame) = replay.next_frame()? {
        if let Some(&Event::Bounce { ball }) = frame.events().first()
            && let Some(Ball { position, .. }) = frame.get(ball.into())
        {
            println!("At tick {}, ball {ball} bounces at {position:?}", frame.tick());
            break;
        }
    }
    Ok(())
}

fn salvage(path: &Path) -> Result<(), FileError> {
    let (mut replay, mut frames) = (Replay::<Ball, _>::open(File::open(path)?)?, 0);
    loop {
        match replay.next_frame() {
            Ok(Some(_)) => frames += 1,
            Ok(None) => break,
            Err(error @ FileError::DamagedChunk { .. }) => println!("Skipping: {error}"),
            Err(error) => return Err(error),
        }
    }
    println!("Played {frames} of {TICKS} frames; cut short: {}", replay.is_truncated());
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("match.replay");
    record(&path)?;
    let mut bytes = fs::read(&path)?;
    let len = bytes.len();
    println!("{len} bytes: {:.1} bits a ball and tick", len as f64 * 8.0 / (TICKS * BALLS) as f64);
    show_first_bounce_after(&path, 2000)?;

    bytes[len / 2] ^= 1;
    fs::write(&path, &bytes[..len * 9 / 10])?;
    Ok(salvage(&path)?)
}
