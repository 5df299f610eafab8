//! Runs of elements, as arrays and sequences hold them.

use crate::Cause;
use crate::bits::varint;
use crate::coder::{Decoder, Encoder, Flow, Sink, Source, Stop};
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
    pub fn decode_into<C: Encoder<T> + Decoder<T>, T, S: Source>(
        self,
        targets: &mut [T],
        source: &mut S,
    ) -> Flow {
        let done = source.batch_into::<C, T>(targets);
        for (i, target) in targets[done..].iter_mut().enumerate() {
            if C::decode_into(target, source).is_err() {
                return Err(source.within(self.parent, self.start + done + i));
            }
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn decode<C: Encoder<T> + Decoder<T>, T, S: Source>(
        self,
        count: usize,
        out: &mut impl Collect<T>,
        source: &mut S,
    ) -> Flow {
        for i in source.batch::<C, T>(count, out)..count {
            match C::decode(source) {
                Ok(value) => out.push(value),
                Err(Stop) => return Err(source.within(self.parent, self.start + i)),
            }
        }
        Ok(())
    }

    /// Each changed element follows its distance from the last, and a zero ends the list.
    #[inline]
    pub fn encode_changes<'a, C: Encoder<T>, T: 'a, S: Sink>(
        self,
        pairs: impl Iterator<Item = (&'a T, &'a T)>,
        sink: &mut S,
    ) -> Flow {
        let mut distance = 0;
        for (i, (base, value)) in pairs.enumerate() {
            distance += 1;
            if !C::same(base, value, *sink.depth()) {
                varint::write(core::mem::take(&mut distance), sink);
                sink.child(self.parent, self.start + i, |sink| {
                    if S::OBSERVES {
                        sink.compared(true);
                    }
                    C::encode_change(base, value, sink)
                })?;
            }
        }
        varint::write(0, sink);
        Ok(())
    }

    #[inline]
    pub fn apply_changes<C: Decoder<T>, T, S: Source>(
        self,
        targets: &mut [T],
        source: &mut S,
    ) -> Flow {
        let mut next = 0;
        loop {
            let distance = varint::read(source);
            let Some(gap) = source.check(distance)?.checked_sub(1) else { return Ok(()) };
            if gap >= (targets.len() - next) as u64 {
                return Err(source.fail(Cause::WrongBaseline));
            }
            let index = next + gap as usize;
            if C::apply_change(&mut targets[index], source).is_err() {
                return Err(source.within(self.parent, self.start + index));
            }
            next = index + 1;
        }
    }
}

/// Takes decoded elements, for which it has room.
pub trait Collect<T> {
    fn push(&mut self, value: T);

    #[inline]
    fn push_all<const N: usize>(&mut self, values: [T; N]) {
        values.into_iter().for_each(|value| self.push(value));
    }
}
