//! The derive macros of `pack-core`, which re-exports them. Depend on that crate, not on this one.
//!
//! A derive runs in four stages: `attr` reads attributes, `ast` gathers them with the type,
//! `valid` refuses what makes no sense, and `expand` writes the impls. Whatever needs a number or
//! a field's type is checked by constants in `pack-core`, not here.

mod ast;
mod attr;
mod columns;
mod errors;
mod expand;
mod tokens;
mod valid;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Implements `Pack` for a struct or an enum.
///
/// | Attribute | On | Keys |
/// |---|---|---|
/// | `#[pack]` | a field | `bits`, `range`, `varint`, `max_len`, `skip`, `default`, `with`, `serde`, `offset`, `recursive`, `rename`, `moved`, `owner_only`, `discrete`, `teleport`, `velocity` |
/// | `#[pack]` | a variant | `tag`, `weight`, `rename` |
/// | `#[pack]` | the type | `bits`, `max_bits`, `tag_bits`, `crate`, `bound` |
/// | `#[quant]` | a field | `bits`, `min`, `max`, `step`, `max_error`, `strict`, and one of `exact_zero`, `wrap`, `axis`, `half`, `direction`, `rotation`, `smallest_three`, `axis_angle`, `hex`, `fcc`, `bcc` |
/// | `#[delta]` | a field | `scale`, `bits`, `predict` |
///
/// `docs/reference/attributes.md` in the repository describes each.
#[proc_macro_derive(Pack, attributes(pack, quant, delta))]
pub fn derive_pack(input: TokenStream) -> TokenStream {
    let input = tokens::keep_grouping(input.into()).into();
    let input = parse_macro_input!(input as DeriveInput);
    let mut errors = errors::Errors::default();
    let mut container = ast::Container::new(&input, &mut errors);
    valid::check(&mut container, &mut errors);
    // The impls are written in spite of mistakes, so that their users add no errors of their own.
    let mut output = expand::pack(&container, errors.is_empty());
    output.extend(errors.into_tokens());
    output.into()
}

/// For a struct `Player` that derives `Pack`, generates `PlayerColumns`: a list that keeps each
/// field in a column of its own, bit-packed under the field's attributes.
///
/// Its rows are seen through `PlayerColumnsRef` and `PlayerColumnsMut`, which have a getter and a
/// setter for each field. `docs/guides/columns.md` in the repository lists every method.
#[proc_macro_derive(Columns, attributes(pack, quant, delta))]
pub fn derive_columns(input: TokenStream) -> TokenStream {
    let input = tokens::keep_grouping(input.into()).into();
    let input = parse_macro_input!(input as DeriveInput);
    let mut left_to_pack = errors::Errors::default();
    let mut container = ast::Container::new(&input, &mut left_to_pack);
    valid::check(&mut container, &mut left_to_pack);
    columns::derive(&container).into()
}

/// Lets `pack-core` check that its table of codecs and the derive's agree.
#[doc(hidden)]
#[proc_macro]
pub fn check_codec_keys(_: TokenStream) -> TokenStream {
    attr::codecs::agreement().into()
}
