//! The model of a save's body, written once for both directions: an encoder's values are coded and
//! returned, and a decoder's are ignored.

use pack_core::__private::bits::varint::{unzigzag, zigzag};
use pack_core::__private::bits::{bits_for, mask};
use pack_core::__private::codec::{Domain, MAX_AXES};
use pack_core::__private::entropy::{Adaptive, Coder};
use pack_core::__private::walk::Graph;
use pack_core::dynamic::{Codes, Leaf, Length, NodeId};

use super::matcher::word_at;
use super::mixer::{GROUP_BITS, Mixer, Weights, hash};

/// Codes of up to this many bits are symbols, and wider ones are magnitudes.
const SYMBOL_BITS: u32 = 8;
/// Elements of a fixed size have no tokens once fewer than this many bits of them are left.
const MIN_TOKEN_BITS: u64 = 128;
/// Wider elements make too sparse a context.
const MAX_NEIGHBOUR_BITS: u64 = 16;

/// A node's channels. A leaf has one for each code instead.
const TAG_OR_LENGTH: usize = 0;
const BYTE: usize = 1;
const COUNT: usize = 2;
const DISTANCE: usize = 3;

/// What comes next in an array, collection or string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    /// One element, code by code.
    Element,
    /// Elements whose bits are those from `distance` bits earlier. If elements vary in size, each
    /// of these is `distance` bits long.
    Copy { count: u64, distance: u64 },
    /// Elements of a fixed size as their plain bits, which spares noise the model's time.
    Verbatim { count: u64 },
}

/// Whether a token comes before the next element, given the size of elements if it is fixed.
#[inline]
pub(super) fn has_token(element_bits: Option<u64>, done: u64, left: u64) -> bool {
    element_bits.map_or(done > 0, |bits| bits.saturating_mul(left) >= MIN_TOKEN_BITS)
}

/// One stream of numbers of a kind.
#[derive(Clone, Copy)]
struct ChannelState {
    previous: [u64; 2],
    /// Positive if differences have lately been shorter than the numbers themselves.
    trend: i32,
    /// For a symbol or a bit length, for the first bits of a magnitude, and for the rest.
    weights: [Weights; 3],
}

#[derive(Clone, Copy)]
struct NodeState {
    channels: [ChannelState; MAX_AXES],
    /// Whether a token is more than one element, after one that was not or was.
    in_bulk: [Adaptive; 2],
    was_bulk: bool,
    verbatim: Adaptive,
    far: u64,
}

pub(super) struct Symbols<C> {
    pub coder: C,
    mixer: Mixer,
    sites: Vec<NodeState>,
    /// The latest symbol or magnitude of any channel, and that channel.
    latest: (u64, u64),
}

impl<C: Coder> Symbols<C> {
    pub fn new(coder: C, graph: &Graph, plain_len: usize) -> Self {
        let site = NodeState {
            channels: [ChannelState { previous: [0; 2], trend: 0, weights: [Weights::NEW; 3] };
                MAX_AXES],
            in_bulk: [Adaptive::NEW; 2],
            was_bulk: false,
            verbatim: Adaptive::NEW,
            far: 0,
        };
        let sites = vec![site; graph.nodes().len()];
        Self { coder, mixer: Mixer::new(plain_len), sites, latest: (0, 0) }
    }

    pub fn leaf(&mut self, node: NodeId, leaf: &Leaf, mut codes: Codes) -> Codes {
        for (axis, code) in codes.iter_mut().enumerate().take(leaf.arity()) {
            *code = self.code(node, axis, leaf.domain(axis), *code);
        }
        codes
    }

    pub fn variant(&mut self, node: NodeId, count: usize, position: usize) -> usize {
        self.up_to(node, TAG_OR_LENGTH, count.saturating_sub(1) as u64, position as u64) as usize
    }

    pub fn length(&mut self, node: NodeId, length: Length, len: u64) -> u64 {
        self.up_to(node, TAG_OR_LENGTH, length.max.unwrap_or(u64::MAX), len)
    }

    pub fn byte(&mut self, node: NodeId, byte: u8) -> u8 {
        self.up_to(node, BYTE, u8::MAX.into(), byte.into()) as u8
    }

    /// Lets a small element be predicted from the one before it, and from the one that the latest
    /// far copy would give: in a grid, often its neighbour in the last row.
    #[inline]
    pub fn look_back(&mut self, node: NodeId, bits: Option<u64>, plain: &[u8], position: u64) {
        if let Some(element_bits @ ..=MAX_NEIGHBOUR_BITS) = bits {
            let far = self.sites[node].far.max(2 * element_bits);
            let [near, far] = [element_bits, far].map(|distance| {
                let at = position.checked_sub(distance);
                at.map_or(0, |at| word_at(plain, at) & mask(element_bits as u32))
            });
            self.latest = (near << MAX_NEIGHBOUR_BITS | far, 0);
        }
    }

    /// The distance of a node's latest copy from further back than one element.
    pub fn far(&self, node: NodeId) -> u64 {
        self.sites[node].far
    }

