//! General compressors, given the very codes that a replay holds. They get only a track's rows, all
//! at once, and can neither stream nor seek.

use std::io::Write;

use pack_core::__private::walk::Graph;
use pack_core::BitReader;
use pack_core::dynamic::Node;
use pco::{ChunkConfig, DeltaSpec};

use crate::track::{Body, Row};

/// The tick, the id and the codes of each row, in order of time.
pub struct Codes(Vec<Vec<i32>>);

impl Codes {
    pub fn of<T: Body>(rows: &[Row]) -> Self {
        let graph = Graph::of::<T>();
        let codes = |row: &Row| {
            let plain = pack_core::encode(&T::of(row)).unwrap();
            let (mut input, mut codes) =
                (BitReader::new(&plain), vec![row.tick as i32, row.id as i32]);
            for field in graph.fields(Graph::ROOT) {
                let Node::Leaf(leaf) = &graph[field.node] else {
                    panic!("a body's fields are leaves")
                };
                codes.extend(
                    leaf.read(&mut input).unwrap()[..leaf.arity()].iter().map(|&code| code as i32),
                );
            }
            codes
        };
        Self(rows.iter().map(codes).collect())
    }

    /// Columns, with each entity's rows together.
    fn columns(&self) -> Vec<Vec<i32>> {
        let mut rows: Vec<_> = self.0.iter().collect();
        rows.sort_by_key(|row| row[1]);
        (0..rows[0].len()).map(|i| rows.iter().map(|row| row[i]).collect()).collect()
    }

    /// The input that suits xz best: differenced columns.
    pub fn differenced_bytes(&self) -> Vec<u8> {
        self.columns()
            .iter()
            .flat_map(|column| differences(column))
            .flat_map(i32::to_le_bytes)
            .collect()
    }

    /// Each column at the order of differences that suits it best.
    pub fn pco_len(&self) -> usize {
        let best = |column: &Vec<i32>| {
            let len = |delta| {
                let config = ChunkConfig::default().with_delta_spec(delta);
                pco::standalone::simple_compress(column, &config).unwrap().len()
            };
            (1..=3).map(DeltaSpec::TryConsecutive).map(len).fold(len(DeltaSpec::Auto), usize::min)
        };
        self.columns().iter().map(best).sum()
    }

    /// The smaller of the rows as they come and of the differenced columns.
    pub fn bitcode_zstd_len(&self) -> usize {
        let mut rows = vec![[0; 9]; self.0.len()];
        rows.iter_mut()
            .zip(&self.0)
            .for_each(|(row, codes)| row[..codes.len()].copy_from_slice(codes));
        let columns: Vec<Vec<i32>> =
            self.columns().iter().map(|column| differences(column).collect()).collect();
        let len = |bytes: Vec<u8>| zstd::bulk::compress(&bytes, 19).unwrap().len();
        len(bitcode::encode(&rows)).min(len(bitcode::encode(&columns)))
    }
}

fn differences(column: &[i32]) -> impl Iterator<Item = i32> {
    column.iter().scan(0, |last, &code| Some(code - std::mem::replace(last, code)))
}

pub fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = liblzma::write::XzEncoder::new(Vec::new(), 6);
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
