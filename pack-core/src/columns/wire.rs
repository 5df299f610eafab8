//! Each column on the wire: exactly as a `Vec` of its field would be, whole or as a change.

use super::column::Column;
use super::field::ColumnField;
use super::staged::Staged;
use super::store::Store;
use crate::Cause;
use crate::bits::{WriteBits, pieces};
use crate::codec::Length;
use crate::codec::edits::{ChangeList, Splice};
use crate::coder::{Decoder, Encoder, Flow, Sink, Source, flow};
use crate::schema::{Schema, Shape};
use crate::tables::{Footprint, RowReader, RowWriter, is_byte};
use crate::types::rows;

/// A store's share of the encoding. `parent` is the schema of all the columns.
#[allow(missing_docs)]
pub trait CodedStore: Store {
    fn encode<S: Sink>(&self, parent: &'static Schema, sink: &mut S) -> Flow;
    fn same(&self, other: &Self, depth: u32) -> bool;
    fn encode_delta<S: Sink>(&self, base: &Self, parent: &'static Schema, sink: &mut S) -> Flow;
    /// Reads a delta if `CHANGE`. The columns may then differ in length.
    fn decode<S: Source, const CHANGE: bool>(
        &mut self,
        parent: &'static Schema,
        source: &mut S,
    ) -> Flow;
    /// The length of the longest column on the wire.
    fn longest(&self) -> usize;
    /// Brings each column to `len` rows with its default, where it may be.
    fn even_out<S: Source>(&mut self, len: usize, parent: &'static Schema, source: &mut S) -> Flow;
    fn encode_row<S: Sink>(
        &self,
        parent: &'static Schema,
        row: &mut RowWriter<'_>,
        sink: &mut S,
    ) -> Flow;
    fn decode_row<S: Source>(
        &mut self,
        parent: &'static Schema,
        row: &mut RowReader<'_>,
        source: &mut S,
    ) -> Flow;
}

/// One column's schema, and its length prefix.
#[derive(Clone, Copy)]
struct List {
    schema: &'static Schema,
    length: Length,
}

impl List {
    #[inline]
    fn at(parent: &'static Schema, step: usize) -> Self {
        match parent.child(step) {
            Some(schema @ &Schema { shape: Shape::Sequence { length, .. }, .. }) => {
                Self { schema, length }
            }
            _ => unreachable!("every column is a sequence"),
        }
    }
}

impl<T, F: ColumnField<Value = T>> CodedStore for Column<T, F> {
    fn encode<S: Sink>(&self, parent: &'static Schema, sink: &mut S) -> Flow {
        let Some(step) = F::STEP else { return Ok(()) };
        sink.child(parent, step, |sink| self.write(List::at(parent, step), sink))
    }

    fn same(&self, other: &Self, depth: u32) -> bool {
        let each = |index| self.same_rows(index, other, index, depth);
        self.len == other.len
            && (Self::PACKED && self.bits == other.bits || (0..self.len).all(each))
    }

    fn encode_delta<S: Sink>(&self, base: &Self, parent: &'static Schema, sink: &mut S) -> Flow {
        let Some(step) = F::STEP else { return Ok(()) };
        sink.child(parent, step, |sink| {
            let list = List::at(parent, step);
            sink.check(list.length.check(self.len as u64))?;
            let changed = !self.same(base, *sink.depth());
            sink.put(changed.into(), 1);
            if S::OBSERVES {
                sink.compared(changed);
            }
            if changed { self.write_change(base, list, sink) } else { Ok(()) }
        })
    }

    fn decode<S: Source, const CHANGE: bool>(
        &mut self,
        parent: &'static Schema,
        source: &mut S,
    ) -> Flow {
        let Some(step) = F::STEP else { return Ok(()) };
        let list = List::at(parent, step);
        let flow = if CHANGE { self.read_delta(list, source) } else { self.read(list, source) };
        flow.map_err(|_| source.within(parent, step))
    }

    fn longest(&self) -> usize {
        F::STEP.map_or(0, |_| self.len)
    }

    fn even_out<S: Source>(&mut self, len: usize, parent: &'static Schema, source: &mut S) -> Flow {
        self.fill(len, source).map_err(|stop| match F::STEP {
            Some(step) => source.within(parent, step),
            None => stop,
        })
    }

    fn encode_row<S: Sink>(
        &self,
        parent: &'static Schema,
        row: &mut RowWriter<'_>,
        sink: &mut S,
    ) -> Flow {
        let Some(step) = F::STEP else { return Ok(()) };
        let (list, mut indices) = (List::at(parent, step), 0..self.len);
        row.is_valid &= list.length.check(self.len as u64).is_ok();
        if const { is_byte(Self::ELEMENT) } {
            row.string(&rows::as_message(|out| {
                indices.try_for_each(|i| self.write_row(i, list, out))
            })?);
            return Ok(());
        }
        row.length(self.len);
        let table = row.table();
        indices.try_for_each(|index| {
            let (mut row, _) = table.rows(1, || Footprint::of(Self::ELEMENT));
            self.with(index, |value| F::Codec::encode_row(value, &mut row, sink))?;
            flow(row.is_valid)
        })
    }

    fn decode_row<S: Source>(
        &mut self,
        parent: &'static Schema,
        row: &mut RowReader<'_>,
        source: &mut S,
    ) -> Flow {
        let Some(step) = F::STEP else { return Ok(()) };
        self.read_bulk(List::at(parent, step), row, source).map_err(|_| source.within(parent, step))
    }
}

impl<T, F: ColumnField<Value = T>> Column<T, F> {
    /// What a row counts against the allocation limit.
    const ROW_BYTES: usize =
        if Self::PACKED { Self::WIDTH.div_ceil(8) as usize } else { size_of::<T>() };

    /// Lends a value, copying it only if it is packed.
    #[inline]
    fn with<R>(&self, index: usize, run: impl FnOnce(&T) -> R) -> R {
        if Self::PACKED { run(&self.get(index)) } else { run(&self.values[index]) }
    }

    #[inline]
    fn same_rows(&self, index: usize, other: &Self, other_index: usize, depth: u32) -> bool {
        let same_bits = |(offset, count)| {
            self.bits.get(Self::offset(index) + offset, count)
                == other.bits.get(Self::offset(other_index) + offset, count)
        };
        // Two codes may stand for one value, so bits that differ settle nothing.
        Self::PACKED && pieces(0..Self::WIDTH).all(same_bits)
            || self.with(index, |a| other.with(other_index, |b| F::Codec::same(a, b, depth)))
    }

    fn write<S: Sink>(&self, list: List, sink: &mut S) -> Flow {
        let written = list.length.write(self.len as u64, sink);
        sink.check(written)?;
        if !Self::PACKED || S::OBSERVES {
            return (0..self.len).try_for_each(|index| self.write_row(index, list, sink));
        }
        let bits = Self::offset(self.len);
        sink.bytes(&self.bits.bytes()[..(bits / 8) as usize]);
        let rest = (bits % 8) as u32;
        sink.put(self.bits.get(bits / 8 * 8, rest), rest);
        Ok(())
    }

    #[inline]
    fn write_row<S: Sink>(&self, index: usize, list: List, sink: &mut S) -> Flow {
        sink.child(list.schema, index, |sink| self.with(index, |row| F::Codec::encode(row, sink)))
    }

    fn write_change<S: Sink>(&self, base: &Self, list: List, sink: &mut S) -> Flow {
        let depth = *sink.depth();
        let same = |old, new| base.same_rows(old, self, new, depth);
        let splice = Splice::write(list.length, [base.len, self.len], same, sink);
        let Splice { head, inserted, .. } = sink.check(splice)?;
        let mut changes = ChangeList::default();
        for index in (0..head).filter(|&index| !same(index, index)) {
            changes.write(index, sink);
            sink.child(list.schema, index, |sink| {
                if S::OBSERVES {
                    sink.compared(true);
                }
                base.with(index, |a| self.with(index, |b| F::Codec::encode_change(a, b, sink)))
            })?;
        }
        changes.write_end(sink);
        (head..head + inserted as usize).try_for_each(|index| self.write_row(index, list, sink))
    }

    fn read<S: Source>(&mut self, list: List, source: &mut S) -> Flow {
        let len = source.length(list.length)?;
        self.truncate(0);
        self.read_rows(len, list, source)
    }

    /// Appends `count` rows.
    fn read_rows<S: Source>(&mut self, count: u64, list: List, source: &mut S) -> Flow {
        let count = source.admit(count, Self::ROW_BYTES, Self::ELEMENT.min_bits)?;
        self.reserve(count);
        let rows = self.len..self.len + count;
        if !Self::PACKED {
            for index in rows {
                let value = F::Codec::decode(source);
                self.append(Staged::whole(value.map_err(|_| source.within(list.schema, index))?));
            }
            return Ok(());
        }
        source.bytes(self.bits.append_words(Self::offset(count)))?;
        for (_, count) in pieces(self.bits.bit_len()..Self::offset(rows.end)) {
            self.bits.put(source.bits(count)?, count);
        }
        self.len = rows.end;
        // Where every code stands for a value, this loop compiles to nothing.
        for index in rows {
            if self.unpack(index, source.fault()).is_err() {
                return Err(source.within(list.schema, index));
            }
        }
        Ok(())
    }

    fn read_bulk<S: Source>(
        &mut self,
        list: List,
        row: &mut RowReader<'_>,
        source: &mut S,
    ) -> Flow {
        if const { is_byte(Self::ELEMENT) } {
            let bytes = source.check(row.bytes())?;
            source.check(list.length.check(bytes.len() as u64))?;
            return rows::from_message(bytes, source, |input| {
                self.read_rows(bytes.len() as u64, list, input)
            });
        }
        let footprint = Footprint::of(Self::ELEMENT);
        let (count, (table, input)) =
            rows::read_length((list.length, footprint, Self::ROW_BYTES), row, source)?;
        self.reserve(count);
        for index in 0..count {
            let (mut row, _) = source.check(table.rows(input, 1, || footprint))?;
            let staged = F::Codec::decode_row(&mut row, source)
                .and_then(|value| Self::stage_decoded(value, source));
            self.append(staged.map_err(|_| source.within(list.schema, index))?);
        }
        Ok(())
    }

    fn read_delta<S: Source>(&mut self, list: List, source: &mut S) -> Flow {
        if source.bits(1)? == 0 {
            return Ok(());
        }
        let splice = Splice::read(list.length, self.len, source);
        let Splice { head, removed, inserted } = source.check(splice)?;
        self.read_changed_rows(head, list, source)?;
        if removed == 0 && inserted == 0 {
            return Ok(());
        }
        let tail = self.split_off(head + removed);
        self.truncate(head);
        self.read_rows(inserted, list, source)?;
        self.append_all(tail);
        Ok(())
    }

    /// Reads changes to any of the first `len` rows.
    fn read_changed_rows<S: Source>(&mut self, len: usize, list: List, source: &mut S) -> Flow {
        let mut changes = ChangeList::default();
        loop {
            let index = changes.read(len, source);
            let Some(index) = source.check(index)? else { return Ok(()) };
            let flow = if Self::PACKED {
                self.changed(index, source).map(|staged| self.commit(index, staged))
            } else {
                F::Codec::apply_change(&mut self.values[index], source)
            };
            flow.map_err(|_| source.within(list.schema, index))?;
        }
    }

    /// A skipped column keeps the rows that it has. One on the wire may only be wholly absent, as
    /// it is from a file that is older than its field.
    fn fill<S: Source>(&mut self, len: usize, source: &mut S) -> Flow {
        self.truncate(len);
        let default = match F::DEFAULT {
            _ if self.len == len => return Ok(()),
            Some(default) if self.len == 0 || F::STEP.is_none() => default,
            _ => return Err(source.fail(Cause::UnevenColumns)),
        };
        let missing = source.admit((len - self.len) as u64, Self::ROW_BYTES, 0)?;
        self.reserve(missing);
        for _ in 0..missing {
            self.append(Self::stage(&default(), source.fault())?);
        }
        Ok(())
    }
}

impl<A: CodedStore, B: CodedStore<Row = A::Row>> CodedStore for (A, B) {
    fn encode<S: Sink>(&self, parent: &'static Schema, sink: &mut S) -> Flow {
        self.0.encode(parent, sink)?;
        self.1.encode(parent, sink)
    }

    fn same(&self, other: &Self, depth: u32) -> bool {
        self.0.same(&other.0, depth) && self.1.same(&other.1, depth)
    }

    fn encode_delta<S: Sink>(&self, base: &Self, parent: &'static Schema, sink: &mut S) -> Flow {
        self.0.encode_delta(&base.0, parent, sink)?;
        self.1.encode_delta(&base.1, parent, sink)
    }

    fn decode<S: Source, const CHANGE: bool>(
        &mut self,
        parent: &'static Schema,
        source: &mut S,
    ) -> Flow {
        self.0.decode::<S, CHANGE>(parent, source)?;
        self.1.decode::<S, CHANGE>(parent, source)
    }

    fn longest(&self) -> usize {
        self.0.longest().max(self.1.longest())
    }

    fn even_out<S: Source>(&mut self, len: usize, parent: &'static Schema, source: &mut S) -> Flow {
        self.0.even_out(len, parent, source)?;
        self.1.even_out(len, parent, source)
    }

    fn encode_row<S: Sink>(
        &self,
        parent: &'static Schema,
        row: &mut RowWriter<'_>,
        sink: &mut S,
    ) -> Flow {
        self.0.encode_row(parent, row, sink)?;
        self.1.encode_row(parent, row, sink)
    }

    fn decode_row<S: Source>(
        &mut self,
        parent: &'static Schema,
        row: &mut RowReader<'_>,
        source: &mut S,
    ) -> Flow {
        self.0.decode_row(parent, row, source)?;
        self.1.decode_row(parent, row, source)
    }
}
