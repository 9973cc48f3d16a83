//! Finds where the rows are, and numbers and filters them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use repobench_model::{block_on, hub};
use repobench_syntax::Language;
use repobench_syntax::sources::project_files;

use super::file::{RowFile, Stream};
use super::options::DataOptions;
use crate::mine::options::MineOptions;
use crate::mine::repository::{Repository, mined_language};
use crate::row::{Row, Setting};

const HUB_SCHEME: &str = "hf://";
const STANDARD_INPUT: &str = "-";

enum Origin {
    Files(Vec<RowFile>),
    Repository,
}

/// Gives each row its number among those of its language and setting.
#[derive(Default)]
struct Numbering {
    counts: BTreeMap<(Language, Setting), usize>,
}

impl Numbering {
    fn next_id(&mut self, row: &Row) -> String {
        let count = self.counts.entry((row.language, row.setting)).or_default();
        let id = format!("{}/{}/{count}", row.language, row.setting);
        *count += 1;
        id
    }
}

impl DataOptions {
    /// Each row with its id, which does not depend on the filters.
    pub fn rows(&self) -> Result<Stream<(String, Row)>> {
        let all = match self.origin()? {
            Origin::Files(files) => self.read_all(files)?,
            Origin::Repository => self.mine()?,
        };
        let options = self.clone();
        let mut numbering = Numbering::default();
        let wanted = all.filter_map(move |row| options.admit(row, &mut numbering).transpose());
        Ok(Box::new(wanted))
    }

    fn admit(&self, row: Result<Row>, numbering: &mut Numbering) -> Result<Option<(String, Row)>> {
        let row = row?;
        let id = numbering.next_id(&row);
        let is_wanted = self
            .wants_row(&row)
            .with_context(|| format!("{}, row {id}", self.data))?;
        Ok(is_wanted.then_some((id, row)))
    }

    fn origin(&self) -> Result<Origin> {
        if let Some(dataset) = self.data.strip_prefix(HUB_SCHEME) {
            let fetched = block_on(hub::dataset_files(dataset, |name| self.wants_file(name)))?;
            let files = fetched
                .into_iter()
                .map(|(name, path)| RowFile { name, path });
            return Ok(Origin::Files(files.collect()));
        }
        let path = PathBuf::from(&self.data);
        if path.is_dir() {
            return self.origin_in(&path);
        }
        ensure!(
            self.data == STANDARD_INPUT || path.exists(),
            "there is no file or folder {}",
            self.data
        );
        let name = self.data.clone();
        Ok(Origin::Files(vec![RowFile { name, path }]))
    }

    fn origin_in(&self, folder: &Path) -> Result<Origin> {
        let mut files = Vec::new();
        let mut has_source = false;
        for path in project_files(folder) {
            let path = path?;
            let below = path.strip_prefix(folder).unwrap_or(&path);
            has_source |= mined_language(&below.to_string_lossy()).is_some();
            if self.wants_file(&below.to_string_lossy()) {
                let name = path.display().to_string();
                files.push(RowFile { name, path });
            }
        }
        // A data set may come with a loading script, and a repository with fixtures.
        if has_source
            && !files
                .first()
                .is_some_and(|file| self.starts_with_a_row(file))
        {
            return Ok(Origin::Repository);
        }
        Ok(Origin::Files(files))
    }

    fn starts_with_a_row(&self, file: &RowFile) -> bool {
        file.read(self)
            .is_ok_and(|mut rows| matches!(rows.next(), Some(Ok(_))))
    }

    fn mine(&self) -> Result<Stream<Row>> {
        let options = MineOptions {
            since: self.since,
            dated: self.until.is_some(),
            languages: Vec::from_iter(self.language),
            ..MineOptions::default()
        };
        let repository = Repository::read(Path::new(&self.data), &options)?;
        Ok(Box::new(repository.into_rows()))
    }

    fn read_all(&self, files: Vec<RowFile>) -> Result<Stream<Row>> {
        ensure!(
            !files.is_empty(),
            "{} holds no rows (.parquet, .jsonl, .gz, .pkl) that fit the filters, \
             and no Python, Java, TypeScript, Go or Rust files to mine",
            self.data
        );
        let options = self.clone();
        let rows = files
            .into_iter()
            .flat_map(move |file| options.rows_or_error(&file));
        Ok(Box::new(rows))
    }

    fn rows_or_error(&self, file: &RowFile) -> Stream<Row> {
        file.read(self)
            .with_context(|| format!("cannot read {}", file.name))
            .unwrap_or_else(|error| Box::new(std::iter::once(Err(error))))
    }
}
