//! Reads back the values that `notation` writes. Its integers are too wide for JSON libraries.

use std::iter::Peekable;
use std::str::Chars;

pub enum Json {
    /// A string, the digits of a number, or `true`.
    Text(String),
    /// A list, or an object's one name and value.
    List(Vec<Json>),
}

impl Json {
    pub fn parse(text: &str) -> Self {
        Self::next(&mut text.chars().peekable())
    }

    pub fn text(&self) -> &str {
        let Self::Text(text) = self else { panic!("a list is no text") };
        text
    }

    pub fn items(&self) -> &[Self] {
        let Self::List(items) = self else { panic!("a text is no list") };
        items
    }

    fn next(input: &mut Peekable<Chars<'_>>) -> Self {
        if input.next_if(|&c| c == '[' || c == '{').is_some() {
            let mut items = Vec::new();
            while input.next_if(|&c| c == ']' || c == '}').is_none() {
                input.next_if(|&c| c == ',' || c == ':');
                items.push(Self::next(input));
            }
            return Self::List(items);
        }
        if input.next_if_eq(&'"').is_none() {
            let digits = std::iter::from_fn(|| input.next_if(|&c| c == '-' || c.is_alphanumeric()));
            return Self::Text(digits.collect());
        }
        let unescaped = std::iter::from_fn(|| match input.next()? {
            '"' => None,
            '\\' if input.next_if_eq(&'u').is_some() => {
                let digits: String = input.by_ref().take(4).collect();
                char::from_u32(u32::from_str_radix(&digits, 16).ok()?)
            }
            '\\' => input.next(),
            plain => Some(plain),
        });
        Self::Text(unescaped.collect())
    }
}
