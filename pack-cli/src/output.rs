//! Where results, warnings and progress go.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pack_cli::text::printable;
use pack_stream::AtomicFile;

/// Runs `write` on the file at `path`, or on standard output for `None` or `-`. An existing file
/// is replaced only once `write` has succeeded.
pub fn write_to(
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let buffered = |sink: &mut dyn Write| {
        let mut sink = BufWriter::new(sink);
        write(&mut sink)?;
        Ok(sink.flush()?)
    };
    let Some(path) = path.filter(|path| !is_standard(path)) else {
        return buffered(&mut io::stdout().lock());
    };
    let cannot_write = || format!("cannot write {}", path.display());
    if is_device(path) {
        return buffered(&mut fs::File::create(path).with_context(cannot_write)?);
    }
    let mut draft = AtomicFile::create(path).with_context(cannot_write)?;
    buffered(&mut draft)?;
    draft.commit().with_context(cannot_write)
}

/// A pipe or a device must be written to, not replaced. Windows has no metadata for its `NUL`.
fn is_device(path: &Path) -> bool {
    fs::metadata(path).map_or_else(
        |error| error.kind() != io::ErrorKind::NotFound,
        |metadata| !metadata.is_file(),
    )
}

/// Refuses, before any long work, an output that can't be written or would replace the input.
pub fn check_output(output: Option<&Path>, input: Option<&Path>) -> Result<()> {
    let Some(output) = output.filter(|path| !is_standard(path)) else { return Ok(()) };
    let real = |path: &Path| fs::canonicalize(path).ok();
    let fault = if real(output).is_some() && real(output) == input.and_then(real) {
        "it is the input"
    } else if output.is_dir() {
        "it is a folder"
    } else if is_device(output) {
        return Ok(());
    } else {
        return match AtomicFile::create(output) {
            Ok(_) => Ok(()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                bail!("cannot write {}: its folder does not exist", output.display())
            }
            Err(error) => bail!("cannot write {}: {error}", output.display()),
        };
    };
    bail!("cannot write {}: {fault}", output.display())
}

/// The same for an HTML report.
pub fn check_report(report: Option<&Path>, input: Option<&Path>) -> Result<()> {
    ensure!(
        !report.is_some_and(is_standard),
        "--report needs a file, since the results go to standard output"
    );
    check_output(report, input)
}

/// An input's name without its folders, since a report gets passed around.
pub fn short_name(path: &Path) -> String {
    input_name(path.file_name().map_or(path, Path::new))
}

/// Whether a path stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// An input's name for messages and titles.
pub fn input_name(path: &Path) -> String {
    if is_standard(path) { "standard input".into() } else { path.display().to_string() }
}

/// Prints a line to standard error. If that is closed, there is no one left to tell.
pub fn tell(kind: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(message));
}

/// A bar on standard error, if that is a terminal. It clears itself when dropped.
pub fn progress(label: &'static str, length: Option<u64>) -> ProgressBar {
    let (bar, template) = match length {
        Some(length) => (ProgressBar::new(length), "{msg} [{bar:40}] {percent}%, {eta} left"),
        None => (ProgressBar::no_length(), "{msg} {spinner} {bytes}"),
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    bar.with_style(style.progress_chars("=> "))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear)
}

/// A spinner, as [`progress`], for work that can't say how far it has come.
pub fn waiting(label: &'static str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(label);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner.with_finish(ProgressFinish::AndClear)
}
