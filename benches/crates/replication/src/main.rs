//! Measures replication: a server's tick, and the bytes and time on recorded motion.

mod client;
mod clients;
mod cubes;
mod patches;
mod peers;
mod players;
mod scaling;
mod tick;
mod timeline;
mod tracks;

use std::error::Error;
use std::path::Path;

const USAGE: &str = "usage: bench-replication tick [moving|distance|rest] | scaling | (cubes|tracks|patches|timeline) DATA_FOLDER | clients DATA_FOLDER NODE CSHARP";

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    println!("{}\n", harness::hardware());
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["tick"] => tick::report(""),
        ["tick", scene @ ("moving" | "distance" | "rest")] => tick::report(scene),
        ["scaling"] => scaling::report(),
        ["cubes", folder] => cubes::report(Path::new(folder))?,
        ["tracks", folder] => tracks::report(Path::new(folder))?,
        ["patches", folder] => patches::report(Path::new(folder))?,
        ["timeline", folder] => timeline::report(Path::new(folder))?,
        ["clients", folder, node, csharp] => clients::report(Path::new(folder), [node, csharp])?,
        _ => return Err(USAGE.into()),
    }
    Ok(())
}
