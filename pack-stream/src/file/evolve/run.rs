//! Carries out a plan on one value.

use pack_core::__private::bits::{ReadBits, WriteBits};
use pack_core::__private::codec::MAX_AXES;
use pack_core::__private::walk::{Budget, Fault};
use pack_core::dynamic::{Component, Leaf, Node, NodeId};
use pack_core::{BitReader, BitWriter, Cause};
use smallvec::SmallVec;

use super::defaults::Part;
use super::pairing::{fixed_len, scalars_of};
use super::plan::{Bridge, Origin, Pair, PairId};
use super::{Transcoder, convert};
use crate::FileError;

/// It is boxed, to keep the frames of a deep value small.
type Result<T = ()> = std::result::Result<T, Box<Problem>>;

enum Problem {
    /// The old bits are invalid, or over a limit.
    Stored(Cause),
    Incompatible(String),
}

fn incompatible(reason: String) -> Box<Problem> {
    Box::new(Problem::Incompatible(reason))
}

fn stored(cause: Cause) -> Box<Problem> {
    Box::new(Problem::Stored(cause))
}

pub(super) fn transcode(
    transcoder: &Transcoder,
    input: &mut BitReader<'_>,
    out: &mut BitWriter<'_>,
    budget: Budget,
    allocation: usize,
) -> std::result::Result<(), FileError> {
    let max_bits = (allocation as u64).saturating_mul(8).saturating_add(input.remaining_bits());
    let (budget, allocation) = (budget.as_deep_as_decoding(), allocation as u64);
    let mut run = Run {
        transcoder,
        input,
        out,
        budget,
        max_bits,
        allocation,
        anchors: SmallVec::new(),
        trail: SmallVec::new(),
    };
    run.pair(0).map_err(|problem| {
        let steps = run.trail.iter().rev();
        let fault = steps.fold(Fault::new(()), |fault, &(parent, step)| fault.within(parent, step));
        let field = fault.path(&transcoder.new);
        match *problem {
            Problem::Stored(cause) => FileError::Stored { field, cause },
            Problem::Incompatible(reason) => FileError::Incompatible { field, reason },
        }
    })
}

