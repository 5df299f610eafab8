//! Turns the values in attributes into const expressions of the types that `pack-core` takes.

use proc_macro2::{Delimiter, Group, Literal, Spacing, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use crate::tokens::{any_ident, is_punct, lone_group, split_commas};

enum Kind {
    /// Only unsuffixed literals, which have no type yet.
    Untyped,
    /// It may have no type yet, but there is no telling from here.
    Opaque,
    Typed,
}

fn kind(tokens: &TokenStream) -> Kind {
    let tokens = &without_shift_counts(tokens.clone());
    if any_ident(tokens.clone(), &mut |ident, _| ident == "if" || ident == "match")
        || calls_macro(tokens)
    {
        Kind::Opaque
    } else if any_ident(tokens.clone(), &mut |_, _| true) || has_suffix(tokens) {
        Kind::Typed
    } else {
        Kind::Untyped
    }
}

/// How far a number is shifted says nothing about its type: `1 << BITS` has none yet.
fn without_shift_counts(tokens: TokenStream) -> TokenStream {
    let (mut kept, mut in_count) = (Vec::<TokenTree>::new(), false);
    for token in tokens {
        in_count &= !"&^|,;".chars().any(|c| is_punct(&token, c));
        if in_count {
            continue;
        }
        // With no operand before it, `<<` opens a qualified path.
        let doubles = |c| {
            matches!(&kept[..], [.., operand, last]
                if !matches!(operand, TokenTree::Punct(_)) && is_punct(last, c) && is_punct(&token, c))
        };
        in_count = doubles('<') || doubles('>');
        kept.push(match token {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), without_shift_counts(group.stream())).into()
            }
            other => other,
        });
    }
    kept.into_iter().collect()
}

fn calls_macro(tokens: &TokenStream) -> bool {
    let trees: Vec<_> = tokens.clone().into_iter().collect();
    trees.windows(2).any(|pair| matches!(pair[0], TokenTree::Ident(_)) && is_punct(&pair[1], '!'))
        || trees
            .iter()
            .any(|tree| matches!(tree, TokenTree::Group(group) if calls_macro(&group.stream())))
}

fn has_suffix(tokens: &TokenStream) -> bool {
    any_literal(tokens, &|literal| {
        matches!(literal, syn::Lit::Byte(_)) || !literal.suffix().is_empty()
    })
}

fn has_fraction(tokens: &TokenStream) -> bool {
    any_literal(tokens, &|literal| matches!(literal, syn::Lit::Float(_)))
}

/// Whether it is plainly made of floats, with no name or cast that could give an integer.
pub fn is_float(tokens: &TokenStream) -> bool {
    has_fraction(tokens) && !any_ident(tokens.clone(), &mut |_, _| true)
}

fn any_literal(tokens: &TokenStream, test: &impl Fn(syn::Lit) -> bool) -> bool {
    tokens.clone().into_iter().any(|token| match token {
        TokenTree::Literal(literal) => test(syn::Lit::new(literal)),
        TokenTree::Group(group) => any_literal(&group.stream(), test),
        _ => false,
    })
}

