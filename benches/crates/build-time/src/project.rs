//! Writes and builds one of the two programs.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const STRUCTS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Library {
    Pack,
    Postcard,
}

/// How often each part of the source has been edited.
#[derive(Clone, Copy, Default)]
pub struct Edits {
    pub to_main: usize,
    pub to_struct: usize,
}

/// In seconds. CPU time is known on Linux only.
#[derive(Clone, Copy)]
pub struct Times {
    pub wall: f64,
    pub cpu: Option<f64>,
}

impl Times {
    pub const WORST: Self = Self { wall: f64::INFINITY, cpu: Some(f64::INFINITY) };

    pub fn min(self, other: Self) -> Self {
        let cpu = self.cpu.zip(other.cpu).map(|(a, b)| a.min(b));
        Self { wall: self.wall.min(other.wall), cpu }
    }
}

pub struct Project {
    library: Library,
    folder: PathBuf,
}

impl Project {
    /// Starts afresh, with the dependencies downloaded but not built.
    pub fn create(library: Library) -> Result<Self, Box<dyn Error>> {
        let benches = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
        let folder = benches.join(format!("target/build-time/{library:?}"));
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(folder.join("src"))?;
        let dependencies = match library {
            Library::Pack => r#"pack-core.path = "../../../../pack-core""#,
            Library::Postcard => concat!(
                "serde = { version = \"1\", features = [\"derive\"] }\n",
                "postcard = { version = \"1\", default-features = false, features = [\"alloc\"] }",
            ),
        };
        let package = "[workspace]\n[package]\nname = \"game\"\nedition = \"2024\"";
        fs::write(
            folder.join("Cargo.toml"),
            format!("{package}\n[dependencies]\n{dependencies}\n"),
        )?;
        fs::write(folder.join("src/main.rs"), "")?;
        let project = Self { library, folder };
        project.cargo("fetch")?;
        Ok(project)
    }

    pub fn build(&self, edits: Edits) -> Result<Times, Box<dyn Error>> {
        fs::write(self.folder.join("src/main.rs"), self.source(edits)?)?;
        let (start, cpu_before) = (Instant::now(), children_cpu());
        self.cargo("build")?;
        let cpu = children_cpu().zip(cpu_before).map(|(after, before)| after - before);
        Ok(Times { wall: start.elapsed().as_secs_f64(), cpu })
    }

    /// Runs the program, which checks a round trip of each struct.
    pub fn verify(&self) -> Result<(), Box<dyn Error>> {
        self.cargo("run")
    }

    fn cargo(&self, command: &str) -> Result<(), Box<dyn Error>> {
        let output = Command::new(env!("CARGO"))
            .arg(command)
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", "target")
            .env("CARGO_INCREMENTAL", "1")
            .output()?;
        if output.status.success() {
            return Ok(());
        }
        let log = String::from_utf8_lossy(&output.stderr);
        Err(format!("`cargo {command}` failed in {}:\n{log}", self.folder.display()).into())
    }

    fn source(&self, edits: Edits) -> Result<String, std::fmt::Error> {
        let (derives, encode, decode) = match self.library {
            Library::Pack => ("pack_core::Pack", "pack_core::encode", "pack_core::decode"),
            Library::Postcard => (
                "serde::Serialize, serde::Deserialize",
                "postcard::to_allocvec",
                "postcard::from_bytes",
            ),
        };
        let (mut source, mut main) = (String::new(), String::new());
        for number in 0..STRUCTS {
            writeln!(source, "#[derive(Default, {derives})]\nstruct S{number} {{")?;
            let edits = if number == STRUCTS / 2 { edits.to_struct } else { 0 };
            for (attribute, field) in fields(number, edits) {
                let attribute = if self.library == Library::Pack { &attribute } else { "" };
                writeln!(source, "    {attribute} {field},")?;
            }
            writeln!(source, "}}")?;
            let value = format!("S{number} {{ id: {number}, ..Default::default() }}");
            writeln!(main, "    let bytes = {encode}(&{value}).unwrap();")?;
            writeln!(main, "    assert_eq!({decode}::<S{number}>(&bytes).unwrap().id, {number});")?;
        }
        writeln!(source, "fn main() {{\n{main}    println!(\"edit {}\");\n}}", edits.to_main)?;
        Ok(source)
    }
}

/// A game's usual mix. The numbers vary, so that no two structs are alike.
fn fields(number: usize, edits: usize) -> [(String, String); 8] {
    let (bits, reach) = (8 + number % 8, 500 + number);
    let score = ["u32", "u64"][edits % 2];
    [
        (format!("#[pack(bits = {bits})]"), "id: u16".into()),
        ("#[pack(range = 0..=3)]".into(), "team: u8".into()),
        (String::new(), "alive: bool".into()),
        (String::new(), format!("score: {score}")),
        (format!("#[quant(bits = {bits}, min = 0, max = 360, wrap)]"), "heading: f32".into()),
        (format!("#[quant(bits = 8, min = 0, max = {reach})]"), "health: f32".into()),
        (format!("#[quant(bits = 16, min = -{reach}, max = {reach})]"), "aim: [f32; 3]".into()),
        ("#[delta(scale = 0.1)]".into(), "position: [f32; 3]".into()),
    ]
}

/// The user and system time of the finished child processes, which Linux counts in hundredths.
fn children_cpu() -> Option<f64> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let ticks = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
    ticks.map(|ticks| Some(ticks.parse::<f64>().ok()? / 100.0)).sum()
}
