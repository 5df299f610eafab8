//! The scalar quantizers. A name that ends in `Fine` is an `f32` whose grid is worked out in f64.

use crate::declare::cases;
use crate::numbers::{Float, probes};
use crate::suite::{Suite, pin};

fn around<F: Float>(numbers: &[f64]) -> Vec<F> {
    numbers.iter().flat_map(|&number| F::around(number)).collect()
}

/// Half steps at 1, among the subnormals and at their end; the largest value; and beyond it.
fn halves<F: Float>() -> Vec<F> {
    let tiny = 1.0 / 16_777_216.0;
    around(&[
        0.0,
        1.0 + 0.5 / 1024.0,
        -1.0 - 1.5 / 1024.0,
        0.5 * tiny,
        -1023.5 * tiny,
        65520.0,
        -1e30,
    ])
}

fn grids(suite: &mut Suite) {
    cases! { suite.messages:
        #[quant(bits = 1, min = 0, max = 1)] Uniform1(f32) = probes(0.0, 1.0, 1);
        #[quant(bits = 8, min = -100, max = 100)] Uniform8(f32) = probes(-100.0, 100.0, 255);
        #[quant(bits = 12, min = 0.1, max = 0.7)] Uniform12(f32) = probes(0.1, 0.7, 4095);
        #[quant(bits = 17, min = -500, max = 500)] Uniform17(f32) = probes(-500.0, 500.0, 131_071);
        #[quant(bits = 18, min = -500, max = 500)] Uniform18(f32) = probes(-500.0, 500.0, 262_143);
        #[quant(bits = 19, min = -500, max = 500)]
        Uniform19Fine(f32) = probes(-500.0, 500.0, 524_287);
        #[quant(bits = 23, min = -0.0, max = 1)] Uniform23Fine(f32) = probes(0.0, 1.0, 8_388_607);
        #[quant(bits = 10, min = 10000, max = 10010)] FarFine(f32) = probes(1e4, 10_010.0, 1023);
        #[quant(bits = 8, min = -3e38, max = 3e38)] HugeFine(f32) = probes(-3e38, 3e38, 255);
        #[quant(bits = 8, min = 0, max = 1e-30)] TinyFine(f32) = probes(0.0, 1e-30, 255);
        #[quant(bits = 12, min = 0.1, max = 0.7)] Uniform12F64(f64) = probes(0.1, 0.7, 4095);
        #[quant(bits = 48, min = -1e6, max = 3e6)]
        Uniform48F64(f64) = probes(-1e6, 3e6, (1 << 48) - 1);

        #[quant(bits = 2, min = -1, max = 1, exact_zero)] Zero2(f32) = probes(-1.0, 1.0, 2);
        #[quant(bits = 11, min = -2.3, max = 2.3, exact_zero)]
        Zero11(f32) = probes(-2.3, 2.3, 2046);
        #[quant(bits = 22, min = -2.3, max = 2.3, exact_zero)]
        Zero22Fine(f32) = probes(-2.3, 2.3, 4_194_302);
        #[quant(bits = 33, min = -2.3, max = 2.3, exact_zero)]
        Zero33F64(f64) = probes(-2.3, 2.3, (1 << 33) - 2);

        #[quant(step = 0.25, min = -8, max = 16)] Quarters(f32) = probes(-8.0, 16.0, 96);
        #[quant(step = 0.1, min = 0.3, max = 9.9)] Tenths(f32) = probes(0.3, 9.9, 96);
        #[quant(step = 0.01, min = -4096, max = 4096)]
        HundredthsFine(f32) = probes(-4096.0, 4096.0, 819_200);
        #[quant(step = 0.001, min = -7e6, max = -1)]
        ThousandthsF64(f64) = probes(-7e6, -1.0, 6_999_999_000);

        #[quant(bits = 8, min = 0, max = 360, wrap)] Wrap8(f32) = probes(0.0, 360.0, 256);
        #[quant(bits = 12, min = -3.2, max = 3.2, wrap)] Wrap12(f32) = probes(-3.2, 3.2, 4096);
        #[quant(bits = 21, min = -3.2, max = 3.2, wrap)]
        Wrap21Fine(f32) = probes(-3.2, 3.2, 1 << 21);
        #[quant(bits = 40, min = 10, max = 370, wrap)]
        Wrap40F64(f64) = probes(10.0, 370.0, 1 << 40);
        #[quant(bits = 10, min = 0.1, max = 6.4, wrap)]
        Turns(f32) = around(&[12.8, -12.8, 1e9, -3e38]);
        #[quant(bits = 10, min = 0.1, max = 6.4, wrap)] TurnsF64(f64) = around(&[12.8, -1e300]);

        #[quant(bits = 7, min = -1, max = 3)] Infinite(f32) = [f32::NEG_INFINITY, f32::INFINITY];
        #[quant(bits = 7, min = -1, max = 3, strict)] Strict(f32) = [-1.0, 0.5, 3.0];
        #[quant(bits = [13, 14, 20], min = [-4096, -6000, 0], max = [4096, 6000, 2048])]
        PerAxis([f32; 3]) = [[0.0; 3], [-4096.0, 6000.0, 17.01], [1e4, -1e4, 2047.999]];
        #[quant(step = [0.5, 0.01], min = [-10, 0], max = [10, 1])]
        StepPerAxis([f64; 2]) = [[0.25, 0.005], [-9.75, 0.995]];
    }
}

