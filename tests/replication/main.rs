//! Replication, client input and half-float positions, through their public interfaces.

mod acks;
mod bad_input;
mod budget;
#[path = "../shared/damage.rs"]
mod damage;
mod golden;
mod golden_v2;
mod half_position;
mod input;
mod lifecycle;
mod memory;
mod model;
mod network;
mod shapes;
mod simulation;
mod support;
