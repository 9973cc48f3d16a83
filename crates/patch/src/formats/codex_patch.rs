//! Codex's `*** Begin Patch` envelope.
//!
//! ```text
//! patch   = [ "*** Begin Patch" ] { section } "*** End Patch"
//! section = "*** Add File:" path, { "+" line }
//!         | "*** Delete File:" path
//!         | "*** Update File:" path, [ "*** Move to:" path ], { hunk }
//! hunk    = { "@@" [ anchor ] }, { (" " | "-" | "+" | "\") line }, [ "*** End of File" ]
//! ```
//!
//! The `---`, `+++` and numbered `@@` lines of a unified diff are tolerated.

use std::fmt::Write;

use super::faults::{cut_off, malformed_at};
use super::hunk_body::{block_of, is_body_line, unmarked_line};
use super::source::{Content, Parsed};
use super::udiff_header::{is_header, without_remark};
use crate::edit::{Action, Block, Edit, Hint};
use crate::file_change::FileChange;
use crate::refusal::Refusal;
use crate::text::{self, is_blank, join_lines, non_blank, starts_with_any};

pub const RULES: &str = "\
Write one patch between `*** Begin Patch` and `*** End Patch`. Each file opens with \
`*** Update File: path`, and each hunk with a line `@@`. After the `@@` you may quote the first \
line of the function or class that holds the hunk; the hunk is then looked for only there. Lead \
each line of a hunk with a space (context), `-` (removed) or `+` (added). A hunk's context and \
removed lines together are its search text.";

pub const FILE_RULES: &str = "\
To create a file, write `*** Add File: path` and its lines, each led by `+`. To delete one, write \
`*** Delete File: path`. To rename one, put `*** Move to: path` under its `*** Update File:` line.";

const BEGIN: &str = "*** Begin Patch";
const END: &str = "*** End Patch";
const ADD: &str = "*** Add File:";
const DELETE: &str = "*** Delete File:";
const UPDATE: &str = "*** Update File:";
const MOVE: &str = "*** Move to:";
const END_OF_FILE: &str = "*** End of File";

/// Whether the line opens a patch, which shows that a reply is in this format.
pub fn is_marker(line: &str) -> bool {
    line.trim_start().starts_with(BEGIN) || is_section_header(line)
}

fn is_section_header(line: &str) -> bool {
    starts_with_any(line, &[UPDATE, ADD, DELETE])
}

/// Any `***` line that cannot stand inside a section, known or not.
fn ends_section(line: &str) -> bool {
    line.starts_with("*** ") && !line.starts_with(MOVE) && line.trim() != END_OF_FILE
}

pub fn parse(lines: &[&str], opener: usize) -> Result<Parsed, Refusal> {
    let end = (opener..lines.len())
        .find(|&at| lines[at].starts_with(END))
        .ok_or_else(|| cut_off("the patch"))?;
    let mut edits = Vec::new();
    let mut header = opener + usize::from(!is_section_header(lines[opener]));
    while header < end {
        let next_header = (header + 1..end)
            .find(|&at| ends_section(lines[at]))
            .unwrap_or(end);
        edits.extend(read_section(&lines[..next_header], header)?);
        header = next_header;
    }
    Ok(Parsed {
        content: Content::Edits(edits),
        end: end + 1,
    })
}

/// Reads the section that opens at `header` and runs to the end of `lines`.
fn read_section(lines: &[&str], header: usize) -> Result<Vec<Edit>, Refusal> {
    let line = lines[header];
    if let Some(path) = line.strip_prefix(UPDATE) {
        read_update(lines, header, path_in(path))
    } else if let Some(path) = line.strip_prefix(ADD) {
        let text = read_new_file(lines, header + 1)?;
        Ok(vec![Edit::new(path_in(path), Action::Create(text))])
    } else if let Some(path) = line.strip_prefix(DELETE) {
        check_deletion(lines, header)?;
        Ok(vec![Edit::new(path_in(path), Action::Delete(None))])
    } else if lines[header..].iter().all(|line| is_blank(line)) {
        Ok(Vec::new())
    } else {
        let fault = format!("expected `{UPDATE}`, `{ADD}` or `{DELETE}`.");
        Err(malformed_at(header, &fault))
    }
}

/// Models close a header with stars, or with a remark.
fn path_in(text: &str) -> &str {
    let path = text.trim().trim_end_matches('*').trim_end();
    if path.ends_with(')') {
        without_remark(path)
    } else {
        path
    }
}

/// Under a deletion, only the file's removed lines may stand.
fn check_deletion(lines: &[&str], header: usize) -> Result<(), Refusal> {
    let is_harmless = |line: &str| is_blank(line) || line.starts_with(['-', '@']);
    match (header + 1..lines.len()).find(|&at| !is_harmless(lines[at])) {
        Some(at) => Err(malformed_at(
            at,
            "this line stands under a file that is deleted.",
        )),
        None => Ok(()),
    }
}

