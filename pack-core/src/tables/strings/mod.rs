//! A column of strings, or of lists of bytes. Their bytes lie end to end, apart from the blocks.

mod dictionary;
mod reader;
mod writer;

pub use reader::StringReader;
pub use writer::StringWriter;

/// What a string's word means in a block.
mod mode {
    /// The length of the next string among the bytes.
    pub const LENGTHS: u8 = 0;
    /// An entry of the dictionary, to which the block first adds some.
    pub const ENTRIES: u8 = 1;
    /// The same, after the dictionary has been emptied.
    pub const FRESH_ENTRIES: u8 = 2;
}

const MOST_ENTRIES: usize = u16::MAX as usize;
