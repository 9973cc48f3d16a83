//! Unified diffs as models write them.
//!
//! ```text
//! reply = { prose | fence | file }
//! file  = [ git's lines ] "--- " old path, "+++ " new path, { hunk }
//! hunk  = "@@" [ "-7,3 +7,4" ] [ "@@" heading ], { (" " | "-" | "+" | "\") line }
//! ```
//!
//! The numbers may be right, wrong or missing, and so may a file's first `@@` line. A path above a
//! fence may stand for the `---` and `+++` lines.

use std::fmt::Write;

use super::faults::{cut_off, malformed_at};
use super::path_line::{path_in, path_in_sentence};
use super::udiff_header::{Header, is_header};
use super::udiff_hunk::HunkHeader;
use crate::edit::{Action, Edit};
use crate::fence::{self, is_fence};
use crate::file_change::FileChange;
use crate::refusal::Refusal;
use crate::text::{self, before};
use crate::unified;

pub const RULES: &str = "\
Write a unified diff inside a code fence. Each file opens with a `--- a/path` and a `+++ b/path` \
line, and each hunk with a line that starts with `@@`; line numbers are optional. Lead each line \
of a hunk with a space (context), `-` (removed) or `+` (added). A hunk's context and removed lines \
together are its search text.";

pub const FILE_RULES: &str =
    "To create a file, give /dev/null as the old path; to delete one, as the new path.";

const GIT_HEADER: &str = "diff --git ";
/// The start of git's hash of an empty file.
const EMPTY_BLOB: &str = "e69de29";

/// Whether the line shows that a reply is in this format.
pub fn is_marker(above: &str, line: &str) -> bool {
    line.starts_with(GIT_HEADER) || line.starts_with("@@ ") || is_header(above, line)
}

pub fn parse(reply: &str) -> Result<Vec<Edit>, Refusal> {
    let mut parser = Parser {
        lines: text::lines(reply),
        ..Parser::default()
    };
    while parser.next < parser.lines.len() {
        parser.read_part()?;
    }
    // Hunks name a file by its old path, so it moves last.
    parser.renames.dedup();
    parser.edits.append(&mut parser.renames);
    Ok(parser.edits)
}

