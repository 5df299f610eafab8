//! The sink that writes bits.

use crate::bits::{Word, WriteBits};
use crate::coder::{Encoder, Faults, Flow, Member, Sink, stopped};
use crate::{BitWriter, Error, Limits, Result};

/// If it `MERGES`, neighbouring fields that fit a word between them go to the writer as one. That
/// pays after a field of varying size, where offsets are no longer constants.
#[derive(Debug)]
pub struct Output<'a, 'f, const MERGES: bool = false> {
    pub(crate) writer: BitWriter<'a>,
    merged: Word,
    /// The most bits that `merged` can have here, which is a constant.
    most: u32,
    fault: &'f mut Option<Error>,
    depth: u32,
    silent: bool,
}

impl<'a, 'f> Output<'a, 'f> {
    #[inline]
    pub(crate) fn new(writer: BitWriter<'a>, fault: &'f mut Option<Error>, depth: u32) -> Self {
        Self { writer, merged: Word::EMPTY, most: 0, fault, depth, silent: false }
    }

    #[inline]
    pub(crate) fn silenced(self) -> Self {
        Self { silent: true, ..self }
    }

    #[inline]
    pub(crate) fn merging<const MERGES: bool>(self) -> Output<'a, 'f, MERGES> {
        let Self { writer, merged, most, fault, depth, silent } = self;
        Output { writer, merged, most, fault, depth, silent }
    }
}

impl<const MERGES: bool> Output<'_, '_, MERGES> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn flush(&mut self) {
        if MERGES && self.most > 0 {
            self.writer.put_branchless(self.merged.bits, self.merged.count);
            (self.merged, self.most) = (Word::EMPTY, 0);
        }
    }

    /// See [`BitWriter::finish`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn finish(mut self) -> Result<usize> {
        self.flush();
        self.writer.finish()
    }
}

impl<const MERGES: bool> WriteBits for Output<'_, '_, MERGES> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put(&mut self, value: u64, count: u32) {
        self.put_up_to(value, count, count);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn put_up_to(&mut self, value: u64, count: u32, most: u32) {
        if !MERGES {
            return self.writer.put_branchless(value, count);
        }
        if self.most + most > 64 {
            self.flush();
        }
        self.merged.put(value, count);
        self.most += most;
    }
}

impl<const MERGES: bool> Faults for Output<'_, '_, MERGES> {
    #[inline]
    fn is_silent(&self) -> bool {
        self.silent
    }

    #[inline]
    fn fault(&mut self) -> &mut Option<Error> {
        self.fault
    }

    #[inline]
    fn depth(&mut self) -> &mut u32 {
        &mut self.depth
    }
}

impl<const MERGES: bool> Sink for Output<'_, '_, MERGES> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn batch<C: Encoder<T>, T>(&mut self, values: &[T]) -> usize {
        self.flush();
        crate::batch::encode::<C, T>(values, &mut self.writer)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bytes(&mut self, bytes: &[u8]) {
        self.flush();
        self.writer.write_bytes_inline(bytes);
    }
}

impl BitWriter<'_> {
    #[inline]
    pub(crate) fn write_with<C: Encoder<T>, T: ?Sized>(&mut self, value: &T) -> Result<()> {
        self.all_or_nothing(|output| C::encode(value, output))
    }

    #[inline]
    pub(crate) fn all_or_nothing(
        &mut self,
        encode: impl FnOnce(&mut Output<'_, '_>) -> Flow,
    ) -> Result<()> {
        let (mark, mut fault) = (self.mark(), None);
        let writer = core::mem::replace(self, BitWriter::new(&mut []));
        let mut output = Output::new(writer, &mut fault, Limits::DEFAULT_DEPTH);
        let flow = encode(&mut output);
        *self = output.writer;
        flow.map_err(|_| {
            self.rewind(mark);
            stopped(fault)
        })
    }
}

/// Writes a field's default.
pub fn write_default<F: Member>(value: F::Value, writer: &mut BitWriter<'_>) -> Result<()> {
    writer.write_with::<F::Codec, _>(&value)
}
