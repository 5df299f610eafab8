//! The command line of `packtool analyze`.

use std::path::PathBuf;

use pack_cli::tracks::{ColumnChoice, Decimal};

/// Measure what each bit width costs and loses on your own tracks
#[derive(clap::Args)]
pub struct Options {
    /// A CSV file with columns x, y and perhaps z, tick, entity, qx, qy, qz, qw, or a replay; - for standard input
    #[arg(value_name = "FILE", required_unless_present = "demo")]
    pub tracks: Option<PathBuf>,

    /// Use a built-in synthetic path in place of a file
    #[arg(long, conflicts_with_all = ["tracks", "columns", "decimal", "skip_bad_rows"])]
    pub demo: bool,

    /// The lower end of the range: one number, or one for each axis [default: from the data]
    #[arg(long, value_name = "X[,Y,Z]", value_delimiter = ',', allow_hyphen_values = true, value_parser = finite)]
    pub min: Vec<f64>,

    /// The upper end of the range: one number, or one for each axis [default: from the data]
    #[arg(long, value_name = "X[,Y,Z]", value_delimiter = ',', allow_hyphen_values = true, value_parser = finite)]
    pub max: Vec<f64>,

    /// The widths of one axis to try, such as 8,12,16 or 8-16
    #[arg(long, value_name = "LIST", default_value = "8,10,12,14,16,18,20", value_parser = |list: &str| widths(list, 1, 32))]
    pub bits: Widths,

    /// The widths of a whole rotation to try
    #[arg(long, value_name = "LIST", default_value = "17,23,29,32,38,47", value_parser = |list: &str| widths(list, 12, 62))]
    pub rotation_bits: Widths,

    /// Ticks a second, for kbit/s [default: from a column of times, or else 60]
    #[arg(long, value_name = "HZ", allow_negative_numbers = true, value_parser = positive)]
    pub rate: Option<f64>,

    /// Suggest attributes that keep every position within this distance, in the file's units
    #[arg(long, value_name = "E", allow_negative_numbers = true, value_parser = positive)]
    pub max_error: Option<f64>,

    /// Suggest an attribute that keeps every rotation within this angle
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = positive)]
    pub max_angle: Option<f64>,

    /// Print JSON in place of tables
    #[arg(long)]
    pub json: bool,

    /// Also write the results, with plots, as one HTML page
    #[arg(long, value_name = "OUT.html")]
    pub report: Option<PathBuf>,

    /// In a replay: the field of the positions, as Player.position [default: the only vector]
    #[arg(long, value_name = "PATH", help_heading = "Reading the file", conflicts_with_all = ["demo", "columns", "decimal"])]
    pub field: Option<String>,

    /// In a replay: the field of the rotations
    #[arg(long, value_name = "PATH", help_heading = "Reading the file", requires = "field")]
    pub rotation_field: Option<String>,

    /// Columns by name or number, as in x=east,y=north,tick=1,entity=none; or just the axes, as in east,north
    #[arg(long, value_name = "LIST", help_heading = "Reading the file")]
    pub columns: Option<ColumnChoice>,

    /// The decimal mark [default: from the numbers]
    #[arg(long, value_name = "MARK", help_heading = "Reading the file")]
    pub decimal: Option<Decimal>,

    /// Count bad rows and go on
    #[arg(long, help_heading = "Reading the file")]
    pub skip_bad_rows: bool,
}

/// Rising, and each only once.
#[derive(Clone)]
pub struct Widths(pub Vec<u32>);

fn widths(list: &str, least: u32, most: u32) -> Result<Widths, String> {
    let width = |text: &str| {
        let width = text.trim().parse().ok().filter(|width| (least..=most).contains(width));
        width.ok_or(format!("a width is a whole number from {least} to {most}"))
    };
    let mut widths = Vec::new();
    for item in list.split(',') {
        let ends = ["..=", "..", "-"].into_iter().find_map(|mark| item.split_once(mark));
        let (first, last) = ends.unwrap_or((item, item));
        let range = width(first)?..=width(last)?;
        if range.is_empty() {
            return Err("a range goes from the smaller width to the larger".into());
        }
        widths.extend(range);
    }
    widths.sort_unstable();
    widths.dedup();
    Ok(Widths(widths))
}

fn finite(text: &str) -> Result<f64, &'static str> {
    let value = text.trim().parse().ok().filter(|&value: &f64| (value as f32).is_finite());
    value.ok_or("expected a finite number")
}

fn positive(text: &str) -> Result<f64, &'static str> {
    finite(text).ok().filter(|&value| value > 0.0).ok_or("expected a finite number above zero")
}
