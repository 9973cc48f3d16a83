//! Draws the lines of a file to hide, and builds their rows.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use anyhow::Result;
use memchr::memmem;
use repobench_common::Dice;
use repobench_model::TokenCounter;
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
    /// For each file. A cap on commits draws from a file twice, and git is slow.
    pub origins: Vec<OnceLock<Vec<Option<Origin>>>>,
    pub tokens: TokenCounter,
}

impl Project {
    /// `None` if the file uses no other.
    pub fn builder(&self, file: usize, usage: &Usage) -> Result<Option<RowBuilder<'_>>> {
        let used = usage.uses.iter().map(|found| found.target);
        let candidates: BTreeSet<Target> = usage.imported.iter().copied().chain(used).collect();
        if candidates.is_empty() {
            return Ok(None);
        }
        let source = &self.sources[file];
        let origins = self.origins_of(file)?;
        Ok(Some(RowBuilder::new(self, source, candidates, origins)))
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
            self.tokens.count(&part)
        })
    }
}

/// What the rows of one file have in common.
pub struct RowBuilder<'a> {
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

    /// The lines to hide, in order.
    pub fn draw(&self, usage: &Usage) -> Vec<(Setting, Hideable)> {
        let options = &self.project.options;
        let mut dice = Dice::keyed(&format!("mine {} {}", options.seed, self.source.path));
        let mut drawn = Vec::new();
        for (setting, hideable) in hideable_lines(&self.source.lines, usage) {
            let shuffled = dice.shuffled(hideable).into_iter();
            let fit = shuffled.filter(|hidden| self.may_hide(hidden.line));
            drawn.extend(fit.take(options.per_file).map(|hidden| (setting, hidden)));
        }
        drawn.sort_by_key(|(_, hidden)| hidden.line);
        drawn
    }

    fn may_hide(&self, line: usize) -> bool {
        let filters = &self.project.filters;
        self.texts[line].len() <= MOST_BYTES_IN_HIDDEN_LINE
            && self.is_new_enough(self.origin(line))
            && filters.admits_line(line, &self.texts, &self.source.lines)
            && !self.is_given_away(line)
    }

    fn origin(&self, line: usize) -> Option<&Origin> {
        self.origins.get(line)?.as_ref()
    }

    /// Empty where the line has none.
    pub fn commit(&self, line: usize) -> String {
        self.origin(line)
            .map(|origin| origin.commit.clone())
            .unwrap_or_default()
    }

    pub fn row(&self, setting: Setting, hidden: Hideable) -> Row {
        let Hideable { line, gold } = hidden;
        let origin = self.origin(line);
        let all_code = self.code_before(line);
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
            next_line: self.texts[line].to_owned(),
            gold_snippet_index: gold_index.map_or(NO_GOLD, |index| index as i64),
            created_at: origin
                .map(|origin| origin.written.to_string())
                .unwrap_or_default(),
            level: String::new(),
            language: self.source.language(),
            setting,
            line: line as u64 + 1,
            suffix: Some(join_lines(self.texts[line + 1..].iter().copied())),
            commit: self.commit(line),
            layout: Layout::Snippets,
        };
        row.token_num = self.prompt_tokens(&row) as u64;
        row.level = level_of(row.token_num).to_owned();
        row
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

    fn is_given_away(&self, line: usize) -> bool {
        let answer = memmem::Finder::new(self.texts[line].trim());
        let snippets = self
            .candidates
            .iter()
            .map(|&target| self.project.definition(target).snippet.as_str());
        let above = self.texts[..line].iter().copied();
        above
            .chain([self.import_statement.as_str()])
            .chain(snippets)
            .any(|shown| answer.find(shown.as_bytes()).is_some())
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
        of_snippets + self.project.tokens.count(&prompt::without_snippets(row))
    }
}
