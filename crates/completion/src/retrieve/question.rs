//! All that a retriever may see of a row: not the hidden line, the setting or the gold.

use repobench_syntax::Language;

use crate::row::{Row, Snippet};
use crate::text::last_lines;

pub struct Question<'a> {
    pub language: Language,
    pub file_path: &'a str,
    pub imports: &'a str,
    /// As much of the code before the hidden line as the row has.
    pub code: &'a str,
    /// The last few lines of the code.
    pub query: &'a str,
    pub candidates: &'a [Snippet],
}

impl<'a> Question<'a> {
    pub fn of(row: &'a Row, query_lines: usize) -> Self {
        let has_all_code = row
            .all_code
            .trim_end()
            .ends_with(row.cropped_code.trim_end());
        Self {
            language: row.language,
            file_path: &row.file_path,
            imports: &row.import_statement,
            code: if has_all_code {
                &row.all_code
            } else {
                &row.cropped_code
            },
            query: last_lines(&row.cropped_code, query_lines),
            candidates: &row.context,
        }
    }

    pub fn snippets(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.candidates
            .iter()
            .map(|candidate| candidate.snippet.as_str())
    }
}
