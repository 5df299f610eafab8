//! Leaves that lose nothing.

use std::num::NonZero;

use crate::declare::cases;
use crate::suite::{Suite, pin};

#[test]
fn integers_and_exact_floats() {
    let mut suite = Suite::default();
    cases! { suite.messages:
        Bool(bool) = [false, true];
        Char(char) = ['\0', 'é', '\u{d7ff}', '\u{e000}', char::MAX];
        U8(u8) = [0, 0xa5, u8::MAX];
        U16(u16) = [0x1234, u16::MAX];
        U32(u32) = [0x1234_5678, u32::MAX];
        U64(u64) = [0x0123_4567_89ab_cdef, u64::MAX];
        U128(u128) = [1, 1 << 64 | 2, u128::MAX];
        I8(i8) = [i8::MIN, -1, i8::MAX];
        I16(i16) = [i16::MIN, -2, i16::MAX];
        I32(i32) = [i32::MIN, -3, i32::MAX];
        I64(i64) = [i64::MIN, -4, i64::MAX];
        I128(i128) = [i128::MIN, -5, i128::MAX];
        Usize(usize) = [0, 0xffff_ffff];
        Isize(isize) = [-0x8000_0000, 0x7fff_ffff];
        NonZeroU8(NonZero<u8>) = [NonZero::<u8>::MIN, NonZero::<u8>::MAX];
        NonZeroI128(NonZero<i128>) = [NonZero::<i128>::MIN, NonZero::<i128>::MAX];

        #[pack(bits = 1)] Bits1(u8) = [0, 1];
        #[pack(bits = 10)] Bits10(u16) = [0, 5, 1023];
        #[pack(bits = 57)] Bits57(u64) = [1, (1 << 57) - 1];
        #[pack(bits = 100)] Bits100(u128) = [1 << 63, 1 << 64, (1 << 100) - 1];
        #[pack(bits = 1)] Signed1(i8) = [-1, 0];
        #[pack(bits = 13)] Signed13(i32) = [-4096, -1, 0, 4095];
        #[pack(bits = 65)] Signed65(i128) = [-(1 << 64), -1, (1 << 64) - 1];
        #[pack(bits = 5)] NonZero5(NonZero<i16>) = [-16, -1, 15].map(|v| NonZero::new(v).unwrap());

        #[pack(range = 7..=7)] Constant(u8) = [7];
        #[pack(range = 1..=99)] Range(u8) = [1, 50, 99];
        #[pack(range = -100..=27)] SignedRange(i8) = [-100, 0, 27];
        #[pack(range = 18446744073709551610..=18446744073709551615)]
        HighRange(u64) = [u64::MAX - 5, u64::MAX];
        #[pack(range = -5..=1180591620717411303424)] WideRange(i128) = [-5, 0, 1 << 70];

        #[pack(varint)] VarU8(u8) = [0, 1, 2, 3, 4, 31, 32, 255];
        #[pack(varint)]
        VarU64(u64) = [8191, 8192, (1 << 29) - 1, 1 << 29, 1 << 60, 1 << 61, u64::MAX];
        #[pack(varint)] VarU128(u128) = [0, 1 << 64, 1 << 124, 1 << 125, u128::MAX];
        #[pack(varint)] VarI16(i16) = [0, -1, 1, -2, i16::MIN, i16::MAX];
        #[pack(varint)] VarI64(i64) = [i64::MIN, i64::MAX];
        #[pack(varint)] VarI128(i128) = [-1, i128::MIN, i128::MAX];

        Flags([bool; 4]) = [[true, false, true, true]];
        #[pack(bits = 21)] Cell([i32; 3]) = [[-1_048_576, 1, 1_048_575]];
        #[pack(varint)] Counts([u32; 2]) = [[0, u32::MAX]];
        WidePair([u128; 2]) = [[1, u128::MAX]];

        F32(f32) = [
            0.0, -0.0, 0.1, f32::MIN, f32::INFINITY, f32::from_bits(1), f32::from_bits(0xffc0_1234),
        ];
        F64(f64) = [-0.0, 0.1, f64::MAX, f64::from_bits(1), f64::from_bits(0x7ff0_0000_0000_0001)];
    }
    pin!(suite, "integers.jsonl");
}
