//! A changed leaf against its baseline.

use super::leaf::each_axis;
use super::{Codes, Form, Leaf, MAX_AXES, Wide, wide};
use crate::Cause;
use crate::bits::{ReadBits, WriteBits, mask, sign_extend, varint};

/// `#[delta]` on a leaf.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Delta {
    /// The width of each difference, from 2 to 64; a varint if `None`.
    pub bits: Option<u32>,
    /// In a stream, code the miss from the known velocity.
    pub linear: bool,
}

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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_change(&self, base: Codes, codes: Codes, out: &mut impl WriteBits) {
        let Some(delta) = self.delta else { return self.write(codes, out) };
        if let Form::Wide(wide) = &self.form {
            return write_wide(wide, delta, Wide::join(&base), Wide::join(&codes), out);
        }
        let first = self.first_coordinate();
        let turned = self.has_face() && base[0] != codes[0];
        let base = if turned { self.reface(base, codes[0]) } else { base };
        let mut differences = [0; MAX_AXES];
        each_axis!(i in self.arity() => differences[i] = self.domain(i).difference(base[i], codes[i]));

        let Some(bits) = delta.bits else {
            if self.has_face() {
                out.put(turned.into(), 1);
            }
            if turned {
                out.put((codes[0] - self.domain(0).min) as u64, self.domain(0).bits());
            }
            each_axis!(i in self.arity() => if i >= first {
                varint::write(varint::zigzag(differences[i]), out);
            });
            return;
        };
        let mut fits = !turned && differences[first] != escape(bits);
        each_axis!(i in self.arity() => fits &= sign_extend(differences[i] as u64, bits) == differences[i]);
        if fits {
            each_axis!(i in self.arity() => if i >= first {
                out.put(differences[i] as u64 & mask(bits), bits);
            });
        } else {
            out.put(escape(bits) as u64 & mask(bits), bits);
            self.write(codes, out);
        }
    }

    /// Reads a change from `base`, and checks the result.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn read_change(&self, base: Codes, input: &mut impl ReadBits) -> Result<Codes, Cause> {
        let Some(delta) = self.delta else { return self.read(input) };
        if let Form::Wide(wide) = &self.form {
            return read_wide(wide, delta, Wide::join(&base), input).map(Wide::split);
        }
        let first = self.first_coordinate();
        let mut codes = base;
        if delta.bits.is_none() && self.has_face() && take(input, 1)? == 1 {
            let faces = self.domain(0);
            let face = faces.min + take(input, faces.bits())? as i64;
            if !faces.contains(face) {
                return Err(Cause::InvalidCode);
            }
            codes = self.reface(base, face);
        }
        each_axis!(i in self.arity() => if i >= first {
            let difference = match delta.bits {
                None => varint::unzigzag(varint::read(input)?),
                Some(bits) => match sign_extend(take(input, bits)?, bits) {
                    difference if i == first && difference == escape(bits) => return self.read(input),
                    difference => difference,
                },
            };
            // No encoder goes the long way round.
            if self.domain(i).difference(0, difference) != difference {
                return Err(Cause::InvalidCode);
            }
            codes[i] = self.domain(i).add(codes[i], difference);
        });
        if self.contains(codes) { Ok(codes) } else { Err(Cause::InvalidCode) }
    }

    #[inline]
    const fn first_coordinate(&self) -> usize {
        self.has_face() as usize
    }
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
