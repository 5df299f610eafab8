//! A model as bytes.

use alloc::{boxed::Box, vec::Vec};

use super::Model;
use super::channels::{Channel, Channels};
use super::histogram::{Bin, Histogram, Slope};
use super::tree::{MAX_DEPTH, Reference, Tree};
use crate::bits::{ReadBits, WriteBits, bits_for, varint};
use crate::entropy::Probability;
use crate::schema::Schema;
use crate::{BitReader, BitWriter, Error, Result};

const VERSION: u8 = 1;
const SLOPES: [Slope; 3] = [Slope::Flat, Slope::Falling, Slope::Rising];

/// The converter of a model.
pub enum Stored {}

/// The format's version, the type's fingerprint, and the trees.
pub type Packed = (u8, u64, Vec<u8>);

impl Model {
    pub(super) fn pack(&self) -> Packed {
        (VERSION, self.fingerprint, write(&self.trees, &self.channels))
    }

    pub(super) fn unpack(
        packed: &Packed,
        fingerprint: u64,
        schema: &'static Schema,
    ) -> Result<Self> {
        if packed.0 != VERSION {
            return Err(Error::custom("the model has an unknown format version"));
        }
        if packed.1 != fingerprint {
            return Err(Error::custom(
                "the model was trained for another type: the fingerprints differ; train it again",
            ));
        }
        let channels = Channels::of(schema);
        let trees = read(&packed.2, &channels).ok_or(Error::custom("the model is malformed"))?;
        Ok(Self { fingerprint, channels, trees })
    }
}

pub(super) fn write(trees: &[Tree], channels: &Channels) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut out = BitWriter::growing(&mut bytes);
    for (tree, &channel) in trees.iter().zip(&channels.all) {
        if channel.domain.span > 0 {
            let trained = *tree != Tree::untrained(channel);
            out.put(trained.into(), 1);
            if trained {
                write_tree(tree, channel_bits(channels), &mut out);
            }
        }
    }
    out.finish().expect("a Vec has room");
    bytes
}

fn channel_bits(channels: &Channels) -> u32 {
    bits_for(channels.all.len().saturating_sub(1) as u64)
}

fn write_tree(tree: &Tree, channel_bits: u32, out: &mut BitWriter<'_>) {
    let (kind, channel) = match *tree {
        Tree::Code { reference: Reference::None, .. } => (0, None),
        Tree::Code { reference: Reference::Same(channel), .. } => (1, Some(channel)),
        Tree::Code { reference: Reference::Opposite(channel), .. } => (2, Some(channel)),
        Tree::Ask { channel, .. } => (3, Some(channel)),
    };
    out.put(kind, 2);
    channel.into_iter().for_each(|channel| out.put(channel as u64, channel_bits));
    match tree {
        Tree::Ask { threshold, branches, .. } => {
            varint::write(varint::zigzag(*threshold), out);
            branches.iter().for_each(|branch| write_tree(branch, channel_bits, out));
        }
        Tree::Code { histogram: Histogram(bins), .. } => {
            varint::write(bins.len() as u64 - 1, out);
            for (i, bin) in bins.iter().enumerate() {
                if i > 0 {
                    varint::write(bin.first - bins[i - 1].first - 1, out);
                    out.put(bin.above.get().into(), 16);
                }
                out.put(bin.slope as u64, 2);
            }
        }
    }
}

fn read(bytes: &[u8], channels: &Channels) -> Option<Box<[Tree]>> {
    let mut reader = Reader { input: BitReader::new(bytes), channels };
    let trees = channels.all.iter().map(|&channel| {
        let trained = channel.domain.span > 0 && reader.input.take(1)? == 1;
        if trained { reader.tree(channel, MAX_DEPTH) } else { Some(Tree::untrained(channel)) }
    });
    trees.collect::<Option<_>>().filter(|_| reader.input.finish().is_ok())
}

struct Reader<'a> {
    input: BitReader<'a>,
    channels: &'a Channels,
}

impl Reader<'_> {
    fn tree(&mut self, of: Channel, depth: u32) -> Option<Tree> {
        let reference = match self.input.take(2)? {
            0 => Reference::None,
            1 => Reference::Same(self.channel()?),
            2 => Reference::Opposite(self.channel()?),
            _ => {
                let (channel, threshold) = (self.channel()?, varint::unzigzag(self.number()?));
                let depth = depth.checked_sub(1)?;
                let branches = Box::new([self.tree(of, depth)?, self.tree(of, depth)?]);
                return Some(Tree::Ask { channel, threshold, branches });
            }
        };
        Some(Tree::Code { reference, histogram: self.histogram(reference.span(of.domain))? })
    }

    fn histogram(&mut self, span: u64) -> Option<Histogram> {
        let more = self.number()?;
        let mut bins = Vec::new();
        let mut bin = Bin::new(0, span, self.slope()?);
        for _ in 0..more {
            let last = bin.first.checked_add(self.number()?).filter(|&last| last < span)?;
            bins.push(Bin { last, ..bin });
            let above = Probability::new(self.input.take(16).filter(|&parts| parts > 0)? as u16);
            bin = Bin { above, ..Bin::new(last + 1, span, self.slope()?) };
        }
        bins.push(bin);
        Some(Histogram(bins.into()))
    }

    fn slope(&mut self) -> Option<Slope> {
        SLOPES.get(self.input.take(2)? as usize).copied()
    }

    fn channel(&mut self) -> Option<usize> {
        let channel = self.input.take(channel_bits(self.channels))? as usize;
        (channel < self.channels.all.len()).then_some(channel)
    }

    fn number(&mut self) -> Option<u64> {
        varint::read(&mut self.input).ok()
    }
}
