//! Times builds of programs that encode and decode many structs, with pack and with serde and
//! postcard. Prints Markdown.
//!
//! `cargo run --release -p bench-build-time -- [debug | release [STRUCTS FIELDS]]`

mod project;
mod source;

use std::error::Error;
use std::process::ExitCode;

use project::{Library, Profile, Project, Times};
use source::Edits;

type Edit = fn(&mut Edits);

const ROUNDS: usize = 5;
/// The structs in each release build, and the fields in each struct.
const SIZES: [(usize, usize); 2] = [(80, 9), (1, 250)];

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
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (debug, sizes) = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => (true, SIZES.to_vec()),
        ["debug"] => (true, vec![]),
        ["release"] => (false, SIZES.to_vec()),
        ["release", structs, fields] => (false, vec![(structs.parse()?, fields.parse()?)]),
        _ => return Err("usage: bench-build-time [debug | release [STRUCTS FIELDS]]".into()),
    };
    println!("{}", harness::hardware());
    if debug {
        debug_builds()?;
    }
    if !sizes.is_empty() {
        release_builds(&sizes)?;
    }
    Ok(())
}

fn projects(profile: Profile) -> Result<[Project; 2], Box<dyn Error>> {
    Ok([Project::create(Library::Pack, profile)?, Project::create(Library::Postcard, profile)?])
}

/// Times the user's crate alone, by CPU time where that is known.
fn release_builds(sizes: &[(usize, usize)]) -> Result<(), Box<dyn Error>> {
    let projects = projects(Profile::Release)?;
    for project in &projects {
        // This builds the dependencies.
        project.build("fn main() {}")?;
    }
    println!("\n| Release build | pack, CPU s | serde with postcard, CPU s | Ratio |");
    println!("|---|--:|--:|--:|");
    for &(structs, fields) in sizes {
        let [ours, theirs] = projects.each_ref().map(|project| {
            let times = project.build(&source::mixed(project.library, structs, fields))?;
            project.verify().map(|()| times.cpu.unwrap_or(times.wall))
        });
        let (ours, theirs, plural) = (ours?, theirs?, if structs == 1 { "" } else { "s" });
        let name = format!("{structs} struct{plural} of {fields} fields");
        println!("| {name} | {ours:.2} | {theirs:.2} | {:.2}× |", ours / theirs);
    }
    Ok(())
}

fn debug_builds() -> Result<(), Box<dyn Error>> {
    let projects = projects(Profile::Debug)?;
    let build = |project: &Project, edits| project.build(&source::edited(project.library, edits));
    let mut edits = Edits::default();
    println!("\n| Debug build | pack, s | serde with postcard, s | Ratio | Ratio of CPU time |");
    println!("|---|--:|--:|--:|--:|");
    print_row(
        "Clean, with dependencies",
        [build(&projects[0], edits)?, build(&projects[1], edits)?],
    );

    let kinds: [(&str, Edit); 2] = [
        ("Incremental, after an edit to `main`", |edits| edits.to_main += 1),
        ("Incremental, after an edit to a struct", |edits| edits.to_struct += 1),
    ];
    for (name, edit) in kinds {
        let mut best = [Times::WORST; 2];
        for _ in 0..ROUNDS {
            edit(&mut edits);
            for (project, best) in projects.iter().zip(&mut best) {
                *best = best.min(build(project, edits)?);
            }
        }
        print_row(name, best);
    }
    projects.iter().try_for_each(Project::verify)?;
    Ok(())
}

fn print_row(name: &str, [ours, theirs]: [Times; 2]) {
    let cpu = ours.cpu.zip(theirs.cpu).map_or("–".into(), |(a, b)| format!("{:.2}×", a / b));
    let ratio = ours.wall / theirs.wall;
    println!("| {name} | {:.2} | {:.2} | {ratio:.2}× | {cpu} |", ours.wall, theirs.wall);
}
