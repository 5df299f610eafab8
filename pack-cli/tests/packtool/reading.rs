//! Files as people save them give the same rows as a clean file.

use pack_cli::tracks::{Decimal, ReadOptions, Row, Tracks};

const CLEAN: &str =
    "tick,entity,x,y,z\n0,1,1.5,-2.25,1000.125\n0,2,4,5,6\n1,1,1.75,-2,1001\n1,2,4.5,5,6\n";

pub fn with_columns(columns: &str) -> ReadOptions {
    ReadOptions { columns: columns.parse().unwrap(), ..ReadOptions::default() }
}

#[track_caller]
fn read(file: impl AsRef<[u8]>, options: &ReadOptions) -> Tracks {
    let file = file.as_ref();
    Tracks::read(file, options)
        .unwrap_or_else(|error| panic!("{error}\n{}", String::from_utf8_lossy(file)))
}

#[track_caller]
fn rows(file: impl AsRef<[u8]>) -> Vec<Row> {
    read(file, &ReadOptions::default()).rows().collect()
}

#[track_caller]
fn positions(file: &str, options: &ReadOptions) -> Vec<[f64; 3]> {
    read(file, options).rows().map(|row| row.position).collect()
}

#[track_caller]
fn assert_same(file: impl AsRef<[u8]>) {
    assert_eq!(rows(&file), rows(CLEAN), "{}", String::from_utf8_lossy(file.as_ref()));
}

