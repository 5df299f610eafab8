//! A codebook, loaded and then used. The input is its entries, and values to look up.

use std::array::from_fn;

use pack_core::geometry::Codebook;
use pack_core::{BitWriter, decode, encode};

use crate::laws::accepted;
use crate::parts::{join, split};

pub const MAX_HEAP: u64 = 4 << 20;

const ROTATIONS: u8 = 1;
const SYMMETRIC: u8 = 2;
/// Components are single bytes, which makes ties, rings and flat faces common.
const COARSE: u8 = 4;
/// The entries are the bytes of a whole codebook.
const AS_SHIPPED: u8 = 8;
/// Brute force takes the square of this.
const MAX_ENTRIES: usize = 64;

pub fn seeds() -> Vec<Vec<u8>> {
    fn of<const D: usize>(kind: u8, len: usize) -> Vec<Vec<u8>> {
        let codebook = Codebook::<D>::relax(len, |_| {}).unwrap();
        let fine: Vec<_> = codebook.iter().flatten().flat_map(f32::to_le_bytes).collect();
        let coarse: Vec<_> = codebook.iter().flatten().map(|x| (x * 9.0) as i8 as u8).collect();
        let shipped = encode(&codebook).unwrap();
        let forms = [(0, &fine), (COARSE, &coarse), (AS_SHIPPED, &shipped)].into_iter();
        let seeds = forms.flat_map(|(form, entries)| {
            [0, SYMMETRIC].map(|symmetry| join(kind | form | symmetry, &[entries, &coarse]))
        });
        seeds.collect()
    }
    [1, 4, 12, 24]
        .into_iter()
        .flat_map(|len| [of::<3>(0, len), of::<4>(ROTATIONS, len)])
        .flatten()
        .collect()
}

pub fn check(input: &[u8]) {
    let (selector, mut parts) = split(input);
    let load = if selector & ROTATIONS == 0 { load::<3> } else { load::<4> };
    load(selector, parts.several());
}

fn load<const D: usize>(selector: u8, [entries, values]: [&[u8]; 2]) {
    let shipped = match selector & AS_SHIPPED {
        0 => ship(selector & SYMMETRIC != 0, &vectors::<D>(entries, selector & COARSE != 0)),
        _ => entries.to_vec(),
    };
    let Some(codebook) = accepted(decode::<Codebook<D>>(&shipped)) else { return };
    assert_eq!(encode(&codebook).unwrap(), shipped);

    let max_error = codebook.max_error();
    assert!((0.0..=180.0).contains(&max_error));
    let entries: Vec<_> = codebook.iter().map(unit).collect();
    let own = codebook.iter().take(8).flat_map(|entry| [entry, entry.map(|x| -x)]);
    for value in vectors::<D>(values, true).into_iter().take(8).chain(own) {
        let Some(code) = accepted(codebook.quantize::<19>(value)) else { continue };
        let (found, value) = (unit(codebook.dequantize(code).unwrap()), unit(value));
        let best = entries.iter().map(|&entry| cosine(entry, value)).fold(-1.0, f64::max);
        assert!(cosine(found, value) >= best - 1e-6, "{found:?} is not nearest to {value:?}");
        let error = best.min(1.0).acos().to_degrees() * if D == 4 { 2.0 } else { 1.0 };
        assert!(error <= max_error + 1e-3, "{value:?} errs by {error}, over {max_error}");
    }
}

fn vectors<const D: usize>(bytes: &[u8], coarse: bool) -> Vec<[f32; D]> {
    let components: Vec<_> = match coarse {
        true => bytes.iter().map(|&byte| f32::from(byte as i8)).collect(),
        false => bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
    };
    components.as_chunks().0.iter().copied().take(MAX_ENTRIES).collect()
}

/// Few mutations would leave an entry of unit length, so each is normalized.
fn ship<const D: usize>(symmetric: bool, entries: &[[f32; D]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut writer = BitWriter::growing(&mut bytes);
    writer.write_bits(symmetric.into(), 1);
    writer.write_bits(entries.len() as u64, 17);
    for x in entries.iter().copied().flat_map(unit) {
        writer.write(&(if symmetric { x.abs() } else { x } as f32)).unwrap();
    }
    writer.finish().unwrap();
    bytes
}

fn unit<const D: usize>(vector: [f32; D]) -> [f64; D] {
    let length = vector.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>().sqrt();
    from_fn(|axis| f64::from(vector[axis]) / length)
}

/// A quaternion and its opposite are one rotation.
fn cosine<const D: usize>(a: [f64; D], b: [f64; D]) -> f64 {
    let dot: f64 = a.iter().zip(b).map(|(a, b)| a * b).sum();
    if D == 4 { dot.abs() } else { dot }
}
