//! bitcode and postcard, which every benchmark compares with.

use crate::contender::{Codec, Contender, Message, Packet};
use crate::senders::{Quantize, Receive, Staged, Whole, Widened};

#[derive(Default)]
pub struct Bitcode(pub bitcode::Buffer);

impl<T: bitcode::Encode + bitcode::DecodeOwned> Codec<T> for Bitcode {
    #[inline(always)]
    fn encode(&mut self, value: &T) -> Option<&[u8]> {
        Some(self.0.encode(value))
    }

    #[inline(always)]
    fn decode(&mut self, bytes: &[u8], target: &mut T) -> Option<()> {
        *target = self.0.decode(bytes).ok()?;
        Some(())
    }
}

impl<C: bitcode::Encode + bitcode::DecodeOwned + Copy> Whole<C> for Bitcode {
    #[inline(always)]
    fn write(&mut self, batch: &Vec<C>) -> Option<&[u8]> {
        Some(self.0.encode(batch))
    }

    #[inline(always)]
    fn read(&mut self, bytes: &[u8], take: impl Receive<C>) -> Option<()> {
        take.receive(self.0.decode::<Vec<C>>(bytes).ok()?.iter().copied())
    }
}

/// Every way to send a batch by bitcode and a quantizer. A table keeps the best of each name.
pub fn quantized_bitcode<R: Quantize + Message>(batch: &[Vec<R>; 1]) -> Vec<Contender<'_>>
where
    Bitcode: Whole<R::Codes>,
{
    type Way<R, const EXTEND: bool> = Staged<Bitcode, <R as Quantize>::Codes, EXTEND>;
    let mut contenders = vec![
        Contender::new("bitcode q", batch, Way::<R, false>::default()),
        Contender::new("bitcode q", batch, Way::<R, true>::default()),
    ];
    if cfg!(target_arch = "x86_64") {
        contenders.extend([
            Contender::new("bitcode q, AVX2", batch, Widened::<Way<R, false>>::default()),
            Contender::new("bitcode q, AVX2", batch, Widened::<Way<R, true>>::default()),
        ]);
    }
    contenders
}

#[derive(Default)]
pub struct Postcard(Packet);

impl<T: serde::Serialize + serde::de::DeserializeOwned> Codec<T> for Postcard {
    #[inline(always)]
    fn encode(&mut self, value: &T) -> Option<&[u8]> {
        Some(postcard::to_slice(value, &mut self.0.0).ok()?)
    }

    #[inline(always)]
    fn decode(&mut self, bytes: &[u8], target: &mut T) -> Option<()> {
        *target = postcard::from_bytes(bytes).ok()?;
        Some(())
    }
}
