//! `decode` and its relatives. The input is a message, and another to decode over.

use pack_core::{BitReader, BitWriter, encode};

use crate::laws::{LIMITS, Subject, accepted, assert_round_trip, assert_same};
use crate::parts::{join, split};
use crate::samples::many;
use crate::types::{Entity, Particle, Row, RowColumns};

pub const MAX_HEAP: u64 = 2 << 20;

pub fn seeds() -> Vec<Vec<u8>> {
    fn of<T: Subject>(selector: u8, values: Vec<T>) -> Vec<Vec<u8>> {
        let messages: Vec<_> = values.iter().map(|value| encode(value).unwrap()).collect();
        messages.array_windows::<2>().map(|pair| join(selector, pair)).collect()
    }
    let particles = [1, 7, 16, 40, 70].map(many::<Particle>).to_vec();
    let columns = [0, 3, 9, 20].map(|len| columns_of(&many(len))).to_vec();
    [of::<Entity>(0, many(150)), of::<Particle>(1, many(4)), of(2, particles), of(3, columns)]
        .concat()
}

pub fn check(input: &[u8]) {
    let (selector, mut parts) = split(input);
    let [message, earlier] = parts.several();
    match selector % 4 {
        0 => drop(decode_every_way::<Entity>(message, earlier)),
        1 => drop(decode_every_way::<Particle>(message, earlier)),
        2 => assert_same(&decode_every_way(message, earlier), &one_by_one(message)),
        _ => decode_every_way(message, earlier).iter().for_each(assert_rows_agree),
    }
}

fn decode_every_way<T: Subject>(message: &[u8], earlier: &[u8]) -> Option<T> {
    let value = accepted(LIMITS.decode::<T>(message));
    let prefix = accepted(LIMITS.decode_prefix::<T>(message));
    if let Some((value, _)) = &prefix {
        assert_round_trip(value);
    }
    let whole = prefix.and_then(|(value, len)| (len == message.len()).then_some(value));
    assert_same(&whole, &value);

    if let Ok((mut target, _)) = LIMITS.decode_prefix::<T>(earlier) {
        let reused = accepted(LIMITS.decode_into(&mut target, message)).map(|()| target);
        assert_same(&reused, &value);
    }
    value
}

/// What the batches must agree with.
fn one_by_one(message: &[u8]) -> Option<Vec<Particle>> {
    let mut reader = BitReader::new(message);
    let len = pack_core::__private::bits::varint::read(&mut reader).ok()?;
    let particles = (0..len).map(|_| reader.read().ok()).collect::<Option<Vec<Particle>>>()?;
    reader.finish().ok()?;

    let mut bytes = Vec::new();
    let mut writer = BitWriter::growing(&mut bytes);
    pack_core::__private::bits::varint::write(len, &mut writer);
    particles.iter().for_each(|particle| writer.write(particle).unwrap());
    writer.finish().unwrap();
    assert_eq!(bytes, encode(&particles).unwrap());
    Some(particles)
}

pub(super) fn columns_of(rows: &[Row]) -> RowColumns {
    let mut columns = RowColumns::new();
    columns.extend_from_slice(rows).unwrap();
    columns
}

/// Columns keep codes, which their getters trust.
pub(super) fn assert_rows_agree(columns: &RowColumns) {
    let rows: Vec<_> = columns.iter().map(Row::from).collect();
    assert_eq!(encode(&columns_of(&rows)), encode(columns));
}
