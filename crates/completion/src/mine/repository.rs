//! Reads a repository's files, and mines them in batches.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use rayon::iter::Either;
use rayon::prelude::*;
use repobench_common::Dice;
use repobench_model::TokenCounter;
use repobench_syntax::{Language, sources};

use super::filters::Filters;
use super::hideable::Hideable;
use super::history::History;
use super::indexes::Indexes;
use super::options::MineOptions;
use super::rows::{Project, RowBuilder};
use super::source::Source;
use super::{go, java, python, rust, typescript};
use crate::row::{LANGUAGES, Row, Setting};

const FILES_IN_BATCH: usize = 128;
/// With more rows than this from each file, a batch would be large, so it has one file a thread.
const MOST_PER_FILE_IN_FULL_BATCH: usize = 10;

pub struct Repository {
    miner: Miner,
    /// Files that are too large, not UTF-8, or do not parse.
    pub skipped: Vec<String>,
}

/// A row, by its file and its hidden line.
type RowKey = (usize, usize);

impl Repository {
    pub fn read(root: &Path, options: &MineOptions) -> Result<Self> {
        if let Some(other) = options
            .languages
            .iter()
            .find(|one| !LANGUAGES.contains(one))
        {
            bail!("{other} cannot be mined. Python, Java, TypeScript, Go and Rust can");
        }
        let languages = if options.languages.is_empty() {
            &LANGUAGES[..]
        } else {
            &options.languages
        };
        let filters = Filters::of(options)?;
        let (root, name, files) = sources::list_by(root, languages, mined_language)?;
        let history = options
            .needs_history()
            .then(|| History::of(&root, options.earliest()))
            .transpose()?;
        let (sources, mut skipped): (Vec<Source>, Vec<String>) = files
            .into_par_iter()
            .partition_map(|(path, language)| read_or_skip(&root, path, language));
        let indexes = Indexes::of(&root, &name, &sources, &skipped);
        skipped.extend(indexes.unreadable_manifests());
        let project = Project {
            name,
            origins: vec![OnceLock::new(); sources.len()],
            sources,
            options: options.clone(),
            filters,
            history,
            tokens: TokenCounter::default(),
        };
        Ok(Self {
            miner: Miner {
                project,
                indexes,
                over_cap: BTreeSet::new(),
            },
            skipped,
        })
    }

    pub fn files(&self) -> usize {
        self.miner.project.sources.len()
    }

    pub fn into_rows(self) -> impl Iterator<Item = Result<Row>> {
        let files = self.files();
        let mut miner = self.miner;
        miner.over_cap = miner.rows_over_cap();
        let batch_size = if miner.project.options.per_file > MOST_PER_FILE_IN_FULL_BATCH {
            rayon::current_num_threads()
        } else {
            FILES_IN_BATCH
        };
        (0..files)
            .step_by(batch_size)
            .flat_map(move |first| miner.mine_batch(first..files.min(first + batch_size)))
            .flat_map(rows_or_error)
    }
}

pub fn mined_language(path: &str) -> Option<Language> {
    Language::of_mined_path(path).filter(|language| match language {
        Language::Go => !go::packages::is_ignored(path),
        Language::TypeScript => !typescript::modules::is_ignored(path),
        other => LANGUAGES.contains(other),
    })
}

/// The file's source, or its path if it is unfit to use.
fn read_or_skip(root: &Path, path: String, language: Language) -> Either<Source, String> {
    let Some((text, tree)) = sources::read_any_dialect(&root.join(&path), language) else {
        return Either::Right(path);
    };
    let read = match language {
        Language::Python => python::reader::read,
        Language::Java => java::reader::read,
        Language::TypeScript => typescript::reader::read,
        Language::Go => go::reader::read,
        Language::Rust => rust::reader::read,
        _ => return Either::Right(path),
    };
    Either::Left(read(path, text, &tree))
}

struct Miner {
    project: Project,
    indexes: Indexes,
    /// The rows that the cap on each commit leaves out.
    over_cap: BTreeSet<RowKey>,
}

impl Miner {
    fn mine_batch(&self, files: Range<usize>) -> Vec<Result<Vec<Row>>> {
        files
            .into_par_iter()
            .map(|file| self.mine_file(file))
            .collect()
    }

    fn mine_file(&self, file: usize) -> Result<Vec<Row>> {
        self.for_drawn_lines(file, |builder, setting, hidden| {
            builder.row(setting, hidden)
        })
    }

    fn for_drawn_lines<T>(
        &self,
        file: usize,
        make: impl Fn(&RowBuilder, Setting, Hideable) -> T,
    ) -> Result<Vec<T>> {
        let sources = &self.project.sources;
        if !self.project.filters.admits_file(&sources[file].path) {
            return Ok(Vec::new());
        }
        let usage = self.indexes.usage(sources, file);
        let Some(builder) = self.project.builder(file, &usage)? else {
            return Ok(Vec::new());
        };
        let drawn = builder.draw(&usage).into_iter();
        Ok(drawn
            .filter(|(_, hidden)| !self.over_cap.contains(&(file, hidden.line)))
            .map(|(setting, hidden)| make(&builder, setting, hidden))
            .collect())
    }

    /// Draws among all of a commit's rows, so that no folder is favoured. A file that fails here
    /// fails again when its rows are due.
    fn rows_over_cap(&self) -> BTreeSet<RowKey> {
        let options = &self.project.options;
        let Some(cap) = options.per_commit else {
            return BTreeSet::new();
        };
        let commits_of = |file| {
            let commits = self.for_drawn_lines(file, |builder, _, hidden| {
                (builder.commit(hidden.line), (file, hidden.line))
            });
            commits.unwrap_or_default()
        };
        let files = (0..self.project.sources.len()).into_par_iter();
        let mut by_commit: BTreeMap<String, Vec<RowKey>> = BTreeMap::new();
        for (commit, key) in files.flat_map_iter(commits_of).collect::<Vec<_>>() {
            by_commit.entry(commit).or_default().push(key);
        }
        let undrawn = |(commit, keys): (String, Vec<RowKey>)| {
            let mut dice = Dice::keyed(&format!("commit {} {commit}", options.seed));
            dice.shuffled(keys).into_iter().skip(cap)
        };
        by_commit.into_iter().flat_map(undrawn).collect()
    }
}

fn rows_or_error(rows: Result<Vec<Row>>) -> Vec<Result<Row>> {
    match rows {
        Ok(rows) => rows.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    }
}
