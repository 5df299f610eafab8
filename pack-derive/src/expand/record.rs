//! The impls that list the type's fields: one call for each.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::schema::{default, schema};
use super::{Context, bounds, checks};
use crate::ast::{Field, Variant};
use crate::tokens::generated;

/// A variant with more fields is split into groups, each in a function of its own.
const MOST_FIELDS_INLINE: usize = 64;
const GROUP_FIELDS: usize = 12;

pub fn impls(context: &Context<'_>) -> TokenStream {
    let input = context.container.input;
    let (generics, arguments, _) = input.generics.split_for_impl();
    let ident = &input.ident;
    let (encode_bounds, decode_bounds) = (bounds::encode(context), bounds::decode(context));
    let (record, build) = (record(context), build(context));
    quote! {
        #[automatically_derived]
        impl #generics __pack::Encode for #ident #arguments #encode_bounds {
            type Encoder<__A: __p::Attributes> = __p::Fields<__p::Plain, <__A as __p::Attributes>::OfLeaves>;
        }

        #[automatically_derived]
        impl #generics __pack::Decode for #ident #arguments
        #encode_bounds for<'__x> Self: __p::Build<__p::Plain>
        {
            type Decoder<__A: __p::Attributes> = __p::Fields<__p::Plain, <__A as __p::Attributes>::OfLeaves>;
        }

        #[doc(hidden)]
        #[automatically_derived]
        impl #generics __p::Record<__p::Plain> for #ident #arguments #encode_bounds { #record }

        #[doc(hidden)]
        #[automatically_derived]
        impl #generics __p::Build<__p::Plain> for #ident #arguments #decode_bounds { #build }
    }
}

