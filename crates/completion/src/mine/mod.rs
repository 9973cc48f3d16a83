//! Mines RepoBench rows from a Python or Java repository.

mod history;
mod java;
mod python;
mod python_modules;
mod rows;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::Result;
use jiff::civil::Date;
use rayon::prelude::*;
use repobench_syntax::{Language, sources};
use tree_sitter::Node;

use super::Row;

/// A longer class is shown by its members' first lines, as in the official rows.
const MOST_SNIPPET_LINES: usize = 200;

/// What to mine.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct MineOptions {
    /// The most rows of each setting from one file.
    pub per_file: usize,
    /// Keeps only lines written on or after this day, by git history.
    #[doc(hidden)]
    pub since: Option<Date>,
    /// Asks git for each line's date even so.
    pub(crate) dated: bool,
    /// Decides which lines are drawn and how candidates are shuffled.
    pub seed: u64,
}

impl Default for MineOptions {
    fn default() -> Self {
        Self {
            per_file: 1,
            since: None,
            dated: false,
            seed: 0,
        }
    }
}

/// Something that another file can use.
struct Definition {
    name: String,
    snippet: String,
    tokens: OnceLock<usize>,
}

/// A definition, as the index of its file and its index there.
type Target = (usize, usize);

/// What mining needs to know of one file, so that its tree can go.
struct Source {
    path: String,
    language: Language,
    text: String,
    definitions: Vec<Definition>,
    /// The rows that are lifted out as imports.
    import_rows: Vec<Range<usize>>,
    /// The rows that hold a name and start outside any string or comment.
    code_rows: Vec<usize>,
    names: Names,
}

enum Names {
    Python(python::Names),
    Java(java::Names),
}

/// How a file's lines use other files.
#[derive(Default)]
struct Usage {
    /// Imported by name, whether used or not.
    imported: Vec<Target>,
    uses: Vec<(usize, Target)>,
    /// Rows with a name that may or may not come from another file. None is hidden.
    doubtful_rows: Vec<usize>,
}

pub struct Repository {
    root: PathBuf,
    name: String,
    sources: Vec<Source>,
    options: MineOptions,
    /// Files that are too large, not UTF-8, or do not parse.
    pub skipped: Vec<String>,
}

impl Definition {
    /// `member_lines` picks the lines that stand for a class too long to show.
    fn new(name: &str, node: Node, text: &str, member_lines: impl FnOnce() -> Vec<usize>) -> Self {
        let start = text[..node.start_byte()]
            .trim_end_matches([' ', '\t'])
            .len();
        let whole = &text[start..node.end_byte()];
        let first_row = node.start_position().row;
        let rows = if node.end_position().row - first_row < MOST_SNIPPET_LINES {
            Vec::new()
        } else {
            member_lines()
        };
        let outline = || {
            (first_row..)
                .zip(whole.lines())
                .filter(|(row, _)| rows.binary_search(row).is_ok())
                .map(|(_, line)| line)
                .collect::<Vec<_>>()
                .join("\n")
        };
        Self {
            name: name.to_owned(),
            snippet: if rows.is_empty() {
                whole.to_owned()
            } else {
                outline()
            },
            tokens: OnceLock::new(),
        }
    }
}

/// The rows from a declaration's start to where its body opens.
fn head_rows(declaration: Node) -> std::ops::RangeInclusive<usize> {
    let before_body = declaration
        .child_by_field_name("body")
        .and_then(|body| body.prev_sibling());
    let first = declaration.start_position().row;
    first
        ..=before_body
            .map_or(first, |last| last.end_position().row)
            .min(first + 12)
}

impl Repository {
    pub fn read(root: &Path, options: &MineOptions) -> Result<Self> {
        let (root, name, files) = sources::list(root, &[Language::Python, Language::Java])?;
        if options.since.is_some() || options.dated {
            history::check(&root)?;
        }
        let (sources, skipped) = files.into_par_iter().partition_map(|(path, language)| {
            match sources::read(&root.join(&path), language) {
                Some((text, tree)) if language == Language::Python => {
                    rayon::iter::Either::Left(python::read(path, text, &tree))
                }
                Some((text, tree)) => rayon::iter::Either::Left(java::read(path, text, &tree)),
                None => rayon::iter::Either::Right(path),
            }
        });
        Ok(Self {
            root,
            name,
            sources,
            options: options.clone(),
            skipped,
        })
    }

    pub fn files(&self) -> usize {
        self.sources.len()
    }

    pub fn into_rows(self) -> impl Iterator<Item = Result<Row>> {
        let modules = python_modules::Modules::of(&self.sources, &self.name);
        let types = java::Types::of(&self.sources);
        // With every line asked for, the rows of one file can be large.
        let step = if self.options.per_file > 10 {
            rayon::current_num_threads()
        } else {
            128
        };
        (0..self.files()).step_by(step).flat_map(move |first| {
            let rows_of = |file: usize| {
                let usage = match &self.sources[file].names {
                    Names::Python(names) => modules.usage(&self.sources, file, names),
                    Names::Java(names) => types.usage(&self.sources, file, names),
                };
                rows::of_file(&self, file, &usage)
            };
            let batch: Vec<Result<Vec<Row>>> = (first..self.files().min(first + step))
                .into_par_iter()
                .map(rows_of)
                .collect();
            batch.into_iter().flat_map(|rows| {
                rows.map_or_else(
                    |error| vec![Err(error)],
                    |rows| rows.into_iter().map(Ok).collect(),
                )
            })
        })
    }
}

/// Of several files, the one whose path shares the most folders with `path`, if one does.
fn nearest(sources: &[Source], path: &str, files: &[usize]) -> Option<usize> {
    let shared = |file: &usize| {
        sources[*file]
            .path
            .split('/')
            .zip(path.split('/'))
            .take_while(|(a, b)| a == b)
            .count()
    };
    let most = files.iter().map(shared).max()?;
    let mut best = files.iter().filter(|file| shared(file) == most);
    best.next().copied().filter(|_| best.next().is_none())
}
