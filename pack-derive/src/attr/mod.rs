//! Reads attributes into keys and values. Values stay tokens: they are const expressions for the
//! compiler to evaluate.

pub mod codecs;
mod keys;

use proc_macro2::{Span, TokenStream, TokenTree};
use syn::spanned::Spanned;
use syn::{Attribute, Meta};

pub use keys::Place;
use keys::Takes;

use crate::errors::Errors;
use crate::tokens::{is_punct, open_fragments, split_commas};

pub struct Entry {
    pub key: &'static str,
    pub span: Span,
    /// Empty for a flag.
    pub value: TokenStream,
}

/// The keys of all the attributes of one name on one item.
#[derive(Default)]
pub struct Keys {
    /// That of the attribute's name; `None` if there is no such attribute.
    pub span: Option<Span>,
    pub entries: Vec<Entry>,
}

impl Keys {
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.key == key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Those of `keys` that are present, in the order written.
    pub fn among<'a>(&'a self, keys: &'a [&str]) -> impl Iterator<Item = &'a Entry> {
        self.entries.iter().filter(|entry| keys.contains(&entry.key))
    }

    pub fn read(attributes: &[Attribute], place: Place, errors: &mut Errors) -> Self {
        let mut keys = Self::default();
        let name = place.attribute();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(name)) {
            keys.span.get_or_insert(attribute.path().span());
            match &attribute.meta {
                Meta::Path(_) => {}
                Meta::List(list) => {
                    let is_type = |piece: &[TokenTree]| {
                        piece.first().is_some_and(|key| key.to_string() == "with")
                    };
                    for piece in split_commas(open_fragments(list.tokens.clone()), is_type) {
                        keys.add(&piece, place, attribute.path().span(), errors);
                    }
                }
                Meta::NameValue(_) => {
                    errors.add(
                        attribute.path().span(),
                        format!("write the keys in parentheses: #[{name}(…)]"),
                    );
                }
            }
        }
        keys
    }

    fn add(&mut self, piece: &[TokenTree], place: Place, attribute: Span, errors: &mut Errors) {
        let [TokenTree::Ident(word), rest @ ..] = piece else {
            let span = piece.first().map_or(attribute, TokenTree::span);
            return errors.add(span, format!("expected a key, such as `{}`", place.example()));
        };
        let span = word.span();
        let (key, takes) = match place.look_up(&word.to_string()) {
            Ok(found) => found,
            Err(message) => return errors.add(span, message),
        };
        let value = match (takes, rest) {
            (Takes::Nothing | Takes::Optional, []) => TokenStream::new(),
            (Takes::Nothing, _) => {
                return errors.add(span, format!("`{key}` takes no value; write just `{key}`"));
            }
            (_, [equals, value @ ..]) if is_punct(equals, '=') && !value.is_empty() => {
                value.iter().cloned().collect()
            }
            (Takes::Optional, _) => {
                return errors.add(span, format!("write `{key}` or `{key} = …`"));
            }
            (Takes::Value(example), _) => {
                return errors
                    .add(span, format!("`{key}` needs a value, such as `{key} = {example}`"));
            }
        };
        if self.has(key) {
            return errors.add(span, format!("duplicate key `{key}`; keep one of them"));
        }
        self.entries.push(Entry { key, span, value });
    }
}

/// `#[quant]` and `#[delta]` mean nothing on a type or a variant.
pub fn refuse_field_attributes(attributes: &[Attribute], errors: &mut Errors) {
    for attribute in attributes {
        for name in ["quant", "delta"] {
            if attribute.path().is_ident(name) {
                errors.add(
                    attribute.path().span(),
                    format!("#[{name}] applies to fields; move it to one"),
                );
            }
        }
    }
}
