//! Chooses the codecs to try, and gathers what they measure.

use anyhow::{Result, anyhow, ensure};
use pack_cli::text::{counted, grouped};
use pack_cli::tracks::Tracks;
use serde::Serialize;

use super::Options;
use super::codec::{self, Codec, Geometry, narrowest};
use super::measure::{Measurement, measure};
use super::region::{AXES, Region};
use super::replay::Fields;
use super::suggest;

/// Ticks a second, where neither the user nor the file gives them.
const USUAL_RATE: f64 = 60.0;

const FITTED_RANGE: &str = "the range is only this file's, with a margin, and clamps what lies outside; --min and --max set it";
const KEEP_KEYS: &str = "keep the field's `predict` and `strict`, if it has them";

/// All that `analyze` finds. This is also its JSON.
#[derive(Serialize)]
pub struct Analysis {
    pub rows: u64,
    pub skipped_rows: u64,
    pub entities: u64,
    pub ticks: u64,
    pub rate: f64,
    pub dimensions: usize,
    #[serde(serialize_with = "as_object")]
    pub columns: Vec<(&'static str, String)>,
    pub seen: Region,
    pub range: Region,
    /// The number of positions outside `range`.
    pub clamped: u64,
    /// The same bits on every axis.
    pub grid: Vec<Measurement>,
    /// The same totals as `grid`, shared between the axes by their length. Empty if that changes
    /// nothing.
    pub fitted_grid: Vec<Measurement>,
    /// The same totals as `grid`.
    pub lattices: Vec<Measurement>,
    pub rotations: Vec<Measurement>,
    pub suggestions: Vec<Measurement>,
    pub warnings: Vec<String>,
}

impl Analysis {
    pub fn of(tracks: &Tracks, fields: &Fields, options: &Options) -> Result<Self> {
        let seen = Region::around(tracks.dimensions, tracks.rows().map(|row| row.position));
        let declared = fields.position.as_ref().and_then(|field| {
            let ends = (0..tracks.dimensions).map(|axis| field.leaf.bounds(axis));
            ends.collect::<Option<(Vec<_>, Vec<_>)>>().map(|(min, max)| Region { min, max })
        });
        let is_fitted = declared.is_none() && (options.min.is_empty() || options.max.is_empty());
        let range =
            declared.unwrap_or_else(|| seen.with_margin()).with_ends(&options.min, &options.max)?;
        let mut analysis = Self {
            rows: tracks.row_count() as u64,
            skipped_rows: tracks.skipped_rows,
            entities: tracks.track_lengths().count() as u64,
            ticks: tracks.ticks,
            rate: options.rate.or(tracks.rate).unwrap_or(USUAL_RATE),
            dimensions: tracks.dimensions,
            columns: tracks.columns.clone(),
            clamped: tracks.rows().filter(|row| !range.contains(row.position)).count() as u64,
            seen,
            range,
            grid: Vec::new(),
            fitted_grid: Vec::new(),
            lattices: Vec::new(),
            rotations: Vec::new(),
            suggestions: Vec::new(),
            warnings: tracks.warnings.clone(),
        };
        if tracks.has_times && options.rate.or(tracks.rate).is_none() {
            let warning = format!(
                "the times show no rate or have no unit, so kbit/s are for {USUAL_RATE} ticks a second; --rate sets it"
            );
            analysis.warnings.push(warning);
        }
        analysis.warn_of_data();

        let mut suggestions = Vec::new();
        if let Some(max_error) = options.max_error {
            let range = analysis.range.widened_to_hold(&analysis.seen);
            if range != analysis.range {
                analysis.warnings.push("the suggestions widen the range, since a clamped point can be any distance off".into());
            }
            suggestions = suggest::for_positions(&range, max_error)?;
            let ranged = suggestions.iter_mut().filter(|codec| is_fitted && codec.bits.is_some());
            ranged.for_each(|codec| codec.notes.push(FITTED_RANGE));
        }
        if let Some(max_angle) = options.max_angle {
            ensure!(
                tracks.has_rotations(),
                "--max-angle needs rotations, in columns qx, qy, qz and qw"
            );
            suggestions.push(suggest::for_rotations(max_angle)?);
        }
        let widths = &options.bits.0;
        let groups = [
            grids(&analysis.range, widths)?,
            fitted_grids(&analysis.range, widths),
            lattices(&analysis.range, widths),
            if tracks.has_rotations() { rotations(&options.rotation_bits.0) } else { Vec::new() },
            suggestions,
        ];
        let lengths = groups.each_ref().map(Vec::len);
        let mut measured = measure(tracks, groups.concat(), analysis.rate)?.into_iter();
        [
            analysis.grid,
            analysis.fitted_grid,
            analysis.lattices,
            analysis.rotations,
            analysis.suggestions,
        ] = lengths.map(|length| measured.by_ref().take(length).collect());
        analysis.fit_suggestions_to(tracks, fields)?;
        Ok(analysis)
    }

