//! Error on a logarithmic scale against a cost, as SVG.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::analyze::measure::Measurement;
use crate::analyze::sweep::Analysis;

/// Okabe and Ito's colours, which stay apart for colour-blind readers.
pub const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(213, 94, 0), RGBColor(0, 158, 115), RGBColor(204, 121, 167)];
pub const FAINT: RGBColor = RGBColor(227, 231, 235);
pub const FONT: (&str, u32) = ("sans-serif", 17);

type Point = (f64, f64);

pub struct Series {
    label: String,
    points: Vec<Point>,
    /// The series whose colour this one takes, in dashes.
    dashed_like: Option<usize>,
}

impl Series {
    /// An error of zero has no place on the scale, and is left out.
    pub fn new<'a>(
        label: String,
        rows: impl IntoIterator<Item = &'a Measurement>,
        point: impl Fn(&Measurement) -> Option<Point>,
    ) -> Self {
        let points =
            rows.into_iter().filter_map(point).filter(|&(_, error)| error > 1e-30).collect();
        Self { label, points, dashed_like: None }
    }

    pub fn dashed_like(self, index: usize) -> Self {
        Self { dashed_like: Some(index), ..self }
    }

    /// One series for each kind of codec.
    pub fn by_codec(
        rows: &[Measurement],
        suffix: &str,
        point: impl Fn(&Measurement) -> Option<Point>,
    ) -> Vec<Self> {
        let mut names = Vec::new();
        for row in rows {
            if !names.contains(&row.codec.name) {
                names.push(row.codec.name);
            }
        }
        let series = |name| {
            Self::new(
                format!("{name}{suffix}"),
                rows.iter().filter(|row| row.codec.name == name),
                &point,
            )
        };
        names.into_iter().map(series).collect()
    }

    pub fn for_positions(
        analysis: &Analysis,
        suffix: &str,
        point: impl Fn(&Measurement) -> Option<Point>,
    ) -> Vec<Self> {
        let mut series = Self::by_codec(&analysis.grid, suffix, &point);
        series.extend(Self::by_codec(&analysis.lattices, suffix, &point));
        series.push(Self::new(
            format!("grid with bits by axis{suffix}"),
            &analysis.fitted_grid,
            &point,
        ));
        series
    }
}

/// Draws on a white sheet, and returns its SVG.
pub fn svg(
    size: (u32, u32),
    draw: impl FnOnce(&DrawingArea<SVGBackend<'_>, Shift>) -> Result<()>,
) -> Result<String> {
    let mut svg = String::new();
    {
        let sheet = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        sheet.fill(&WHITE)?;
        draw(&sheet)?;
        sheet.present()?;
    }
    Ok(svg)
}

/// A tick's label, with no trace of binary rounding.
pub fn label(value: &f64) -> String {
    let value: f64 = format!("{value:.11e}").parse().unwrap_or(*value);
    if value == 0.0 {
        "0".into()
    } else if (1e-5..1e9).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}

pub fn error_chart(cost: &str, error: &str, series: &[Series]) -> Result<String> {
    let points = || series.iter().flat_map(|series| &series.points);
    if points().next().is_none() {
        return Ok("<p>Every error is zero.</p>\n".into());
    }
    let span = |of: fn(&Point) -> f64| {
        points()
            .map(of)
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
    };
    let ((least_cost, most_cost), (least, most)) =
        (span(|point| point.0), span(|point| point.1.log10()));
    let padding = (most_cost - least_cost).max(most_cost / 4.0) / 25.0;
    let decades = 0.8 * 10f64.powf(least.floor())..1.25 * 10f64.powf(most.ceil());
    svg((960, 440), |sheet| {
        let mut chart = ChartBuilder::on(sheet)
            .margin(14)
            .x_label_area_size(50)
            .y_label_area_size(90)
            .build_cartesian_2d(
                (least_cost - padding).max(0.0)..most_cost + padding,
                decades.log_scale(),
            )?;
        chart
            .configure_mesh()
            .x_desc(cost)
            .y_desc(error)
            .x_label_formatter(&label)
            .y_label_formatter(&label)
            .label_style(FONT)
            .bold_line_style(FAINT)
            .max_light_lines(0)
            .draw()?;
        for (index, series) in
            series.iter().enumerate().filter(|(_, series)| !series.points.is_empty())
        {
            let colour = COLOURS[series.dashed_like.unwrap_or(index) % COLOURS.len()];
            let (line, points) = (colour.stroke_width(2), series.points.iter().copied());
            let gap = if series.dashed_like.is_some() { 3 } else { 0 };
            let drawn = match series.dashed_like {
                Some(_) => chart.draw_series(DashedLineSeries::new(points.clone(), 7, 5, line))?,
                None => chart.draw_series(LineSeries::new(points.clone(), line))?,
            };
            drawn.label(&series.label).legend(move |at| {
                EmptyElement::at(at)
                    + PathElement::new([(0, 0), (10 - gap, 0)], line)
                    + PathElement::new([(10 + gap, 0), (20, 0)], line)
            });
            chart.draw_series(points.map(|point| Circle::new(point, 3, colour.filled())))?;
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperRight)
            .label_font(FONT)
            .background_style(WHITE.mix(0.85))
            .border_style(FAINT)
            .draw()?;
        Ok(())
    })
}
