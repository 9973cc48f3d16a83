//! `repobench mine`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use repobench_completion::mine::{MineOptions, Repository, Skip};
use repobench_completion::{LANGUAGES, ParquetRows, Row};
use repobench_syntax::Language;

use super::output::{Status, tell, wrong_usage};

const EXAMPLE: &str = "\
Example:
  repobench mine path/to/repo --since 2026-06-01 --per-file 5 --sensible --out rows.parquet";

const SENSIBLE_PER_COMMIT: usize = 10;
const BUFFER_BYTES: usize = 1 << 16;
const MAX_SKIPPED_NAMES: usize = 5;

#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Mine {
    #[arg(required = true, value_name = "REPO")]
    repositories: Vec<PathBuf>,
    /// A .parquet or .jsonl file, which is replaced if it exists [default: JSON Lines on stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The most rows of each setting from one file
    #[arg(long, value_name = "N|all", default_value = "1", value_parser = count_or_all)]
    per_file: usize,
    /// Only lines written on or after this day, by git history, as YYYY-MM-DD
    #[arg(long, value_name = "DATE")]
    since: Option<jiff::civil::Date>,
    /// Record each row's date and commit, as --since does
    #[arg(long)]
    history: bool,
    /// Only these languages: python, java, typescript, go, rust [default: all]
    #[arg(long, value_delimiter = ',', value_name = "L,..", value_parser = language)]
    language: Vec<Language>,
    /// Hide lines only of files that match a pattern, written as in .gitignore
    #[arg(long, value_name = "PATTERN")]
    include: Vec<String>,
    /// Hide no line of files that match a pattern. They still give snippets
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Hide no lines of these kinds
    #[arg(
        long,
        value_delimiter = ',',
        value_name = "KIND,..",
        ignore_case = true
    )]
    skip: Vec<Skip>,
    /// The most rows whose lines one commit wrote
    #[arg(long, value_name = "N|all", value_parser = count_or_all)]
    per_commit: Option<usize>,
    /// Skip every kind and, with --since or --history, take at most 10 rows from a commit
    #[arg(long)]
    sensible: bool,
    /// Decides which lines are drawn and how candidates are shuffled
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn language(name: &str) -> Result<Language, &'static str> {
    let language = name
        .trim()
        .parse()
        .ok()
        .filter(|language| LANGUAGES.contains(language));
    language.ok_or("expected python, java, typescript, go or rust")
}

fn count_or_all(text: &str) -> Result<usize, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        return Ok(usize::MAX);
    }
    text.parse()
        .ok()
        .filter(|&count| count > 0)
        .ok_or("expected a number from 1, or `all`")
}

enum FileKind {
    Parquet,
    JsonLines,
}

impl FileKind {
    fn of(path: &Path) -> Option<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        match extension.to_lowercase().as_str() {
            "parquet" => Some(Self::Parquet),
            "jsonl" | "ndjson" | "json" => Some(Self::JsonLines),
            "" if !path.exists() => Some(Self::JsonLines),
            _ => None,
        }
    }
}

impl Mine {
    pub fn execute(self) -> Result<Status> {
        match &self.out {
            Some(out) if out != Path::new("-") => self.write_file(out)?,
            _ => self.write_lines(std::io::stdout().lock())?,
        }
        Ok(Status::Done)
    }

    /// An earlier file is replaced only by a whole new one.
    fn write_file(&self, out: &Path) -> Result<()> {
        let Some(kind) = FileKind::of(out) else {
            wrong_usage("--out takes a .parquet or .jsonl file");
        };
        let draft = tempfile::Builder::new()
            .make_in(folder_of(out), |path| File::create_new(path))
            .with_context(|| format!("cannot write {}", out.display()))?;
        match kind {
            FileKind::Parquet => self.write_parquet(draft.as_file().try_clone()?)?,
            FileKind::JsonLines => self.write_lines(draft.as_file())?,
        }
        draft
            .persist(out)
            .with_context(|| format!("cannot write {}", out.display()))?;
        Ok(())
    }

    fn write_parquet(&self, out: File) -> Result<()> {
        let mut writer = ParquetRows::new(out)?;
        self.mine(|row| writer.push(row))?;
        writer.finish()
    }

    fn write_lines(&self, out: impl Write) -> Result<()> {
        let mut out = BufWriter::with_capacity(BUFFER_BYTES, out);
        self.mine(|row| Ok(row.write(&mut out)?))?;
        Ok(out.flush()?)
    }

    fn options(&self) -> MineOptions {
        let mut options = MineOptions::default();
        options.per_file = self.per_file;
        options.since = self.since;
        options.seed = self.seed;
        options.dated = self.history;
        options.languages = self.language.clone();
        options.include = self.include.clone();
        options.exclude = self.exclude.clone();
        options.skip = self.skip.clone();
        options.per_commit = self.per_commit;
        if self.sensible {
            options.skip = Skip::value_variants().to_vec();
            let has_history = self.history || self.since.is_some();
            options.per_commit = self
                .per_commit
                .or(has_history.then_some(SENSIBLE_PER_COMMIT));
        }
        options
    }

    fn mine(&self, mut write: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let options = self.options();
        let has_filters =
            !(options.skip.is_empty() && self.include.is_empty() && self.exclude.is_empty());
        let which = if has_filters {
            "that the filters keep "
        } else {
            ""
        };
        let mut total = 0;
        for path in &self.repositories {
            total += mine_repository(path, &options, &mut write)?;
        }
        ensure!(
            total > 0 || self.since.is_some(),
            "no rows: no file {which}uses a definition from another file of its repository"
        );
        Ok(())
    }
}

fn folder_of(file: &Path) -> &Path {
    match file.parent() {
        Some(folder) if folder != Path::new("") => folder,
        _ => Path::new("."),
    }
}

/// Returns the number of rows.
fn mine_repository(
    path: &Path,
    options: &MineOptions,
    write: &mut impl FnMut(&Row) -> Result<()>,
) -> Result<usize> {
    let repository = Repository::read(path, options)?;
    let files = repository.files();
    let skipped = describe_skipped(&repository.skipped);
    let mut rows = 0;
    for row in repository.into_rows() {
        write(&row?)?;
        rows += 1;
    }
    tell(&format!(
        "{}: {rows} rows from {files} files; {skipped}",
        path.display()
    ));
    Ok(rows)
}

fn describe_skipped(names: &[String]) -> String {
    let count = names.len();
    if count == 0 {
        return "0 skipped".to_owned();
    }
    let first = names[..count.min(MAX_SKIPPED_NAMES)].join(", ");
    format!("{count} skipped (over 2 MiB, not UTF-8, or not parsable): {first}")
}
