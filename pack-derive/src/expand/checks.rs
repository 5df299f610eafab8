//! Calls to the compile-time checks, each spanned at the attribute that it is about.
//!
//! A check is a constant of its own where it can be, so that `cargo check` runs it and reports it
//! beside the others. One that depends on a type or const parameter runs with the schema instead,
//! when the type is first used with arguments.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::Context;
use super::member::{optional_integer, spec_span};
use super::schema::{tagging, variant_specs};
use super::value::integer;
use crate::tokens::{any_ident, replace_self};

struct Check {
    /// It names the type `Self`.
    call: TokenStream,
    /// It needs the type's parameters, or its schema.
    dependent: bool,
    /// It can't be part of the schema, since it looks through a recursive field.
    circular: bool,
}

pub fn free(context: &Context<'_>) -> TokenStream {
    let checks = checks(context, &quote!(<Self as __p::Record<__p::Plain>>::SCHEMA));
    let constant = |check: Check| {
        let call = match &context.concrete {
            Some(concrete) => replace_self(check.call, &turbofish(concrete)),
            None if check.dependent => return None,
            None => check.call,
        };
        Some(quote!(const _: () = #call;))
    };
    checks.into_iter().filter_map(constant).collect()
}

/// The rest, as statements about `__schema`.
pub fn instantiated(context: &Context<'_>) -> TokenStream {
    let checks =
        if context.concrete.is_some() { vec![] } else { checks(context, &quote!(__schema)) };
    let calls = checks
        .into_iter()
        .filter(|check| check.dependent && !check.circular)
        .map(|check| check.call);
    quote!(#(#calls;)*)
}

fn turbofish(concrete: &TokenStream) -> TokenStream {
    let mut tokens = concrete.clone().into_iter();
    let name = tokens.next();
    quote!(#name::#(#tokens)*)
}

fn checks(context: &Context<'_>, schema: &TokenStream) -> Vec<Check> {
    let container = context.container;
    let mut checks = vec![];
    let mut add = |call: TokenStream, circular| {
        let dependent = context.is_generic(&call)
            || any_ident(call.clone(), &mut |ident, _| ident == "__schema");
        checks.push(Check { call, dependent, circular });
    };
    for field in container.fields().filter(|field| !field.is_skipped()) {
        let owner_only = field.pack.get("owner_only").filter(|_| !field.invalid);
        for (check, span) in
            [("field", spec_span(field)), ("owner_only", owner_only.map(|entry| entry.span))]
        {
            let Some(span) = span else { continue };
            let (marker, name) =
                (context.marker_within(field, &quote!(Self)), format!("field `{}`", field.name));
            let check = syn::Ident::new(check, span);
            add(
                spanned(quote_spanned!(span=> __p::check::#check::<#marker>), quote!(#name), span),
                field.recursive,
            );
        }
    }
    if !context.valid {
        return checks;
    }

    let name = container.input.ident.to_string();
    for entry in container.pack.among(&["bits", "max_bits"]) {
        let check = syn::Ident::new(
            if entry.key == "bits" { "exact_bits" } else { "max_bits" },
            entry.span,
        );
        let bits = integer(&entry.value);
        add(
            spanned(
                quote_spanned!(entry.span=> __p::check::#check),
                quote!(#name, #schema, #bits),
                entry.span,
            ),
            false,
        );
    }
    let (tagging, tag_bits) = (tagging(context), optional_integer(&container.pack, "tag_bits"));
    if let Some(entry) = container.pack.get("tag_bits") {
        let (count, bits) = (container.variants.len(), integer(&entry.value));
        add(
            spanned(
                quote_spanned!(entry.span=> __p::check::tag_bits),
                quote!(#count, #tagging, #bits),
                entry.span,
            ),
            false,
        );
    }
    for (position, variant) in container.variants.iter().enumerate() {
        if let Some(entry) = variant.pack.among(&["tag", "weight"]).next() {
            let specs = variant_specs(context, |_| quote!(__p::Schema::UNIT));
            let arguments = quote!(#specs, #position, #tagging, #tag_bits);
            add(
                spanned(quote_spanned!(entry.span=> __p::check::variant), arguments, entry.span),
                false,
            );
        }
        for (index, field) in variant.wire_fields().enumerate() {
            if let Some((entry, (_, velocity))) =
                field.pack.get("velocity").zip(variant.velocity_of(field))
            {
                let [own, velocity] =
                    [field, velocity].map(|field| context.marker_within(field, &quote!(Self)));
                let (check, name) = (
                    quote_spanned!(entry.span=> __p::check::velocity::<#own, #velocity>),
                    format!("field `{}`", field.name),
                );
                add(spanned(check, quote!(#name), entry.span), false);
            }
            if let Some(entry) = field.pack.get("offset") {
                let offset = integer(&entry.value);
                let arguments = quote!(#schema, #position, #index, #offset);
                add(
                    spanned(quote_spanned!(entry.span=> __p::check::offset), arguments, entry.span),
                    false,
                );
            }
        }
    }
    checks
}

fn spanned(function: TokenStream, arguments: TokenStream, span: proc_macro2::Span) -> TokenStream {
    quote_spanned!(span=> #function(#arguments))
}
