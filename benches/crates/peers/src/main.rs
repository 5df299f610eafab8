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
use contest::table::Table;

use player::Player;

/// Measures, and prints its tables.
type Workload = fn(&Options);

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

fn main() -> ExitCode {
    let options = match Options::parse(std::env::args().skip(1)) {
        Ok(options) => options,
        Err(message) => {
            eprintln!("error: {message}");
            return ExitCode::from(2);
        }
    };

    println!("{}\n", harness::hardware());
    WORKLOADS.iter().filter(|(name, _)| options.runs(name)).for_each(|(_, run)| run(&options));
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

fn compare(title: &str, contenders: Vec<Contender<'_>>, records: usize) -> Table {
    let table = Table::measure(contenders, records, BUDGET);
    println!("### {title}\n");
    table.print();
    table
}

fn player() {
    let players = Player::sample(1000);
    compare("`player`, single", player::singly(&players), players.len());
}

fn events() {
    // Too many for a branch predictor to learn their order.
    let events = events::Event::sample(30_000);
    compare("`events`, single", events::contenders(&events), events.len());
}

macro_rules! ten_thousand {
    ($title:literal, $Player:ty) => {{
        let batch = [<$Player>::sample(10_000)];
        let contenders = player::batched(&batch).into_iter();
        #[cfg(feature = "more-peers")]
        let contenders = contenders.chain(player::slowly_batched(&batch));
        compare($title, contenders.collect(), batch[0].len())
    }};
}

fn batch(options: &Options) {
    let table = ten_thousand!("`player` × 10,000", Player<4, 16>);
    if let Some(mut file) = options.chart.as_ref() {
        let svg = chart::draw("Size against speed: 10,000 players in one message", &table);
        file.write_all(svg.as_bytes()).expect("the chart's file takes its bytes");
    }
}

fn unaligned() {
    ten_thousand!("`unaligned` × 10,000", Player<3, 12>);
}

fn million() {
    let batch = [Player::<4, 16>::sample(1_000_000)];
    compare("`player` × 1,000,000", player::batched(&batch), batch[0].len());
}

fn column() {
    const LEN: usize = 16_384;
    let column = [column::Column::sample(LEN)];
    compare("`column` × 16,384", column::contenders(&column), LEN);
}
