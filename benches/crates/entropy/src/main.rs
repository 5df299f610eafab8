//! Our range coder against constriction's, on small messages of skewed bits.

use std::borrow::Borrow;
use std::hint::{black_box, select_unpredictable};
use std::time::Duration;

use constriction::backends::Cursor;
use constriction::stream::model::{DecoderModel, EncoderModel, EntropyModel};
use constriction::stream::{Decode, Encode, queue};
use pack_core::__private::entropy::{Probability, RangeDecoder, RangeEncoder};

const MESSAGES: usize = 512;

/// A bit, and the chance in 65,536ths that it was to be `true`.
type Decision = (u16, bool);

/// The cheapest model that constriction can be given: no table and no branch.
struct Binary<Word>(Word);

/// One contender, with a buffer for each message, so that nothing is allocated while timing.
trait Contender {
    fn encode(&mut self, index: usize, message: &[Decision]) -> usize;
    fn decodes(&self, index: usize, message: &[Decision]) -> bool;
}

struct Ours(Vec<(Vec<u8>, usize)>);

impl Contender for Ours {
    fn encode(&mut self, index: usize, message: &[Decision]) -> usize {
        let (buffer, len) = &mut self.0[index];
        let mut encoder = RangeEncoder::new(buffer);
        for &(parts, bit) in message {
            encoder.encode(Probability::new(parts), bit);
        }
        *len = encoder.finish().unwrap();
        *len
    }

    fn decodes(&self, index: usize, message: &[Decision]) -> bool {
        let (buffer, len) = &self.0[index];
        let mut decoder = RangeDecoder::new(&buffer[..*len]);
        let mut same = true;
        for &(parts, bit) in message {
            same &= decoder.decode(Probability::new(parts)) == bit;
        }
        same && decoder.finish().is_ok()
    }
}

macro_rules! peer {
    ($name:ident, $word:ty, $state:ty, $precision:literal) => {
        struct $name(Vec<(Vec<$word>, usize)>);

        impl Binary<$word> {
            fn new(parts: u16) -> Self {
                Self((parts >> (16 - $precision)).max(1) as $word)
            }

            fn interval(&self, bit: bool) -> ($word, std::num::NonZero<$word>) {
                let rest = ((1u32 << $precision) - self.0 as u32) as $word;
                let width = std::num::NonZero::new(select_unpredictable(bit, self.0, rest));
                (select_unpredictable(bit, 0, self.0), width.unwrap())
            }
        }

        impl EntropyModel<$precision> for Binary<$word> {
            type Symbol = bool;
            type Probability = $word;
        }

        impl EncoderModel<$precision> for Binary<$word> {
            fn left_cumulative_and_probability(
                &self,
                bit: impl Borrow<bool>,
            ) -> Option<($word, std::num::NonZero<$word>)> {
                Some(self.interval(*bit.borrow()))
            }
        }

        impl DecoderModel<$precision> for Binary<$word> {
            fn quantile_function(
                &self,
                quantile: $word,
            ) -> (bool, $word, std::num::NonZero<$word>) {
                let bit = quantile < self.0;
                let (start, width) = self.interval(bit);
                (bit, start, width)
            }
        }

        impl Contender for $name {
            fn encode(&mut self, index: usize, message: &[Decision]) -> usize {
                let (buffer, len) = &mut self.0[index];
                let cursor = Cursor::new_at_write_beginning(&mut buffer[..]);
                let mut encoder =
                    queue::RangeEncoder::<$word, $state, _>::with_write_backend(cursor);
                for &(parts, bit) in message {
                    encoder.encode_symbol(bit, Binary::<$word>::new(parts)).unwrap();
                }
                *len = encoder.into_compressed().unwrap().written().len();
                *len * size_of::<$word>()
            }

            fn decodes(&self, index: usize, message: &[Decision]) -> bool {
                let (buffer, len) = &self.0[index];
                let mut decoder =
                    queue::RangeDecoder::<$word, $state, _>::from_compressed(&buffer[..*len])
                        .unwrap();
                let mut same = true;
                for &(parts, bit) in message {
                    same &= decoder.decode_symbol(Binary::<$word>::new(parts)).unwrap() == bit;
                }
                same
            }
        }
    };
}

peer!(Words8, u8, u32, 8);
peer!(Words16, u16, u32, 16);
peer!(Words32, u32, u64, 16);

fn buffers<Word: Clone + Default>(decisions: usize) -> Vec<(Vec<Word>, usize)> {
    vec![(vec![Word::default(); decisions / size_of::<Word>() + 8], 0); MESSAGES]
}

/// Half of the chances are spread evenly, and half are as skewed as a "changed" flag.
fn message(rng: &mut fastrand::Rng, decisions: usize) -> Vec<Decision> {
    let decision = |_| {
        let parts = if rng.bool() { rng.u16(1..) } else { rng.u16(1..1_000) };
        (parts, rng.u16(..) < parts)
    };
    (0..decisions).map(decision).collect()
}

fn main() {
    println!("{}\n", harness::hardware());
    println!("| Decisions | Coder | Bytes | Encode, ns | Decode, ns |\n|---|---|---|---|---|");
    let mut rng = fastrand::Rng::with_seed(0);
    for decisions in [60, 600, 6_000] {
        let messages: Vec<_> = (0..MESSAGES).map(|_| message(&mut rng, decisions)).collect();
        let mut contenders: [(&str, Box<dyn Contender>); 4] = [
            ("pack", Box::new(Ours(buffers(decisions)))),
            ("constriction, 8-bit words", Box::new(Words8(buffers(decisions)))),
            ("constriction, 16-bit words", Box::new(Words16(buffers(decisions)))),
            ("constriction, 32-bit words", Box::new(Words32(buffers(decisions)))),
        ];
        let encode_all = |coder: &mut dyn Contender| -> usize {
            messages
                .iter()
                .enumerate()
                .map(|(i, message)| coder.encode(i, black_box(message)))
                .sum()
        };
        let decode_all = |coder: &dyn Contender| {
            assert!(
                messages
                    .iter()
                    .enumerate()
                    .all(|(i, message)| coder.decodes(i, black_box(message)))
            );
        };
        let bytes = contenders.each_mut().map(|(_, coder)| encode_all(&mut **coder));
        let encode = race(
            contenders.each_mut().map(|(_, coder)| || _ = black_box(encode_all(&mut **coder))),
        );
        let decode = race(contenders.each_ref().map(|(_, coder)| || decode_all(&**coder)));
        for (i, (name, _)) in contenders.iter().enumerate() {
            let [bytes, encode, decode] =
                [bytes[i] as f64, encode[i], decode[i]].map(|sum| sum / MESSAGES as f64);
            println!("| {decisions} | {name} | {bytes:.2} | {encode:.0} | {decode:.0} |");
        }
    }
}

fn race<const N: usize>(mut jobs: [impl FnMut(); N]) -> Vec<f64> {
    harness::race(
        Duration::from_millis(600),
        &mut jobs.each_mut().map(|job| job as &mut dyn FnMut()),
    )
}
