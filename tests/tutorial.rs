//! The tutorial's code is the arena's, line for line.

use std::fs::read_to_string;

fn unindented(text: &str) -> String {
    text.lines().flat_map(|line| [line.trim(), "\n"]).collect()
}

#[test]
fn each_excerpt_is_in_the_file_that_it_names() {
    let tutorial = unindented(&read_to_string("docs/guides/tutorial.md").unwrap());
    let blocks = Vec::from_iter(tutorial.split("```rust,ignore\n// ").skip(1));
    assert!(!blocks.is_empty() && blocks.len() == tutorial.matches("```rust").count());
    for block in blocks {
        let (name, code) = block.split_once("```").unwrap().0.split_once('\n').unwrap();
        let file = unindented(&read_to_string(format!("examples/arena/{name}")).unwrap());
        for excerpt in code.split("// …\n") {
            assert!(file.contains(excerpt), "{name} lacks:\n{excerpt}");
        }
    }
}
