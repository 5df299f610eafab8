//! Writes types and values as the JSON that README.md describes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::marker::PhantomData;
use std::net::Ipv4Addr;
use std::num::NonZero;
use std::time::Duration;
use std::{borrow::Cow, rc::Rc, sync::Arc};

use pack_core::Convert;

use crate::suite::Suite;

pub trait Notation {
    /// Also defines, in the suite, the derived types that the description names.
    fn describe(suite: &mut Suite) -> String;
    fn show(&self) -> String;
}

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(","))
}

pub fn quoted(text: &str) -> String {
    let escape = |c| match c {
        '"' | '\\' => format!("\\{c}"),
        '\0'..' ' => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// An attribute's name, and the text of its keys.
pub type Attribute = (&'static str, &'static str);

/// Members to append to an object: `#[quant(bits = 8, wrap)]` is `,"quant":{"bits":8,"wrap":true}`.
pub fn members(attributes: &[Attribute]) -> String {
    attributes.iter().map(|(name, text)| format!(r#","{name}":{{{}}}"#, keys(text))).collect()
}

fn keys(text: &str) -> String {
    let text: String = text.split_whitespace().collect();
    let mut in_array = false;
    let keys = text.split(|c| {
        in_array = c == '[' || in_array && c != ']';
        c == ',' && !in_array
    });
    let members = keys.filter(|key| !key.is_empty()).map(|key| {
        let (name, value) = key.split_once('=').unwrap_or((key, "true"));
        match name {
            "range" => format!(r#""range":[{}]"#, value.replace("..=", ",")),
            "with" | "predict" => format!(r#""{name}":"{value}""#),
            _ => format!(r#""{name}":{value}"#),
        }
    });
    members.collect::<Vec<_>>().join(",")
}

pub fn describe_field(name: &str, attributes: &[Attribute], description: String) -> String {
    format!(r#"{{"name":"{name}","type":{description}{}}}"#, members(attributes))
}

pub fn show_fields(fields: &[(&[Attribute], String)]) -> String {
    let sent = fields.iter().filter(|field| !members(field.0).contains(r#""skip":true"#));
    list(sent.map(|field| field.1.clone()))
}

macro_rules! notation {
    ($(
        $([$($generics:tt)*])? for $type:ty:
        |$suite:pat_param| $describe:expr, |$value:pat_param| $show:expr;
    )*) => {$(
        impl$(<$($generics)*>)? Notation for $type {
            fn describe($suite: &mut Suite) -> String {
                $describe
            }

            fn show(&self) -> String {
                let $value = self;
                $show
            }
        }
    )*};
}

macro_rules! integers {
    ($($type:ident)*) => {notation! {$(
        for $type: |_| quoted(stringify!($type)), |v| v.to_string();
        for NonZero<$type>: |_| quoted(concat!("nonzero ", stringify!($type))), |v| v.to_string();
    )*}};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

fn holding<T: Notation>(kind: &str, suite: &mut Suite) -> String {
    format!(r#"{{"{kind}":{}}}"#, T::describe(suite))
}

fn tuple(parts: &[String]) -> String {
    format!(r#"{{"tuple":[{}]}}"#, parts.join(","))
}

fn set<K: Notation>(suite: &mut Suite, hashed: bool) -> String {
    format!(r#"{{"set":{},"hashed":{hashed}}}"#, K::describe(suite))
}

fn map<K: Notation, V: Notation>(suite: &mut Suite, hashed: bool) -> String {
    format!(r#"{{"map":[{},{}],"hashed":{hashed}}}"#, K::describe(suite), V::describe(suite))
}

fn variant(name: &str, field: Option<String>) -> String {
    format!(r#"{{"{name}":{}}}"#, list(field))
}

fn entries<const N: usize>(entries: impl Iterator<Item = [String; N]>) -> String {
    let mut entries: Vec<_> = entries.map(list).collect();
    entries.sort();
    list(entries)
}

notation! {
    for bool: |_| quoted("bool"), |v| u8::from(*v).show();
    for char: |_| quoted("char"), |v| u32::from(*v).show();
    for f32: |_| quoted("f32"), |v| format!(r#""{:#010x}""#, v.to_bits());
    for f64: |_| quoted("f64"), |v| format!(r#""{:#018x}""#, v.to_bits());
    for String: |_| quoted("string"), |v| quoted(v);
    for Cow<'_, str>: |_| quoted("string"), |v| quoted(v);
    for Duration: |_| quoted("duration"), |v| (v.as_secs(), v.subsec_nanos()).show();
    for Ipv4Addr: |s| u32::describe(s), |v| v.to_bits().show();
    for (): |_| tuple(&[]), |_| list([]);
    [T] for PhantomData<T>: |_| tuple(&[]), |_| list([]);
    [A: Notation, B: Notation] for (A, B):
        |s| tuple(&[A::describe(s), B::describe(s)]), |(a, b)| list([a.show(), b.show()]);
    [T: Notation] for Box<T>: |s| holding::<T>("pointer", s), |v| T::show(v);
    [T: Notation] for Rc<T>: |s| holding::<T>("pointer", s), |v| T::show(v);
    [T: Notation] for Arc<T>: |s| holding::<T>("pointer", s), |v| T::show(v);
    [T: Notation] for Option<T>:
        |s| holding::<T>("option", s),
        |v| variant(if v.is_some() { "Some" } else { "None" }, v.as_ref().map(T::show));
    [T: Notation, E: Notation] for Result<T, E>:
        |s| format!(r#"{{"result":[{},{}]}}"#, T::describe(s), E::describe(s)),
        |v| match v {
            Ok(value) => variant("Ok", Some(value.show())),
            Err(error) => variant("Err", Some(error.show())),
        };
    [T: Notation, const N: usize] for [T; N]:
        |s| format!(r#"{{"array":{},"length":{N}}}"#, T::describe(s)),
        |v| list(v.iter().map(T::show));
    [T: Notation] for Vec<T>: |s| holding::<T>("sequence", s), |v| list(v.iter().map(T::show));
    [T: Notation] for VecDeque<T>: |s| holding::<T>("sequence", s), |v| list(v.iter().map(T::show));
    [K: Notation] for BTreeSet<K>:
        |s| set::<K>(s, false), |v| entries(v.iter().map(|k| [k.show()]));
    [K: Notation] for HashSet<K>:
        |s| set::<K>(s, true), |v| entries(v.iter().map(|k| [k.show()]));
    [K: Notation, V: Notation] for BTreeMap<K, V>:
        |s| map::<K, V>(s, false), |v| entries(v.iter().map(|(k, v)| [k.show(), v.show()]));
    [K: Notation, V: Notation] for HashMap<K, V>:
        |s| map::<K, V>(s, true), |v| entries(v.iter().map(|(k, v)| [k.show(), v.show()]));
}

/// Converts an address to the number that its notation shows.
pub struct Address;

impl Convert<Ipv4Addr> for Address {
    type Packed = u32;

    fn pack(address: &Ipv4Addr) -> pack_core::Result<u32> {
        Ok(address.to_bits())
    }

    fn unpack(bits: u32) -> pack_core::Result<Ipv4Addr> {
        Ok(bits.into())
    }
}
