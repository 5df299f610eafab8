//! The peers that no target names.

use contest::contender::Codec;
use contest::senders::{Receive, Whole};
use rkyv::rancor::Failure;

use super::senders::Variable;
use super::{ArchivedCodes, Codes};
pub use crate::general::{Bincode, Rkyv};

impl Variable for Bincode {
    #[inline(always)]
    fn write(codes: &Codes, buffer: &mut [u8]) -> Option<usize> {
        // Codes fill their integers, so fixed widths are both smaller and faster than varints.
        bincode::encode_into_slice(codes, buffer, bincode::config::legacy()).ok()
    }

    #[inline(always)]
    fn read(bytes: &[u8]) -> Option<(Codes, usize)> {
        bincode::decode_from_slice(bytes, bincode::config::legacy()).ok()
    }
}

#[inline(always)]
fn unarchive(archived: &ArchivedCodes) -> Codes {
    let &ArchivedCodes { id, team, flags, heading, health, position: [x, y, z] } = archived;
    Codes { id: id.into(), team, flags, heading, health, position: [x.into(), y.into(), z.into()] }
}

/// Reads a single record in place.
#[derive(Default)]
pub struct RkyvInPlace(Rkyv);

impl Codec<Codes> for RkyvInPlace {
    #[inline(always)]
    fn encode(&mut self, codes: &Codes) -> Option<&[u8]> {
        self.0.archive(codes)
    }

    #[inline(always)]
    fn decode(&mut self, bytes: &[u8], target: &mut Codes) -> Option<()> {
        *target = unarchive(rkyv::api::low::access::<_, Failure>(bytes).ok()?);
        Some(())
    }
}

impl Whole<Codes> for Rkyv {
    fn write(&mut self, batch: &Vec<Codes>) -> Option<&[u8]> {
        self.archive(batch)
    }

    fn read(&mut self, bytes: &[u8], take: impl Receive<Codes>) -> Option<()> {
        let batch = rkyv::api::low::access::<rkyv::Archived<Vec<Codes>>, Failure>(bytes).ok()?;
        take.receive(batch.iter().map(unarchive))
    }
}

/// Its writers can't be reused, so the finished packet is kept here.
#[derive(Default)]
pub struct Naia<const FLAGS: u32, const AXIS: u32>(Vec<u8>);

#[derive(Default)]
pub struct Deku<const FLAGS: u32, const AXIS: u32>;

macro_rules! shape {
    ($module:ident, $flags:tt, $axis:tt) => {
        mod $module {
            use deku::prelude::*;
            use naia_serde::{BitReader, BitWrite, BitWriter, FileBitWriter, Serde};
            use naia_serde::{UnsignedInteger as Bits, UnsignedVariableInteger};

            use super::{Codec, Codes, Deku, Naia, Receive, Variable, Whole};

            impl Naia<$flags, $axis> {
                fn put(codes: &Codes, writer: &mut dyn BitWrite) {
                    Bits::<10>::new(codes.id).ser(writer);
                    Bits::<2>::new(codes.team).ser(writer);
                    Bits::<$flags>::new(codes.flags).ser(writer);
                    codes.heading.ser(writer);
                    codes.health.ser(writer);
                    codes.position.iter().for_each(|&axis| Bits::<$axis>::new(axis).ser(writer));
                }

                fn take(reader: &mut BitReader<'_>) -> Option<Codes> {
                    let axis = |reader: &mut _| Some(Bits::<$axis>::de(reader).ok()?.get() as u16);
                    Some(Codes {
                        id: Bits::<10>::de(reader).ok()?.get() as u16,
                        team: Bits::<2>::de(reader).ok()?.get() as u8,
                        flags: Bits::<$flags>::de(reader).ok()?.get() as u8,
                        heading: u8::de(reader).ok()?,
                        health: u8::de(reader).ok()?,
                        position: [axis(reader)?, axis(reader)?, axis(reader)?],
                    })
                }
            }

            impl Codec<Codes> for Naia<$flags, $axis> {
                fn encode(&mut self, codes: &Codes) -> Option<&[u8]> {
                    let mut writer = BitWriter::new();
                    Self::put(codes, &mut writer);
                    self.0.clear();
                    self.0.extend_from_slice(writer.to_packet().slice());
                    Some(&self.0)
                }

                fn decode(&mut self, bytes: &[u8], target: &mut Codes) -> Option<()> {
                    *target = Self::take(&mut BitReader::new(bytes))?;
                    Some(())
                }
            }

            impl Whole<Codes> for Naia<$flags, $axis> {
                fn write(&mut self, batch: &Vec<Codes>) -> Option<&[u8]> {
                    let mut writer = FileBitWriter::new();
                    UnsignedVariableInteger::<7>::new(batch.len() as u64).ser(&mut writer);
                    batch.iter().for_each(|codes| Self::put(codes, &mut writer));
                    self.0 = writer.to_vec();
                    Some(&self.0)
                }

                fn read(&mut self, bytes: &[u8], take: impl Receive<Codes>) -> Option<()> {
                    let mut reader = BitReader::new(bytes);
                    let len = UnsignedVariableInteger::<7>::de(&mut reader).ok()?.get() as usize;
                    let batch = (0..len).map(|_| Self::take(&mut reader));
                    take.receive(batch.collect::<Option<Vec<_>>>()?.into_iter())
                }
            }

            #[derive(DekuRead, DekuWrite)]
            struct ByDeku {
                #[deku(bits = 10)]
                id: u16,
                #[deku(bits = 2)]
                team: u8,
                #[deku(bits = $flags)]
                flags: u8,
                heading: u8,
                health: u8,
                #[deku(bits = $axis)]
                position: [u16; 3],
            }

            impl Variable for Deku<$flags, $axis> {
                fn write(codes: &Codes, buffer: &mut [u8]) -> Option<usize> {
                    let &Codes { id, team, flags, heading, health, position } = codes;
                    ByDeku { id, team, flags, heading, health, position }.to_slice(buffer).ok()
                }

                fn read(bytes: &[u8]) -> Option<(Codes, usize)> {
                    let ((rest, bit), record) = ByDeku::from_bytes((bytes, 0)).ok()?;
                    let ByDeku { id, team, flags, heading, health, position } = record;
                    let len = bytes.len() - rest.len() + usize::from(bit > 0);
                    Some((Codes { id, team, flags, heading, health, position }, len))
                }
            }
        }
    };
}

shape!(aligned, 4, 16);
shape!(unaligned, 3, 12);
