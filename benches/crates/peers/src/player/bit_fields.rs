//! The bit-field crates. They can't start a record within a byte, so 67 bits take 9 bytes.

use super::Codes;
use super::senders::Fixed;

#[derive(Default)]
pub struct Bilge<const FLAGS: u32, const AXIS: u32>;

#[derive(Default)]
pub struct BitfieldStruct<const FLAGS: u32, const AXIS: u32>;

#[inline(always)]
fn widen(slot: &[u8]) -> u128 {
    let (low, high) = slot.split_first_chunk().expect("a record is over 8 bytes");
    let mut rest = [0; 2];
    rest[..high.len()].copy_from_slice(high);
    u128::from(u64::from_le_bytes(*low)) | u128::from(u16::from_le_bytes(rest)) << 64
}

macro_rules! shape {
    ($module:ident, $flags:tt $Flags:ident, $axis:tt $Axis:ident, $bits:tt $Bits:ident, $spare:tt) => {
        mod $module {
            use bilge::prelude::*;

            use super::{Bilge, BitfieldStruct, Codes, Fixed, widen};

            #[bitsize($bits)]
            #[derive(FromBits)]
            struct ByBilge {
                id: u10,
                team: u2,
                flags: $Flags,
                heading: u8,
                health: u8,
                x: $Axis,
                y: $Axis,
                z: $Axis,
            }

            impl Fixed for Bilge<$flags, $axis> {
                const LEN: usize = usize::div_ceil($bits, 8);

                #[inline(always)]
                fn write(codes: &Codes, slot: &mut [u8]) -> Option<()> {
                    let [x, y, z] = codes.position;
                    let record = ByBilge::new(
                        u10::masked_new(codes.id),
                        u2::masked_new(codes.team),
                        $Flags::masked_new(codes.flags),
                        codes.heading,
                        codes.health,
                        $Axis::masked_new(x),
                        $Axis::masked_new(y),
                        $Axis::masked_new(z),
                    );
                    slot.copy_from_slice(&$Bits::from(record).value().to_le_bytes()[..Self::LEN]);
                    Some(())
                }

                #[inline(always)]
                fn read(slot: &[u8]) -> Option<Codes> {
                    let record = ByBilge::from($Bits::masked_new(widen(slot)));
                    Some(Codes {
                        id: record.id().value(),
                        team: record.team().value(),
                        flags: record.flags().value(),
                        heading: record.heading(),
                        health: record.health(),
                        position: [record.x().value(), record.y().value(), record.z().value()],
                    })
                }
            }

            #[bitfield_struct::bitfield(u128)]
            struct ByBitfieldStruct {
                #[bits(10)]
                id: u16,
                #[bits(2)]
                team: u8,
                #[bits($flags)]
                flags: u8,
                heading: u8,
                health: u8,
                #[bits($axis)]
                x: u16,
                #[bits($axis)]
                y: u16,
                #[bits($axis)]
                z: u16,
                #[bits($spare)]
                __: u64,
            }

            impl Fixed for BitfieldStruct<$flags, $axis> {
                const LEN: usize = usize::div_ceil($bits, 8);

                #[inline(always)]
                fn write(codes: &Codes, slot: &mut [u8]) -> Option<()> {
                    // The masks let the compiler drop the crate's own range checks.
                    let axis = |axis: usize| codes.position[axis] & u16::MAX >> (16 - $axis);
                    let record = ByBitfieldStruct::new()
                        .with_id(codes.id)
                        .with_team(codes.team)
                        .with_flags(codes.flags)
                        .with_heading(codes.heading)
                        .with_health(codes.health)
                        .with_x(axis(0))
                        .with_y(axis(1))
                        .with_z(axis(2));
                    slot.copy_from_slice(&record.into_bits().to_le_bytes()[..Self::LEN]);
                    Some(())
                }

                #[inline(always)]
                fn read(slot: &[u8]) -> Option<Codes> {
                    let record = ByBitfieldStruct::from_bits(widen(slot));
                    Some(Codes {
                        id: record.id(),
                        team: record.team(),
                        flags: record.flags(),
                        heading: record.heading(),
                        health: record.health(),
                        position: [record.x(), record.y(), record.z()],
                    })
                }
            }
        }
    };
}

shape!(aligned, 4 u4, 16 u16, 80 u80, 48);
shape!(unaligned, 3 u3, 12 u12, 67 u67, 61);
