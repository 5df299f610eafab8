//! Writes and builds one of the two programs.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Library {
    Pack,
    Postcard,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    /// Incremental.
    Debug,
    /// Not incremental.
    Release,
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
    pub library: Library,
    profile: Profile,
    folder: PathBuf,
}

impl Project {
    /// Starts afresh, with the dependencies downloaded but not built.
    pub fn create(library: Library, profile: Profile) -> Result<Self, Box<dyn Error>> {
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
        let project = Self { library, profile, folder };
        project.cargo(&["fetch"])?;
        Ok(project)
    }

    pub fn build(&self, source: &str) -> Result<Times, Box<dyn Error>> {
        fs::write(self.folder.join("src/main.rs"), source)?;
        let (start, cpu_before) = (Instant::now(), children_cpu());
        self.compile("build")?;
        let cpu = children_cpu().zip(cpu_before).map(|(after, before)| after - before);
        Ok(Times { wall: start.elapsed().as_secs_f64(), cpu })
    }

    /// Runs the program, which checks a round trip of each struct.
    pub fn verify(&self) -> Result<(), Box<dyn Error>> {
        self.compile("run")
    }

    fn compile(&self, command: &str) -> Result<(), Box<dyn Error>> {
        let profile = if self.profile == Profile::Debug { "dev" } else { "release" };
        self.cargo(&[command, "--profile", profile])
    }

    fn cargo(&self, arguments: &[&str]) -> Result<(), Box<dyn Error>> {
        let output = Command::new(env!("CARGO"))
            .args(arguments)
            .current_dir(&self.folder)
            .env("CARGO_TARGET_DIR", "target")
            .env("CARGO_INCREMENTAL", if self.profile == Profile::Debug { "1" } else { "0" })
            .output()?;
        if output.status.success() {
            return Ok(());
        }
        let command = arguments.join(" ");
        let log = String::from_utf8_lossy(&output.stderr);
        Err(format!("`cargo {command}` failed in {}:\n{log}", self.folder.display()).into())
    }
}

/// The user and system time of the finished child processes, which Linux counts in hundredths.
fn children_cpu() -> Option<f64> {
    let stat = fs::read_to_string("/proc/self/stat").ok()?;
    let ticks = stat.rsplit_once(')')?.1.split_whitespace().skip(13).take(2);
    ticks.map(|ticks| Some(ticks.parse::<f64>().ok()? / 100.0)).sum()
}
