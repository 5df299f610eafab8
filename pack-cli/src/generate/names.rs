//! Identifiers from a schema's names. Those may be hostile, so only their letters and digits are kept.

use std::collections::{HashMap, HashSet};

use unicode_ident::{is_xid_continue, is_xid_start};

const MOST_CHARS: usize = 100;

/// `max_speed` and `Pair<u8>` become `MaxSpeed` and `PairU8`.
pub fn pascal(name: &str) -> String {
    // C# has no identifiers beyond the basic plane.
    let is_kept = |c: char| c.is_alphanumeric() && is_xid_continue(c) && c.len_utf16() == 1;
    let words = name.split(|c| !is_kept(c)).map(|word| recased(word, char::to_ascii_uppercase));
    let name: String = words.collect::<String>().chars().take(MOST_CHARS).collect();
    if name.starts_with(is_xid_start) { name } else { format!("Item{name}") }
}

pub fn camel(name: &str) -> String {
    recased(&pascal(name), char::to_ascii_lowercase)
}

fn recased(word: &str, case: fn(&char) -> char) -> String {
    let mut chars = word.chars();
    chars.next().iter().map(case).chain(chars).collect()
}

/// `game::Pair<alloc::string::String>` becomes `Pair<String>`.
pub fn without_modules(path: &str) -> String {
    let parts = path.split_inclusive(['<', '>', ',', ' ', '(', '[', '&']);
    parts.filter_map(|part| part.rsplit("::").next()).collect()
}

/// The identifiers that are taken in one place.
pub struct Scope {
    taken: HashSet<String>,
    /// The last number that each name has been given.
    numbers: HashMap<String, usize>,
}

impl Scope {
    pub fn new<'a>(reserved: impl IntoIterator<Item = &'a str>) -> Self {
        Self { taken: reserved.into_iter().map(String::from).collect(), numbers: HashMap::new() }
    }

    pub fn has(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// If it is taken, it gets `_`, or else `_2`, `_3` and so on. No other name has an underscore.
    pub fn claim(&mut self, name: String) -> String {
        let mut claimed = name.clone();
        while !self.taken.insert(claimed.clone()) {
            let number = self.numbers.entry(name.clone()).or_default();
            *number += 1;
            claimed = if *number == 1 { format!("{name}_") } else { format!("{name}_{number}") };
        }
        claimed
    }
}

/// A string literal of TypeScript, in ASCII.
pub fn literal(text: &str) -> String {
    let unit = |unit: u16| match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii_alphanumeric() || byte == b'_' => char::from(byte).into(),
        _ => format!("\\u{unit:04x}"),
    };
    format!("\"{}\"", text.encode_utf16().map(unit).collect::<String>())
}
