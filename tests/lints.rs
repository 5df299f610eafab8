//! The derives compile in a crate that forbids every lint that it can.

#![forbid(warnings, deprecated, unused, nonstandard_style, future_incompatible, let_underscore)]
#![forbid(rust_2018_idioms, rust_2021_compatibility, rust_2024_compatibility, unsafe_code)]
#![forbid(dead_code, unreachable_code, unreachable_patterns, unused_variables, unused_parens)]
#![forbid(private_bounds, private_interfaces, non_snake_case, non_camel_case_types)]
#![forbid(unused_qualifications, unused_results, unused_lifetimes, redundant_lifetimes)]
#![forbid(trivial_casts, trivial_numeric_casts, redundant_imports, missing_docs, unnameable_types)]
#![forbid(missing_debug_implementations, clippy::all, clippy::pedantic)]

use pack_core::{Columns, Pack, decode, encode};

const BITS: u32 = 5;
const LIMIT: f64 = 100.0;

#[derive(Pack, Clone, Copy, Debug, PartialEq)]
enum Never {}

#[derive(Pack, Clone, Debug, PartialEq)]
struct Marker;

#[derive(Pack, Clone, Debug, PartialEq)]
struct Private(#[pack(bits = BITS)] u8);

/// A public type with private fields.
#[derive(Pack, Debug, PartialEq)]
#[pack(max_bits = 2 * 100)]
pub struct Public<T, const N: usize> {
    hidden: Private,
    #[pack(range = 0..N, default = 1)]
    index: u8,
    #[quant(bits = BITS + 3, min = -LIMIT, max = if N > 1 { LIMIT } else { 1.0 })]
    #[pack(default = [0, 1], moved = false)]
    at: [f32; 2],
    #[pack(skip)]
    cache: T,
    #[deprecated = "no longer read"]
    legacy: bool,
}

#[derive(Pack, Debug, PartialEq)]
enum Order {
    Wait(Marker),
    Impossible(Never, u8),
    Then(Box<Order>),
    #[deprecated = "no longer given"]
    Retreat,
}

#[derive(Pack, Debug)]
struct Borrowing<'a> {
    name: &'a str,
}

#[derive(Pack, Columns, Debug, PartialEq)]
struct Row {
    #[pack(bits = 3)]
    team: u8,
    hidden: Private,
}

macro_rules! sized {
    ($bits:expr) => {
        #[derive(Pack)]
        struct Sized(#[pack(bits = $bits * 2, default = $bits)] u8, #[pack(range = 0..=$bits)] u8);
    };
}

sized!(1 + 2);

#[test]
fn the_types_work() {
    let order = Order::Then(Box::new(Order::Wait(Marker)));
    assert_eq!(decode(&encode(&order).unwrap()), Ok(order));
    assert_eq!(encode(&Borrowing { name: "a" }), encode("a"));
    assert_eq!((Public::<u8, 4>::MIN_BITS, Sized::MIN_BITS), (24, 8));
    assert!(RowColumns::new().is_empty());
}
