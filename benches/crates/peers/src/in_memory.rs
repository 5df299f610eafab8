//! `#[derive(Columns)]` against a `Vec` of plain structs.

use std::hint::black_box;
use std::time::Duration;

use contest::table::figure;
use pack_core::{Columns, Pack};

const MOST: usize = 10_000_000;

/// A player with no position, as a program without bit packing would hold it: 20 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Pack, Columns)]
struct Player {
    #[pack(bits = 10)]
    id: u32,
    #[pack(bits = 2)]
    team: u32,
    #[pack(bits = 4)]
    flags: u32,
    #[quant(bits = 8, min = 0, max = 360)]
    heading: f32,
    #[quant(bits = 8, min = 0, max = 100)]
    health: f32,
}

/// The same values in both forms.
fn sample(count: usize) -> (Vec<Player>, PlayerColumns) {
    let mut random = fastrand::Rng::with_seed(4);
    let player = |_| Player {
        id: random.u32(..1 << 10),
        team: random.u32(..4),
        flags: random.u32(..16),
        heading: random.f32() * 360.0,
        health: random.f32() * 100.0,
    };
    let mut players: Vec<Player> = (0..count).map(player).collect();
    let mut columns = PlayerColumns::new();
    columns.extend_from_slice(&players).expect("valid players");
    pack_core::snap(&mut players);
    assert!(columns.iter().map(Player::from).eq(players.iter().copied()));
    (players, columns)
}

/// Races one job on columns against its equivalent, prints their row, and returns the ratio.
fn duel<A, B>(
    [job, against]: [&str; 2],
    records: usize,
    mut ours: impl FnMut() -> A,
    mut theirs: impl FnMut() -> B,
) -> f64 {
    let jobs: &mut [&mut dyn FnMut()] =
        &mut [&mut || drop(black_box(ours())), &mut || drop(black_box(theirs()))];
    let times = harness::race(Duration::from_millis(300), jobs);
    let ratio = times[1] / times[0];
    let [ours, theirs] = [times[0], times[1]].map(|time| figure(time / records as f64));
    println!("| {job} | {ours} | {against} | {theirs} | {}× |", figure(ratio));
    ratio
}

pub fn compare() {
    let (players, columns) = sample(MOST);
    println!("### Columns of 10,000,000\n");
    println!("| Columns | ns a row | Against | ns a row | Columns' speed |\n|---|--:|---|--:|--:|");
    copying(&players, &columns);
    summing(&players, &columns);
    coding(&players, &columns);
    editing(players, columns);
    println!();
}

fn copying(players: &Vec<Player>, columns: &PlayerColumns) {
    const PLAIN: &str = "`Vec<Player>`";
    duel(["`clone`", PLAIN], MOST, || columns.clone(), || players.clone());
    let (mut ours, mut theirs) = (PlayerColumns::new(), Vec::new());
    duel(
        ["`clone_from`", PLAIN],
        MOST,
        || black_box(&mut ours).clone_from(columns),
        || black_box(&mut theirs).clone_from(players),
    );
    assert!(ours == *columns);
}

fn summing(players: &[Player], columns: &PlayerColumns) {
    const PLAIN: &str = "`Vec<f32>`";
    let healths: Vec<f32> = players.iter().map(|player| player.health).collect();
    let ours = || black_box(columns).health().sum::<f32>();
    let theirs = || black_box(&healths).iter().sum::<f32>();
    assert_eq!(ours(), theirs());
    duel(["Summing an 8-bit float column", PLAIN], MOST, ours, theirs);

    let ids: Vec<u32> = players.iter().map(|player| player.id).collect();
    let ours = || black_box(columns).id().fold(0, u32::wrapping_add);
    let theirs = || black_box(&ids).iter().copied().fold(0, u32::wrapping_add);
    assert_eq!(ours(), theirs());
    duel(["Summing a 10-bit integer column", "`Vec<u32>`"], MOST, ours, theirs);

    let (mut unpacked, mut copied) = (vec![0.0; MOST], vec![0.0; MOST]);
    duel(
        ["Unpacking an 8-bit float column", "Copying a `Vec<f32>`"],
        MOST,
        || columns.health().unpack_into(black_box(&mut unpacked)),
        || black_box(&mut copied).copy_from_slice(&healths),
    );
    assert!(unpacked == healths);
}

