//! The layout table.

use std::collections::BTreeMap;

use pack_core::{Pack, layout};

#[derive(Pack)]
struct Player {
    #[pack(bits = 10)]
    id: u16,
    #[quant(bits = 8, min = 0, max = 360, wrap)]
    heading: f32,
    #[quant(bits = [12, 12, 8], min = [-500, -500, 0], max = [500, 500, 51])]
    waypoint: [f32; 3],
    order: Order,
    #[delta(scale = 0.1, bits = 8)]
    position: [f32; 3],
    #[pack(max_len = 3)]
    items: BTreeMap<u8, Option<bool>>,
}

#[derive(Pack)]
enum Order {
    Idle,
    Then(Box<Order>),
    Steer(#[quant(axis)] f32),
}

#[test]
fn the_table_shows_every_field() {
    let table = layout::<Player>().to_string();
    // The last line holds `size_of`, which differs between platforms.
    let (rows, total) = table.trim_end().rsplit_once('\n').unwrap();
    assert_eq!(rows, include_str!("layout.txt").trim_end(), "\n{table}");
    assert!(
        total.ends_with(&format!("against {} bytes in memory", size_of::<Player>())),
        "{total}"
    );
}
