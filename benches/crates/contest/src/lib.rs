//! What the benchmarks against other serializers share: the contenders, their checks, and the table.

pub mod contender;
pub mod ours;
pub mod quantizer;
pub mod rivals;
pub mod senders;
pub mod table;
