//! A type with all that a generator may stumble on. Each language's test spells out the same value.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::net::Ipv4Addr;
use std::time::Duration;

use pack_core::{Convert, Pack};

#[derive(Pack)]
pub struct Zoo {
    class: u8,
    max_speed: i16,
    #[pack(rename = "maxSpeed")]
    clashing: bool,
    encode: u64,
    zoo: i128,
    #[pack(rename = "\"); evil(); /* \u{2028}")]
    hostile: char,
    größe: Metres,
    text: String,
    bytes: Vec<u8>,
    #[quant(step = 0.5, min = -8, max = 8)]
    position: [f32; 3],
    grid: [[i8; 2]; 2],
    maybe: [Option<Option<u8>>; 3],
    map: Map,
    by_option: BTreeMap<Option<u8>, Team>,
    by_order: HashMap<Order, u8>,
    teams: BTreeSet<Team>,
    pairs: (Pair<u8>, Pair<String>),
    tree: Tree,
    chain: Chain,
    kinds: (weapons::Kind, armour::Kind),
    outcome: Result<Duration, ()>,
    #[pack(with = Address)]
    host: Ipv4Addr,
    #[pack(skip)]
    _cache: u8,
}

#[derive(Pack)]
struct Metres(f64);

#[derive(Pack)]
struct Map(HashMap<String, Vec<u16>>);

#[derive(Pack, PartialEq, Eq, PartialOrd, Ord)]
pub enum Team {
    Red,
    #[pack(rename = "</script>\"")]
    Blue,
}

#[derive(Pack, PartialEq, Eq, Hash)]
#[allow(clippy::enum_variant_names, reason = "C# has no such names")]
enum Order {
    Idle,
    Order(u8),
    Decode { kind: u8, idle: bool },
    Move(i8, i8),
}

#[derive(Pack)]
struct Pair<T> {
    first: T,
    second: T,
}

#[derive(Pack)]
struct Tree {
    children: Vec<Tree>,
}

#[derive(Pack)]
pub struct Chain {
    next: Option<Box<Chain>>,
}

mod weapons {
    #[derive(pack_core::Pack)]
    pub struct Kind(pub u8, pub bool);
}

mod armour {
    #[derive(pack_core::Pack)]
    pub struct Kind;
}

struct Address;

impl Convert<Ipv4Addr> for Address {
    type Packed = u32;

    fn pack(address: &Ipv4Addr) -> pack_core::Result<u32> {
        Ok(address.to_bits())
    }

    fn unpack(bits: u32) -> pack_core::Result<Ipv4Addr> {
        Ok(bits.into())
    }
}

pub fn zoo() -> Zoo {
    Zoo {
        class: 200,
        max_speed: -300,
        clashing: true,
        encode: u64::MAX,
        zoo: i128::MIN,
        hostile: '🦀',
        größe: Metres(0.1),
        text: "\u{feff}naïve".into(),
        bytes: vec![1, 2, 255],
        position: [1.5, -2.0, 8.0],
        grid: [[1, -2], [3, -4]],
        maybe: [None, Some(None), Some(Some(0))],
        map: Map([("b".into(), vec![]), ("a".into(), vec![7, 8])].into()),
        by_option: [(None, Team::Blue), (Some(4), Team::Red)].into(),
        by_order: [
            (Order::Idle, 1),
            (Order::Order(2), 2),
            (Order::Decode { kind: 3, idle: true }, 3),
            (Order::Move(-1, 1), 4),
        ]
        .into(),
        teams: [Team::Red, Team::Blue].into(),
        pairs: (Pair { first: 1, second: 2 }, Pair { first: "x".into(), second: "".into() }),
        tree: Tree { children: vec![Tree { children: vec![] }] },
        chain: Chain { next: Some(Box::new(Chain { next: None })) },
        kinds: (weapons::Kind(9, false), armour::Kind),
        outcome: Ok(Duration::new(3, 5)),
        host: Ipv4Addr::new(0, 0, 1, 2),
        _cache: 1,
    }
}
