//! Columns as a list.

use fastrand::Rng;
use pack_core::{Columns, Pack, encode};

use crate::{Player, PlayerColumns, columns_of, players, rows_of};

#[test]
fn they_behave_as_a_vec_of_stored_values() {
    let mut random = Rng::with_seed(1);
    let (mut columns, mut model) = (PlayerColumns::new(), Vec::<Player>::new());
    for _ in 0..3000 {
        let (player, index) = (Player::random(&mut random), random.usize(..model.len().max(1)));
        match random.u8(..100) {
            0..45 => {
                columns.push(&player).unwrap();
                model.push(player.stored());
            }
            _ if model.is_empty() => assert!(columns.is_empty() && columns.pop().is_none()),
            45..60 => assert_eq!(columns.swap_remove(index), model.swap_remove(index)),
            60..65 => assert_eq!(columns.pop(), model.pop()),
            65..80 => {
                columns.get_mut(index).unwrap().assign(&player).unwrap();
                model[index] = player.stored();
            }
            80..98 => {
                let mut row = columns.get_mut(index).unwrap();
                row.set_id(player.id).unwrap();
                row.set_heading(player.heading).unwrap();
                row.set_name(player.name.clone()).unwrap();
                let Player { id, heading, name, .. } = player.stored();
                model[index] = Player { id, heading, name, ..model[index] };
            }
            98 => columns.shrink_to_fit(),
            _ => {
                columns.truncate(index + 3);
                model.truncate(index + 3);
            }
        }
        assert_eq!(columns.len(), model.len());
        assert_eq!(columns.get(index).map(|row| row.to_value()).as_ref(), model.get(index));
        if random.u8(..50) == 0 {
            assert_eq!(rows_of(&columns), model);
            assert_eq!(encode(&columns), encode(&columns_of(&model)));
        }
    }
}

#[test]
fn a_row_that_does_not_exist_is_none() {
    let mut columns = columns_of(&players(3, 1));
    assert!(columns.get(3).is_none() && columns.get_mut(usize::MAX).is_none());
    columns.clear();
    assert!(columns.get(0).is_none() && columns.heading().next().is_none());
}

#[test]
#[should_panic = "there is no row 3: the length is 3"]
fn removing_a_row_that_does_not_exist_panics() {
    columns_of(&players(3, 1)).swap_remove(3);
}

#[test]
fn a_refused_row_gets_the_error_of_encoding_and_changes_nothing() {
    let good = players(1, 2).remove(0);
    let mut columns = columns_of(&players(32, 1));
    let (before, heap) = (rows_of(&columns), columns.heap_bytes());
    for bad in [
        Player { id: 1024, ..good.clone() },
        Player { team: 3, ..good.clone() },
        Player { health: f32::NAN, ..good.clone() },
        Player { position: [0.0, f32::INFINITY, 0.0], ..good.clone() },
        Player { name: "too long".into(), ..good.clone() },
    ] {
        let error = encode(&bad).unwrap_err();
        assert_eq!(columns.push(&bad).unwrap_err(), error);
        assert_eq!(columns.get_mut(5).unwrap().assign(&bad).unwrap_err(), error);
        assert_eq!((rows_of(&columns), columns.heap_bytes()), (before.clone(), heap));
    }

    let mut row = columns.get_mut(5).unwrap();
    assert_eq!(row.set_team(3).unwrap_err().to_string(), "`team`: 3 is outside the range 0..=2");
    assert_eq!(*row.set_position([f32::NAN; 3]).unwrap_err().path(), "position");
    let batch = [good.clone(), Player { flags: 16, ..good }];
    let error = columns.extend_from_slice(&batch).unwrap_err();
    assert_eq!(error.to_string(), "`[1].flags`: 16 is outside the range 0..=15");
    assert_eq!(encode(&columns), encode(&columns_of(&before)));
}

#[test]
fn a_column_iterates_from_both_ends() {
    let columns = columns_of(&players(70, 3));
    let ids: Vec<u16> = players(70, 3).iter().map(|player| player.id).collect();
    assert_eq!(columns.id().collect::<Vec<_>>(), ids);
    assert!(columns.id().rev().eq(ids.iter().rev().copied()));
    assert_eq!((columns.id().nth(64), columns.id().nth(70)), (Some(ids[64]), None));
    assert_eq!(columns.id().skip(3).len(), 67);
    assert_eq!((&columns).into_iter().next_back().unwrap().id(), ids[69]);
}

