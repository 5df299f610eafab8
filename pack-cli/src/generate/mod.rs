//! `packtool generate`: a schema's types in another language, with the code that hands their values
//! to `pack-ffi`. No codec appears in it.

mod csharp;
mod model;
mod names;
mod shapes;
mod typescript;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use pack_core::TypeSchema;

use self::model::Model;
use crate::output::{input_name, write_to};
use crate::stored::{Source, Stored};

/// Generate TypeScript or C# types from .schema files
#[derive(clap::Args)]
pub struct Options {
    /// The types that the client encodes, receives or sends
    #[arg(value_name = "TYPE.schema", required = true)]
    schemas: Vec<PathBuf>,

    /// The language
    #[arg(long)]
    lang: Language,

    /// The folder, which gets index.ts or NAMESPACE.g.cs
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,

    /// The namespace, for C#
    #[arg(long, value_name = "NAME", default_value = "Game", value_parser = csharp::namespace)]
    namespace: String,

    /// Write nothing, and fail if the folder lacks just what would be written
    #[arg(long)]
    check: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    #[value(name = "ts", alias = "typescript")]
    TypeScript,
    #[value(name = "csharp", alias = "cs")]
    CSharp,
}

const NOTICE: &str = "Written by `packtool generate`. Change the Rust types, and run it again.";

pub fn run(options: &Options) -> Result<()> {
    let files = options.schemas.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?;
    let (name, text) = match options.lang {
        Language::TypeScript => {
            ("index.ts".into(), typescript::write(&Model::new(files, typescript::RESERVED_TYPES)?)?)
        }
        Language::CSharp => {
            let model = Model::new(files, csharp::RESERVED)?;
            (format!("{}.g.cs", options.namespace), csharp::write(&model, &options.namespace)?)
        }
    };
    let path = options.output.join(name);
    let old = fs::read_to_string(&path);
    // Git may have changed the ends of its lines.
    if old.as_ref().is_ok_and(|old| old.lines().eq(text.lines())) {
        return Ok(());
    }
    ensure!(!options.check, "{} is stale; run this again without --check", path.display());
    let is_ours = old.map_or(!path.is_file(), |old| old.is_empty() || old.contains(NOTICE));
    ensure!(
        is_ours,
        "{} was not generated, so it is left as it is; choose another folder",
        path.display()
    );
    fs::create_dir_all(&options.output)
        .with_context(|| format!("cannot make {}", options.output.display()))?;
    write_to(Some(&path), |file| Ok(file.write_all(text.as_bytes())?))
}

/// Returns the file's name without its ending, too.
fn read(path: &Path) -> Result<(String, TypeSchema)> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Source::default().of(path).with(|stored| match stored {
        Stored::Schema(schema) if schema.is_complete() => Ok((stem, *schema)),
        _ => bail!("{} lacks the names and defaults of its types; give a file of `TypeSchema::of::<T>().to_bytes()`", input_name(path)),
    })
}

fn hexadecimal(schema: &TypeSchema) -> String {
    schema.to_bytes().iter().map(|byte| format!("{byte:02x}")).collect()
}
