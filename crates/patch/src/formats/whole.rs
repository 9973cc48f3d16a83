//! Whole files.
//!
//! ```text
//! reply = { prose | file }
//! file  = path line, fence, lines, fence
//! ```
//!
//! The path may also be on the opening fence, in a heading, or in a sentence that announces it.

use super::faults::cut_off;
use super::mentions::{Mention, with_mentions};
use super::path_line::{extension, is_among, path_in, path_on_fence, usual_path_in_sentence};
use crate::edit::{Action, Edit};
use crate::fence::{self, Opening, is_fence};
use crate::file_change::FileChange;
use crate::refusal::{Reason, Refusal};
use crate::text::{self, indent_of, is_blank, join_lines, non_blank};

pub const RULES: &str = "\
For each file that you change, write its path on a line of its own and then its entire new text \
inside a code fence. Leave nothing out.";

pub const FILE_RULES: &str = "To create a file, give it under its new path.";

/// Words by which a sentence announces a file's entire text, a part of it, or something to do with
/// it.
const ANNOUNCING: &str = "\
add edit edited update updated change changed modify modified create created new revised final \
complete full entire whole fix fixed rewritten";
const PARTIAL: &str = "in inside to append insert snippet function method line lines section part";
const USING: &str = "run running use using usage example output try call import preview";
/// These outweigh a word of `USING`.
const SURELY_ANNOUNCING: &str = "updated complete entire";
const SHELLS: &str = "bash sh shell zsh console powershell cmd";

/// A sentence this short names its file without announcing it.
const MOST_WORDS_IN_A_CAPTION: usize = 3;
/// How far above that sentence a heading may name the file.
const MOST_LINES_TO_A_HEADING: usize = 2;

/// What a fenced text is.
#[derive(Clone, Copy)]
enum Listing<'a> {
    File(&'a str),
    /// It has to do with this file, and may or may not be all of it.
    Unclear(&'a str),
    Other,
}

impl<'a> Listing<'a> {
    fn file(self) -> Option<&'a str> {
        match self {
            Self::File(path) => Some(path),
            Self::Unclear(_) | Self::Other => None,
        }
    }
}

pub fn parse(reply: &str) -> Result<Vec<Edit>, Refusal> {
    parse_into(reply, Action::Rewrite)
}

/// A snippet under a file's name looks just like a whole file, so a guess at this format is checked
/// against the file.
pub fn parse_as_guess(reply: &str) -> Result<Vec<Edit>, Refusal> {
    parse_into(reply, Action::RewriteIfWhole)
}

fn parse_into(reply: &str, action: fn(String) -> Action) -> Result<Vec<Edit>, Refusal> {
    let lines = text::lines(reply);
    let mut edits = Vec::new();
    let mut mentions = Vec::new();
    let mut prose_start = 0;
    let mut follows_file = false;
    while let Some(open) = (prose_start..lines.len()).find(|&at| is_fence(lines[at])) {
        let first_line = lines.get(open + 1).unwrap_or(&"");
        let listing = classify(&lines[prose_start..open], lines[open], first_line);
        let file = listing.file();
        let may_continue_file = follows_file
            && !is_blank(lines[prose_start])
            && fence::language(lines[open]).is_empty();
        if file.is_none() && may_continue_file {
            return Err(unclear_end());
        }
        let Some(close) = closing_fence(&lines, open, file) else {
            match file {
                Some(path) => return Err(cut_off(path)),
                None if edits.is_empty() => break,
                None => return Err(unclear_end()),
            }
        };
        let text = fenced_text(lines[open], &lines[open + 1..close]);
        match listing {
            Listing::File(path) => edits.push(Edit::new(path, action(text))),
            Listing::Unclear(path) => mentions.push(Mention { path, text }),
            Listing::Other => {}
        }
        follows_file = file.is_some();
        prose_start = close + 1;
    }
    Ok(with_mentions(edits, mentions))
}

/// A fence in a list item is indented with all that it holds.
fn fenced_text(fence: &str, lines: &[&str]) -> String {
    let margin = indent_of(fence);
    join_lines(
        lines
            .iter()
            .map(|line| line.strip_prefix(margin).unwrap_or(line)),
    )
}

