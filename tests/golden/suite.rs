//! Works out one file's vectors, and compares them with those that are committed.

use std::collections::{BTreeMap, BTreeSet};

use pack_core::{Cause, Pack, Result, TypeSchema, bulk};
use pack_core::{decode, decode_delta, encode, encode_delta};

use crate::notation::{Notation, quoted};
use crate::numbers::Random;
use crate::walker::RunTime;

/// One message in this many is also pinned with damage.
const DAMAGED: usize = 4;

#[derive(Default)]
pub struct Suite {
    lines: Vec<String>,
    /// A line for each derived type, with its exported schema.
    schemas: Vec<String>,
    types: BTreeMap<&'static str, TypeSchema>,
}

/// Decodes messages or bulk values of one type, or deltas against one baseline.
pub struct Target<'a> {
    suite: &'a mut Suite,
    /// The members that each of its vectors starts with.
    head: String,
    decode: Box<Decode<'a>>,
    /// As `decode`, but fails for a value that can't be encoded, which a walker has no codes for.
    decode_encodable: Box<Decode<'a>>,
    /// Decodes a message of the type.
    show: fn(&[u8]) -> Result<String>,
    run_time: RunTime,
}

type Decode<'a> = dyn Fn(&[u8]) -> Result<String> + 'a;

