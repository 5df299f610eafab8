//! The `column` workload: f32 to 12 bits and back.

use bitpacking::{BitPacker, BitPacker8x};
use contest::contender::{Codec, Contender, Message, room};
use contest::ours::PackMany;
use contest::quantizer::{Uniform, widened};
use pack_core::Pack;

const BITS: u8 = 12;
const GRID: Uniform = Uniform::new(BITS as u32, -500.0, 500.0);
const BLOCK: usize = BitPacker8x::BLOCK_LEN;
const BLOCK_BYTES: usize = BLOCK * BITS as usize / 8;

#[derive(Clone, Default, Pack)]
pub struct Column(#[quant(bits = 12, min = -500, max = 500)] Vec<f32>);

impl Column {
    pub fn sample(count: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(3);
        Self((0..count).map(|_| GRID.sample(&mut random)).collect())
    }
}

impl Message for Column {
    fn matches(&self, decoded: &Self) -> bool {
        self.0.len() == decoded.0.len()
            && self.0.iter().zip(&decoded.0).all(|(&value, &near)| GRID.allows(value, near))
    }

    fn faulty() -> Vec<Self> {
        vec![Self([vec![0.0; BLOCK - 1], vec![f32::NAN]].concat())]
    }
}

impl Codec<Column> for PackMany {
    fn encode(&mut self, column: &Column) -> Option<&[u8]> {
        self.encode_within(column, size_of_val(&column.0[..]))
    }

    fn decode(&mut self, bytes: &[u8], target: &mut Column) -> Option<()> {
        pack_core::decode_into(target, bytes).ok()
    }
}

/// Quantizes a block at a time, so that the codes stay in the nearest cache. Whole blocks only.
/// If `LAZY`, it clamps a block only once that turns out to be needed, as pack does.
struct Bitpacking<const LAZY: bool> {
    packer: BitPacker8x,
    codes: Block,
    bytes: Vec<u8>,
}

#[repr(align(64))]
struct Block([u32; BLOCK]);

impl<const LAZY: bool> Bitpacking<LAZY> {
    fn new() -> Self {
        Self { packer: BitPacker8x::new(), codes: Block([0; BLOCK]), bytes: vec![] }
    }
}

impl<const LAZY: bool> Codec<Column> for Bitpacking<LAZY> {
    fn encode(&mut self, column: &Column) -> Option<&[u8]> {
        let (blocks, _) = column.0.as_chunks::<BLOCK>();
        let bytes = room(&mut self.bytes, blocks.len() * BLOCK_BYTES);
        let faulty = widened(
            #[inline(always)]
            || {
                let mut faulty = 0;
                for (values, slot) in blocks.iter().zip(bytes.chunks_exact_mut(BLOCK_BYTES)) {
                    let mut all = 0;
                    if LAZY {
                        for (code, &value) in self.codes.0.iter_mut().zip(values) {
                            *code = GRID.unclamped_code(value);
                            all |= *code;
                        }
                    }
                    if !LAZY || all >> BITS != 0 {
                        for (code, &value) in self.codes.0.iter_mut().zip(values) {
                            faulty |= if value.is_nan() { u32::MAX } else { 0 };
                            *code = GRID.code(value);
                        }
                    }
                    self.packer.compress(&self.codes.0, slot, BITS);
                }
                faulty != 0
            },
        );
        (!faulty).then_some(bytes)
    }

    fn decode(&mut self, bytes: &[u8], target: &mut Column) -> Option<()> {
        target.0.resize(bytes.len() / BLOCK_BYTES * BLOCK, 0.0);
        let (blocks, _) = target.0.as_chunks_mut::<BLOCK>();
        widened(
            #[inline(always)]
            || {
                for (values, slot) in blocks.iter_mut().zip(bytes.chunks_exact(BLOCK_BYTES)) {
                    self.packer.decompress(slot, &mut self.codes.0, BITS);
                    for (value, &code) in values.iter_mut().zip(&self.codes.0) {
                        *value = GRID.value(code);
                    }
                }
            },
        );
        bytes.len().is_multiple_of(BLOCK_BYTES).then_some(())
    }
}

pub fn contenders(column: &[Column; 1]) -> Vec<Contender<'_>> {
    vec![
        Contender::new("pack", column, PackMany::default()),
        Contender::memcpy(&column[0].0, column[0].0.len()),
        Contender::new("bitpacking q", column, Bitpacking::<false>::new()),
        Contender::new("bitpacking q, lazy clamp", column, Bitpacking::<true>::new()),
    ]
}
