//! The tracks in other languages: reading a packet and getting its changed entities.

use std::error::Error;
use std::hint::black_box;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use pack_core::{Pack, TypeSchema};
use pack_stream::{EntityEvent, Receiver};

use crate::peers;
use crate::tracks::{self, Codes, Recording, TRACKS};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The programs take turns so often, and each time is the least.
const ROUNDS: usize = 3;

/// It takes the commands of the two other languages.
pub fn report(folder: &Path, commands: [&str; 2]) -> Result<()> {
    // The other languages' types are generated from these.
    for (name, schema) in
        [("Point", TypeSchema::of::<tracks::Point>()), ("Pose", TypeSchema::of::<tracks::Pose>())]
    {
        std::fs::write(
            format!("{}/../../clients/{name}.schema", env!("CARGO_MANIFEST_DIR")),
            schema.to_bytes(),
        )?;
    }
    println!(
        "| Track | Rust, µs | Node | C# | Colyseus in Node | pack, bytes | `delta-pack` | Colyseus |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut product = 1.0;
    for (name, steps) in TRACKS {
        let (recording, rotates) = tracks::recording(folder, name, steps)?;
        print!("| {name} |");
        let [ours, colyseus] = match rotates {
            true => race("Pose", &recording, tracks::pose, commands)?,
            false => race("Point", &recording, tracks::point, commands)?,
        };
        let delta_pack =
            peers::delta_pack(&recording, rotates).bytes as f64 / recording.len() as f64;
        println!(" {ours:.1} | {delta_pack:.1} | {colyseus:.1} |");
        product *= ours / delta_pack.min(colyseus);
    }
    println!(
        "\npack takes {:.2} of the better one's bytes.",
        product.powf(1.0 / TRACKS.len() as f64)
    );
    Ok(())
}

/// Prints the times, and returns the bytes of a packet of pack and of Colyseus.
fn race<T: Pack + PartialEq>(
    name: &str,
    recording: &Recording,
    value: fn(Codes) -> T,
    [node, csharp]: [&str; 2],
) -> Result<[f64; 2]> {
    let (_, packets) = tracks::replicate(recording, value);
    let lines = packets.iter().zip(recording).map(|(packet, (_, entities))| {
        let entities = entities
            .iter()
            .map(|(id, codes)| format!(" {id},{}", codes.map(|code| code.to_string()).join(",")));
        packet.iter().map(|byte| format!("{byte:02x}")).chain(entities).collect::<String>() + "\n"
    });
    let input: String = lines.collect();
    let mut native = || {
        let mut receiver = Receiver::<T>::new();
        for packet in &packets {
            receiver.read(packet).unwrap();
            for event in receiver.events() {
                if let EntityEvent::Spawned(id) | EntityEvent::Changed(id) = *event {
                    black_box(receiver.get(id));
                }
            }
        }
    };
    let (mut least, count) = ([f64::INFINITY; 5], packets.len() as f64);
    for _ in 0..ROUNDS {
        let rust = harness::race(Duration::from_millis(500), &mut [&mut native])[0] / count;
        let figures = [vec![rust], run(node, name, &input)?, run(csharp, name, &input)?].concat();
        least.iter_mut().zip(figures).for_each(|(least, figure)| *least = least.min(figure));
    }
    let [rust, node, colyseus, colyseus_bytes, csharp] = least;
    print!(
        " {:.1} | {:.1}× | {:.1}× | {:.1}× |",
        rust / 1e3,
        node / rust,
        csharp / rust,
        colyseus / rust
    );
    Ok([packets.concat().len() as f64 / count, colyseus_bytes])
}

fn run(command: &str, name: &str, input: &str) -> Result<Vec<f64>> {
    let (program, script) = command.split_once(' ').ok_or("expected a program and its script")?;
    let mut child = Command::new(program)
        .args([script, name])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    child.stdin.take().ok_or("no pipe")?.write_all(input.as_bytes())?;
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(format!("{command} failed").into());
    }
    String::from_utf8(output.stdout)?.split_whitespace().map(|figure| Ok(figure.parse()?)).collect()
}
