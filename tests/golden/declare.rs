//! Declares types that derive `Pack` and describe themselves.
//!
//! A description is the declaration's own text. Taking it from pack's schema would hand the second
//! decoder the very constants that it is there to check.

macro_rules! attributes {
    ($(#[$name:ident $(($($keys:tt)*))?])*) => {
        &[$((stringify!($name), stringify!($($($keys)*)?))),*]
    };
}

macro_rules! fields {
    ($suite:ident; $($field:tt $(#$attribute:tt)*: $type:ty),*) => {
        $crate::notation::list([$($crate::notation::describe_field(
            stringify!($field),
            $crate::declare::attributes!($(#$attribute)*),
            <$type as $crate::notation::Notation>::describe($suite),
        )),*])
    };
}

macro_rules! struct_notation {
    ($name:ident $($field:tt $(#$attribute:tt)*: $type:ty),*) => {
        impl $crate::notation::Notation for $name {
            fn describe(suite: &mut $crate::suite::Suite) -> String {
                suite.define::<Self>(stringify!($name), |suite| {
                    let fields =
                        $crate::declare::fields!(suite; $($field $(#$attribute)*: $type),*);
                    format!(r#","fields":{fields}"#)
                })
            }

            fn show(&self) -> String {
                $crate::notation::show_fields(&[
                    $(($crate::declare::attributes!($(#$attribute)*), self.$field.show())),*
                ])
            }
        }
    };
}

macro_rules! declare {
    ($(struct $name:ident { $($(#$attribute:tt)* $field:ident: $type:ty,)* })*) => {$(
        #[derive(pack_core::Pack, Clone)]
        struct $name { $($(#$attribute)* $field: $type),* }

        $crate::declare::struct_notation!($name $($field $(#$attribute)*: $type),*);
    )*};
    ($($(#$outer:tt)* enum $name:ident {$(
        $(#$tag:tt)* $variant:ident $({ $($(#$attribute:tt)* $field:ident: $type:ty),* })?,
    )*})*) => {$(
        #[derive(pack_core::Pack, Clone)]
        $(#$outer)*
        enum $name { $($(#$tag)* $variant $({ $($(#$attribute)* $field: $type),* })?),* }

        impl $crate::notation::Notation for $name {
            fn describe(suite: &mut $crate::suite::Suite) -> String {
                use $crate::declare::{attributes, fields};
                use $crate::notation::{list, members};

                suite.define::<Self>(stringify!($name), |_suite| {
                    let variants = list([$(format!(
                        r#"{{"name":"{}"{},"fields":{}}}"#,
                        stringify!($variant),
                        members(attributes!($(#$tag)*)),
                        fields!(_suite; $($($field $(#$attribute)*: $type),*)?),
                    )),*]);
                    format!(r#"{},"variants":{variants}"#, members(attributes!($(#$outer)*)))
                })
            }

            fn show(&self) -> String {
                match self {$(
                    Self::$variant $({ $($field),* })? => {
                        let fields = $crate::notation::show_fields(&[
                            $($(($crate::declare::attributes!($(#$attribute)*), $field.show())),*)?
                        ]);
                        format!(r#"{{"{}":{fields}}}"#, stringify!($variant))
                    }
                )*}
            }
        }
    )*};
}

/// Declares structs of one field.
macro_rules! wrappers {
    ($($(#$attribute:tt)* $name:ident($type:ty);)*) => {$(
        #[derive(pack_core::Pack, Clone)]
        struct $name($(#$attribute)* $type);

        $crate::declare::struct_notation!($name 0 $(#$attribute)*: $type);
    )*};
}

/// Declares structs of one field, and gives each one's values to a method of the suite.
macro_rules! cases {
    ($suite:ident.$method:ident: $(
        $(#$attribute:tt)* $name:ident($type:ty) = $values:expr;
    )*) => {$(
        $crate::declare::wrappers!($(#$attribute)* $name($type););
        let mut values = Vec::new();
        for value in $values {
            values.push($name(value));
        }
        $suite.$method(&values);
    )*};
}

pub(crate) use {attributes, cases, declare, fields, struct_notation, wrappers};