struct Run<'a, 'i, 'o> {
    transcoder: &'a Transcoder,
    input: &'a mut BitReader<'i>,
    out: &'a mut BitWriter<'o>,
    budget: Budget,
    max_bits: u64,
    /// What decoding will have left, at best. Counting it here refuses a claim before the work.
    allocation: u64,
    /// The start and the node of each stored struct within which fields may have moved.
    anchors: SmallVec<[(BitReader<'i>, NodeId); 2]>,
    /// The way to the new node at hand. A failure leaves it as it is.
    trail: SmallVec<[(NodeId, u64); 8]>,
}

// Many small functions, since the frames of a deep value add up in a debug build.
impl Run<'_, '_, '_> {
    fn pair(&mut self, id: PairId) -> Result {
        let pair = &self.transcoder.plan.0[id];
        let recursive = self.enter(pair)?;
        let result = self.bridge(pair);
        self.budget.leave(recursive);
        result
    }

    fn enter(&mut self, pair: &Pair) -> Result<bool> {
        if self.out.bit_len() > self.max_bits {
            return Err(stored(Cause::AllocationLimit));
        }
        let recursive =
            pair.old.is_some_and(|old| matches!(self.transcoder.old[old], Node::Recursive(_)));
        self.budget.charge(1, 1).and_then(|()| self.budget.enter(recursive)).map_err(stored)?;
        Ok(recursive)
    }

    fn bridge(&mut self, pair: &Pair) -> Result {
        match (&pair.bridge, pair.old) {
            (&Bridge::Through(inner), _) => self.pair(inner),
            (&Bridge::IntoNewtype(inner), _) => self.child(pair.new, 0, Origin::Pair(inner)),
            (_, Some(old)) if pair.same => self.copy(old),
            (Bridge::Struct { fields, in_order: false }, Some(old)) => {
                self.reordered_fields(old, pair.new, fields)
            }
            (Bridge::Struct { fields, .. }, _) => self.fields_in_order(pair, fields),
            (Bridge::Enum(variants), _) => self.variant(pair, variants),
            (Bridge::Elements(parts, filler), _) => self.elements(pair, parts, *filler),
            (&Bridge::IntoOption(inner), _) => self.some(pair.new, inner),
            (&Bridge::OutOfOption(inner), _) => self.expect_some().and_then(|()| self.pair(inner)),
            (&Bridge::Anchor(inner), _) => self.anchored(inner),
            (Bridge::Moved(steps, inner), _) => self.moved(steps, *inner),
            (Bridge::String, _) => self.string(pair),
            (Bridge::Scalars(None), _) if self.recode(pair) => Ok(()),
            (Bridge::Scalars(filler), _) => self.scalars(pair, *filler),
            (Bridge::Refused(reason), _) => Err(incompatible(reason.clone())),
        }
    }

    fn copy(&mut self, old: NodeId) -> Result {
        let start = self.input.clone();
        self.skip(old)?;
        self.copy_from(start)
    }

    /// Copies all that has been read since `start`.
    fn copy_from(&mut self, mut start: BitReader<'_>) -> Result {
        let bits = self.input.bit_position() - start.bit_position();
        copy_bits(&mut start, bits, self.out)
    }

    fn skip(&mut self, old: NodeId) -> Result {
        self.budget.charge(1, 1).map_err(stored)?;
        let skipped = self.transcoder.old.skip(old, self.input, &mut self.budget);
        skipped.map_err(|fault| stored(*fault.cause()))
    }

    fn fields_in_order(&mut self, pair: &Pair, fields: &[Origin]) -> Result {
        let (mut step, mut next) = (0, 0);
        while self.reach_change(pair, fields, &mut step, &mut next)? {
            self.child(pair.new, step as u64, fields[step])?;
            step += 1;
        }
        Ok(())
    }

    /// Copies unchanged fields, neighbours together, and passes over removed ones. It moves `step` to
    /// the next new field that needs more, if there is one, and `next` past that one's old field.
    fn reach_change(
        &mut self,
        pair: &Pair,
        fields: &[Origin],
        step: &mut usize,
        next: &mut usize,
    ) -> Result<bool> {
        let old = pair.old.map_or(&[][..], |old| self.transcoder.old.fields(old));
        let mut uncopied = self.input.clone();
        loop {
            let origin = fields.get(*step);
            let position = origin.map_or(Some(old.len()), Origin::position);
            let is_same = origin.is_some_and(|origin| self.is_same(origin));
            if !is_same || position != Some(*next) {
                self.copy_from(uncopied)?;
                old[*next..position.unwrap_or(*next)]
                    .iter()
                    .try_for_each(|removed| self.skip(removed.node))?;
                uncopied = self.input.clone();
            }
            *next = position.map_or(*next, |position| position + 1);
            if !is_same {
                return Ok(origin.is_some());
            }
            self.skip(old[*next - 1].node)
                .inspect_err(|_| self.trail.push((pair.new, *step as u64)))?;
            *step += 1;
        }
    }

    fn is_same(&self, origin: &Origin) -> bool {
        matches!(*origin, Origin::Old(_, pair) if self.transcoder.plan.0[pair].same)
    }

    fn reordered_fields(&mut self, old: NodeId, new: NodeId, fields: &[Origin]) -> Result {
        let (start, mut offsets) = (self.input.clone(), SmallVec::<[u64; 16]>::from_elem(0, 1));
        for field in self.transcoder.old.fields(old) {
            self.skip(field.node)?;
            offsets.push(self.input.bit_position() - start.bit_position());
        }
        let end = self.input.clone();
        for (step, origin) in fields.iter().enumerate() {
            if let Some(position) = origin.position() {
                self.input.clone_from(&start);
                self.input.skip(offsets[position]);
                if self.is_same(origin) {
                    copy_bits(self.input, offsets[position + 1] - offsets[position], self.out)?;
                    continue;
                }
            }
            self.child(new, step as u64, *origin)?;
        }
        *self.input = end;
        Ok(())
    }

    fn child(&mut self, parent: NodeId, step: u64, origin: Origin) -> Result {
        self.trail.push((parent, step));
        match origin {
            Origin::Old(_, pair) | Origin::Pair(pair) => self.pair(pair)?,
            Origin::Default => {
                let default = &self.transcoder.new.fields(parent)[step as usize].default;
                default.iter().try_for_each(|it| it.write(self.out)).map_err(bad_default)?;
            }
            Origin::PartOfDefault(zeros) => self.part_of_default(parent, step, zeros)?,
            Origin::Zeros(count) => self.out.put(0, count),
        }
        self.trail.pop();
        Ok(())
    }

    fn part_of_default(&mut self, parent: NodeId, step: u64, zeros: Option<u32>) -> Result {
        let graph = &self.transcoder.new;
        let part = Part::at(graph, &self.trail).map_err(bad_default)?;
        let Some((part, node)) = part.zip(graph[parent].child(step)) else {
            return zeros.map(|count| self.out.put(0, count)).ok_or_else(not_in_default);
        };
        let (mut start, mut end, mut budget) = (part.bits(), part.bits(), Budget::UNLIMITED);
        graph.skip(node, &mut end, &mut budget).map_err(|fault| stored(*fault.cause()))?;
        let bits = end.bit_position() - start.bit_position();
        copy_bits(&mut start, bits, self.out)
    }

    fn some(&mut self, option: NodeId, inner: PairId) -> Result {
        self.out.put(1, 1);
        self.trail.push((option, 1));
        let payload = self.transcoder.new[option].child(1).expect("an option has two variants");
        self.child(payload, 0, Origin::Pair(inner))?;
        self.trail.pop();
        Ok(())
    }

    fn anchored(&mut self, inner: PairId) -> Result {
        let pair = &self.transcoder.plan.0[inner];
        let anchor = (self.input.clone(), pair.old.expect("an anchor is stored"));
        self.anchors.push(anchor);
        self.bridge(pair)?;
        self.anchors.pop();
        Ok(())
    }

    fn moved(&mut self, steps: &[usize], inner: PairId) -> Result {
        let (start, mut node) = self.anchors.last().expect("a move lies within an anchor").clone();
        let here = std::mem::replace(self.input, start);
        for &step in steps {
            let fields = self.transcoder.old.fields(node);
            fields[..step].iter().try_for_each(|earlier| self.skip(earlier.node))?;
            node = fields[step].node;
        }
        self.pair(inner)?;
        *self.input = here;
        Ok(())
    }

    fn variant(&mut self, pair: &Pair, variants: &[Option<(usize, PairId)>]) -> Result {
        let (position, fields) = self.tag(pair, variants)?;
        self.trail.push((pair.new, position as u64));
        // As in a walk, a variant and its fields are one level.
        self.bridge(&self.transcoder.plan.0[fields])?;
        self.trail.pop();
        Ok(())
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

    fn elements(&mut self, pair: &Pair, parts: &[PairId], filler: Option<Origin>) -> Result {
        let len = self.length(pair)?;
        for step in 0..len.saturating_mul(parts.len() as u64) {
            self.child(pair.new, step, Origin::Pair(parts[(step % parts.len() as u64) as usize]))?;
        }
        self.fill(pair.new, len, filler)
    }

    /// Adds the elements that an array has gained after its first `len`.
    fn fill(&mut self, array: NodeId, len: u64, filler: Option<Origin>) -> Result {
        let (Some(filler), &Node::Array { len: end, .. }) = (filler, &self.transcoder.new[array])
        else {
            return Ok(());
        };
        self.budget.charge(end - len, 1).map_err(stored)?;
        (len..end).try_for_each(|step| self.child(array, step, filler))
    }

    fn string(&mut self, pair: &Pair) -> Result {
        let len = self.length(pair)?;
        copy_bits(self.input, len.saturating_mul(8), self.out)
    }

    /// Carries the number of elements over.
    fn length(&mut self, pair: &Pair) -> Result<u64> {
        let (old, new) = self.transcoder.nodes(pair);
        let len = fixed_len(old).map_or_else(|| old.read_len(self.input), Ok).map_err(stored)?;
        // A length that can't be paid for fails now, and not after all the work.
        self.budget.clone().charge(len, 1).map_err(stored)?;
        match (new.length(), fixed_len(new)) {
            (Some(length), _) => {
                let too_long =
                    |cause| incompatible(format!("the stored value is too long: {cause}"));
                length.write(len, self.out).map_err(too_long)?;
                let bytes = len.saturating_mul(self.transcoder.new.element_bytes(pair.new));
                self.allocation = self
                    .allocation
                    .checked_sub(bytes)
                    .ok_or_else(|| stored(Cause::AllocationLimit))?;
            }
            (_, Some(needed)) if needed != len && fixed_len(old).is_none() => {
                let reason = format!("the stored length is {len}, but the array's is {needed}");
                return Err(incompatible(reason));
            }
            _ => {}
        }
        Ok(len)
    }

    /// The quick way from one leaf to another. If it fails, it has read nothing.
    #[inline(never)]
    fn recode(&mut self, pair: &Pair) -> bool {
        let (Node::Leaf(old), Node::Leaf(new)) = self.transcoder.nodes(pair) else { return false };
        let mut input = self.input.clone();
        let codes = old.read(&mut input).ok().and_then(|codes| convert::recoded(old, codes, new));
        let Some(codes) = codes else { return false };
        new.write(codes, self.out);
        *self.input = input;
        true
    }

    /// One side at least is a leaf, so at most four are stored.
    fn scalars(&mut self, pair: &Pair, filler: Option<Origin>) -> Result {
        let Transcoder { old, new: graph, .. } = self.transcoder;
        let scalars =
            pair.old.and_then(|from| scalars_of(old, from)).zip(scalars_of(graph, pair.new));
        let (old, new) = scalars.expect("only scalars are bridged as such");
        let len = self.length(pair)? as usize;
        let mut values = [Component::Bool(false); MAX_AXES];
        let new_len = new.leaf.array_len().unwrap_or(len);
        if len < new_len {
            self.default_components(new.leaf, &mut values)?;
        }
        for group in values[..len].chunks_mut(components(old.leaf)) {
            (0..old.options).try_for_each(|_| self.expect_some())?;
            let codes = old.leaf.read(self.input).map_err(stored)?;
            group.iter_mut().zip(old.leaf.components(codes)).for_each(|(slot, v)| *slot = v);
        }
        for (first, group) in values[..new_len].chunks(components(new.leaf)).enumerate() {
            (0..new.options).for_each(|_| self.out.put(1, 1));
            new.leaf.write(
                convert::codes(old.leaf, first, group, new.leaf).map_err(incompatible)?,
                self.out,
            );
        }
        self.fill(pair.new, len as u64, filler)
    }

    /// Those of the vector at hand, which has gained axes.
    fn default_components(&self, leaf: &Leaf, values: &mut [Component]) -> Result {
        let part = Part::at(&self.transcoder.new, &self.trail).map_err(bad_default)?;
        let codes = leaf.read(&mut part.ok_or_else(not_in_default)?.bits()).map_err(stored)?;
        values.iter_mut().zip(leaf.components(codes)).for_each(|(slot, value)| *slot = value);
        Ok(())
    }
}

impl Transcoder {
    fn nodes(&self, pair: &Pair) -> (&Node, &Node) {
        (
            &self.old[pair.old.expect("only structs and options are made from nothing")],
            &self.new[pair.new],
        )
    }
}

fn components(leaf: &Leaf) -> usize {
    leaf.array_len().unwrap_or(1)
}

fn not_in_default() -> Box<Problem> {
    incompatible(
        "it is missing from the file, and from the default of each field that holds it".into(),
    )
}

fn bad_default(error: pack_core::Error) -> Box<Problem> {
    incompatible(format!("the field's default can't be encoded: {error}"))
}

fn copy_bits(input: &mut BitReader<'_>, mut count: u64, out: &mut BitWriter<'_>) -> Result {
    while count > 0 {
        let step = count.min(56) as u32;
        out.put(input.take(step).ok_or_else(|| stored(Cause::Truncated))?, step);
        count -= u64::from(step);
    }
    Ok(())
}