fn read_new_file(lines: &[&str], mut start: usize) -> Result<String, Refusal> {
    if lines.get(start).is_some_and(|line| line.starts_with("@@")) {
        start += 1;
    }
    let mut body = &lines[start..];
    while let [rest @ .., "" | END_OF_FILE] = body {
        body = rest;
    }
    let unmarked = body
        .iter()
        .position(|line| !line.is_empty() && !line.starts_with('+'));
    let is_header = |line: &&str| line.strip_prefix('+').is_some_and(is_section_header);
    if let Some(offset) = body.iter().position(is_header)
        && !body[..offset].iter().any(|line| line.contains(BEGIN))
    {
        return Err(malformed_at(
            start + offset,
            "a file's header must not start with `+`.",
        ));
    }
    if let Some(offset) = unmarked {
        let fault = "each line of a new file must start with `+`.";
        return Err(malformed_at(start + offset, fault));
    }
    Ok(join_lines(
        body.iter()
            .map(|line| line.strip_prefix('+').unwrap_or(line)),
    ))
}

fn read_update(lines: &[&str], header: usize, path: &str) -> Result<Vec<Edit>, Refusal> {
    let moved_to = lines
        .get(header + 1)
        .and_then(|line| line.strip_prefix(MOVE));
    let start = header + 1 + usize::from(moved_to.is_some());
    let mut edits = Vec::new();
    for block in read_hunks(lines, start)? {
        edits.push(Edit::new(path, Action::Replace(block)));
    }
    if let Some(to) = moved_to {
        edits.push(Edit::new(path, Action::Rename(path_in(to).to_owned())));
    }
    if edits.is_empty() {
        return Err(malformed_at(header, "the file has no hunk."));
    }
    Ok(edits)
}

fn read_hunks(lines: &[&str], mut at: usize) -> Result<Vec<Block>, Refusal> {
    if let [old, new, hunk, ..] = lines[at..]
        && is_header(old, new)
        && hunk.starts_with("@@")
    {
        at += 2;
    }
    let mut blocks = Vec::new();
    let mut implied = Hint::default();
    while at < lines.len() {
        let mut block = read_hunk(lines, &mut at)?;
        block.hint.heading = implied.heading;
        if block.hint.anchors.is_empty() {
            block.hint.anchors = implied.anchors;
        }
        implied = hint_for_next_hunk(&block);
        if !block.search.is_empty() || !block.replace.is_empty() {
            blocks.push(block);
        }
    }
    Ok(blocks)
}

/// Reads the hunk that starts `at` a line, and moves past it.
fn read_hunk(lines: &[&str], at: &mut usize) -> Result<Block, Refusal> {
    let mut anchors = Vec::new();
    while let Some(text) = lines.get(*at).and_then(|line| line.strip_prefix("@@")) {
        let anchor = anchor_in(text).trim();
        if !anchor.is_empty() {
            anchors.push(anchor.to_owned());
        }
        *at += 1;
    }
    let length = lines[*at..]
        .iter()
        .take_while(|line| is_body_line(line))
        .count();
    let mut block = block_of(&lines[*at..*at + length]);
    block.hint.anchors = anchors;
    *at += length;
    match lines.get(*at) {
        Some(line) if line.trim() == END_OF_FILE => {
            block.hint.at_end = true;
            *at += 1;
        }
        Some(line) if !line.starts_with("@@") => return Err(unmarked_line(*at)),
        _ => {}
    }
    Ok(block)
}

/// Models that know unified diffs close the anchor with `@@`, or put `-1,3 +1,4 @@` before it.
fn anchor_in(text: &str) -> &str {
    let Some((before, after)) = text.split_once("@@") else {
        return text;
    };
    let has_numbers = before.trim_start().starts_with(['-', '.']);
    if is_blank(after) && !has_numbers {
        before
    } else {
        after
    }
}

/// A hunk of context alone says where the next one is.
fn hint_for_next_hunk(block: &Block) -> Hint {
    let mut hint = Hint::default();
    if block.search == block.replace {
        match &text::lines(&block.search)[..] {
            [head] if head.ends_with([':', '{']) => hint.anchors.push(head.trim().to_owned()),
            quoted => hint.heading = non_blank(quoted).next().map(str::to_owned),
        }
    }
    hint
}

pub fn render(changes: &[&FileChange]) -> String {
    let mut reply = format!("{BEGIN}\n");
    for change in changes {
        let _ = writeln!(reply, "{UPDATE} {}", change.path);
        for span in &change.spans {
            let _ = write!(reply, "@@\n{}", change.marked_lines(span));
        }
    }
    reply + END + "\n"
}
