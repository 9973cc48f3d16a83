//! The official prompts, byte for byte, and the chat prompt that wraps them.

use anyhow::Result;
use repobench_common::Message;
use repobench_patch::internal::fence_for;
use repobench_syntax::Language;

use super::row::Layout;
use super::{LazyTokenizer, Row, is_python_space};

pub const OFFICIAL_BUDGET: usize = 15_800;

pub fn cross_part(row: &Row) -> String {
    let mark = row.language.line_comment();
    let snippets: String = row
        .context
        .iter()
        .map(|snippet| format!("{mark} Path: {}\n{}\n\n", snippet.path, snippet.snippet))
        .collect();
    format!("{mark} Repo Name: {}\n{snippets}", row.repo_name)
}

pub fn file_part(row: &Row) -> String {
    let code = row.cropped_code.trim_end_matches(is_python_space);
    format!(
        "{} Path: {}\n{}\n{code}\n",
        row.language.line_comment(),
        row.file_path,
        row.import_statement
    )
}

pub fn official(row: &Row, tokenizer: &LazyTokenizer, budget: usize) -> Result<String> {
    let Row {
        file_path,
        import_statement,
        cropped_code,
        ..
    } = row;
    match &row.layout {
        Layout::LongBench(context) => Ok(format!(
            "Please complete the code given below. \n{context}{cropped_code}Next line of code:\n"
        )),
        Layout::Commented(context) => Ok(format!(
            "{context}\n{} Path: {file_path}\n{import_statement}\n\n{cropped_code}",
            row.language.line_comment()
        )),
        Layout::Snippets => {
            let file = file_part(row);
            Ok(without_long_gaps(
                &(cut(cross_part(row), &file, tokenizer, budget)? + &file),
            ))
        }
    }
}

/// Drops lines from the end. Newlines go uncounted and the file part is never cut, as in the official code.
fn cut(cross: String, file: &str, tokenizer: &LazyTokenizer, budget: usize) -> Result<String> {
    // No token is shorter than a byte.
    if cross.len() + file.len() + 8 <= budget {
        return Ok(cross);
    }
    let count =
        |text: &str| Ok::<_, anyhow::Error>(tokenizer.get()?.encode(text, true)?.len() as isize);
    let mut excess = count(&cross)? + count(file)? - budget as isize;
    if excess <= 0 {
        return Ok(cross);
    }
    let mut lines: Vec<&str> = cross.split('\n').collect();
    while excess >= 0
        && let Some(line) = lines.pop()
    {
        excess -= count(line)?;
    }
    Ok(lines.join("\n") + "\n\n")
}

/// Each run of four or more newlines becomes two.
fn without_long_gaps(text: &str) -> String {
    let (mut short, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = memchr::memmem::find(rest.as_bytes(), b"\n\n\n\n") {
        short.push_str(&rest[..at + 2]);
        rest = rest[at..].trim_start_matches('\n');
    }
    short + rest
}

pub fn chat(language: Language, prompt: &str) -> Vec<Message> {
    let system = "You complete code. You are given definitions from other files of a repository, then the start of one file. \
                  Reply with the next line of code of that file, with its indentation, inside a code fence. \
                  Write that one line and nothing else: no comment, no explanation, and none of the lines before it.";
    let fence = fence_for(prompt);
    vec![
        Message::new("system", system),
        Message::new(
            "user",
            format!(
                "{fence}{language}\n{}\n{fence}",
                prompt.trim_end_matches('\n')
            ),
        ),
    ]
}
