//! One entity's path beside its reconstruction, close enough to show the grid's steps.

use std::ops::Range;

use anyhow::{Context, Result};
use pack_cli::text::{quoted, significant};
use pack_cli::tracks::Tracks;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::chart::{COLOURS, FAINT, FONT, label, svg};
use crate::analyze::codec::Codec;
use crate::analyze::region::{AXES, Region};
use crate::analyze::sweep::Analysis;

const SIZE: (u32, u32) = (472, 440);
/// The close-up spans at most so many steps of the grid, and so many rows.
const CLOSE_STEPS: f64 = 11.0;
const CLOSE_ROWS: usize = 600;
/// How many stretches of the path are tried for the close-up.
const TRIALS: usize = 200;
const OVERVIEW_POINTS: usize = 3000;

type Point = (f64, f64);
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

pub struct View<'a> {
    tracks: &'a Tracks,
    codec: &'a Codec,
    /// The two axes along which the entity moves most.
    axes: [usize; 2],
    /// Places in the order of rows: the whole path, and the stretch in the close-up.
    path: Range<usize>,
    stretch: Range<usize>,
    grid_origin: [f64; 2],
    grid_step: [f64; 2],
}

impl<'a> View<'a> {
    /// The entity that travels furthest, on the coarsest grid, where its staircase is plainest.
    pub fn choose(analysis: &'a Analysis, tracks: &'a Tracks) -> Result<Self> {
        let bounds = |places: Range<usize>| {
            Region::around(tracks.dimensions, places.map(|place| tracks.row(place).position))
        };
        let paths = tracks.track_lengths().scan(0, |end, length| {
            *end += length;
            Some(*end - length..*end)
        });
        let reach = |path: &Range<usize>| {
            let bounds = bounds(path.clone());
            (0..tracks.dimensions).map(|axis| bounds.extent(axis)).sum::<f64>()
        };
        let (_, path) = paths
            .map(|path| (reach(&path), path))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .context("no rows")?;
        let whole = bounds(path.clone());
        let mut axes: Vec<_> = (0..tracks.dimensions).collect();
        axes.sort_by(|&a, &b| whole.extent(b).total_cmp(&whole.extent(a)));
        let axes = [axes[0].min(axes[1]), axes[0].max(axes[1])];

        let codec = &analysis.grid.first().context("no widths")?.codec;
        let steps = f64::from(codec.bits.unwrap_or(1)).exp2() - 1.0;
        let mut view = Self {
            tracks,
            codec,
            axes,
            stretch: path.start..path.start + 1,
            grid_origin: axes.map(|axis| analysis.range.min[axis]),
            grid_step: axes.map(|axis| analysis.range.extent(axis) / steps),
            path,
        };
        let starts = view.path.clone().step_by(view.path.len().div_ceil(TRIALS));
        if let Some((_, stretch)) =
            starts.map(|start| view.stretch_from(start)).max_by(|a, b| a.0.total_cmp(&b.0))
        {
            view.stretch = stretch;
        }
        Ok(view)
    }

