//! The codecs as columns, at their narrowest and widest.

use fastrand::Rng;
use pack_core::{Cause, Columns, Pack};

use crate::search::Space;

macro_rules! body {
    ($test:ident: $direction:literal, $rotation:literal, $three:literal, $lattice:literal) => {
        #[test]
        fn $test() {
            #[derive(Clone, Copy, Debug, PartialEq, Pack, Columns)]
            struct Body {
                #[quant(direction, bits = $direction)]
                aim: [f32; 3],
                #[quant(rotation, bits = $rotation)]
                hips: [f32; 4],
                #[quant(smallest_three, bits = $three)]
                head: [f32; 4],
                #[quant(axis_angle, bits = $rotation)]
                hand: [f32; 4],
                #[quant(hex, bits = $lattice, min = -1, max = 1)]
                map: [f64; 2],
                #[quant(fcc, bits = $lattice, min = -1, max = 1)]
                from: [f64; 3],
                #[quant(bcc, bits = $lattice, min = -1, max = 1)]
                to: [f64; 3],
            }

            let rng = &mut Rng::with_seed(1);
            let mut columns = BodyColumns::with_capacity(100);
            let mut bodies = Vec::new();
            for _ in 0..100 {
                let body = Body {
                    aim: unit(rng),
                    hips: unit(rng),
                    head: unit(rng),
                    hand: unit(rng),
                    map: Space::Sphere.uniform(rng),
                    from: Space::Sphere.uniform(rng),
                    to: Space::Sphere.uniform(rng),
                };
                columns.push(&body).unwrap();
                bodies.push(body);
            }
            let refused = columns.push(&Body { hand: [0.0; 4], ..bodies[0] }).unwrap_err();
            assert_eq!((refused.cause(), columns.len()), (Cause::ZeroLength, 100));

            pack_core::snap(&mut bodies);
            assert!(columns.hips().eq(bodies.iter().map(|body| body.hips)));
            for (row, body) in bodies.iter().enumerate() {
                assert_eq!(&columns.get(row).unwrap().to_value(), body);
            }
        }
    };
}

fn unit<const N: usize>(rng: &mut Rng) -> [f32; N] {
    Space::Sphere.sample(rng, 0.01).map(|x| x as f32)
}

body!(the_narrowest_columns_hold_snapped_values: 6, 12, 11, 4);
body!(the_widest_columns_hold_snapped_values: 48, 62, 62, 64);
