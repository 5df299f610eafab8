//! The `where` clauses. Each field is bounded by what its codec needs, not by its parameters, so
//! that a `PhantomData<T>`, a `T::Id` or a converted `T` asks nothing of `T` itself.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};

use super::Context;
use crate::ast::Field;
use crate::tokens::{any_ident, is_punct};

/// The user's own.
pub fn declared(context: &Context<'_>) -> TokenStream {
    let container = context.container;
    let own = container.input.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
    let all = own.chain(container.bound.iter().flatten());
    context.without_self(quote!(where #(#all,)*))
}

pub fn encode(context: &Context<'_>) -> TokenStream {
    let mut clause = declared(context);
    for field in inferred_for(context).filter(|field| !field.is_skipped()) {
        let (codec, ty) = (context.codec(field), context.without_self(&field.source.ty));
        if field.recursive {
            clause.extend(parameters(context, field).map(|param| quote!(#param: __pack::Encode,)));
        } else if context.field_is_generic(field) {
            clause.extend(quote!(#codec: __p::Encoder<#ty>,));
        }
        if field.pack.has("default") {
            clause.extend(default_bound(context, field));
        }
    }
    clause
}

pub fn decode(context: &Context<'_>) -> TokenStream {
    let mut clause = encode(context);
    for field in inferred_for(context) {
        if field.pack.has("skip") {
            clause.extend(default_bound(context, field));
        } else if field.recursive && !field.invalid {
            clause.extend(parameters(context, field).map(|param| quote!(#param: __pack::Decode,)));
        }
    }
    // `for` defers a bound that is false, so that a type that borrows can still be encoded.
    for field in context.container.fields().filter(|field| !field.is_skipped() && !field.recursive)
    {
        let (codec, ty) = (context.codec(field), context.without_self(&field.source.ty));
        clause.extend(quote!(for<'__x> #codec: __p::Decoder<#ty>,));
    }
    clause
}

fn inferred_for<'a>(context: &Context<'a>) -> impl Iterator<Item = &'a Field<'a>> {
    let container = context.container;
    container.fields().filter(|_| container.bound.is_none())
}

fn default_bound(context: &Context<'_>, field: &Field<'_>) -> Option<TokenStream> {
    let given = field.pack.get("default").is_some_and(|entry| !entry.value.is_empty());
    let ty = context.without_self(&field.source.ty);
    (!given && context.is_generic(&field.source.ty)).then(|| quote!(#ty: __p::Default,))
}

/// A bound on a recursive field's type would be circular, so it bounds the parameters that it
/// names outside the arguments of its owner.
fn parameters<'a>(
    context: &Context<'a>,
    field: &Field<'_>,
) -> impl Iterator<Item = &'a syn::Ident> {
    let input = context.container.input;
    let rest = without_owner(field.source.ty.to_token_stream(), &input.ident);
    let params = input.generics.type_params().map(|param| &param.ident);
    params.filter(move |param| any_ident(rest.clone(), &mut |ident, _| ident == *param))
}

fn without_owner(tokens: TokenStream, owner: &syn::Ident) -> TokenStream {
    let (mut kept, mut depth, mut after_owner) = (TokenStream::new(), 0, false);
    for token in tokens {
        if is_punct(&token, '<') && (after_owner || depth > 0) {
            depth += 1;
        }
        after_owner = matches!(&token, TokenTree::Ident(ident) if ident == owner);
        match token {
            _ if depth > 0 => depth -= usize::from(is_punct(&token, '>')),
            TokenTree::Group(group) => kept.extend(without_owner(group.stream(), owner)),
            other => kept.extend([other]),
        }
    }
    kept
}
