//! Reads a CSV file with the columns `x,y,z` (or `pos_x` or `position.x`), and perhaps `tick`,
//! `entity` and `qx,qy,qz,qw`. `packtool analyze` reads many more dialects.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::str::FromStr;

use crate::Body;
use crate::measure::Track;

const POSITION: [&str; 3] = ["x", "y", "z"];
const ROTATION: [&str; 4] = ["qx", "qy", "qz", "qw"];

type Outcome<T> = Result<T, Box<dyn Error>>;

pub fn read(path: &Path) -> Outcome<Vec<Track<Body>>> {
    let text = String::from_utf8_lossy(&std::fs::read(path)?).replace("\r\n", "\n");
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').split(['\n', '\r']));
    let mut lines = lines.filter(|(_, line)| !line.trim_matches([' ', '\t', ',', ';']).is_empty());
    let (header_line, names) = lines.next().ok_or("line 1, column 1: the file is empty")?;
    let separator = [';', '\t'].into_iter().find(|&mark| names.contains(mark)).unwrap_or(',');
    let header = Row::new(header_line, names, separator);
    let columns = Columns::find(&header)?;

    let mut tracks = BTreeMap::<u64, Track<Body>>::new();
    for (line, text) in lines {
        let row = Row::new(line, text, separator);
        let (found, expected) = (row.cells.len(), header.cells.len());
        if found != expected {
            let cause = format!("{found} cells, but the header has {expected}");
            return Err(row.fault(found.min(expected), cause));
        }
        let (tick, body) = (row.whole_number(columns.tick)?.unwrap_or(line), row.body(&columns)?);
        if tracks.entry(body.id).or_default().insert(tick, body).is_some() {
            let cause = format!("this entity already has a row for tick {tick}");
            return Err(row.fault(columns.tick.unwrap_or(0), cause));
        }
    }
    if tracks.is_empty() {
        return Err(format!("line {}, column 1: there are no rows", header_line + 1).into());
    }
    Ok(tracks.into_values().collect())
}

struct Columns {
    tick: Option<usize>,
    entity: Option<usize>,
    position: [usize; 3],
    rotation: Option<[usize; 4]>,
}

impl Columns {
    fn find(header: &Row<'_>) -> Outcome<Self> {
        let rotates = ROTATION.iter().any(|name| header.find(name).is_some());
        Ok(Self {
            tick: header.find("tick"),
            entity: header.find("entity"),
            position: header.find_all(POSITION)?,
            rotation: rotates.then(|| header.find_all(ROTATION)).transpose()?,
        })
    }
}

struct Row<'a> {
    line: u64,
    cells: Vec<&'a str>,
}

impl<'a> Row<'a> {
    fn new(line: u64, text: &'a str, separator: char) -> Self {
        Self {
            line,
            cells: text.split(separator).map(|cell| cell.trim().trim_matches('"')).collect(),
        }
    }

    fn find(&self, name: &str) -> Option<usize> {
        let spells = |cell: &str, prefix: &&str| {
            let letters: String = cell.chars().filter(char::is_ascii_alphanumeric).collect();
            letters.eq_ignore_ascii_case(&format!("{prefix}{name}"))
        };
        ["", "pos", "position"]
            .iter()
            .find_map(|prefix| self.cells.iter().position(|cell| spells(cell, prefix)))
    }

    fn find_all<const N: usize>(&self, names: [&str; N]) -> Outcome<[usize; N]> {
        let mut columns = [0; N];
        for (column, name) in columns.iter_mut().zip(names) {
            let missing = || self.fault(self.cells.len(), format!("the header has no `{name}`"));
            *column = self.find(name).ok_or_else(missing)?;
        }
        Ok(columns)
    }

    fn body(&self, columns: &Columns) -> Outcome<Body> {
        let body = Body {
            id: self.whole_number(columns.entity)?.unwrap_or(0),
            position: self.floats(columns.position)?,
            rotation: columns.rotation.map(|columns| self.floats(columns)).transpose()?,
        };
        pack_core::bit_len(&body).map_err(|error| {
            let rotation = columns.rotation.filter(|_| *error.path() == "rotation");
            self.fault(
                rotation.map_or(columns.position[0], |columns| columns[0]),
                error.to_string(),
            )
        })?;
        Ok(body)
    }

    fn whole_number(&self, column: Option<usize>) -> Outcome<Option<u64>> {
        column.map(|column| self.parse(column, "a whole number", |_| true)).transpose()
    }

    fn floats<const N: usize>(&self, columns: [usize; N]) -> Outcome<[f32; N]> {
        let mut values = [0.0; N];
        for (value, column) in values.iter_mut().zip(columns) {
            *value = self.parse(column, "a finite number", |value: &f32| value.is_finite())?;
        }
        Ok(values)
    }

    fn parse<T: FromStr>(
        &self,
        column: usize,
        expected: &str,
        valid: fn(&T) -> bool,
    ) -> Outcome<T> {
        self.cells[column].parse().ok().filter(valid).ok_or_else(|| {
            let shown: String = self.cells[column].chars().take(40).collect();
            self.fault(column, format!("{shown:?} is not {expected}"))
        })
    }

    fn fault(&self, column: usize, cause: String) -> Box<dyn Error> {
        format!("line {}, column {}: {cause}", self.line, column + 1).into()
    }
}

#[cfg(test)]
mod tests {
    fn read(text: &str) -> Result<Vec<Vec<[f32; 3]>>, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let tracks = super::read(file.path()).map_err(|error| error.to_string())?;
        Ok(tracks.iter().map(|track| track.values().map(|body| body.position).collect()).collect())
    }

    #[test]
    fn columns_and_rows_may_come_in_any_order() {
        let tracks = read("\u{feff}Z, y,x,entity,tick\r\n3,2,1,7,5\r\n6,5,4,7,4\r\n");
        assert_eq!(tracks, Ok(vec![vec![[4.0, 5.0, 6.0], [1.0, 2.0, 3.0]]]));
    }

    #[test]
    fn an_axis_may_be_named_as_part_of_a_position() {
        assert_eq!(read("pos_x,Position.Y,POSZ\n1,2,3"), Ok(vec![vec![[1.0, 2.0, 3.0]]]));
    }

    #[test]
    fn a_lone_path_needs_no_ticks() {
        assert_eq!(read("x;y;z\r1;2;3\r;;\r1;2;3"), Ok(vec![vec![[1.0, 2.0, 3.0]; 2]]));
    }

    #[test]
    fn a_fault_names_its_line_and_column() {
        for (rows, expected) in [
            ("", "line 2, column 1: there are no rows"),
            ("0,0,1,2,3\n1,0,1,two,3\n", "line 3, column 4: \"two\" is not a finite number"),
            ("0,0,1,2,3\r\n1,0,1,2,nan\r\n", "line 3, column 5: \"nan\" is not a finite number"),
            ("\n\n0,0,1,2\n", "line 4, column 5: 4 cells, but the header has 5"),
            ("0,0,1,2,3\n0,0,1,2,3\n", "line 3, column 1: this entity already has a row"),
            ("0,0,1e20,2,3\n", "line 2, column 3: `position`: 1e20 is outside the range"),
        ] {
            let error = read(&format!("tick,entity,x,y,z\n{rows}")).unwrap_err();
            assert!(error.starts_with(expected), "{error}");
        }
        assert_eq!(
            read("tick,entity,x,y\n").unwrap_err(),
            "line 1, column 5: the header has no `z`"
        );
    }
}
