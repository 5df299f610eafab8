//! The shared simulation, with today's code at both ends.

#[path = "../shared/whole_game.rs"]
mod play;

use std::collections::BTreeMap;

use pack_core::{self as client_core, self as server_core, Pack};
use pack_stream::{self as client_stream, self as server_stream, Sender};

const BOTH_ARE_NEW: bool = true;

#[derive(Clone, Pack)]
struct Unit {
    #[delta(scale = 0.25, predict = linear)]
    position: [f32; 2],
    #[pack(owner_only)]
    ammo: Option<u8>,
    bag: BTreeMap<u16, u16>,
    log: Vec<u32>,
}

fn set_owner(sender: &mut Sender<Unit>, id: u64, owns: bool) {
    sender.set_owner(id, owns);
}
