//! Plain bits that can be read back at any position while they are written.

use pack_core::Cause;
use pack_core::bits::{WriteBits, mask};

/// The most bits that one unaligned word holds.
pub(super) const WORD_BITS: u32 = 56;

/// The [`WORD_BITS`] bits at `position`, with zeros past the end.
#[inline]
pub(super) fn word_at(bytes: &[u8], position: u64) -> u64 {
    let rest = bytes.get((position / 8) as usize..).unwrap_or_default();
    let word = match rest.first_chunk() {
        Some(word) => *word,
        None => std::array::from_fn(|i| rest.get(i).copied().unwrap_or(0)),
    };
    u64::from_le_bytes(word) >> (position % 8) & mask(WORD_BITS)
}

/// Bits that repeat every `distance` also repeat every so many whole bytes.
pub(super) fn period_in_bytes(distance: u64) -> u64 {
    distance >> distance.trailing_zeros().min(3)
}

pub(super) struct BitBuffer {
    /// Zero past the bits written. It grows as they do, since `max_len` is only the file's claim.
    bytes: Vec<u8>,
    len: u64,
    max_len: usize,
}

impl BitBuffer {
    /// Room for the largest leaf, which is written before the length is checked.
    const SPARE: usize = 64;

    pub fn new(max_len: usize) -> Self {
        Self { bytes: Vec::new(), len: 0, max_len }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn bit_len(&self) -> u64 {
        self.len
    }

    /// Fails unless there is room for `count` more bits.
    #[inline]
    pub fn check_room(&self, count: u64) -> Result<(), Cause> {
        let fits = self.len.saturating_add(count).div_ceil(8) <= self.max_len as u64;
        if fits { Ok(()) } else { Err(Cause::InvalidCode) }
    }

    /// Appends `count` bits, each equal to the one `distance` before it.
    pub fn repeat(&mut self, distance: u64, count: u64) -> Result<(), Cause> {
        if distance == 0 || distance > self.len {
            return Err(Cause::InvalidCode);
        }
        self.check_room(count)?;
        let (end, period) = (self.len + count, period_in_bytes(distance));
        self.repeat_words(
            distance,
            (self.len + 8 * period - distance).next_multiple_of(8).min(end),
        );
        let (mut done, whole) = ((self.len / 8) as usize, (end / 8) as usize);
        if done < whole {
            self.grow(whole);
            let source = done - period as usize;
            while done < whole {
                let step = (done - source).min(whole - done);
                self.bytes.copy_within(source..source + step, done);
                done += step;
            }
            self.len = 8 * whole as u64;
        }
        self.repeat_words(distance, end);
        Ok(())
    }

    /// The bytes, if there are as many as the file claimed.
    pub fn finish(mut self) -> Result<Vec<u8>, Cause> {
        if self.len.div_ceil(8) != self.max_len as u64 {
            return Err(Cause::InvalidCode);
        }
        self.bytes.truncate(self.max_len);
        Ok(self.bytes)
    }

    fn repeat_words(&mut self, distance: u64, end: u64) {
        while self.len < end {
            let step = (end - self.len).min(distance).min(WORD_BITS.into()) as u32;
            self.put(word_at(&self.bytes, self.len - distance) & mask(step), step);
        }
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        if len > self.bytes.len() {
            let doubled = self.bytes.len().saturating_mul(2);
            let len = doubled.min(self.max_len.saturating_add(Self::SPARE)).max(len);
            self.bytes.reserve_exact(len - self.bytes.len());
            self.bytes.resize(len, 0);
        }
    }
}

impl WriteBits for BitBuffer {
    #[inline]
    fn put(&mut self, value: u64, count: u32) {
        let start = (self.len / 8) as usize;
        let end = start + size_of::<u128>();
        if end > self.bytes.len() {
            self.grow(end);
        }
        let word = u128::from(self.bytes[start]) | u128::from(value) << (self.len % 8);
        self.bytes[start..end].copy_from_slice(&word.to_le_bytes());
        self.len += u64::from(count);
    }
}