    /// The rows from `start` that fit the close-up, and a score: best is slow and slanting.
    fn stretch_from(&self, start: usize) -> (f64, Range<usize>) {
        let origin = self.original(start);
        let (mut end, mut reach) = (start + 1, [0.0f64; 2]);
        let (mut low, mut high) = ([origin.0, origin.1], [origin.0, origin.1]);
        while end < self.path.end.min(start + CLOSE_ROWS) && reach[0].max(reach[1]) < CLOSE_STEPS {
            let (x, y) = self.original(end);
            (low, high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
            let next = [0, 1].map(|side| (high[side] - low[side]) / self.grid_step[side]);
            // A teleport would shrink the rest to a dot.
            if end > start + 1 && next[0].max(next[1]) > 2.0 * CLOSE_STEPS {
                break;
            }
            (end, reach) = (end + 1, next);
        }
        let slant = reach[0].min(reach[1]).min(CLOSE_STEPS / 2.0) + 0.1;
        (
            slant
                * reach[0].max(reach[1]).min(CLOSE_STEPS)
                * ((end - start) as f64).min(6.0 * CLOSE_STEPS),
            start..end,
        )
    }

    fn original(&self, place: usize) -> Point {
        let position = self.tracks.row(place).position;
        (position[self.axes[0]], position[self.axes[1]])
    }

    fn reconstructed(&self, place: usize) -> Result<Point> {
        let codes = self.codec.quantize(self.codec.value_of(&self.tracks.row(place)))?;
        let position = self.codec.dequantize(codes);
        Ok((position[self.axes[0]], position[self.axes[1]]))
    }

    pub fn caption(&self) -> String {
        let entity = self.tracks.entity_name(self.tracks.row(self.path.start).entity);
        format!(
            "Entity {}, and the circled stretch at {} bits an axis. The faint lines are the grid, {} by {}.",
            quoted(&entity),
            self.codec.bits.unwrap_or_default(),
            significant(self.grid_step[0], 3),
            significant(self.grid_step[1], 3),
        )
    }

    pub fn overview(&self) -> Result<String> {
        let places = self.path.clone().step_by(self.path.len().div_ceil(OVERVIEW_POINTS));
        let points: Vec<_> = places.map(|place| self.original(place)).collect();
        let stretch: Vec<_> = self.stretch.clone().map(|place| self.original(place)).collect();
        svg(SIZE, |sheet| {
            let mut chart = self.chart(sheet, &[&points[..], &stretch[..]].concat())?;
            chart.draw_series(LineSeries::new(points, COLOURS[0]))?;
            chart.draw_series([Circle::new(
                stretch[stretch.len() / 2],
                18,
                COLOURS[1].stroke_width(2),
            )])?;
            chart.draw_series(LineSeries::new(stretch, COLOURS[1].stroke_width(2)))?;
            Ok(())
        })
    }

    pub fn close_up(&self) -> Result<String> {
        let original: Vec<_> = self.stretch.clone().map(|place| self.original(place)).collect();
        let mut received = self
            .stretch
            .clone()
            .map(|place| self.reconstructed(place))
            .collect::<Result<Vec<_>>>()?;
        received.dedup();
        svg(SIZE, |sheet| {
            let mut chart = self.chart(sheet, &[&original[..], &received[..]].concat())?;
            let (across, up) = (chart.x_range(), chart.y_range());
            let columns = self.grid_lines(0, &across).map(|x| [(x, up.start), (x, up.end)]);
            let rows = self.grid_lines(1, &up).map(|y| [(across.start, y), (across.end, y)]);
            chart.draw_series(columns.chain(rows).map(|line| PathElement::new(line, FAINT)))?;
            let corner = emptiest_corner(&original, &across, &up);
            for (name, points, colour, dot) in
                [("reconstructed", received, COLOURS[1], 4), ("original", original, COLOURS[0], 2)]
            {
                let line = colour.stroke_width(2);
                chart.draw_series(
                    points.iter().map(|&point| Circle::new(point, dot, colour.filled())),
                )?;
                let legend = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], line);
                chart.draw_series(LineSeries::new(points, line))?.label(name).legend(legend);
            }

            chart
                .configure_series_labels()
                .position(corner)
                .label_font(FONT)
                .background_style(WHITE.mix(0.85))
                .draw()?;
            Ok(())
        })
    }

    /// The grid's levels in view; none if they would run together.
    fn grid_lines(&self, side: usize, view: &Range<f64>) -> impl Iterator<Item = f64> + use<> {
        let (origin, step) = (self.grid_origin[side], self.grid_step[side]);
        let (first, last) =
            (((view.start - origin) / step).ceil(), ((view.end - origin) / step).floor());
        let count = if last - first < 100.0 { (last - first + 1.0) as u32 } else { 0 };
        (0..count).map(move |level| origin + (first + f64::from(level)) * step)
    }

    /// Axes of equal scale around some points.
    fn chart<'s, 'b>(
        &self,
        sheet: &'s DrawingArea<SVGBackend<'b>, Shift>,
        points: &[Point],
    ) -> Result<Chart<'s, 'b>> {
        let bounds = Region::around(2, points.iter().map(|&(x, y)| [x, y, 0.0]));
        let least = (self.grid_step[0].max(self.grid_step[1]) * 2.0).max(bounds.magnitude() * 1e-9);
        let half = 0.56 * bounds.extent(0).max(bounds.extent(1)).max(least);
        let [across, up] = [0, 1].map(|side| {
            let centre = bounds.min[side].midpoint(bounds.max[side]);
            centre - half..centre + half
        });
        let mut chart = ChartBuilder::on(sheet)
            .margin(14)
            .x_label_area_size(48)
            .y_label_area_size(80)
            .build_cartesian_2d(across, up)?;
        chart
            .configure_mesh()
            .disable_mesh()
            .x_desc(AXES[self.axes[0]])
            .y_desc(AXES[self.axes[1]])
            .x_labels(6)
            .y_labels(6)
            .x_label_formatter(&label)
            .y_label_formatter(&label)
            .label_style(FONT)
            .draw()?;
        Ok(chart)
    }
}

/// Where a legend hides the fewest points.
fn emptiest_corner(points: &[Point], across: &Range<f64>, up: &Range<f64>) -> SeriesLabelPosition {
    use SeriesLabelPosition::{LowerLeft, LowerRight, UpperLeft, UpperRight};
    let corners = [
        (UpperLeft, across.start, up.end),
        (UpperRight, across.end, up.end),
        (LowerLeft, across.start, up.start),
        (LowerRight, across.end, up.start),
    ];
    let (width, height) = (0.5 * (across.end - across.start), 0.22 * (up.end - up.start));
    let hidden = |x: f64, y: f64| {
        points
            .iter()
            .filter(|point| (point.0 - x).abs() < width && (point.1 - y).abs() < height)
            .count()
    };
    corners.into_iter().min_by_key(|&(_, x, y)| hidden(x, y)).map_or(UpperLeft, |corner| corner.0)
}
