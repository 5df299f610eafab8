//! Measures ground positions on the levels in the OBJ files given as arguments (y up, in metres).

use std::error::Error;

use geometry::search::distance;
use pack_core::geometry::{GroundQuantizer, Level, Precision, Up, VectorQuantizer};

const HORIZONTAL_ERROR: f64 = 0.02;
const HEIGHT_ERROR: f64 = 0.03;
const HEIGHT_BITS: u32 = 12;
const HEADROOM: f64 = 2.0;
const POSITIONS: usize = 20_000;

type Triangle = [[f64; 3]; 3];

/// The triangles that face up and slope by at most 45°.
struct Floors(Vec<Triangle>);

fn normal([a, b, c]: &Triangle) -> [f64; 3] {
    std::array::from_fn(|i| {
        let (j, k) = ((i + 1) % 3, (i + 2) % 3);
        (b[j] - a[j]) * (c[k] - a[k]) - (b[k] - a[k]) * (c[j] - a[j])
    })
}

fn area(triangle: &Triangle) -> f64 {
    distance(normal(triangle), [0.0; 3]) / 2.0
}

impl Floors {
    fn parse(obj: &str) -> Result<Self, Box<dyn Error>> {
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for line in obj.lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["v", x, y, z, ..] => vertices.push([x.parse()?, y.parse()?, z.parse()?]),
                ["f", ref corners @ ..] => {
                    let mut polygon = Vec::new();
                    for corner in corners {
                        let number: usize = corner.split('/').next().unwrap_or(corner).parse()?;
                        let vertex = vertices.get(number.wrapping_sub(1));
                        polygon.push(*vertex.ok_or("a face names a vertex that doesn't exist")?);
                    }
                    triangles.extend(
                        (2..polygon.len()).map(|i| [polygon[0], polygon[i - 1], polygon[i]]),
                    );
                }
                _ => {}
            }
        }
        triangles.retain(|triangle| normal(triangle)[1] > 2f64.sqrt() * area(triangle));
        if triangles.is_empty() { Err("nothing to stand on".into()) } else { Ok(Self(triangles)) }
    }

    fn bounds(&self) -> ([f64; 3], [f64; 3]) {
        let along = |i: usize| self.0.as_flattened().iter().map(move |vertex| vertex[i]);
        let min = std::array::from_fn(|i| along(i).fold(f64::INFINITY, f64::min));
        let mut max = std::array::from_fn(|i| along(i).fold(f64::NEG_INFINITY, f64::max));
        max[1] += HEADROOM;
        (min, max)
    }

    /// Spread evenly over the floors' area.
    fn positions(&self) -> Vec<[f32; 3]> {
        let rng = &mut fastrand::Rng::with_seed(1);
        let mut total = 0.0;
        let ends: Vec<f64> = self
            .0
            .iter()
            .map(|triangle| {
                total += area(triangle);
                total
            })
            .collect();
        let position = |_| {
            let pick = rng.f64() * total;
            let [a, b, c] = self.0[ends.partition_point(|&end| end < pick)];
            let (u, v) = (rng.f64().sqrt(), rng.f64());
            std::array::from_fn(|i| (a[i] + u * (b[i] - a[i]) + u * v * (c[i] - b[i])) as f32)
        };
        (0..POSITIONS).map(position).collect()
    }
}

impl Level for Floors {
    fn raycast(&self, at: [f32; 2], hit: &mut dyn FnMut(f32)) {
        let [x, z] = at.map(f64::from);
        for [a, b, c] in &self.0 {
            let side =
                |p: &[f64; 3], q: &[f64; 3]| (p[2] - z) * (q[0] - x) - (p[0] - x) * (q[2] - z);
            let (u, v, w) = (side(b, c), side(c, a), side(a, b));
            if u >= 0.0 && v >= 0.0 && w >= 0.0 {
                hit(((u * a[1] + v * b[1] + w * c[1]) / (u + v + w)) as f32);
            }
        }
    }
}

fn measure<const CELL_BITS: u32>(name: &str, floors: &Floors) -> Result<(), Box<dyn Error>> {
    let (min, max) = floors.bounds();
    let top_first = GroundQuantizer::<CELL_BITS, HEIGHT_BITS>::new(Up::Y, min, max, HEIGHT_ERROR)?;
    for (order, ground) in [("top", top_first), ("bottom", top_first.lowest_first())] {
        let (mut bits, mut on_first, mut with_height, mut greatest) = (0, 0, 0, 0.0);
        for position in floors.positions() {
            let code = ground.quantize(position, floors)?;
            let arrived =
                ground.dequantize(pack_core::decode(&pack_core::encode(&code)?)?, floors)?;
            greatest = distance(position.map(f64::from), arrived.map(f64::from)).max(greatest);
            bits += pack_core::bit_len(&code)?;
            on_first += u64::from(code.surface() == Some(0));
            with_height += u64::from(code.surface().is_none());
        }
        let bound = ground.max_error();
        assert!(greatest <= bound);
        let bcc = VectorQuantizer::<f32, 3>::bcc(Precision::MaxError(bound), min, max)?;
        let mean = |sum: u64| sum as f64 / POSITIONS as f64;
        println!(
            "| {name} | {order} | {CELL_BITS} | {:.1}% | {:.2}% | {:.1} / {:.1} | {:.2} | {} | {} |",
            100.0 * mean(on_first),
            100.0 * mean(with_height),
            1000.0 * greatest,
            1000.0 * bound,
            mean(bits),
            bcc.bits(),
            per_axis_bits(min, max, bound),
        );
    }
    Ok(())
}

/// The fewest bits, split between the axes in any way, that keep the error within `bound`.
fn per_axis_bits(min: [f64; 3], max: [f64; 3], bound: f64) -> i32 {
    let splits = (0..24 * 24 * 24).map(|n| [n % 24 + 1, n / 24 % 24 + 1, n / 576 + 1]);
    let error = |bits: &[i32; 3]| {
        let half_step = |i: usize| (max[i] - min[i]) / (2f64.powi(bits[i]) - 1.0) / 2.0;
        distance(std::array::from_fn(half_step), [0.0; 3])
    };
    splits.filter(|bits| error(bits) <= bound).map(|bits| bits.iter().sum()).min().unwrap_or(72)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "| Level | Counted from | Cell bits | On the first surface | With a height | Error found / stated, mm | Mean bits | `bcc` | Per axis |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for path in std::env::args().skip(1) {
        let floors = Floors::parse(&std::fs::read_to_string(&path)?)?;
        let (min, max) = floors.bounds();
        let precision = Precision::MaxError(HORIZONTAL_ERROR);
        let cells = VectorQuantizer::<f32, 2>::hex(precision, [min[0], min[2]], [max[0], max[2]])?;
        let name = path.rsplit('/').next().unwrap_or(&path);
        macro_rules! with_cell_bits {
            ($($bits:literal)*) => {
                match cells.bits() {
                    $($bits => measure::<$bits>(name, &floors)?,)*
                    bits => return Err(format!("{name} needs {bits} bits a cell, not 16 to 32").into()),
                }
            };
        }
        with_cell_bits!(16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32);
    }
    Ok(())
}