    /// Gives each the other keys of its field, and drops those that are no smaller than its codec.
    fn fit_suggestions_to(&mut self, tracks: &Tracks, fields: &Fields) -> Result<()> {
        let (suggestions, rate) = (std::mem::take(&mut self.suggestions), self.rate);
        for (field, is_rotation) in [(&fields.position, false), (&fields.rotation, true)] {
            let mut own = Vec::from_iter(
                suggestions.iter().filter(|row| row.codec.is_rotation() == is_rotation).cloned(),
            );
            match field {
                None => own.iter_mut().for_each(|row| row.codec.notes.push(KEEP_KEYS)),
                Some(_) if own.is_empty() => {}
                Some(field) => {
                    let now = measure(tracks, vec![Codec::declared(field)], rate)?.remove(0);
                    let size = |row: &Measurement| row.delta_bits.unwrap_or(row.bits_per_vector);
                    let has_delta = field.leaf.differenced() == Some(field.leaf);
                    own.retain(|row| {
                        size(row) < if has_delta { size(&now) } else { now.bits_per_vector }
                    });
                    own.iter_mut().for_each(|row| row.codec = row.codec.clone().for_field(field));
                    self.warnings.extend(own.is_empty().then(|| {
                        format!(
                            "no codec that meets the error is smaller than that of `{}`",
                            field.path
                        )
                    }));
                }
            }
            self.suggestions.extend(own);
        }
        Ok(())
    }

    fn warn_of_data(&mut self) {
        if self.clamped > 0 {
            self.warnings.push(format!(
                "{} of {} clamped, which the errors include; the data spans {}",
                grouped(self.clamped),
                counted(self.rows, "point", "points"),
                self.seen
            ));
        }
        if self.rows > 1 && self.entities == self.rows {
            self.warnings.push(
                "no entity has two rows, so there are no deltas; if the ids only number the rows, pass --columns entity=none".into(),
            );
        }
    }

    /// An axis of three along which nothing moves, if there is just one.
    pub fn flat_axis(&self) -> Option<&'static str> {
        let mut flat = (0..self.dimensions).filter(|&axis| self.seen.extent(axis) == 0.0);
        flat.next().filter(|_| self.dimensions == 3 && flat.next().is_none()).map(|axis| AXES[axis])
    }
}

fn as_object<S: serde::Serializer>(
    pairs: &[(&str, String)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

fn grids(range: &Region, widths: &[u32]) -> Result<Vec<Codec>> {
    let grid = |&bits: &u32| {
        narrowest(|float| Codec::grid(range, &vec![bits; range.dimensions()], float))
            .map_err(|error| anyhow!("cannot use {bits} bits over {range}: {error}"))
    };
    widths.iter().map(grid).collect()
}

fn fitted_grids(range: &Region, widths: &[u32]) -> Vec<Codec> {
    let dimensions = range.dimensions() as u32;
    let shares: Vec<_> = widths
        .iter()
        .filter_map(|bits| {
            suggest::shares_of_bits(range)
                .find(|shares| shares.iter().sum::<u32>() == bits * dimensions)
        })
        .collect();
    if shares.iter().all(|shares| shares.iter().all(|&bits| bits == shares[0])) {
        return Vec::new();
    }
    shares
        .iter()
        .filter_map(|shares| narrowest(|float| Codec::grid(range, shares, float)).ok())
        .collect()
}

/// Leaves out the sizes that a lattice does not come in.
fn lattices(range: &Region, widths: &[u32]) -> Vec<Codec> {
    let totals = widths.iter().map(|bits| bits * range.dimensions() as u32);
    let lattice = |bits, kind| narrowest(|float| Codec::lattice(kind, range, bits, float)).ok();
    totals
        .flat_map(|bits| {
            codec::lattices(range.dimensions()).iter().filter_map(move |&kind| lattice(bits, kind))
        })
        .collect()
}

/// Leaves out the sizes that smallest three does not come in.
fn rotations(widths: &[u32]) -> Vec<Codec> {
    let kinds = [Geometry::SmallestThree, Geometry::AxisAngle, Geometry::Rotation];
    let rotation = |bits, kind| narrowest(|float| Codec::rotation(kind, bits, float)).ok();
    widths
        .iter()
        .flat_map(|&bits| kinds.into_iter().filter_map(move |kind| rotation(bits, kind)))
        .collect()
}
