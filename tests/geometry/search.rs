//! Searches for a codec's greatest error. The tests run it briefly, the error table at length.

use fastrand::Rng;

/// The angle between two directions, in degrees.
pub fn angle<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    let (a, b) = (unit(a), unit(b));
    2.0 * distance(a, b).atan2(distance(a, b.map(|x| -x))).to_degrees()
}

/// The angle of the turn from one rotation to another, in degrees.
pub fn turn(a: [f64; 4], b: [f64; 4]) -> f64 {
    let between = angle(a, b);
    2.0 * between.min(180.0 - between)
}

pub fn distance<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    (0..N).map(|i| (a[i] - b[i]) * (a[i] - b[i])).sum::<f64>().sqrt()
}

pub fn unit<const N: usize>(v: [f64; N]) -> [f64; N] {
    let length = distance(v, [0.0; N]);
    v.map(|x| x / length)
}

fn in_cube<const N: usize>(rng: &mut Rng) -> [f64; N] {
    std::array::from_fn(|_| 2.0 * rng.f64() - 1.0)
}

/// Where values come from.
#[derive(Clone, Copy)]
pub enum Space<const N: usize> {
    Sphere,
    Box([f64; N], [f64; N]),
}

impl<const N: usize> Space<N> {
    pub fn uniform(&self, rng: &mut Rng) -> [f64; N] {
        loop {
            let v = in_cube(rng);
            if matches!(self, Self::Box(..)) || distance(v, [0.0; N]) <= 1.0 {
                return self.place(v);
            }
        }
    }

    /// A point on or within about `cell` of a seam, edge or corner: where coordinates are zero,
    /// equal in size, or at the box's faces.
    pub fn awkward(&self, rng: &mut Rng, cell: f64) -> [f64; N] {
        let mut v = in_cube::<N>(rng).map(|x| match rng.u8(..4) {
            0 => x,
            1 => 0.0,
            _ => x.signum(),
        });
        if v == [0.0; N] {
            v[0] = 1.0;
        }
        let reach = [0.0, 1e-6, 1.0, 4.0][rng.usize(..4)] * cell;
        self.nudge(self.place(v), reach, rng)
    }

    /// Half uniform, half awkward.
    pub fn sample(&self, rng: &mut Rng, cell: f64) -> [f64; N] {
        if rng.bool() { self.uniform(rng) } else { self.awkward(rng, cell) }
    }

    fn place(&self, v: [f64; N]) -> [f64; N] {
        match self {
            Self::Sphere => unit(v),
            Self::Box(min, max) => self
                .confine(std::array::from_fn(|i| min[i] + (v[i] + 1.0) / 2.0 * (max[i] - min[i]))),
        }
    }

    fn confine(&self, v: [f64; N]) -> [f64; N] {
        match self {
            Self::Sphere => unit(v),
            Self::Box(min, max) => std::array::from_fn(|i| v[i].clamp(min[i], max[i])),
        }
    }

    pub fn nudge(&self, v: [f64; N], reach: f64, rng: &mut Rng) -> [f64; N] {
        let offset = in_cube::<N>(rng);
        self.confine(std::array::from_fn(|i| v[i] + reach * offset[i]))
    }

    /// The size of a cell in this space's coordinates, for an error in a codec's units.
    pub fn cell(&self, error: f64) -> f64 {
        if matches!(self, Self::Sphere) { error.to_radians() } else { error }
    }

    /// Climbs from `starts` points, each the worst of a few samples. Every other start hops
    /// from the worst case so far to another cell, near or far.
    pub fn greatest(&self, starts: usize, error: impl Fn([f64; N]) -> f64) -> f64 {
        let rng = &mut Rng::with_seed(1);
        let cell = self.cell(2.0 * self.mean(16, &error));
        let mut worst = (0.0, self.uniform(rng));
        for start in 0..starts {
            let mut here = (0.0, worst.1);
            let hop = cell * (1.5 + rng.f64()).powi(rng.i32(0..16));
            for _ in 0..24 {
                let v = match start % 2 {
                    0 => self.sample(rng, cell),
                    _ => self.nudge(worst.1, hop, rng),
                };
                here = worse(here, (error(v), v));
            }
            let mut reach = cell / 2.0;
            while reach > cell / 2000.0 {
                let v = self.nudge(here.1, reach, rng);
                let there = (error(v), v);
                reach *= if there.0 > here.0 { 1.2 } else { 0.92 };
                here = worse(here, there);
            }
            worst = worse(worst, here);
        }
        worst.0
    }

    pub fn mean(&self, samples: usize, error: impl Fn([f64; N]) -> f64) -> f64 {
        let rng = &mut Rng::with_seed(2);
        (0..samples).map(|_| error(self.uniform(rng))).sum::<f64>() / samples as f64
    }
}

fn worse<T>(a: (f64, T), b: (f64, T)) -> (f64, T) {
    assert!(!b.0.is_nan(), "an error of NaN");
    if b.0 > a.0 { b } else { a }
}
