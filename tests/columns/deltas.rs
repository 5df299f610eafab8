//! A delta applied to one row.

use fastrand::Rng;
use pack_core::{Cause, decode_delta, encode_delta};

use crate::{Player, columns_of, players, rows_of, snapped};

#[test]
fn a_chain_of_deltas_leaves_the_row_as_its_receiver_would() {
    let mut random = Rng::with_seed(1);
    let mut sent = players(9, 1);
    let mut columns = columns_of(&sent);
    for _ in 0..500 {
        let (index, other) = (random.usize(..9), Player::random(&mut random));
        let mut expected = rows_of(&columns);
        let base = sent[index].clone();
        sent[index] = match random.u8(..4) {
            0 => base.clone(),
            1 => Player { health: other.health, ..base.clone() },
            2 => Player { position: base.position.map(|axis| axis + 0.04), ..base.clone() },
            _ => other,
        };
        let delta = encode_delta(&base, &sent[index]).unwrap();
        columns.get_mut(index).unwrap().apply_delta(&delta).unwrap();
        expected[index] = snapped(&sent[index]);
        assert_eq!(rows_of(&columns), expected);
    }
}

#[test]
fn a_damaged_delta_does_what_decode_delta_does_or_nothing() {
    let [base, next] = players(2, 2).try_into().unwrap();
    let delta = encode_delta(&base, &next).unwrap();
    let flipped = (0..delta.len() * 8).map(|bit| {
        let mut bytes = delta.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        bytes
    });
    let cut = (0..delta.len()).map(|len| delta[..len].to_vec());
    for bytes in flipped.chain(cut) {
        let mut columns = columns_of(std::slice::from_ref(&base));
        let (outcome, expected) =
            (columns.get_mut(0).unwrap().apply_delta(&bytes), decode_delta(&base, &bytes));
        assert_eq!(outcome.err(), expected.clone().err());
        assert_eq!(rows_of(&columns), [expected.unwrap_or(base.stored())]);
    }

    let mut columns = columns_of(std::slice::from_ref(&base));
    let error = columns.get_mut(0).unwrap().apply_delta(&[&delta[..], &[0]].concat());
    assert_eq!(error.unwrap_err().cause(), Cause::TrailingBytes { count: 1 });
    assert_eq!(rows_of(&columns), [base.stored()]);
}
