//! A marker type for each field, and the tree of columns that they make.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::ColumnsPlan;
use crate::ast::Field;
use crate::expand::{default, members};

/// It is private, which lets it name the types of private fields.
pub fn declare(plan: &ColumnsPlan<'_>) -> TokenStream {
    let (marker, krate) = (&plan.marker, &plan.container.krate);
    quote! {
        struct #marker<const N: #krate::__private::usize, Row>(#krate::__private::PhantomData<Row>);
    }
}

pub fn impls(plan: &ColumnsPlan<'_>) -> TokenStream {
    let input = plan.container.input;
    let (generics, bounds, row) = (input.generics.split_for_impl().0, &plan.bounds, plan.row());
    let columns = plan.with_arguments(&plan.columns);
    let impls = plan.fields.iter().map(|field| {
        let (marker, ty, member) = (plan.marker(field), plan.ty(field), &field.member);
        let (codec, step) = if field.is_skipped() {
            (quote!(__c::Unsent<Self>), quote!(__p::None))
        } else {
            let step = plan.fields[..field.number].iter().filter(|f| !f.is_skipped()).count();
            (plan.context.codec(field), quote!(__p::Some(#step)))
        };
        let needs_clone = (field.pack.has("skip") && !plan.context.is_generic(&field.source.ty))
            .then(|| quote_spanned!(field.source.ty.span()=> const _: () = __c::needs_clone::<#ty>();));
        // The fields of a `repr(packed)` struct can't be borrowed, so they are copied.
        let by_copy = plan.container.is_repr_packed();
        let value = if by_copy { quote!({ __row.#member }) } else { quote!(__row.#member) };
        let default = (field.is_skipped() || field.pack.has("default")).then(|| {
            let value = plan.context.without_self(default(field));
            quote!(const DEFAULT: __c::Option<fn() -> #ty> = __p::Some(|| #value);)
        });
        quote! {
            #needs_clone

            impl #generics __c::ColumnField for #marker #bounds {
                type Row = #row;
                type Columns = #columns;
                type Value = #ty;
                type Codec = #codec;
                const STEP: __c::Option<__p::usize> = #step;
                #default

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn stage(__row: &#row, __fault: &mut __c::Option<__pack::Error>) -> __p::Flow<__c::Staged<#ty>> {
                    __c::Column::<#ty, Self>::stage_field(&#value, __fault)
                }
            }
        }
    });
    let attributes = members(&plan.context);
    // A generic struct has this among its bounds.
    let needs_pack = (input.generics.params.is_empty())
        .then(|| quote_spanned!(input.ident.span()=> const _: () = __c::needs_pack::<#row>();));
    quote! {
        #attributes
        #(#impls)*
        #needs_pack
    }
}

impl ColumnsPlan<'_> {
    pub(super) fn marker(&self, field: &Field<'_>) -> TokenStream {
        let (marker, number, row) = (&self.marker, field.number, self.row());
        quote!(#marker<#number, #row>)
    }

    /// The type that holds the columns of `fields`.
    pub(super) fn tree(&self, fields: &[Field<'_>]) -> TokenStream {
        if let [field] = fields {
            let (krate, ty, marker) = (&self.container.krate, self.ty(field), self.marker(field));
            return quote!(#krate::__private::columns::Column<#ty, #marker>);
        }
        let (left, right) = fields.split_at(fields.len() / 2);
        let (left, right) = (self.tree(left), self.tree(right));
        quote!((#left, #right))
    }

    /// The way from the type of columns to one column.
    pub(super) fn path(&self, field: &Field<'_>) -> TokenStream {
        let (mut path, mut index, mut count) =
            (quote!(table.store), field.number, self.fields.len());
        while count > 1 {
            let half = count / 2;
            let side = syn::Index::from(usize::from(index >= half));
            (index, count) =
                if index < half { (index, half) } else { (index - half, count - half) };
            path.extend(quote!(.#side));
        }
        path
    }
}
