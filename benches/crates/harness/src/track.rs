//! Recorded motion, as CSV.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;

/// One line of a track: `tick,entity,x,y,z`, then `qx,qy,qz,qw` if it has rotations.
#[derive(Clone)]
pub struct Row {
    pub tick: u64,
    pub id: u64,
    pub position: [f32; 3],
    pub rotation: [f32; 4],
}

/// Reads all rows of a track.
pub fn read(path: &Path) -> Result<Vec<Row>, Box<dyn Error>> {
    let text = std::fs::read_to_string(path)?;
    let mut lines = text.lines();
    let floats = if lines.next().is_some_and(|names| names.contains("qw")) { 7 } else { 3 };
    let row = |line: &str| {
        let mut cells = line.split(',');
        let mut cell = || cells.next().ok_or("a row is too short");
        let (tick, id) = (cell()?.parse()?, cell()?.parse()?);
        let mut values = [0.0; 7];
        for value in &mut values[..floats] {
            *value = cell()?.parse()?;
        }
        let [x, y, z, rotation @ ..] = values;
        Ok(Row { tick, id, position: [x, y, z], rotation })
    };
    lines.map(row).collect()
}

/// Each tick, and all the entities alive at it in order of id.
///
/// An entity lives from its first row to its last, and keeps its value where it has no row.
pub fn frames<T: Clone>(rows: &[Row], value: impl Fn(&Row) -> T) -> Vec<(u64, Vec<(u64, T)>)> {
    let last_ticks: BTreeMap<u64, u64> = rows.iter().map(|row| (row.id, row.tick)).collect();
    let ticks = rows.first().map_or(0, |row| row.tick)..rows.last().map_or(0, |row| row.tick + 1);
    let (mut alive, mut rows) = (BTreeMap::new(), rows.iter().peekable());
    let frame = |tick| {
        alive.retain(|id, _| last_ticks[id] >= tick);
        while let Some(row) = rows.next_if(|row| row.tick == tick) {
            alive.insert(row.id, value(row));
        }
        (tick, alive.clone().into_iter().collect())
    };
    ticks.map(frame).collect()
}
