//! The types under test. Those of a fixed size take other paths than the rest, so each codec appears
//! in both kinds.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::num::NonZero;

use fastrand::Rng;

use crate::declare::{change_one, enums, structs};
use crate::domain::{ANY, Domain, UNIT, grid, integers, scale, signed, uniform, unsigned};
use crate::leaves::pick;
use crate::value::{Change, Value};

/// Declares the same fields in f32 and in f64.
macro_rules! in_both_widths {
    ($($F:ident: $Grids:ident $Deltas:ident $Scales:ident $Angular:ident $Lattices:ident;)*) => {$(
        structs! {
            $Grids {
                #[quant(bits = 12, min = -500, max = 500)] uniform: $F = uniform(12, -500, 500),
                #[quant(bits = 22, min = -3, max = 90)] fine: $F = uniform(22, -3, 90),
                #[quant(bits = 9, min = -8, max = 8, exact_zero)] centred: $F = grid(-8, 8, 510),
                #[quant(step = 0.25, min = -10, max = 100)] stepped: $F = grid(-10, 100, 440),
                #[quant(bits = 8, min = 0, max = 360, wrap)] angle: $F = grid(-360, 720, 768),
                #[quant(bits = 7, min = 0, max = 1, strict)] strict: $F = uniform(7, 0, 1),
                #[quant(axis)] stick: [$F; 2] = grid(-1, 1, 254),
                #[quant(half)] half: $F = grid(-2048, 2048, 4096),
                #[quant(half)] small_halves: [$F; 3] = scale(1e-8),
                #[quant(bits = [13, 14, 11], min = [-40, -60, 0], max = [40, 60, 20])]
                axes: [$F; 3] = uniform(14, -60, 60),
                plain: $F = ANY,
            }
            $Deltas {
                #[quant(bits = 16, min = -500, max = 500)] #[delta]
                position: [$F; 3] = uniform(16, -500, 500),
                #[quant(bits = 10, min = 0, max = 360, wrap)] #[delta(bits = 4)]
                angle: $F = grid(0, 360, 1024),
                #[quant(step = 0.5, min = -64, max = 64, strict)] #[delta(bits = 6)]
                velocity: [$F; 2] = grid(-64, 64, 256),
                #[quant(axis)] #[delta] stick: $F = grid(-1, 1, 254),
                #[quant(half)] #[delta] half: $F = grid(-2048, 2048, 4096),
            }
            $Scales {
                #[pack(bits = 10)] id: u16 = unsigned(10),
                #[delta(scale = 0.1, bits = 8)] position: [$F; 3] = scale(0.1),
                #[delta(scale = 0.25)] velocity: [$F; 2] = scale(0.25),
                #[delta(scale = 0.003)] height: $F = scale(0.003),
                #[delta(scale = 7)] reach: Option<$F> = scale(7.0),
                #[quant(bits = 8, min = 0, max = 100)] health: $F = uniform(8, 0, 100),
            }
            $Angular {
                #[quant(direction, bits = 16)] aim: [$F; 3] = UNIT,
                #[quant(direction, bits = 33)] #[delta] normal: [$F; 3] = UNIT,
                #[quant(rotation, bits = 12)] coarse: [$F; 4] = UNIT,
                #[quant(rotation, bits = 47)] #[delta(bits = 7)] fine: [$F; 4] = UNIT,
                #[quant(smallest_three, bits = 11)] coarse_three: [$F; 4] = UNIT,
                #[quant(smallest_three, bits = 47)] #[delta] three: [$F; 4] = UNIT,
                #[quant(axis_angle, bits = 32)] #[delta] spin: [$F; 4] = UNIT,
            }
            $Lattices {
                #[quant(hex, bits = 24, min = -500, max = 500)] #[delta]
                hex: [$F; 2] = uniform(12, -500, 500),
                #[quant(fcc, bits = 36, min = -500, max = 500, strict)]
                fcc: [$F; 3] = uniform(12, -500, 500),
                #[quant(bcc, bits = 40, min = [-500, 0, -500], max = [500, 120, 500])] #[delta]
                bcc: [$F; 3] = uniform(13, -500, 500),
            }
        }
    )*};
}

