//! Holds rows in columns, at most 64 bytes each, and puts them in order in linear time.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

use super::ReadError;
use super::rows::Record;

/// Marks an entity's key as the hash of a name.
const NAMED: u64 = 1 << 63;
/// Names are kept only to be shown, so a file of endless names needs no endless memory.
const MAX_NAMES: usize = 4096;
const MAX_NAME_CHARS: usize = 60;

#[derive(Debug, Default)]
pub(super) struct Store {
    pub ticks: Vec<f64>,
    pub entities: Vec<u64>,
    pub positions: Vec<[f64; 3]>,
    /// Empty if the file has none.
    pub rotations: Vec<[f32; 4]>,
    pub lines: Vec<u32>,
    names: HashMap<u64, String>,
}

impl Store {
    pub fn push(&mut self, record: &Record<'_>) -> Result<(), ReadError> {
        let line = u32::try_from(record.line)
            .map_err(|_| ReadError::at(record.line, "the file has too many lines"))?;
        let entity = record.entity.map_or(0, |name| self.key(name));
        push(&mut self.lines, line)?;
        push(&mut self.ticks, record.tick.unwrap_or(0.0))?;
        push(&mut self.entities, entity)?;
        push(&mut self.positions, record.position)?;
        record.rotation.map_or(Ok(()), |rotation| push(&mut self.rotations, rotation))
    }

    /// A whole number stands for itself, however a spreadsheet spelt it; a name for its hash.
    fn key(&mut self, name: &str) -> u64 {
        let whole = match name.split_once(['.', ',']) {
            Some((whole, "0" | "00")) => whole,
            _ => name,
        };
        if let Ok(id @ ..NAMED) = whole.parse() {
            return id;
        }
        let mut hasher = DefaultHasher::new();
        hasher.write(name.as_bytes());
        let key = hasher.finish() | NAMED;
        if self.names.len() < MAX_NAMES {
            self.names.entry(key).or_insert_with(|| name.chars().take(MAX_NAME_CHARS).collect());
        }
        key
    }

    pub fn entity_name(&self, key: u64) -> String {
        match self.names.get(&key) {
            Some(name) => name.clone(),
            None if key < NAMED => key.to_string(),
            None => format!("{key:#x}"),
        }
    }

    /// Row indices by tick, and in the file's order within a tick.
    pub fn order_by_tick(&self) -> Vec<u32> {
        let mut order: Vec<u32> = (0..self.ticks.len() as u32).collect();
        if !self.ticks.is_sorted() {
            radsort::sort_by_key(&mut order, |&row| self.ticks[row as usize]);
        }
        order
    }

    /// Gathers each entity's rows, and keeps their order.
    pub fn group_by_entity(&self, order: &mut [u32]) {
        radsort::sort_by_key(order, |&row| self.entities[row as usize]);
    }

    pub fn same_tick(&self, a: u32, b: u32) -> bool {
        self.ticks[a as usize] == self.ticks[b as usize]
    }

    pub fn same_entity(&self, a: u32, b: u32) -> bool {
        self.entities[a as usize] == self.entities[b as usize]
    }

    pub fn same_values(&self, a: u32, b: u32) -> bool {
        let (a, b) = (a as usize, b as usize);
        self.positions[a] == self.positions[b] && self.rotations.get(a) == self.rotations.get(b)
    }
}

/// Grows by an eighth, since doubling could claim twice the memory that a large file needs.
fn push<T>(column: &mut Vec<T>, value: T) -> Result<(), ReadError> {
    if column.len() == column.capacity() {
        column.try_reserve_exact(column.len() / 8 + 1024).map_err(|_| {
            ReadError::in_file(format!("out of memory after {} rows", column.len()))
        })?;
    }
    column.push(value);
    Ok(())
}
