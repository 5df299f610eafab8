//! The names of each field's methods.

use proc_macro2::Ident;
use quote::format_ident;
use syn::Member;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use crate::ast::{Container, Field};
use crate::errors::Errors;

/// The methods of the columns themselves, and of the traits that they implement.
const OF_COLUMNS: &[&str] = &[
    "new",
    "with_capacity",
    "len",
    "is_empty",
    "push",
    "extend_from_slice",
    "pop",
    "swap_remove",
    "truncate",
    "clear",
    "reserve",
    "shrink_to_fit",
    "heap_bytes",
    "get",
    "get_mut",
    "iter",
    "clone",
    "clone_from",
    "default",
    "into_iter",
];
const OF_VIEWS: &[&str] = &["to_value", "assign", "apply_delta"];

pub fn getter(field: &Field<'_>) -> Ident {
    match &field.member {
        Member::Named(ident) => ident.clone(),
        Member::Unnamed(index) => format_ident!("field_{}", index.index),
    }
}

pub fn setter(field: &Field<'_>) -> Ident {
    format_ident!("set_{}", getter(field))
}

/// `len` is too common a name for a field to refuse.
pub fn column(field: &Field<'_>) -> Ident {
    let name = getter(field);
    if OF_COLUMNS.iter().any(|taken| name.unraw() == taken) {
        format_ident!("{name}_column")
    } else {
        name
    }
}

pub fn check(container: &Container<'_>, errors: &mut Errors) {
    for field in container.fields() {
        let name = getter(field).unraw();
        let others = || container.fields().filter(|other| other.number != field.number);
        let taken = if OF_VIEWS.iter().any(|taken| name == taken) {
            "a method of every row".to_owned()
        } else if let Some(other) = others().find(|other| setter(other) == name) {
            format!("the setter of `{}`", getter(other))
        } else if let Some(other) = others().find(|other| column(other) == name) {
            format!("the column of `{}`", getter(other))
        } else {
            continue;
        };
        let remedy = format!(
            "rename the field, and keep its name in files with #[pack(rename = \"{name}\")]"
        );
        errors.add(field.source.ident.span(), format!("`{name}` is already {taken}; {remedy}"));
    }
}
