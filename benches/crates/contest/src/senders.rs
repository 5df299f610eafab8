//! Joins a hand-written quantizer to a peer's format.

use std::borrow::Borrow;

use crate::contender::Codec;
use crate::quantizer::widened;

/// A record with a hand-written quantizer. No method branches, so that a batch can gather all its
/// checks into one.
pub trait Quantize: Clone + Default {
    /// The record as the peers see it.
    type Codes: Copy + Default;

    /// Whether pack would refuse to encode the record.
    fn is_faulty(&self) -> bool;
    fn codes(&self) -> Self::Codes;
    /// Whether no record has these codes.
    fn out_of_range(codes: &Self::Codes) -> bool;
    fn from_codes(codes: &Self::Codes) -> Self;
}

/// A format that takes a whole batch of codes at once.
pub trait Whole<C>: Default {
    #[expect(clippy::ptr_arg, reason = "some peers encode a `Vec`, but no slice")]
    fn write(&mut self, batch: &Vec<C>) -> Option<&[u8]>;
    fn read(&mut self, bytes: &[u8], take: impl Receive<C>) -> Option<()>;
}

/// Takes a batch from wherever the format has it, so that none is copied needlessly.
pub trait Receive<C> {
    fn receive(self, batch: impl Iterator<Item = C> + Clone) -> Option<()>;
}

/// Sends a single record through a codec for its codes.
#[derive(Default)]
pub struct One<C>(C);

impl<R: Quantize, C: Codec<R::Codes>> Codec<R> for One<C> {
    #[inline(always)]
    fn encode(&mut self, record: &R) -> Option<&[u8]> {
        if record.is_faulty() { None } else { self.0.encode(&record.codes()) }
    }

    #[inline(always)]
    fn decode(&mut self, bytes: &[u8], target: &mut R) -> Option<()> {
        let mut codes = R::Codes::default();
        self.0.decode(bytes, &mut codes)?;
        (!R::out_of_range(&codes)).then(|| *target = R::from_codes(&codes))
    }
}

/// Quantizes the whole batch into a reused `Vec` first.
///
/// With `EXTEND` it clears and extends each `Vec`, and checks in a pass of its own. Without, it
/// overwrites them and checks as it goes. Which the compiler vectorizes better depends on the record.
#[derive(Default)]
pub struct Staged<P, C, const EXTEND: bool>(P, Vec<C>);

impl<R: Quantize, P: Whole<R::Codes>, const EXTEND: bool> Codec<Vec<R>>
    for Staged<P, R::Codes, EXTEND>
{
    #[inline(always)]
    fn encode(&mut self, records: &Vec<R>) -> Option<&[u8]> {
        convert::<_, _, _, EXTEND>(records.iter(), &mut self.1, R::is_faulty, R::codes)?;
        self.0.write(&self.1)
    }

    #[inline(always)]
    fn decode(&mut self, bytes: &[u8], records: &mut Vec<R>) -> Option<()> {
        self.0.read(bytes, Restore::<R, EXTEND>(records))
    }
}

struct Restore<'a, R, const EXTEND: bool>(&'a mut Vec<R>);

impl<R: Quantize, const EXTEND: bool> Receive<R::Codes> for Restore<'_, R, EXTEND> {
    #[inline(always)]
    fn receive(self, batch: impl Iterator<Item = R::Codes> + Clone) -> Option<()> {
        convert::<_, _, _, EXTEND>(batch, self.0, R::out_of_range, R::from_codes)
    }
}

#[inline(always)]
fn convert<I: Borrow<A>, A, B: Clone + Default, const EXTEND: bool>(
    items: impl Iterator<Item = I> + Clone,
    target: &mut Vec<B>,
    is_faulty: impl Fn(&A) -> bool,
    map: impl Fn(&A) -> B,
) -> Option<()> {
    let mut faulty = false;
    if EXTEND {
        faulty = items.clone().fold(false, |faulty, item| faulty | is_faulty(item.borrow()));
        target.clear();
        target.extend(items.map(
            #[inline(always)]
            |item| map(item.borrow()),
        ));
    } else {
        target.resize(items.size_hint().0, B::default());
        for (slot, item) in target.iter_mut().zip(items) {
            faulty |= is_faulty(item.borrow());
            *slot = map(item.borrow());
        }
    }
    (!faulty).then_some(())
}

/// The codec `C`, with its loops compiled for AVX2.
#[derive(Default)]
pub struct Widened<C>(C);

impl<T, C: Codec<T>> Codec<T> for Widened<C> {
    fn encode(&mut self, value: &T) -> Option<&[u8]> {
        widened(
            #[inline(always)]
            || self.0.encode(value),
        )
    }

    fn decode(&mut self, bytes: &[u8], target: &mut T) -> Option<()> {
        widened(
            #[inline(always)]
            || self.0.decode(bytes, target),
        )
    }
}
