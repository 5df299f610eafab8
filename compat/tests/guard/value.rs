//! Makes, changes and compares values of any type, and does so for the standard containers.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt::Debug;

use fastrand::Rng;

use crate::domain::{ANY, Domain};

/// A change to one part of a value, chosen at random.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// A small one, within the domain.
    Nudge,
    /// One that leaves the domain, so that encoding must clamp or refuse.
    Spoil,
    /// The same, in the given element of a list.
    SpoilAt(usize),
}

pub trait Value: Any + Debug + Duplicate {
    fn sample(random: &mut Rng, domain: Domain) -> Self
    where
        Self: Sized;

    fn change(&mut self, random: &mut Rng, domain: Domain, change: Change);

    /// Appends every bit of the value, since `==` confuses zeros and fails on NaN.
    fn push_bits(&self, bits: &mut Vec<u64>);

    /// Makes the freshly sampled elements of an array depend on one another.
    fn correlate(_elements: &mut [Self], _random: &mut Rng, _domain: Domain)
    where
        Self: Sized,
    {
    }
}

/// `Clone` for trait objects. The comparisons take those, so that they are compiled only once.
pub trait Duplicate {
    fn duplicate(&self) -> Box<dyn Value>;
}

impl<T: Value + Clone> Duplicate for T {
    fn duplicate(&self) -> Box<dyn Value> {
        Box::new(self.clone())
    }
}

impl PartialEq for dyn Value {
    fn eq(&self, other: &Self) -> bool {
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        self.push_bits(&mut ours);
        other.push_bits(&mut theirs);
        ours == theirs
    }
}

/// Checks that `received` is, bit for bit, what the release snaps `sent` to.
#[track_caller]
pub fn assert_arrived<T: Value + Clone + old_core::Pack>(received: &T, sent: &T) {
    let mut snapped = sent.clone();
    old_core::snap(&mut snapped);
    assert_eq!(received as &dyn Value, &snapped as &dyn Value);
}

impl<T: Value + Clone> Value for Option<T> {
    fn sample(random: &mut Rng, domain: Domain) -> Self {
        random.bool().then(|| T::sample(random, domain))
    }

    fn change(&mut self, random: &mut Rng, domain: Domain, change: Change) {
        if change == Change::Nudge && random.u8(..4) == 0 {
            *self = None;
        } else {
            self.get_or_insert_with(|| T::sample(random, domain)).change(random, domain, change);
        }
    }

    fn push_bits(&self, bits: &mut Vec<u64>) {
        push_all(self.iter(), bits);
    }
}

impl<T: Value + Clone> Value for Box<T> {
    fn sample(random: &mut Rng, domain: Domain) -> Self {
        Self::new(T::sample(random, domain))
    }

    fn change(&mut self, random: &mut Rng, domain: Domain, change: Change) {
        T::change(self, random, domain, change);
    }

    fn push_bits(&self, bits: &mut Vec<u64>) {
        T::push_bits(self, bits);
    }
}

impl<A: Value + Clone, B: Value + Clone> Value for (A, B) {
    fn sample(random: &mut Rng, domain: Domain) -> Self {
        (A::sample(random, domain), B::sample(random, domain))
    }

    fn change(&mut self, random: &mut Rng, domain: Domain, change: Change) {
        let part: &mut dyn Value = if random.bool() { &mut self.0 } else { &mut self.1 };
        part.change(random, domain, change);
    }

    fn push_bits(&self, bits: &mut Vec<u64>) {
        self.0.push_bits(bits);
        self.1.push_bits(bits);
    }
}

impl<T: Value + Clone, const N: usize> Value for [T; N] {
    fn sample(random: &mut Rng, domain: Domain) -> Self {
        let mut elements = std::array::from_fn(|_| T::sample(random, domain));
        T::correlate(&mut elements, random, domain);
        elements
    }

    fn change(&mut self, random: &mut Rng, domain: Domain, change: Change) {
        self[random.usize(..N)].change(random, domain, change);
        match (change, random.u8(..3)) {
            (Change::Nudge, 0) => self.iter_mut().for_each(|x| x.change(random, domain, change)),
            // This is how a vector becomes all zeros, or huge on every axis.
            (Change::Spoil, 0) => {
                self[0].change(random, domain, change);
                *self = std::array::from_fn(|_| self[0].clone());
            }
            _ => {}
        }
    }

    fn push_bits(&self, bits: &mut Vec<u64>) {
        push_all(self.iter(), bits);
    }
}

impl<T: Value + Clone> Value for Vec<T> {
    fn sample(random: &mut Rng, domain: Domain) -> Self {
        (0..domain.sample_len(random)).map(|_| T::sample(random, domain)).collect()
    }

    fn change(&mut self, random: &mut Rng, domain: Domain, change: Change) {
        let len = self.len();
        match (change, random.u8(..4)) {
            (Change::SpoilAt(index), _) => self[index].change(random, domain, Change::Spoil),
            (Change::Spoil, 0) => self.resize(domain.max_len + 1, T::sample(random, domain)),
            (Change::Nudge, 0) if len > 0 => drop(self.remove(random.usize(..len))),
            (Change::Nudge, 1) if len < domain.max_len => self.push(T::sample(random, domain)),
            _ if len > 0 => self[random.usize(..len)].change(random, domain, change),
            _ => {}
        }
    }

    fn push_bits(&self, bits: &mut Vec<u64>) {
        push_all(self.iter(), bits);
    }
}

/// A collection that is made, changed and compared as a `Vec` of its items.
macro_rules! as_list {
    ($([$($generics:tt)*] $Collection:ty, $Item:ty;)*) => {$(
        impl<$($generics)*> Value for $Collection {
            fn sample(random: &mut Rng, domain: Domain) -> Self {
                Vec::<$Item>::sample(random, domain).into_iter().collect()
            }

            fn change(&mut self, random: &mut Rng, domain: Domain, change: Change) {
                let mut items = Vec::from_iter(std::mem::take(self));
                items.change(random, domain, change);
                self.extend(items);
            }

            fn push_bits(&self, bits: &mut Vec<u64>) {
                Vec::from_iter(self.clone()).push_bits(bits);
            }
        }
    )*};
}

as_list! {
    [T: Value + Clone] VecDeque<T>, T;
    [T: Value + Clone + Ord] BTreeSet<T>, T;
    [K: Value + Clone + Ord, V: Value + Clone] BTreeMap<K, V>, (K, V);
}

impl Value for String {
    fn sample(random: &mut Rng, domain: Domain) -> Self {
        let (len, is_ascii) = (domain.sample_len(random), random.bool());
        let mut text = Self::new();
        while text.len() < len {
            let wide = Some(char::sample(random, ANY));
            let fits = |wide: &char| !is_ascii && text.len() + wide.len_utf8() <= len;
            text.push(wide.filter(fits).unwrap_or(random.alphanumeric()));
        }
        text
    }

    fn change(&mut self, random: &mut Rng, domain: Domain, change: Change) {
        if change != Change::Nudge {
            *self = Self::sample(random, domain.exactly(domain.max_len + 1));
        } else if self.len() < domain.max_len && random.bool()
            || self.pop().is_some() && random.bool()
        {
            self.push(random.alphanumeric());
        }
    }

    fn push_bits(&self, bits: &mut Vec<u64>) {
        push_all(self.as_bytes().iter(), bits);
    }
}

fn push_all<'a, T: Value>(items: impl ExactSizeIterator<Item = &'a T>, bits: &mut Vec<u64>) {
    bits.push(items.len() as u64);
    items.for_each(|item| item.push_bits(bits));
}
