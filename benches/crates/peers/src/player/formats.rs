//! The byte-level peers that the targets name.

use contest::contender::room;
use contest::rivals::Postcard;
use contest::senders::{Receive, Whole};
use wincode::config::Configuration;

use super::Codes;
use super::senders::{Fixed, Variable};

impl Variable for Postcard {
    #[inline(always)]
    fn write(codes: &Codes, buffer: &mut [u8]) -> Option<usize> {
        Some(postcard::to_slice(codes, buffer).ok()?.len())
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Option<(Codes, usize)> {
        let (codes, rest) = postcard::take_from_bytes(bytes).ok()?;
        Some((codes, bytes.len() - rest.len()))
    }
}

#[derive(Default)]
pub struct Wincode(Vec<u8>);

impl Fixed for Wincode {
    const LEN: usize = size_of::<Codes>();

    #[inline(always)]
    fn write(codes: &Codes, slot: &mut [u8]) -> Option<()> {
        wincode::serialize_into(slot, codes).ok()
    }

    #[inline(always)]
    fn read(slot: &[u8]) -> Option<Codes> {
        wincode::deserialize(slot).ok()
    }
}

impl Whole<Codes> for Wincode {
    #[inline(always)]
    fn write(&mut self, batch: &Vec<Codes>) -> Option<&[u8]> {
        let bytes = room(&mut self.0, 8 + size_of_val(&batch[..]));
        wincode::config::serialize_into(
            &mut *bytes,
            batch,
            Configuration::default().disable_preallocation_size_limit(),
        )
        .ok()?;
        Some(bytes)
    }

    #[inline(always)]
    fn read(&mut self, bytes: &[u8], take: impl Receive<Codes>) -> Option<()> {
        // `Codes` has no padding, so wincode lends the batch without copying it.
        let batch: &[Codes] = wincode::config::deserialize(
            bytes,
            Configuration::default().disable_preallocation_size_limit(),
        )
        .ok()?;
        take.receive(batch.iter().copied())
    }
}
