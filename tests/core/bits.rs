//! The bit writer and reader.

use fastrand::Rng;
use pack_core::{BitReader, BitWriter, Cause};

use crate::support::one;

#[test]
fn every_width_at_every_offset_matches_a_bit_at_a_time() {
    let mut rng = Rng::with_seed(6);
    for pieces in 0..400 {
        let pieces: Vec<_> = (0..pieces % 12).map(|_| (rng.u64(..), rng.u32(..=64))).collect();
        let bits: Vec<_> = pieces
            .iter()
            .flat_map(|&(value, count)| (0..count).map(move |i| value >> i & 1))
            .collect();
        let expected: Vec<u8> = bits
            .chunks(8)
            .map(|byte| byte.iter().rfold(0, |sum, &bit| sum << 1 | bit as u8))
            .collect();

        let (mut exact, mut grown) = (vec![0xff; expected.len()], vec![]);
        for mut writer in [BitWriter::new(&mut exact), BitWriter::growing(&mut grown)] {
            pieces.iter().for_each(|&(value, count)| writer.write_bits(value, count));
            assert_eq!(writer.bit_len(), bits.len() as u64);
            assert_eq!(writer.finish().unwrap(), expected.len());
        }
        assert_eq!([&exact, &grown], [&expected; 2]);

        let mut reader = BitReader::new(&expected);
        for &(value, count) in &pieces {
            assert_eq!(
                reader.read_bits(count).unwrap(),
                value & u64::MAX.unbounded_shr(64 - count)
            );
        }
        reader.finish().unwrap();
    }
}

#[test]
fn a_short_buffer_tells_the_length_needed() {
    for len in 0..25 {
        let mut buffer = vec![0; len];
        let mut writer = BitWriter::new(&mut buffer);
        (0..5).for_each(|_| writer.write_bits(1, 39));
        assert_eq!(writer.finish().unwrap_err().cause(), Cause::BufferTooSmall { needed: 25 });
    }
}

#[test]
fn a_growing_writer_appends() {
    let mut bytes = vec![9];
    let mut writer = BitWriter::growing(&mut bytes);
    writer.write(&0x0102u16).unwrap();
    assert_eq!(writer.finish().unwrap(), 2);
    assert_eq!(bytes, [9, 2, 1]);
}

#[test]
fn a_failed_write_or_read_leaves_the_stream_as_it_was() {
    one!(#[pack(bits = 2)] Small(u8););
    let mut bytes = vec![];
    let mut writer = BitWriter::growing(&mut bytes);
    writer.write(&true).unwrap();
    assert!(writer.write(&([u64::MAX; 3], Small { v: 4 })).is_err());
    writer.write_delta(&Small { v: 1 }, &Small { v: 2 }).unwrap();
    writer.finish().unwrap();
    assert_eq!(bytes, [0b10_111]);

    let mut reader = BitReader::new(&bytes);
    assert!(reader.read::<bool>().unwrap());
    assert!(reader.read::<(bool, u8)>().is_err() && reader.read_bits(8).is_err());
    assert_eq!(reader.read_delta(&Small { v: 1 }).unwrap(), Small { v: 2 });
    assert_eq!((reader.bit_position(), reader.remaining_bits()), (5, 3));
}
