//! Writes the impls.

pub mod bounds;
mod checks;
mod member;
mod record;
mod schema;
mod value;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::GenericParam;

pub use member::members;
pub use schema::default;
pub use value::{is_float, range};

use crate::ast::Container;
use crate::tokens::{any_ident, replace_self};

/// What every part of the output needs to know about the type.
pub struct Context<'a> {
    container: &'a Container<'a>,
    /// The type, spelt so that it serves in expressions too.
    own: TokenStream,
    /// The same with `'static` for its lifetimes, if it has no other parameters.
    concrete: Option<TokenStream>,
    /// Whether the attributes all made sense. If not, sizes are wrong and go unchecked.
    valid: bool,
}

impl<'a> Context<'a> {
    pub fn new(container: &'a Container<'a>, valid: bool) -> Self {
        let (ident, generics) = (&container.input.ident, &container.input.generics);
        let arguments = generics.split_for_impl().1;
        let turbofish = arguments.as_turbofish();
        let statics = generics.params.iter().map(|_| quote!('static));
        let only_lifetimes =
            generics.params.iter().all(|param| matches!(param, GenericParam::Lifetime(_)));
        let concrete = only_lifetimes.then(|| quote!(#ident<#(#statics),*>));
        Self { container, own: quote!(#ident #turbofish), concrete, valid }
    }

    pub fn without_self(&self, tokens: impl ToTokens) -> TokenStream {
        replace_self(tokens.into_token_stream(), &self.own)
    }

    /// Whether the tokens depend on any of the type's parameters.
    pub fn is_generic(&self, tokens: impl ToTokens) -> bool {
        let params = &self.container.input.generics.params;
        !params.is_empty()
            && any_ident(tokens.into_token_stream(), &mut |ident, is_lifetime| {
                ident == "Self"
                    || params.iter().any(|param| match param {
                        GenericParam::Lifetime(param) => {
                            is_lifetime && param.lifetime.ident == *ident
                        }
                        GenericParam::Type(param) => param.ident == *ident,
                        GenericParam::Const(param) => param.ident == *ident,
                    })
            })
    }

    /// Hides helper items, and gives the crate one name however the user reaches it.
    pub fn wrap(&self, items: TokenStream) -> TokenStream {
        let (krate, allowed) = (&self.container.krate, self.container.allowed_lints());
        quote! {
            #allowed
            const _: () = {
                use #krate::{self as __pack, __private as __p};
                #items
            };
        }
    }
}

pub fn pack(container: &Container<'_>, valid: bool) -> TokenStream {
    let context = Context::new(container, valid);
    let members = member::members(&context);
    let impls = record::impls(&context);
    let checks = checks::free(&context);
    context.wrap(quote!(#members #impls #checks))
}
