//! `#[derive(Columns)]`: a type of columns, and a shared and a mutable view of its rows.

mod container;
mod fields;
mod names;
mod views;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{Data, Generics, Type, parse_quote};

use crate::ast::{Container, Field};
use crate::errors::Errors;
use crate::expand::{Context, bounds};
use crate::tokens::generated;

/// What every part of the output needs to know.
struct ColumnsPlan<'a> {
    context: Context<'a>,
    container: &'a Container<'a>,
    fields: &'a [Field<'a>],
    /// The names of the columns, the two views, and the type that stands for each field.
    columns: Ident,
    shared: Ident,
    mutable: Ident,
    marker: Ident,
    /// The struct's, with a lifetime for the borrow in front.
    view_generics: Generics,
    /// The `where` clause of every impl.
    bounds: TokenStream,
}

impl<'a> ColumnsPlan<'a> {
    fn new(container: &'a Container<'a>) -> Self {
        let (context, ident) = (Context::new(container, true), generated(&container.input.ident));
        let fields = &container.variants[0].fields[..];
        let mut view_generics = container.input.generics.clone();
        view_generics.params.insert(0, parse_quote!('__columns));
        let mut bounds = bounds::decode(&context);
        if !container.input.generics.params.is_empty() {
            bounds.extend(context.without_self(quote!(Self: __c::DerivesPack,)));
        }
        // `for` defers a bound that is false, so that a mistake is reported in one place only.
        for field in fields {
            let (codec, ty) = (context.codec(field), context.without_self(&field.source.ty));
            if field.is_skipped() {
                bounds.extend(quote!(for<'__x> #ty: __c::Keep,));
            } else if !field.recursive && !context.is_generic(quote!(#codec #ty)) {
                bounds.extend(quote!(for<'__x> #codec: __p::Encoder<#ty>,));
            }
        }
        Self {
            context,
            container,
            fields,
            columns: format_ident!("{ident}Columns"),
            shared: format_ident!("{ident}ColumnsRef"),
            mutable: format_ident!("{ident}ColumnsMut"),
            marker: format_ident!("__{ident}ColumnsField"),
            view_generics,
            bounds,
        }
    }

    /// The struct's type.
    fn row(&self) -> TokenStream {
        self.with_arguments(&self.container.input.ident)
    }

    fn with_arguments(&self, ident: &Ident) -> TokenStream {
        let arguments = self.container.input.generics.split_for_impl().1;
        quote!(#ident #arguments)
    }

    fn ty(&self, field: &Field<'_>) -> TokenStream {
        self.context.without_self(&field.source.ty)
    }

    /// Declares a struct with the row's own bounds.
    fn declare(&self, name: &Ident, generics: &Generics, body: TokenStream) -> TokenStream {
        let (vis, clause) = (&self.container.input.vis, &generics.where_clause);
        let allowed = self.container.allowed_lints();
        self.context.without_self(quote!(#allowed #vis struct #name #generics #clause { #body }))
    }
}

/// Mistakes in attributes are left to the derive of `Pack`, so that each is reported once.
pub fn derive(container: &Container<'_>) -> TokenStream {
    let mut errors = Errors::default();
    check(container, &mut errors);
    if !errors.is_empty() {
        return errors.into_tokens();
    }
    let plan = ColumnsPlan::new(container);
    let types = [fields::declare(&plan), container::declare(&plan), views::declare(&plan)];
    let impls = [fields::impls(&plan), container::impls(&plan), views::impls(&plan)];
    let impls = plan.context.wrap(quote! {
        use __pack::__private::columns as __c;
        #(#impls)*
    });
    quote!(#(#types)* #impls)
}

fn check(container: &Container<'_>, errors: &mut Errors) {
    let ident = &container.input.ident;
    if !matches!(container.input.data, Data::Struct(_)) {
        let message = "only a struct can be kept in columns; make this a field of one";
        return errors.add(ident.span(), message);
    }
    if container.fields().all(|field| field.pack.has("skip")) {
        errors.add(
            ident.span(),
            format!(
                "`{ident}` has no field to pack; columns need at least one that is not skipped"
            ),
        );
    }
    for field in container.fields().filter(|field| !field.is_skipped()) {
        if let (Type::Reference(reference), false) = (&field.source.ty, field.pack.has("with")) {
            let message =
                "columns own their values, so this field can't borrow; use an owned type or `Cow`";
            errors.add(reference.and_token.span, message);
        }
    }
    names::check(container, errors);
}
