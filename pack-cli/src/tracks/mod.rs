//! Reads tracks (positions and rotations over time) from CSV files as people save them.
//!
//! The stages are `lines`, `layout` (header and delimiter), `rows` and `store`.

mod cells;
mod clock;
mod columns;
mod error;
mod layout;
mod lines;
mod number;
mod role;
mod rows;
mod store;

use std::io::Read;

pub use columns::ColumnChoice;
pub use error::ReadError;
use layout::FileLayout;
use lines::Lines;
pub use number::Decimal;
use rows::{Record, Rows};
use store::Store;

use crate::text::{counted, quoted};

/// How many skipped rows are named in warnings.
const NAMED_SKIPS: u64 = 5;
/// How many rows the rate is taken from.
const RATE_ROWS: usize = 1 << 18;

/// Settles what a file leaves open.
#[derive(Debug, Clone, Default)]
pub struct ReadOptions {
    /// Columns that the header does not make plain.
    pub columns: ColumnChoice,
    /// The decimal mark; found from the numbers if `None`.
    pub decimal: Option<Decimal>,
    /// Count a bad row and go on, rather than fail.
    pub skip_bad_rows: bool,
}

/// One entity at one tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Row {
    /// The tick, or the time, or else the row's place in its track.
    pub tick: f64,
    /// The id; for a name, a hash with the top bit set.
    pub entity: u64,
    /// The third axis is 0 in a file of two.
    pub position: [f64; 3],
    /// x, y, z, w, as in the file.
    pub rotation: Option<[f32; 4]>,
}

/// The rows of a file, by entity and then by tick. There is at least one.
#[derive(Debug, Default)]
pub struct Tracks {
    store: Store,
    order: Vec<u32>,
    /// The position's axes: 2 or 3.
    pub dimensions: usize,
    /// How many ticks the recording lasts.
    pub ticks: u64,
    /// The ticks a second that a column of times shows.
    pub rate: Option<f64>,
    /// Whether there is such a column, though it may show none.
    pub has_times: bool,
    /// Each role in use (`tick`, `x`, …), with its column's name or number.
    pub columns: Vec<(&'static str, String)>,
    /// The rows left out under `skip_bad_rows`.
    pub skipped_rows: u64,
    /// What was assumed or left out. Safe to print.
    pub warnings: Vec<String>,
}

/// The time that a tick takes, between each two of these pairs of a tick and a time.
fn gaps_between_ticks(mut timed: Vec<(f64, f64)>) -> Vec<f64> {
    timed.sort_by(|a, b| a.0.total_cmp(&b.0));
    timed.dedup_by_key(|&mut (tick, _)| tick);
    timed.windows(2).map(|pair| (pair[1].1 - pair[0].1) / (pair[1].0 - pair[0].0)).collect()
}

impl Tracks {
    /// Reads a whole file.
    ///
    /// # Errors
    /// If the input fails, is ambiguous, has a bad row that is not to be skipped, or has no rows.
    pub fn read(input: impl Read, options: &ReadOptions) -> Result<Self, ReadError> {
        let mut lines = Lines::new(input)?;
        let layout = FileLayout::detect(lines.sample()?, &options.columns)?;
        let mut tracks = Self::describing(&layout);
        let mut rows = Rows::new(lines, &layout, options.decimal)?;
        let (mut first_fault, mut timed_ticks) = (None, Vec::new());
        loop {
            match rows.next() {
                Ok(Some(record)) => {
                    let timed = record.tick.zip(record.side_time);
                    timed_ticks.extend(timed.filter(|_| timed_ticks.len() < RATE_ROWS));
                    tracks.store.push(&record)?;
                }
                Ok(None) => break,
                Err(error) => {
                    tracks.skip(&error, options)?;
                    first_fault.get_or_insert(error);
                }
            }
        }
        if tracks.store.positions.is_empty() {
            return Err(ReadError::in_file(match first_fault {
                Some(fault) => format!("every row is bad; the first is {fault}"),
                None => "the file has a header but no rows".into(),
            }));
        }
        tracks.arrange(&layout, options)?;
        tracks.has_times = layout.columns.time.or(layout.columns.side_time).is_some();
        tracks.rate = rows.unit.rate(match layout.columns.time {
            Some(_) => tracks.gaps_between_times(),
            None => gaps_between_ticks(timed_ticks),
        });
        if tracks.skipped_rows > 0 {
            tracks
                .warnings
                .push(format!("skipped {}", counted(tracks.skipped_rows, "bad row", "bad rows")));
        }
        Ok(tracks)
    }

    /// Rows in any order, of which all or none have a rotation.
    ///
    /// # Errors
    /// If there are none, or too many for memory.
    pub fn from_rows(
        dimensions: usize,
        rows: impl IntoIterator<Item = Row>,
    ) -> Result<Self, ReadError> {
        let mut store = Store::default();
        for (line, Row { tick, entity, position, rotation }) in (0..).zip(rows) {
            let name = entity.to_string();
            let entity = Some(&*name);
            store.push(&Record {
                line,
                tick: Some(tick),
                side_time: None,
                entity,
                position,
                rotation,
            })?;
        }
        let mut order = store.order_by_tick();
        let ticks = order.chunk_by(|&a, &b| store.same_tick(a, b)).count() as u64;
        if ticks == 0 {
            return Err(ReadError::in_file("there are no rows"));
        }
        store.group_by_entity(&mut order);
        Ok(Self { ticks, store, order, dimensions, ..Self::default() })
    }

