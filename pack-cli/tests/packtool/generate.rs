//! `packtool generate`, as a command. `.ci/clients` compiles and runs what it writes.

use std::fs;
use std::path::Path;

use pack_core::{Pack, TypeSchema};

use crate::tool::{Run, run};

#[derive(Pack)]
struct Ship {
    #[pack(rename = "*/ \"\n} evil(); {")]
    hull: Hull,
}

#[derive(Pack)]
enum Hull {
    #[pack(rename = "\"; evil(); //\u{2028}")]
    Light(u8),
}

mod old {
    #[derive(pack_core::Pack)]
    pub struct Ship {
        pub speed: u64,
    }
}

fn generate(folder: &Path, options: &str, files: &[&str]) -> Run {
    let schemas = [
        ("Ship", TypeSchema::of::<Ship>()),
        ("Ship-v1", TypeSchema::of::<old::Ship>()),
        ("Hulls", TypeSchema::of::<Vec<Hull>>()),
    ];
    for (name, schema) in schemas {
        fs::write(folder.join(name), schema.to_bytes()).unwrap();
    }
    let paths = Vec::from_iter(
        ["out"].iter().chain(files).map(|name| folder.join(name).display().to_string()),
    );
    let arguments = ["generate"].into_iter().chain(options.split(' ')).chain(["-o"]);
    run(&Vec::from_iter(arguments.chain(paths.iter().map(|path| &**path))), "")
}

#[test]
fn the_output_is_the_same_in_any_order_and_check_fails_when_it_is_stale() {
    for (language, file) in
        [("--lang ts", "out/index.ts"), ("--lang csharp --namespace My.Game", "out/My.Game.g.cs")]
    {
        let (folder, check) = (tempfile::tempdir().unwrap(), format!("{language} --check"));
        let folder = folder.path();
        generate(folder, &check, &["Ship"]).assert_fails_with("stale");
        assert!(!folder.join("out").exists());
        generate(folder, language, &["Ship-v1", "Hulls", "Ship"]).text();
        generate(folder, &check, &["Ship", "Hulls", "Ship-v1", "Ship"]).text();
        generate(folder, &check, &["Ship", "Hulls"]).assert_fails_with("stale");

        let text = fs::read_to_string(folder.join(file)).unwrap();
        assert!(text.is_ascii() && !text.contains("evil()") && text.contains("ShipV1"), "{text}");
        assert!(!text.contains("Hull_"), "a type that two schemas share is declared once");
        fs::write(folder.join(file), text.replace('\n', "\r\n")).unwrap();
        generate(folder, &check, &["Ship", "Hulls", "Ship-v1"]).text();
    }
}

#[test]
fn it_refuses_bad_input_and_keeps_a_file_that_it_did_not_write() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("replay"), crate::samples::replay()).unwrap();
    generate(folder, "--lang ts", &["replay"]).assert_fails_with("TypeSchema::of");
    generate(folder, "--lang ts", &["missing"]).assert_fails_with("missing");
    generate(folder, "--lang csharp --namespace A{}", &["Ship"]).assert_fails_with("Studio.Net");

    fs::create_dir(folder.join("out")).unwrap();
    fs::write(folder.join("out/index.ts"), "my own").unwrap();
    generate(folder, "--lang ts", &["Ship"]).assert_fails_with("not generated");
    assert_eq!(fs::read_to_string(folder.join("out/index.ts")).unwrap(), "my own");
}
