//! Draws the lines of a file to hide, and builds their rows.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use memchr::memmem;
use repobench_common::Dice;
use repobench_model::tokens::estimate;
use repobench_patch::internal::join_lines;

use super::definition::Definition;
use super::hideable::{Hideable, hideable_lines};
use super::history;
use super::options::MineOptions;
use super::source::Source;
use super::usage::{Target, Usage};
use crate::level::level_of;
use crate::prompt;
use crate::row::{Layout, NO_GOLD, Row, Setting, Snippet};
use crate::text::last_lines;

const CROPPED_LINES: usize = 120;
const MOST_BYTES_IN_HIDDEN_LINE: usize = 400;

/// All that rows are built from.
pub struct Project {
    pub root: PathBuf,
    pub name: String,
    pub sources: Vec<Source>,
    pub options: MineOptions,
}

impl Project {
    pub fn rows_of(&self, file: usize, usage: &Usage) -> Result<Vec<Row>> {
        let used = usage.uses.iter().map(|found| found.target);
        let candidates: BTreeSet<Target> = usage.imported.iter().copied().chain(used).collect();
        if candidates.is_empty() {
            return Ok(Vec::new());
        }
        let source = &self.sources[file];
        let builder = RowBuilder::new(self, source, candidates)?;
        let mut dice = Dice::keyed(&format!("mine {} {}", self.options.seed, source.path));
        let mut rows = Vec::new();
        for (setting, hideable) in hideable_lines(&source.lines, usage) {
            let drawn = dice
                .shuffled(hideable)
                .into_iter()
                .filter_map(|hidden| builder.row(setting, hidden))
                .take(self.options.per_file);
            rows.extend(drawn);
        }
        rows.sort_by_key(|row| row.line);
        Ok(rows)
    }

    fn definition(&self, target: Target) -> &Definition {
        &self.sources[target.file].definitions[target.definition]
    }

    fn snippet(&self, target: Target) -> Snippet {
        let definition = self.definition(target);
        Snippet {
            identifier: definition.name.clone(),
            path: self.sources[target.file].path.clone(),
            snippet: definition.snippet.clone(),
        }
    }

    fn snippet_tokens(&self, target: Target) -> usize {
        let source = &self.sources[target.file];
        let definition = self.definition(target);
        *definition.tokens.get_or_init(|| {
            let part = prompt::snippet_part(source.language(), &source.path, &definition.snippet);
            estimate(&part)
        })
    }
}

/// What the rows of one file have in common.
struct RowBuilder<'a> {
    project: &'a Project,
    source: &'a Source,
    candidates: BTreeSet<Target>,
    texts: Vec<&'a str>,
    import_lines: BTreeSet<usize>,
    import_statement: String,
    /// When each line was written, if the options ask for that.
    dates: Vec<Timestamp>,
}

impl<'a> RowBuilder<'a> {
    fn new(project: &'a Project, source: &'a Source, candidates: BTreeSet<Target>) -> Result<Self> {
        let texts: Vec<&str> = source.text.lines().collect();
        let import_lines: BTreeSet<usize> = source.lines.all_imports().collect();
        let imports: Vec<&str> = import_lines
            .iter()
            .filter_map(|&line| texts.get(line).copied())
            .collect();
        let dates = if project.options.needs_history() {
            history::line_dates(&project.root, &source.path)?
        } else {
            Vec::new()
        };
        Ok(Self {
            project,
            source,
            candidates,
            texts,
            import_lines,
            import_statement: imports.join("\n"),
            dates,
        })
    }

    /// `None` if the line is too long or too old, or if the row would give it away.
    fn row(&self, setting: Setting, hidden: Hideable) -> Option<Row> {
        let Hideable { line, gold } = hidden;
        let next_line = self.texts[line];
        if next_line.len() > MOST_BYTES_IN_HIDDEN_LINE || !self.is_new_enough(line) {
            return None;
        }
        let all_code = self.code_before(line);
        if self.gives_away(next_line, &all_code) {
            return None;
        }
        let order = self.shuffled_candidates(line);
        let gold_index = order.iter().position(|&target| Some(target) == gold);
        let mut row = Row {
            repo_name: self.project.name.clone(),
            file_path: self.source.path.clone(),
            context: order
                .iter()
                .map(|&target| self.project.snippet(target))
                .collect(),
            import_statement: self.import_statement.clone(),
            token_num: 0,
            // The final newline uses up one of the pieces.
            cropped_code: last_lines(&all_code, CROPPED_LINES + 1).to_owned(),
            all_code,
            next_line: next_line.to_owned(),
            gold_snippet_index: gold_index.map_or(NO_GOLD, |index| index as i64),
            created_at: self
                .dates
                .get(line)
                .map(Timestamp::to_string)
                .unwrap_or_default(),
            level: String::new(),
            language: self.source.language(),
            setting,
            line: line as u64 + 1,
            layout: Layout::Snippets,
        };
        row.token_num = self.prompt_tokens(&row) as u64;
        row.level = level_of(row.token_num).to_owned();
        Some(row)
    }

    fn is_new_enough(&self, line: usize) -> bool {
        let options = &self.project.options;
        let Some(written) = self.dates.get(line) else {
            return !options.needs_history();
        };
        options
            .since
            .is_none_or(|day| written.to_zoned_datetime(TimeZone::UTC).date() >= day)
    }

    fn code_before(&self, line: usize) -> String {
        let earlier = (0..line).filter(|earlier| !self.import_lines.contains(earlier));
        join_lines(earlier.map(|earlier| self.texts[earlier]))
    }

    fn gives_away(&self, next_line: &str, all_code: &str) -> bool {
        let answer = next_line.trim().as_bytes();
        let snippets = self
            .candidates
            .iter()
            .map(|&target| self.project.definition(target).snippet.as_str());
        [all_code, &self.import_statement]
            .into_iter()
            .chain(snippets)
            .any(|shown| memmem::find(shown.as_bytes(), answer).is_some())
    }

    fn shuffled_candidates(&self, line: usize) -> Vec<Target> {
        let seed = self.project.options.seed;
        let mut dice = Dice::keyed(&format!("order {seed} {} {line}", self.source.path));
        dice.shuffled(self.candidates.iter().copied())
    }

    fn prompt_tokens(&self, row: &Row) -> usize {
        let of_snippets: usize = self
            .candidates
            .iter()
            .map(|&target| self.project.snippet_tokens(target))
            .sum();
        of_snippets + estimate(&prompt::without_snippets(row))
    }
}
