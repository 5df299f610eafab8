//! Codes the parts of a value that hold no other: numbers, vectors, tags and strings.

use pack_core::__private::bits::bits_for;
use pack_core::__private::codec::{Domain, MAX_AXES};
use pack_core::__private::entropy::{Adaptive, Coder};
use pack_core::Cause;
use pack_core::dynamic::{Codes, Leaf};

use super::motion::{Motion, SharedFilter, Siblings, Step};
use super::number::{Number, tree};
use super::residual::Residuals;

/// A code with at most this many values is a symbol: it has no size, and so no velocity.
const MAX_SYMBOLS: u64 = 16;
/// A vector whose changes are at most this large is jittering, and may well show no change at all.
const JITTER: u64 = 2;
/// After this many changes of zero, an axis is asked whether it moves before it is predicted.
const SETTLED: u8 = 32;
/// How much of a field's last new string the next may start with.
const REMEMBERED_TEXT: usize = 64;

/// What is kept beside each code of an entity.
#[derive(Default)]
pub struct CodeHistory {
    /// Whether the part that starts at this code changed, the last time in the lowest bit.
    changes: u8,
    jitters: bool,
    motion: Option<Box<Motion>>,
}

/// Whether a part changed, in the light of whether it did the last four times.
#[derive(Default)]
pub struct Changed([Adaptive; 16]);

impl Changed {
    #[inline]
    pub fn code(
        &mut self,
        coder: &mut impl Coder,
        history: &mut CodeHistory,
        changed: bool,
    ) -> bool {
        let changed = coder.adaptive(&mut self.0[usize::from(history.changes & 15)], changed);
        history.changes = history.changes << 1 | u8::from(changed);
        changed
    }
}

/// One of a few values, each in the context of the one before.
pub struct Symbols {
    count: u64,
    changed: Changed,
    /// For each earlier symbol, a tree for a new entity's symbol and a tree for a changed one.
    trees: Box<[Adaptive]>,
    /// In place of the trees, for an enum with many variants.
    positions: Number,
    last_new: i64,
}

impl Symbols {
    pub fn new(count: u64) -> Self {
        let nodes = if count <= MAX_SYMBOLS { 2 * count * count.next_power_of_two() } else { 0 };
        let trees = vec![Adaptive::NEW; nodes as usize].into();
        Self {
            count,
            changed: Changed::default(),
            trees,
            positions: Number::default(),
            last_new: 0,
        }
    }

    pub fn code_new(&mut self, coder: &mut impl Coder, symbol: i64) -> Result<i64, Cause> {
        self.last_new = self.pick(coder, 2 * self.last_new, symbol)?;
        Ok(self.last_new)
    }

    pub fn code_change(
        &mut self,
        coder: &mut impl Coder,
        history: &mut CodeHistory,
        old: i64,
        symbol: i64,
    ) -> Result<i64, Cause> {
        if !self.changed.code(coder, history, symbol != old) {
            Ok(old)
        } else if self.count == 2 {
            Ok(1 - old)
        } else {
            self.pick(coder, 2 * old + 1, symbol)
        }
    }

    fn pick(&mut self, coder: &mut impl Coder, context: i64, symbol: i64) -> Result<i64, Cause> {
        let symbol = if self.trees.is_empty() {
            self.positions.unsigned(coder, symbol as u64)
        } else {
            let bits = bits_for(self.count - 1);
            tree(coder, &mut self.trees[(context as usize) << bits..], bits, symbol as usize) as u64
        };
        if symbol < self.count { Ok(symbol as i64) } else { Err(Cause::InvalidCode) }
    }
}

/// The domain of a leaf that is coded as [`Symbols`].
pub fn symbol_domain(leaf: &Leaf) -> Option<Domain> {
    Some(leaf.domain(0)).filter(|domain| leaf.arity() == 1 && domain.span < MAX_SYMBOLS)
}

/// What the leaves of one entity share while it is coded.
#[derive(Default)]
pub struct EntityContext {
    pub tick: u64,
    siblings: Siblings,
    jittering: bool,
    moving: bool,
}

impl EntityContext {
    pub fn at(tick: u64) -> Self {
        Self { tick, ..Self::default() }
    }

    /// Whether the entity only jitters. Then asking if it changed would cost more than it saves.
    pub fn is_only_jittering(&self) -> bool {
        self.jittering && !self.moving
    }
}

/// A number or a vector, which moves.
pub struct Vector {
    changed: Changed,
    /// The codes that come before the coordinates: one if the leaf has a face, else none.
    faces: usize,
    turned: Adaptive,
    face: Number,
    axes: Box<[Axis]>,
}

struct Axis {
    domain: Domain,
    shared: SharedFilter,
    wakes: [Adaptive; 2],
    new: Number,
    last_new: i64,
}

impl Vector {
    pub fn new(leaf: &Leaf) -> Self {
        let axis = |domain: Domain| Axis {
            domain,
            shared: SharedFilter::default(),
            wakes: Default::default(),
            new: Number::default(),
            last_new: if domain.contains(0) { 0 } else { domain.min },
        };
        Self {
            changed: Changed::default(),
            faces: leaf.has_face().into(),
            turned: Adaptive::NEW,
            face: Number::default(),
            axes: (0..leaf.arity()).map(|i| axis(leaf.domain(i))).collect(),
        }
    }

    /// Codes a value with no past, against the last such value of this field.
    pub fn code_new(&mut self, coder: &mut impl Coder, mut codes: Codes) -> Codes {
        for (Axis { domain, new, last_new, .. }, code) in self.axes.iter_mut().zip(&mut codes) {
            let difference = new.signed(coder, domain.difference(*last_new, *code), domain.bits());
            *code = domain.add(*last_new, difference);
            *last_new = *code;
        }
        codes
    }

