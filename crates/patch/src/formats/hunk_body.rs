//! The marked lines of a hunk, which unified diffs and Codex's patches share.

use super::faults::malformed_at;
use crate::edit::Block;
use crate::refusal::Refusal;

/// An empty line is context that lost its space. `\` leads "No newline at end of file".
pub fn is_body_line(line: &str) -> bool {
    line.is_empty() || line.starts_with([' ', '+', '-', '\\'])
}

pub fn unmarked_line(line_index: usize) -> Refusal {
    malformed_at(
        line_index,
        "a line of a hunk must start with a space, `-` or `+`.",
    )
}

/// The two halves of a hunk. Empty lines at its end are no part of it.
pub fn block_of(mut body: &[&str]) -> Block {
    while let [rest @ .., ""] = body {
        body = rest;
    }
    let mut block = Block {
        whole_lines: true,
        ..Block::default()
    };
    let mut previous_mark = ' ';
    for line in body {
        let mut chars = line.chars();
        let mark = chars.next().unwrap_or(' ');
        if mark == '\\' {
            // If only the old text lacks the newline, the new one has it.
            block.final_newline = Some(previous_mark == '-');
            continue;
        }
        if mark != '+' {
            push_line(&mut block.search, chars.as_str());
        }
        if mark != '-' {
            push_line(&mut block.replace, chars.as_str());
        }
        previous_mark = mark;
    }
    block
}

fn push_line(text: &mut String, line: &str) {
    text.push_str(line);
    text.push('\n');
}
