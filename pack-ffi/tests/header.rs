//! The committed header is the one that cbindgen writes.

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
        .write(&mut header);
    if std::env::var("HEADER").is_ok_and(|mode| mode == "write") {
        std::fs::write("include/pack.h", &header).unwrap();
    }
    let committed = std::fs::read_to_string("include/pack.h").unwrap();
    assert!(
        committed.lines().eq(str::from_utf8(&header).unwrap().lines()),
        "run with HEADER=write"
    );
}