/// Each `Under` and `Over` pair has the bound of one width between its two errors.
fn max_errors(suite: &mut Suite) {
    cases! { suite.messages:
        #[quant(max_error = 0.1221, min = -500, max = 500)] ErrorUnder(f32) = [1.0];
        #[quant(max_error = 0.1223, min = -500, max = 500)] ErrorOver(f32) = [1.0];
        #[quant(max_error = 0.0005, min = -500, max = 500)] ErrorFine(f32) = [1.0];
        #[quant(max_error = 1e-9, min = -500, max = 500)] ErrorF64(f64) = [1.0];
        #[quant(max_error = 0.703125, min = 0, max = 360, wrap)] ErrorWrapUnder(f32) = [100.0];
        #[quant(max_error = 0.7032, min = 0, max = 360, wrap)] ErrorWrapOver(f32) = [100.0];
        #[quant(max_error = 0.001, min = -1, max = 1, exact_zero)] ErrorZero(f32) = [0.3];
        #[quant(max_error = [0.5, 0.01], min = 0, max = 100)] ErrorPerAxis([f32; 2]) = [[33.3; 2]];
        #[quant(bits = 12, max_error = 1, min = 0, max = 100)] ErrorChecked(f32) = [33.3];
    }
}

fn others(suite: &mut Suite) {
    cases! { suite.messages:
        #[quant(axis)] Axis(f32) = probes(-1.0, 1.0, 254);
        #[quant(axis)] AxisF64(f64) = probes(-1.0, 1.0, 254);
        #[quant(half)] Half(f32) = halves();
        #[quant(half)] HalfF64(f64) = halves();
        #[quant(half)] HalfVector([f32; 4]) = [[-0.0, 0.1, f32::INFINITY, -65504.0]];
        #[delta(scale = 0.1)] Scale(f32) = around(&[0.0, 0.25, -0.35, 1234.55, 2e8]);
        #[delta(scale = 0.5)] ScaleEnds(f32) = [0.25, 0.75, -1_073_741_760.0, 1_073_741_760.0];
        #[delta(scale = 0.001)] ScaleF64(f64) = around(&[0.0005, -6_371_000.002_5, 1e12]);
        #[delta(scale = 1e36)] ScaleHuge(f32) = [1.5e36, -1.7e38];
    }
}

#[test]
fn scalar_quantizers() {
    let mut suite = Suite::default();
    grids(&mut suite);
    max_errors(&mut suite);
    others(&mut suite);
    pin!(suite, "quantizers.jsonl");
}
