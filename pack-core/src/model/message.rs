//! Plain bytes to a message, and back.

use alloc::{borrow::Cow, vec, vec::Vec};

use super::Model;
use crate::entropy::{COST_PER_BIT, Coder, Probability, RangeDecoder, RangeEncoder};
use crate::walk::{Budget, Graph};
use crate::{BitWriter, Cause, Limits, Result};

/// Values of up to this many plain bytes are coded with no allocation.
pub(super) const SCRATCH_LEN: usize = 256;

/// The first byte of a message that holds the plain bytes.
const ESCAPE: u8 = 0;
/// Every coded message starts by deciding against this, which keeps its first byte above the
/// escape.
const ESCAPE_CHANCE: Probability = Probability::new(257);

impl Model {
    pub(super) fn encode(&self, plain: &[u8]) -> Result<Vec<u8>> {
        let mut bytes = vec![0; plain.len() + 1];
        let len = self.encode_within(plain, &mut bytes)?;
        bytes.truncate(len);
        Ok(bytes)
    }

    pub(super) fn encode_into(&self, plain: &[u8], buffer: &mut [u8]) -> Result<usize> {
        let mut scratch = [0; SCRATCH_LEN + 1];
        let message = match scratch.get_mut(..=plain.len()) {
            Some(room) => Cow::from(self.encode_within(plain, room).map(|len| &room[..len])?),
            None => Cow::from(self.encode(plain)?),
        };
        let needed = message.len();
        buffer.get_mut(..needed).ok_or(Cause::BufferTooSmall { needed })?.copy_from_slice(&message);
        Ok(needed)
    }

    /// `room` is one byte longer than `plain`.
    fn encode_within(&self, plain: &[u8], room: &mut [u8]) -> Result<usize> {
        let mut encoder = RangeEncoder::new(room);
        self.code(plain, &mut encoder)?;
        if encoder.fits() {
            return encoder.finish();
        }
        room[0] = ESCAPE;
        room[1..].copy_from_slice(plain);
        Ok(room.len())
    }

    pub(super) fn cost(&self, plain: &[u8]) -> Result<f64> {
        let mut counter = RangeEncoder::new(&mut []);
        self.code(plain, &mut counter)?;
        let coded = counter.cost() as f64 / f64::from(COST_PER_BIT);
        Ok(coded.min(8.0 * (plain.len() + 1) as f64))
    }

    fn code(&self, plain: &[u8], encoder: &mut RangeEncoder<&mut [u8]>) -> Result<()> {
        encoder.encode(ESCAPE_CHANCE, false);
        self.channels.each_code(plain, |channel, latest, code| {
            self.trees[channel].code(encoder, self.channels.all[channel].domain, latest, code);
        })
    }

    /// A message's plain bytes, which the caller has yet to check.
    pub(super) fn expand<'a>(
        &self,
        message: &'a [u8],
        limits: Limits,
        scratch: &'a mut [u8],
    ) -> Result<Cow<'a, [u8]>> {
        if let [ESCAPE, plain @ ..] = message {
            return Ok(plain.into());
        }
        // A first pass that overflows has checked the whole message, and allocated nothing.
        let len = match self.expand_into(message, limits, scratch) {
            Ok(len) => return Ok(scratch[..len].into()),
            Err(error) => match error.cause() {
                Cause::BufferTooSmall { needed } => needed,
                _ => return Err(error),
            },
        };
        if len > limits.allocation_for(message.len()).saturating_add(self.fixed_len()) {
            return Err(Cause::AllocationLimit.into());
        }
        let mut plain = vec![0; len];
        self.expand_into(message, limits, &mut plain)?;
        Ok(plain.into())
    }

    /// The plain bytes that every value has, which no input is to blame for.
    fn fixed_len(&self) -> usize {
        usize::try_from(self.channels.schema.min_bits.div_ceil(8)).unwrap_or(usize::MAX)
    }

    fn expand_into(&self, message: &[u8], limits: Limits, plain: &mut [u8]) -> Result<usize> {
        let (mut decoder, mut out) = (RangeDecoder::new(message), BitWriter::new(plain));
        if decoder.decode(ESCAPE_CHANCE) {
            decoder.check()?;
            return Err(Cause::InvalidCode.into());
        }
        let code = |channel: usize, latest: &[i64], _| {
            let domain = self.channels.all[channel].domain;
            let code = self.trees[channel].code(&mut decoder, domain, latest, 0);
            decoder.check().map(|()| code).map_err(|error| error.cause())
        };
        let mut budget = Budget::new(limits, message.len());
        let graph = &self.channels.graph;
        self.channels
            .tracking(code, |source| graph.walk(Graph::ROOT, source, &mut out, &mut budget))
            .map_err(|fault| fault.into_error(self.channels.schema))?;
        decoder.finish()?;
        out.finish()
    }
}
