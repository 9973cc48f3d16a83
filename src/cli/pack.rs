//! `repobench pack`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use repobench_model::tokens::estimate;
use repobench_patch::Format;
use repobench_report::counted;

use super::choices::one_of;
use super::output::{Status, print, tell};
use super::root::open_root;
use crate::pack::pack;

const EXAMPLE: &str = "\
Example:
  repobench pack src README.md --format search-replace > prompt.md";

const MAX_SKIPPED_NAMES: usize = 10;

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Pack {
    /// Files and folders. In a folder, what .gitignore excludes is left out
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Leave out what matches, as a line of .gitignore would. Give it once for each pattern
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// The format that the model is to answer in
    #[arg(long, default_value_t = Format::Xml, value_parser = one_of::<Format>())]
    format: Format,
    /// The folder that the prompt's paths start from [default: this one, or the nearest that holds
    /// all paths]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
}

impl Pack {
    pub fn execute(self) -> Result<Status> {
        let paths = self
            .paths
            .iter()
            .map(|path| real_path(path))
            .collect::<Result<Vec<_>>>()?;
        let here = real_path(Path::new("."))?;
        let root = match &self.root {
            Some(folder) => open_root(folder)?,
            None => open_root(default_root(&here, &paths))?,
        };
        let packed = pack(&root, &paths, &self.exclude, self.format)?;
        print(&packed.prompt)?;
        tell_skipped(&packed.skipped, "binary, not UTF-8 or too large");
        tell_skipped(&packed.withheld, "likely to hold keys, unless named");
        tell(&format!(
            "{} under {}, {} tokens (GPT-4's tokenizer)",
            counted(packed.files.len(), "file"),
            root.folder().display(),
            estimate(&packed.prompt)
        ));
        Ok(Status::Done)
    }
}

fn real_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize()
        .with_context(|| format!("there is no file or folder {}", path.display()))
}

fn default_root<'a>(here: &'a Path, paths: &'a [PathBuf]) -> &'a Path {
    let mut candidates = std::iter::once(here).chain(paths[0].ancestors());
    candidates
        .find(|folder| holds_all(folder, paths))
        .unwrap_or(here)
}

fn holds_all(folder: &Path, paths: &[PathBuf]) -> bool {
    folder.is_dir() && paths.iter().all(|path| path.starts_with(folder))
}

fn tell_skipped(names: &[String], why: &str) {
    if names.is_empty() {
        return;
    }
    let files = counted(names.len(), "file");
    let first = names[..names.len().min(MAX_SKIPPED_NAMES)].join(", ");
    tell(&format!("skipped {files} ({why}): {first}"));
}
