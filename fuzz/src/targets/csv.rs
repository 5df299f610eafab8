//! packtool's reader of tracks. The input is a file, and a value for `--columns`.

use std::fmt::Write;
use std::io::{self, Read};

use pack_cli::tracks::{ColumnChoice, Decimal, ReadOptions, Row, Tracks};

use crate::laws::accepted;
use crate::parts::{join, split};

pub const MAX_HEAP: u64 = 4 << 20;

pub fn seeds() -> Vec<Vec<u8>> {
    let files = [
        ("tick,id,x,y,z,qx,qy,qz,qw\n0,1,1.5,2,3,0,0,0,1\n1,1,\"2\",3e1,-4,0,1,0,0\n", ""),
        ("\u{feff}Time (s);Name;Pos X;Pos Y\r\n0,5;é;1.234,5;2\r\n1;é;3;4\r\n", ""),
        ("sep=|\nframe|position.x|position.y|note\n3|1|2|\"a \"\"b\"\"\"\n3|4|5|\n", ""),
        ("# x y\n1,5 2\n\n3 4\n", ""),
        ("east\tnorth\twho\r1\t2\ta\r3\t4\tb\r", "x=east,y=2,entity=who,tick=none"),
        ("t,x,y,qx,qy,qz,qw\n-9e15,3e38,1e-45,1e-30,0,0,0\n1e30,-3e38,0,3e38,3e38,0,1\n", ""),
        ("x,y\n3e38,1e-45\nNaN,inf\n", ""),
        ("0,2.5,3\n1,2.6,3\n", "tick,x,y"),
    ];
    let seeds = files.into_iter().flat_map(|(file, columns)| {
        let utf16 = file.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
        [file.as_bytes(), &utf16].map(|file| join(0, &[file, columns.as_bytes()]))
    });
    seeds.collect()
}

pub fn check(input: &[u8]) {
    let (selector, mut parts) = split(input);
    let [file, columns] = parts.several();
    let columns = match String::from_utf8_lossy(columns).as_ref() {
        "" => Some(ColumnChoice::default()),
        text => accepted(text.parse()),
    };
    let Some(columns) = columns else { return };
    let decimal = [None, Some(Decimal::Point), Some(Decimal::Comma)][usize::from(selector % 3)];
    let strict = ReadOptions { columns, decimal, skip_bad_rows: false };
    let lenient = ReadOptions { skip_bad_rows: true, ..strict.clone() };

    // Skipping changes nothing in a sound file, and nor does how the bytes arrive.
    let sound = accepted(Tracks::read(Trickle(file, usize::from(selector / 3) + 1), &strict));
    let tracks = accepted(Tracks::read(file, &lenient));
    let unskipped = tracks.as_ref().filter(|tracks| tracks.skipped_rows == 0);
    assert_eq!(sound.as_ref().map(rows), unskipped.map(rows));
    tracks.iter().for_each(assert_sound);
}

fn rows(tracks: &Tracks) -> Vec<Row> {
    tracks.rows().collect()
}

fn assert_sound(tracks: &Tracks) {
    let rows = rows(tracks);
    assert!(tracks.ticks > 0 && !rows.is_empty());
    assert_eq!(tracks.track_lengths().sum::<usize>(), rows.len());
    assert!(rows.is_sorted_by(|a, b| (a.entity, a.tick) < (b.entity, b.tick)), "{rows:?}");
    assert!(tracks.warnings.iter().all(|warning| !warning.contains(char::is_control)));
    let mut copy = String::from("x,y,z\n");
    for Row { tick, position: [x, y, z], rotation, .. } in &rows {
        assert!(tick.is_finite() && [x, y, z].iter().all(|&&axis| (axis as f32).is_finite()));
        assert!(rotation.is_none_or(|q| q != [0.0; 4] && q.iter().all(|axis| axis.is_finite())));
        writeln!(copy, "{x:?},{y:?},{z:?}").unwrap();
    }
    let again = Tracks::read(copy.as_bytes(), &ReadOptions::default()).unwrap();
    assert!(again.rows().map(|row| row.position).eq(rows.iter().map(|row| row.position)));
}

/// Gives so many bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}
