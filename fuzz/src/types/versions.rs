//! Two versions of a type, which differ in each way that a file can bridge.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use pack_core::Pack;

use crate::samples::{Moving, near};

#[derive(Clone, Debug, PartialEq, Pack)]
pub struct OldUnit {
    #[pack(bits = 6)]
    gold: u8,
    #[quant(bits = 10, min = -8, max = 8)]
    #[delta]
    at: [f32; 2],
    gone: Option<bool>,
    job: OldJob,
}

#[derive(Clone, Debug, PartialEq, Pack)]
enum OldJob {
    Rest,
    Face(#[quant(smallest_three, bits = 20)] [f32; 4], #[quant(half)] [f32; 3]),
    Count(#[pack(varint)] i64, #[pack(varint)] u128, f64),
    Carry(#[pack(max_len = 7, bits = 4)] Vec<u8>, [bool; 5]),
    Say(#[pack(max_len = 7)] String, Option<u8>),
    Trade(#[pack(max_len = 3)] BTreeMap<u8, i8>),
    Then(Box<OldJob>),
    Retired,
}

#[derive(Clone, Debug, PartialEq, Pack)]
pub struct NewUnit {
    job: NewJob,
    #[pack(rename = "gold", range = 0..=60)]
    coins: Option<u32>,
    body: Body,
    #[pack(default = 3)]
    lives: u8,
    pet: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Pack)]
struct Body {
    #[delta(scale = 0.05)]
    #[pack(moved, default = [0, 0, 1])]
    at: [f64; 3],
}

#[derive(Clone, Debug, PartialEq, Pack)]
enum NewJob {
    Then(Box<NewJob>),
    Trade(#[quant(bits = 6, min = 0, max = 360, wrap)] BTreeMap<u16, f32>),
    Say(#[pack(max_len = 4)] String, Volume),
    Carry(BTreeSet<u8>, Vec<bool>),
    Count(f32, i64, #[quant(step = 0.5, min = -100, max = 100)] f32),
    Face(#[quant(rotation, bits = 24)] [f32; 4], #[quant(direction, bits = 12)] [f32; 3]),
    #[pack(weight = 9)]
    Rest,
}

#[derive(Clone, Debug, PartialEq, Pack)]
struct Volume(u16);

impl Moving for OldUnit {
    fn advance(&mut self, id: u64, random: &mut Rng) {
        self.at[0] += 0.1 * id as f32;
        if random.bool() {
            self.job = near(&self.job, random);
        }
    }
}
