//! A marker type for each field, which carries its attributes and names its codec.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

use super::value::{axes, integer, range};
use super::{Context, bounds};
use crate::ast::Field;
use crate::attr::Keys;
use crate::attr::codecs::Codec;
use crate::tokens::any_ident;

pub fn members(context: &Context<'_>) -> TokenStream {
    let fields = context.container.fields().filter(|field| !field.is_skipped());
    fields.map(|field| member(context, field)).collect()
}

fn member(context: &Context<'_>, field: &Field<'_>) -> TokenStream {
    let marker = context.marker(field);
    let ty = context.without_self(&field.source.ty);
    let (mut generics, mut plain_bounds, mut encode_bounds) = Default::default();
    let name = marker_name(field);
    let mut definition = quote!(enum #name {});
    if context.field_is_generic(field) {
        definition = quote!(struct #name<O: ?__p::Sized>(__p::PhantomData<O>););
        generics = context.container.input.generics.split_for_impl().0.into_token_stream();
        plain_bounds = bounds::declared(context);
        encode_bounds = bounds::encode(context);
    }
    let [generics, plain_bounds, encode_bounds]: [TokenStream; 3] =
        [generics, plain_bounds, encode_bounds];
    let attributes = context.has_own_attributes(field).then(|| {
        let spec =
            spec(field).map(|spec| context.without_self(quote!(const SPEC: __p::Spec = #spec;)));
        let of_leaves = if has_codec(field) { quote!(Self) } else { quote!(__p::Plain) };
        quote!(impl #generics __p::Attributes for #marker #plain_bounds { type OfLeaves = #of_leaves; #spec })
    });
    // Naming the type's own codec spares a debug build a function for each field.
    let is_direct = !context.field_is_generic(field) && !field.recursive && !field.is_converted();
    let codec = if is_direct {
        let attributes = context.attributes(field);
        quote!(<#ty as __pack::Encode>::Encoder<#attributes>)
    } else {
        context.codec(field)
    };
    // A type that isn't `Pack` is reported here alone; all other code takes the bound as given.
    let codec =
        respan(codec, field.pack.get("with").map_or(field.source.ty.span(), |with| with.span));
    quote! {
        #definition
        #attributes
        impl #generics __p::Member for #marker #encode_bounds {
            type Value = #ty;
            type Codec = #codec;
        }
    }
}

/// One type with a const parameter would do, but each mention of a constant is an item of its own
/// to the compiler, which slows every rebuild.
fn marker_name(field: &Field<'_>) -> Ident {
    format_ident!("__Field{}", field.number)
}

fn respan(tokens: TokenStream, span: Span) -> TokenStream {
    let moved = |mut token: proc_macro2::TokenTree| {
        token.set_span(span);
        token
    };
    tokens.into_iter().map(moved).collect()
}

impl Context<'_> {
    /// Whether its type or its codec depends on the type's parameters.
    pub(super) fn field_is_generic(&self, field: &Field<'_>) -> bool {
        let entries =
            [&field.pack, &field.quant, &field.delta].into_iter().flat_map(|keys| &keys.entries);
        let mut of_codec = entries
            .filter(|entry| !["default", "moved", "offset", "velocity"].contains(&entry.key));
        self.is_generic(&field.source.ty) || of_codec.any(|entry| self.is_generic(&entry.value))
    }

    pub(super) fn marker(&self, field: &Field<'_>) -> TokenStream {
        self.marker_within(field, &self.own)
    }

    pub(super) fn marker_within(&self, field: &Field<'_>, owner: &TokenStream) -> TokenStream {
        let name = marker_name(field);
        if self.field_is_generic(field) { quote!(#name<#owner>) } else { quote!(#name) }
    }

    /// Plain fields share their code, unless their bounds could differ in lifetimes alone, which
    /// the compiler can't tell apart.
    fn has_own_attributes(&self, field: &Field<'_>) -> bool {
        has_spec(field)
            || any_ident(field.source.ty.to_token_stream(), &mut |_, is_lifetime| is_lifetime)
    }

    fn attributes(&self, field: &Field<'_>) -> TokenStream {
        if self.has_own_attributes(field) { self.marker(field) } else { quote!(__p::Plain) }
    }

    /// The field's type, by a name that doesn't repeat an array's length.
    pub(super) fn value_type(&self, field: &Field<'_>) -> TokenStream {
        let (ty, marker) = (&field.source.ty, marker_name(field));
        if matches!(ty, syn::Type::Array(_)) && !self.field_is_generic(field) {
            quote!(<#marker as __p::Member>::Value)
        } else {
            quote!(#ty)
        }
    }

    pub fn codec(&self, field: &Field<'_>) -> TokenStream {
        let attributes = self.attributes(field);
        let codec = match (field.pack.get("with"), field.pack.get("serde")) {
            (Some(with), _) => {
                let converter = self.without_self(&with.value);
                quote!(__p::With<#converter, #attributes>)
            }
            (_, Some(serde)) => {
                quote_spanned!(serde.span=> __p::ThroughSerde<#attributes>)
            }
            _ => quote!(__p::Auto<#attributes>),
        };
        if field.recursive { quote!(__p::Nested<#codec>) } else { codec }
    }
}

pub fn has_spec(field: &Field<'_>) -> bool {
    spec_span(field).is_some()
}

fn has_codec(field: &Field<'_>) -> bool {
    let integer = field.pack.among(&["bits", "range", "varint"]).next();
    integer.is_some() || field.quant.span.is_some() || field.delta.span.is_some()
}

/// Where a mistake in the field's codec is reported.
pub fn spec_span(field: &Field<'_>) -> Option<Span> {
    let key = field.pack.among(&["bits", "range", "varint", "max_len", "serde"]).next();
    field.quant.span.or(key.map(|entry| entry.span)).or(field.delta.span)
}

fn spec(field: &Field<'_>) -> Option<TokenStream> {
    let Field { pack, quant, delta, .. } = field;
    let integer = match pack.among(&["bits", "range", "varint"]).next() {
        Some(entry) if entry.key == "bits" => {
            let bits = integer(&entry.value);
            quote!(__p::IntegerSpec::Bits(#bits))
        }
        Some(entry) => range(&entry.value).unwrap_or(quote!(__p::IntegerSpec::Varint)),
        None => quote!(__p::IntegerSpec::Natural),
    };
    let max_len = optional_integer(pack, "max_len");
    let quant = option(quant.span.map(|_| quant_spec(quant)));
    let delta = option(delta.span.map(|_| {
        let scale =
            delta.get("scale").map_or(quote!(__p::Axes::Absent), |entry| axes(&entry.value));
        let (bits, linear) = (optional_integer(delta, "bits"), delta.has("predict"));
        quote!(__p::DeltaSpec { scale: #scale, bits: #bits, linear: #linear })
    }));
    has_spec(field).then(
        || quote!(__p::Spec { integer: #integer, max_len: #max_len, quant: #quant, delta: #delta }),
    )
}

fn quant_spec(quant: &Keys) -> TokenStream {
    let kind = Codec::named(|key| quant.has(key)).kind(&quote!(__p::));
    let values = quant.among(&["bits", "min", "max", "step", "max_error"]).map(|entry| {
        let (key, value) = (Ident::new(entry.key, Span::call_site()), axes(&entry.value));
        quote!(#key: #value)
    });
    let strict = quant.has("strict");
    quote!(__p::QuantSpec { kind: #kind, strict: #strict, #(#values,)* ..__p::QuantSpec::EMPTY })
}

pub fn optional_integer(keys: &Keys, key: &str) -> TokenStream {
    option(keys.get(key).map(|entry| integer(&entry.value)))
}

fn option(value: Option<TokenStream>) -> TokenStream {
    value.map_or(quote!(__p::None), |value| quote!(__p::Some(#value)))
}
