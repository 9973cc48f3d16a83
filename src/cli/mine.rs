use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use repobench_common::jsonl;
use repobench_completion::mine::{MineOptions, Repository};
use repobench_completion::{ParquetRows, Row};

use super::{Done, tell, wrong_usage};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  repobench mine path/to/repo --since 2026-06-01 --per-file 5 --out rows.parquet"
)]
pub struct Mine {
    #[arg(required = true, value_name = "REPO")]
    repositories: Vec<PathBuf>,
    /// A .parquet or .jsonl file, which is replaced if it exists [default: JSON Lines on stdout]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The most rows of each setting from one file
    #[arg(long, value_name = "N|all", default_value = "1", value_parser = per_file)]
    per_file: usize,
    /// Only lines written on or after this day, by git history, as YYYY-MM-DD
    #[arg(long, value_name = "DATE")]
    since: Option<jiff::civil::Date>,
    /// Decides which lines are drawn and how candidates are shuffled
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn per_file(text: &str) -> Result<usize, &'static str> {
    if text.eq_ignore_ascii_case("all") {
        Ok(usize::MAX)
    } else {
        text.parse()
            .ok()
            .filter(|&count| count > 0)
            .ok_or("expected a number from 1, or `all`")
    }
}

impl Mine {
    pub fn execute(self) -> Result<Done> {
        let Some(out) = self.out.as_deref().filter(|out| *out != Path::new("-")) else {
            return self.write_lines(std::io::stdout().lock()).map(|()| true);
        };
        let extension = out
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        if !["parquet", "jsonl", "ndjson", "json"].contains(&extension.as_str())
            && (!extension.is_empty() || out.exists())
        {
            wrong_usage("--out takes a .parquet or .jsonl file");
        }
        // An earlier file is replaced only by a whole new one.
        let folder = out
            .parent()
            .filter(|folder| *folder != Path::new(""))
            .unwrap_or(Path::new("."));
        let draft = tempfile::Builder::new()
            .make_in(folder, |path| std::fs::File::create_new(path))
            .with_context(|| format!("cannot write {}", out.display()))?;
        if extension == "parquet" {
            let mut writer = ParquetRows::new(draft.as_file().try_clone()?)?;
            self.mine(|row| writer.push(row))?;
            writer.finish()?;
        } else {
            self.write_lines(draft.as_file())?;
        }
        draft
            .persist(out)
            .with_context(|| format!("cannot write {}", out.display()))?;
        Ok(true)
    }

    fn write_lines(&self, out: impl Write) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        self.mine(|row| Ok(jsonl::write(&mut out, row)?))?;
        Ok(out.flush()?)
    }

    fn mine(&self, mut write: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let mut options = MineOptions::default();
        options.per_file = self.per_file;
        options.since = self.since;
        options.seed = self.seed;
        let mut total = 0;
        for path in &self.repositories {
            let repository = Repository::read(path, &options)?;
            let (files, skipped, mut rows) = (repository.files(), repository.skipped.clone(), 0);
            repository
                .into_rows()
                .inspect(|_| rows += 1)
                .try_for_each(|row| write(&row?))?;
            let names = if skipped.is_empty() {
                String::new()
            } else {
                format!(
                    " (over 2 MiB, not UTF-8, or not parsable): {}",
                    skipped[..skipped.len().min(5)].join(", ")
                )
            };
            tell(&format!(
                "{}: {rows} rows from {files} files; {} skipped{names}",
                path.display(),
                skipped.len()
            ));
            total += rows;
        }
        ensure!(
            total > 0 || self.since.is_some(),
            "no rows: no file uses a definition from another file of its repository"
        );
        Ok(())
    }
}
