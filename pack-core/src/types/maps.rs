//! The standard sets and maps.

use alloc::collections::{BTreeMap, BTreeSet};
use core::marker::PhantomData;
#[cfg(feature = "std")]
use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, Hash},
};

use super::keyed::{Entries, Map, MapMut};
use crate::codec::Spec;
use crate::coder::Attributes;
use crate::{Decode, Encode};

/// A map's codec is for its values, but `max_len` reaches its keys too.
pub struct KeysOf<A>(PhantomData<A>);

impl<A: Attributes> Attributes for KeysOf<A> {
    type OfLeaves = crate::coder::Plain;
    const SPEC: Spec = Spec { max_len: A::SPEC.max_len, ..Spec::PLAIN };
}

macro_rules! collections {
    (
        $map:ident, $set:ident, [$($hasher:ident)?], key: [$($bound:tt)*],
        ordered: $ordered:literal, least_slots: $slots:literal $(, $reserve:ident)?
    ) => {
        impl<K: Encode + $($bound)*, V: Encode $(, $hasher: BuildHasher)?> Encode for $map<K, V $(, $hasher)?> {
            type Encoder<A: Attributes> = Entries<KeysOf<A>, A>;
        }

        impl<K: Decode + $($bound)*, V: Decode $(, $hasher: BuildHasher + Default)?> Decode for $map<K, V $(, $hasher)?> {
            type Decoder<A: Attributes> = Entries<KeysOf<A>, A>;
        }

        impl<K: Encode + $($bound)* $(, $hasher: BuildHasher)?> Encode for $set<K $(, $hasher)?> {
            type Encoder<A: Attributes> = Entries<A, A>;
        }

        impl<K: Decode + $($bound)* $(, $hasher: BuildHasher + Default)?> Decode for $set<K $(, $hasher)?> {
            type Decoder<A: Attributes> = Entries<A, A>;
        }

        impl<K: $($bound)*, V $(, $hasher: BuildHasher)?> Map for $map<K, V $(, $hasher)?> {
            type Key = K;
            type Value = V;
            const IS_SET: bool = false;
            const ORDERED: bool = $ordered;

            fn count(&self) -> usize {
                self.len()
            }

            fn entries(&self) -> impl Iterator<Item = (&K, &V)> {
                self.iter()
            }

            fn find(&self, key: &K) -> Option<(&K, &V)> {
                self.get_key_value(key)
            }
        }

        impl<K: $($bound)*, V $(, $hasher: BuildHasher + Default)?> MapMut for $map<K, V $(, $hasher)?> {
            const LEAST_SLOTS: u64 = $slots;

            fn reset(&mut self, _room: usize) {
                self.clear();
                $(self.$reserve(_room);)?
            }

            fn add(&mut self, key: K, value: V) -> bool {
                self.insert(key, value).is_none()
            }

            fn take_value(&mut self, key: &K) -> Option<V> {
                self.remove(key)
            }

            fn edit_values(&mut self, edit: impl FnMut(&mut V)) {
                self.values_mut().for_each(edit);
            }

            fn edit_value<R>(&mut self, key: &K, edit: impl FnOnce(&mut V) -> R) -> Option<R> {
                self.get_mut(key).map(edit)
            }

            fn into_entries(self) -> impl Iterator<Item = (K, V)> {
                self.into_iter()
            }
        }

        impl<K: $($bound)* $(, $hasher: BuildHasher)?> Map for $set<K $(, $hasher)?> {
            type Key = K;
            type Value = ();
            const IS_SET: bool = true;
            const ORDERED: bool = $ordered;

            fn count(&self) -> usize {
                self.len()
            }

            fn entries(&self) -> impl Iterator<Item = (&K, &())> {
                self.iter().map(|key| (key, &()))
            }

            fn find(&self, key: &K) -> Option<(&K, &())> {
                self.get(key).map(|key| (key, &()))
            }
        }

        impl<K: $($bound)* $(, $hasher: BuildHasher + Default)?> MapMut for $set<K $(, $hasher)?> {
            const LEAST_SLOTS: u64 = $slots;

            fn reset(&mut self, _room: usize) {
                self.clear();
                $(self.$reserve(_room);)?
            }

            fn add(&mut self, key: K, (): ()) -> bool {
                self.insert(key)
            }

            fn take_value(&mut self, key: &K) -> Option<()> {
                self.remove(key).then_some(())
            }

            fn edit_values(&mut self, _: impl FnMut(&mut ())) {}

            fn edit_value<R>(&mut self, _: &K, _: impl FnOnce(&mut ()) -> R) -> Option<R> {
                None
            }

            fn into_entries(self) -> impl Iterator<Item = (K, ())> {
                self.into_iter().map(|key| (key, ()))
            }
        }
    };
}

collections!(BTreeMap, BTreeSet, [], key: [Ord], ordered: true, least_slots: 11);
#[cfg(feature = "std")]
collections!(HashMap, HashSet, [H], key: [Hash + Eq], ordered: false, least_slots: 4, reserve);