/// Offsets become constants only once the fields are inlined, but a debug build should stay quick.
fn inline() -> TokenStream {
    quote!(#[cfg_attr(not(debug_assertions), inline(always))])
}

fn record(context: &Context<'_>) -> TokenStream {
    let container = context.container;
    let (schema, checks, inline) = (schema(context), checks::instantiated(context), inline());
    let variants = || container.variants.iter().enumerate();
    let otherwise = union_arm(context);
    let position = container.is_enum().then(|| {
        let arms = variants().map(|(position, variant)| {
            let path = path(variant);
            quote!(#path { .. } => #position,)
        });
        quote!(#inline fn position(__value: &Self) -> __p::usize { match *__value { #(#arms)* #otherwise } })
    });
    let (base, value) = (Bindings::new(context, "base"), Bindings::new(context, "value"));
    let visits = variants().map(|(position, variant)| {
        let tag = container.is_enum().then(|| quote!(__visitor.variant(#position);));
        let calls = variant.wire_fields().map(|field| {
            let (marker, value) = (context.marker(field), value.shared(field));
            quote!(__visitor.field::<#marker>(#value))
        });
        let pattern = value.pattern(variant, None);
        let calls = in_turn(calls);
        quote!(#pattern => { #tag #calls })
    });
    let with_fields =
        container.variants.iter().filter(|variant| variant.wire_fields().next().is_some());
    let pairs = with_fields.map(|variant| {
        let calls = variant.wire_fields().map(|field| {
            let (marker, base, value) =
                (context.marker(field), base.shared(field), value.shared(field));
            quote!(__visitor.field::<#marker>(#base, #value))
        });
        let (base, value) = (base.pattern(variant, None), value.pattern(variant, None));
        let calls = in_turn(calls);
        quote!((&#base, &#value) => #calls,)
    });
    let visit =
        of_variants(context, quote!(__p::flow), quote!(match *__value { #(#visits)* #otherwise }));
    quote! {
        const SCHEMA: &'static __p::Schema = {
            let __schema: &'static __p::Schema = #schema;
            #checks
            __schema
        };

        #position

        #inline
        fn visit<__V: __p::Visit>(__value: &Self, __visitor: &mut __V) -> __p::Flow {
            #visit
        }

        #inline
        fn visit_pairs<__V: __p::VisitPairs>(__base: &Self, __value: &Self, __visitor: &mut __V) -> __p::Flow {
            __p::flow(match (__base, __value) { #(#pairs)* _ => true })
        }
    }
}

fn build(context: &Context<'_>) -> TokenStream {
    let (variants, inline) = (&context.container.variants, inline());
    let arms = Arms::of(context);
    let builds = variants.iter().enumerate().map(|(position, variant)| {
        let value = arms.arm(construct(variant, quote!(__p::Stop), |field| {
            let (codec, ty) = (context.codec(field), context.value_type(field));
            quote!(__reading.field::<#codec, #ty>()?)
        }));
        let value = if variants.len() > 1 && variant.wire_fields().next().is_some() {
            quote!({ __reading.variant(#position); #value })
        } else {
            value
        };
        // The position was checked as its tag was read.
        if position + 1 == variants.len() {
            quote!(_ => #value,)
        } else {
            quote!(#position => #value,)
        }
    });
    let otherwise = union_arm(context);
    let uninhabited = variants.is_empty().then(|| quote!(_ => __p::Result::Err(__p::Stop),));
    let value = Bindings::new(context, "value");
    let visits = variants.iter().map(|variant| {
        let calls = variant.wire_fields().map(|field| {
            let (codec, ty) = (context.codec(field), context.value_type(field));
            value.edit(field, |value| quote!(__visitor.field::<#codec, #ty>(#value)))
        });
        let pattern = value.pattern(variant, Some(quote!(mut)));
        let calls = in_turn(calls);
        quote!(#pattern => #calls,)
    });
    let combinations = variants.iter().map(|variant| combination(context, variant, arms));
    let build =
        of_variants(context, arms.wrapper(), quote!(match __position { #(#builds)* #uninhabited }));
    let combine = of_variants(
        context,
        arms.wrapper(),
        quote!(match *__base { #(#combinations)* #otherwise }),
    );
    let visit =
        of_variants(context, quote!(__p::flow), quote!(match *__value { #(#visits)* #otherwise }));
    quote! {
        #inline
        fn build<__R: __p::Supply>(__position: __p::usize, __reading: &mut __R) -> __p::Flow<Self> {
            #build
        }

        #inline
        fn visit_mut<__V: __p::VisitMut>(__value: &mut Self, __visitor: &mut __V) -> __p::Flow {
            #visit
        }

        #[inline]
        fn combine<__M: __p::Combine>(__base: &Self, __value: &Self, __maker: &__M) -> __p::Result<Self, __pack::Cause> {
            #combine
        }
    }
}

/// The arm that makes a variant from two of its values.
fn combination(context: &Context<'_>, variant: &Variant<'_>, arms: Arms) -> TokenStream {
    let (base, value) = (Bindings::new(context, "base"), Bindings::new(context, "value"));
    let parts = |field: &Field<'_>| {
        let (codec, ty) = (context.codec(field), context.value_type(field));
        let (base, value) = (base.shared(field), value.shared(field));
        (quote!(#codec, #ty), quote!(#base, #value))
    };
    let made = arms.arm(construct(variant, quote!(__pack::Cause), |field| {
        let (types, values) = parts(field);
        if let Some((more_types, velocities)) =
            variant.velocity_of(field).map(|(_, field)| parts(field))
        {
            return quote!(__maker.velocity::<#types, #more_types>(#values, [#velocities])?);
        }
        let mark = field.pack.among(&["discrete", "teleport"]).next();
        let method = format_ident!("{}", mark.map_or("field", |entry| entry.key));
        quote!(__maker.#method::<#types>(#values)?)
    }));
    let (first, second) = (base.pattern(variant, None), value.pattern(variant, None));
    let otherwise = (context.container.variants.len() > 1)
        .then(|| quote!(else { return __p::Result::Err(__pack::Cause::InvalidCode) }));
    quote!(#first => { let #second = *__value #otherwise; #made })
}

/// How the arms of a `match` that makes a value are written.
#[derive(Clone, Copy)]
enum Arms {
    Together,
    /// Each in a closure. A debug build gives every temporary of every arm its own stack slot, so
    /// a large enum in a recursive type would overflow the stack before it met the depth limit.
    Apart,
}

impl Arms {
    const MOST_FIELDS_TOGETHER: usize = 12;

    fn of(context: &Context<'_>) -> Self {
        let container = context.container;
        let is_large = container.fields().count() > Self::MOST_FIELDS_TOGETHER;
        if container.is_enum() && is_large { Self::Apart } else { Self::Together }
    }

    fn arm(self, value: TokenStream) -> TokenStream {
        let inline = inline();
        match self {
            Self::Together => value,
            Self::Apart => quote!(__p::apart(#inline || __p::Ok(#value))),
        }
    }

    /// What makes a result of the `match`, if it is not one already.
    fn wrapper(self) -> TokenStream {
        match self {
            Self::Together => quote!(__p::Ok),
            Self::Apart => quote!(),
        }
    }
}

/// Calls `function` on a `match` of the variants. With none, the call would be unreachable code.
fn of_variants(context: &Context<'_>, function: TokenStream, matching: TokenStream) -> TokenStream {
    if context.container.variants.is_empty() || function.is_empty() {
        matching
    } else {
        quote!(#function(#matching))
    }
}

/// Whether each call succeeds. A `?` after each would take the compiler several times as long.
fn in_turn(calls: impl Iterator<Item = TokenStream>) -> TokenStream {
    let all = |calls: &[TokenStream]| quote!(#(#calls.is_ok() &&)* true);
    let calls: Vec<_> = calls.collect();
    if calls.len() <= MOST_FIELDS_INLINE {
        return all(&calls);
    }
    let groups = calls.chunks(GROUP_FIELDS).map(all);
    quote!(#(__p::group(|| #groups) &&)* true)
}

/// A union is already reported, and matching on one must not add a second error.
fn union_arm(context: &Context<'_>) -> Option<TokenStream> {
    let is_union = matches!(context.container.input.data, syn::Data::Union(_));
    is_union.then(|| quote!(_ => ::core::unreachable!(),))
}

fn path(variant: &Variant<'_>) -> TokenStream {
    variant.ident.map(generated).map_or(quote!(Self), |ident| quote!(Self::#ident))
}

/// Names for the fields of the argument `__{role}`.
struct Bindings {
    role: &'static str,
    /// The fields of a `repr(packed)` struct can't be borrowed, so they are copied.
    by_copy: bool,
}

impl Bindings {
    fn new(context: &Context<'_>, role: &'static str) -> Self {
        Self { role, by_copy: context.container.is_repr_packed() }
    }

    fn name(&self, field: &Field<'_>) -> Ident {
        format_ident!("__{}{}", self.role, field.number)
    }

    fn pattern(&self, variant: &Variant<'_>, mutability: Option<TokenStream>) -> TokenStream {
        let (path, by_ref) = (path(variant), (!self.by_copy).then(|| quote!(ref)));
        let fields = variant.wire_fields().map(|field| {
            let (member, name) = (&field.member, self.name(field));
            quote!(#member: #by_ref #mutability #name)
        });
        quote!(#path { #(#fields,)* .. })
    }

    fn shared(&self, field: &Field<'_>) -> TokenStream {
        let name = self.name(field);
        if self.by_copy { quote!(&#name) } else { quote!(#name) }
    }

    fn edit(&self, field: &Field<'_>, call: impl Fn(TokenStream) -> TokenStream) -> TokenStream {
        let (name, owner, member) =
            (self.name(field), format_ident!("__{}", self.role), &field.member);
        if self.by_copy {
            let call = call(quote!(&mut #name));
            quote!((#call, #owner.#member = #name).0)
        } else {
            call(quote!(#name))
        }
    }
}

/// Makes a variant of `value`s, each of which may return an `error`.
fn construct(
    variant: &Variant<'_>,
    error: TokenStream,
    value: impl Fn(&Field<'_>) -> TokenStream,
) -> TokenStream {
    let mut values: Vec<_> = variant.wire_fields().map(value).collect();
    let mut groups = TokenStream::new();
    if values.len() > MOST_FIELDS_INLINE {
        for (number, group) in values.chunks_mut(GROUP_FIELDS).enumerate() {
            let name = format_ident!("__group{number}");
            groups.extend(quote! {
                let #name = __p::group(|| __p::Result::<_, #error>::Ok((#(#group,)*)))?;
            });
            for (index, value) in (0..).map(syn::Index::from).zip(group) {
                *value = quote!(#name.#index);
            }
        }
    }
    let (path, mut values) = (path(variant), values.into_iter());
    let fields = variant.fields.iter().map(|field| {
        let value = if field.is_skipped() { Some(default(field)) } else { values.next() };
        let member = &field.member;
        quote!(#member: #value)
    });
    let value = quote!(#path { #(#fields),* });
    if groups.is_empty() { value } else { quote!({ #groups #value }) }
}
