//! Which keys each attribute has.

use Takes::{Nothing, Optional, Value};

use super::codecs::NAMED_CODECS;

#[derive(Clone, Copy)]
pub enum Takes {
    Nothing,
    /// A value like this one.
    Value(&'static str),
    Optional,
}

/// An attribute, and what it stands on.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Field,
    Quant,
    Delta,
    Variant,
    Type,
}

impl Place {
    const ALL: [Self; 5] = [Self::Field, Self::Quant, Self::Delta, Self::Variant, Self::Type];

    pub fn attribute(self) -> &'static str {
        match self {
            Self::Quant => "quant",
            Self::Delta => "delta",
            Self::Field | Self::Variant | Self::Type => "pack",
        }
    }

    pub fn example(self) -> &'static str {
        self.listed_keys()[0].0
    }

    fn describe(self) -> &'static str {
        match self {
            Self::Field => "#[pack] on a field",
            Self::Quant => "#[quant]",
            Self::Delta => "#[delta]",
            Self::Variant => "#[pack] on a variant",
            Self::Type => "#[pack] on a type",
        }
    }

    fn keys(self) -> impl Iterator<Item = (&'static str, Takes)> + Clone {
        let listed = self.listed_keys();
        let codecs = NAMED_CODECS
            .iter()
            .map(|codec| codec.key)
            .filter(move |codec| self == Self::Quant && listed.iter().all(|(key, _)| key != codec));
        listed.iter().copied().chain(codecs.map(|key| (key, Nothing)))
    }

    /// All but the flags that name a codec.
    fn listed_keys(self) -> &'static [(&'static str, Takes)] {
        match self {
            Self::Field => &[
                ("bits", Value("10")),
                ("range", Value("0..=100")),
                ("varint", Nothing),
                ("max_len", Value("31")),
                ("skip", Nothing),
                ("default", Optional),
                ("with", Value("MyConverter")),
                ("serde", Nothing),
                ("offset", Value("16")),
                ("recursive", Nothing),
                ("rename", Value("\"old_name\"")),
                ("moved", Optional),
                ("owner_only", Nothing),
                ("discrete", Nothing),
                ("teleport", Nothing),
                ("velocity", Value("speed")),
            ],
            Self::Quant => &[
                ("bits", Value("12")),
                ("min", Value("-500")),
                ("max", Value("500")),
                ("step", Value("0.01")),
                ("max_error", Value("0.01")),
                ("strict", Nothing),
            ],
            Self::Delta => {
                &[("scale", Value("0.01")), ("bits", Value("8")), ("predict", Value("linear"))]
            }
            Self::Variant => {
                &[("tag", Value("3")), ("weight", Value("10")), ("rename", Value("\"OldName\""))]
            }
            Self::Type => &[
                ("max_bits", Value("256")),
                ("bits", Value("64")),
                ("tag_bits", Value("4")),
                ("crate", Value("my_pack")),
                ("bound", Value("\"T: Pack\"")),
            ],
        }
    }

    /// The key, or a message that points to what was probably meant.
    pub fn look_up(self, word: &str) -> Result<(&'static str, Takes), String> {
        let find = |place: Self| place.keys().find(|(key, _)| *key == word);
        if let Some(found) = find(self) {
            return Ok(found);
        }
        let here = self.describe();
        if let Some(home) = Self::ALL.into_iter().find(|place| find(*place).is_some()) {
            return Err(format!(
                "`{word}` is not a key of {here}; it belongs in {}",
                home.describe()
            ));
        }
        let keys = self.keys().map(|(key, _)| key);
        let nearest = keys
            .clone()
            .map(|key| (edit_distance(word, key), key))
            .min_by_key(|(distance, _)| *distance);
        let meant = match nearest {
            Some((distance, key)) if distance <= (word.len() / 3).max(1) => Some(key),
            _ => keys
                .clone()
                .filter(|key| word.starts_with(key) || key.starts_with(word))
                .max_by_key(|key| key.len()),
        };
        Err(match meant {
            Some(key) => format!("unknown key `{word}` in {here}; did you mean `{key}`?"),
            None => format!(
                "unknown key `{word}` in {here}; the keys are {}",
                keys.collect::<Vec<_>>().join(", ")
            ),
        })
    }
}

/// Insertions, deletions, substitutions and swaps of neighbours, ignoring case.
fn edit_distance(a: &str, b: &str) -> usize {
    let (a, b) = (a.to_ascii_lowercase().into_bytes(), b.as_bytes());
    let mut table = vec![vec![0; b.len() + 1]; a.len() + 1];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            table[i][j] = if i == 0 || j == 0 {
                i + j
            } else {
                let swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
                let diagonal = if swapped { table[i - 2][j - 2] + 1 } else { usize::MAX };
                let substituted = table[i - 1][j - 1] + usize::from(a[i - 1] != b[j - 1]);
                (table[i - 1][j].min(table[i][j - 1]) + 1).min(substituted).min(diagonal)
            };
        }
    }
    table[a.len()][b.len()]
}
