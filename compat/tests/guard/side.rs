//! One interface to both crates' functions for messages and deltas.

use std::any::Any;
use std::marker::PhantomData;

use crate::value::Value;

/// What buffers hold before a write, and what surrounds a value in a `BitWriter`.
pub const FILLER: u8 = 0xa5;

/// A way to write. With a baseline, each but `BitLen` writes a delta.
#[derive(Clone, Copy, Debug)]
pub enum Write {
    Encode,
    BitLen,
    Into {
        capacity: usize,
    },
    /// A `BitWriter` that holds `offset` bits before the value. With no capacity, it grows.
    Writer {
        offset: u32,
        capacity: Option<usize>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Read {
    Decode,
    Into,
    Prefix,
    Reader { offset: u32 },
    Delta,
    Apply,
    DeltaReader { offset: u32 },
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub depth: u32,
    pub allocation: usize,
}

/// An error is its text and its cause.
pub type Outcome<T> = Result<T, String>;

#[derive(Debug, PartialEq)]
pub struct Written {
    /// In bits for `BitLen` and a `BitWriter`, else in bytes.
    pub len: Outcome<u64>,
    /// The whole buffer, less any part whose contents are unspecified.
    pub bytes: Outcome<Vec<u8>>,
}

#[derive(Debug, PartialEq)]
pub struct Decoded {
    pub value: Outcome<Box<dyn Value>>,
    /// A prefix's length or a reader's position. Zero for the other ways.
    pub end: u64,
}

pub trait Side {
    fn fingerprint(&self) -> u64;
    fn snap(&self, value: &dyn Value) -> Box<dyn Value>;
    fn write(&self, way: Write, base: Option<&dyn Value>, value: &dyn Value) -> Written;
    /// `base` is the baseline of a delta, or what the target held before.
    fn read(&self, way: Read, limits: Option<Limits>, base: &dyn Value, bytes: &[u8]) -> Decoded;
}

fn typed<T: Value>(value: &dyn Value) -> &T {
    (value as &dyn Any).downcast_ref().expect("a side is given values of its own type")
}

/// Calls the free function unless there are limits.
macro_rules! call {
    ($core:ident, $limits:ident, $function:ident $arguments:tt) => {
        match $limits {
            Some(limits) => limits.$function $arguments,
            None => $core::$function $arguments,
        }
    };
}

macro_rules! side {
    ($module:ident, $core:ident) => {
        pub mod $module {
            use $core::{BitReader, BitWriter, Error, Pack, Result};

            use super::*;

            pub struct Coder<T>(pub PhantomData<T>);

            impl<T: Pack + Value + Clone> Side for Coder<T> {
                fn fingerprint(&self) -> u64 {
                    $core::fingerprint::<T>()
                }

                fn snap(&self, value: &dyn Value) -> Box<dyn Value> {
                    let mut value = typed::<T>(value).clone();
                    $core::snap(&mut value);
                    Box::new(value)
                }

                fn write(
                    &self,
                    way: Write,
                    base: Option<&dyn Value>,
                    value: &dyn Value,
                ) -> Written {
                    let value = typed::<T>(value);
                    match (way, base.map(typed::<T>)) {
                        (Write::Encode, None) => fresh($core::encode(value)),
                        (Write::Encode, Some(base)) => fresh($core::encode_delta(base, value)),
                        (Write::BitLen, _) => Written {
                            len: $core::bit_len(value).map_err(describe),
                            bytes: Ok(vec![]),
                        },
                        (Write::Into { capacity }, base) => into(capacity, &|buffer| match base {
                            None => $core::encode_into(value, buffer),
                            Some(base) => $core::encode_delta_into(base, value, buffer),
                        }),
                        (Write::Writer { offset, capacity }, base) => {
                            within(offset, capacity, &|writer| match base {
                                None => writer.write(value),
                                Some(base) => writer.write_delta(base, value),
                            })
                        }
                    }
                }

                fn read(
                    &self,
                    way: Read,
                    limits: Option<Limits>,
                    base: &dyn Value,
                    bytes: &[u8],
                ) -> Decoded {
                    let (mut target, mut end) = (typed::<T>(base).clone(), 0);
                    let limits = limits.map(convert);
                    let value =
                        match way {
                            Read::Decode => call!($core, limits, decode(bytes)),
                            Read::Into => call!($core, limits, decode_into(&mut target, bytes))
                                .and(Ok(target)),
                            Read::Prefix => {
                                call!($core, limits, decode_prefix(bytes)).map(|(value, len)| {
                                    end = len as u64;
                                    value
                                })
                            }
                            Read::Delta => call!($core, limits, decode_delta(&target, bytes)),
                            Read::Apply => call!($core, limits, apply_delta(&mut target, bytes))
                                .and(Ok(target)),
                            Read::Reader { offset } | Read::DeltaReader { offset } => {
                                let mut reader =
                                    BitReader::with_limits(bytes, limits.unwrap_or_default());
                                let value = match (reader.read_bits(offset), way) {
                                    (Err(error), _) => Err(error),
                                    (_, Read::Reader { .. }) => reader.read(),
                                    _ => reader.read_delta(&target),
                                };
                                end = reader.bit_position();
                                value
                            }
                        };
                    match value {
                        Ok(value) => Decoded { value: Ok(Box::new(value)), end },
                        Err(error) => Decoded { value: Err(describe(error)), end },
                    }
                }
            }

            /// Without the advice after a semicolon, which may improve.
            fn describe(error: Error) -> String {
                let message = error.to_string();
                format!("{} ({:?})", message.split("; ").next().unwrap(), error.cause())
            }

            fn convert(limits: Limits) -> $core::Limits {
                $core::Limits::new().max_depth(limits.depth).max_allocation(limits.allocation)
            }

            fn fresh(bytes: Result<Vec<u8>>) -> Written {
                let bytes = bytes.map_err(describe);
                Written { len: bytes.clone().map(|bytes| bytes.len() as u64), bytes }
            }

            fn into(capacity: usize, write: &dyn Fn(&mut [u8]) -> Result<usize>) -> Written {
                let mut buffer = vec![FILLER; capacity];
                let len = write(&mut buffer).map(|len| len as u64).map_err(describe);
                Written { bytes: len.clone().and(Ok(buffer)), len }
            }

            /// Goes on writing after an error, which must leave the writer as it was.
            fn within(
                offset: u32,
                capacity: Option<usize>,
                write: &dyn Fn(&mut BitWriter<'_>) -> Result<()>,
            ) -> Written {
                let mut buffer = vec![FILLER; capacity.unwrap_or(0)];
                let mut writer = match capacity {
                    Some(_) => BitWriter::new(&mut buffer),
                    None => BitWriter::growing(&mut buffer),
                };
                writer.write_bits(u64::from_le_bytes([FILLER; 8]), offset);
                let len = write(&mut writer).map(|()| writer.bit_len()).map_err(describe);
                writer.write_bits(FILLER.into(), 3);
                let bytes = writer
                    .finish()
                    .map_err(describe)
                    .map(|end| if len.is_ok() { buffer } else { buffer[..end].to_vec() });
                Written { len, bytes }
            }
        }
    };
}

side!(today, pack_core);
side!(release, old_core);
