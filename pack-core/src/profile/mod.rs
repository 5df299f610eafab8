//! Where a running game's bits go, field by field, and which attributes would spend fewer.
//!
//! Give a [`Profiler`] the values or deltas that you send, and print it. Encoding has no hook for
//! it, so a program that makes no profiler pays nothing.

mod advice;
mod field;
mod samples;
mod table;
mod tree;
mod watch;

use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

pub use advice::Suggestion;
pub use field::Field;
use tree::Tree;
use watch::{Costs, Rehearsal, Values};

use crate::coder::{observe, observe_delta, schema_of};
use crate::{Encode, Result};

/// Measures what each field of `T` costs and holds. It prints as a table.
///
/// Its memory depends on the type alone, however much it records.
///
/// ```
/// use pack_core::{Pack, profile::Profiler};
///
/// #[derive(Pack)]
/// struct Unit {
///     health: u32,
///     #[quant(bits = 8, min = 0, max = 10)]
///     speed: f32,
/// }
///
/// let mut profiler = Profiler::new();
/// for health in 0..=100 {
///     profiler.record(&Unit { health, speed: health as f32 / 8.0 })?;
/// }
/// println!("{profiler}");
///
/// let fields = profiler.fields();
/// assert_eq!(fields[0].suggestion.as_ref().unwrap().attribute, "#[pack(bits = 7)]");
/// assert_eq!((fields[1].path.as_str(), fields[1].clamped), ("speed", 20));
/// # Ok::<(), pack_core::Error>(())
/// ```
pub struct Profiler<T: ?Sized> {
    tree: Tree,
    values: u64,
    deltas: u64,
    of: PhantomData<fn(&T)>,
}

impl<T: Encode + ?Sized> Profiler<T> {
    /// A profiler that has recorded nothing.
    pub fn new() -> Self {
        Self { tree: Tree::new(schema_of::<T>()), values: 0, deltas: 0, of: PhantomData }
    }

    /// Records a value that is sent whole.
    ///
    /// # Errors
    /// Those of [`encode`](crate::encode). Nothing is recorded then.
    pub fn record(&mut self, value: &T) -> Result<()> {
        observe(value, &mut Rehearsal)?;
        observe(value, &mut Values::new(&mut self.tree, false))?;
        observe(value, &mut Costs::new(&mut self.tree, false))?;
        self.values += 1;
        Ok(())
    }

    /// Records a value that is sent as a delta against `base`.
    ///
    /// # Errors
    /// Those of [`encode_delta`](crate::encode_delta). Nothing is recorded then.
    pub fn record_delta(&mut self, base: &T, value: &T) -> Result<()> {
        observe_delta(base, value, &mut Rehearsal)?;
        // The delta would hide a field that rests beyond its range, since its code is unchanged.
        observe(value, &mut Values::new(&mut self.tree, true))?;
        observe_delta(base, value, &mut Costs::new(&mut self.tree, true))?;
        self.deltas += 1;
        Ok(())
    }

    /// The number of values and deltas recorded.
    pub fn records(&self) -> u64 {
        self.values + self.deltas
    }

    /// The mean size of a record, without the padding of its last byte; 0 if there is none.
    pub fn mean_bits(&self) -> f64 {
        self.tree.bits() as f64 / self.records().max(1) as f64
    }

    /// The fields that have occurred, in the order of the wire. Their bits add up to
    /// [`mean_bits`](Self::mean_bits).
    pub fn fields(&self) -> Vec<Field> {
        field::fields(&self.tree, self.records())
    }
}

impl<T: Encode + ?Sized> Default for Profiler<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Encode + ?Sized> fmt::Display for Profiler<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (values, deltas, bits) = (self.values, self.deltas, self.mean_bits());
        writeln!(f, "{values} whole and {deltas} as deltas, {bits:.2} bits on average")?;
        table::write(f, &self.fields())
    }
}

impl<T: Encode + ?Sized> fmt::Debug for Profiler<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Profiler")
            .field("records", &self.records())
            .field("fields", &self.fields())
            .finish()
    }
}
