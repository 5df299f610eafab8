//! A collection costs its edits.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::fmt::Debug;

use fastrand::Rng;
use pack_core::Pack;

use crate::support::Session;

/// The length of the packet that carries a change.
fn cost<T: Pack + Clone + Debug + PartialEq>(value: T, change: impl FnOnce(&mut T)) -> usize {
    let mut session = Session::new([(1, value)]);
    (0..40).for_each(|_| _ = session.round_trip());
    session.assert_equal();
    change(session.world.get_mut(&1).unwrap());
    let len = session.round_trip();
    session.assert_equal();
    len
}

fn scattered(n: u32) -> u32 {
    n.wrapping_mul(0x9e37_79b9)
}

#[test]
fn maps_and_sets_cost_their_keys() {
    let entries = || (0..200).map(|key| (scattered(key), scattered(key + 999)));
    let replaced = cost(BTreeMap::from_iter(entries()), |map| {
        map.remove(&scattered(3));
        map.insert(scattered(777), 5);
    });
    let unordered = cost(HashMap::<_, _>::from_iter(entries()), |map| {
        map.remove(&scattered(3));
        map.insert(scattered(777), 5);
    });
    let set = cost(BTreeSet::from_iter(entries()), |set| {
        set.pop_first();
        set.insert((u32::MAX, 1));
    });
    // Six of the bytes are the header, and eight the new entry.
    assert!(
        [replaced, unordered, set].iter().all(|&len| len <= 24),
        "{replaced} {unordered} {set}"
    );
}

#[test]
fn a_queue_that_shifts_costs_its_ends() {
    let len = cost(VecDeque::from_iter((0..100).map(scattered)), |queue| {
        queue.pop_front();
        queue.push_back(7);
    });
    assert!(len <= 20, "{len}");
}

#[test]
fn edits_far_apart_cost_nothing_for_what_is_between() {
    let list = cost(Vec::from_iter((0..1000).map(scattered)), |list| {
        list.remove(900);
        list[500] ^= 1 << 9;
        list.insert(20, 5);
    });
    let text = cost(String::from_iter((0..300).map(|n| format!("{} ", scattered(n)))), |text| {
        text.insert_str(2500, "new");
        text.replace_range(100..120, "");
    });
    assert!(list <= 28 && text <= 24, "{list} {text}");
}

#[test]
fn an_edit_within_an_element_costs_only_itself() {
    let bags = (0..30).map(|key| (key, Vec::from_iter((0..50).map(|n| scattered(n * 30 + key)))));
    let len = cost(BTreeMap::from_iter(bags), |bags| bags.get_mut(&17).unwrap().insert(3, 1));
    assert!(len <= 20, "{len}");
}

#[test]
fn random_edits_arrive_exactly_and_cost_little_more_than_the_whole() {
    type Inventory = (Vec<Option<u8>>, String, BTreeMap<u8, Vec<bool>>, Vec<()>);
    let mut random = Rng::with_seed(1);
    let mut session = Session::<Inventory>::new([(1, Inventory::default())]);
    session.budget = 1 << 16;
    for tick in 0..1500 {
        let (list, text, map, units) = session.world.get_mut(&1).unwrap();
        for _ in 0..random.u8(..6) {
            let (at, key) = (random.usize(..=list.len()), random.u8(..20));
            match random.u8(..9) {
                0 | 1 => list.insert(at, random.bool().then(|| random.u8(..3))),
                2 => drop(list.drain(at..list.len().min(at + random.usize(..3)))),
                3 => list.rotate_left(at),
                4 => text.insert(text.floor_char_boundary(at), ['a', 'b', 'é'][random.usize(..3)]),
                5 => drop(text.pop()),
                6 => map.entry(key).or_default().insert(0, random.bool()),
                7 => drop(map.remove(&key)),
                _ => units.resize(at, ()),
            }
        }
        let whole = pack_core::encode(&session.world[&1]).unwrap().len();
        let packet = session.packet();
        assert!(packet.len() <= whole + whole / 8 + 30, "{} for {whole}", packet.len());
        session.read(&packet);
        session.assert_equal();
        if tick % 3 == 0 {
            session.sender.ack(session.receiver.ack());
        }
    }
}
