//! The codec of sets and maps. A set is a map to `()`.

use core::marker::PhantomData;

use super::key_order::Sorted;
use crate::codec::edits::OPERATION_BITS;
use crate::codec::edits::operation::{CHANGE, END, INSERT, REMOVE};
use crate::codec::{Blend, Length};
use crate::coder::{Attributes, Auto, Decoder, Encoder, Flow, Sink, Source, Stop, flow};
use crate::diagnostic::InvalidCodec;
use crate::schema::{Schema, length_of};
use crate::stream::Output;
use crate::tables::{Footprint, RowReader, RowWriter};
use crate::{BitWriter, Cause, Decode, Encode, Error};

pub trait Map {
    type Key;
    type Value;
    const IS_SET: bool;
    /// Equal maps iterate in the same order.
    const ORDERED: bool;

    fn count(&self) -> usize;
    fn entries(&self) -> impl Iterator<Item = (&Self::Key, &Self::Value)>;
    fn find(&self, key: &Self::Key) -> Option<(&Self::Key, &Self::Value)>;
}

pub trait MapMut: Map + Default {
    /// The entries that even the smallest allocation has room for.
    const LEAST_SLOTS: u64;

    fn reset(&mut self, room: usize);
    /// Whether the key was new.
    fn add(&mut self, key: Self::Key, value: Self::Value) -> bool;
    fn take_value(&mut self, key: &Self::Key) -> Option<Self::Value>;
    fn edit_values(&mut self, edit: impl FnMut(&mut Self::Value));
    fn edit_value<R>(
        &mut self,
        key: &Self::Key,
        edit: impl FnOnce(&mut Self::Value) -> R,
    ) -> Option<R>;
    fn into_entries(self) -> impl Iterator<Item = (Self::Key, Self::Value)>;
}

/// `K` are the attributes of the keys, and `A` those of the values and the length.
pub struct Entries<K, A>(PhantomData<(K, A)>);

struct MapPlan<M, K, A>(PhantomData<(M, K, A)>);

impl<M: Map<Key: Encode, Value: Encode>, K: Attributes, A: Attributes> MapPlan<M, K, A> {
    const RESULT: &'static Result<Length, InvalidCodec> = &Length::plan(&A::SPEC, None);
    const LENGTH: Length = length_of(Self::RESULT);
    const KEY: &'static Schema = <Auto<K> as Encoder<M::Key>>::SCHEMA;
    const VALUE: &'static Schema = <Auto<A> as Encoder<M::Value>>::SCHEMA;
    const SCHEMA: &'static Schema = &{
        let value = if M::IS_SET { None } else { Some(Self::VALUE) };
        Schema { ordered: M::ORDERED, ..Schema::keyed(Self::RESULT, Self::KEY, value) }
            .holding(size_of::<(M::Key, M::Value)>())
    };
    const FOOTPRINT: Footprint = Footprint::of(Self::KEY).plus(Footprint::of(Self::VALUE));
    const EXACT_KEYS: bool = Self::KEY.is_exact();

    const fn key_step(entry: usize) -> usize {
        if M::IS_SET { entry } else { 2 * entry }
    }

    /// The entry of `map` whose key has the same code as `key`.
    fn matching<'m>(map: &'m M, key: &M::Key, depth: u32) -> Option<&'m M::Value> {
        map.find(key)
            .filter(|(found, _)| Auto::<K>::same(*found, key, depth))
            .map(|(_, value)| value)
    }

    /// Writes entries in a fixed order: each one's `prefix`, its key, and then `rest`.
    fn write<'m, X, S: Sink>(
        entries: impl Iterator<Item = (&'m M::Key, X)>,
        sink: &mut S,
        prefix: impl Fn(&X, &mut S),
        rest: impl Fn(&X, &mut S) -> Flow,
    ) -> Flow
    where
        M::Key: 'm,
    {
        let value = |i: usize, extra: &X, sink: &mut S| match M::IS_SET {
            true => Ok(()),
            false => sink.child(Self::SCHEMA, 2 * i + 1, |sink| rest(extra, sink)),
        };
        if const { M::ORDERED && Self::EXACT_KEYS } {
            for (i, (key, extra)) in entries.enumerate() {
                prefix(&extra, sink);
                sink.child(Self::SCHEMA, Self::key_step(i), |sink| Auto::<K>::encode(key, sink))?;
                value(i, &extra, sink)?;
            }
            return Ok(());
        }
        let sorted =
            Sorted::new::<Auto<K>>(entries, *sink.depth()).map_err(|(i, error): (_, Error)| {
                *sink.fault() = Some(error);
                sink.within(Self::SCHEMA, Self::key_step(i))
            })?;
        for (i, entry) in sorted.entries.iter().enumerate() {
            prefix(&entry.extra, sink);
            sink.child(Self::SCHEMA, Self::key_step(i), |sink| {
                sorted.write_key::<Auto<K>, S>(entry, sink)
            })?;
            value(i, &entry.extra, sink)?;
        }
        Ok(())
    }

    fn can_encode(key: &M::Key, depth: u32) -> bool {
        Auto::<K>::encode(key, &mut Output::new(BitWriter::new(&mut []), &mut None, depth)).is_ok()
    }
}

