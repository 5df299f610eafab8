//! `packtool schema`.

use pack_core::{Pack, TypeSchema, fingerprint};
use serde_json::json;

use crate::samples::replay;
use crate::tool::run_on;

#[derive(Pack)]
struct Ship {
    #[quant(bits = 8, min = 0, max = 360, strict)]
    #[pack(rename = "head\u{1b}ing")]
    heading: f32,
}

#[test]
fn a_schema_file_shows_its_type_fields_and_fingerprint() {
    let file = TypeSchema::of::<Ship>().to_bytes();
    let field = r"head\u{1b}ing  f32 (bits = 8, min = 0, max = 360, strict)";
    let expected =
        format!("packtool::schema::Ship\n{field}\nfingerprint: {:#018x}\n", fingerprint::<Ship>());
    assert_eq!(run_on("schema", "", &file).text(), expected);

    let json = run_on("schema", "--json", &file).json();
    assert_eq!(json["nodes"][0]["fields"], json!([{"name": "head\u{1b}ing", "node": 1}]));
    assert_eq!(
        json["nodes"][1]["codecs"],
        json!([{"codec": "uniform", "bits": 8, "min": 0.0, "max": 360.0}])
    );
}

#[test]
fn a_save_and_a_replay_show_what_they_hold() {
    let save = pack_stream::save_to_bytes(&Ship { heading: 0.0 }).unwrap();
    assert!(run_on("schema", "", &save).text().ends_with("max = 360)\n"));
    assert_eq!(run_on("schema", "--json", &save).json()["complete"], false);
    assert!(run_on("schema", "", replay()).text().starts_with("position"));
    assert_eq!(run_on("schema", "--events", replay()).text(), "team  u8\n");
    run_on("schema", "--events", &save).assert_fails_with("is no replay");
}

#[test]
fn a_wrong_file_is_named_for_what_it_is() {
    let file = TypeSchema::of::<Ship>().to_bytes();
    run_on("schema", "", &file[..file.len() - 1]).assert_fails_with("cut short");
    run_on("schema", "", "{}").assert_fails_with("nor a schema");
    run_on("dump", "", &file).assert_fails_with("holds a schema and no values");
    run_on("inspect", "", &file).assert_fails_with("holds a schema and no values");
}
