//! The plugin beside replicon's own replication.
//!
//! `cargo bench -- FOLDER` takes the folder of `mocap.csv` and `rocket_league.csv`. Without one, it
//! measures only the server's time.

mod bytes;
mod contenders;
#[path = "../../tests/game/network.rs"]
mod network;
mod time;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}\n", harness::hardware());
    if let Some(folder) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) {
        bytes::report(folder.as_ref())?;
    }
    time::report();
    Ok(())
}