impl<M: Map<Key: Encode, Value: Encode>, K: Attributes, A: Attributes> Encoder<M>
    for Entries<K, A>
{
    const SCHEMA: &'static Schema = MapPlan::<M, K, A>::SCHEMA;

    fn encode<S: Sink>(map: &M, sink: &mut S) -> Flow {
        let written = MapPlan::<M, K, A>::LENGTH.write(map.count() as u64, sink);
        sink.check(written)?;
        MapPlan::<M, K, A>::write(
            map.entries(),
            sink,
            |_, _| {},
            |value, sink| Auto::<A>::encode(*value, sink),
        )
    }

    fn same(base: &M, map: &M, depth: u32) -> bool {
        if base.count() != map.count()
            || MapPlan::<M, K, A>::LENGTH.check(map.count() as u64).is_err()
        {
            return false;
        }
        if const { MapPlan::<M, K, A>::EXACT_KEYS } {
            return map.entries().all(|(key, value)| {
                MapPlan::<M, K, A>::matching(base, key, depth)
                    .is_some_and(|old| Auto::<A>::same(old, value, depth))
            });
        }
        let sort = |map| Sorted::new::<Auto<K>>(M::entries(map), depth);
        let (Ok(old), Ok(new)) = (sort(base), sort(map)) else { return false };
        let mut pairs = old.entries.iter().zip(&new.entries);
        pairs.all(|(a, b)| old.code(a) == new.code(b) && Auto::<A>::same(a.extra, b.extra, depth))
    }

    fn encode_change<S: Sink>(base: &M, map: &M, sink: &mut S) -> Flow {
        let (length, depth) = (MapPlan::<M, K, A>::LENGTH, *sink.depth());
        let matching = |map, key| MapPlan::<M, K, A>::matching(map, key, depth);
        let removed = || base.entries().filter(|(key, _)| matching(map, key).is_none());
        // Naming each removed key costs more than starting afresh, once most of them are gone.
        let whole = !MapPlan::<M, K, A>::EXACT_KEYS
            || length.check(base.count() as u64).is_err()
            || removed().count() > map.count()
            || !removed().all(|(key, _)| MapPlan::<M, K, A>::can_encode(key, depth));
        sink.put(whole.into(), 1);
        if whole {
            return Self::encode(map, sink);
        }
        sink.check(length.check(map.count() as u64))?;
        MapPlan::<M, K, A>::write(
            removed(),
            sink,
            |_, sink| sink.put(REMOVE, OPERATION_BITS),
            |_, _| Ok(()),
        )?;

        let updated = map.entries().map(|(key, value)| (key, (matching(base, key), value)));
        MapPlan::<M, K, A>::write(
            updated.filter(|(_, (old, value))| {
                !old.is_some_and(|old| Auto::<A>::same(old, *value, depth))
            }),
            sink,
            |(old, _), sink| sink.put(if old.is_some() { CHANGE } else { INSERT }, OPERATION_BITS),
            |&(old, value), sink| match old {
                Some(old) => Auto::<A>::encode_change(old, value, sink),
                None => Auto::<A>::encode(value, sink),
            },
        )?;
        sink.put(END, OPERATION_BITS);
        Ok(())
    }

    fn encode_row<S: Sink>(map: &M, row: &mut RowWriter<'_>, sink: &mut S) -> Flow {
        row.is_valid &= MapPlan::<M, K, A>::LENGTH.check(map.count() as u64).is_ok();
        row.length(map.count());
        let (table, depth) = (row.table(), *sink.depth());
        table.memory += map.count() * size_of::<(M::Key, M::Value)>();
        let mut write = |(key, value)| {
            let (mut row, _) = table.rows(1, || MapPlan::<M, K, A>::FOOTPRINT);
            <Auto<K> as Encoder<M::Key>>::encode_row(key, &mut row, sink)?;
            <Auto<A> as Encoder<M::Value>>::encode_row(value, &mut row, sink)?;
            flow(row.is_valid)
        };
        if const { M::ORDERED && MapPlan::<M, K, A>::EXACT_KEYS } {
            return map.entries().try_for_each(write);
        }
        let sorted = Sorted::new::<Auto<K>>(map.entries(), depth).map_err(|_| Stop)?;
        sorted.entries.iter().try_for_each(|entry| write((entry.key, entry.extra)))
    }
}

