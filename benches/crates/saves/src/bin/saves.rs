//! Saves against bitcode with zstd, on the same integers. All worlds are synthetic and seeded.

use std::hint::black_box;
use std::time::Duration;

use bitcode::{Decode, DecodeOwned, Encode};
use fastrand::Rng;
use pack_core::Pack;
use pack_stream::{SaveOptions, load_from_bytes};

const CHUNK_SIDE: usize = 16;

#[derive(Pack, Encode, Decode, Clone, Copy, PartialEq)]
enum Voxel {
    Air,
    Grass,
    Soil,
    Stone,
    Ore,
    Water,
}

#[derive(Pack, Encode, Decode, PartialEq)]
struct Unit {
    #[pack(varint)]
    id: u32,
    #[pack(bits = 4)]
    kind: u8,
    #[pack(bits = 18)]
    position: [i32; 3],
    #[pack(bits = 10)]
    health: u16,
    name: Option<String>,
    bag: Vec<(u16, u8)>,
}

/// Rolling ground with lakes and scattered ore, in chunks. `size` counts chunks along x, z and y.
fn terrain([wide, deep, high]: [usize; 3]) -> Vec<Vec<Voxel>> {
    let mut rng = Rng::with_seed(1);
    let mut voxel = |x: usize, z: usize, y: usize| {
        let (x, z) = (x as f64, z as f64);
        let hills = 14.0 * (x / 41.0).sin() * (z / 29.0).cos() + 4.0 * ((x + 2.0 * z) / 13.0).sin();
        match (60.0 + hills) as i64 - y as i64 {
            ..0 if y < 54 => Voxel::Water,
            ..0 => Voxel::Air,
            0 => Voxel::Grass,
            1..4 => Voxel::Soil,
            _ if rng.u8(..200) == 0 => Voxel::Ore,
            _ => Voxel::Stone,
        }
    };
    let split = |i: usize, [a, b]: [usize; 2]| [i % a, i / a % b, i / a / b];
    let chunk = |chunk| {
        let corner = split(chunk, [wide, deep]).map(|place| place * CHUNK_SIDE);
        let cells = (0..CHUNK_SIDE.pow(3)).map(|cell| split(cell, [CHUNK_SIDE; 2]));
        cells.map(|[x, z, y]| voxel(corner[0] + x, corner[1] + z, corner[2] + y)).collect()
    };
    (0..wide * deep * high).map(chunk).collect()
}

/// Units in squads, mostly unhurt, with a few names and items.
fn army(count: u32) -> Vec<Unit> {
    let mut rng = Rng::with_seed(2);
    let (mut centre, mut kind, mut id) = ([0; 3], 0, 0);
    let unit = |_| {
        if rng.u8(..12) == 0 {
            centre = [rng.i32(-99_000..99_000), rng.i32(-99_000..99_000), rng.i32(0..3000)];
            kind = rng.u16(1..).trailing_zeros() as u8;
        }
        id += rng.u32(1..4);
        let full = 100 + 50 * u16::from(kind);
        let item = |rng: &mut Rng| (37 * rng.u16(1..).trailing_zeros() as u16, rng.u8(1..4));
        Unit {
            id,
            kind,
            position: centre.map(|axis| axis + rng.i32(-200..200)),
            health: if rng.u8(..5) == 0 { rng.u16(..full) } else { full },
            name: (rng.u8(..20) == 0).then(|| format!("Captain {}", rng.u8(..))),
            bag: (0..rng.u8(..4)).map(|_| item(&mut rng)).collect(),
        }
    };
    (0..count).map(unit).collect()
}

fn compare<T: Pack + Encode + DecodeOwned + PartialEq>(name: &str, value: &T) {
    let with_pack =
        |coding| SaveOptions::new().entropy_coding(coding).save_to_bytes(value).unwrap();
    let with_zstd = |level| zstd::encode_all(&*bitcode::encode(value), level).unwrap();
    let from_pack = |file: &[u8]| load_from_bytes::<T>(file).unwrap();
    let from_zstd = |file: &[u8]| bitcode::decode::<T>(&zstd::decode_all(file).unwrap()).unwrap();
    type Contender<'a, T> = (&'a str, &'a dyn Fn() -> Vec<u8>, &'a dyn Fn(&[u8]) -> T);
    let contenders: [Contender<'_, T>; 4] = [
        ("pack", &|| with_pack(true), &from_pack),
        ("pack, no entropy coding", &|| with_pack(false), &from_pack),
        ("bitcode + zstd -3", &|| with_zstd(3), &from_zstd),
        ("bitcode + zstd -19", &|| with_zstd(19), &from_zstd),
    ];
    for (contender, save, load) in contenders {
        let file = save();
        assert!(load(&file) == *value);
        let (mut save, mut load) = (|| drop(black_box(save())), || drop(black_box(load(&file))));
        let times = harness::race(Duration::from_millis(200), &mut [&mut save, &mut load]);
        let (save, load) = (times[0] / 1e6, times[1] / 1e6);
        println!("| {name} | {contender} | {} | {save:.1} | {load:.1} |", file.len());
    }
}

fn main() {
    println!("{}\n", harness::hardware());
    println!("| World | Format | Bytes | Save, ms | Load, ms |\n|---|---|---|---|---|");
    compare("army", &army(20_000));
    compare("terrain", &terrain([8, 8, 8]));
    compare("void", &vec![0u8; 64 << 20]);
}