#[derive(Default)]
struct Parser<'a> {
    lines: Vec<&'a str>,
    /// The first line that is not read yet.
    next: usize,
    in_fence: bool,
    /// The file that a hunk here would belong to.
    file: Option<Header<'a>>,
    /// The path on the last `rename from` line.
    renamed_from: Option<&'a str>,
    edits: Vec<Edit>,
    renames: Vec<Edit>,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<&'a str> {
        self.lines.get(self.next).copied()
    }

    /// Reads a line, and those that belong to it.
    fn read_part(&mut self) -> Result<(), Refusal> {
        let at = self.next;
        let line = self.lines[at];
        self.next += 1;
        let below = self.peek().unwrap_or_default();
        if let Some(header) = Header::parse(line, below) {
            self.next += 1;
            self.open_file(header)?;
        } else if line.starts_with("@@") {
            let fault = "a hunk has no `---` and `+++` lines above it.";
            let file = self.file.ok_or_else(|| malformed_at(at, fault))?;
            self.read_hunk(file, &HunkHeader::parse(line))?;
        } else if line.starts_with("copy from ") && below.starts_with("copy to ") {
            let fault = "a file cannot be copied. Create it, with /dev/null as the old path.";
            return Err(malformed_at(at, fault));
        } else if let Some(from) = line.strip_prefix("rename from ") {
            self.renamed_from = Some(from);
        } else if let Some(to) = line.strip_prefix("rename to ")
            && let Some(from) = self.renamed_from
        {
            self.rename(from, to);
        } else if let Some(edit) = empty_file(line, &self.lines[self.next..]) {
            self.edits.push(edit);
        } else if is_fence(line) {
            self.pass_fence(at);
        } else {
            self.check_prose(at)?;
        }
        Ok(())
    }

    fn open_file(&mut self, file: Header<'a>) -> Result<(), Refusal> {
        self.file = Some(file);
        if file.renames() {
            self.rename(file.old, file.new);
        }
        let has_hunk = self
            .peek()
            .is_some_and(|line| line.starts_with(['@', ' ', '+', '-']));
        if file.deletes() && !has_hunk {
            self.edits.push(Edit::new(file.old, Action::Delete(None)));
            return Ok(());
        }
        let below = self.peek().ok_or_else(|| cut_off("a file's header"))?;
        if file.creates() && ends_file(below) {
            self.edits
                .push(Edit::new(file.new, Action::Create(String::new())));
        } else if has_hunk && !below.starts_with('@') {
            // Some models leave out the first `@@` line.
            self.read_hunk(file, &HunkHeader::default())?;
        }
        Ok(())
    }

    fn read_hunk(&mut self, file: Header, header: &HunkHeader) -> Result<(), Refusal> {
        let end = header.end_of_body(&self.lines, self.next, self.in_fence)?;
        self.edits
            .push(header.edit(file, &self.lines[self.next..end]));
        self.next = end;
        Ok(())
    }

    fn rename(&mut self, from: &str, to: &str) {
        self.renames
            .push(Edit::new(from, Action::Rename(to.to_owned())));
    }

    fn pass_fence(&mut self, at: usize) {
        self.in_fence = !self.in_fence;
        if self.in_fence
            && let Some(path) = self.path_above(at)
        {
            self.file = Some(Header::of_path(path));
        }
    }

    fn path_above(&self, at: usize) -> Option<&'a str> {
        let line = self.lines[..at].iter().rfind(|line| !line.is_empty())?;
        let previous = self.file.map(|file| file.new);
        path_in(line).or_else(|| path_in_sentence(line, previous))
    }

    /// Refuses a line that is a stray piece of the diff.
    fn check_prose(&self, at: usize) -> Result<(), Refusal> {
        let line = self.lines[at];
        // Skipping it as prose would apply half of a hunk.
        if self.file.is_some() && is_added_line(self.lines[at - 1], line) {
            let fault = "this line is cut off from its hunk by one that lacks a leading space.";
            return Err(malformed_at(at, fault));
        }
        let is_last = at + 1 == self.lines.len();
        let may_start_header = line.starts_with(['-', 'd']);
        if self.in_fence && is_last && may_start_header && !self.edits.is_empty() {
            return Err(cut_off("a file's header"));
        }
        Ok(())
    }
}

/// `+ ` may lead an item of a list instead, unless a removed line stands above it.
fn is_added_line(above: &str, line: &str) -> bool {
    let is_like_list_item = line.starts_with("+ ") && !line.starts_with("+  ");
    line.starts_with('+') && (above.starts_with('-') || !is_like_list_item)
}

fn ends_file(line: &str) -> bool {
    line.starts_with("diff ") || is_fence(line)
}

/// Git writes no `---` and `+++` lines when it creates or deletes an empty file.
fn empty_file(line: &str, below: &[&str]) -> Option<Edit> {
    let (_, path) = line.strip_prefix(GIT_HEADER)?.rsplit_once(" b/")?;
    let (mode, rest) = below.split_first()?;
    let action = match before(mode, " file mode") {
        "new" => Action::Create(String::new()),
        "deleted" => Action::Delete(Some(String::new())),
        _ => return None,
    };
    let after_index = rest.iter().take(2).find(|line| !line.starts_with("index "));
    let is_empty = match after_index {
        Some(line) => line.is_empty() || ends_file(line),
        // The reply may be cut off here, so only the hash can tell.
        None => matches!(rest, [index] if index.contains(EMPTY_BLOB)),
    };
    is_empty.then(|| Edit::new(path, action))
}

pub fn render(changes: &[&FileChange]) -> String {
    let mut diff = String::new();
    for change in changes {
        let _ = writeln!(diff, "--- a/{0}\n+++ b/{0}", change.path);
        for span in &change.spans {
            let _ = writeln!(diff, "{}", unified::header(span));
            diff += &change.marked_lines(span);
        }
    }
    fence::enclose("diff", &diff)
}
