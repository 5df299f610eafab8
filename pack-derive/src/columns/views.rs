//! The two views of a row.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{ColumnsPlan, names};

pub fn declare(plan: &ColumnsPlan<'_>) -> TokenStream {
    let (columns, krate) = (plan.with_arguments(&plan.columns), &plan.container.krate);
    let view = |name: &Ident, mutability: TokenStream, methods: &str| {
        let doc = format!("A row of [`{}`], with {methods} for each field.", plan.columns);
        let body =
            quote!(columns: &'__columns #mutability #columns, index: #krate::__private::usize);
        let declaration = plan.declare(name, &plan.view_generics, body);
        quote!(#[doc = #doc] #declaration)
    };
    let shared = view(&plan.shared, quote!(), "a getter");
    let mutable = view(&plan.mutable, quote!(mut), "a getter and a setter");
    quote!(#shared #mutable)
}

pub fn impls(plan: &ColumnsPlan<'_>) -> TokenStream {
    let (generics, arguments, _) = plan.view_generics.split_for_impl();
    let (shared, mutable, bounds) = (&plan.shared, &plan.mutable, &plan.bounds);
    let (reading, writing) = ([shared, mutable].map(|view| reading(plan, view)), writing(plan));
    quote! {
        #(#reading)*

        impl #generics #mutable #arguments #bounds { #writing }

        #[automatically_derived]
        impl #generics __c::Clone for #shared #arguments #bounds {
            fn clone(&self) -> Self {
                *self
            }
        }

        #[automatically_derived]
        impl #generics __c::Copy for #shared #arguments #bounds {}

        impl #generics __c::Row for #shared #arguments #bounds {
            #[inline]
            fn at(self, __index: __p::usize) -> Self {
                Self { columns: self.columns, index: __index }
            }
        }
    }
}

fn reading(plan: &ColumnsPlan<'_>, view: &Ident) -> TokenStream {
    let (generics, arguments, _) = plan.view_generics.split_for_impl();
    let (row, ident, bounds) = (plan.row(), &plan.container.input.ident, &plan.bounds);
    let getters = plan.fields.iter().map(|field| {
        let (vis, name, ty, path) =
            (&field.source.vis, names::getter(field), plan.ty(field), plan.path(field));
        let doc = format!("Reads `{name}`.");
        quote! {
            #[doc = #doc]
            #[inline]
            #vis fn #name(&self) -> #ty {
                self.columns.#path.get(self.index)
            }
        }
    });
    let values = plan.fields.iter().map(|field| {
        let (member, getter) = (&field.member, names::getter(field));
        quote!(#member: Self::#getter(self))
    });
    quote! {
        impl #generics #view #arguments #bounds {
            #(#getters)*

            /// Reads the whole row.
            #[inline]
            pub fn to_value(&self) -> #row {
                #ident { #(#values),* }
            }
        }

        #[automatically_derived]
        impl #generics __c::From<#view #arguments> for #row #bounds {
            fn from(__view: #view #arguments) -> Self {
                __view.to_value()
            }
        }

        #[automatically_derived]
        impl #generics __c::fmt::Debug for #view #arguments #bounds for<'__x> #row: __c::fmt::Debug {
            fn fmt(&self, __f: &mut __c::fmt::Formatter<'_>) -> __c::fmt::Result {
                __c::fmt::Debug::fmt(&self.to_value(), __f)
            }
        }
    }
}

fn writing(plan: &ColumnsPlan<'_>) -> TokenStream {
    let row = plan.row();
    let setters = plan.fields.iter().map(|field| {
        let (vis, name, ty, path) =
            (&field.source.vis, names::setter(field), plan.ty(field), plan.path(field));
        let doc = format!("Replaces `{}`.", names::getter(field));
        quote! {
            #[doc = #doc]
            ///
            /// # Errors
            /// Those of encoding the field. Nothing is then changed.
            #[inline]
            #vis fn #name(&mut self, __value: #ty) -> __pack::Result<()> {
                self.columns.#path.set(self.index, &__value)
            }
        }
    });
    quote! {
        #(#setters)*

        /// Replaces the whole row.
        ///
        /// # Errors
        /// Those of encoding the row, which name the field. Nothing is then changed.
        #[inline]
        pub fn assign(&mut self, __row: &#row) -> __pack::Result<()> {
            self.columns.table.set(self.index, __row)
        }

        /// Applies what `encode_delta` made against this row's value.
        ///
        /// # Errors
        /// Those of `decode_delta`. Nothing is then changed.
        pub fn apply_delta(&mut self, __bytes: &[__c::u8]) -> __pack::Result<()> {
            self.columns.table.apply_delta(self.index, __bytes)
        }
    }
}
