//! What can't be read for sure is refused, with the line, the column and the cause.

use std::io::Read;

use pack_cli::tracks::{ReadOptions, Tracks};

use crate::reading::with_columns;

#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, expected: &str) {
    let message = Tracks::read(file.as_ref(), &ReadOptions::default()).unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn bad_cells() {
    for (cell, cause) in [
        ("", "the cell is empty"),
        ("NaN", "\"NaN\" is not a finite number"),
        ("-inf", "\"-inf\" is not a finite number"),
        ("1e999", "\"1e999\" is not a finite number"),
        ("1e300", "\"1e300\" is too large for f32"),
        ("3 m", "\"3 m\" is not a number"),
        ("#N/A", "\"#N/A\" is not a number"),
        ("\"1\"2", "\"\"1\"2\" is not a number"),
        ("\"2,5\"", "\"2,5\" does not use the file's decimal mark"),
        ("\"1,234\"", "\"1,234\" is ambiguous"),
        ("\x1b[2J", "\"\\u{1b}[2J\" is not a number"),
    ] {
        assert_refused(
            format!("x,y\r\n\r\n0.5,2\r\n{cell},1\r\n"),
            &format!("line 4, column 1 (\"x\"): {cause}"),
        );
    }
    assert_refused(
        "tick,x,y\n0.5,1,1\n",
        "line 2, column 1 (\"tick\"): \"0.5\" is not a whole number",
    );
    assert_refused("id,x,y\n,1,1\n", "line 2, column 1 (\"id\"): the cell is empty");
    assert_refused(
        "x,y,qx,qy,qz,qw\n1,1,0,0,0,0\n",
        "line 2, column 6 (\"qw\"): the quaternion is zero",
    );
    assert_refused("1,\n2.5,3\n", "line 1, column 2 (\"y\"): the cell is empty");
}

#[test]
fn bad_rows() {
    assert_refused("x,y,z\n1,2,3\n1,2", "line 3, column 3 (\"z\"): the row has 2 cells where 3");
    assert_refused(
        "x,y\n1,5,2,5\n",
        "line 2, column 3: the row has 4 cells where 2 are expected; if its numbers",
    );
    assert_refused(
        "x,y,note\n1,2,\"a\n3,4,b\n5,6,c\"\n",
        "line 2, column 3 (\"note\"): a quote opens",
    );
    assert_refused("x,y,note\n1,2,\"a\n", "line 2, column 3 (\"note\"): a quote opens");
    assert_refused("1,2\nx,y\n3,4\n", "line 1: a row of data stands above the header");
}

#[test]
fn ambiguous_files() {
    assert_refused(
        "x,y,pos_x\n1,2,3\n",
        "line 1: column 1 (\"x\") and column 3 (\"pos_x\") could both be x",
    );
    assert_refused("x\ty\n1,234\t5\n", "line 2, column 1 (\"x\"): \"1,234\" is ambiguous");
    assert_refused("x;y\n1.234;0,5\n", "line 2, column 1 (\"x\"): \"1.234\" is ambiguous");
    assert_refused("0,1,2.5,3,4\n", "line 1: there is no header, so the 5 columns are ambiguous");
    assert_refused("0,2.5,3\n1,2.6,3\n", "as in --columns tick,x,y");
    assert_refused(
        "a,b,c\n1,2,3\n",
        "line 1: no column is named x or the like, among \"a\", \"b\", \"c\"",
    );
    assert_refused(
        "id,x,y\n#7,1,2\n",
        "line 2, column 1 (\"id\"): this could be a comment or a row",
    );
    assert_refused(
        "tick,id,x,y\n3,7,1,2\n3,7,1,9\n",
        "line 3, column 1 (\"tick\"): entity \"7\" has other values at 3 on line 2",
    );
}

#[test]
fn files_that_hold_no_tracks() {
    assert_refused("", "the file has no rows");
    assert_refused("x,y,z\n", "a header but no rows");
    assert_refused(b"PK\x03\x04abc", "a zip archive or a workbook");
    assert_refused(b"\x7fELF\x02\0\0", "binary data");
    assert_refused("hello\n", "line 1: found neither a header");
}

#[test]
fn a_chosen_column_must_exist() {
    let error = Tracks::read(&b"x,y\n1,2\n"[..], &with_columns("x=east")).unwrap_err();
    assert_eq!(
        error.to_string(),
        "line 1: --columns asks for \"east\", but the file has \"x\", \"y\""
    );
}

#[test]
fn an_endless_line_is_refused_after_one_mebibyte() {
    let mut endless = std::io::repeat(b'1').take(u64::MAX);
    let options = ReadOptions { skip_bad_rows: true, ..ReadOptions::default() };
    let error = Tracks::read(b"x,y\n1,2\n".chain(&mut endless), &options).unwrap_err();
    assert_eq!(error.to_string(), "line 3: the line is longer than 1 MiB");
    assert!(u64::MAX - endless.limit() < (1 << 20) + (1 << 17));
}

#[test]
fn skipped_rows_are_counted() {
    let options = ReadOptions { skip_bad_rows: true, ..ReadOptions::default() };
    let tracks =
        Tracks::read(&b"tick,id,x,y\n0,0,1,2\n1,0,,2\n2,0\n0,0,5,5\n3,0,3,4\n"[..], &options)
            .unwrap();
    assert_eq!((tracks.row_count(), tracks.skipped_rows), (2, 3));
    assert_eq!(tracks.warnings.last().unwrap(), "skipped 3 bad rows");
    let error = Tracks::read(&b"x,y\n1,nan\n"[..], &options).unwrap_err();
    assert!(error.to_string().starts_with("every row is bad; the first is line 2"), "{error}");
}

#[test]
fn mangled_files_give_finite_rows_or_a_printable_error() {
    let seeds = [
        "tick,id,x,y,z,note\n0,a,1.5,2,3,\"q\"\n1,a,\"2\",3e1,4,\n",
        "# x y\n1,5 2\n3 4\n",
        "1;2;3\n4;5;6\n",
    ];
    let alphabet = b",;\t \"\n\r#.-e01xy\xff\xc3\0\x1b";
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..6000 {
        let mut file = seeds[round % seeds.len()].as_bytes().to_vec();
        for _ in 0..random.usize(1..6) {
            let at = random.usize(..file.len());
            file.splice(at..at + random.usize(0..2), random.choice(alphabet).copied());
        }
        if round % 5 == 0 {
            file.truncate(random.usize(..=file.len()));
        }
        let options = ReadOptions { skip_bad_rows: random.bool(), ..ReadOptions::default() };
        let mut result = None;
        let used = allocation_counter::measure(|| result = Some(Tracks::read(&file[..], &options)));
        assert!(used.bytes_max < 1 << 20, "{used:?}");
        match result.unwrap() {
            Ok(tracks) => assert!(tracks.rows().flat_map(|row| row.position).all(f64::is_finite)),
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
        }
    }
}
