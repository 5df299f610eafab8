//! `packtool codebook` from the outside.

use std::fs;

use pack_core::geometry::{DirectionCodebook, RotationCodebook};

use crate::tool::{assert_quiet_on_a_closed_pipe, run};

#[test]
fn six_directions_make_an_octahedron() {
    let run = run(&["codebook", "6"], "");
    let listing = run.json();
    let entries: Vec<[f32; 3]> = serde_json::from_value(listing["entries"].clone()).unwrap();
    let to_a_face = 3f64.sqrt().recip().acos().to_degrees();
    assert!((listing["max_error_degrees"].as_f64().unwrap() - to_a_face).abs() < 0.01);
    assert!(
        (DirectionCodebook::from_entries(&entries).unwrap().max_error() - to_a_face).abs() < 0.01
    );
    assert_eq!(run.err, "done: 6 directions in 3 bits, greatest error 54.74 degrees\n");
}

#[test]
fn a_file_decodes_to_the_codebook_that_the_library_builds() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["turns.bin", "turns.JSON"].map(|name| folder.path().join(name));
    let [packed, listed] = paths.each_ref().map(|path| path.to_str().unwrap());
    for output in [packed, listed] {
        assert_eq!(
            run(&["codebook", "32", "--rotations", "--symmetric", "-o", output], "").text(),
            ""
        );
    }
    run(&["codebook", "0", "-o", packed], "").assert_fails_with("1 to 65536 entries, not 0");
    let codebook: RotationCodebook = pack_core::decode(&fs::read(packed).unwrap()).unwrap();
    assert_eq!(codebook, RotationCodebook::relax_symmetric(32, |_| {}).unwrap());
    assert!(fs::read_to_string(listed).unwrap().starts_with(r#"{"kind":"rotations","bits":5,"#));
}

#[test]
fn bad_options_are_refused_and_a_closed_pipe_is_quiet() {
    run(&["codebook", "12", "--symmetric"], "").assert_fails_with("a multiple of 8");
    run(&["codebook", "4", "-o", "no/such/folder"], "").assert_fails_with("does not exist");
    assert_quiet_on_a_closed_pipe(&["codebook", "4"]);
}
