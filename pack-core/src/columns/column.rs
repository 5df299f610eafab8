//! One field of every row.

use alloc::vec;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Range;

use super::field::{ColumnField, HasRows};
use super::staged::{SMALL, Staged, Word};
use crate::bits::{BitString, WriteBits, pieces, words_for};
use crate::coder::{Decoder, Encoder, Faults, Flow, stopped};
use crate::schema::Schema;
use crate::stream::{Input, Output};
use crate::types::Run;
use crate::{BitReader, BitWriter, Error, Limits, Result};

/// Stored values were admitted as they came in, so reading them back has no limit.
const UNLIMITED: Limits = Limits::new().max_allocation(usize::MAX).max_depth(u32::MAX);

const FICKLE: &str = "a `Convert` refused a value that it had accepted";

/// The values of the field `F`. Whether it has a fixed size is a constant, not a type, so there is
/// a place for each form, and one stays empty.
#[derive(Debug)]
pub struct Column<T, F> {
    pub(super) len: usize,
    /// The encodings of a field of fixed size, back to back. Each one decodes.
    pub(super) bits: BitString,
    /// Any other field, as it is.
    pub(super) values: Vec<T>,
    field: PhantomData<fn() -> F>,
}

impl<T, F: ColumnField<Value = T>> Column<T, F> {
    pub(super) const NEW: Self =
        Self { len: 0, bits: BitString::EMPTY, values: Vec::new(), field: PhantomData };
    pub(super) const ELEMENT: &'static Schema = F::Codec::SCHEMA;
    pub(super) const PACKED: bool = F::STEP.is_some() && Self::ELEMENT.fixed_bits().is_some();
    /// The bits that a row takes in `bits`.
    pub(super) const WIDTH: u64 = if Self::PACKED { Self::ELEMENT.min_bits } else { 0 };
    const IS_SMALL: bool = Self::PACKED && Self::WIDTH <= 64 * SMALL as u64;

