//! Today's code against the release's. Each type derives both crates' `Pack`.
//!
//! `ROUNDS=20 .ci/compat` repeats the comparison of messages and deltas with more seeds.

mod compare;
mod declare;
mod domain;
mod files;
mod leaves;
mod messages;
#[path = "../../../tests/shared/network.rs"]
mod network;
mod replication;
mod side;
mod types;
mod value;
mod whole_game;
