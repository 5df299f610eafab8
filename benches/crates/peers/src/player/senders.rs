//! Joins the hand-written quantizer to a peer's format, in whichever way suits the format.

use std::marker::PhantomData;

use super::{Codes, Player};
use crate::contender::{Codec, Packet, room};
use crate::quantizer::widened;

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

/// A format that takes a whole batch at once.
pub trait Whole: Default {
    #[expect(clippy::ptr_arg, reason = "some peers encode a `Vec`, but no slice")]
    fn write(&mut self, batch: &Vec<Codes>) -> Option<&[u8]>;
    fn read(&mut self, bytes: &[u8], take: impl Receive) -> Option<()>;
}

/// Takes a batch from wherever the format has it, so that none is copied needlessly.
pub trait Receive {
    fn receive(self, batch: impl Iterator<Item = Codes>) -> Option<()>;
}

impl<const F: u32, const A: u32> Receive for &mut Vec<Player<F, A>> {
    #[inline(always)]
    fn receive(self, batch: impl Iterator<Item = Codes>) -> Option<()> {
        self.resize(batch.size_hint().0, Player::default());
        let mut faulty = false;
        for (player, codes) in self.iter_mut().zip(batch) {
            faulty |= Player::<F, A>::out_of_range(&codes);
            *player = Player::from_codes(&codes);
        }
        (!faulty).then_some(())
    }
}

/// Sends a single player through a codec for [`Codes`].
#[derive(Default)]
pub struct One<C>(C);

impl<const F: u32, const A: u32, C: Codec<Codes>> Codec<Player<F, A>> for One<C> {
    #[inline(always)]
    fn encode(&mut self, player: &Player<F, A>) -> Option<&[u8]> {
        if player.is_faulty() { None } else { self.0.encode(&player.codes()) }
    }

    #[inline(always)]
    fn decode(&mut self, bytes: &[u8], target: &mut Player<F, A>) -> Option<()> {
        let mut codes = Codes::default();
        self.0.decode(bytes, &mut codes)?;
        (!Player::<F, A>::out_of_range(&codes)).then(|| *target = Player::from_codes(&codes))
    }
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

/// Quantizes the whole batch into a reused `Vec` first.
#[derive(Default)]
pub struct Staged<P>(P, Vec<Codes>);

impl<const F: u32, const A: u32, P: Whole> Codec<Vec<Player<F, A>>> for Staged<P> {
    #[inline(always)]
    fn encode(&mut self, players: &Vec<Player<F, A>>) -> Option<&[u8]> {
        self.1.resize(players.len(), Codes::default());
        let mut faulty = false;
        for (codes, player) in self.1.iter_mut().zip(players) {
            faulty |= player.is_faulty();
            *codes = player.codes();
        }
        if faulty { None } else { self.0.write(&self.1) }
    }

    #[inline(always)]
    fn decode(&mut self, bytes: &[u8], players: &mut Vec<Player<F, A>>) -> Option<()> {
        self.0.read(bytes, players)
    }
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