    /// The value in a row that exists.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn get(&self, index: usize) -> T {
        if Self::PACKED {
            self.unpack(index, &mut None).expect(FICKLE)
        } else {
            Self::copy(&self.values[index])
        }
    }

    /// Replaces the value in a row that exists.
    #[inline]
    pub fn set(&mut self, index: usize, value: &T) -> Result<()> {
        let mut fault = None;
        let Ok(staged) = Self::stage_field(value, &mut fault) else { return Err(stopped(fault)) };
        self.commit(index, staged);
        Ok(())
    }

    #[inline]
    pub(super) fn copy(value: &T) -> T {
        F::Codec::duplicate(value, u32::MAX).expect(FICKLE)
    }

    #[inline]
    pub(super) fn offset(index: usize) -> u64 {
        index as u64 * Self::WIDTH
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn unpack(&self, index: usize, fault: &mut Option<Error>) -> Flow<T> {
        if Self::WIDTH <= 64 {
            Self::unpack_word(self.bits.get(Self::offset(index), Self::WIDTH as u32), fault)
        } else {
            F::Codec::decode(&mut input(self.bits.bytes(), Self::offset(index), fault))
        }
    }

    /// Out of a word of its own, every offset within the value is a constant.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unpack_word(word: u64, fault: &mut Option<Error>) -> Flow<T> {
        F::Codec::decode(&mut input(&word.to_le_bytes(), 0, fault))
    }

    /// Folds the values in `rows`. Eight rows fill whole bytes, so within such a group every
    /// offset is a constant.
    #[inline]
    pub(super) fn fold<B>(&self, rows: Range<usize>, init: B, mut f: impl FnMut(B, T) -> B) -> B {
        let (mut next, mut state, width) = (rows.start, init, Self::WIDTH as usize);
        if Self::PACKED && width <= 57 {
            let aligned = next.checked_next_multiple_of(8).map_or(rows.end, |at| at.min(rows.end));
            state = (next..aligned).fold(state, |state, index| f(state, self.get(index)));
            next = aligned;
            let mut bytes = &self.bits.bytes()[next / 8 * width..];
            while rows.end - next >= 8 && bytes.len() >= width + 8 {
                for at in (0..8).map(|row| row * width) {
                    let window =
                        bytes[at / 8..].first_chunk().expect("eight bytes follow the group");
                    let word = u64::from_le_bytes(*window) >> (at % 8);
                    state = f(state, Self::unpack_word(word, &mut None).expect(FICKLE));
                }
                (next, bytes) = (next + 8, &bytes[width..]);
            }
        }
        (next..rows.end).fold(state, |state, index| f(state, self.get(index)))
    }

    /// Fills `targets` from the rows that begin at `start`.
    #[inline]
    pub(super) fn unpack_into(&self, start: usize, targets: &mut [T]) {
        if Self::PACKED && !Self::ELEMENT.skips {
            let mut fault = None;
            let mut source = input(self.bits.bytes(), Self::offset(start), &mut fault);
            let run = Run::of(Self::ELEMENT);
            run.decode_into::<F::Codec, F::Codec, T, _>(targets, &mut source).expect(FICKLE);
        } else {
            targets.iter_mut().zip(start..).for_each(|(target, index)| *target = self.get(index));
        }
    }

    /// Checks a value, and names the field in the error.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn stage_field(value: &T, fault: &mut Option<Error>) -> Flow<Staged<T>> {
        match Self::stage(value, fault) {
            Ok(staged) => Ok(staged),
            Err(_) => Err(output(&mut [], fault).within(F::Columns::ROW, F::STEP.unwrap_or(0))),
        }
    }

    /// Refuses whatever encoding would, and whatever could not be read back.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn stage(value: &T, fault: &mut Option<Error>) -> Flow<Staged<T>> {
        if Self::IS_SMALL {
            let mut words = [[0; 8]; SMALL];
            Self::pack(value, words.as_flattened_mut(), fault)?;
            return Ok(Staged { words, value: None, present: true });
        }
        let mut counter = output(&mut [], fault);
        F::Codec::encode(value, &mut counter)?;
        let copy = counter.check(F::Codec::duplicate(value, Limits::DEFAULT_DEPTH))?;
        if Self::PACKED {
            Self::pack_large(&copy, fault)?;
        }
        Ok(Staged::whole(copy))
    }

    fn pack_large(value: &T, fault: &mut Option<Error>) -> Flow<Vec<Word>> {
        let mut words = vec![[0; 8]; words_for(Self::WIDTH)];
        Self::pack(value, words.as_flattened_mut(), fault)?;
        Ok(words)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pack(value: &T, bytes: &mut [u8], fault: &mut Option<Error>) -> Flow {
        let mut sink = output(bytes, fault);
        F::Codec::encode(value, &mut sink)?;
        sink.writer.finish().expect("the buffer holds the field's size");
        // Only a converter can refuse here; for other fields this compiles to nothing.
        F::Codec::decode(&mut input(bytes, 0, fault)).map(drop)
    }

    /// Writes a packed field's encoding by `put`, up to 64 bits at a time, from the bit `at`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn store(&mut self, at: u64, staged: Staged<T>, put: impl Fn(&mut BitString, u64, u64, u32)) {
        let large;
        let words = if Self::IS_SMALL {
            &staged.words[..]
        } else {
            let packed = staged.value.and_then(|value| Self::pack_large(&value, &mut None).ok());
            large = packed.expect(FICKLE);
            &large[..]
        };
        for (offset, count) in pieces(0..Self::WIDTH) {
            let bits = u64::from_le_bytes(words[(offset / 64) as usize]);
            put(&mut self.bits, at + offset, bits, count);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn append(&mut self, staged: Staged<T>) {
        self.make_room(1);
        if Self::PACKED {
            self.store(0, staged, |bits, _, value, count| bits.put(value, count));
        } else if let Some(value) = staged.value {
            self.values.push(value);
        }
        self.len += 1;
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn commit(&mut self, index: usize, staged: Staged<T>) {
        if Self::PACKED {
            if staged.present {
                self.store(Self::offset(index), staged, BitString::set);
            }
        } else if let Some(value) = staged.value {
            self.values[index] = value;
        } else {
            // A delta leaves the whole row as its receiver would decode it.
            F::Codec::snap(&mut self.values[index], Limits::DEFAULT_DEPTH);
        }
    }

    /// Grows by an eighth, where a `Vec` would double: columns are chosen to save memory.
    #[inline]
    pub(super) fn make_room(&mut self, rows: usize) {
        if Self::PACKED {
            let (len, more) = (self.bits.bit_len(), (rows as u64).saturating_mul(Self::WIDTH));
            if more > self.bits.capacity() - len {
                self.bits.reserve_total(len.saturating_add(more.max(len / 8 + 1)));
            }
        } else if rows > self.values.capacity() - self.values.len() {
            self.values.reserve_exact(rows.max(self.values.len() / 8 + 1));
        }
    }

    /// Takes away the rows from `start` on.
    pub(super) fn split_off(&mut self, start: usize) -> Self {
        let mut tail = Self { len: self.len - start, ..Self::NEW };
        self.bits.copy_to(Self::offset(start)..Self::offset(self.len), &mut tail.bits);
        if !Self::PACKED {
            tail.values = self.values.drain(start..).collect();
        }
        self.len = start;
        self.bits.truncate(Self::offset(start));
        tail
    }

    pub(super) fn append_all(&mut self, other: Self) {
        self.make_room(other.len);
        other.bits.copy_to(0..other.bits.bit_len(), &mut self.bits);
        self.values.extend(other.values);
        self.len += other.len;
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn input<'a, 'f>(bytes: &'a [u8], at: u64, fault: &'f mut Option<Error>) -> Input<'a, 'f> {
    let mut reader = BitReader::with_limits(bytes, UNLIMITED);
    reader.skip(at);
    Input { reader, fault }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn output<'a, 'f>(bytes: &'a mut [u8], fault: &'f mut Option<Error>) -> Output<'a, 'f> {
    Output::new(BitWriter::new(bytes), fault, Limits::DEFAULT_DEPTH)
}
