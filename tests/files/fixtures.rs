//! Files that pin the format. They are never overwritten: a new format version adds its own.

use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

use pack_core::Pack;
use pack_stream::{DynamicSave, assert_save_fixture, save, save_to_bytes};

use crate::game::game;
use crate::pinned::assert_listed;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/fixtures").join(name)
}

#[track_caller]
fn assert_pinned<T: Pack + PartialEq>(name: &str, value: &T, entropy_coded: bool) {
    assert!(assert_save_fixture(fixture(name), value) == *value);
    assert!(std::fs::read(fixture(name)).unwrap() == save_to_bytes(value).unwrap());
    assert_eq!(DynamicSave::open(fixture(name)).unwrap().is_entropy_coded(), entropy_coded);
    assert_listed(&format!("tests/files/fixtures/{name}"), &pack_core::encode(value).unwrap());
}

#[test]
fn version_1_is_read_and_written_as_ever() {
    assert_pinned("v1-plain.save", &game(1, 0).codecs, false);
    assert_pinned("v1-coded.save", &game(1, 60), true);

    // Long enough to be taken for noise, and then repeated.
    let mut rng = fastrand::Rng::with_seed(1);
    let noise = Vec::from_iter((0..8400).map(|_| rng.u8(..)));
    assert_pinned("v1-repeats.save", &(noise.repeat(3), vec![Some(true); 500]), true);
}

#[derive(Pack, Debug, PartialEq)]
struct Released {
    level: u8,
    pets: Vec<u8>,
}

fn panic_of<T: Pack + std::panic::RefUnwindSafe>(path: &Path, sample: &T) -> String {
    *catch_unwind(|| drop(assert_save_fixture(path, sample))).unwrap_err().downcast().unwrap()
}

#[test]
fn the_helper_fails_once_a_type_cannot_load_its_fixture() {
    #[derive(Pack)]
    struct Renamed {
        stage: u8,
    }
    #[derive(Pack)]
    struct Retyped {
        pets: Vec<String>,
    }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("v1.save");
    let released = Released { level: 3, pets: Vec::new() };
    save(&path, &released).unwrap();
    assert!(panic_of(&path, &Renamed { stage: 3 }).contains("`stage`: the field is missing"));
    // This very file would load, having no pets, but a player's would not.
    assert!(panic_of(&path, &Retyped { pets: Vec::new() }).contains("`pets[]`: the type has"));
    assert_eq!(assert_save_fixture(&path, &Released { level: 9, pets: vec![1] }), released);
}

#[test]
fn the_helper_writes_a_missing_fixture_except_in_ci() {
    const PATH: &str = "PACK_TEST_NEW_FIXTURE";
    if let Some(path) = std::env::var_os(PATH) {
        return assert_eq!(assert_save_fixture(path, &7u8), 7);
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/v1.save");
    for (ci, is_written) in [("true", false), ("", true)] {
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        let child = child.arg("writes_a_missing_fixture").env(PATH, &path).env("CI", ci).output();
        assert_eq!((child.unwrap().status.success(), path.exists()), (is_written, is_written));
    }
}
