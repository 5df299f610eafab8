//! A changed leaf against its baseline.

use super::axes::each_axis;
use super::specialized::{Any, LeafCoder};
use super::{Codes, Delta, Form, Leaf, MAX_AXES, Wide, wide};
use crate::Cause;
use crate::bits::varint::Lookahead;
use crate::bits::{BitReader, ReadBits, WriteBits, mask, sign_extend, varint};

#[doc(hidden)]
impl Leaf {
    /// The most bits that [`write_change`](Self::write_change) takes.
    pub const fn max_change_bits(&self) -> u32 {
        let whole = self.bits().1;
        let Some(delta) = self.delta else { return whole };
        let differences = match (delta.bits, &self.form) {
            (Some(bits), Form::Wide(_)) => bits + whole,
            (None, Form::Wide(wide)) => varint::cost(wide.width()),
            (Some(bits), _) => {
                let all = bits * (self.arity() - self.first_coordinate()) as u32;
                if all > bits + whole { all } else { bits + whole }
            }
            (None, _) => {
                let mut sum = 0;
                each_axis!(i in self.arity() => sum += match self.domain(i).bits() {
                    face if i < self.first_coordinate() => 1 + face,
                    width => varint::cost(width),
                });
                sum
            }
        };
        if differences > whole { differences } else { whole }
    }

    /// Writes `codes` as a change from `base`.
    #[inline]
    pub fn write_change(&self, base: Codes, codes: Codes, out: &mut impl WriteBits) {
        match self.delta {
            Some(delta) => write_change::<Any>(self, delta, base, codes, out),
            None => self.write(codes, out),
        }
    }

    #[inline]
    const fn first_coordinate(&self) -> usize {
        self.has_face() as usize
    }
}

/// Writes the differences of `codes` from `base`.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub(crate) fn write_change<K: LeafCoder>(
    leaf: &Leaf,
    delta: Delta,
    base: Codes,
    codes: Codes,
    out: &mut impl WriteBits,
) {
    if K::IS_ANY
        && let Form::Wide(wide) = &leaf.form
    {
        return write_wide(wide, delta, Wide::join(&base), Wide::join(&codes), out);
    }
    let has_face = K::HAS_FACES && leaf.has_face();
    let (first, turned) = (usize::from(has_face), has_face && base[0] != codes[0]);
    let base = if K::HAS_FACES && turned { leaf.reface(base, codes[0]) } else { base };
    let mut differences = [0; MAX_AXES];
    each_axis!(i in K::arity(leaf) => differences[i] = K::domain(leaf, i).difference(base[i], codes[i]));

    let Some(bits) = delta.bits else {
        if K::HAS_FACES && has_face {
            let faces = K::domain(leaf, 0);
            let (face, count) = if turned {
                (((codes[0] - faces.min) << 1 | 1) as u64, faces.bits())
            } else {
                (0, 0)
            };
            out.put(face, 1 + count);
        }
        // Differences are small as a rule, and then all their codes fit in one word.
        let (mut word, mut count, mut all) = (0, 0, 0);
        each_axis!(i in K::arity(leaf) => if i >= first {
            let number = varint::zigzag(differences[i]);
            let (code, cost) = varint::short_code(number);
            (word, count, all) = (word | code.wrapping_shl(count), count + cost, all | number);
        });
        if count <= 64 && all <= mask(varint::SHORT) {
            return out.put(word, count);
        }
        return write_varints(differences, first, K::arity(leaf), out);
    };
    let mut fits = !turned & (differences[first] != escape(bits));
    each_axis!(i in K::arity(leaf) => fits &= sign_extend(differences[i] as u64, bits) == differences[i]);
    if !fits {
        out.put(escape(bits) as u64 & mask(bits), bits);
        return K::write(leaf, codes, out);
    }
    let (mut word, mut count) = (0, 0);
    each_axis!(i in K::arity(leaf) => if i >= first {
        if count + bits > 64 {
            out.put(word, count);
            (word, count) = (0, 0);
        }
        (word, count) = (word | (differences[i] as u64 & mask(bits)) << count, count + bits);
    });
    out.put(word, count);
}

#[inline(never)]
fn write_varints(differences: Codes, first: usize, arity: usize, out: &mut impl WriteBits) {
    for &difference in &differences[first..arity] {
        varint::write(varint::zigzag(difference), out);
    }
}

/// Reads a change from `base`, and checks the result.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
pub(crate) fn read_change<K: LeafCoder>(
    leaf: &Leaf,
    delta: Delta,
    base: Codes,
    input: &mut impl ReadBits,
) -> Result<Codes, Cause> {
    if !K::IS_ANY {
        let (codes, bits, usual) = peek_usual_change::<K>(leaf, delta, base, input);
        if usual && K::contains(leaf, codes) && input.advance(bits) {
            return Ok(codes);
        }
    }
    let (bytes, position) = input.unread();
    match peek_any_change(leaf, delta, base, bytes, position) {
        Ok((codes, bits)) if input.advance(bits) => Ok(codes),
        Ok(_) => Err(Cause::Truncated),
        Err(cause) => Err(cause),
    }
}

