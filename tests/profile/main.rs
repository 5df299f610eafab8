//! Tests of the profiler.

mod counting;
mod suggesting;

use pack_core::Encode;
use pack_core::profile::{Field, Profiler};

fn of_values<T: Encode>(values: impl IntoIterator<Item = T>) -> Profiler<T> {
    let mut profiler = Profiler::new();
    values.into_iter().for_each(|value| profiler.record(&value).unwrap());
    profiler
}

/// Each value against the one before it.
fn of_deltas<T: Encode>(values: &[T]) -> Profiler<T> {
    let mut profiler = Profiler::new();
    values.windows(2).for_each(|pair| profiler.record_delta(&pair[0], &pair[1]).unwrap());
    profiler
}

#[track_caller]
fn field<T: Encode>(profiler: &Profiler<T>, path: &str) -> Field {
    let found = profiler.fields().into_iter().find(|field| field.path == path);
    found.unwrap_or_else(|| panic!("no {path:?} in\n{profiler}"))
}
