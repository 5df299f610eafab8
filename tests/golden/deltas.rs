//! Differences of leaves, and their escapes.

use std::num::NonZero;

use crate::declare::cases;
use crate::suite::{Suite, pin};

/// Not `f32::NAN`, whose bits are unspecified.
const NAN: f32 = f32::from_bits(0x7fc0_0000);

#[test]
fn differences() {
    let mut suite = Suite::default();
    cases! { suite.chain:
        Whole(f32) = [0.0, 0.0, -0.0, NAN, NAN, 1.5];
        #[quant(bits = 8, min = 0, max = 1)] WholeGrid([f32; 2]) =
            [[NAN, 0.0], [0.3, 0.3], [0.301, 0.3], [0.3, 0.6], [0.3, 2.0], [0.3, 3.0]];

        #[delta] U8(u8) = [0, 1, 0, 255, 0, 127, 255, 127];
        #[delta] I64(i64) = [0, -5, i64::MIN, i64::MAX, -1];
        #[delta] U128(u128) = [0, 1, 1 << 100, u128::MAX, u128::MAX >> 1];
        #[delta(bits = 64)] I128Bits(i128) = [0, -1, 1 << 62, i128::MIN, i128::MAX];
        #[delta] NonZeroI8(NonZero<i8>) = [1, -1, 127].map(|v| NonZero::new(v).unwrap());
        #[pack(range = 10..=109)] #[delta] Range(u8) = [0, 10, 109, 10, 73, 10, 74];
        #[pack(bits = 5)] #[delta] Bits(i8) = [-16, 15, 0, -16];
        #[pack(varint)] #[delta] Varint(u32) = [1000, 1001, u32::MAX, 0];
        #[delta(bits = 4)] Nibble(u16) = [100, 107, 100, 92, 100, 65535, 2];
        #[delta(bits = 2)] TwoBits([u8; 2]) = [[5, 5], [5, 3], [4, 4], [2, 4]];
        #[delta(bits = 8)] FullWidth(u8) = [0, 127, 255, 0];

        #[delta(scale = 0.1)] Scale(f32) = [NAN, 1.0, 1.04, 1.06, -2e8, 2e8, 0.0];
        #[delta(scale = 0.1)] ScaleOutOfRange(f32) = [1e30, 1.0];
        #[delta(scale = 0.001, predict = linear)] Predicted([f64; 2]) =
            [[0.0, 0.0], [0.001, 0.0], [1e12, -1e12], [-1e12, 1e12]];
        #[delta(scale = 0.1, bits = 8)] Position([f32; 3]) = [
            [0.0, NAN, 0.0], [0.0; 3], [12.7, -12.8, 0.1], [0.0, -12.8, 0.1], [-12.8, -12.8, 0.1],
            [-12.8, 0.0, 0.1], [900.0, 0.0, 0.1],
        ];
        #[quant(bits = 12, min = -500, max = 500)] #[delta]
        Grid(f32) = [0.0, 0.1, 1.0, -500.0, 600.0];
        #[quant(bits = 8, min = 0, max = 1, strict)] #[delta] Strict(f32) = [2.0, 0.5, 0.6];
        #[quant(bits = 8, min = 0, max = 360, wrap)] #[delta(bits = 4)] Heading(f32) =
            [f32::INFINITY, 355.0, 3.0, 715.0, 175.0];
        #[quant(step = 0.5, min = -10, max = 10)] #[delta] Step(f64) = [-10.0, 10.0, 0.0, -0.5];
        #[quant(bits = [4, 20], min = -1, max = 1, exact_zero)] #[delta(bits = 4)]
        PerAxis([f32; 2]) =
            [[-1.0, 0.0], [1.0, 0.00001], [0.0, 0.00001], [0.0, 0.5]];
        #[quant(axis)] #[delta] Stick([f32; 2]) = [[0.0, 1.0], [0.01, -1.0]];
        #[quant(half)] #[delta] Half(f32) = [0.0, -0.0, 1.0, 1.001, -65504.0, 65504.0];
        #[delta(scale = 0.1)] Optional(Option<f32>) = [None, Some(50.0), Some(50.1), None];
        #[delta] Long([u16; 6]) = [[0; 6], [0, 1, 0, 0, 0, 65535]];
    }
    pin!(suite, "deltas.jsonl");
}
