//! The type of columns.

use proc_macro2::TokenStream;
use quote::quote;

use super::{ColumnsPlan, names};
use crate::ast::Field;

pub fn declare(plan: &ColumnsPlan<'_>) -> TokenStream {
    let (input, krate) = (plan.container.input, &plan.container.krate);
    let doc = format!(
        "A list of [`{}`], with each field in a column of its own, bit-packed if its size is fixed.",
        input.ident
    );
    let tree = plan.tree(plan.fields);
    let body = quote!(table: #krate::__private::columns::Table<#tree>);
    let declaration = plan.declare(&plan.columns, &input.generics, body);
    quote!(#[doc = #doc] #declaration)
}

pub fn impls(plan: &ColumnsPlan<'_>) -> TokenStream {
    let generics = plan.container.input.generics.split_for_impl().0;
    let (columns, bounds) = (plan.with_arguments(&plan.columns), &plan.bounds);
    let (methods, traits, wire) = (methods(plan), standard_traits(plan), wire_traits(plan));
    let accessors = plan.fields.iter().map(|field| accessor(plan, field));
    quote! {
        impl #generics #columns #bounds {
            #methods
            #(#accessors)*
        }

        #traits
        #wire
    }
}

fn accessor(plan: &ColumnsPlan<'_>, field: &Field<'_>) -> TokenStream {
    let (vis, name, ty, path) =
        (&field.source.vis, names::column(field), plan.ty(field), plan.path(field));
    let doc = format!("Iterates over `{}` in every row.", names::getter(field));
    quote! {
        #[doc = #doc]
        #[inline]
        #vis fn #name(&self) -> __pack::columns::Values<'_, #ty, impl __c::ColumnField<Value = #ty>> {
            self.#path.values()
        }
    }
}

fn methods(plan: &ColumnsPlan<'_>) -> TokenStream {
    let (row, shared, mutable) = (plan.row(), &plan.shared, &plan.mutable);
    let arguments = plan.view_generics.split_for_impl().1;
    quote! {
        /// No rows, and no allocation.
        pub const fn new() -> Self {
            Self { table: __c::Table::EMPTY }
        }

        /// No rows, and room for `rows`.
        pub fn with_capacity(__rows: __p::usize) -> Self {
            let mut __columns = Self::new();
            __columns.reserve(__rows);
            __columns
        }

        /// The number of rows.
        #[inline]
        pub fn len(&self) -> __p::usize {
            self.table.len()
        }

        /// Whether there are no rows.
        #[inline]
        pub fn is_empty(&self) -> __c::bool {
            self.table.len() == 0
        }

        /// Appends a row.
        ///
        /// # Errors
        /// Those of encoding the row, which name the field. Nothing is then changed.
        #[inline]
        pub fn push(&mut self, __row: &#row) -> __pack::Result<()> {
            self.table.push(__row)
        }

        /// Appends all the rows, or none.
        ///
        /// # Errors
        /// As for [`push`](Self::push), with the index of the first row that is refused.
        pub fn extend_from_slice(&mut self, __rows: &[#row]) -> __pack::Result<()> {
            self.table.extend_from_slice::<Self>(__rows)
        }

        /// Removes the last row, if there is one.
        pub fn pop(&mut self) -> __c::Option<#row> {
            __p::Some(self.swap_remove(self.table.len().checked_sub(1)?))
        }

        /// Removes a row, and moves the last one to its place.
        ///
        /// # Panics
        /// If there is no such row.
        #[track_caller]
        pub fn swap_remove(&mut self, __index: __p::usize) -> #row {
            self.table.expect_row(__index);
            let __row = #shared { columns: &*self, index: __index }.to_value();
            self.table.swap_remove(__index);
            __row
        }

        /// Keeps at most the first `len` rows, and all the memory.
        pub fn truncate(&mut self, __len: __p::usize) {
            self.table.truncate(__len);
        }

        /// Removes all the rows, and keeps the memory.
        pub fn clear(&mut self) {
            self.table.truncate(0);
        }

        /// Makes room for `additional` more rows.
        pub fn reserve(&mut self, __additional: __p::usize) {
            __c::Store::reserve(&mut self.table.store, __additional);
        }

        /// Gives back the room that no row uses.
        pub fn shrink_to_fit(&mut self) {
            __c::Store::shrink_to_fit(&mut self.table.store);
        }

        /// The bytes that the columns have allocated, spare room included. What a value owns, such
        /// as a string's text, is not counted.
        pub fn heap_bytes(&self) -> __p::usize {
            __c::Store::heap_bytes(&self.table.store)
        }

        /// A view of a row, or `None` if there is no such row.
        #[inline]
        pub fn get<'__columns>(&'__columns self, __index: __p::usize) -> __c::Option<#shared #arguments> {
            (__index < self.table.len()).then_some(#shared { columns: self, index: __index })
        }

        /// A view that can change a row, or `None` if there is no such row.
        #[inline]
        pub fn get_mut<'__columns>(&'__columns mut self, __index: __p::usize) -> __c::Option<#mutable #arguments> {
            (__index < self.table.len()).then_some(#mutable { columns: self, index: __index })
        }

        /// Iterates over views of the rows.
        #[inline]
        pub fn iter<'__columns>(&'__columns self) -> __pack::columns::Rows<#shared #arguments> {
            __pack::columns::Rows::new(#shared { columns: self, index: 0 }, self.table.len())
        }
    }
}