/// The codes ahead and their size, with no branch, and whether they came from short differences on
/// the baseline's own face. If not, they mean nothing.
#[cfg_attr(not(any(debug_assertions, pack_compact)), inline(always))]
fn peek_usual_change<K: LeafCoder>(
    leaf: &Leaf,
    delta: Delta,
    mut codes: Codes,
    input: &impl ReadBits,
) -> (Codes, u32, bool) {
    let first = usize::from(K::HAS_FACES && leaf.has_face());
    let (mut ahead, mut usual) = (Lookahead::default(), true);
    if first == 1 && delta.bits.is_none() {
        (usual, ahead.offset) = (input.peek_at(0) & 1 == 0, 1);
    }
    each_axis!(i in K::arity(leaf) => if i >= first {
        let difference = match delta.bits {
            None => {
                let number = ahead.next(input);
                usual &= number <= mask(varint::SHORT);
                varint::unzigzag(number)
            }
            Some(bits) => {
                let difference = sign_extend(input.field_at(ahead.offset, bits), bits);
                usual &= i > first || difference != escape(bits);
                ahead.offset += bits;
                difference
            }
        };
        let domain = K::domain(leaf, i);
        usual &= domain.difference(0, difference) == difference;
        codes[i] = domain.add(codes[i], difference);
    });
    (codes, ahead.offset, usual)
}

/// The codes at the bit `position` of `bytes`, and their size.
fn peek_any_change(
    leaf: &Leaf,
    delta: Delta,
    base: Codes,
    bytes: &[u8],
    position: u64,
) -> Result<(Codes, u32), Cause> {
    let mut input = BitReader::at(bytes, position);
    let codes = match &leaf.form {
        Form::Wide(wide) => Wide::split(read_wide(wide, delta, Wide::join(&base), &mut input)?),
        _ => read_differences(leaf, delta, base, &mut input)?,
    };
    Ok((codes, (input.bit_position() - position) as u32))
}

fn read_differences(
    leaf: &Leaf,
    delta: Delta,
    mut codes: Codes,
    input: &mut BitReader<'_>,
) -> Result<Codes, Cause> {
    if delta.bits.is_none() && leaf.has_face() && take(input, 1)? == 1 {
        let faces = leaf.domain(0);
        let face = faces.min + take(input, faces.bits())? as i64;
        if !faces.contains(face) {
            return Err(Cause::InvalidCode);
        }
        codes = leaf.reface(codes, face);
    }
    let first = leaf.first_coordinate();
    for (i, code) in codes.iter_mut().enumerate().take(leaf.arity()).skip(first) {
        let difference = match delta.bits {
            None => varint::unzigzag(varint::read(input)?),
            Some(bits) => match sign_extend(take(input, bits)?, bits) {
                difference if i == first && difference == escape(bits) => return leaf.read(input),
                difference => difference,
            },
        };
        // No encoder goes the long way round.
        if leaf.domain(i).difference(0, difference) != difference {
            return Err(Cause::InvalidCode);
        }
        *code = leaf.domain(i).add(*code, difference);
    }
    if leaf.contains(codes) { Ok(codes) } else { Err(Cause::InvalidCode) }
}

/// The one difference that stands for "the whole value follows".
#[inline]
const fn escape(bits: u32) -> i64 {
    -1 << (bits - 1)
}

#[inline]
fn take(input: &mut impl ReadBits, bits: u32) -> Result<u64, Cause> {
    input.take(bits).ok_or(Cause::Truncated)
}

fn write_wide(wide: &Wide, delta: Delta, base: i128, value: i128, out: &mut impl WriteBits) {
    let difference = wide.difference(base, value);
    match delta.bits {
        None => wide::write_signed(difference, out),
        Some(bits) if difference.unsigned_abs() < 1 << (bits - 1) => {
            out.put(difference as u64 & mask(bits), bits);
        }
        Some(bits) => {
            out.put(escape(bits) as u64 & mask(bits), bits);
            wide.write(value, out);
        }
    }
}

fn read_wide(
    wide: &Wide,
    delta: Delta,
    base: i128,
    input: &mut impl ReadBits,
) -> Result<i128, Cause> {
    let difference = match delta.bits {
        None => wide::read_signed(input)?,
        Some(bits) => match sign_extend(take(input, bits)?, bits) {
            difference if difference == escape(bits) => return wide.read(input),
            difference => difference.into(),
        },
    };
    let value = wide.add(base, difference);
    let valid = wide.difference(0, difference) == difference && wide.contains(value);
    if valid { Ok(value) } else { Err(Cause::InvalidCode) }
}
