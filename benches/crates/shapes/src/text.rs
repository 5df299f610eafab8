//! `text`: strings and a short list, with no attributes.

use std::ops::RangeInclusive;

use contest::contender::{Codec, Contender, Message, room};
use fastrand::Rng;
use pack_core::Pack;
use serde::Deserialize;

#[derive(Clone, Default, PartialEq, Pack, serde::Serialize, Deserialize)]
pub struct Profile {
    online: bool,
    name: String,
    clan: String,
    motto: Option<String>,
    score: u32,
    items: Vec<u16>,
}

impl Profile {
    pub fn sample(random: &mut Rng) -> Self {
        Self {
            online: random.bool(),
            name: word(random, 3..=16),
            clan: word(random, 2..=8),
            motto: random.bool().then(|| word(random, 16..=60)),
            score: random.u32(..),
            items: (0..random.usize(..=8)).map(|_| random.u16(..)).collect(),
        }
    }
}

fn word(random: &mut Rng, lengths: RangeInclusive<usize>) -> String {
    (0..random.usize(lengths)).map(|_| random.alphanumeric()).collect()
}

impl Message for Profile {
    fn matches(&self, decoded: &Self) -> bool {
        self == decoded
    }

    fn faulty() -> Vec<Self> {
        Vec::new()
    }
}

/// postcard as it is commonly used, and reusing the target's allocations as `decode_into` does.
pub fn batched(batch: &[Vec<Profile>; 1]) -> Vec<Contender<'_>> {
    vec![
        Contender::new("postcard", batch, PostcardMany::<false>::default()),
        Contender::new("postcard, in place", batch, PostcardMany::<true>::default()),
    ]
}

#[derive(Default)]
struct PostcardMany<const IN_PLACE: bool>(Vec<u8>);

impl<const IN_PLACE: bool> Codec<Vec<Profile>> for PostcardMany<IN_PLACE> {
    fn encode(&mut self, profiles: &Vec<Profile>) -> Option<&[u8]> {
        Some(postcard::to_slice(profiles, room(&mut self.0, size_of_val(&profiles[..]))).ok()?)
    }

    fn decode(&mut self, bytes: &[u8], target: &mut Vec<Profile>) -> Option<()> {
        if IN_PLACE {
            Vec::deserialize_in_place(&mut postcard::Deserializer::from_bytes(bytes), target).ok()
        } else {
            postcard::from_bytes(bytes).ok().map(|profiles| *target = profiles)
        }
    }
}
