//! `packtool dump` from the outside.

use std::fs;

use serde_json::json;

use crate::samples::{damaged_replay, replay, replay_of, save, unruly};
use crate::tool::{Run, assert_quiet_on_a_closed_pipe, run, run_on};

fn dump(options: &str, file: impl AsRef<[u8]>) -> Run {
    run_on("dump", options, file)
}

fn ticks(run: &Run) -> Vec<u64> {
    let tick = |row: &str| row.split(',').next().unwrap().parse().unwrap();
    run.text().lines().skip(1).map(tick).collect()
}

#[test]
fn a_replay_is_a_line_for_each_entity_and_event() {
    assert_eq!(
        dump("--from 101 --to 101", replay()).text(),
        r#"{"tick":101,"entity":4,"value":{"position":[50.5,-1.0],"target":null,"order":"Idle"}}
{"tick":101,"entity":9,"value":{"position":[0.0,0.0],"target":4,"order":{"Follow":{"path":[-1,2],"motto":null}}}}
{"tick":101,"event":{"team":1}}
"#
    );
    assert_eq!(dump("", replay()).text().lines().count(), 33);
}

#[test]
fn csv_has_a_column_for_each_scalar() {
    let run = dump("--csv --from 101 --to 102", replay());
    assert_eq!(
        run.text(),
        r#"tick,entity,position.x,position.y,target,order,order.Follow.path,order.Follow.motto,order.Follow.motto?
101,4,50.5,-1.0,,Idle,,,
101,9,0.0,0.0,4,Follow,"[-1,2]",None,
102,4,51.0,-1.0,,Idle,,,
102,9,0.0,0.0,4,Follow,"[-1,2]",Some,
"#
    );
    assert!(run.err.contains("--events writes them"));
    assert_eq!(dump("--csv --events", replay()).text(), "tick,team\n101,1\n");
    assert_eq!(dump("--csv", replay_of(&7u8)).text(), "tick,entity,value\n0,1,7\n");
}

#[test]
fn a_dump_can_be_analyzed() {
    let found = run_on("analyze", "--bits 8 --json", dump("--csv", replay()).text()).json();
    assert_eq!((&found["rows"], &found["entities"]), (&json!(32), &json!(2)));
    assert_eq!(found["seen"], json!({"min": [0.0, -1.0], "max": [64.5, 0.0]}));
}

#[test]
fn a_save_is_one_line_or_a_row_for_each_scalar() {
    assert_eq!(
        dump("", save()).text().trim_end(),
        r#"{"level":3,"seed":340282366920938463463374607431768211455,"ratios":{"0":0.1,"1":"-inf"},"undone":[null],"orders":[["a","Idle"],["b",{"Follow":{"path":[],"motto":null}}]]}"#
    );
    assert_eq!(
        dump("--csv", save()).text(),
        "field,value\nlevel,3\nseed,340282366920938463463374607431768211455\nratios.0,0.1\n\
         ratios.1,'-inf\nundone,null\norders[0].key,a\norders[0].value,Idle\norders[1].key,b\n\
         orders[1].value,Follow\norders[1].value.Follow.path,[]\norders[1].value.Follow.motto,null\n"
    );
    dump("--from 3", save()).assert_fails_with("is a save, which has no ticks");
}

#[test]
fn ticks_and_entities_can_be_chosen() {
    assert_eq!(ticks(&dump("--csv --from 118 --to 121", replay())), [118, 119, 120, 121]);
    assert_eq!(ticks(&dump("--csv --from 128", replay())), [128, 129]);
    assert_eq!(ticks(&dump("--csv --entity 9,77", replay())), [101, 102]);
    for outside in ["--to 99", "--from 130"] {
        let run = dump(outside, replay());
        assert!(run.text().is_empty() && run.err.contains("has ticks 100 to 129"), "{}", run.err);
    }
    dump("--from 5 --to 4", replay()).assert_fails_with("--from 5 is after --to 4");
    dump("--events", replay_of(&7u8)).assert_fails_with("recorded without events");
}

