//! Tests of `packtool` and its reader of tracks.

mod analyze;
mod codebook;
mod compare;
mod dump;
mod generate;
mod inspect;
mod pasting;
mod reading;
mod refusing;
mod samples;
mod schema;
mod tool;
mod tune;
