//! One module for each target, with its `seeds`, its `check` of one input, and its `MAX_HEAP`.

pub mod bulk;
pub mod codebook;
pub mod csv;
pub mod delta;
pub mod entropy;
pub mod evolve;
pub mod half_position;
pub mod input;
pub mod message_model;
pub mod packet;
pub mod packet_model;
pub mod peer;
pub mod plain;
pub mod replay;
pub mod save;
pub mod schema;
pub mod trainer;
