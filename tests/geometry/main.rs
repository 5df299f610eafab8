//! Directions, rotations, lattices, codebooks and ground positions.

mod accuracy;
mod bad_input;
mod codebook;
mod columns;
#[path = "../shared/damage.rs"]
mod damage;
mod golden;
mod ground;
mod laws;
mod search;
mod subjects;
