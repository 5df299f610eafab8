//! Mistakes that must not compile. `TRYBUILD=overwrite` rewrites the snapshots in `tests/ui`.

#[test]
fn each_mistake_gives_one_clear_error() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
