//! Plain bits to a coded body.

use pack_core::__private::bits::ReadBits;
use pack_core::__private::entropy::RangeEncoder;
use pack_core::__private::walk::{Budget, Graph, Visitor};
use pack_core::dynamic::{Leaf, Length, Node, NodeId, Source, Variants};
use pack_core::{BitReader, Cause};

use super::matcher::Matcher;
use super::rate::Rate;
use super::symbols::{Symbols, Token, has_token};

/// About what a copy costs in coded bits, from a distance used lately and from a new one.
const RUN_COST: u64 = 32;
const FAR_COPY_COST: u64 = 40;
/// Noise is searched for a copy once in so many bits.
const SEARCH_STRIDE: u64 = 256;
/// Whether elements are noise is judged from this many of their bits in a row.
const PROBE_BITS: u64 = 1 << 16;
/// After a probe that saves under one part in this, as many probes' worth go verbatim.
const NOISE_RATIO: u64 = 64;

/// `None` if a reader with this budget could not walk the value. Elements go verbatim until the
/// body has `least_len` bytes.
pub(in crate::file::save) fn encode(
    graph: &Graph,
    plain: &[u8],
    least_len: usize,
    mut budget: Budget,
) -> Option<Vec<u8>> {
    let mut encoder = Encoder {
        graph,
        input: BitReader::new(plain),
        symbols: Symbols::new(RangeEncoder::growing(), graph, plain.len()),
        matcher: Matcher::new(plain),
        plain,
        least_len,
        open: Vec::new(),
        last_child_bits: 0,
        probe: Probe::default(),
        rate: Rate::NEW,
    };
    graph.visit(Graph::ROOT, &mut encoder, &mut budget).ok()?;
    Some(encoder.symbols.coder.into_bytes())
}

struct Encoder<'a> {
    graph: &'a Graph,
    input: BitReader<'a>,
    symbols: Symbols<RangeEncoder<Vec<u8>>>,
    matcher: Matcher<'a>,
    plain: &'a [u8],
    least_len: usize,
    /// Where each child that the walk is inside began.
    open: Vec<u64>,
    last_child_bits: u64,
    probe: Probe,
    rate: Rate,
}

/// Where the present stretch with no copy in it began, in plain bits and in coded bytes.
#[derive(Default)]
struct Probe {
    position: u64,
    coded: usize,
    /// The plain position up to which elements are taken for noise.
    noise_until: u64,
}

impl Encoder<'_> {
    fn token_of_fixed(&mut self, node: NodeId, bits: u64, left: u64) -> Token {
        let position = self.input.bit_position();
        if let Some(copy) = self.copy_at(node, position, bits, left) {
            return copy;
        }
        let noise = self.noise_ahead(position).div_ceil(bits).min(left);
        // Looking for a copy now and then is enough to find where the noise ends.
        let stride = SEARCH_STRIDE.div_ceil(bits);
        let end = (stride..noise).step_by(stride as usize).find(|&count| {
            self.copy_at(node, position + count * bits, bits, left - count).is_some()
        });
        match end.unwrap_or(noise) {
            0 => Token::Element,
            count => Token::Verbatim { count },
        }
    }

    fn copy_at(&mut self, node: NodeId, position: u64, bits: u64, left: u64) -> Option<Token> {
        let far = self.matcher.candidate(position);
        let common = |distance| self.matcher.common_bits(position, distance, bits * left);
        let [far_least, least] = [FAR_COPY_COST, RUN_COST].map(|cost| self.rate.plain_bits(cost));
        let choices = [(far, far_least), (self.symbols.far(node), least), (bits, least)];
        let (_, common, distance) = choices
            .map(|(distance, least)| (common(distance), distance, least))
            .into_iter()
            .filter(|&(common, _, least)| common >= least.max(bits))
            .map(|(common, distance, least)| (common - least, common, distance))
            .max_by_key(|&(gain, ..)| gain)?;
        Some(Token::Copy { count: common / bits, distance })
    }

    /// How many bits from here to take for noise.
    fn noise_ahead(&mut self, position: u64) -> u64 {
        let probed = position - self.probe.position;
        if probed >= PROBE_BITS {
            let coded = 8 * (self.symbols.coder.byte_len() - self.probe.coded) as u64;
            let noisy = coded > probed - probed / NOISE_RATIO;
            self.start_probe(if noisy { position + NOISE_RATIO * PROBE_BITS } else { 0 });
        }
        self.probe.noise_until.saturating_sub(position)
    }

    fn start_probe(&mut self, noise_until: u64) {
        let (position, coded) = (self.input.bit_position(), self.symbols.coder.byte_len());
        self.rate.pass_over(position, coded);
        self.probe = Probe { position, coded, noise_until };
    }

    /// No value's bits begin with another's, so bits that repeat an element are that element.
    fn token_of_varying(&mut self, node: NodeId, left: u64) -> Token {
        // A map's element is two children, and its keys never repeat.
        if matches!(self.graph[node], Node::Map { .. }) {
            return Token::Element;
        }
        let distance = self.last_child_bits;
        let limit = distance.saturating_mul(left).min(self.input.remaining_bits());
        match self.matcher.common_bits(self.input.bit_position(), distance, limit) {
            common if common < self.rate.plain_bits(RUN_COST).max(distance) => Token::Element,
            common => Token::Copy { count: common / distance, distance },
        }
    }

    fn verbatim(&mut self, mut count: u64) -> Result<(), Cause> {
        while count > 0 {
            let step = count.min(64) as u32;
            self.symbols.coder.encode_direct(self.input.take(step).ok_or(Cause::Truncated)?, step);
            count -= u64::from(step);
        }
        Ok(())
    }
}

