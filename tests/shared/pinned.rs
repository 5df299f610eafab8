//! The checksums of what the fixtures hold, which the Python decoder must find too.

#[track_caller]
pub fn assert_listed(fixture: &str, contents: &[u8]) {
    let line = format!("{fixture} {:08x}", crc32fast::hash(contents));
    let is_listed = include_str!("../golden/files.txt").lines().any(|listed| listed == line);
    assert!(is_listed, "tests/golden/files.txt lacks the line `{line}`");
}
