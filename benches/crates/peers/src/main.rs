//! pack against its peers. Prints Markdown.
//!
//! `cargo run --release -p bench-peers -- [WORKLOAD…] [--chart FILE.svg]`

mod chart;
mod column;
mod events;
mod general;
mod in_memory;
mod player;

use std::fs::File;
use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use contest::contender::Contender;
use contest::table::{Table, Target, verdict};

use player::Player;

/// Measures, prints its tables, and returns its rows of the table of targets.
type Workload = fn(&Options) -> Vec<String>;

const WORKLOADS: &[(&str, Workload)] = &[
    ("player", |_| player()),
    ("events", |_| events()),
    ("batch", batch),
    ("unaligned", |_| unaligned()),
    ("million", |_| million()),
    ("column", |_| column()),
    ("columns", |_| in_memory::compare()),
    ("scaling", |_| in_memory::scaling()),
];

const BUDGET: Duration = Duration::from_secs(2);
const BIT_FIELDS: &[&str] = &["bilge q", "bitfield-struct q"];

const BATCH_TARGETS: &[Target] = &[
    Target { peers: &["bitcode q"], encode: 2.2, decode: Some(1.15) },
    Target { peers: BIT_FIELDS, encode: 2.0, decode: Some(1.0) },
    Target { peers: &["wincode q"], encode: 1.4, decode: None },
];

fn main() -> ExitCode {
    let options = match Options::parse(std::env::args().skip(1)) {
        Ok(options) => options,
        Err(message) => {
            eprintln!("error: {message}");
            return ExitCode::from(2);
        }
    };

    println!("{}\n", harness::hardware());
    let chosen = WORKLOADS.iter().filter(|(name, _)| options.runs(name));
    let verdicts: Vec<String> = chosen.flat_map(|(_, run)| run(&options)).collect();
    if !verdicts.is_empty() {
        println!("### Targets\n\n| Workload | Against | Measured | At least | Met |");
        println!("|---|---|--:|--:|---|\n{}", verdicts.join("\n"));
    }
    ExitCode::SUCCESS
}

#[derive(Default)]
struct Options {
    /// None means all.
    workloads: Vec<String>,
    chart: Option<File>,
}

impl Options {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Result<Self, String> {
        let names: Vec<&str> = WORKLOADS.iter().map(|&(name, _)| name).collect();
        let (mut options, mut chart) = (Self::default(), None);
        while let Some(argument) = arguments.next() {
            match argument.as_str() {
                "--chart" => chart = Some(arguments.next().ok_or("`--chart` needs a file")?),
                name if names.contains(&name) => options.workloads.push(argument),
                _ => return Err(format!("`{argument}` is none of --chart, {}", names.join(", "))),
            }
        }
        if let Some(path) = chart {
            if !options.runs("batch") {
                return Err("the chart shows the `batch` workload; run that too".into());
            }
            options.chart = Some(File::create(&path).map_err(|error| format!("{path}: {error}"))?);
        }
        Ok(options)
    }

    fn runs(&self, workload: &str) -> bool {
        self.workloads.is_empty() || self.workloads.iter().any(|name| name == workload)
    }
}

fn compare(
    title: &str,
    contenders: Vec<Contender<'_>>,
    records: usize,
    targets: &[Target],
) -> (Table, Vec<String>) {
    let table = Table::measure(contenders, records, BUDGET);
    println!("### {title}\n");
    table.print();
    let verdicts = targets.iter().map(|target| table.judge(title, target)).collect();
    (table, verdicts)
}

fn player() -> Vec<String> {
    let players = Player::sample(1000);
    let targets = [
        Target { peers: &["bitcode q"], encode: 4.0, decode: Some(5.0) },
        Target { peers: &["postcard q"], encode: 3.0, decode: Some(3.0) },
        Target { peers: &["bitfield-struct q"], encode: 1.0 / 1.2, decode: Some(1.0 / 1.2) },
    ];
    compare("`player`, single", player::singly(&players), players.len(), &targets).1
}

fn events() -> Vec<String> {
    // Too many for a branch predictor to learn their order.
    let events = events::Event::sample(30_000);
    let title = "`events`, single";
    let targets = [Target { peers: &["postcard"], encode: 1.0, decode: Some(1.0) }];
    let (table, mut verdicts) = compare(title, events::contenders(&events), events.len(), &targets);
    let smaller = table.row("postcard").bytes / table.row("pack").bytes;
    verdicts.push(verdict(title, "postcard's bytes", &[(smaller, 1.0 / 0.75)]));
    verdicts
}

macro_rules! ten_thousand {
    ($title:literal, $Player:ty) => {{
        let batch = [<$Player>::sample(10_000)];
        let contenders = player::batched(&batch).into_iter();
        #[cfg(feature = "more-peers")]
        let contenders = contenders.chain(player::slowly_batched(&batch));
        compare($title, contenders.collect(), batch[0].len(), BATCH_TARGETS)
    }};
}

fn batch(options: &Options) -> Vec<String> {
    let (table, verdicts) = ten_thousand!("`player` × 10,000", Player<4, 16>);
    if let Some(mut file) = options.chart.as_ref() {
        let svg = chart::draw("Size against speed: 10,000 players in one message", &table);
        file.write_all(svg.as_bytes()).expect("the chart's file takes its bytes");
    }
    verdicts
}

fn unaligned() -> Vec<String> {
    ten_thousand!("`unaligned` × 10,000", Player<3, 12>).1
}

fn million() -> Vec<String> {
    let batch = [Player::<4, 16>::sample(1_000_000)];
    let targets = [Target { peers: &["bitcode q"], encode: 2.2, decode: Some(1.3) }];
    compare("`player` × 1,000,000", player::batched(&batch), batch[0].len(), &targets).1
}

fn column() -> Vec<String> {
    const LEN: usize = 16_384;
    let column = [column::Column::sample(LEN)];
    let targets = [&["bitpacking q"], &["bitpacking q, lazy clamp"]].map(|peers| Target {
        peers,
        encode: 1.0,
        decode: Some(1.2),
    });
    compare("`column` × 16,384", column::contenders(&column), LEN, &targets).1
}