in_both_widths! {
    f32: Grids32 Deltas32 Scales32 Angular32 Lattices32;
    f64: Grids64 Deltas64 Scales64 Angular64 Lattices64;
}

structs! {
    Tiny {
        #[pack(bits = 3)] level: u8 = unsigned(3),
    }
    /// Every field is quantized in SIMD lanes.
    Narrow {
        #[pack(bits = 13)] id: u16 = unsigned(13),
        alive: bool = ANY,
        #[quant(bits = 14, min = -800, max = 800)] position: [f32; 3] = uniform(14, -800, 800),
        #[pack(range = -3..=9)] gear: i8 = integers(-3, 9),
        #[quant(bits = 8, min = 0, max = 360, wrap)] heading: f32 = grid(0, 360, 256),
        #[pack(bits = 19)] #[delta(bits = 5)] score: i32 = signed(19),
    }
    Three {
        #[pack(bits = 12)] id: u16 = unsigned(12),
        #[quant(bits = 16, min = -500, max = 500)] position: [f32; 3] = uniform(16, -500, 500),
        #[quant(smallest_three, bits = 32)] rotation: [f32; 4] = UNIT,
    }
    Rotated {
        #[quant(rotation, bits = 32)] #[delta] rotation: [f32; 4] = UNIT,
        team: Team = ANY,
    }
    /// The widest codes, which only f64 holds.
    Precise {
        #[quant(direction, bits = 48)] aim: [f64; 3] = UNIT,
        #[quant(rotation, bits = 62)] #[delta] rotation: [f64; 4] = UNIT,
        #[quant(smallest_three, bits = 62)] three: [f64; 4] = UNIT,
        #[quant(bits = 32, min = -9, max = 9)] depth: f64 = uniform(32, -9, 9),
    }
    Integers {
        byte: u8 = ANY,
        short: i16 = ANY,
        #[delta] word: u32 = ANY,
        #[delta(bits = 9)] long: i64 = ANY,
        size: usize = ANY,
        #[pack(bits = 57)] odd: u64 = unsigned(57),
        #[pack(range = 1000..=1999)] #[delta] year: u32 = integers(1000, 1999),
        #[pack(range = 5..=5)] constant: u8 = integers(5, 5),
        #[delta] huge: u128 = ANY,
        #[pack(bits = 100)] wide: i128 = signed(100),
        letter: char = ANY,
        count: NonZero<u8> = ANY,
        handle: NonZero<i32> = ANY,
    }
    Varints {
        #[pack(varint)] byte: u8 = ANY,
        #[pack(varint)] short: i16 = ANY,
        #[pack(varint)] #[delta] word: u32 = ANY,
        #[pack(varint)] cell: [i32; 2] = ANY,
        #[pack(varint)] long: u64 = ANY,
        #[pack(varint)] #[delta(bits = 6)] signed: i64 = ANY,
        #[pack(varint)] huge: u128 = ANY,
        #[pack(varint)] #[delta] huge_signed: i128 = ANY,
        #[pack(varint)] handle: NonZero<i32> = ANY,
    }
    Turret {
        #[quant(bits = 16, min = -500, max = 500)] position: [f32; 3] = uniform(16, -500, 500),
        #[pack(bits = 12)] target: Option<u16> = unsigned(12),
        ammo: Option<u8> = ANY,
    }
    Body {
        #[pack(varint)] id: u64 = ANY,
        #[delta(scale = 0.1, predict = linear)] position: [f32; 3] = scale(0.1),
        #[quant(rotation, bits = 32)] #[delta] rotation: Option<[f32; 4]> = UNIT,
    }
    Options {
        flag: Option<bool> = ANY,
        #[pack(range = 1..=6)] #[delta] nested: Option<Option<u8>> = integers(1, 6),
        long: Option<u64> = ANY,
        handle: Option<NonZero<u8>> = ANY,
        #[quant(half)] half: Option<f32> = grid(-2048, 2048, 4096),
        #[quant(bits = 11, min = -9, max = 9)] #[delta] point: Option<[f32; 3]> = uniform(11, -9, 9),
        #[quant(direction, bits = 20)] aim: Option<[f32; 3]> = UNIT,
        record: Option<Three> = ANY,
        team: Option<Team> = ANY,
    }
    Enums {
        team: Team = ANY,
        mood: Mood = ANY,
        order: Order = ANY,
        tagged: Tagged = ANY,
    }
    Converted {
        #[pack(with = Even, bits = 6)] even: u8 = integers(0, 126),
        #[pack(skip)] cache: u32 = ANY,
        #[pack(skip, default = 7)] lives: u8 = ANY,
        #[pack(with = Option<Even>)] #[delta] maybe: Option<u8> = integers(0, 126),
    }
    Text {
        flag: bool = ANY,
        name: String = ANY.up_to(20),
        #[pack(max_len = 31)] clan: String = ANY.up_to(31),
        motto: Option<String> = ANY.up_to(150),
        bytes: Vec<u8> = ANY.up_to(80),
        #[pack(max_len = 9)] key: Vec<u8> = ANY.up_to(9),
        items: Vec<u16> = ANY,
    }
    Lists {
        #[pack(max_len = 5, bits = 11)] #[delta] short: Vec<u16> = unsigned(11).up_to(5),
        #[pack(varint)] varints: Vec<i32> = ANY,
        flags: Vec<bool> = ANY.up_to(70),
        #[quant(bits = 12, min = -500, max = 500)] column: Vec<f32> = uniform(12, -500, 500).up_to(40),
        #[quant(rotation, bits = 29)] pose: Vec<[f32; 4]> = UNIT.up_to(18),
        #[delta(scale = 0.5)] path: VecDeque<[f32; 2]> = scale(0.5),
        #[pack(max_len = 3)] words: Vec<String> = ANY.up_to(3),
    }
    Arrays {
        hash: [u8; 19] = ANY,
        #[pack(bits = 5)] tiles: [[u8; 3]; 6] = unsigned(5),
        #[quant(half)] weights: [f32; 9] = grid(-2048, 2048, 4096),
        squad: [Narrow; 9] = ANY,
        pair: (bool, i16) = ANY,
    }
    Keyed {
        #[pack(max_len = 6)] map: BTreeMap<u8, Turret> = ANY.up_to(6),
        names: BTreeMap<String, i32> = ANY.up_to(4),
        set: BTreeSet<u16> = ANY,
        boxed: Box<Narrow> = ANY,
    }
    Large {
        #[pack(bits = 3)] f0: u16 = unsigned(3),
        f1: bool = ANY,
        #[quant(bits = 13, min = -9, max = 9)] f2: f32 = uniform(13, -9, 9),
        #[pack(bits = 5)] #[delta] f3: i32 = signed(5),
        #[pack(bits = 10)] f4: u16 = unsigned(10),
        f5: bool = ANY,
        #[quant(bits = 7, min = -9, max = 9)] f6: f32 = uniform(7, -9, 9),
        #[pack(bits = 12)] #[delta] f7: i32 = signed(12),
        #[pack(bits = 4)] f8: u16 = unsigned(4),
        #[delta(scale = 0.1)] f9: [f32; 3] = scale(0.1),
        #[quant(bits = 14, min = -9, max = 9)] f10: f32 = uniform(14, -9, 9),
        #[pack(bits = 6)] #[delta] f11: i32 = signed(6),
        #[pack(bits = 11)] f12: u16 = unsigned(11),
        f13: bool = ANY,
        #[quant(bits = 8, min = -9, max = 9)] f14: f32 = uniform(8, -9, 9),
        #[pack(bits = 13)] #[delta] f15: i32 = signed(13),
        #[pack(bits = 5)] f16: u16 = unsigned(5),
        f17: Option<u16> = ANY,
        #[quant(bits = 15, min = -9, max = 9)] f18: f32 = uniform(15, -9, 9),
        #[pack(bits = 7)] #[delta] f19: i32 = signed(7),
        #[pack(bits = 12)] f20: u16 = unsigned(12),
        f21: bool = ANY,
        #[quant(bits = 9, min = -9, max = 9)] f22: f32 = uniform(9, -9, 9),
        #[pack(bits = 14)] #[delta] f23: i32 = signed(14),
        #[pack(bits = 6)] f24: u16 = unsigned(6),
        #[pack(varint)] f25: u64 = ANY,
        #[quant(bits = 3, min = -9, max = 9)] f26: f32 = uniform(3, -9, 9),
        #[pack(bits = 8)] #[delta] f27: i32 = signed(8),
        #[pack(bits = 13)] f28: u16 = unsigned(13),
        f29: bool = ANY,
        #[quant(bits = 10, min = -9, max = 9)] f30: f32 = uniform(10, -9, 9),
        #[pack(bits = 15)] #[delta] f31: i32 = signed(15),
        #[pack(bits = 7)] f32: u16 = unsigned(7),
        #[quant(rotation, bits = 32)] f33: [f32; 4] = UNIT,
        #[quant(bits = 4, min = -9, max = 9)] f34: f32 = uniform(4, -9, 9),
        #[pack(bits = 9)] #[delta] f35: i32 = signed(9),
        #[pack(bits = 14)] f36: u16 = unsigned(14),
        f37: bool = ANY,
        #[quant(bits = 11, min = -9, max = 9)] f38: f32 = uniform(11, -9, 9),
        #[pack(bits = 3)] #[delta] f39: i32 = signed(3),
        #[pack(bits = 8)] f40: u16 = unsigned(8),
        f41: String = ANY,
        #[quant(bits = 5, min = -9, max = 9)] f42: f32 = uniform(5, -9, 9),
        #[pack(bits = 10)] #[delta] f43: i32 = signed(10),
    }
    /// What the tests of packets and files send.
    Entity {
        body: Body = ANY,
        narrow: Narrow = ANY,
        order: Order = ANY,
        text: Text = ANY,
    }
}