fn map_lines(change: impl Fn(&str) -> String) -> String {
    CLEAN.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn a_clean_file_is_ordered_by_entity_then_tick() {
    let row = |tick, entity, position| Row { tick, entity, position, rotation: None };
    let expected = [
        row(0.0, 1, [1.5, -2.25, 1000.125]),
        row(1.0, 1, [1.75, -2.0, 1001.0]),
        row(0.0, 2, [4.0, 5.0, 6.0]),
        row(1.0, 2, [4.5, 5.0, 6.0]),
    ];
    assert_eq!(rows(CLEAN), expected);
}

#[test]
fn delimiters_and_decimal_marks() {
    for delimiter in [";", "\t", " ", "   ", "\t\t", "|", " ; "] {
        assert_same(CLEAN.replace(',', delimiter));
        assert_same(CLEAN.replace(',', delimiter).replace('.', ","));
    }
    assert_same(CLEAN.replace(',', " , "));
    assert_same(map_lines(|line| format!("\"{}\"", line.replace(',', "\", \"").replace('.', ","))));
    assert_same(map_lines(|line| format!("  {}  ", line.replace(',', " "))));
    assert_same(map_lines(|line| format!("{line},,")));
}

#[test]
fn encodings_and_line_endings() {
    assert_same(format!("\u{feff}{CLEAN}"));
    assert_same(CLEAN.trim_end());
    for ending in ["\r\n", "\r", "\r\r\n"] {
        assert_same(CLEAN.replace('\n', ending));
    }
    for text in [format!("\u{feff}{CLEAN}"), CLEAN.to_owned()] {
        assert_same(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
        assert_same(text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    }
    assert_same([b"Spielfeld s\xfcd\n", CLEAN.as_bytes()].concat());
}

#[test]
fn spellings_of_numbers() {
    for spelling in [
        "1.000125e3",
        "+1.000125E+03",
        "\"1000.125\"",
        "\"1,000.125\"",
        "1'000.125",
        "1\u{a0}000.125",
    ] {
        assert_same(CLEAN.replace("1000.125", spelling));
    }
    assert_same(CLEAN.replace('-', "\u{2212}"));
    assert_same(CLEAN.replace("\n1,1,", "\n1.0,1.0,"));
    assert_same(CLEAN.replace(',', ";").replace('.', ",").replace("1000,", "1.000,"));
}

#[test]
fn a_mark_before_three_digits_follows_the_rest_of_the_file() {
    let plain = ReadOptions::default();
    assert_eq!(positions("x\ty\n1,234\t0,5\n", &plain), [[1.234, 0.5, 0.0]]);
    assert_eq!(positions("x;y\n1,234;5\n", &plain), [[1.234, 5.0, 0.0]]);
    assert_eq!(positions("x;y\n1.234;5\n", &plain), [[1.234, 5.0, 0.0]]);
    let point = ReadOptions { decimal: Some(Decimal::Point), ..plain };
    assert_eq!(positions("x;y\n1,234;5\n", &point), [[1234.0, 5.0, 0.0]]);
}

#[test]
fn usual_headers() {
    for header in [
        " TICK , Entity , X , Y , Z ",
        "frame,id,pos_x,pos_y,pos_z",
        "Frame No,PlayerID,Position.X,Position.Y,Position.Z",
        "time_s,object id,x (m),y (m),z [m]",
        "step,agent,xpos,ypos,zpos",
        "tick,entity,pos[x],pos[y],pos[z]",
        "tick,entity,transform.position.x,transform.position.y,transform.position.z",
        "# tick,entity,x,y,z",
    ] {
        assert_same(CLEAN.replace("tick,entity,x,y,z", header));
    }
    assert_same(map_lines(|line| line.rsplit(',').collect::<Vec<_>>().join(",")));
}

#[test]
fn extra_columns() {
    let with = |names: &str, cells: &str| {
        map_lines(|line| format!("{},{line}", if line.starts_with("tick") { names } else { cells }))
    };
    assert_same(with("vx,vel_y,id,time,max,index", "9,9,9,noon,9,9"));
    assert_same(with("note", "\"said \"\"hi\"\", then\nleft\""));
    assert_same(with("note", "5\" disk"));
    assert_same(with("", "7"));
    assert_same(with("#", "7"));
    assert_same(with("note", ""));
}

#[test]
fn blank_comment_and_title_lines() {
    for above in [
        "\n\n",
        "sep=,\n",
        "Match 7,,,,\n,,,,\n",
        "Positions x y z of players\n",
        "# x,y,z in m\n",
        "It's \"odd\n2024\n",
    ] {
        assert_same(format!("{above}{CLEAN}"));
    }
    assert_same(map_lines(|line| format!("{line}\n\n# a \"comment\n// too\n,,,,")));
    assert_same(CLEAN.replace("\n1,1", "\n#0,9,9,9,9\n\u{feff}tick,entity,x,y,z\n1,1"));
}

#[test]
fn a_row_of_units_and_a_code_fence() {
    assert_same(CLEAN.replace(",z\n", ",z\n,,m,m,[m]\n"));
    assert_same(format!("```csv\n{CLEAN}```\n"));
}

#[test]
fn rows_in_any_order() {
    let mut lines: Vec<_> = CLEAN.lines().collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10 {
        random.shuffle(&mut lines[1..]);
        assert_same(lines.join("\n"));
    }
}

#[test]
fn missing_ticks_and_entities_are_made_up() {
    assert_same(map_lines(|line| line.split_once(',').unwrap().1.to_owned()));

    let tracks = read("tick,x,y\n5,1,1\n5,8,8\n6,2,2\n6,9,9\n", &ReadOptions::default());
    let seen: Vec<_> = tracks.rows().map(|row| (row.entity, row.position[0])).collect();
    assert_eq!(seen, [(0, 1.0), (0, 2.0), (1, 8.0), (1, 9.0)]);
    assert_eq!((tracks.dimensions, tracks.ticks), (2, 2));
    assert!(tracks.warnings[0].contains("no column names the entity"));
}

#[test]
fn entities_may_have_names() {
    let tracks = read("id,x,y\nball,1,1\ncar,5,5\nball,2,2\n", &ReadOptions::default());
    let mut seen: Vec<_> =
        tracks.rows().map(|row| (tracks.entity_name(row.entity), row.tick as u8)).collect();
    seen.sort();
    assert_eq!(seen, [("ball".into(), 0), ("ball".into(), 1), ("car".into(), 0)]);
}

#[test]
fn quaternions_are_read_by_name() {
    let file = "# timestamp tx ty tz qw qx qy qz\n0.5 1 2 3 0.8 0.6 0 0\n";
    assert_eq!(rows(file)[0].rotation, Some([0.6, 0.0, 0.0, 0.8]));
    let euler = read("x,y,rot_x,rot_y,rot_z\n1,2,0,90,0\n", &ReadOptions::default());
    assert!(!euler.has_rotations() && euler.warnings[0].contains("quaternion"));
}

#[test]
fn files_without_a_header() {
    let plain = ReadOptions::default();
    assert_eq!(positions("1.5,2,3\n4,5,6\n", &plain), [[1.5, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    assert_eq!(positions("My first run\n1,5 2,5\n", &plain), [[1.5, 2.5, 0.0]]);
    let body = CLEAN.split_once('\n').unwrap().1;
    for columns in ["tick,entity,x,y,z", "tick=1,entity=2,x=3,y=4,z=5"] {
        assert_eq!(read(body, &with_columns(columns)).rows().collect::<Vec<_>>(), rows(CLEAN));
    }
}

#[test]
fn columns_can_be_chosen() {
    let file = "east,north,x,y,z\n1,2,3,4,5\n";
    for (columns, expected) in [
        ("east,NORTH,z", [1.0, 2.0, 5.0]),
        ("x,z", [3.0, 5.0, 0.0]),
        ("2,1", [2.0, 1.0, 0.0]),
        ("x=east", [1.0, 4.0, 5.0]),
        ("z=none", [3.0, 4.0, 0.0]),
    ] {
        assert_eq!(positions(file, &with_columns(columns)), [expected], "{columns}");
    }
}

#[test]
fn an_exact_copy_of_a_row_counts_once() {
    let file = format!("{CLEAN}0,2,4,5,6\n");
    assert_same(&file);
    assert_eq!(read(file, &ReadOptions::default()).warnings, ["left out 1 exact copy of a row"]);
}

#[test]
fn a_header_may_name_frames_of_reference() {
    let header = "#timestamp, p_RS_R_x [m], p_RS_R_y [m], q_RS_w [], q_RS_x [], q_RS_y [], q_RS_z [], v_RS_R_x [m s^-1]";
    let file = format!(
        "{header}\n1403636580838555648,4.5,-1.5,1,0,0,0,9\n1403636580843555328,5,-2,1,0,0,0,9\n"
    );
    let tracks = read(&file, &ReadOptions::default());
    assert_eq!(positions(&file, &ReadOptions::default()), [[4.5, -1.5, 0.0], [5.0, -2.0, 0.0]]);
    assert_eq!((tracks.row(0).rotation, tracks.rate), (Some([0.0, 0.0, 0.0, 1.0]), Some(200.0)));
}

#[test]
fn times_may_be_iso_8601() {
    let file = "time,x,y\n2026-03-01T00:00:00.01Z,2,0\n2026-03-01T01:00:00+01:00,1,0\n2026-03-01 00:00:00.02,3,0\n";
    assert_eq!(positions(file, &ReadOptions::default()), [1.0, 2.0, 3.0].map(|x| [x, 0.0, 0.0]));
    assert_eq!(read(file, &ReadOptions::default()).rate, Some(100.0));
    let error = Tracks::read(&b"time,x,y\n2026-02-30T00:00:00Z,1,2\n"[..], &ReadOptions::default())
        .unwrap_err();
    assert_eq!((error.line, error.column), (Some(2), Some((1, "time".into()))));
}

#[test]
fn times_show_the_rate_whatever_their_unit_and_pauses() {
    let rate = |header: &str, row: fn(u64) -> String| {
        let rows = (0..50).chain(500..550).map(|i| format!("{},1,2\n", row(i)));
        read(format!("{header},x,y\n{}", rows.collect::<String>()), &ReadOptions::default()).rate
    };
    assert_eq!(rate("time", |i| (i as f64 / 100.0).to_string()), Some(100.0));
    assert_eq!(rate("time (ms)", |i| (i * 10).to_string()), Some(100.0));
    assert_eq!(rate("timestamp", |i| (1_700_000_000_000 + i * 10).to_string()), Some(100.0));
    assert_eq!(rate("tick,time", |i| format!("{},{}", 2 * i, i as f64 / 50.0)), Some(100.0));
    assert_eq!(rate("tick,time", |i| format!("{i},noon")), None);
    assert_eq!(rate("t", |i| i.to_string()), None);
}