#[test]
fn folding_sees_every_range_of_rows() {
    let columns = columns_of(&players(40, 8));
    let ids: Vec<u16> = columns.iter().map(|row| row.id()).collect();
    for (start, end) in (0..=40).flat_map(|start| (start..=40).map(move |end| (start, end))) {
        let (mut column, mut seen) = (columns.id(), vec![]);
        (0..start).for_each(|_| _ = column.next());
        (end..40).for_each(|_| _ = column.next_back());
        column.for_each(|id| seen.push(id));
        assert_eq!(seen, ids[start..end]);
    }
}

#[test]
fn unpacking_fills_slices_of_every_length_from_every_row() {
    let columns = columns_of(&players(150, 4));
    let (ids, healths): (Vec<_>, Vec<_>) = columns.id().zip(columns.health()).unzip();
    for chunk in (1..40).chain([149, 150, 151]) {
        let (mut id_column, mut health_column) = (columns.id(), columns.health());
        for (ids, healths) in ids.chunks(chunk).zip(healths.chunks(chunk)) {
            let (mut id_slice, mut health_slice) = (vec![u16::MAX; chunk], vec![-1.0; chunk]);
            assert_eq!(id_column.unpack_into(&mut id_slice), ids.len());
            assert_eq!(health_column.unpack_into(&mut health_slice), ids.len());
            assert_eq!((&id_slice[..ids.len()], &health_slice[..ids.len()]), (ids, healths));
            assert!(id_slice[ids.len()..].iter().all(|&spare| spare == u16::MAX));
        }
        assert_eq!(id_column.unpack_into(&mut [0]), 0);
    }
}

#[test]
fn a_field_of_variable_size_is_stored_as_it_is() {
    let players = players(5, 5);
    let columns = columns_of(&players);
    let mut positions = [[0.0; 3]; 5];
    columns.position().unpack_into(&mut positions);
    assert!(players.iter().map(|player| player.position).eq(positions));
    assert_eq!(columns.name().as_slice().unwrap()[4], players[4].name);
    assert_eq!(columns.health().as_slice(), None);
}

#[test]
fn a_copy_is_equal_and_independent() {
    let original = columns_of(&players(9, 6));
    let mut copy = columns_of(&players(20, 7));
    copy.clone_from(&original);
    assert_eq!((&copy, &original.clone()), (&original, &original));
    assert_eq!(format!("{copy:?}"), format!("{:?}", rows_of(&original)));
    copy.get_mut(8).unwrap().set_name("OTHER".into()).unwrap();
    assert_ne!(copy, original);
}

#[derive(Clone, Copy, Default, Pack, Columns)]
struct Small {
    #[pack(bits = 10)]
    id: u16,
    #[pack(bits = 2)]
    team: u8,
    #[pack(bits = 4)]
    flags: u8,
    #[quant(bits = 8, min = 0, max = 360)]
    heading: f32,
    #[quant(bits = 8, min = 0, max = 100)]
    health: f32,
}

#[test]
fn a_player_takes_four_bytes() {
    const ROWS: usize = 6400;
    assert_eq!(SmallColumns::new().heap_bytes(), 0);
    let mut columns = SmallColumns::new();
    let allocated = allocation_counter::measure(|| {
        columns = SmallColumns::with_capacity(ROWS);
        (0..ROWS).for_each(|_| columns.push(&Small::default()).unwrap());
        columns.get_mut(7).unwrap().set_heading(90.0).unwrap();
    });
    assert_eq!((columns.heap_bytes(), columns.clone().heap_bytes()), (4 * ROWS, 4 * ROWS));
    assert_eq!((allocated.count_total, allocated.bytes_total), (5, 4 * ROWS as u64));
}

#[test]
fn growing_wastes_at_most_an_eighth() {
    let mut columns = SmallColumns::new();
    for rows in 1..5000 {
        columns.push(&Small::default()).unwrap();
        assert!(columns.heap_bytes() <= 4 * rows * 9 / 8 + 5 * 16);
    }
}

#[test]
fn the_bulk_format_takes_them() {
    let columns = [0, 1, 70].map(|count| columns_of(&players(count, 3)));
    crate::bulk_law::check_tables(&columns);
}
