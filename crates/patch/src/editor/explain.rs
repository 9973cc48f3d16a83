//! Tells the model why its block was not found, and how to mend it.

use std::fmt::Write;

use super::closest::closest;
use super::placeholder::stands_for_code;
use super::stand_in::is_elision;
use crate::document::{Document, key};
use crate::edit::Block;
use crate::locate::outcome::Miss;
use crate::refusal::{Reason, Refusal};

const MOST_LINES_QUOTED: usize = 20;
const MOST_BYTES_OF_A_LINE: usize = 200;

pub fn explain(document: &Document, block: &Block, miss: Miss) -> Refusal {
    match miss {
        Miss::Ambiguous(starts) => ambiguous(&starts),
        Miss::EndNotFound => {
            Reason::NotFound.because("the end selector does not occur after the start selector.")
        }
        Miss::NotFound if block.search.is_empty() && block.hint.anchors.is_empty() => {
            Reason::Ambiguous.because(
                "the file exists and the block quotes nothing, so its place is unknown. \
                 Quote a neighbouring line.",
            )
        }
        Miss::NotFound => match placeholder_in(&block.search, document) {
            Some(line) => stands_for_code(line),
            None => not_found(document, block),
        },
    }
}

fn ambiguous(starts: &[usize]) -> Refusal {
    let shown = starts.iter().take(MOST_LINES_QUOTED);
    let numbers: Vec<String> = shown.map(|start| (start + 1).to_string()).collect();
    Reason::Ambiguous.because(format!(
        "the search text matches in several places, among them lines {}. \
         Add neighbouring lines until it matches once.",
        numbers.join(", ")
    ))
}

/// The first line that looks like a placeholder and that the file does not hold.
fn placeholder_in<'a>(search: &'a str, document: &Document) -> Option<&'a str> {
    search
        .lines()
        .filter(|line| is_elision(line))
        .find(|line| document.count(key(line)) == 0)
}

fn not_found(document: &Document, block: &Block) -> Refusal {
    let mut message = String::from("the search text is not in the file");
    if !block.hint.anchors.is_empty() {
        let _ = write!(message, " under `{}`", block.hint.anchors.join("`, `"));
    }
    message.push_str(". Copy it exactly from the current file.");
    if let Some(lines) = closest(document, &block.search) {
        message.push_str(" The closest text is:");
        for at in lines.take(MOST_LINES_QUOTED) {
            let line = document.text(at);
            let shown = &line[..line.floor_char_boundary(MOST_BYTES_OF_A_LINE)];
            let _ = write!(message, "\n{:>6} | {shown}", at + 1);
        }
    }
    Reason::NotFound.because(message)
}
