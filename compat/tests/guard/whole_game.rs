//! The shared simulation, with the release at either end.

#![allow(clippy::duplicate_mod, reason = "each copy has other peers")]

use std::collections::BTreeMap;

const BOTH_ARE_NEW: bool = false;

macro_rules! unit {
    () => {
        #[derive(Clone, pack_core::Pack, old_core::Pack)]
        struct Unit {
            #[delta(scale = 0.25, predict = linear)]
            position: [f32; 2],
            ammo: Option<u8>,
            bag: BTreeMap<u16, u16>,
            log: Vec<u32>,
        }
    };
}

/// The release has no private fields.
fn set_owner<S>(_: &mut S, _: u64, _: bool) {}

#[path = "../../../tests/shared"]
mod from_the_release {
    use super::*;
    use {old_core as server_core, old_stream as server_stream};
    use {pack_core as client_core, pack_stream as client_stream};

    unit!();
    mod whole_game;
}

#[path = "../../../tests/shared"]
mod to_the_release {
    use super::*;
    use {old_core as client_core, old_stream as client_stream};
    use {pack_core as server_core, pack_stream as server_stream};

    unit!();
    mod whole_game;
}
