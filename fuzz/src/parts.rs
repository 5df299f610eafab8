//! An input as a selector byte and a list of byte strings.
//!
//! They are set apart by a marker, not by lengths, so that a mutation can grow or shrink one.

const MARKER: &[u8; 4] = b"\xfe|\xfd|";

pub fn join(selector: u8, parts: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let parts: Vec<_> = parts.iter().map(AsRef::as_ref).collect();
    [vec![selector], parts.join(&MARKER[..])].concat()
}

pub fn split(input: &[u8]) -> (u8, Parts<'_>) {
    let (selector, rest) = first_byte(input);
    (selector, Parts(Some(rest)))
}

/// The first byte, or 0 if there is none, and the rest.
pub fn first_byte(bytes: &[u8]) -> (u8, &[u8]) {
    bytes.split_first().map_or((0, bytes), |(&first, rest)| (first, rest))
}

/// A little-endian number from up to eight bytes.
pub fn number(bytes: &[u8]) -> u64 {
    bytes.iter().take(8).rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

pub struct Parts<'a>(Option<&'a [u8]>);

impl<'a> Parts<'a> {
    /// The next parts. Those that are missing are empty.
    pub fn several<const N: usize>(&mut self) -> [&'a [u8]; N] {
        [(); N].map(|()| self.next().unwrap_or_default())
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let rest = self.0.take()?;
        let Some(end) = memchr::memmem::find(rest, MARKER) else { return Some(rest) };
        self.0 = Some(&rest[end + MARKER.len()..]);
        Some(&rest[..end])
    }
}
