//! The steps of a list that the compiler can't put in lanes by itself. Each returns how many
//! words it has done, a multiple of eight. What they write to has 32 bytes to spare.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, i32x8, u8x16, u8x32, u32x8, u64x4};

use super::{DIFFERENCE_BIAS, Window};
use crate::bits::mask;
use crate::tables::lanes::kernel;
use crate::tables::narrow::gather;
use crate::tables::prefetch;

/// How far ahead the output is asked for.
const BYTES_AHEAD: usize = 1024;

pub fn write_whole(words: &[u32], window: Window, bytes: &mut [u8]) -> usize {
    let groups = words.as_chunks().0;
    kernel!(|simd| {
        let (whole, mut bytes) = (window.parts().0, &mut *bytes);
        let order = u8x32::load_array_ref(simd, &const { closing(4) }[whole]);
        for group in groups {
            prefetch(bytes.as_ptr().wrapping_add(BYTES_AHEAD));
            let numbers = (u32x8::load_array_ref(simd, group) - window.base) >> window.shift;
            let halves = numbers.to_bytes().swizzle_dyn_within_blocks(order);
            bytes = store_halves(halves, bytes, 4 * whole);
        }
        8 * groups.len()
    })
}

pub fn write_top(words: &[u32], window: Window, packed: &mut [u8]) -> usize {
    let runs = words.as_chunks::<8>().0.as_chunks().0;
    kernel!(|simd| {
        let ((whole, top), mut packed) = (window.parts(), &mut *packed);
        let order = u8x32::load_array_ref(simd, &const { closing(8) }[top as usize]);
        let shift = window.shift + 8 * whole as u32;
        // Flags are the commonest column, and one instruction gathers a bit of each lane.
        if top == 1 {
            let groups = runs.as_flattened();
            for (byte, group) in packed.iter_mut().zip(groups) {
                let bits = (u32x8::load_array_ref(simd, group) - window.base) << (31 - shift);
                *byte = bits.bitcast::<i32x8<_>>().simd_lt(0).to_bitmask() as u8;
            }
            return 8 * groups.len();
        }
        for [a, b, c, d] in runs {
            macro_rules! tops {
                ($group:ident) => {
                    (u32x8::load_array_ref(simd, $group) - window.base) >> shift
                };
            }
            prefetch(packed.as_ptr().wrapping_add(BYTES_AHEAD));
            let bytes = tops!(a).narrow(tops!(b)).narrow(tops!(c).narrow(tops!(d)));
            let groups = gather(u64x4::from_bytes(bytes), top).to_bytes();
            packed =
                store_halves(groups.swizzle_dyn_within_blocks(order), packed, 2 * top as usize);
        }
        32 * runs.len()
    })
}

/// It stops where it would load from past the end of `bytes` or `packed`.
pub fn read(bytes: &[u8], packed: &[u8], window: Window, words: &mut [u32]) -> usize {
    let groups = words.as_chunks_mut::<8>().0;
    kernel!(|simd| {
        let ((whole, top), mut bytes, mut packed) = (window.parts(), bytes, packed);
        let next_list = packed.as_ptr().wrapping_add(groups.len() * top as usize);
        let lanes = u32x8::load_array_ref(simd, &[0, 1, 2, 3, 4, 5, 6, 7]);
        let low_order = ((lanes & 3) * (0x0101_0101 * whole as u32) + 0x0302_0100).to_bytes();
        let starts = lanes * top;
        let (high_order, skips) = (((starts >> 3) * 0x0101 + 0x0100).to_bytes(), starts & 7);
        let (low_mask, high_mask) = (mask(8 * whole as u32) as u32, mask(top) as u32);
        for (index, group) in groups.iter_mut().enumerate() {
            prefetch(next_list.wrapping_add(index * window.width as usize));
            let mut numbers = u32x8::splat(simd, 0);
            if whole > 0 {
                let Some(next) = bytes.first_chunk::<32>() else { return 8 * index };
                let halves = u8x16::from_slice(simd, &next[..16])
                    .combine(u8x16::from_slice(simd, &next[4 * whole..][..16]));
                numbers = u32x8::from_bytes(halves.swizzle_dyn_within_blocks(low_order)) & low_mask;
                bytes = &bytes[8 * whole..];
            }
            if top > 0 {
                let Some(next) = packed.first_chunk() else { return 8 * index };
                let spread = u8x32::block_splat(u8x16::load_array_ref(simd, next))
                    .swizzle_dyn_within_blocks(high_order);
                numbers |= (u32x8::from_bytes(spread) >> skips & high_mask) << (8 * whole as u32);
                packed = &packed[top as usize..];
            }
            ((numbers << window.shift) + window.base).store_slice(group);
        }
        8 * groups.len()
    })
}

/// Sets a bit for each word that is outside the window.
pub fn mark_outliers(words: &[u32], window: Window, marks: &mut [u8]) -> usize {
    let groups = words.as_chunks().0;
    kernel!(|simd| {
        let reach = u32x8::splat(simd, window.reach());
        for (marks, group) in marks.iter_mut().zip(groups) {
            let distances = u32x8::load_array_ref(simd, group) - window.base;
            *marks = distances.simd_gt(reach).to_bitmask() as u8;
        }
        8 * groups.len()
    })
}

/// Turns differences into the words that follow `first`.
pub fn add_up(first: u32, differences: &mut [u32]) -> usize {
    let groups = differences.as_chunks_mut::<8>().0;
    kernel!(|simd| {
        let (zero, mut carry) = (u32x8::splat(simd, 0), u32x8::splat(simd, first));
        for group in groups.iter_mut() {
            let mut sums = u32x8::load_array_ref(simd, group) ^ DIFFERENCE_BIAS;
            sums += zero.slide_within_blocks::<3>(sums);
            sums += zero.slide_within_blocks::<2>(sums);
            let ends = sums.swizzle_dyn_within_blocks(u32x8::splat(simd, 0x0f0e_0d0c).to_bytes());
            (carry + sums + zero.slide::<4>(ends)).store_slice(group);
            carry += ends + ends.slide::<4>(ends);
        }
        8 * groups.len()
    })
}

/// Stores the first `len` bytes of each half, and returns what follows them.
#[cfg_attr(not(debug_assertions), inline(always))]
fn store_halves<S: Simd>(halves: u8x32<S>, bytes: &mut [u8], len: usize) -> &mut [u8] {
    let ((low, high), room) = (halves.split(), &mut bytes[..32]);
    low.store_slice(&mut room[..16]);
    high.store_slice(&mut room[len..][..16]);
    &mut bytes[2 * len..]
}

/// For each number of bytes that lanes of this size keep, the shuffle that closes the gaps.
const fn closing(lane: usize) -> [[u8; 32]; 8] {
    let (mut orders, mut index) = ([[0; 32]; 8], 32);
    while index < 8 * 32 {
        let (kept, at) = (index / 32, index % 16);
        orders[kept][index % 32] = ((at / kept * lane + at % kept) % 16) as u8;
        index += 1;
    }
    orders
}