impl Visitor for Encoder<'_> {
    fn leaf(&mut self, node: NodeId, leaf: &Leaf) -> Result<(), Cause> {
        self.symbols.leaf(node, leaf, leaf.read(&mut self.input)?);
        Ok(())
    }

    fn variant(&mut self, node: NodeId, variants: &Variants) -> Result<usize, Cause> {
        Ok(self.symbols.variant(node, variants.len(), variants.read(&mut self.input)?))
    }

    fn length(&mut self, node: NodeId, length: Length) -> Result<u64, Cause> {
        Ok(self.symbols.length(node, length, length.read(&mut self.input)?))
    }

    fn byte(&mut self, node: NodeId) -> Result<(), Cause> {
        self.symbols.byte(node, self.input.byte(node)?);
        Ok(())
    }

    fn bulk(&mut self, node: NodeId, done: u64, left: u64) -> Result<u64, Cause> {
        let bits = self.graph.element_bits(node);
        if bits == Some(0) {
            return Ok(left);
        }
        if !has_token(bits, done, left) {
            return Ok(0);
        }
        self.rate.count(self.input.bit_position(), self.symbols.coder.byte_len());
        let lacking = self.least_len.saturating_sub(self.symbols.coder.byte_len()) as u64;
        let token = match bits {
            Some(bits) if lacking > 0 => {
                Token::Verbatim { count: (8 * lacking).div_ceil(bits).min(left) }
            }
            None if lacking > 0 => Token::Element,
            Some(bits) => self.token_of_fixed(node, bits, left),
            None => self.token_of_varying(node, left),
        };
        match self.symbols.token(node, bits, token) {
            Token::Element => {
                self.symbols.look_back(node, bits, self.plain, self.input.bit_position());
                Ok(0)
            }
            Token::Copy { count, distance } => {
                self.input.skip(count * bits.unwrap_or(distance));
                self.start_probe(0);
                Ok(count)
            }
            Token::Verbatim { count } => {
                self.verbatim(count * bits.unwrap_or(0))?;
                self.start_probe(self.probe.noise_until);
                Ok(count)
            }
        }
    }

    fn enter(&mut self, _: NodeId, _: u64) -> Result<(), Cause> {
        self.open.push(self.input.bit_position());
        Ok(())
    }

    fn leave(&mut self, _: NodeId) -> Result<(), Cause> {
        self.last_child_bits = self.input.bit_position() - self.open.pop().unwrap_or(0);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::file::save::coded::Decoder;

    #[test]
    fn a_body_grows_to_the_length_that_its_limit_needs() {
        let graph = Graph::of::<Vec<Vec<u16>>>();
        let plain = pack_core::encode(&vec![vec![7u16; 300]; 100]).unwrap();
        for least_len in [0, 100, 5000] {
            let (body, mut budget) =
                (encode(&graph, &plain, least_len, Budget::UNLIMITED).unwrap(), Budget::UNLIMITED);
            assert!((least_len..least_len + 50).contains(&body.len()), "{}", body.len());
            let mut decoder = Decoder::new(&graph, &body, plain.len());
            graph.visit(Graph::ROOT, &mut decoder, &mut budget).unwrap();
            assert_eq!(decoder.finish().unwrap(), plain);
        }
    }
}
