//! Shares a budget of tokens among the prefix, the suffix and the other files.

use anyhow::{Context, Result, ensure};
use repobench_model::{Gap, OtherFile, Prompt};

use super::template::Infill;
use crate::cutter::Cutter;
use crate::row::Row;

/// The suffix has at most one part in four, and beside other files the prefix has two.
const BUDGET_PARTS: usize = 4;
const PREFIX_PARTS: usize = 2;
/// Pieces that are counted apart may take a few more tokens once joined.
const SPARE_TOKENS: usize = 8;

pub struct Layout<'a> {
    pub infill: Infill,
    /// The candidates to show, with the one that most deserves room first.
    pub order: Vec<usize>,
    pub puts_best_last: bool,
    pub has_final_newline: bool,
    pub cutter: Cutter<'a>,
}

impl Layout<'_> {
    pub fn prompt(&self, id: &str, row: &Row, budget: usize) -> Result<Prompt> {
        let below = row.suffix.as_ref().with_context(|| {
            format!(
                "row {id} has no `suffix`, which --infill needs. The official rows have none; \
                 rows from `repobench mine` do"
            )
        })?;
        let frame = self.infill.prompt(row, Gap::default()).text();
        let mut room = budget.saturating_sub(self.cutter.count(&frame)? + SPARE_TOKENS);
        ensure!(
            room >= BUDGET_PARTS,
            "--budget {budget} leaves row {id} no room for code"
        );
        let part = room / BUDGET_PARTS;
        // The hidden line's own newline comes after the gap.
        let suffix = format!("\n{}", self.first_lines(below, part)?);
        room = room.saturating_sub(self.cutter.count(&suffix)?);
        let prefix_room = if self.order.is_empty() {
            room
        } else {
            part * PREFIX_PARTS
        };
        let above = self.above(row);
        let least_prefix = self.last_lines(&above, prefix_room)?;
        let files = self.other_files(row, room.saturating_sub(self.cutter.count(least_prefix)?))?;
        for file in &files {
            room = room.saturating_sub(self.cost_of(row, file)?);
        }
        let prefix = self.last_lines(&above, room)?.to_owned();
        Ok(self.infill.prompt(
            row,
            Gap {
                prefix,
                suffix,
                files,
            },
        ))
    }

    fn above(&self, row: &Row) -> String {
        let parts = [&row.import_statement, &row.cropped_code];
        let lines = parts.iter().flat_map(|part| part.lines());
        let text: String = lines.flat_map(|line| [line, "\n"]).collect();
        if self.has_final_newline {
            text
        } else {
            text.trim_end().to_owned()
        }
    }

    /// Takes files until one does not fit, and of that one its first lines.
    fn other_files(&self, row: &Row, mut room: usize) -> Result<Vec<OtherFile>> {
        let mut files = Vec::new();
        for snippet in self.order.iter().map(|&index| &row.context[index]) {
            let mut file = OtherFile {
                filename: snippet.path.clone(),
                text: String::new(),
            };
            let whole = format!("{}\n", snippet.snippet.trim_end());
            let room_for_text = room.saturating_sub(self.cost_of(row, &file)?);
            file.text = self.first_lines(&whole, room_for_text)?.to_owned();
            let is_cut = file.text.len() < whole.len();
            room = room.saturating_sub(self.cost_of(row, &file)?);
            files.extend(Some(file).filter(|file| !file.text.is_empty()));
            if is_cut {
                break;
            }
        }
        if self.puts_best_last {
            files.reverse();
        }
        Ok(files)
    }

    fn cost_of(&self, row: &Row, file: &OtherFile) -> Result<usize> {
        Ok(self.cutter.count(&self.infill.other_file(row, file))? + 1)
    }

    fn first_lines<'t>(&self, text: &'t str, tokens: usize) -> Result<&'t str> {
        let head = self.cutter.head(text, tokens)?;
        if head.len() == text.len() {
            return Ok(head);
        }
        Ok(head.rfind('\n').map_or("", |end| &head[..=end]))
    }

    fn last_lines<'t>(&self, text: &'t str, tokens: usize) -> Result<&'t str> {
        let tail = self.cutter.tail(text, tokens)?;
        if tail.len() == text.len() {
            return Ok(tail);
        }
        let whole_lines = tail.split_once('\n').map(|(_, lines)| lines);
        Ok(whole_lines
            .filter(|lines| !lines.is_empty())
            .unwrap_or(tail))
    }
}
