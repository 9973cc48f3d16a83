//! Draws the lines of a file to hide, and builds their rows.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use anyhow::Result;
use memchr::memmem;
use repobench_common::Dice;
use repobench_model::tokens::estimate;
use repobench_patch::internal::join_lines;

use super::definition::Definition;
use super::filters::Filters;
use super::hideable::{Hideable, hideable_lines};
use super::history::{History, Origin};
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
    pub name: String,
    pub sources: Vec<Source>,
    pub options: MineOptions,
    pub filters: Filters,
    pub history: Option<History>,
    /// For each file. A cap on commits mines a file twice, and git is slow.
    pub origins: Vec<OnceLock<Vec<Option<Origin>>>>,
}

impl Project {
    pub fn rows_of(&self, file: usize, usage: &Usage) -> Result<Vec<Row>> {
        let used = usage.uses.iter().map(|found| found.target);
        let candidates: BTreeSet<Target> = usage.imported.iter().copied().chain(used).collect();
        if candidates.is_empty() {
            return Ok(Vec::new());
        }
        let source = &self.sources[file];
        let builder = RowBuilder::new(self, source, candidates, self.origins_of(file)?);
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

    fn origins_of(&self, file: usize) -> Result<&[Option<Origin>]> {
        let known = &self.origins[file];
        if let (Some(history), None) = (&self.history, known.get()) {
            let _ = known.set(history.origins(&self.sources[file].path)?);
        }
        Ok(known.get().map_or(&[], Vec::as_slice))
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
    /// Of each line, if the options ask for history.
    origins: &'a [Option<Origin>],
}

impl<'a> RowBuilder<'a> {
    fn new(
        project: &'a Project,
        source: &'a Source,
        candidates: BTreeSet<Target>,
        origins: &'a [Option<Origin>],
    ) -> Self {
        let texts: Vec<&str> = source.text.lines().collect();
        let import_lines: BTreeSet<usize> = source.lines.all_imports().collect();
        let imports: Vec<&str> = import_lines
            .iter()
            .filter_map(|&line| texts.get(line).copied())
            .collect();
        Self {
            project,
            source,
            candidates,
            texts,
            import_lines,
            import_statement: imports.join("\n"),
            origins,
        }
    }

    /// `None` if the line is too long, too old or filtered out, or if the row would give it away.
    fn row(&self, setting: Setting, hidden: Hideable) -> Option<Row> {
        let Hideable { line, gold } = hidden;
        let next_line = self.texts[line];
        let origin = self.origins.get(line).and_then(Option::as_ref);
        if next_line.len() > MOST_BYTES_IN_HIDDEN_LINE
            || !self.is_new_enough(origin)
            || !self
                .project
                .filters
                .admits_line(line, &self.texts, &self.source.lines)
        {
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
            created_at: origin
                .map(|origin| origin.written.to_string())
                .unwrap_or_default(),
            level: String::new(),
            language: self.source.language(),
            setting,
            line: line as u64 + 1,
            suffix: Some(join_lines(self.texts[line + 1..].iter().copied())),
            commit: origin
                .map(|origin| origin.commit.clone())
                .unwrap_or_default(),
            layout: Layout::Snippets,
        };
        row.token_num = self.prompt_tokens(&row) as u64;
        row.level = level_of(row.token_num).to_owned();
        Some(row)
    }

    fn is_new_enough(&self, origin: Option<&Origin>) -> bool {
        let options = &self.project.options;
        match origin {
            Some(origin) => Some(origin.written) >= options.earliest(),
            None => !options.needs_history(),
        }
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
