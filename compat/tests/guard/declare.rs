//! Declares a type for both crates, with the domain of each field after `=`.

macro_rules! structs {
    ($(
        $(#[$outer:meta])*
        $Name:ident { $($(#[$attribute:meta])* $field:ident: $Field:ty = $domain:expr,)* }
    )*) => {$(
        #[derive(Clone, Debug, pack_core::Pack, old_core::Pack)]
        $(#[$outer])*
        pub struct $Name {
            $($(#[$attribute])* $field: $Field,)*
        }

        impl Value for $Name {
            fn sample(random: &mut Rng, _: Domain) -> Self {
                Self { $($field: Value::sample(random, $domain),)* }
            }

            fn change(&mut self, random: &mut Rng, _: Domain, change: Change) {
                change_one(&mut [$((&mut self.$field, $domain)),*], random, change);
            }

            fn push_bits(&self, bits: &mut Vec<u64>) {
                $(self.$field.push_bits(bits);)*
            }
        }
    )*};
}

macro_rules! enums {
    ($(
        $(#[$outer:meta])*
        $Name:ident {$(
            $(#[$tag:meta])*
            $Variant:ident $({ $($(#[$attribute:meta])* $field:ident: $Field:ty = $domain:expr),* })?,
        )*}
    )*) => {$(
        #[derive(Clone, Debug, pack_core::Pack, old_core::Pack)]
        $(#[$outer])*
        pub enum $Name {
            $($(#[$tag])* $Variant $({ $($(#[$attribute])* $field: $Field),* })?,)*
        }

        impl Value for $Name {
            fn sample(random: &mut Rng, _: Domain) -> Self {
                let variants: &[fn(&mut Rng) -> Self] =
                    &[$(|_random| Self::$Variant $({ $($field: Value::sample(_random, $domain)),* })?),*];
                pick(random, variants)(random)
            }

            fn change(&mut self, random: &mut Rng, domain: Domain, change: Change) {
                let fields: &mut [(&mut dyn Value, Domain)] = match self {
                    $(Self::$Variant $({ $($field),* })? => &mut [$($(($field, $domain)),*)?],)*
                };
                if fields.is_empty() || (change == Change::Nudge && random.u8(..4) == 0) {
                    *self = Self::sample(random, domain);
                } else {
                    change_one(fields, random, change);
                }
            }

            fn push_bits(&self, bits: &mut Vec<u64>) {
                match self {$(
                    Self::$Variant $({ $($field),* })? => {
                        stringify!($Variant).to_owned().push_bits(bits);
                        $($($field.push_bits(bits);)*)?
                    }
                )*}
            }
        }
    )*};
}

pub(crate) use {enums, structs};

use crate::domain::Domain;
use crate::value::{Change, Value};

pub fn change_one(
    fields: &mut [(&mut dyn Value, Domain)],
    random: &mut fastrand::Rng,
    change: Change,
) {
    let (field, domain) = &mut fields[random.usize(..fields.len())];
    field.change(random, *domain, change);
}
