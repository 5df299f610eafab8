//! Checks a contender's round trips, and wraps it for timing.

use std::cell::RefCell;
use std::hint::black_box;
use std::rc::Rc;

/// A way to send a `T`. It keeps its buffers from call to call. `None` is a refusal.
pub trait Codec<T> {
    fn encode(&mut self, value: &T) -> Option<&[u8]>;
    fn decode(&mut self, bytes: &[u8], target: &mut T) -> Option<()>;
}

/// A message of a workload.
pub trait Message: Clone + Default {
    /// Whether `decoded` is as near as the workload's quantization allows.
    fn matches(&self, decoded: &Self) -> bool;
    /// Messages with an integer out of range or a NaN, which every contender must refuse.
    fn faulty() -> Vec<Self>;
}

impl<T: Message> Message for Vec<T> {
    fn matches(&self, decoded: &Self) -> bool {
        self.len() == decoded.len() && self.iter().zip(decoded).all(|(a, b)| a.matches(b))
    }

    fn faulty() -> Vec<Self> {
        let among_good = |fault| [vec![T::default(); 511], vec![fault]].concat();
        T::faulty().into_iter().map(among_good).collect()
    }
}

/// One row of a table. Each job handles all of the workload's messages once.
pub struct Contender<'a> {
    pub name: String,
    pub bytes: usize,
    pub encode: Box<dyn FnMut() + 'a>,
    pub decode: Box<dyn FnMut() + 'a>,
}

impl<'a> Contender<'a> {
    pub fn new<T: Message>(name: &str, messages: &'a [T], mut codec: impl Codec<T> + 'a) -> Self {
        for fault in T::faulty() {
            assert!(codec.encode(&fault).is_none(), "{name} accepts a faulty message");
        }
        let (mut packets, mut spans, mut target) = (Vec::new(), Vec::new(), T::default());
        for message in messages {
            // rkyv reads in place, so it needs aligned packets.
            let start = packets.len().next_multiple_of(8);
            packets.resize(start, 0);
            packets.extend_from_slice(codec.encode(message).expect("a valid message"));
            spans.push(start..packets.len());
            codec.decode(&packets[start..], &mut target).expect("a valid packet");
            assert!(message.matches(&target), "{name} fails a round trip");
        }

        let encoder = Rc::new(RefCell::new(codec));
        let decoder = encoder.clone();
        Self {
            name: name.into(),
            bytes: spans.iter().map(ExactSizeIterator::len).sum(),
            encode: Box::new(move || {
                let codec = &mut *encoder.borrow_mut();
                for message in black_box(messages) {
                    black_box(codec.encode(message).expect("verified"));
                }
            }),
            decode: Box::new(move || {
                let codec = &mut *decoder.borrow_mut();
                let packets = black_box(&packets[..]);
                for span in &spans {
                    codec.decode(&packets[span.clone()], &mut target).expect("verified");
                    black_box(&mut target);
                }
            }),
        }
    }

    /// The floor: plain copies of `per_message` records at a time, with no checks.
    pub fn memcpy<T: Copy>(records: &'a [T], per_message: usize) -> Self {
        let copier = || {
            let mut copy = records[..per_message].to_vec();
            Box::new(move || match &mut copy[..] {
                [one] => black_box(records).iter().for_each(|record| {
                    *one = *record;
                    black_box(&mut *one);
                }),
                all => black_box(all).copy_from_slice(black_box(records)),
            })
        };
        let bytes = size_of_val(records);
        Self { name: "memcpy".into(), bytes, encode: copier(), decode: copier() }
    }
}

/// Room for any single message of the workloads.
pub struct Packet(pub [u8; 128]);

impl Default for Packet {
    fn default() -> Self {
        Self([0; 128])
    }
}

/// Room for `len` bytes at the start of a reused buffer.
#[inline]
pub fn room(buffer: &mut Vec<u8>, len: usize) -> &mut [u8] {
    if buffer.len() < len {
        buffer.resize(len, 0);
    }
    &mut buffer[..len]
}
