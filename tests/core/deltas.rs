//! What deltas cost, and the faults that they must not have.

use std::collections::{BTreeMap, HashMap, HashSet};

use pack_core::{Cause, Pack, apply_delta, decode_delta, encode_delta};

use crate::support::{check_delta, one};

one!(#[delta(scale = 0.1, bits = 8)] Position(f32););

#[derive(Pack, Clone, Copy, Debug)]
struct Player {
    #[pack(bits = 10)]
    id: u16,
    #[pack(bits = 2)]
    team: u8,
    #[pack(bits = 4)]
    flags: u8,
    #[quant(bits = 8, min = 0, max = 360, wrap)]
    heading: f32,
    #[quant(bits = 8, min = 0, max = 100)]
    health: f32,
    #[delta(scale = 0.1, bits = 8)]
    position: [f32; 3],
}

#[test]
fn a_player_costs_seven_bytes_four_or_one() {
    let base =
        Player { id: 7, team: 1, flags: 3, heading: 10.0, health: 90.0, position: [100.0; 3] };
    let moved = Player { position: [101.0, 99.0, 100.5], ..base };
    let hurt = Player { heading: 45.0, health: 60.0, ..moved };
    assert_eq!([hurt, moved, base].map(|next| check_delta(&base, &next)), [6, 4, 1]);
}

#[test]
fn small_moves_add_up() {
    let (mut sender, mut receiver) = (Position { v: 0.0 }, Position { v: 0.0 });
    for _ in 0..100 {
        let next = Position { v: sender.v + 0.04 };
        apply_delta(&mut receiver, &encode_delta(&sender, &next).unwrap()).unwrap();
        sender = next;
    }
    assert_eq!(receiver.v, 4.0);
}

#[test]
fn nothing_moves_at_rest() {
    let resting = Position { v: 40.013 };
    let start = Position { v: 0.0 };
    let mut receiver = decode_delta(&start, &encode_delta(&start, &resting).unwrap()).unwrap();
    for _ in 0..1000 {
        let delta = encode_delta(&receiver, &resting).unwrap();
        apply_delta(&mut receiver, &delta).unwrap();
        assert_eq!((delta, receiver.v), (vec![0], 40.0));
    }
}

#[test]
fn a_jump_escapes_to_the_whole_value() {
    let start = Position { v: 0.0 };
    let sizes = [12.7, -12.7, 12.8, -12.8, 13.0].map(|v| check_delta(&start, &Position { v }));
    assert_eq!(sizes, [2, 2, 3, 3, 3]);
    let jump = encode_delta(&start, &Position { v: 13.0 }).unwrap();
    assert_eq!(decode_delta(&start, &jump).unwrap().v, 13.0);
}

#[test]
fn angles_and_counters_go_the_short_way_round() {
    one! {
        #[quant(bits = 16, min = 0, max = 360, wrap)] #[delta] Angle(f32);
        #[delta] Counter(u32);
    }
    assert_eq!(check_delta(&Angle { v: 359.995 }, &Angle { v: 0.005 }), 1);
    assert_eq!(check_delta(&Counter { v: u32::MAX }, &Counter { v: 1 }), 1);
}

#[test]
fn a_nested_structs_changed_bit_is_its_fields() {
    assert_eq!(encode_delta(&((1u8, 2u8), 3u8), &((1, 2), 3)).unwrap(), [0]);
    assert_eq!(encode_delta(&((false, false), 3u8), &((false, true), 3)).unwrap(), [0b01_1011]);
}

#[test]
fn one_element_of_a_thousand_costs_little() {
    let base: Vec<u64> = (0..1000).map(|i| i * 0x0123_4567_89ab).collect();
    let edits: [fn(&mut Vec<u64>); 6] = [
        |v| v[0] = 1,
        |v| v[999] = 1,
        |v| v.push(1),
        |v| v.insert(0, 1),
        |v| v.insert(500, 1),
        |v| _ = v.remove(3),
    ];
    for edit in edits {
        let mut next = base.clone();
        edit(&mut next);
        assert!(check_delta(&base, &next) < 8 + 8);
    }
}

#[test]
fn one_entry_of_a_thousand_costs_little() {
    let base: BTreeMap<u32, u64> = (0..1000).map(|key| (key * 7, key.into())).collect();
    let edits: [fn(&mut BTreeMap<u32, u64>); 3] =
        [|m| _ = m.insert(3500, 1), |m| _ = m.insert(3501, 1), |m| _ = m.remove(&3500)];
    for edit in edits {
        let mut next = base.clone();
        edit(&mut next);
        assert!(check_delta(&base, &next) <= 12 + 1);
        let [base, next] = [&base, &next].map(|map| HashMap::<_, _>::from_iter(map.clone()));
        let delta = encode_delta(&base, &next).unwrap();
        assert!(delta.len() <= 12 + 1);
        assert_eq!(decode_delta(&base, &delta).unwrap(), next);
    }
}

#[test]
fn a_baseline_that_cannot_be_encoded_still_serves() {
    one!(#[pack(bits = 4, max_len = 2)] #[delta] Nibbles(Vec<u8>););
    check_delta(&Position { v: f32::NAN }, &Position { v: 1.0 });
    check_delta(&Nibbles { v: vec![200, 1, 2] }, &Nibbles { v: vec![3, 1] });
    assert!(encode_delta(&Position { v: f32::NAN }, &Position { v: f32::NAN }).is_err());
}

#[test]
fn a_delta_that_cannot_apply_names_the_baseline() {
    let delta = encode_delta(&vec![0u8; 9], &vec![0, 0, 0, 0, 0, 0, 0, 0, 1]).unwrap();
    assert_eq!(decode_delta(&vec![0u8; 3], &delta).unwrap_err().cause(), Cause::WrongBaseline);
    let delta = encode_delta(&HashSet::from([1u8]), &HashSet::from([1, 2])).unwrap();
    assert_eq!(
        decode_delta(&HashSet::from([2u8]), &delta).unwrap_err().cause(),
        Cause::WrongBaseline
    );
}
