//! `packtool inspect` from the outside.

use serde_json::{Value, json};

use crate::samples::{damaged_replay, replay, replay_of, save, unruly};
use crate::tool::{run, run_on};

fn bits(found: &Value, path: Option<&str>) -> f64 {
    let fields = found["fields"].as_array().unwrap().iter();
    let chosen = fields.filter(|field| path.is_none_or(|path| field["path"] == path));
    chosen.map(|field| field["bits"].as_f64().unwrap()).sum()
}

#[test]
fn a_replay_shows_its_contents_and_all_its_bits() {
    let file = replay();
    let found = run_on("inspect", "--json", &file).json();
    let expected = json!({
        "kind": "replay", "ticks": [100, 129], "frames": 30, "chunks": 3, "entities": 2,
        "updates": 32, "events": 1, "header": "arena", "cut": false, "damaged_ticks": [],
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&found[key], value, "{key}");
    }
    assert!((bits(&found, None) - 8.0 * file.len() as f64).abs() < 1e-6);
    assert!(bits(&found, Some("position")) > 30.0);
    let run = run_on("inspect", "", &file);
    for line in ["100 to 129, 30 frames", "Damage    none", "[f32; 2] (scale = 0.5", "team  u8"] {
        assert!(run.text().contains(line), "{}", run.out);
    }
}

#[test]
fn a_save_shows_its_schema_and_all_its_bits() {
    let found = run_on("inspect", "--json", save()).json();
    assert_eq!((&found["kind"], &found["entropy_coded"]), (&json!("save"), &json!(false)));
    assert_eq!([Some("level"), Some("seed")].map(|path| bits(&found, path)), [5.0, 128.0]);
    assert_eq!(bits(&found, None), 8.0 * save().len() as f64);
    assert!(run_on("inspect", "", save()).text().contains("u8 (bits = 5)"));
}

#[test]
fn damage_is_a_finding() {
    let run = run_on("inspect", "", damaged_replay());
    assert!(run.text().contains("ticks 110 to 119 are lost") && run.out.contains("20 frames"));
    let file = replay();
    assert!(run_on("inspect", "", &file[..file.len() - 1]).text().contains("cut short"));
}

#[test]
fn other_files_are_refused_by_name_and_cause() {
    let mut flipped = save();
    *flipped.last_mut().unwrap() ^= 1;
    for subcommand in ["inspect", "dump"] {
        run_on(subcommand, "", "").assert_fails_with("standard input: the file is empty");
        run_on(subcommand, "", "x,y\n1,2\n").assert_fails_with("neither a pack replay nor");
        run_on(subcommand, "", &flipped).assert_fails_with("the file is damaged");
        run_on(subcommand, "", &save()[..20]).assert_fails_with("truncated");
        run_on(subcommand, "--max-parts 2", replay()).assert_fails_with("--max-parts raises");
        run(&[subcommand, "missing.replay"], "").assert_fails_with("error: missing.replay: ");
    }
    let coded = pack_stream::save_to_bytes(&vec![0u8; 1000]).unwrap();
    run_on("dump", "--max-memory 0", coded).assert_fails_with("--max-memory raises the limit");
}

#[test]
fn names_and_strings_cannot_steer_a_terminal() {
    for file in [replay_of(&unruly()), pack_stream::save_to_bytes(&unruly()).unwrap()] {
        for (subcommand, option) in
            [("inspect", ""), ("inspect", "--json"), ("dump", ""), ("dump", "--csv")]
        {
            let run = run_on(subcommand, option, &file);
            assert!(run.text().contains("[2J"));
            assert!(!run.out.contains(['\x1b', '\u{9b}', '\u{202e}']), "{:?}", run.out);
        }
    }
}

#[test]
fn cut_and_flipped_files_end_in_a_result_or_an_error() {
    let mut random = fastrand::Rng::with_seed(9);
    for round in 0..60 {
        let mut file = if round % 3 == 0 { save() } else { replay() };
        let at = random.usize(..file.len());
        if random.bool() {
            file.truncate(at);
        } else {
            file[at] ^= 1 << random.u8(..8);
        }
        for run in [run_on("inspect", "", &file), run_on("dump", "--csv --skip-damage", &file)] {
            assert!(run.succeeded != run.err.contains("error: standard input: "), "{}", run.err);
        }
    }
}
