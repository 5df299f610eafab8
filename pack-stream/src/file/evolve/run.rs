//! Carries out a plan on one value.

use pack_core::bits::WriteBits;
use pack_core::codec::{Leaf, MAX_AXES};
use pack_core::dynamic::{Budget, Node, NodeId};
use pack_core::{BitReader, BitWriter, Cause};

use super::plan::{Bridge, Origin, Pair, PairId, fixed_len, scalars_of};
use super::{Failure, Transcoder, convert, incompatible, stored};
use crate::Value;
use crate::file::plain;

type Result<T = ()> = std::result::Result<T, Failure>;

pub(super) fn transcode(
    transcoder: &Transcoder,
    input: &mut BitReader<'_>,
    out: &mut BitWriter<'_>,
    budget: &mut Budget,
    max_bits: u64,
) -> Result {
    Run { transcoder, input, out, budget, max_bits }.pair(0)
}

struct Run<'a, 'i, 'o> {
    transcoder: &'a Transcoder,
    input: &'a mut BitReader<'i>,
    out: &'a mut BitWriter<'o>,
    budget: &'a mut Budget,
    max_bits: u64,
}

// Many small functions, since the frames of a deep value add up in a debug build.
impl Run<'_, '_, '_> {
    fn pair(&mut self, id: PairId) -> Result {
        let pair = &self.transcoder.plan.0[id];
        if let Bridge::Refused(reason) = &pair.bridge {
            return Err(incompatible(reason.clone()));
        }
        let recursive = self.enter(pair)?;
        let result = self.bridge(pair);
        self.budget.leave(recursive);
        result
    }

    fn enter(&mut self, pair: &Pair) -> Result<bool> {
        if self.out.bit_len() > self.max_bits {
            return Err(stored(Cause::AllocationLimit));
        }
        let recursive = matches!(self.transcoder.old[pair.old], Node::Recursive(_));
        self.budget.charge(1, 1).and_then(|()| self.budget.enter(recursive)).map_err(stored)?;
        Ok(recursive)
    }

    fn bridge(&mut self, pair: &Pair) -> Result {
        match &pair.bridge {
            &Bridge::Through(inner) => self.pair(inner),
            _ if pair.same => self.copy(pair.old),
            Bridge::Struct { fields, in_order: true } => self.fields_in_order(pair, fields),
            Bridge::Struct { fields, .. } => self.reordered_fields(pair, fields),
            Bridge::Enum(variants) => self.variant(pair, variants),
            Bridge::Elements(parts) => self.elements(pair, parts),
            &Bridge::IntoOption(inner) => {
                self.out.put(1, 1);
                self.pair(inner)
            }
            &Bridge::OutOfOption(inner) => self.expect_some().and_then(|()| self.pair(inner)),
            Bridge::String => self.string(pair),
            Bridge::Scalars | Bridge::Refused(_) => self.scalars(pair),
        }
    }

    fn copy(&mut self, old: NodeId) -> Result {
        let mut start = self.input.clone();
        self.skip(old)?;
        let bits = self.input.bit_position() - start.bit_position();
        plain::copy_bits(&mut start, bits, self.out).map_err(stored)
    }

    fn skip(&mut self, old: NodeId) -> Result {
        self.budget.charge(1, 1).map_err(stored)?;
        let skipped = plain::skip(&self.transcoder.old, old, self.input, self.budget);
        skipped.map_err(|fault| stored(*fault.cause()))
    }

    fn fields_in_order(&mut self, pair: &Pair, fields: &[Origin]) -> Result {
        let old = self.transcoder.old.fields(pair.old);
        let mut next = 0;
        for (step, origin) in fields.iter().enumerate() {
            if let Some(position) = origin.position() {
                old[next..position].iter().try_for_each(|removed| self.skip(removed.node))?;
                next = position + 1;
            }
            self.field(*origin).map_err(|failure| failure.within(pair.new, step as u64))?;
        }
        old[next..].iter().try_for_each(|removed| self.skip(removed.node))
    }

    fn reordered_fields(&mut self, pair: &Pair, fields: &[Origin]) -> Result {
        let start = self.input.clone();
        let offsets = self.field_offsets(pair.old)?;
        let end = self.input.clone();
        for (step, origin) in fields.iter().enumerate() {
            if let Some(position) = origin.position() {
                self.input.clone_from(&start);
                self.input.skip(offsets[position]);
            }
            self.field(*origin).map_err(|failure| failure.within(pair.new, step as u64))?;
        }
        *self.input = end;
        Ok(())
    }

    fn field_offsets(&mut self, old: NodeId) -> Result<Vec<u64>> {
        let (start, fields) = (self.input.bit_position(), self.transcoder.old.fields(old));
        let mut offsets = Vec::with_capacity(fields.len());
        for field in fields {
            offsets.push(self.input.bit_position() - start);
            self.skip(field.node)?;
        }
        Ok(offsets)
    }

    fn field(&mut self, origin: Origin) -> Result {
        match origin {
            Origin::Old(_, pair) | Origin::Missing(pair) => self.pair(pair),
            Origin::Default(write) => write(self.out).map_err(bad_default),
            Origin::Zeros(count) => {
                self.out.put(0, count);
                Ok(())
            }
        }
    }

    fn variant(&mut self, pair: &Pair, variants: &[Option<(usize, PairId)>]) -> Result {
        let (position, fields) = self.tag(pair, variants)?;
        // As in a walk, a variant and its fields are one level.
        let fields = &self.transcoder.plan.0[fields];
        self.bridge(fields).map_err(|failure| failure.within(pair.new, position as u64))
    }

    fn tag(
        &mut self,
        pair: &Pair,
        variants: &[Option<(usize, PairId)>],
    ) -> Result<(usize, PairId)> {
        let (Node::Enum(old), Node::Enum(new)) = self.transcoder.nodes(pair) else {
            unreachable!("only two enums are bridged by variant");
        };
        let stored_position = old.read(self.input).map_err(stored)?;
        let (position, fields) = variants[stored_position].ok_or_else(|| {
            let name = &old[stored_position].name;
            incompatible(format!("the stored variant `{name}` no longer exists"))
        })?;
        new.write(position, self.out).map_err(stored)?;
        Ok((position, fields))
    }

    fn expect_some(&mut self) -> Result {
        match self.input.read_bits(1).map_err(|error| stored(error.cause()))? {
            1 => Ok(()),
            _ => Err(incompatible("the stored value is None, but it is no longer optional".into())),
        }
    }

    fn elements(&mut self, pair: &Pair, parts: &[PairId]) -> Result {
        let len = self.length(pair)?;
        for step in 0..len.saturating_mul(parts.len() as u64) {
            let part = parts[(step % parts.len() as u64) as usize];
            self.pair(part).map_err(|failure| failure.within(pair.new, step))?;
        }
        Ok(())
    }

    fn string(&mut self, pair: &Pair) -> Result {
        let len = self.length(pair)?;
        plain::copy_bits(self.input, len.saturating_mul(8), self.out).map_err(stored)
    }

    /// Carries the number of elements over.
    fn length(&mut self, pair: &Pair) -> Result<u64> {
        let (old, new) = self.transcoder.nodes(pair);
        let len = fixed_len(old).map_or_else(|| old.read_len(self.input), Ok).map_err(stored)?;
        // A length that can't be paid for fails now, and not after all the work.
        self.budget.clone().charge(len, 1).map_err(stored)?;
        match (new.length(), fixed_len(new)) {
            (Some(length), _) => length
                .write(len, self.out)
                .map_err(|cause| incompatible(format!("the stored value is too long: {cause}")))?,
            (_, Some(needed)) if needed != len => {
                let reason = format!("the stored length is {len}, but the array's is {needed}");
                return Err(incompatible(reason));
            }
            _ => {}
        }
        Ok(len)
    }

    /// One side at least is a leaf, so there are at most four.
    fn scalars(&mut self, pair: &Pair) -> Result {
        let Transcoder { old, new, .. } = self.transcoder;
        let leaves = scalars_of(old, pair.old).zip(scalars_of(new, pair.new));
        let (old, new) = leaves.expect("only scalars are bridged as such");
        let len = self.length(pair)? as usize;
        let mut values = [const { Value::Bool(false) }; MAX_AXES];
        for group in values[..len].chunks_mut(components(old)) {
            let codes = old.read(self.input).map_err(stored)?;
            group.iter_mut().zip(Value::components(old, codes)).for_each(|(slot, v)| *slot = v);
        }
        for (first, group) in values[..len].chunks(components(new)).enumerate() {
            new.write(convert::codes(old, first, group, new).map_err(incompatible)?, self.out);
        }
        Ok(())
    }
}

impl Transcoder {
    fn nodes(&self, pair: &Pair) -> (&Node, &Node) {
        (&self.old[pair.old], &self.new[pair.new])
    }
}

fn components(leaf: &Leaf) -> usize {
    leaf.array_len().unwrap_or(1)
}

fn bad_default(error: pack_core::Error) -> Failure {
    incompatible(format!("the field's default can't be encoded: {error}"))
}
