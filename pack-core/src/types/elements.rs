//! Runs of elements, as arrays and sequences hold them.

use crate::bits::{Word, varint};
use crate::codec::edits::ChangeList;
use crate::coder::{Collect, Decoder, Encoder, Flow, Sink, Source, Stop, read_change};
use crate::schema::Schema;

/// Part of an array or sequence of type `parent`, from the element numbered `start`.
#[derive(Clone, Copy)]
pub struct Run {
    pub parent: &'static Schema,
    pub start: usize,
}

impl Run {
    #[inline]
    pub const fn of(parent: &'static Schema) -> Self {
        Self { parent, start: 0 }
    }

    #[inline]
    pub const fn from(self, start: usize) -> Self {
        Self { start, ..self }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn encode<C: Encoder<T>, T, S: Sink>(self, values: &[T], sink: &mut S) -> Flow {
        let done = sink.batch::<C, T>(values);
        for (i, value) in values[done..].iter().enumerate() {
            sink.child(
                self.parent,
                self.start + done + i,
                #[cfg_attr(not(debug_assertions), inline(always))]
                |sink| C::encode(value, sink),
            )?;
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn decode_into<E: Encoder<T>, D: Decoder<T>, T, S: Source>(
        self,
        targets: &mut [T],
        source: &mut S,
    ) -> Flow {
        let done = source.batch_into::<E, D, T>(targets);
        for (i, target) in targets[done..].iter_mut().enumerate() {
            if D::decode_into(target, source).is_err() {
                return Err(source.within(self.parent, self.start + done + i));
            }
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn decode<E: Encoder<T>, D: Decoder<T>, T, S: Source>(
        self,
        count: usize,
        out: &mut impl Collect<T>,
        source: &mut S,
    ) -> Flow {
        for i in source.batch::<E, D, T>(count, out)..count {
            match D::decode(source) {
                Ok(value) => out.push(value),
                Err(Stop) => return Err(source.within(self.parent, self.start + i)),
            }
        }
        Ok(())
    }

    /// Writes the list of changed elements.
    #[inline]
    pub fn encode_changes<'a, C: Encoder<T>, T: 'a, S: Sink>(
        self,
        pairs: impl Iterator<Item = (&'a T, &'a T)>,
        sink: &mut S,
    ) -> Flow {
        let mut changes = ChangeList::default();
        for (i, (base, value)) in pairs.enumerate() {
            let distance = changes.distance(i);
            // Where a comparison would quantize, it is made as the change is written.
            if const { C::SCHEMA.lossy && !S::OBSERVES } && distance <= u32::MAX.into() {
                let (bits, count) = varint::short_code(distance);
                match C::encode_if_changed(base, value, Word { bits, count }, sink) {
                    Ok(true) => changes.next = i + 1,
                    Ok(false) => {}
                    Err(Stop) => return Err(sink.within(self.parent, self.start + i)),
                }
            } else if !C::same(base, value, *sink.depth()) {
                changes.write(i, sink);
                sink.child(self.parent, self.start + i, |sink| {
                    if S::OBSERVES {
                        sink.compared(true);
                    }
                    C::encode_change(base, value, sink)
                })?;
            }
        }
        changes.write_end(sink);
        Ok(())
    }

    /// It snaps the elements too if `SNAP`.
    #[inline]
    pub fn apply_changes<C: Decoder<T>, T, S: Source, const SNAP: bool>(
        self,
        targets: &mut [T],
        source: &mut S,
    ) -> Flow {
        let (mut changes, depth) = (ChangeList::default(), *source.depth());
        loop {
            let (next, index) = (changes.next, changes.read(targets.len(), source));
            let index = source.check(index)?.unwrap_or(targets.len());
            if SNAP {
                targets[next..index].iter_mut().for_each(|target| C::snap(target, depth));
            }
            let Some(target) = targets.get_mut(index) else { return Ok(()) };
            if read_change::<C, T, S, SNAP>(target, source).is_err() {
                return Err(source.within(self.parent, self.start + index));
            }
        }
    }
}
