//! Runs the built `packtool`.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

pub fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_packtool"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub struct Run {
    pub succeeded: bool,
    pub out: String,
    pub err: String,
}

/// Runs the tool with `input` on its standard input.
pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut child = command(arguments).spawn().unwrap();
    // The tool may refuse its arguments, and exit, before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
    let (out, err) = (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
    assert!(!err.contains("panicked"), "{err}");
    Run { succeeded: status.success(), out, err }
}

impl Run {
    #[track_caller]
    pub fn text(&self) -> &str {
        assert!(self.succeeded, "{}", self.err);
        &self.out
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(self.text()).unwrap()
    }

    #[track_caller]
    pub fn assert_fails_with(&self, message: &str) {
        assert!(!self.succeeded && self.err.contains(message), "{}", self.err);
    }
}

/// Runs the tool with no one reading its output.
#[track_caller]
pub fn assert_quiet_on_a_closed_pipe(arguments: &[&str]) {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(arguments).stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
}

/// Runs a subcommand on `file`, which it gets as standard input.
pub fn run_on(subcommand: &str, options: &str, file: impl AsRef<[u8]>) -> Run {
    run(&[subcommand, "-"].into_iter().chain(options.split_whitespace()).collect::<Vec<_>>(), file)
}
