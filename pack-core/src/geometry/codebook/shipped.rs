//! A codebook on the wire: its stored entries, which are checked as they arrive.

use alloc::vec::Vec;

use super::symmetry::Symmetry;
use super::tree::Tree;
use super::{Codebook, MAX_STORED, unit};
use crate::codec::Spec;
use crate::codec::geometry::math::{dot, moderate, normalize};
use crate::coder::declare::record;
use crate::coder::{Attributes, Plain};
use crate::{Cause, Convert, Error, Result};

pub struct Shipped<const D: usize> {
    pub symmetric: bool,
    pub points: Vec<[f32; D]>,
}

pub enum Bounded {}

impl Attributes for Bounded {
    type OfLeaves = crate::coder::Plain;
    const SPEC: Spec = Spec { max_len: Some(MAX_STORED as i128), ..Spec::PLAIN };
}

record!([const D: usize] Shipped<D> { symmetric: bool as Plain, points: Vec<[f32; D]> as Bounded });

impl<const D: usize> Codebook<D> {
    /// A codebook of your own entries, which keep their order and are normalized.
    ///
    /// # Errors
    /// If there are none or more than 65,536, if one is zero or not finite, or if two are the same.
    pub fn from_entries(entries: &[[f32; D]]) -> Result<Self> {
        if entries.len() > MAX_STORED {
            return Err(Cause::TooLong { len: entries.len() as u64, max: MAX_STORED as u64 }.into());
        }
        let normalized =
            |entry: &[f32; D]| Ok(normalize(moderate(entry.map(f64::from))?).map(|x| x as f32));
        let points = entries.iter().map(normalized).collect::<Result<_>>()?;
        Shipped::unpack(Shipped { symmetric: false, points })
    }
}

impl<const D: usize> Shipped<D> {
    fn fault(&self, symmetry: Symmetry) -> Option<&'static str> {
        let is_unit = |point: [f64; D]| (dot(point, point) - 1.0).abs() <= 1e-6;
        if self.points.is_empty() {
            return Some("the codebook has no entries");
        }
        if !self.points.iter().all(|point| is_unit(point.map(f64::from))) {
            return Some("an entry of the codebook is not of unit length");
        }
        if self.symmetric && !self.points.as_flattened().iter().all(|&x| x > 0.0) {
            return Some("an entry of the symmetric codebook has a component that is not positive");
        }
        // Adding 0 turns -0 into 0.
        let key = |&point| symmetry.representative(unit(point)).map(|x| (x + 0.0).to_bits());
        let mut keys: Vec<_> = self.points.iter().map(key).collect();
        keys.sort_unstable();
        keys.windows(2)
            .any(|pair| pair[0] == pair[1])
            .then_some("two entries of the codebook are the same")
    }
}

impl<const D: usize> Convert<Codebook<D>> for Shipped<D> {
    type Packed = Self;
    const TRANSPARENT: bool = true;

    fn pack(codebook: &Codebook<D>) -> Result<Self> {
        Ok(Self { symmetric: codebook.is_symmetric(), points: codebook.stored.clone() })
    }

    fn unpacked_bytes(shipped: &Self) -> u64 {
        Tree::<D>::greatest_bytes(shipped.points.len(), Symmetry::of::<D>(shipped.symmetric)) as u64
    }

    fn unpack(shipped: Self) -> Result<Codebook<D>> {
        let symmetry = Symmetry::of::<D>(shipped.symmetric);
        match shipped.fault(symmetry) {
            Some(fault) => Err(Error::custom(fault)),
            None => Ok(Codebook::new(shipped.points, symmetry)),
        }
    }
}

crate::types::coded_as!([const D: usize] Codebook<D> => Shipped<D>);