impl<M: MapMut<Key: Decode, Value: Decode>, K: Attributes, A: Attributes> MapPlan<M, K, A> {
    /// Allows `count` more entries in a map that has `present`.
    fn admit(count: u64, present: usize, source: &mut impl Source) -> Flow<usize> {
        let size = size_of::<(M::Key, M::Value)>();
        if present == 0 {
            Self::admit_first(count, source)?;
        }
        source.admit(count, size, Self::KEY.min_bits.saturating_add(Self::VALUE.min_bits))
    }

    /// Allows the spare room that an empty map gets with its first `count` entries.
    fn admit_first(count: u64, source: &mut impl Source) -> Flow<usize> {
        let spare = if count > 0 { M::LEAST_SLOTS.saturating_sub(count) } else { 0 };
        source.admit(spare, size_of::<(M::Key, M::Value)>(), 0)
    }

    fn read_key(entry: usize, source: &mut impl Source) -> Flow<M::Key> {
        Auto::<K>::decode(source).map_err(|_| source.within(Self::SCHEMA, Self::key_step(entry)))
    }

    fn refuse_key(entry: usize, cause: Cause, source: &mut impl Source) -> Flow {
        source.fail(cause);
        Err(source.within(Self::SCHEMA, Self::key_step(entry)))
    }
}

