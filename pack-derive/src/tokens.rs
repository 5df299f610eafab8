//! Questions about, and edits to, plain tokens.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};

/// Whether any identifier, at any depth, passes the test. A lifetime's name comes with `true`.
pub fn any_ident(tokens: TokenStream, test: &mut impl FnMut(&Ident, bool) -> bool) -> bool {
    let mut after_tick = false;
    tokens.into_iter().any(|token| {
        let is_lifetime = std::mem::replace(&mut after_tick, is_punct(&token, '\''));
        match token {
            TokenTree::Ident(ident) => test(&ident, is_lifetime),
            TokenTree::Group(group) => any_ident(group.stream(), test),
            _ => false,
        }
    })
}

pub fn is_punct(token: &TokenTree, expected: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == expected)
}

/// Spells out `Self`, for code that lands in an impl of another type.
pub fn replace_self(tokens: TokenStream, own: &TokenStream) -> TokenStream {
    let mut output = TokenStream::new();
    for token in tokens {
        match token {
            TokenTree::Ident(ident) if ident == "Self" => {
                output.extend(own.clone().into_iter().map(|mut token| {
                    token.set_span(token.span().located_at(ident.span()));
                    token
                }));
            }
            TokenTree::Group(group) => {
                let mut copy = Group::new(group.delimiter(), replace_self(group.stream(), own));
                copy.set_span(group.span());
                output.extend([TokenTree::Group(copy)]);
            }
            other => output.extend([other]),
        }
    }
    output
}

/// Puts parentheses in place of the invisible delimiters round a macro's `$e:expr`. The compiler
/// ignores those in a derive's output, so `$e * 2` would lose its grouping.
pub fn keep_grouping(tokens: TokenStream) -> TokenStream {
    let regroup = |token| match token {
        TokenTree::Group(group) => {
            let (delimiter, span) = match group.delimiter() {
                Delimiter::None if is_operation(&group.stream()) => {
                    (Delimiter::Parenthesis, generated_at(group.span()))
                }
                delimiter => (delimiter, group.span()),
            };
            let mut copy = Group::new(delimiter, keep_grouping(group.stream()));
            copy.set_span(span);
            copy.into()
        }
        other => other,
    };
    tokens.into_iter().map::<TokenTree, _>(regroup).collect()
}

/// Whether a fragment has an operator, and is not a type, a statement or a `key = value`.
fn is_operation(fragment: &TokenStream) -> bool {
    let trees: Vec<_> = fragment.clone().into_iter().collect();
    let is_word = |tree: &TokenTree, word| matches!(tree, TokenTree::Ident(ident) if ident == word);
    let is_binding = match &trees[..] {
        [first, ..] if is_word(first, "let") => true,
        [TokenTree::Ident(_), sign, next, ..] => is_punct(sign, '=') && !is_punct(next, '='),
        _ => false,
    };
    // `N + M` reads as a sum of traits too.
    let is_type = syn::parse2::<syn::Type>(fragment.clone())
        .is_ok_and(|ty| !matches!(ty, syn::Type::TraitObject(_)) || is_word(&trees[0], "dyn"));
    let is_operator =
        |tree| is_word(tree, "as") || "+-*/%^&|<>=!.".chars().any(|c| is_punct(tree, c));
    trees.iter().any(is_operator) && !is_binding && !is_type
}

/// A span that shows at the user's token, and that lints take for generated code. The output can't
/// `allow` lints instead, as that is an error where the user has forbidden them.
pub fn generated_at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// The user's name, with a span as [`generated_at`] gives.
pub fn generated(ident: &Ident) -> Ident {
    let mut ident = ident.clone();
    ident.set_span(generated_at(ident.span()));
    ident
}

/// The lone group that the tokens are, seen through a macro's invisible delimiters.
pub fn lone_group(tokens: &TokenStream) -> Option<Group> {
    let mut trees = tokens.clone().into_iter();
    match (trees.next(), trees.next()) {
        (Some(TokenTree::Group(group)), None) if group.delimiter() == Delimiter::None => {
            lone_group(&group.stream()).or(Some(group))
        }
        (Some(TokenTree::Group(group)), None) => Some(group),
        _ => None,
    }
}

/// Takes the invisible delimiters off the keys that a macro passes as `$key:meta` or `$key:path`.
pub fn open_fragments(list: TokenStream) -> TokenStream {
    let (mut output, mut at_key) = (TokenStream::new(), true);
    for token in list {
        match &token {
            TokenTree::Group(group) if at_key && group.delimiter() == Delimiter::None => {
                output.extend(open_fragments(group.stream()));
            }
            _ => output.extend([token.clone()]),
        }
        at_key = is_punct(&token, ',');
    }
    output
}

/// Splits at the commas that are in no brackets. `<` opens brackets after `::`, and anywhere in a
/// piece that `is_type` says is a type; elsewhere it may be a shift.
pub fn split_commas(
    tokens: TokenStream,
    is_type: impl Fn(&[TokenTree]) -> bool,
) -> Vec<Vec<TokenTree>> {
    let mut pieces = vec![];
    let (mut piece, mut depth) = (Vec::<TokenTree>::new(), 0usize);
    for token in tokens {
        let follows = |c| piece.last().is_some_and(|last| is_punct(last, c));
        if is_punct(&token, ',') && depth == 0 {
            pieces.push(std::mem::take(&mut piece));
            continue;
        }
        if is_punct(&token, '<') && (depth > 0 || follows(':') || is_type(&piece)) {
            depth += 1;
        } else if is_punct(&token, '>') && !follows('-') {
            depth = depth.saturating_sub(1);
        }
        piece.push(token);
    }
    if !piece.is_empty() {
        pieces.push(piece);
    }
    pieces
}
