//! The bits that name each variant of an enum.

use super::{Schema, Variant};
use crate::Cause;
use crate::bits::{ReadBits, WriteBits, bits_for, mask};

/// The longest tag, so that a reader can always see a whole one at once.
pub(crate) const MAX_TAG_BITS: u32 = 56;

/// How an enum's tags were chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tagging {
    /// Each variant's tag is its position, and all are as long.
    Position,
    /// By `tag`; all are as long.
    Explicit,
    /// A Huffman code of the `weight`s.
    Weighted,
}

/// A variant as it is declared.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct VariantSpec {
    pub name: &'static str,
    /// Its tag or weight, as the enum's [`Tagging`] says.
    pub number: i128,
    pub fields: &'static Schema,
}

/// Gives each variant its tag. Mistakes are left for the checks to report, one by one.
pub const fn assign_tags<const N: usize>(
    specs: &[VariantSpec],
    tagging: Tagging,
    tag_bits: Option<i128>,
) -> [Variant; N] {
    let mut variants = [Variant { name: "", tag: 0, tag_bits: 0, fields: &Schema::UNIT }; N];
    let mut largest = 0;
    let mut i = 0;
    while i < N {
        let number =
            if matches!(tagging, Tagging::Position) { i as u64 } else { specs[i].number as u64 };
        let tag = number & mask(MAX_TAG_BITS);
        variants[i] = Variant { name: specs[i].name, tag, tag_bits: 0, fields: specs[i].fields };
        largest |= tag;
        i += 1;
    }
    if matches!(tagging, Tagging::Weighted) {
        huffman(&mut variants);
        return variants;
    }
    let bits = match tag_bits {
        Some(bits) if bits >= 0 && bits <= MAX_TAG_BITS as i128 => bits as u32,
        _ => bits_for(largest),
    };
    while i > 0 {
        i -= 1;
        variants[i].tag_bits = bits;
    }
    variants
}

/// Turns the weights in `tag` into a canonical Huffman code.
const fn huffman<const N: usize>(variants: &mut [Variant; N]) {
    // A tree is named after its first variant, and its weight is kept there.
    let mut tree_of = [0; N];
    let mut i = 0;
    while i < N {
        tree_of[i] = i;
        i += 1;
    }
    while let Some(a) = lightest(variants, &tree_of, N)
        && let Some(b) = lightest(variants, &tree_of, a)
    {
        let joined = if a < b { a } else { b };
        variants[joined].tag = variants[a].tag.saturating_add(variants[b].tag);
        let mut i = 0;
        while i < N {
            if tree_of[i] == a || tree_of[i] == b {
                tree_of[i] = joined;
                variants[i].tag_bits += 1;
            }
            i += 1;
        }
    }

    let (mut code, mut bits): (u64, u32) = (0, 0);
    while bits <= MAX_TAG_BITS {
        let mut i = 0;
        while i < N {
            if variants[i].tag_bits == bits {
                // The code's first bit is written first, so it goes lowest.
                variants[i].tag = code.reverse_bits().unbounded_shr(64 - bits);
                code += 1;
            }
            i += 1;
        }
        code <<= 1;
        bits += 1;
    }
}

/// The first of the lightest trees other than `except`.
const fn lightest(variants: &[Variant], tree_of: &[usize], except: usize) -> Option<usize> {
    let mut best: Option<usize> = None;
    let mut i = 0;
    while i < variants.len() {
        let lighter = match best {
            Some(best) => variants[i].tag < variants[best].tag,
            None => true,
        };
        if tree_of[i] == i && i != except && lighter {
            best = Some(i);
        }
        i += 1;
    }
    best
}

impl Tagging {
    /// Writes the tag of the variant at `position`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write(self, variants: &[Variant], position: usize, out: &mut impl WriteBits) {
        // Where the tag or its length is known without a lookup, the optimizer can use that.
        match self {
            Self::Position => out.put(position as u64, variants[0].tag_bits),
            Self::Explicit => out.put(variants[position].tag, variants[0].tag_bits),
            Self::Weighted => {
                out.put_up_to(variants[position].tag, variants[position].tag_bits, MAX_TAG_BITS)
            }
        }
    }

    /// Reads a tag, and returns its variant's position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read(self, variants: &[Variant], input: &mut impl ReadBits) -> Result<usize, Cause> {
        let Some(first) = variants.first() else { return Err(Cause::UnknownVariant { tag: 0 }) };
        if self == Self::Weighted {
            // A Huffman code is complete, so some tag always matches.
            let bits = input.peek();
            let found = find(variants, |v| bits & mask(v.tag_bits) == v.tag).unwrap_or(0);
            input.take(variants[found].tag_bits).ok_or(Cause::Truncated)?;
            return Ok(found);
        }
        let tag = input.take(first.tag_bits).ok_or(Cause::Truncated)?;
        let found = match self {
            Self::Position => (tag < variants.len() as u64).then_some(tag as usize),
            _ => find(variants, |variant| variant.tag == tag),
        };
        found.ok_or(Cause::UnknownVariant { tag })
    }
}

/// The position of the one variant that matches. Among a few, trying all beats a branch on each.
#[cfg_attr(not(debug_assertions), inline(always))]
fn find(variants: &[Variant], matches: impl Fn(&Variant) -> bool) -> Option<usize> {
    if variants.len() > 8 {
        return variants.iter().position(matches);
    }
    let numbered = variants.iter().zip(1..);
    numbered
        .fold(0usize, |found, (variant, number)| found | (usize::from(matches(variant)) * number))
        .checked_sub(1)
}