fn unclear_end() -> Refusal {
    Reason::Malformed.because(
        "It is unclear where a file ends. Fence a file that holds fences with more backticks.",
    )
}

/// Judges a fenced text by the `prose` above it, its opening `fence` and its first line.
fn classify<'a>(prose: &[&'a str], fence: &'a str, first_line: &'a str) -> Listing<'a> {
    let language = fence::language(fence);
    let mut upwards = non_blank(prose).rev();
    let sentence = upwards.next().unwrap_or_default();
    if let Some(path) = path_on_fence(fence).or_else(|| path_in(sentence)) {
        return file_unless_diff(path, language);
    }
    let in_sentence = usual_path_in_sentence(sentence);
    let Some(path) = in_sentence.or_else(|| path_in_heading(upwards)) else {
        if is_among(SHELLS, language) || says(sentence, USING) {
            return Listing::Other;
        }
        return path_in_comment(first_line).map_or(Listing::Other, Listing::Unclear);
    };
    let shows_use = says(sentence, USING) && !says(sentence, SURELY_ANNOUNCING);
    if shows_use || is_command(path, language) {
        return Listing::Other;
    }
    let is_announced = in_sentence.is_none()
        || says(sentence, ANNOUNCING)
        || sentence.split(' ').count() <= MOST_WORDS_IN_A_CAPTION;
    if is_announced && !says(sentence, PARTIAL) {
        file_unless_diff(path, language)
    } else {
        Listing::Unclear(path)
    }
}

fn file_unless_diff<'a>(path: &'a str, language: &str) -> Listing<'a> {
    if language == "diff" && !matches!(extension(path), Some("diff" | "patch")) {
        Listing::Unclear(path)
    } else {
        Listing::File(path)
    }
}

fn says(sentence: &str, words: &str) -> bool {
    sentence
        .split([' ', ',', ':', '*', '#'])
        .any(|word| is_among(words, word))
}

/// Shell code under the name of a file that is no script.
fn is_command(path: &str, language: &str) -> bool {
    is_among(SHELLS, language) && !extension(path).is_some_and(|end| is_among(SHELLS, end))
}

fn path_in_heading<'a>(upwards: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    upwards
        .take(MOST_LINES_TO_A_HEADING)
        .filter(|line| line.starts_with(['#', '*']))
        .find_map(path_in)
}

fn path_in_comment(line: &str) -> Option<&str> {
    if !line.starts_with(['#', '/']) {
        return None;
    }
    path_in(line).filter(|&path| usual_path_in_sentence(path) == Some(path))
}

/// The line that closes the fence at `open`, past any fenced blocks that the `file` holds.
fn closing_fence(lines: &[&str], open: usize, file: Option<&str>) -> Option<usize> {
    let opening = Opening::of(lines[open]);
    let is_markdown = file.is_some_and(|path| path.ends_with(".md"));
    let mut fences = (open + 1..lines.len())
        .filter(|&at| opening.is_matched_by(lines[at]))
        .peekable();
    let mut in_inner_block = false;
    while let Some(at) = fences.next() {
        if !opening.is_bare(lines[at]) {
            in_inner_block = true;
        } else if in_inner_block {
            in_inner_block = false;
        } else if is_markdown
            && let Some(&next) = fences.peek()
            && opening.is_bare(lines[next])
            && !leads_into_listing(&lines[at + 1..next])
        {
            // A bare fence opens an inner block if another follows, with code between them.
            in_inner_block = true;
        } else {
            return Some(at);
        }
    }
    None
}

/// Whether the lines between two fences are prose that introduces the second.
fn leads_into_listing(between: &[&str]) -> bool {
    let Some(last) = non_blank(between).next_back() else {
        return false;
    };
    path_in(last).is_some() || (is_blank(between[0]) && last.ends_with(':'))
}

pub fn render(changes: &[&FileChange]) -> String {
    let mut files = Vec::new();
    for change in changes {
        let text = join_lines(&change.new);
        files.push(format!("{}\n{}", change.path, fence::enclose("", &text)));
    }
    files.join("\n")
}
