//! Models that code single messages.

mod bad_input;
mod golden;
mod messages;
mod round_trip;
mod size;