    pub fn token(&mut self, node: NodeId, element_bits: Option<u64>, token: Token) -> Token {
        let site = &mut self.sites[node];
        let in_bulk = &mut site.in_bulk[usize::from(site.was_bulk)];
        site.was_bulk = self.coder.adaptive(in_bulk, token != Token::Element);
        if !site.was_bulk {
            return Token::Element;
        }
        let (count, distance) = match token {
            Token::Copy { count, distance } => (count, distance),
            Token::Verbatim { count } => (count, 0),
            Token::Element => (0, 0),
        };
        let verbatim = self.coder.adaptive(&mut site.verbatim, distance == 0);
        if verbatim {
            return Token::Verbatim { count: self.up_to(node, COUNT, u64::MAX, count) };
        }
        let distance = self.up_to(node, DISTANCE, u64::MAX, distance);
        if element_bits.is_some_and(|bits| distance > bits) {
            self.sites[node].far = distance;
        }
        Token::Copy { count: self.up_to(node, COUNT, u64::MAX, count), distance }
    }

    fn up_to(&mut self, node: NodeId, channel: usize, max: u64, number: u64) -> u64 {
        self.code(node, channel, Domain { min: 0, span: max }, number as i64) as u64
    }

    /// A decoder's result may lie outside the domain.
    fn code(&mut self, node: NodeId, index: usize, domain: Domain, code: i64) -> i64 {
        let width = domain.bits();
        if width == 0 {
            return domain.min;
        }
        let id = hash(0, (node * MAX_AXES + index) as u64);
        let channel = &mut self.sites[node].channels[index];
        let [previous, earlier] = channel.previous;
        let by_difference = width > SYMBOL_BITS && channel.trend > 0;
        let seed = hash(id, by_difference.into());
        // In a list of scalars the latest number is the previous one, which a context has already.
        let other = if self.latest.1 == id { hash(previous, !earlier) } else { self.latest.0 };
        let contexts = [hash(seed, 0), hash(hash(seed, 1), previous), hash(hash(seed, 2), other)];
        let mut bits = Bits { coder: &mut self.coder, mixer: &mut self.mixer, seed, contexts };

        let signed = domain.min < 0 && domain.max() >= 0 && width > SYMBOL_BITS;
        let number =
            |code: i64| if signed { zigzag(code) } else { code.wrapping_sub(domain.min) as u64 };
        let difference = |code: i64| zigzag(domain.difference(previous as i64, code));
        let code = if by_difference {
            let coded = bits.magnitude(&mut channel.weights, difference(code), width);
            domain.add(previous as i64, unzigzag(coded))
        } else {
            let coded = match width {
                ..=SYMBOL_BITS => bits.symbol(&mut channel.weights[0], number(code), width),
                _ => bits.magnitude(&mut channel.weights, number(code), width),
            };
            if signed { unzigzag(coded) } else { domain.min.wrapping_add(coded as i64) }
        };

        let saved = bits_for(number(code)) as i32 - bits_for(difference(code)) as i32;
        channel.trend += 16 * (saved - 2) - (channel.trend >> 5);
        channel.previous = [code as u64, previous];
        self.latest = (code as u64, id);
        code
    }
}

/// Codes the bits of one number.
struct Bits<'a, C> {
    coder: &'a mut C,
    mixer: &'a mut Mixer,
    seed: u64,
    /// Each is combined with the number's bits so far.
    contexts: [u64; 3],
}

impl<C: Coder> Bits<'_, C> {
    fn symbol(&mut self, weights: &mut Weights, value: u64, width: u32) -> u64 {
        let (mut left, mut prefix) = (width, 1);
        while left > 0 {
            prefix = self.group(weights, 0, prefix, value, &mut left);
        }
        prefix & mask(width)
    }

    /// The number's bit length, then its bits below the leading one.
    fn magnitude(&mut self, weights: &mut [Weights; 3], value: u64, width: u32) -> u64 {
        // Zigzagging can make a number one bit wider than its domain.
        let length =
            self.symbol(&mut weights[0], bits_for(value).into(), bits_for(width as u64 + 1));
        let (mut left, mut prefix) = (length.clamp(1, 64) as u32 - 1, length.min(1));
        while left > 0 {
            let weights = &mut weights[if prefix == 1 { 1 } else { 2 }];
            prefix = self.group(weights, length, prefix, value, &mut left);
        }
        prefix
    }

    /// Codes the next few of the `left` low bits of `value`, and appends them to `prefix`.
    #[inline]
    fn group(
        &mut self,
        weights: &mut Weights,
        length: u64,
        prefix: u64,
        value: u64,
        left: &mut u32,
    ) -> u64 {
        let count = GROUP_BITS.min(*left);
        let place = length << 8 | u64::from(*left);
        let known = hash(hash(0, place), prefix);
        let [a, b, c] = self.contexts;
        let hashes = [hash(self.seed, place), hash(a, known), hash(b, known), hash(c, known)];
        *left -= count;
        prefix << count | self.mixer.code(self.coder, hashes, weights, value >> *left, count)
    }
}