impl Suite {
    pub fn define<T: Pack>(
        &mut self,
        name: &'static str,
        members: fn(&mut Self) -> String,
    ) -> String {
        if self.types.insert(name, TypeSchema::of::<T>()).is_none() {
            let (members, fingerprint) = (members(self), pack_core::fingerprint::<T>());
            let schema = TypeSchema::of::<T>().to_json().replace('\n', "");
            self.schemas.push(format!(r#"{{"type":"{name}","schema":{schema}}}"#));
            self.add(format!(r#""type":"{name}"{members},"fingerprint":"{fingerprint:#018x}""#));
        }
        quoted(name)
    }

    fn add(&mut self, members: String) {
        let line = format!("{{{members}}}");
        if !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }

    pub fn message<T: Pack + Notation + 'static>(&mut self) -> Target<'_> {
        let head = format!(r#""type":{}"#, T::describe(self));
        let (decode, decode_encodable) = (Box::new(show::<T>), Box::new(show::<T>));
        let run_time = RunTime::of::<T>(None);
        Target { suite: self, head, decode, decode_encodable, show: show::<T>, run_time }
    }

    pub fn delta<'a, T: Pack + Notation>(&'a mut self, baseline: &'a T) -> Target<'a> {
        let head = format!(r#""type":{},"baseline":{}"#, T::describe(self), baseline.show());
        let decode = Box::new(|bytes: &[u8]| Ok(decode_delta(baseline, bytes)?.show()));
        let decode_encodable = Box::new(|bytes: &[u8]| {
            let value = decode_delta(baseline, bytes)?;
            encode(&value).map(|_| value.show())
        });
        let run_time = RunTime::of::<T>(Some(&baseline.show()));
        Target { suite: self, head, decode, decode_encodable, show: show::<T>, run_time }
    }

    pub fn bulk<T: Pack + Notation + 'static>(&mut self) -> Target<'_> {
        let mut target = self.message::<T>();
        let decode = |bytes: &[u8]| Ok(bulk::decode::<T>(bytes)?.show());
        (target.decode, target.decode_encodable) = (Box::new(decode), Box::new(decode));
        target.head += r#","bulk":true"#;
        target.run_time.is_bulk = true;
        target
    }

    /// Pins each value in the bulk format.
    pub fn bulks<T: Pack + Notation + 'static>(&mut self, values: &[T]) {
        for value in values {
            self.bulk::<T>().encoded(value.show(), bulk::encode(value));
        }
    }

    /// Pins each value's message.
    pub fn messages<T: Pack + Notation + 'static>(&mut self, values: &[T]) {
        for value in values {
            self.message::<T>().encoded(value.show(), encode(value));
        }
    }

    /// Pins the delta from each value to the next.
    pub fn chain<T: Pack + Notation>(&mut self, values: &[T]) {
        for pair in values.windows(2) {
            self.delta(&pair[0]).encoded(pair[1].show(), encode_delta(&pair[0], &pair[1]));
        }
    }

    /// Pins the messages of the values, and the deltas between them.
    pub fn both<T: Pack + Notation + 'static>(&mut self, values: &[T]) {
        self.messages(values);
        self.chain(values);
    }

    pub fn compare(self, name: &str, vectors: &str, schemas: &str) {
        compare(&self.lines, &format!("vectors/{name}"), vectors);
        compare(&self.schemas, &format!("schemas/{name}"), schemas);
        if let Some(folder) = std::env::var_os("GOLDEN_EXPORT") {
            crate::export::write(folder.as_ref(), name, &self.types, vectors);
        }
    }
}

fn show<T: Pack + Notation>(bytes: &[u8]) -> Result<String> {
    Ok(decode::<T>(bytes)?.show())
}

fn compare(lines: &[String], file: &str, committed: &str) {
    for (index, line) in committed.lines().enumerate() {
        if !lines.iter().any(|found| found == line) {
            let shared = |found: &&String| {
                found.bytes().zip(line.bytes()).take_while(|(a, b)| a == b).count()
            };
            let found = lines.iter().max_by_key(shared).expect("a suite has vectors");
            panic!("{file}:{} no longer holds\npinned: {line}\nfound:  {found}", index + 1);
        }
    }
    let committed: BTreeSet<_> = committed.lines().collect();
    let Some(new) = lines.iter().find(|line| !committed.contains(line.as_str())) else { return };
    let adding = std::env::var("GOLDEN").is_ok_and(|mode| mode == "add");
    assert!(adding, "{file} lacks a line, which GOLDEN=add would add:\n{new}");
    std::fs::write(format!("tests/golden/{file}"), lines.join("\n") + "\n").unwrap();
}

/// Compares a suite with the files of this name.
macro_rules! pin {
    ($suite:ident, $file:literal) => {
        $suite.compare(
            $file,
            include_str!(concat!("vectors/", $file)),
            include_str!(concat!("schemas/", $file)),
        )
    };
}

pub(crate) use pin;

impl Target<'_> {
    fn add(&mut self, input: &str, bytes: &[u8], outcome: &str) {
        let walked = self.run_time.decode(bytes).ok().map(|message| (self.show)(&message));
        let walked = walked.transpose().ok().flatten();
        assert_eq!(walked, (self.decode_encodable)(bytes).ok(), "{}: {bytes:02x?}", self.head);
        let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        self.suite.add(format!(r#"{}{input},"bytes":"{hex}",{outcome}"#, self.head));
    }

    fn encoded(&mut self, input: String, bytes: Result<Vec<u8>>) {
        let outcome = bytes.and_then(|bytes| Ok(((self.decode)(&bytes)?, bytes)));
        let (value, bytes) = outcome.unwrap_or_else(|e| panic!("{}: {input}: {e}", self.head));
        let message = self.run_time.encode(&input).unwrap();
        if self.run_time.is_bulk {
            assert_eq!((self.show)(&message).as_ref(), Ok(&value), "{}: {input}", self.head);
        } else {
            assert_eq!(message, bytes, "{}: {input}", self.head);
        }
        self.add(&format!(r#","input":{input}"#), &bytes, &format!(r#""value":{value}"#));

        // Seeded by the vector alone, so that adding others changes nothing.
        let mut random = Random(0);
        for byte in self.head.bytes().chain(input.bytes()) {
            random.0 ^= u64::from(byte);
            random.bits();
        }
        // Damage could give a `usize` or `isize` a value that only a 64-bit target holds.
        let portable = !self.head.contains("size");
        if portable && (1..=32).contains(&bytes.len()) && random.below(DAMAGED) == 0 {
            self.damaged(bytes, &mut random);
        }
    }

    /// Flips a bit, and then ends the message where its value now ends, as otherwise nearly all
    /// damage would be refused for its length.
    fn damaged(&mut self, mut bytes: Vec<u8>, random: &mut Random) {
        let bit = random.below(8 * bytes.len());
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes.extend([random.bits(), random.bits()].map(u32::to_le_bytes).concat());
        let mut prefixes = (1..=8 * bytes.len()).rev().map(|bits| {
            let mut prefix = bytes[..bits.div_ceil(8)].to_vec();
            prefix[(bits - 1) / 8] &= u8::MAX >> (7 - (bits - 1) % 8);
            prefix
        });
        match prefixes.find_map(|prefix| Some(((self.decode)(&prefix).ok()?, prefix))) {
            Some((value, prefix)) => self.add("", &prefix, &format!(r#""value":{value}"#)),
            None => self.add("", &bytes, r#""refused":"damaged at random""#),
        }
    }

    /// Pins what becomes of the bits when one is flipped, in each byte in turn.
    pub fn flips(&mut self, parts: &[Bits]) -> &mut Self {
        let mut random = Random(1);
        for at in 0..bytes_of(parts).len() {
            let mut bytes = bytes_of(parts);
            bytes[at] ^= 1 << random.below(8);
            match (self.decode)(&bytes) {
                Ok(value) => self.add("", &bytes, &format!(r#""value":{value}"#)),
                Err(_) => self.add("", &bytes, r#""refused":"damaged at random""#),
            }
        }
        self
    }

    /// Pins bits that no encoder writes, but that a decoder accepts.
    #[track_caller]
    pub fn accepts(&mut self, parts: &[Bits]) -> &mut Self {
        let bytes = bytes_of(parts);
        let value = (self.decode)(&bytes).unwrap();
        self.add("", &bytes, &format!(r#""value":{value}"#));
        self
    }

    #[track_caller]
    pub fn refuses(&mut self, cause: &str, reason: &str, parts: &[Bits]) -> &mut Self {
        let bytes = bytes_of(parts);
        let refusal = (self.decode)(&bytes).expect_err(reason).cause();
        assert_eq!(self.run_time.decode(&bytes).expect_err(reason).cause(), refusal, "{reason}");
        let found = match refusal {
            Cause::Truncated => "truncated",
            Cause::TrailingBytes { .. } => "trailing",
            Cause::NonZeroPadding => "padding",
            _ => "invalid",
        };
        assert_eq!(found, cause, "{reason}");
        self.add("", &bytes, &format!(r#""refused":{},"cause":"{cause}""#, quoted(reason)));
        self
    }

    #[track_caller]
    pub fn invalid(&mut self, reason: &str, parts: &[Bits]) -> &mut Self {
        self.refuses("invalid", reason, parts)
    }
}

/// A piece of a message that is written by hand.
pub type Bits = Vec<bool>;

pub fn number(value: u128, bits: u32) -> Bits {
    (0..bits).map(|bit| value.checked_shr(bit).is_some_and(|rest| rest & 1 == 1)).collect()
}

/// The start of the varint of a number of this width.
pub fn varint_width(width: u32) -> Bits {
    let k = (width + 2).ilog2();
    [number(1 << (k - 1), k), number((width + 2).into(), k)].concat()
}

pub fn varint(value: u128) -> Bits {
    let width = u128::BITS - value.leading_zeros();
    [varint_width(width), number(value, width.saturating_sub(1))].concat()
}

fn bytes_of(parts: &[Bits]) -> Vec<u8> {
    let byte = |bits: &[bool]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
    parts.concat().chunks(8).map(byte).collect()
}
