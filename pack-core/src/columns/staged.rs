//! A field's value on its way into a column.

/// Little-endian, so that words are also the bytes of an encoding.
pub(super) type Word = [u8; 8];

/// A value up to this many words is staged as bits.
pub(super) const SMALL: usize = 4;

/// A value that has passed every check, so that storing it can't fail. It owns no memory unless
/// `T` does, which lets it stay in registers.
#[derive(Debug)]
pub struct Staged<T> {
    /// The encoding of a small packed field.
    pub(super) words: [Word; SMALL],
    /// Any other field.
    pub(super) value: Option<T>,
    /// False if a delta leaves the field out.
    pub(super) present: bool,
}

impl<T> Staged<T> {
    pub(super) const UNCHANGED: Self = Self { words: [[0; 8]; SMALL], value: None, present: false };

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn whole(value: T) -> Self {
        Self { words: [[0; 8]; SMALL], value: Some(value), present: true }
    }
}