/// `for` defers the bounds on the row, so that it need not be `Debug` or `PartialEq`.
fn standard_traits(plan: &ColumnsPlan<'_>) -> TokenStream {
    let generics = plan.container.input.generics.split_for_impl().0;
    let (view_generics, view_arguments, _) = plan.view_generics.split_for_impl();
    let (columns, row) = (plan.with_arguments(&plan.columns), plan.row());
    let (bounds, shared) = (&plan.bounds, &plan.shared);
    quote! {
        #[automatically_derived]
        impl #generics __p::Default for #columns #bounds {
            fn default() -> Self {
                Self::new()
            }
        }

        #[automatically_derived]
        impl #generics __c::Clone for #columns #bounds {
            fn clone(&self) -> Self {
                let mut __copy = Self::new();
                __copy.table.copy_from(&self.table);
                __copy
            }

            fn clone_from(&mut self, __source: &Self) {
                self.table.copy_from(&__source.table);
            }
        }

        #[automatically_derived]
        impl #generics __c::fmt::Debug for #columns #bounds for<'__x> #row: __c::fmt::Debug {
            fn fmt(&self, __f: &mut __c::fmt::Formatter<'_>) -> __c::fmt::Result {
                __c::fmt::Debug::fmt(&self.iter(), __f)
            }
        }

        #[automatically_derived]
        impl #generics __c::PartialEq for #columns #bounds for<'__x> #row: __c::PartialEq {
            fn eq(&self, __other: &Self) -> __c::bool {
                let mut __pairs = __c::Iterator::zip(self.iter(), __other.iter());
                self.len() == __other.len()
                    && __c::Iterator::all(&mut __pairs, |(__a, __b)| __a.to_value() == __b.to_value())
            }
        }

        #[automatically_derived]
        impl #view_generics __c::IntoIterator for &'__columns #columns #bounds {
            type Item = #shared #view_arguments;
            type IntoIter = __pack::columns::Rows<Self::Item>;

            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }
    }
}

fn wire_traits(plan: &ColumnsPlan<'_>) -> TokenStream {
    let mut with_attributes = plan.container.input.generics.clone();
    with_attributes.params.push(syn::parse_quote!(__A: __p::Attributes));
    let with_attributes = with_attributes.split_for_impl().0;
    let generics = plan.container.input.generics.split_for_impl().0;
    let (columns, bounds) = (plan.with_arguments(&plan.columns), &plan.bounds);
    let (names, markers): (Vec<_>, Vec<_>) = (plan.fields.iter())
        .filter(|field| !field.is_skipped())
        .map(|field| (&field.name, plan.marker(field)))
        .unzip();
    let skips = names.len() < plan.fields.len();
    quote! {
        impl #generics __c::HasRows for #columns #bounds {
            const ROW: &'static __p::Schema =
                &__p::Schema::structure(&[#(__c::row_field::<#markers>(#names)),*]);
        }

        impl #generics __c::Columnar for #columns #bounds {
            #[inline]
            fn table(__columns: &Self) -> &__c::Table<impl __c::CodedStore> {
                &__columns.table
            }

            #[inline]
            fn table_mut(__columns: &mut Self) -> &mut __c::Table<impl __c::CodedStore> {
                &mut __columns.table
            }
        }

        impl #with_attributes __c::ColumnsSchema<__A> for #columns #bounds {
            const SCHEMA: &'static __p::Schema = &__c::columns_schema::<Self, __A>(
                &[#(__c::column_field::<#markers, __A>(#names)),*],
                #skips,
            );
        }

        #[automatically_derived]
        impl #generics __pack::Encode for #columns #bounds {
            type Encoder<__A: __p::Attributes> = __c::ByColumns<__A>;
        }

        #[automatically_derived]
        impl #generics __pack::Decode for #columns #bounds {
            type Decoder<__A: __p::Attributes> = __c::ByColumns<__A>;
        }
    }
}
