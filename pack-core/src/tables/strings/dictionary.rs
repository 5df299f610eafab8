//! Finds the strings that a column has had before.

use alloc::vec::Vec;

use crate::bits::load_partial;

/// A string of up to this length is its own key.
const SHORT: usize = 16;
/// Of a longer string, only this much and the end are hashed.
const MOST_HASHED: usize = 256;
/// Few of them are used, since a second probe is a mispredicted branch.
const LEAST_SLOTS: usize = 2048;
const MOST_SLOTS: usize = 1 << 17;
/// Strings that collide by design only cost bytes, not time.
const MOST_PROBES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    key: [u64; 2],
    pub len: usize,
    start: usize,
}

impl Entry {
    #[inline(always)]
    fn has(&self, key: [u64; 2], len: usize) -> bool {
        (self.key[0] ^ key[0]) | (self.key[1] ^ key[1]) | (self.len ^ len) as u64 == 0
    }
}

#[derive(Debug, Default)]
pub struct Dictionary {
    pub entries: Vec<Entry>,
    /// An entry's index plus one, or zero.
    slots: Vec<u16>,
}

/// What a search has learnt of a string that it did not find.
pub struct Vacancy {
    key: [u64; 2],
    slot: usize,
}

impl Dictionary {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.slots.clear();
        self.slots.resize(LEAST_SLOTS, 0);
    }

    /// The index of a short string that is in its first slot, as most are.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn find_quickly(&self, string: &[u8]) -> Option<u32> {
        if string.len() > SHORT {
            return None;
        }
        let (key, len) = (key_of(string), string.len());
        let index = usize::from(*self.slots.get(self.home(key, len))?).wrapping_sub(1);
        self.entries.get(index).filter(|entry| entry.has(key, len)).map(|_| index as u32)
    }

    /// The index of `string`. The entries' own bytes are among `stored`.
    #[inline(always)]
    pub fn find(&self, string: &[u8], stored: &[u8]) -> Result<u32, Vacancy> {
        let (key, len) = (key_of(string), string.len());
        let mut slot = self.home(key, len);
        for _ in 0..MOST_PROBES {
            let index = usize::from(self.slots[slot]).wrapping_sub(1);
            let Some(entry) = self.entries.get(index) else { break };
            if entry.has(key, len)
                && (len <= SHORT || are_equal(&stored[entry.start..][..len], string))
            {
                return Ok(index as u32);
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        Err(Vacancy { key, slot })
    }

    /// Adds a string that is stored from `start`, and returns its index.
    pub fn insert(&mut self, Vacancy { key, slot }: Vacancy, start: usize, len: usize) -> u32 {
        self.entries.push(Entry { key, len, start });
        self.slots[slot] = self.entries.len() as u16;
        if 16 * self.entries.len() > self.slots.len() && self.slots.len() < MOST_SLOTS {
            self.grow();
        }
        self.entries.len() as u32 - 1
    }

    #[cold]
    fn grow(&mut self) {
        let len = 4 * self.slots.len();
        self.slots.clear();
        self.slots.resize(len, 0);
        for (index, entry) in self.entries.iter().enumerate() {
            let home = self.home(entry.key, entry.len);
            let mut near = (home..home + MOST_PROBES).map(|slot| slot & (len - 1));
            let slot = near.find(|&slot| self.slots[slot] == 0).unwrap_or(home);
            self.slots[slot] = index as u16 + 1;
        }
    }

    #[inline(always)]
    fn home(&self, [a, b]: [u64; 2], len: usize) -> usize {
        (mix(a, b.wrapping_add(len as u64)) >> 32) as usize & (self.slots.len() - 1)
    }
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn chunk<const N: usize>(bytes: &[u8], start: usize) -> [u8; N] {
    bytes[start..start + N].try_into().expect("the range has the chunk's length")
}

/// Four overlapping chunks that cover a string of 16 to 64 bytes, with no branch on its length.
#[inline(always)]
fn quarters(string: &[u8]) -> [u128; 4] {
    let last = string.len() - 16;
    let at = |start: usize| u128::from_le_bytes(chunk(string, start.min(last)));
    [at(0), at(16), at(32), at(last)]
}

#[inline(always)]
fn key_of(string: &[u8]) -> [u64; 2] {
    let fold = |seed: u64, chunk: u128| mix(chunk as u64 ^ seed, (chunk >> 64) as u64);
    match string.len() {
        ..4 => [load_partial(string), 0],
        len @ 4..=SHORT => {
            let at = |start: usize| u64::from(u32::from_le_bytes(chunk(string, start)));
            let (last, step) = (len - 4, (len / 8 * 4).min(len - 4));
            [at(0) << 32 | at(step), at(last) << 32 | at(last - step)]
        }
        17..=64 => {
            let [a, b, c, d] = quarters(string);
            let half = |shift: u32| {
                let part = |quarter: u128, turn| ((quarter >> shift) as u64).rotate_left(turn);
                part(a, 0).wrapping_add(part(b, 13)) ^ part(c, 29).wrapping_add(part(d, 43))
            };
            [half(0), half(64)]
        }
        len => {
            let chunks = string[..len.min(MOST_HASHED)].as_chunks().0.iter();
            let start = chunks.fold(0, |seed, &chunk| fold(seed, u128::from_le_bytes(chunk)));
            [start, fold(0, u128::from_le_bytes(chunk(string, len - 16)))]
        }
    }
}

/// For two strings of one length, over 16.
#[inline(always)]
fn are_equal(a: &[u8], b: &[u8]) -> bool {
    if a.len() > 64 {
        return a == b;
    }
    let (a, b) = (quarters(a), quarters(b));
    (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3]) == 0
}
