//! The suggested lines compile, and meet the error. Each is compiled here as the tool prints it.

use std::fmt::Write;

use pack_core::{Pack, bit_len, decode, encode};

use crate::analyze::analyze;

/// Seeded points all over a box, or a walk that takes many steps to cross it.
fn points<const N: usize>(low: [f64; N], high: [f64; N], is_walk: bool) -> Vec<[f64; N]> {
    let mut random = fastrand::Rng::with_seed(5);
    let mut point = |i: u32| {
        std::array::from_fn(|axis| {
            let part = match i {
                0 | 1999 => f64::from(i.min(1)),
                _ if is_walk => (f64::from(i) + random.f64()) / 2000.0,
                _ => random.f64(),
            };
            low[axis] + part * (high[axis] - low[axis])
        })
    };
    (0..2000).map(&mut point).collect()
}

fn file<const N: usize>(header: &str, prefix: &str, rows: &[[f64; N]]) -> String {
    rows.iter().fold(format!("{header}\n"), |mut file, row| {
        writeln!(file, "{prefix}{}", row.map(|number| number.to_string()).join(",")).unwrap();
        file
    })
}

/// The output's declarations, without comments and spaces.
fn declarations(output: &str) -> String {
    let (_, suggested) = output.split_once("paste one for each field:").unwrap();
    let code = suggested.lines().filter(|line| !line.trim_start().starts_with("//"));
    code.flat_map(str::split_whitespace).collect()
}

fn distance<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

fn degrees(a: [f64; 4], b: [f64; 4]) -> f64 {
    let chord = distance(a, b).min(distance(a, b.map(|component| -component)));
    4.0 * (chord / 2.0).asin().to_degrees()
}

/// Checks that the tool prints these fields, and that each keeps all `$values` within `$limit`.
macro_rules! assert_suggests {
    ($output:expr, $values:expr, $error:ident <= $limit:expr,
     $($(#[$attribute:meta])+ $name:ident: [$float:ty; $len:literal],)+) => {
        let pasted = stringify!($($(#[$attribute])+ $name: [$float; $len],)+);
        assert_eq!(declarations($output), pasted.split_whitespace().collect::<String>());
        $({
            #[derive(Pack)]
            struct Pasted {
                $(#[$attribute])+
                $name: [$float; $len],
            }
            let (mut greatest, mut bits) = (0.0f64, 0);
            for value in $values {
                let sent = Pasted { $name: value.map(|component| component as $float) };
                let received: Pasted = decode(&encode(&sent).unwrap()).unwrap();
                greatest = greatest.max($error(*value, received.$name.map(f64::from)));
                bits += bit_len(&sent).unwrap();
            }
            // An error far below the limit would mean wasted bits.
            assert!((0.5 * $limit..=$limit).contains(&greatest), "{greatest}");
            let mean = bits as f64 / $values.len() as f64;
            assert!([format!(" {mean} bits"), format!(" {mean:.1} bits")].iter().any(|size| $output.contains(size)));
        })+
    };
}

#[test]
fn a_walk_in_three_dimensions() {
    let points = points([-400.0, 0.0, 2.0], [400.0, 90.0, 30.0], true);
    let run = analyze("--bits 8 --max-error 0.01", &file("x,y,z", "", &points));
    assert_suggests! { run.text(), &points, distance <= 0.01,
        #[quant(bits = [17, 13, 12], min = [-440.0, -5.0, -2.0], max = [440.0, 95.0, 34.0])]
        #[delta]
        position: [f32; 3],
        #[quant(bcc, bits = 41, min = [-440.0, -5.0, -2.0], max = [440.0, 95.0, 34.0])]
        #[delta]
        position: [f32; 3],
        #[delta(scale = 0.011)]
        position: [f32; 3],
    }
}

#[test]
fn scattered_points_too_far_out_for_f32() {
    let points = points([5e6, 6e6], [5e6 + 900.0, 6e6 + 40.0], false);
    let run = analyze("--bits 8 --max-error 0.001", &file("x,y", "", &points));
    assert_suggests! { run.text(), &points, distance <= 0.001,
        #[quant(bits = [20, 15], min = [4999950.0, 5999995.0], max = [5000950.0, 6000045.0])]
        position: [f64; 2],
        #[quant(hex, bits = 35, min = [4999950.0, 5999995.0], max = [5000950.0, 6000045.0])]
        position: [f64; 2],
        #[delta(scale = 0.0014)]
        position: [f64; 2],
    }
}

#[test]
fn numbers_with_exponents() {
    let points = points([-2e-6, 0.0], [3e-6, 1e-6], false);
    let run = analyze("--bits 8 --max-error 1e-9", &file("x,y", "", &points));
    assert_suggests! { run.text(), &points, distance <= 1e-9,
        #[quant(bits = [12, 10], min = [-2.3e-6, -5e-8], max = [3.3e-6, 1.05e-6])]
        position: [f32; 2],
        #[quant(hex, bits = 22, min = [-2.3e-6, -5e-8], max = [3.3e-6, 1.05e-6])]
        position: [f32; 2],
        #[delta(scale = 1.4e-9)]
        position: [f32; 2],
    }
}

#[test]
fn rotations() {
    let unit = |q: [f64; 4]| q.map(|component| component / distance(q, [0.0; 4]));
    let rotations: Vec<_> = points([-1.0; 4], [1.0; 4], false).into_iter().map(unit).collect();
    let file = file("x,y,qx,qy,qz,qw", "0,0,", &rotations);
    let run = analyze("--bits 8 --rotation-bits 29 --max-angle 0.5", &file);
    assert_suggests! { run.text(), &rotations, degrees <= 0.5,
        #[quant(rotation, bits = 26)]
        rotation: [f32; 4],
    }
}