    /// Takes `codes` from the old value to the new one. Returns whether the two differ.
    #[inline(never)]
    pub fn code_change<C: Coder>(
        &mut self,
        coder: &mut C,
        leaf: &Leaf,
        (codes, histories): (&mut [i64], &mut [CodeHistory]),
        new: &Codes,
        (context, residuals): (&mut EntityContext, &mut Residuals),
    ) -> bool {
        let assumed = histories[0].jitters && histories[0].changes != 0;
        let differs = !C::DECODES && codes.iter().zip(new).any(|(a, b)| a != b);
        if !assumed && !self.changed.code(coder, &mut histories[0], differs) {
            return false;
        }
        let mut changed = self.faces > 0 && self.code_face(coder, leaf, codes, histories, new[0]);
        let mut largest = 0;
        for i in self.faces..codes.len() {
            let axis = &mut self.axes[i];
            let motion =
                histories[i].motion.get_or_insert_with(|| Box::new(Motion::new(context.tick)));
            let change = if C::DECODES { 0 } else { axis.domain.difference(codes[i], new[i]) };
            let mut nonzero = !assumed && !changed && i + 1 == codes.len();
            if motion.rests >= SETTLED && !nonzero {
                let wakes = &mut axis.wakes[usize::from(context.siblings.deviates())];
                nonzero = coder.adaptive(wakes, change != 0);
                if !nonzero {
                    motion.rest(context.tick);
                    continue;
                }
            }
            let step = Step { tick: context.tick, change, nonzero };
            let change =
                motion.code(coder, step, &mut axis.shared, &mut context.siblings, residuals);
            codes[i] = axis.domain.add(codes[i], change);
            changed |= change != 0;
            largest = largest.max(change.unsigned_abs());
        }
        if assumed {
            histories[0].changes = histories[0].changes << 1 | u8::from(changed);
        }
        histories[0].jitters = codes.len() > 1 && largest <= JITTER;
        context.jittering |= histories[0].jitters;
        context.moving |= largest > JITTER;
        changed
    }

    /// Returns whether the face changed. If so, the old point and its velocity move to the new
    /// face.
    #[inline]
    fn code_face(
        &mut self,
        coder: &mut impl Coder,
        leaf: &Leaf,
        codes: &mut [i64],
        histories: &mut [CodeHistory],
        face: i64,
    ) -> bool {
        if !coder.adaptive(&mut self.turned, face != codes[0]) {
            return false;
        }
        let domain = self.axes[0].domain;
        let face =
            domain.add(0, self.face.signed(coder, domain.difference(0, face), domain.bits()));
        let (mut old, mut older) = ([0; MAX_AXES], [0; MAX_AXES]);
        for (i, history) in histories.iter().enumerate() {
            let velocity = history.motion.as_ref().map_or(0, |motion| motion.velocity());
            (old[i], older[i]) = (codes[i], codes[i].wrapping_sub(velocity));
        }
        let (old, older) = (leaf.reface(old, face), leaf.reface(older, face));
        for (i, history) in histories.iter_mut().enumerate() {
            codes[i] = old[i];
            if let Some(motion) = &mut history.motion {
                motion.set_velocity(old[i].wrapping_sub(older[i]));
            }
        }
        true
    }
}

/// The statistics of an array or a collection.
#[derive(Default)]
pub struct List {
    pub changed: Changed,
    pub array_changed: Adaptive,
    pub new_len: Number,
    pub len_change: Number,
    /// These two are in the context of the element before.
    pub inherits: [Adaptive; 2],
    pub differs: [Adaptive; 2],
    /// Before the first element, where a queue drops them, and before any other.
    pub dropped: [Number; 2],
}

/// A string: the start that it shares with an earlier one, then its other bytes.
pub struct Text {
    pub changed: Changed,
    shared: Number,
    added: Number,
    bytes: [Adaptive; 256],
    last_new: Vec<i64>,
}

impl Default for Text {
    fn default() -> Self {
        Self {
            changed: Changed::default(),
            shared: Number::default(),
            added: Number::default(),
            bytes: [Adaptive::NEW; _],
            last_new: Vec::new(),
        }
    }
}

impl Text {
    /// Appends the length and the bytes of a string to `out`. It may have `room` bytes.
    pub fn code(
        &mut self,
        coder: &mut impl Coder,
        old: Option<&[i64]>,
        new: &[i64],
        room: u64,
        out: &mut Vec<i64>,
    ) -> Result<(), Cause> {
        let base = old.unwrap_or(&self.last_new);
        let shared = base.iter().zip(new).take_while(|(a, b)| a == b).count();
        let added = (new.len() - shared) as u64;
        let shared = self.shared.unsigned(coder, shared as u64);
        let added = self.added.unsigned(coder, added);
        if shared > base.len() as u64 {
            return Err(Cause::InvalidCode);
        }
        let len =
            shared.checked_add(added).filter(|&len| len <= room).ok_or(Cause::AllocationLimit)?;
        out.push(len as i64);
        let start = out.len();
        out.extend(&base[..shared as usize]);
        for i in shared as usize..len as usize {
            let byte = new.get(i).map_or(0, |&byte| byte as usize);
            out.push(tree(coder, &mut self.bytes, 8, byte) as i64);
        }
        if old.is_none() {
            self.last_new.clear();
            self.last_new.extend(out[start..].iter().take(REMEMBERED_TEXT));
        }
        Ok(())
    }
}
