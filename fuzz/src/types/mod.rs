//! The types that are decoded. Between them they use every codec and every kind of collection.

mod versions;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::num::{NonZeroI64, NonZeroU8};
use std::sync::Arc;
use std::time::Duration;

use pack_core::{Columns, Pack};
pub use versions::{NewUnit, OldUnit};

#[derive(Clone, Debug, PartialEq, Pack)]
pub struct Entity {
    pub body: Body,
    pub part: Part,
}

/// Small and bounded, as the fast paths of replication want.
#[derive(Clone, Debug, PartialEq, Pack)]
pub struct Body {
    #[delta(scale = 0.015625, predict = linear)]
    pub position: [f32; 3],
    #[quant(rotation, bits = 29)]
    #[delta(predict = linear)]
    pub attitude: [f32; 4],
    #[quant(bits = 8, min = 0, max = 360, wrap)]
    #[delta(bits = 4)]
    pub heading: f32,
    #[pack(range = 1..=100)]
    health: u8,
    awake: bool,
}

/// An enum, so that a short input reaches any codec.
#[derive(Clone, Debug, PartialEq, Pack)]
pub enum Part {
    #[pack(weight = 2)]
    Nothing,
    Integers {
        #[pack(bits = 5)]
        #[delta(bits = 3)]
        narrow: i8,
        #[pack(range = -3..=1000)]
        #[delta]
        ranged: [i16; 2],
        #[pack(varint)]
        #[delta(predict = linear)]
        count: u64,
        #[pack(varint)]
        change: i32,
        level: NonZeroU8,
        letter: char,
    },
    Wide {
        #[delta]
        whole: i128,
        #[pack(varint)]
        sparse: u128,
        #[delta(bits = 7)]
        handle: NonZeroI64,
        wait: Duration,
    },
    Floats {
        exact: (f32, f64),
        #[quant(half)]
        #[delta]
        half: [f32; 2],
        #[quant(axis)]
        stick: f32,
        #[delta(scale = 0.001, bits = 6)]
        scaled: f64,
    },
    Grids {
        #[quant(bits = [5, 11], min = [-1, 0], max = [3, 1e6], strict)]
        #[delta]
        uniform: [f32; 2],
        #[quant(bits = 7, min = -2, max = 2, exact_zero)]
        centred: f64,
        #[quant(step = 0.1, min = -5, max = 40, strict)]
        #[delta(bits = 3)]
        stepped: f32,
    },
    Turns {
        #[quant(direction, bits = 15)]
        #[delta]
        aim: [f32; 3],
        #[quant(smallest_three, bits = 20)]
        #[delta(bits = 4)]
        hand: [f32; 4],
        #[quant(axis_angle, bits = 24)]
        #[delta]
        head: [f64; 4],
    },
    Places {
        #[quant(hex, bits = 13, min = -10, max = 10, strict)]
        #[delta]
        flat: [f32; 2],
        #[quant(fcc, bits = 20, min = 0, max = [100, 10, 100])]
        close: [f64; 3],
        #[quant(bcc, bits = 25, min = -50, max = 50, strict)]
        #[delta(bits = 5, predict = linear)]
        open: [f32; 3],
    },
    Texts(#[pack(max_len = 9)] String, Option<Arc<String>>),
    Lists {
        #[pack(max_len = 6, bits = 3)]
        #[delta]
        queue: VecDeque<u8>,
        rows: Vec<Vec<Option<bool>>>,
        empty: Vec<()>,
    },
    Arrays(#[pack(bits = 2)] [u8; 20], [Result<bool, Order>; 3]),
    Sorted(#[pack(max_len = 5)] BTreeMap<u8, Order>, BTreeSet<Order>),
    Hashed(#[pack(varint)] HashMap<u8, i16>, #[pack(bits = 4)] HashSet<u8>),
    Tree(Tree),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Pack)]
#[pack(tag_bits = 3)]
pub enum Order {
    #[pack(tag = 0)]
    Idle,
    #[pack(tag = 2)]
    Follow(#[pack(range = 1..=5)] u8),
    #[pack(tag = 5)]
    Guard { post: Option<bool> },
}

#[derive(Clone, Debug, PartialEq, Pack)]
pub enum Tree {
    Leaf,
    Link(Box<Tree>),
    Fork(Vec<Tree>),
    Named(#[pack(max_len = 3)] BTreeMap<bool, Tree>),
}

/// Of fixed size, so that a list of them is decoded in batches. Some of its codes are invalid.
#[derive(Clone, Debug, PartialEq, Pack)]
pub struct Particle {
    #[quant(bits = 12, min = -500, max = 500)]
    position: [f32; 3],
    #[quant(bits = 9, min = -8, max = 8, exact_zero)]
    spin: f32,
    #[pack(bits = 7)]
    charge: i16,
    #[pack(range = 3..=250)]
    life: u8,
    lit: bool,
}

#[derive(Clone, Debug, PartialEq, Pack, Columns)]
pub struct Row {
    #[pack(range = 0..=6)]
    team: u8,
    #[quant(bits = 9, min = 0, max = 100)]
    #[delta]
    health: f32,
    #[quant(direction, bits = 12)]
    aim: [f32; 3],
    #[pack(max_len = 3)]
    tags: Vec<bool>,
}
