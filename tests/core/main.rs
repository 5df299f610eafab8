//! `pack-core` and its derive, as a user sees them.

mod allocation;
mod batch;
mod bits;
mod bulk;
#[path = "../shared/bulk_law.rs"]
mod bulk_law;
#[path = "../shared/damage.rs"]
mod damage;
mod deltas;
mod derive;
mod errors;
mod hostile;
mod hygiene;
mod integers;
mod interpolation;
mod layout;
mod long_records;
mod quantizers;
mod scalar_laws;
mod standard_types;
mod support;
mod traits;
mod type_schema;
mod types;
mod values;
mod walker;
mod world;
