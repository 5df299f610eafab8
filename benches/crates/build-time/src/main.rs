//! Times debug builds of a program that encodes and decodes 100 structs of eight fields, with pack
//! and with serde and postcard. Prints Markdown.
//!
//! `cargo run --release -p bench-build-time`

mod project;

use std::error::Error;
use std::process::ExitCode;

use project::{Edits, Library, Project, Times};

type Edit = fn(&mut Edits);

const ROUNDS: usize = 5;
const TARGET: f64 = 1.5;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let projects = [Project::create(Library::Pack)?, Project::create(Library::Postcard)?];
    let mut edits = Edits::default();
    println!("{}\n", harness::hardware());
    println!("| Debug build | pack, s | serde with postcard, s | Ratio | Ratio of CPU time |");
    println!("|---|--:|--:|--:|--:|");
    print_row("Clean, with dependencies", [projects[0].build(edits)?, projects[1].build(edits)?]);

    let kinds: [(&str, Edit); 2] = [
        ("Incremental, after an edit to `main`", |edits| edits.to_main += 1),
        ("Incremental, after an edit to a struct", |edits| edits.to_struct += 1),
    ];
    for (name, edit) in kinds {
        let mut best = [Times::WORST; 2];
        for _ in 0..ROUNDS {
            edit(&mut edits);
            for (project, best) in projects.iter().zip(&mut best) {
                *best = best.min(project.build(edits)?);
            }
        }
        print_row(name, best);
    }
    projects.iter().try_for_each(Project::verify)?;
    println!("\nThe target for incremental builds is at most {TARGET}×.");
    Ok(())
}

fn print_row(name: &str, [ours, theirs]: [Times; 2]) {
    let cpu = ours.cpu.zip(theirs.cpu).map_or("–".into(), |(a, b)| format!("{:.2}×", a / b));
    let ratio = ours.wall / theirs.wall;
    println!("| {name} | {:.2} | {:.2} | {ratio:.2}× | {cpu} |", ours.wall, theirs.wall);
}
