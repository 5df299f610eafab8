//! The constant that describes the type.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::Context;
use super::member::optional_integer;
use super::value::default_value;
use super::value::integer;
use crate::ast::{Field, Variant};
use crate::tokens::generated_at;

pub fn schema(context: &Context<'_>) -> TokenStream {
    let container = context.container;
    let shape = if container.is_enum() {
        let (count, tagging) = (container.variants.len(), tagging(context));
        let specs = variant_specs(context, |variant| structure(context, variant));
        let tag_bits = optional_integer(&container.pack, "tag_bits");
        quote!(__p::Schema::enumeration(&__p::assign_tags::<#count>(#specs, #tagging, #tag_bits), #tagging))
    } else {
        structure(context, &container.variants[0])
    };
    let skips = container.fields().any(Field::is_skipped);
    quote!(&#shape.derived(__p::Identity::of::<Self>, #skips))
}

fn structure(context: &Context<'_>, variant: &Variant<'_>) -> TokenStream {
    let fields = variant.wire_fields().map(|field| {
        let (name, marker) = (&field.name, context.marker(field));
        let default = field.pack.has("default").then(|| {
            let value = default(field);
            quote!(.or_default(|__writer| __p::write_default::<#marker>(#value, __writer)))
        });
        let moved = field.pack.get("moved").map(|entry| match &entry.value {
            value if value.is_empty() => quote!(.moved(true)),
            value => quote!(.moved(#value)),
        });
        let owner_only = field.pack.has("owner_only").then(|| quote!(.owner_only()));
        let interpolation = match variant.velocity_of(field) {
            Some((position, _)) => Some(quote!(Velocity(#position))),
            None if field.pack.has("discrete") => Some(quote!(Discrete)),
            None => field.pack.has("teleport").then(|| quote!(Teleport)),
        };
        let interpolation = interpolation.map(|mark| quote!(.interpolated(__p::Interpolation::#mark)));
        quote!(__p::Field::new(#name, __p::member_schema::<#marker>()) #default #moved #owner_only #interpolation)
    });
    quote!(__p::Schema::structure(&[#(#fields),*]))
}

/// The value of a field that is not on the wire.
pub fn default(field: &Field<'_>) -> TokenStream {
    match field.pack.get("default") {
        _ if field.invalid => quote!(__p::invalid_field()),
        Some(entry) if !entry.value.is_empty() => default_value(&entry.value),
        _ => quote_spanned!(generated_at(field.source.ty.span())=> __p::Default::default()),
    }
}

pub fn tagging(context: &Context<'_>) -> TokenStream {
    let any = |key| context.container.variants.iter().any(|variant| variant.pack.has(key));
    match (any("tag"), any("weight")) {
        (true, _) => quote!(__p::Tagging::Explicit),
        (_, true) => quote!(__p::Tagging::Weighted),
        _ => quote!(__p::Tagging::Position),
    }
}

pub fn variant_specs(
    context: &Context<'_>,
    fields: impl Fn(&Variant<'_>) -> TokenStream,
) -> TokenStream {
    let specs = context.container.variants.iter().map(|variant| {
        let entry = variant.pack.among(&["tag", "weight"]).next();
        let (name, number) =
            (&variant.name, entry.map_or(quote!(1), |entry| integer(&entry.value)));
        let fields = fields(variant);
        quote!(__p::VariantSpec { name: #name, number: #number, fields: &#fields })
    });
    quote!(&[#(#specs),*])
}
