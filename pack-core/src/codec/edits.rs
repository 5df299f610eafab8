//! How a change to an array, a sequence, a set or a map says which elements it is about.

use super::Length;
use crate::Cause;
use crate::bits::{ReadBits, WriteBits, varint};

/// The size of each operation on a set or map.
pub(crate) const OPERATION_BITS: u32 = 2;

/// The operations on a set or map.
#[cfg(feature = "alloc")]
pub(crate) mod operation {
    pub const END: u64 = 0;
    pub const REMOVE: u64 = 1;
    pub const INSERT: u64 = 2;
    pub const CHANGE: u64 = 3;
}

/// A change to a sequence: any of its first elements change in place, and then some are removed or
/// inserted. The rest, its tail, is kept.
#[derive(Clone, Copy)]
pub(crate) struct Splice {
    /// The number of elements that may change in place.
    pub head: usize,
    pub removed: usize,
    pub inserted: u64,
}

impl Splice {
    /// Writes the splice from `old` elements to `new` ones that keeps the longest tail after the
    /// unchanged start. `same` compares an old element with a new one, by their indices.
    #[inline]
    pub fn write(
        length: Length,
        [old, new]: [usize; 2],
        same: impl Fn(usize, usize) -> bool,
        out: &mut impl WriteBits,
    ) -> Result<Self, Cause> {
        length.check(new as u64)?;
        out.put((old != new).into(), 1);
        let (shared, mut tail) = (old.min(new), 0);
        if old != new {
            let start = (0..shared).take_while(|&index| same(index, index)).count();
            tail = (1..=shared - start).take_while(|back| same(old - back, new - back)).count();
            length.write(new as u64, out)?;
            varint::write(tail as u64, out);
        }
        Ok(Self { head: shared - tail, removed: old - shared, inserted: (new - shared) as u64 })
    }

    /// Reads a splice of `old` elements.
    #[inline]
    pub fn read(length: Length, old: usize, input: &mut impl ReadBits) -> Result<Self, Cause> {
        if input.take(1).ok_or(Cause::Truncated)? == 0 {
            length.check(old as u64)?;
            return Ok(Self { head: old, removed: 0, inserted: 0 });
        }
        let new = length.read(input)?;
        let shared = new.min(old as u64);
        match shared.checked_sub(varint::read(input)?) {
            Some(head) if new != old as u64 => Ok(Self {
                head: head as usize,
                removed: old - shared as usize,
                inserted: new - shared,
            }),
            _ => Err(Cause::WrongBaseline),
        }
    }
}

/// A place in a list of changed elements. Each follows its distance from the last, and a zero ends
/// the list.
#[derive(Default)]
pub(crate) struct ChangeList {
    /// The first element that the list has not passed.
    pub next: usize,
}

impl ChangeList {
    /// The number that announces this element.
    #[inline]
    pub fn distance(&self, index: usize) -> u64 {
        (index + 1 - self.next) as u64
    }

    #[inline]
    pub fn write(&mut self, index: usize, out: &mut impl WriteBits) {
        varint::write(self.distance(index), out);
        self.next = index + 1;
    }

    #[inline]
    pub fn write_end(self, out: &mut impl WriteBits) {
        varint::write(0, out);
    }

    /// The index of the next changed element among `len`, or `None` at the list's end.
    #[inline]
    pub fn read(&mut self, len: usize, input: &mut impl ReadBits) -> Result<Option<usize>, Cause> {
        match varint::read(input)? {
            0 => Ok(None),
            distance if distance <= (len - self.next) as u64 => {
                self.next += distance as usize;
                Ok(Some(self.next - 1))
            }
            _ => Err(Cause::WrongBaseline),
        }
    }
}
