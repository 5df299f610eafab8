//! `packtool schema --compare`.

use pack_core::{Pack, TypeSchema};

use crate::samples::replay_of;
use crate::tool::{Run, run};

#[derive(Pack)]
struct Old {
    health: u8,
}

#[derive(Pack)]
struct Defaulted {
    health: u8,
    #[pack(default)]
    shield: u8,
}

#[derive(Pack)]
struct Wider {
    health: u16,
}

#[derive(Pack)]
struct Demanding {
    health: u8,
    shield: u8,
}

fn compare_files(old: &[u8], new: &[u8], options: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let paths = [("old", old), ("new", new)].map(|(name, bytes)| {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path.to_str().unwrap().to_owned()
    });
    run(&[&["schema", "--compare", &paths[0], &paths[1]], options].concat(), "")
}

fn compare<New: Pack>(options: &[&str]) -> Run {
    compare_files(&TypeSchema::of::<Old>().to_bytes(), &TypeSchema::of::<New>().to_bytes(), options)
}

#[test]
fn a_change_that_both_can_read_passes() {
    assert_eq!(compare::<Defaulted>(&[]).text(), "shield: added\n");
    assert!(compare::<Old>(&[]).succeeded);
}

#[test]
fn it_fails_for_the_direction_that_cannot_be_read() {
    let wider = compare::<Wider>(&[]);
    wider.assert_fails_with("the old version can't read");
    assert!(
        wider.out.starts_with("health: from u8 to u16\n    old can't read new"),
        "{}",
        wider.out
    );
    assert!(compare::<Wider>(&["--reader", "new"]).succeeded);

    compare::<Demanding>(&[]).assert_fails_with("the new version can't read");
    assert!(compare::<Demanding>(&["--reader", "old"]).succeeded);
    let json = compare::<Demanding>(&["--reader", "old", "--json"]).json().to_string();
    assert!(
        json.contains(r#""path":"shield""#) && json.contains(r#""old_cannot_read":null"#),
        "{json}"
    );
}

#[test]
fn it_takes_the_schema_of_a_file_and_refuses_anything_else() {
    let new = TypeSchema::of::<Defaulted>().to_bytes();
    assert_eq!(compare_files(&replay_of(&Old { health: 1 }), &new, &[]).text(), "shield: added\n");
    compare_files(&new, &new[..new.len() - 1], &[]).assert_fails_with("new");
    compare_files(b"x,y\n", &new, &[]).assert_fails_with("old");
}
