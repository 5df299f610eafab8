//! A timeline on every fourth sample of recorded motion: its error, and its speed.

use std::collections::{HashMap, VecDeque};
use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use glam::{Quat, Vec3};
use harness::track::{self, Row};
use pack_core::Pack;
use pack_stream::{Frames, Receiver, Sender, Timeline};

/// Each track, and its samples a second. Both are in metres.
const TRACKS: [(&str, f64); 2] = [("mocap", 60.0), ("football", 20.0)];
const EVERY: u64 = 4;

#[derive(Pack)]
struct Curves {
    #[delta(scale = 0.0001)]
    linear: [f32; 3],
    #[delta(scale = 0.0001)]
    #[pack(velocity = velocity)]
    hermite: [f32; 3],
    #[delta(scale = 0.001)]
    velocity: [f32; 3],
}

#[derive(Pack)]
struct Pose {
    #[delta(scale = 0.001)]
    position: [f32; 3],
    #[quant(rotation, bits = 29)]
    rotation: [f32; 4],
}

/// Sends every fourth tick, and shows the receiver to `observe` after each packet.
fn replicate<T: Pack>(
    rows: &[Row],
    value: impl Fn(&Row) -> T,
    mut observe: impl FnMut(&Receiver<T>),
) {
    let (mut frames, mut sender, mut receiver) = (Frames::new(), Sender::new(), Receiver::new());
    let mut packet = vec![0; 1 << 16];
    for (tick, rows) in track::frames(rows, Row::clone).iter().filter(|(tick, _)| tick % EVERY == 0)
    {
        let values = Vec::from_iter(rows.iter().map(|(id, row)| (*id, value(row))));
        frames.push(*tick, values.iter().map(|(id, value)| (*id, value))).unwrap();
        let len = sender.write(&frames, &mut packet).unwrap();
        receiver.read(&packet[..len]).unwrap();
        sender.ack(receiver.ack());
        observe(&receiver);
    }
}

fn report_errors(name: &str, rate: f64, rows: &[Row]) {
    let positions: HashMap<_, _> =
        rows.iter().map(|row| ((row.id, row.tick), Vec3::from(row.position))).collect();
    // A server knows its velocities. Here they come from the samples on either side.
    let curves = |&Row { id, tick, position, .. }: &Row| {
        let [before, after] =
            [tick.wrapping_sub(1), tick + 1].map(|tick| positions.get(&(id, tick)));
        let (here, ticks) = (Vec3::from(position), [before, after].iter().flatten().count().max(1));
        let velocity =
            (*after.unwrap_or(&here) - *before.unwrap_or(&here)) * rate as f32 / ticks as f32;
        Curves { linear: position, hermite: position, velocity: velocity.into() }
    };
    let mut timeline = Timeline::new(rate).history(Duration::MAX);
    replicate(rows, curves, |receiver| timeline.observe(receiver));

    let left_out = rows.iter().filter(|row| {
        let sent = row.tick - row.tick % EVERY;
        sent != row.tick
            && [sent, sent + EVERY].iter().all(|&tick| positions.contains_key(&(row.id, tick)))
    });
    let drawn =
        Vec::from_iter(left_out.map(|row| (row, timeline.at(row.id, row.tick as f64).unwrap())));
    for curve in ["Linear", "Hermite"] {
        let field =
            |curves: &Curves| if curve == "Linear" { curves.linear } else { curves.hermite };
        let mut errors = Vec::from_iter(drawn.iter().map(|(row, curves)| {
            1e3 * f64::from(Vec3::from(field(curves)).distance(row.position.into()))
        }));
        errors.sort_by(f64::total_cmp);
        let count = errors.len();
        let rms = (errors.iter().map(|error| error * error).sum::<f64>() / count as f64).sqrt();
        println!(
            "| {name} | {curve} | {count} | {rms:.2} | {:.2} | {:.1} |",
            errors[count * 99 / 100],
            errors[count - 1]
        );
    }
}

/// What a game would write for this one type.
#[derive(Default)]
struct HandWritten(foldhash::HashMap<u64, VecDeque<(f64, Vec3, Quat)>>);

impl HandWritten {
    #[inline]
    fn at(
        &self,
        id: u64,
        tick: f64,
        turn: impl Fn(Quat, Quat, f32) -> Quat,
    ) -> Option<(Vec3, Quat)> {
        let samples = self.0.get(&id)?;
        let index = samples.iter().rposition(|sample| sample.0 <= tick)?;
        let (a, Some(b)) = (&samples[index], samples.get(index + 1)) else {
            return Some((samples[index].1, samples[index].2));
        };
        let t = ((tick - a.0) / (b.0 - a.0)) as f32;
        Some((a.1.lerp(b.1, t), turn(a.2, b.2, t)))
    }
}

/// Draws all entities between the last packets but one, at several moments of the track.
fn report_speed(rate: f64, rows: &[Row]) {
    let (mut total, mut calls) = ([0.0; 3], 0);
    for part in 1..=8 {
        let (mut timeline, mut by_hand, mut newest) =
            (Timeline::new(rate), HandWritten::default(), 0.0);
        let pose = |&Row { position, rotation, .. }: &Row| Pose { position, rotation };
        replicate(&rows[..rows.len() * part / 8], pose, |receiver| {
            timeline.observe(receiver);
            newest = receiver.tick().unwrap() as f64;
            for (id, pose) in receiver.iter() {
                by_hand.0.entry(id).or_default().push_back((
                    newest,
                    pose.position.into(),
                    Quat::from_array(pose.rotation),
                ));
            }
        });
        let (ids, tick) = (Vec::from_iter(by_hand.0.keys().copied()), newest - 6.5);
        let times = harness::race(
            Duration::from_millis(200),
            &mut [
                &mut || ids.iter().for_each(|&id| _ = black_box(timeline.at(id, black_box(tick)))),
                &mut || {
                    ids.iter()
                        .for_each(|&id| _ = black_box(by_hand.at(id, black_box(tick), Quat::slerp)))
                },
                &mut || {
                    ids.iter()
                        .for_each(|&id| _ = black_box(by_hand.at(id, black_box(tick), Quat::lerp)))
                },
            ],
        );
        total.iter_mut().zip(times).for_each(|(total, time)| *total += time);
        calls += ids.len();
    }
    let [ours, slerp, nlerp] = total.map(|time| time / calls as f64);
    println!(
        "\n`Timeline::at` takes {ours:.1} ns: {:.2}× by hand with slerp, {:.2}× with nlerp.",
        ours / slerp,
        ours / nlerp
    );
}

pub fn report(folder: &Path) -> Result<(), Box<dyn Error>> {
    let read = |name: &str| track::read(&folder.join(name).with_extension("csv"));
    println!(
        "| Track | Curve | Samples | RMS error, mm | 99th percentile | Greatest |\n|---|---|--:|--:|--:|--:|"
    );
    for (name, rate) in TRACKS {
        report_errors(name, rate, &read(name)?);
    }
    report_speed(TRACKS[0].1, &read(TRACKS[0].0)?);
    Ok(())
}