    /// How many rows there are.
    pub fn row_count(&self) -> usize {
        self.order.len()
    }

    /// The row at a place in the order. Panics from `row_count` on.
    pub fn row(&self, place: usize) -> Row {
        let index = self.order[place] as usize;
        Row {
            tick: self.store.ticks[index],
            entity: self.store.entities[index],
            position: self.store.positions[index],
            rotation: self.store.rotations.get(index).copied(),
        }
    }

    /// All rows, by entity and then by tick.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        (0..self.row_count()).map(|place| self.row(place))
    }

    /// Whether the rows have rotations.
    pub fn has_rotations(&self) -> bool {
        !self.store.rotations.is_empty()
    }

    /// The number of rows of each entity, in order.
    pub fn track_lengths(&self) -> impl Iterator<Item = usize> {
        self.order.chunk_by(|&a, &b| self.store.same_entity(a, b)).map(<[u32]>::len)
    }

    /// What the file calls an entity. Not escaped.
    pub fn entity_name(&self, entity: u64) -> String {
        self.store.entity_name(entity)
    }

    /// Where times stand in for ticks.
    fn gaps_between_times(&self) -> Vec<f64> {
        let mut times = self.store.ticks[..self.store.ticks.len().min(RATE_ROWS)].to_vec();
        times.sort_by(f64::total_cmp);
        times.windows(2).map(|pair| pair[1] - pair[0]).collect()
    }

    fn describing(layout: &FileLayout) -> Self {
        let name = |index: usize| match layout.names[index].as_str() {
            "" => (index + 1).to_string(),
            name => name.to_owned(),
        };
        let mut tracks = Self {
            dimensions: layout.columns.position.len(),
            columns: layout
                .columns
                .roles()
                .map(|(role, index)| (role.name(), name(index)))
                .collect(),
            ..Self::default()
        };
        if layout.columns.partial_rotation {
            tracks.warnings.push(
                "rotations are left out, since a quaternion needs all of qx, qy, qz and qw".into(),
            );
        }
        tracks
    }

    fn skip(&mut self, error: &ReadError, options: &ReadOptions) -> Result<(), ReadError> {
        if !(error.skippable && options.skip_bad_rows) {
            return Err(error.clone());
        }
        self.skipped_rows += 1;
        if self.skipped_rows <= NAMED_SKIPS {
            self.warnings.push(format!("skipped {error}"));
        }
        Ok(())
    }

    /// Orders the rows, and makes up the ticks or entities that the file lacks.
    fn arrange(&mut self, layout: &FileLayout, options: &ReadOptions) -> Result<(), ReadError> {
        let columns = &layout.columns;
        let mut order = self.store.order_by_tick();
        let Some(clock) = columns.tick.or(columns.time) else {
            self.store.group_by_entity(&mut order);
            let Store { ticks, entities, .. } = &mut self.store;
            for track in order.chunk_by(|&a, &b| entities[a as usize] == entities[b as usize]) {
                (0u32..).zip(track).for_each(|(tick, &row)| ticks[row as usize] = tick.into());
                self.ticks = self.ticks.max(track.len() as u64);
            }
            self.order = order;
            return Ok(());
        };
        let distinct = order.chunk_by(|&a, &b| self.store.same_tick(a, b)).count();
        let Store { ticks, entities, .. } = &mut self.store;
        self.ticks = match columns.tick {
            Some(_) => {
                (ticks[order[order.len() - 1] as usize] - ticks[order[0] as usize]) as u64 + 1
            }
            None => distinct as u64,
        };
        if columns.entity.is_none() && distinct < order.len() {
            for frame in order.chunk_by(|&a, &b| ticks[a as usize] == ticks[b as usize]) {
                (0..).zip(frame).for_each(|(entity, &row)| entities[row as usize] = entity);
            }
            self.warnings.push(
                "ticks repeat and no column names the entity, so delta costs take each tick's rows to list \
                 the entities in the same order; --columns entity=NAME names one"
                    .into(),
            );
        }
        self.store.group_by_entity(&mut order);
        self.drop_repeats(&mut order, (clock, &layout.names), options)?;
        self.order = order;
        Ok(())
    }

    /// Keeps one row for each entity and tick. Two that differ are a fault of the later.
    fn drop_repeats(
        &mut self,
        order: &mut Vec<u32>,
        (clock, names): (usize, &[String]),
        options: &ReadOptions,
    ) -> Result<(), ReadError> {
        let (mut kept, mut copies) = (1, 0);
        for place in 1..order.len() {
            let (store, earlier, row) = (&self.store, order[kept - 1], order[place]);
            if !(store.same_entity(earlier, row) && store.same_tick(earlier, row)) {
                order[kept] = row;
                kept += 1;
            } else if store.same_values(earlier, row) {
                copies += 1;
            } else {
                let cause = format!(
                    "entity {} has other values at {} on line {}",
                    quoted(&store.entity_name(store.entities[row as usize])),
                    store.ticks[row as usize],
                    store.lines[earlier as usize],
                );
                let error = ReadError::in_row(store.lines[row as usize].into(), cause);
                self.skip(&error.in_column(clock, names), options)?;
            }
        }
        order.truncate(kept);
        if copies > 0 {
            self.warnings.push(format!(
                "left out {}",
                counted(copies, "exact copy of a row", "exact copies of rows")
            ));
        }
        Ok(())
    }
}