impl<M: MapMut<Key: Decode, Value: Decode>, K: Attributes, A: Attributes> Decoder<M>
    for Entries<K, A>
{
    fn decode<S: Source>(source: &mut S) -> Flow<M> {
        let mut map = M::default();
        Self::decode_into(&mut map, source)?;
        Ok(map)
    }

    fn decode_into<S: Source>(target: &mut M, source: &mut S) -> Flow {
        let count = source.length(MapPlan::<M, K, A>::LENGTH)?;
        let count = MapPlan::<M, K, A>::admit(count, 0, source)?;
        let mut old = MapPlan::<M, K, A>::VALUE.skips.then(|| core::mem::take(target));
        target.reset(count);
        for i in 0..count {
            let key = MapPlan::<M, K, A>::read_key(i, source)?;
            let value = match old.as_mut().and_then(|old| old.take_value(&key)) {
                Some(mut value) => Auto::<A>::decode_into(&mut value, source).map(|()| value),
                None => Auto::<A>::decode(source),
            };
            let value = value.map_err(|_| source.within(MapPlan::<M, K, A>::SCHEMA, 2 * i + 1))?;
            if !target.add(key, value) {
                return MapPlan::<M, K, A>::refuse_key(i, Cause::DuplicateKey, source);
            }
        }
        Ok(())
    }

    fn apply_change<S: Source>(target: &mut M, source: &mut S) -> Flow {
        if source.bits(1)? == 1 {
            return Self::decode_into(target, source);
        }
        for i in 0.. {
            let operation = source.bits(OPERATION_BITS)?;
            if operation == END {
                break;
            }
            if operation == INSERT {
                MapPlan::<M, K, A>::admit(1, target.count(), source)?;
            }
            let key = MapPlan::<M, K, A>::read_key(i, source)?;
            let applied = match operation {
                REMOVE => Ok(target.take_value(&key).is_some()),
                INSERT => Auto::<A>::decode(source).map(|value| target.add(key, value)),
                _ => {
                    let edited =
                        target.edit_value(&key, |value| Auto::<A>::apply_change(value, source));
                    edited.transpose().map(|edited| edited.is_some())
                }
            };
            if !applied.map_err(|_| source.within(MapPlan::<M, K, A>::SCHEMA, 2 * i + 1))? {
                return MapPlan::<M, K, A>::refuse_key(i, Cause::WrongBaseline, source);
            }
        }
        source.check(MapPlan::<M, K, A>::LENGTH.check(target.count() as u64))
    }

    fn snap(map: &mut M, depth: u32) {
        map.edit_values(|value| Auto::<A>::snap(value, depth));
        // Keys that would collide can't be encoded, and snapping them would lose an entry.
        if MapPlan::<M, K, A>::KEY.lossy && Sorted::new::<Auto<K>>(map.entries(), depth).is_ok() {
            for (mut key, value) in core::mem::take(map).into_entries() {
                Auto::<K>::snap(&mut key, depth);
                map.add(key, value);
            }
        }
    }

    fn duplicate(map: &M, depth: u32) -> Result<M, Cause> {
        let mut copy = M::default();
        copy.reset(map.count());
        for (key, value) in map.entries() {
            copy.add(Auto::<K>::duplicate(key, depth)?, Auto::<A>::duplicate(value, depth)?);
        }
        Ok(copy)
    }

    fn interpolate(a: &M, b: &M, blend: &Blend) -> Result<M, Cause> {
        if a.count() != b.count() {
            return Self::duplicate(a, u32::MAX);
        }
        let mut between = M::default();
        between.reset(a.count());
        for (key, from) in a.entries() {
            let Some((_, to)) = b.find(key) else { return Self::duplicate(a, u32::MAX) };
            between.add(
                Auto::<K>::duplicate(key, u32::MAX)?,
                Auto::<A>::interpolate(from, to, blend)?,
            );
        }
        Ok(between)
    }

    fn decode_row<S: Source>(row: &mut RowReader<'_>, source: &mut S) -> Flow<M> {
        let (schema, footprint) = (MapPlan::<M, K, A>::SCHEMA, MapPlan::<M, K, A>::FOOTPRINT);
        let size = size_of::<(M::Key, M::Value)>();
        let (count, (table, input)) =
            super::rows::read_length((MapPlan::<M, K, A>::LENGTH, footprint, size), row, source)?;
        MapPlan::<M, K, A>::admit_first(count as u64, source)?;
        let mut map = M::default();
        map.reset(count);
        for i in 0..count {
            let (mut row, _) = source.check(table.rows(input, 1, || footprint))?;
            let key = Auto::<K>::decode_row(&mut row, source)
                .map_err(|_| source.within(schema, MapPlan::<M, K, A>::key_step(i)))?;
            let value = Auto::<A>::decode_row(&mut row, source)
                .map_err(|_| source.within(schema, 2 * i + 1))?;
            if !map.add(key, value) {
                MapPlan::<M, K, A>::refuse_key(i, Cause::DuplicateKey, source)?;
            }
        }
        Ok(map)
    }
}