enums! {
    Team { Red, Green, Blue, }
    Mood { #[pack(weight = 20)] Calm, #[pack(weight = 4)] Wary, Angry, Asleep, }
    Order {
        #[pack(weight = 5)] Stop,
        Turn { #[quant(bits = 8, min = 0, max = 360, wrap)] #[delta] to: f32 = grid(0, 360, 256) },
        Follow { #[pack(range = 0..=500)] id: u16 = integers(0, 500), close: bool = ANY },
        Go { #[delta(scale = 0.1)] to: [f32; 3] = scale(0.1) },
    }
    #[pack(tag_bits = 5)]
    Tagged {
        #[pack(tag = 17)] Ping,
        #[pack(tag = 2)] Say { #[pack(max_len = 12)] text: String = ANY.up_to(12) },
        #[pack(tag = 30)] Hit { #[pack(bits = 7)] damage: Option<u8> = unsigned(7) },
    }
    /// Its variants all have one size.
    Either {
        Count { #[pack(bits = 9)] count: u16 = unsigned(9) },
        Level { #[quant(bits = 9, min = 0, max = 1)] level: f32 = uniform(9, 0, 1) },
    }
    Tree {
        Empty,
        Leaf { #[pack(bits = 6)] value: u8 = unsigned(6) },
        Pair { left: Box<Tree> = ANY, right: Box<Tree> = ANY },
        List { children: Vec<Tree> = ANY.up_to(2) },
    }
}

/// Halves a number. It refuses some values in each direction, so that custom errors are compared.
pub struct Even;

macro_rules! convert {
    ($($core:ident)*) => {$(
        impl $core::Convert<u8> for Even {
            type Packed = u8;

            fn pack(&value: &u8) -> $core::Result<u8> {
                if value == u8::MAX { Err($core::Error::custom("reserved")) } else { Ok(value / 2) }
            }

            fn unpack(half: u8) -> $core::Result<u8> {
                half.checked_mul(2).ok_or($core::Error::custom("too large"))
            }
        }
    )*};
}

convert!(pack_core old_core);
