//! The official prompts, byte for byte, and the chat prompt that wraps them.

use anyhow::Result;
use repobench_common::Message;
use repobench_model::tokens::Tokenizer;
use repobench_patch::internal::fence_for;
use repobench_syntax::Language;

use crate::row::{Layout, Row};
use crate::text::is_python_space;
use crate::tokenizer::LazyTokenizer;

pub const OFFICIAL_BUDGET: usize = 15_800;
/// A bound on the tokens that a tokenizer puts round the two parts of a prompt.
const MOST_FRAMING_TOKENS: usize = 8;

const CHAT_INSTRUCTIONS: &str = "You complete code. \
    You are given definitions from other files of a repository, then the start of one file. \
    Reply with the next line of code of that file, with its indentation, inside a code fence. \
    Write that one line and nothing else: \
    no comment, no explanation, and none of the lines before it.";

pub fn official(row: &Row, tokenizer: &LazyTokenizer, budget: usize) -> Result<String> {
    let code = &row.cropped_code;
    match &row.layout {
        Layout::LongBench(context) => Ok(format!(
            "Please complete the code given below. \n{context}{code}Next line of code:\n"
        )),
        Layout::Commented(context) => {
            let mark = row.language.line_comment();
            let path = &row.file_path;
            let imports = &row.import_statement;
            Ok(format!(
                "{context}\n{mark} Path: {path}\n{imports}\n\n{code}"
            ))
        }
        Layout::Snippets => {
            let file = file_part(row);
            let cross_file = cut_to_fit(cross_file_part(row), &file, tokenizer, budget)?;
            Ok(without_long_gaps(&(cross_file + &file)))
        }
    }
}

pub fn chat(language: Language, prompt: &str) -> Vec<Message> {
    let fence = fence_for(prompt);
    let code = prompt.trim_end_matches('\n');
    vec![
        Message::new("system", CHAT_INSTRUCTIONS),
        Message::new("user", format!("{fence}{language}\n{code}\n{fence}")),
    ]
}

/// The official prompt less its snippets, whose sizes can then be counted once for many rows.
pub fn without_snippets(row: &Row) -> String {
    under_repository_name(row, &file_part(row))
}

fn under_repository_name(row: &Row, content: &str) -> String {
    let mark = row.language.line_comment();
    format!("{mark} Repo Name: {}\n{content}", row.repo_name)
}

pub fn snippet_part(language: Language, path: &str, snippet: &str) -> String {
    format!("{} Path: {path}\n{snippet}\n\n", language.line_comment())
}

fn file_part(row: &Row) -> String {
    let mark = row.language.line_comment();
    let path = &row.file_path;
    let imports = &row.import_statement;
    let code = row.cropped_code.trim_end_matches(is_python_space);
    format!("{mark} Path: {path}\n{imports}\n{code}\n")
}

fn cross_file_part(row: &Row) -> String {
    let snippets: String = row
        .context
        .iter()
        .map(|snippet| snippet_part(row.language, &snippet.path, &snippet.snippet))
        .collect();
    under_repository_name(row, &snippets)
}

/// Drops lines from the end of `cross_file`. As in the official code, newlines go uncounted and
/// the file part is never cut.
fn cut_to_fit(
    cross_file: String,
    file: &str,
    tokenizer: &LazyTokenizer,
    budget: usize,
) -> Result<String> {
    // No token is shorter than a byte.
    if cross_file.len() + file.len() + MOST_FRAMING_TOKENS <= budget {
        return Ok(cross_file);
    }
    let tokenizer = tokenizer.get()?;
    let total = count_framed(tokenizer, &cross_file)? + count_framed(tokenizer, file)?;
    let mut excess = total - budget as isize;
    if excess <= 0 {
        return Ok(cross_file);
    }
    let mut lines: Vec<&str> = cross_file.split('\n').collect();
    while excess >= 0
        && let Some(line) = lines.pop()
    {
        excess -= count_framed(tokenizer, line)?;
    }
    Ok(lines.join("\n") + "\n\n")
}

fn count_framed(tokenizer: &Tokenizer, text: &str) -> Result<isize> {
    Ok(tokenizer.encode(text, true)?.len() as isize)
}

/// Each run of four or more newlines becomes two.
fn without_long_gaps(text: &str) -> String {
    let mut short = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(gap) = memchr::memmem::find(rest.as_bytes(), b"\n\n\n\n") {
        short.push_str(&rest[..gap]);
        short.push_str("\n\n");
        rest = rest[gap..].trim_start_matches('\n');
    }
    short + rest
}
