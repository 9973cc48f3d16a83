//! Reads a repository's files, and mines them in batches.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use rayon::iter::Either;
use rayon::prelude::*;
use repobench_syntax::{Language, sources};

use super::java::types::Types;
use super::options::MineOptions;
use super::python::modules::Modules;
use super::rows::Project;
use super::source::{Names, Source};
use super::{history, java, python};
use crate::row::{LANGUAGES, Row};

const FILES_IN_BATCH: usize = 128;
/// With more rows than this from each file, a batch would be large, so it has one file a thread.
const MOST_PER_FILE_IN_FULL_BATCH: usize = 10;

pub struct Repository {
    project: Project,
    /// Files that are too large, not UTF-8, or do not parse.
    pub skipped: Vec<String>,
}

impl Repository {
    pub fn read(root: &Path, options: &MineOptions) -> Result<Self> {
        let (root, name, files) = sources::list(root, &LANGUAGES)?;
        if options.needs_history() {
            history::check(&root)?;
        }
        let (sources, skipped) = files
            .into_par_iter()
            .partition_map(|(path, language)| read_or_skip(&root, path, language));
        let project = Project {
            root,
            name,
            sources,
            options: options.clone(),
        };
        Ok(Self { project, skipped })
    }

    pub fn files(&self) -> usize {
        self.project.sources.len()
    }

    pub fn into_rows(self) -> impl Iterator<Item = Result<Row>> {
        let files = self.files();
        let project = self.project;
        let batch_size = if project.options.per_file > MOST_PER_FILE_IN_FULL_BATCH {
            rayon::current_num_threads()
        } else {
            FILES_IN_BATCH
        };
        let miner = Miner {
            modules: Modules::of(&project.sources, &project.name),
            types: Types::of(&project.sources),
            project,
        };
        (0..files)
            .step_by(batch_size)
            .flat_map(move |first| miner.mine_batch(first..files.min(first + batch_size)))
            .flat_map(rows_or_error)
    }
}

/// The file's source, or its path if it is unfit to use.
fn read_or_skip(root: &Path, path: String, language: Language) -> Either<Source, String> {
    let Some((text, tree)) = sources::read(&root.join(&path), language) else {
        return Either::Right(path);
    };
    if language == Language::Python {
        Either::Left(python::reader::read(path, text, &tree))
    } else {
        Either::Left(java::reader::read(path, text, &tree))
    }
}

/// A project, with the indexes that resolve its names.
struct Miner {
    project: Project,
    modules: Modules,
    types: Types,
}

impl Miner {
    fn mine_batch(&self, files: Range<usize>) -> Vec<Result<Vec<Row>>> {
        files
            .into_par_iter()
            .map(|file| self.mine_file(file))
            .collect()
    }

    fn mine_file(&self, file: usize) -> Result<Vec<Row>> {
        let sources = &self.project.sources;
        let usage = match &sources[file].names {
            Names::Python(names) => python::resolver::usage(&self.modules, sources, file, names),
            Names::Java(names) => java::resolver::usage(&self.types, sources, file, names),
        };
        self.project.rows_of(file, &usage)
    }
}

fn rows_or_error(rows: Result<Vec<Row>>) -> Vec<Result<Row>> {
    match rows {
        Ok(rows) => rows.into_iter().map(Ok).collect(),
        Err(error) => vec![Err(error)],
    }
}
