//! Joins the hand-written quantizer to the formats that take one player at a time.

use std::marker::PhantomData;

use contest::contender::{Codec, Packet, room};
use contest::senders::Quantize;

use super::{Codes, Player};

/// A format whose records all take `LEN` bytes.
pub trait Fixed: Default {
    const LEN: usize;
    fn write(codes: &Codes, slot: &mut [u8]) -> Option<()>;
    fn read(slot: &[u8]) -> Option<Codes>;
}

/// A format whose records follow one another. Both methods return the record's length.
pub trait Variable: Default {
    fn write(codes: &Codes, buffer: &mut [u8]) -> Option<usize>;
    fn read(bytes: &[u8]) -> Option<(Codes, usize)>;
}

/// Quantizes each record straight into its slot.
#[derive(Default)]
pub struct Fused<P>(Packet, Vec<u8>, PhantomData<P>);

impl<P: Fixed> Codec<Codes> for Fused<P> {
    #[inline(always)]
    fn encode(&mut self, codes: &Codes) -> Option<&[u8]> {
        let slot = &mut self.0.0[..P::LEN];
        P::write(codes, slot)?;
        Some(slot)
    }

    #[inline(always)]
    fn decode(&mut self, bytes: &[u8], target: &mut Codes) -> Option<()> {
        *target = if bytes.len() == P::LEN { P::read(bytes)? } else { return None };
        Some(())
    }
}

impl<const F: u32, const A: u32, P: Fixed> Codec<Vec<Player<F, A>>> for Fused<P> {
    #[inline(always)]
    fn encode(&mut self, players: &Vec<Player<F, A>>) -> Option<&[u8]> {
        let bytes = room(&mut self.1, players.len() * P::LEN);
        for (player, slot) in players.iter().zip(bytes.chunks_exact_mut(P::LEN)) {
            if player.is_faulty() {
                return None;
            }
            P::write(&player.codes(), slot)?;
        }
        Some(bytes)
    }

    #[inline(always)]
    fn decode(&mut self, bytes: &[u8], players: &mut Vec<Player<F, A>>) -> Option<()> {
        players.resize(bytes.len() / P::LEN, Player::default());
        let mut faulty = !bytes.len().is_multiple_of(P::LEN);
        for (player, slot) in players.iter_mut().zip(bytes.chunks_exact(P::LEN)) {
            let codes = P::read(slot)?;
            faulty |= Player::<F, A>::out_of_range(&codes);
            *player = Player::from_codes(&codes);
        }
        (!faulty).then_some(())
    }
}

/// Quantizes each record as its turn comes.
#[derive(Default)]
pub struct Streamed<P>(Packet, Vec<u8>, PhantomData<P>);

impl<P: Variable> Codec<Codes> for Streamed<P> {
    #[inline(always)]
    fn encode(&mut self, codes: &Codes) -> Option<&[u8]> {
        let len = P::write(codes, &mut self.0.0)?;
        Some(&self.0.0[..len])
    }

    #[inline(always)]
    fn decode(&mut self, bytes: &[u8], target: &mut Codes) -> Option<()> {
        let (codes, len) = P::read(bytes)?;
        (len == bytes.len()).then(|| *target = codes)
    }
}

impl<const F: u32, const A: u32, P: Variable> Codec<Vec<Player<F, A>>> for Streamed<P> {
    fn encode(&mut self, players: &Vec<Player<F, A>>) -> Option<&[u8]> {
        let bytes = room(&mut self.1, size_of_val(&players[..]));
        let mut len = 0;
        for player in players {
            if player.is_faulty() {
                return None;
            }
            len += P::write(&player.codes(), &mut bytes[len..])?;
        }
        Some(&bytes[..len])
    }

    fn decode(&mut self, mut bytes: &[u8], players: &mut Vec<Player<F, A>>) -> Option<()> {
        players.clear();
        while !bytes.is_empty() {
            let (codes, len) = P::read(bytes)?;
            if Player::<F, A>::out_of_range(&codes) {
                return None;
            }
            players.push(Player::from_codes(&codes));
            bytes = &bytes[len..];
        }
        Some(())
    }
}