#[test]
fn damage_in_the_range_fails_unless_it_is_skipped() {
    let file = damaged_replay();
    for options in ["", "--from 115"] {
        dump(options, &file).assert_fails_with("110 to 119 is damaged (--skip-damage goes on)");
    }
    let run = dump("--csv --skip-damage --from 109 --to 120", &file);
    assert_eq!(ticks(&run), [109, 120]);
    assert!(run.err.contains("warning: the chunk of ticks 110 to 119"));
    assert_eq!(ticks(&dump("--csv --from 108 --to 109", &file)), [108, 109]);
    assert_eq!(ticks(&dump("--csv --from 120 --to 120", &file)), [120]);
    let whole = replay();
    assert!(dump("", &whole[..whole.len() - 1]).err.contains("cut short"));
}

#[test]
fn text_is_no_formula_and_no_field_hides_the_tick() {
    assert_eq!(
        dump("--csv", replay_of(&unruly())).text(),
        r#"tick,entity,value.=A1\u{1b}[2J,value.tick,value.text
0,1,-3,'@,"' +1,""\n\u{9b}\u{202e}"
"#
    );
    let save = pack_stream::save_to_bytes(&unruly()).unwrap();
    assert!(dump("--csv", &save).text().contains("\n'=A1"));
    assert_eq!(dump("", &save).json()["text"], " +1,\"\n\u{9b}\u{202e}");
}

#[test]
fn a_type_of_countless_columns_is_refused() {
    type Block<T> = Option<[T; 64]>;
    let file = replay_of::<Block<Box<Block<Box<Block<Box<Block<u8>>>>>>>>(&None);
    dump("--csv", &file).assert_fails_with("too many fields for CSV");
    assert_eq!(dump("", &file).json()["value"], json!(null));
}

#[test]
fn an_output_file_is_replaced_only_by_a_whole_dump() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["match.replay", "match.jsonl"].map(|name| folder.path().join(name));
    let [input, output] = paths.each_ref().map(|path| path.to_str().unwrap());
    fs::write(input, replay()).unwrap();
    assert_eq!(run(&["dump", input, "-o", output], "").text(), "");
    run(&["dump", "-", "-o", output], damaged_replay()).assert_fails_with("damaged");
    run(&["dump", input, "-o", input], "").assert_fails_with("it is the input");
    assert_eq!(fs::read_to_string(output).unwrap(), dump("", replay()).text());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let name = path.to_str().unwrap();
    let large = vec![[7u32; 4]; 3000];
    for file in [replay_of(&large), pack_stream::save_to_bytes(&large).unwrap()] {
        fs::write(&path, file).unwrap();
        assert_quiet_on_a_closed_pipe(&["dump", name]);
        assert_quiet_on_a_closed_pipe(&["dump", name, "--csv"]);
        assert_quiet_on_a_closed_pipe(&["inspect", name]);
    }
}

#[test]
fn a_save_is_dumped_in_far_less_memory_than_its_value_takes() {
    let voxels = pack_stream::save_to_bytes(&vec![(1u8, 2u8); 100_000]).unwrap();
    let dumped = dump("--max-memory 1", &voxels).json();
    assert_eq!(dumped[99_999], serde_json::json!({ "0": 1, "1": 2 }));
    assert!(dump("--max-memory 1 --csv", &voxels).text().ends_with("[99999].1,2\n"));
}

#[test]
fn a_save_is_dumped_as_a_replays_entity_is() {
    type Nested = (
        Option<Option<u8>>,
        Vec<Result<(), [u8; 2]>>,
        std::collections::BTreeMap<u8, String>,
        [u8; 0],
    );
    let value: Nested = (Some(None), vec![Ok(()), Err([1, 2])], [(1, "one".into())].into(), []);
    let saved = pack_stream::save_to_bytes(&value).unwrap();
    assert_eq!(dump("", saved).json(), dump("", replay_of(&value)).json()["value"]);
}
