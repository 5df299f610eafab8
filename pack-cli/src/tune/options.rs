//! The command line of `packtool tune`.

use std::path::PathBuf;

use clap::value_parser;
use serde::Serialize;

use crate::stored::Source;

/// Play a replay through replication, and find the attributes that make its packets smaller
#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub source: Source,

    #[command(flatten)]
    pub link: Link,

    /// The first tick to play
    #[arg(long, value_name = "TICK", default_value_t = 0)]
    pub from: u64,

    /// The last tick to play
    #[arg(long, value_name = "TICK")]
    pub to: Option<u64>,

    /// Print JSON in place of tables
    #[arg(long)]
    pub json: bool,

    /// Also write the results as one HTML page
    #[arg(long, value_name = "OUT.html")]
    pub report: Option<PathBuf>,
}

#[derive(Clone, clap::Args, Serialize)]
#[command(next_help_heading = "The link")]
pub struct Link {
    /// The ticks from a packet to its ack
    #[arg(long, value_name = "TICKS", default_value_t = 6, value_parser = value_parser!(u64).range(1..=10_000))]
    pub round_trip: u64,

    /// The share of packets and of acks that is lost, as 0.05 or 5%
    #[arg(long, value_name = "SHARE", default_value = "0", value_parser = share)]
    pub loss: f64,

    /// The most bytes of a packet
    #[arg(long, value_name = "BYTES", default_value_t = 1200, value_parser = value_parser!(u32).range(32..=1 << 24))]
    pub packet_size: u32,

    /// Send one packet for so many frames
    #[arg(long, value_name = "FRAMES", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub every: u32,

    /// The entities whose owner_only fields the client gets, as 4,9
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    pub owner: Vec<u64>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.trim().parse::<f64>().ok().map(|number| number / whole);
    share
        .filter(|share| (0.0..1.0).contains(share))
        .ok_or("expected a share below 1, such as 0.05, or a percentage, such as 5%")
}
