//! Replication, client input and half-float positions, through their public interfaces.

mod acks;
mod bad_input;
mod budget;
#[path = "../shared/damage.rs"]
mod damage;
mod edits;
mod golden;
mod golden_v2;
mod half_position;
mod input;
mod lifecycle;
mod memory;
mod model;
#[path = "../shared/network.rs"]
mod network;
mod owners;
mod patches;
mod pieces;
mod profile;
mod queries;
mod restarts;
mod scaling;
mod shapes;
mod simulation;
mod support;
mod timeline;
mod whole_game;
