//! The analysis as one HTML page.

mod chart;
mod staircase;

use std::fmt::Write;

use anyhow::Result;
use chart::{Series, error_chart};
use pack_cli::tracks::Tracks;

use super::measure::Measurement;
use super::present::{Section, declaration, sections, summary};
use super::sweep::Analysis;
use crate::page::{self, heading};

pub fn page(name: &str, analysis: &Analysis, tracks: &Tracks) -> Result<String> {
    let mut page =
        page::start(&format!("Bit widths for {name}"), &summary(analysis), &analysis.warnings)?;
    if !analysis.suggestions.is_empty() {
        heading(&mut page, "Attributes that meet the error", "Paste one for each field.")?;
    }
    for suggestion in &analysis.suggestions {
        page::code(&mut page, &declaration(suggestion))?;
    }
    write_plots(&mut page, analysis, tracks)?;
    for Section { title, caption, table } in sections(analysis) {
        heading(&mut page, title, &format!("{}{}.", caption[..1].to_uppercase(), &caption[1..]))?;
        table.write_html(&mut page)?;
    }
    Ok(page + page::END)
}

fn write_plots(page: &mut String, analysis: &Analysis, tracks: &Tracks) -> Result<()> {
    let max_by_bits = |row: &Measurement| Some((row.bits_per_vector, row.max_error));
    let rmse_by_bits = |row: &Measurement| Some((row.bits_per_vector, row.rmse));
    heading(
        page,
        "Error against bits",
        "One more bit on every axis halves the error. A curve that flattens shows clamping.",
    )?;
    let mut series = Series::for_positions(analysis, ", greatest", max_by_bits);
    series.push(Series::new("grid, RMSE".into(), &analysis.grid, rmse_by_bits).dashed_like(0));
    page.push_str(&error_chart("bits a vector", "error", &series)?);

    let view = staircase::View::choose(analysis, tracks)?;
    heading(page, "The path, and what arrives", &view.caption())?;
    writeln!(page, "<div class=\"pair\">\n{}{}</div>", view.overview()?, view.close_up()?)?;

    let caption = format!(
        "All entities at {} Hz, without packet headers. Lower left is better.",
        analysis.rate
    );
    heading(page, "Error against bandwidth", &caption)?;
    let mut series = Series::for_positions(analysis, ", deltas", |row| {
        Some((row.delta_kbit_per_s?, row.max_error))
    });
    series.push(
        Series::new("grid, sent whole".into(), &analysis.grid, |row| {
            Some((row.full_kbit_per_s, row.max_error))
        })
        .dashed_like(0),
    );
    page.push_str(&error_chart("kbit/s", "greatest error", &series)?);

    if !analysis.rotations.is_empty() {
        heading(
            page,
            "Rotation error against bits",
            "The angle between each rotation and what arrives.",
        )?;
        let series = Series::by_codec(&analysis.rotations, "", max_by_bits);
        page.push_str(&error_chart("bits a rotation", "greatest error, degrees", &series)?);
    }
    Ok(())
}
