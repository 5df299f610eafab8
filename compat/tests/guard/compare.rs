//! Puts the same question to both sides, in every way there is, and requires the same answer.

use fastrand::Rng;

use crate::domain::Domain;
use crate::leaves::pick;
use crate::side::{Decoded, FILLER, Limits, Read, Side, Write, Written};
use crate::value::{Change, Value};

pub struct Comparison {
    pub today: &'static dyn Side,
    pub release: &'static dyn Side,
    pub sample: fn(&mut Rng, Domain) -> Box<dyn Value>,
    pub domain: Domain,
    pub random: Rng,
}

impl Comparison {
    pub fn sample(&mut self) -> Box<dyn Value> {
        (self.sample)(&mut self.random, self.domain)
    }

    pub fn changed(&mut self, value: &dyn Value, change: Change) -> Box<dyn Value> {
        let mut value = value.duplicate();
        value.change(&mut self.random, self.domain, change);
        value
    }

    /// A fresh value, as a message and in deltas, and then the same with a fault in it.
    pub fn everything(&mut self, offset: u32) {
        let (value, other) = (self.sample(), self.sample());
        let (value, other) = (&*value, &*other);
        assert!(self.message(value, offset), "a sample can't be encoded: {value:?}");

        let snapped = &*self.snap(value);
        let near = &*self.changed(value, Change::Nudge);
        let spoiled = &*self.changed(value, Change::Spoil);
        self.message(spoiled, offset);
        self.write(Write::Encode, None, snapped);
        // With two faults, the order of the checks shows.
        let twice = &*self.changed(spoiled, Change::Spoil);
        self.write(Write::Encode, None, twice);

        self.delta(value, near, offset);
        self.delta(snapped, other, offset);
        let pairs = [
            (value, value),
            (snapped, value),
            (snapped, near),
            (value, spoiled),
            (spoiled, value),
            (spoiled, spoiled),
            (spoiled, twice),
        ];
        for (base, value) in pairs {
            if let Ok(bytes) = self.write(Write::Encode, Some(base), value).bytes {
                let way = pick(&mut self.random, &[Read::Delta, Read::Apply]);
                self.read(way, None, base, &bytes);
            }
        }
    }

    /// Returns whether the value can be encoded.
    pub fn message(&mut self, value: &dyn Value, offset: u32) -> bool {
        self.snap(value);
        self.write(Write::BitLen, None, value);
        let Some([bytes, shifted]) = self.write_every_way(None, value, offset) else {
            return false;
        };
        let target = self.sample();
        for way in [Read::Decode, Read::Into, Read::Prefix] {
            self.read_with_damage(way, &*target, &bytes);
        }
        self.read_with_damage(Read::Reader { offset }, &*target, &shifted);
        true
    }

    pub fn delta(&mut self, base: &dyn Value, value: &dyn Value, offset: u32) {
        let Some([bytes, shifted]) = self.write_every_way(Some(base), value, offset) else {
            return;
        };
        self.read_with_damage(Read::Delta, base, &bytes);
        self.read_with_damage(Read::DeltaReader { offset }, base, &shifted);
        let snapped = self.snap(base);
        self.read_with_damage(Read::Apply, &*snapped, &bytes);

        let wrong = self.sample();
        let unencodable = self.changed(base, Change::Spoil);
        self.read(Read::Delta, None, &*wrong, &bytes);
        self.read(Read::Apply, None, &*unencodable, &bytes);
    }

    /// Cuts a message and a delta at every length, flips each of their bits, and writes them into
    /// buffers of every size.
    pub fn exhaustive_damage(&mut self) {
        let (base, value) = (self.sample(), self.sample());
        for (way, baseline) in [(Read::Decode, None), (Read::Delta, Some(&*base))] {
            let bytes = self.write(Write::Encode, baseline, &*value).bytes.unwrap();
            for len in 0..bytes.len() {
                self.read(way, None, &*base, &bytes[..len]);
                self.write(Write::Into { capacity: len }, baseline, &*value);
            }
            for bit in 0..8 * bytes.len() {
                self.read(way, None, &*base, &flipped(&bytes, bit));
            }
        }
    }

    /// Returns the bytes alone, and as a `BitWriter` has them after `offset` bits.
    fn write_every_way(
        &mut self,
        base: Option<&dyn Value>,
        value: &dyn Value,
        offset: u32,
    ) -> Option<[Vec<u8>; 2]> {
        let bytes = self.write(Write::Encode, base, value).bytes;
        let shifted = self.write(Write::Writer { offset, capacity: None }, base, value).bytes;
        let len = bytes.as_ref().map_or(64, Vec::len);
        // Fast paths depend on how much room is spare.
        let spare = pick(&mut self.random, &[9, 40, 300, 8 * len + 9]);
        let tight = len + self.random.usize(..9);
        for capacity in [self.random.usize(..len.max(1)), len, len + spare] {
            let written = self.write(Write::Into { capacity }, base, value);
            if let Ok(buffer) = written.bytes {
                assert!(buffer[len..].iter().all(|&byte| byte == FILLER), "wrote past the message");
            }
        }
        for capacity in [Some(tight), Some(len + spare)] {
            self.write(Write::Writer { offset, capacity }, base, value);
        }
        Some([bytes.ok()?, shifted.ok()?])
    }

    fn read_with_damage(&mut self, way: Read, base: &dyn Value, bytes: &[u8]) {
        let random = &mut self.random;
        let excess = (0..random.usize(1..40)).map(|_| random.u8(..));
        let mut inputs = vec![bytes.to_vec(), bytes.iter().copied().chain(excess).collect()];
        if !bytes.is_empty() {
            inputs.push(bytes[..random.usize(..bytes.len())].to_vec());
            inputs.push(flipped(bytes, random.usize(..8 * bytes.len())));
            // A run of ones makes the longest varints, and codes that stand for nothing.
            let (mut smeared, fill) = (bytes.to_vec(), pick(random, &[0, 0xff]));
            let run =
                smeared.iter_mut().skip(random.usize(..bytes.len())).take(random.usize(1..10));
            run.for_each(|byte| *byte = fill);
            inputs.push(smeared);
        }
        let limits = Limits {
            depth: pick(random, &[0, 1, 2, 3, 128, 128]),
            allocation: random.usize(..=4 * bytes.len()),
        };
        for input in inputs {
            self.read(way, None, base, &input);
        }
        self.read(way, Some(limits), base, bytes);
    }

    pub fn snap(&self, value: &dyn Value) -> Box<dyn Value> {
        let (today, release) = (self.today.snap(value), self.release.snap(value));
        assert_eq!(&today, &release, "today (left) snaps {value:?} differently");
        release
    }

    pub fn write(&self, way: Write, base: Option<&dyn Value>, value: &dyn Value) -> Written {
        let [today, release] = [self.today, self.release].map(|side| side.write(way, base, value));
        assert_eq!(today, release, "today (left) differs in {way:?} of {value:?} against {base:?}");
        release
    }

    fn read(&self, way: Read, limits: Option<Limits>, base: &dyn Value, bytes: &[u8]) {
        let [today, release]: [Decoded; 2] =
            [self.today, self.release].map(|side| side.read(way, limits, base, bytes));
        assert_eq!(
            today, release,
            "today (left) differs in {way:?} of {bytes:02x?} onto {base:?} with limits {limits:?}"
        );
    }
}

fn flipped(bytes: &[u8], bit: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[bit / 8] ^= 1 << (bit % 8);
    bytes
}