fn coding(players: &Vec<Player>, columns: &PlayerColumns) {
    const PLAIN: &str = "`Vec<Player>`";
    let mut ours = pack_core::encode(columns).expect("valid columns");
    let mut theirs = pack_core::encode(players).expect("valid players");
    duel(
        ["`encode_into`", PLAIN],
        MOST,
        || pack_core::encode_into(columns, black_box(&mut ours)),
        || pack_core::encode_into(players, black_box(&mut theirs)),
    );
    let (mut our_copy, mut their_copy) = (PlayerColumns::new(), Vec::<Player>::new());
    duel(
        ["`decode_into`", PLAIN],
        MOST,
        || pack_core::decode_into(black_box(&mut our_copy), &ours),
        || pack_core::decode_into(black_box(&mut their_copy), &theirs),
    );
    assert!(our_copy == *columns && their_copy == *players);
}

fn editing(mut players: Vec<Player>, mut columns: PlayerColumns) {
    const PLAIN: &str = "`Vec<Player>`";
    let mut random = fastrand::Rng::with_seed(5);
    let rows: Vec<usize> = (0..1_000_000).map(|_| random.usize(..MOST)).collect();
    let read = |row| columns.get(row).expect("in range").to_value();
    duel(
        ["Reading a random row whole", PLAIN],
        rows.len(),
        || rows.iter().for_each(|&row| _ = black_box(read(row))),
        || rows.iter().for_each(|&row| _ = black_box(players[row])),
    );
    let mut write = |row, health| columns.get_mut(row).expect("in range").set_health(health);
    duel(
        ["Setting a field of a random row", PLAIN],
        rows.len(),
        || rows.iter().try_for_each(|&row| write(row, black_box(0.0))),
        || rows.iter().for_each(|&row| players[row].health = black_box(0.0)),
    );
    assert!(columns.iter().map(Player::from).eq(players.iter().copied()));

    let mut list = Vec::new();
    duel(
        ["`push`", PLAIN],
        MOST,
        || {
            columns.clear();
            players.iter().try_for_each(|player| black_box(&mut columns).push(player))
        },
        || {
            list.clear();
            players.iter().for_each(|player| black_box(&mut list).push(*player));
        },
    );
    assert_eq!(columns.len(), list.len());
}

/// Time and memory for each record, which stay level if they grow linearly. Nothing is reused.
pub fn scaling() {
    println!("### Scaling\n");
    print!("| Records | Columns, bytes | `push` | `clone` | Sum | `encode` | `decode` ");
    println!("| `Vec`: `encode` | `Vec`: `decode` |\n|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    for (count, label) in
        [(10_000, "10,000"), (100_000, "100,000"), (1_000_000, "1,000,000"), (MOST, "10,000,000")]
    {
        let (players, columns) = sample(count);
        let grow = || {
            let mut grown = PlayerColumns::new();
            players.iter().try_for_each(|player| grown.push(player)).expect("valid players");
            grown
        };
        let by_column = pack_core::encode(&columns).expect("valid columns");
        let by_row = pack_core::encode(&players).expect("valid players");
        let jobs: &mut [&mut dyn FnMut()] = &mut [
            &mut || _ = black_box(grow()),
            &mut || _ = black_box(columns.clone()),
            &mut || _ = black_box(black_box(&columns).health().sum::<f32>()),
            &mut || _ = black_box(pack_core::encode(&columns).expect("valid columns")),
            &mut || _ = black_box(pack_core::decode::<PlayerColumns>(&by_column).expect("valid")),
            &mut || _ = black_box(pack_core::encode(&players).expect("valid players")),
            &mut || _ = black_box(pack_core::decode::<Vec<Player>>(&by_row).expect("valid")),
        ];
        let times = harness::race(Duration::from_millis(300), jobs);
        let cells: Vec<String> = times.iter().map(|time| figure(time / count as f64)).collect();
        let bytes = grow().heap_bytes() as f64 / count as f64;
        println!("| {label} | {bytes:.2} | {} |", cells.join(" | "));
    }
    println!();
}
