//! Tells the files and lines that are worth predicting from the rest.

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use repobench_syntax::is_word_char;

use super::options::{MineOptions, Skip};
use super::source::Lines;
use crate::paths::{last_part, parent};

const LINES_TO_REPEAT: usize = 30;
/// From this share of equal characters on, a line nearly repeats another.
const NEARLY_EQUAL: f64 = 0.9;
const TEST_FOLDERS: [&str; 4] = ["test", "tests", "__tests__", "testdata"];
const TEST_STEMS: [&str; 3] = ["test", "tests", "conftest"];
const TEST_STEM_ENDINGS: [&str; 7] = [
    "_test", "_tests", ".test", ".test-d", ".spec", "Test", "Tests",
];

pub struct Filters {
    include: Gitignore,
    exclude: Gitignore,
    skip: Vec<Skip>,
}

impl Filters {
    pub fn of(options: &MineOptions) -> Result<Self> {
        Ok(Self {
            include: patterns(&options.include)?,
            exclude: patterns(&options.exclude)?,
            skip: options.skip.clone(),
        })
    }

    pub fn admits_file(&self, path: &str) -> bool {
        let matches = |patterns: &Gitignore| {
            patterns
                .matched_path_or_any_parents(path, false)
                .is_ignore()
        };
        (self.include.is_empty() || matches(&self.include))
            && !matches(&self.exclude)
            && !(self.skip.contains(&Skip::Tests) && is_test_file(path))
    }

    pub fn admits_line(&self, line: usize, texts: &[&str], lines: &Lines) -> bool {
        !self.skip.iter().any(|kind| match kind {
            Skip::Tests => lines.tests.iter().any(|test| test.contains(&line)),
            Skip::Repeats => is_repeat(line, texts),
            Skip::NewNames => lines.new_names.contains(&line),
            Skip::Stubs => is_stub(texts[line]),
        })
    }
}

/// As in a `.gitignore`.
fn patterns(globs: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new("");
    for glob in globs {
        let pattern = glob
            .strip_prefix('.')
            .filter(|rest| rest.starts_with('/'))
            .unwrap_or(glob);
        builder
            .add_line(None, pattern)
            .with_context(|| format!("`{glob}` is no pattern of paths"))?;
    }
    Ok(builder.build()?)
}

/// By the names that each language's test runners look for.
fn is_test_file(path: &str) -> bool {
    let stem = last_part(path)
        .rsplit_once('.')
        .map_or("", |(stem, _)| stem);
    parent(path)
        .split('/')
        .any(|folder| TEST_FOLDERS.contains(&folder))
        || TEST_STEMS.contains(&stem)
        || stem.starts_with("test_")
        || TEST_STEM_ENDINGS
            .iter()
            .any(|ending| stem.ends_with(ending))
}

fn is_repeat(line: usize, texts: &[&str]) -> bool {
    let code = texts[line].trim();
    let is_near =
        |other: &&str| rapidfuzz::fuzz::ratio(code.chars(), other.trim().chars()) >= NEARLY_EQUAL;
    texts[line.saturating_sub(LINES_TO_REPEAT)..line]
        .iter()
        .any(is_near)
        || texts[line + 1..].iter().any(|below| below.contains(code))
}

fn is_stub(text: &str) -> bool {
    let words = text
        .split(|c| !is_word_char(c))
        .filter(|word| !word.is_empty());
    words.count() < 2
        || text
            .trim_end_matches(['(', '[', '{', '\\', ' ', '\t'])
            .ends_with('=')
}