/// An `i128`.
pub fn integer(tokens: &TokenStream) -> TokenStream {
    match kind(tokens) {
        Kind::Untyped => quote!((#tokens)),
        Kind::Opaque => quote!(((#tokens) as __p::i128)),
        Kind::Typed => quote_spanned!(tokens.span()=> __p::Argument(#tokens).integer()),
    }
}

/// An `Axes`: one number, or one for each axis.
pub fn axes(tokens: &TokenStream) -> TokenStream {
    match lone_group(tokens) {
        Some(list) if list.delimiter() == Delimiter::Bracket => {
            let trees: Vec<_> = list.stream().into_iter().collect();
            if let Some(at) = trees.iter().position(|tree| is_punct(tree, ';')) {
                let (value, count) =
                    (float(&trees[..at].iter().cloned().collect()), &trees[at + 1..]);
                return quote!(__p::Axes::each(&[#value; #(#count)*]));
            }
            let values = split_commas(list.stream(), |_| false).into_iter();
            let values = values.map(|value| float(&value.into_iter().collect()));
            quote!(__p::Axes::each(&[#(#values),*]))
        }
        _ if matches!(kind(tokens), Kind::Typed) => {
            quote_spanned!(tokens.span()=> __p::Argument(#tokens).axes())
        }
        _ => {
            let value = float(tokens);
            quote!(__p::Axes::All(#value))
        }
    }
}

/// An `f64`. Literals alone are worked out in f64, so that `1/2` is 0.5.
fn float(tokens: &TokenStream) -> TokenStream {
    match kind(tokens) {
        Kind::Untyped => float_literals(tokens.clone()),
        _ => quote!(((#tokens) as __p::f64)),
    }
}

fn float_literals(tokens: TokenStream) -> TokenStream {
    // Shifts and masks exist for integers only.
    if tokens.clone().into_iter().any(|token| "<>&|^!".chars().any(|c| is_punct(&token, c))) {
        return quote!(({ let __value: __p::i128 = #tokens; __value } as __p::f64));
    }
    let convert = |token| match token {
        TokenTree::Literal(literal) => as_float(&literal).unwrap_or(literal).into(),
        TokenTree::Group(group) => {
            Group::new(Delimiter::Parenthesis, float_literals(group.stream())).into()
        }
        other => other,
    };
    tokens.into_iter().map::<TokenTree, _>(convert).collect()
}

fn as_float(literal: &Literal) -> Option<Literal> {
    let syn::Lit::Int(integer) = syn::Lit::new(literal.clone()) else { return None };
    let value = integer.base10_parse().ok().filter(|value: &f64| value.is_finite())?;
    let mut float = Literal::f64_unsuffixed(value);
    float.set_span(literal.span());
    Some(float)
}

/// A field's `default`, in which whole numbers may stand for floats, as they may in other keys.
pub fn default_value(tokens: &TokenStream) -> TokenStream {
    let trees: Vec<_> = tokens.clone().into_iter().collect();
    match &trees[..] {
        [TokenTree::Group(group)] if group.delimiter() != Delimiter::Brace => default_list(group),
        [TokenTree::Ident(some), TokenTree::Group(group)] if some == "Some" => {
            let list = default_list(group);
            quote!(#some #list)
        }
        _ if !is_arithmetic(tokens) || !matches!(kind(tokens), Kind::Untyped) => tokens.clone(),
        _ if has_fraction(tokens) => float_literals(tokens.clone()),
        _ => {
            let float = float_literals(tokens.clone());
            quote_spanned!(tokens.span()=> __p::WholeNumber::pick(|| #tokens, #float))
        }
    }
}

/// The elements of an array or a tuple are defaults of their own.
fn default_list(list: &Group) -> TokenStream {
    let trees: Vec<_> = list.stream().into_iter().collect();
    let end = trees.iter().position(|tree| is_punct(tree, ';')).unwrap_or(trees.len());
    let (elements, count) = trees.split_at(end);
    let last_comma = elements.last().filter(|tree| is_punct(tree, ','));
    let elements = split_commas(elements.iter().cloned().collect(), |_| false).into_iter();
    let elements = elements.map(|element| default_value(&element.into_iter().collect()));
    let mut copy = Group::new(list.delimiter(), quote!(#(#elements),* #last_comma #(#count)*));
    copy.set_span(list.span());
    quote!(#copy)
}

/// Whether it holds only numbers and their operators.
fn is_arithmetic(tokens: &TokenStream) -> bool {
    tokens.clone().into_iter().all(|token| match token {
        TokenTree::Literal(literal) => {
            matches!(syn::Lit::new(literal), syn::Lit::Int(_) | syn::Lit::Float(_))
        }
        TokenTree::Punct(punct) => "+-*/%".contains(punct.as_char()),
        TokenTree::Group(group) => {
            matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None)
                && is_arithmetic(&group.stream())
        }
        TokenTree::Ident(_) => false,
    })
}

/// The `IntegerSpec` of `A..=B`, `A..B` or a constant that holds either; `None` if an end is
/// missing.
pub fn range(tokens: &TokenStream) -> Option<TokenStream> {
    if let Some(group) = lone_group(tokens) {
        return range(&group.stream());
    }
    let trees: Vec<_> = tokens.clone().into_iter().collect();
    let is_joint = |tree: &TokenTree| matches!(tree, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
    let dots = trees
        .windows(2)
        .position(|pair| is_joint(&pair[0]) && pair.iter().all(|tree| is_punct(tree, '.')));
    let Some(dots) = dots else {
        let is_named = !matches!(kind(tokens), Kind::Untyped);
        return is_named.then(|| quote_spanned!(tokens.span()=> __p::Argument(#tokens).range()));
    };
    let inclusive = is_punct(trees.get(dots + 2)?, '=');
    let (first, last) = (&trees[..dots], &trees[dots + 2 + usize::from(inclusive)..]);
    if first.is_empty() || last.is_empty() {
        return None;
    }
    let [first, last] = [first, last].map(|end| integer(&end.iter().cloned().collect()));
    let last = if inclusive { last } else { quote!(#last - 1) };
    Some(quote!(__p::IntegerSpec::Range(#first, #last)))
}
