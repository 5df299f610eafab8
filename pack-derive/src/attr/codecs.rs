//! The codecs that `#[quant]` can name. `pack-core` has the rest of what is known of each.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

/// One codec of `#[quant]`.
pub struct Codec {
    pub key: &'static str,
    is_geometry: bool,
    /// Those of [`PARAMETERS`] that it has a use for.
    pub takes: &'static [&'static str],
    pub example: &'static str,
}

/// The keys that only some codecs take.
pub const PARAMETERS: [&str; 4] = ["bits", "min", "max", "strict"];

/// The codec that is meant when none is named.
pub const UNIFORM: Codec = scalar("uniform", &PARAMETERS, "bits = 12, min = -500, max = 500");

pub const NAMED_CODECS: &[Codec] = &[
    scalar("step", &["min", "max", "strict"], "step = 0.01, min = -10, max = 10"),
    scalar("exact_zero", &PARAMETERS, "exact_zero, bits = 24, min = -500, max = 500"),
    scalar("wrap", &["bits", "min", "max"], "bits = 8, min = 0, max = 360, wrap"),
    scalar("axis", &["strict"], "axis"),
    scalar("half", &["strict"], "half"),
    geometry("direction", &["bits"], "direction, bits = 32"),
    geometry("rotation", &["bits"], "rotation, bits = 32"),
    geometry("smallest_three", &["bits"], "smallest_three, bits = 32"),
    geometry("axis_angle", &["bits"], "axis_angle, bits = 32"),
    geometry("hex", &PARAMETERS, "hex, bits = 24, min = -500, max = 500"),
    geometry("fcc", &PARAMETERS, "fcc, bits = 24, min = -500, max = 500"),
    geometry("bcc", &PARAMETERS, "bcc, bits = 24, min = -500, max = 500"),
];

const fn scalar(key: &'static str, takes: &'static [&str], example: &'static str) -> Codec {
    Codec { key, is_geometry: false, takes, example }
}

const fn geometry(key: &'static str, takes: &'static [&str], example: &'static str) -> Codec {
    Codec { key, is_geometry: true, takes, example }
}

impl Codec {
    /// The first codec whose key is among those that `is_given`.
    pub fn named(is_given: impl Fn(&str) -> bool) -> &'static Self {
        NAMED_CODECS.iter().find(|codec| is_given(codec.key)).unwrap_or(&UNIFORM)
    }

    /// Its `QuantKind`, with `module` before each type. A variant's name is its key in camel case.
    pub fn kind(&self, module: &TokenStream) -> TokenStream {
        let capitalized = |word: &str| word[..1].to_uppercase() + &word[1..];
        let name: String = self.key.split('_').map(capitalized).collect();
        let variant = Ident::new(&name, Span::call_site());
        match self.is_geometry {
            true => quote!(#module QuantKind::Geometry(#module GeometryKind::#variant)),
            false => quote!(#module QuantKind::#variant),
        }
    }
}

/// Code that compiles only if `pack-core` has just these codecs, under the same keys.
pub fn agreement() -> TokenStream {
    let all = || NAMED_CODECS.iter().chain([&UNIFORM]);
    let kinds: Vec<_> = all().map(|codec| codec.kind(&quote!())).collect();
    let keys = all().map(|codec| Literal::byte_string(codec.key.as_bytes()));
    quote! {
        const _: fn(QuantKind) = |kind| match kind { #(#kinds)|* => {} };
        #(const _: () = assert!(matches!(#kinds.key().as_bytes(), #keys));)*
    }
}
