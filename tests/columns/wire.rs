//! Columns as a `Pack` type.

use fastrand::Rng;
use pack_core::{Cause, Columns, Pack, apply_delta, decode, decode_delta, decode_into};
use pack_core::{clamped, encode, encode_delta, fingerprint, layout};

use crate::{PlayerColumns, churn, columns_of, players, rows_of, snapped};

/// What the format says that `PlayerColumns` is.
#[derive(Clone, Pack)]
struct Vecs {
    #[pack(bits = 10)]
    id: Vec<u16>,
    #[pack(range = 0..=2)]
    team: Vec<u8>,
    #[pack(bits = 4)]
    flags: Vec<u8>,
    #[quant(bits = 8, min = 0, max = 360, wrap)]
    heading: Vec<f32>,
    #[quant(bits = 8, min = 0, max = 100)]
    #[delta]
    health: Vec<f32>,
    #[delta(scale = 0.1, bits = 8)]
    position: Vec<[f32; 3]>,
    name: Vec<Name>,
}

#[derive(Clone, Pack)]
struct Name(#[pack(max_len = 7)] String);

fn vecs(columns: &PlayerColumns) -> Vecs {
    Vecs {
        id: columns.id().collect(),
        team: columns.team().collect(),
        flags: columns.flags().collect(),
        heading: columns.heading().collect(),
        health: columns.health().collect(),
        position: columns.position().collect(),
        name: columns.name().map(Name).collect(),
    }
}

#[derive(Debug, PartialEq, Pack, Columns)]
struct Dot {
    #[pack(bits = 3)]
    kind: u8,
    #[quant(bits = 5, min = 0, max = 31)]
    #[delta]
    size: f32,
}

#[derive(Pack)]
struct Dots {
    #[pack(bits = 3)]
    kind: Vec<u8>,
    #[quant(bits = 5, min = 0, max = 31)]
    #[delta]
    size: Vec<f32>,
}

fn dots(rows: &[(u8, u8)]) -> (DotColumns, Dots) {
    let mut columns = DotColumns::new();
    for &(kind, size) in rows {
        columns.push(&Dot { kind, size: size.into() }).unwrap();
    }
    let vecs = Dots { kind: columns.kind().collect(), size: columns.size().collect() };
    (columns, vecs)
}

#[test]
#[expect(clippy::unusual_byte_groupings, reason = "grouped by field")]
fn golden_bytes() {
    // From the right: the length 2, kinds 1 and 6, the length again, sizes 31 and 2.
    const BYTES: [u8; 4] = 0b00010_11111_00010_110_001_00010_u32.to_le_bytes();
    let (columns, _) = dots(&[(1, 31), (6, 2)]);
    assert_eq!(encode(&columns).unwrap(), BYTES);
    assert_eq!(decode::<DotColumns>(&BYTES).unwrap(), columns);
}

#[test]
fn they_encode_as_a_struct_of_vecs() {
    let mut reused = PlayerColumns::new();
    for count in (0..70).rev().chain([1000]) {
        let players = players(count, count as u64);
        let columns = columns_of(&players);
        let bytes = encode(&columns).unwrap();
        assert_eq!(bytes, encode(&vecs(&columns)).unwrap());
        decode_into(&mut reused, &bytes).unwrap();
        assert_eq!(rows_of(&reused), snapped(&players));
        assert_eq!(decode::<PlayerColumns>(&bytes).unwrap(), snapped(&columns));
    }
    assert_eq!(fingerprint::<DotColumns>(), fingerprint::<Dots>());
    assert!(layout::<PlayerColumns>().to_string().contains("heading"));
    assert!(clamped(&reused).is_empty());
}

#[test]
fn deltas_are_exact() {
    let mut random = Rng::with_seed(1);
    let mut sent = columns_of(&players(20, 1));
    let mut received = sent.clone();
    for _ in 0..300 {
        let base = sent.clone();
        (0..random.u8(..4)).for_each(|_| churn(&mut sent, &mut random));
        let delta = encode_delta(&base, &sent).unwrap();
        apply_delta(&mut received, &delta).unwrap();
        assert_eq!(received, snapped(&sent));
        assert_eq!(decode_delta(&base, &delta).unwrap(), received);
    }
    assert_eq!(encode_delta(&sent, &received).unwrap(), [0]);
}

#[test]
fn deltas_are_those_of_a_struct_of_vecs() {
    let mut random = Rng::with_seed(2);
    for _ in 0..500 {
        let len = random.usize(..50);
        let old: Vec<_> = (0..len).map(|_| (random.u8(..2), random.u8(..32))).collect();
        let start = random.usize(..=len);
        let removed = start..len.min(start + random.usize(..4));
        let mut new = old.clone();
        new.splice(removed, (0..random.u8(..4)).map(|kind| (kind, 7)));
        let ((base, base_vecs), (next, next_vecs)) = (dots(&old), dots(&new));
        let delta = encode_delta(&base, &next).unwrap();
        assert_eq!(delta, encode_delta(&base_vecs, &next_vecs).unwrap());
        assert_eq!(encode(&decode_delta(&base, &delta).unwrap()), encode(&next));
    }
}

#[test]
fn a_delta_moves_the_tail_of_a_column_that_is_not_packed() {
    let old = players(9, 1);
    for new in [[&old[..3], &old[5..]].concat(), [&old[..3], &players(2, 2), &old[3..]].concat()] {
        let (base, next) = (columns_of(&old), columns_of(&new));
        let delta = encode_delta(&base, &next).unwrap();
        assert_eq!(decode_delta(&base, &delta).unwrap(), snapped(&next));
    }
}

#[test]
fn uneven_columns_and_invalid_codes_are_named() {
    let good = vecs(&columns_of(&players(4, 1)));
    let mut short = good.clone();
    short.heading.pop();
    let error = decode::<PlayerColumns>(&encode(&short).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "`heading`: the column has fewer rows than another");

    let ids_and_teams = (Ids(good.id), Teams(vec![0, 1, 3, 2]));
    let error = decode::<PlayerColumns>(&encode(&ids_and_teams).unwrap()).unwrap_err();
    assert_eq!((error.path().to_string(), error.cause()), ("team[2]".into(), Cause::InvalidCode));

    #[derive(Pack)]
    struct Ids(#[pack(bits = 10)] Vec<u16>);
    #[derive(Pack)]
    struct Teams(#[pack(bits = 2)] Vec<u8>);
}

#[test]
fn max_len_bounds_the_rows() {
    #[derive(Debug, Pack)]
    #[pack(max_bits = 28)]
    struct Packet(#[pack(max_len = 3)] DotColumns);

    let full = Packet(dots(&[(1, 2); 3]).0);
    assert_eq!(decode::<Packet>(&encode(&full).unwrap()).unwrap().0, full.0);
    let over = Packet(dots(&[(1, 2); 4]).0);
    for result in [encode(&over), encode_delta(&full, &over), encode_delta(&over, &over)] {
        assert_eq!(result.unwrap_err().cause(), Cause::TooLong { len: 4, max: 3 });
    }
}

#[test]
fn a_saved_file_survives_new_renamed_and_removed_fields() {
    #[derive(Debug, PartialEq, Pack, Columns)]
    struct Newer {
        #[pack(bits = 2, default = 3)]
        layer: u8,
        #[pack(rename = "size")]
        #[quant(step = 0.5, min = 0, max = 100)]
        radius: f32,
    }

    let file = pack_stream::save_to_bytes(&dots(&[(1, 31), (6, 2)]).0).unwrap();
    let loaded: NewerColumns = pack_stream::load_from_bytes(&file).unwrap();
    let rows: Vec<Newer> = loaded.iter().map(Newer::from).collect();
    assert_eq!(rows, [31.0, 2.0].map(|radius| Newer { layer: 3, radius }));
}
