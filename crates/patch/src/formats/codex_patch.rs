//! Codex's `*** Begin Patch` envelope.

use std::fmt::Write;

use super::udiff::{hunk_block, is_header};
use super::{cut_off, malformed_at};
use crate::render::FileChange;
use crate::{Action, Edit, Hint, Refusal, diff, is_blank, join_lines};

pub const RULES: &str = "\
Write one patch between `*** Begin Patch` and `*** End Patch`. Each file opens with `*** Update File: path`, and each \
hunk with a line `@@`. After the `@@` you may quote the first line of the function or class that holds the hunk; the \
hunk is then looked for only there. Lead each line of a hunk with a space (context), `-` (removed) or `+` (added). A \
hunk's context and removed lines together are its search text.";

pub const FILE_RULES: &str = "\
To create a file, write `*** Add File: path` and its lines, each led by `+`. To delete one, write `*** Delete File: \
path`. To rename one, put `*** Move to: path` under its `*** Update File:` line.";

const END: &str = "*** End Patch";
const END_OF_FILE: &str = "*** End of File";

pub fn is_opener(line: &str) -> bool {
    line.trim().starts_with("*** Begin Patch") || is_file_header(line)
}

fn is_file_header(line: &str) -> bool {
    ["*** Update File:", "*** Add File:", "*** Delete File:"]
        .iter()
        .any(|header| line.starts_with(header))
}

pub fn parse(reply: &str) -> Result<Vec<Edit>, Refusal> {
    let lines = diff::lines(reply);
    let mut edits = Vec::new();
    let mut at = 0;
    while let Some(opener) = (at..lines.len()).find(|&at| is_opener(lines[at])) {
        let end = (opener..lines.len())
            .find(|&at| lines[at].starts_with(END))
            .ok_or_else(|| cut_off("the patch"))?;
        at = opener + usize::from(!is_file_header(lines[opener]));
        while at < end {
            let is_directive = |line: &str| {
                line.starts_with("*** ")
                    && !line.starts_with("*** Move to:")
                    && line.trim() != END_OF_FILE
            };
            let next = (at + 1..end)
                .find(|&at| is_directive(lines[at]))
                .unwrap_or(end);
            read_file(&lines[..next], at, &mut edits)?;
            at = next;
        }
        at = end + 1;
    }
    Ok(edits)
}

/// Reads the section that opens at `header` and runs to the end of `lines`.
fn read_file(lines: &[&str], header: usize, edits: &mut Vec<Edit>) -> Result<(), Refusal> {
    let body = &lines[header + 1..];
    match lines[header]
        .split_once(':')
        .map(|(directive, path)| (directive, path.trim()))
    {
        Some(("*** Delete File", path)) => edits.push(Edit::new(path, Action::Delete(None))),
        Some(("*** Add File", path)) => {
            let first = usize::from(body.first().is_some_and(|line| line.starts_with("@@")));
            let body = &body[first..];
            let length = body
                .iter()
                .rposition(|line| !line.is_empty() && *line != END_OF_FILE)
                .map_or(0, |last| last + 1);
            if let Some(bad) = body[..length]
                .iter()
                .position(|line| !line.is_empty() && !line.starts_with('+'))
            {
                return Err(malformed_at(
                    header + 1 + first + bad,
                    "each line of a new file must start with `+`.",
                ));
            }
            edits.push(Edit::new(
                path,
                Action::Create(join_lines(
                    body[..length]
                        .iter()
                        .map(|line| line.get(1..).unwrap_or("")),
                )),
            ));
        }
        Some(("*** Update File", path)) => {
            let moved_to = body
                .first()
                .and_then(|line| line.strip_prefix("*** Move to:"));
            let before = edits.len();
            read_hunks(
                lines,
                header + 1 + usize::from(moved_to.is_some()),
                path,
                edits,
            )?;
            edits.extend(moved_to.map(|to| Edit::new(path, Action::Rename(to.trim().to_owned()))));
            if edits.len() == before {
                return Err(malformed_at(header, "the file has no hunk."));
            }
        }
        _ if lines[header..].iter().all(|line| line.trim().is_empty()) => {}
        _ => {
            return Err(malformed_at(
                header,
                "expected `*** Update File:`, `*** Add File:` or `*** Delete File:`.",
            ));
        }
    }
    Ok(())
}

fn read_hunks(
    lines: &[&str],
    mut at: usize,
    path: &str,
    edits: &mut Vec<Edit>,
) -> Result<(), Refusal> {
    if let [old, new, hunk, ..] = lines[at..]
        && is_header(old, new)
        && hunk.starts_with("@@")
    {
        at += 2;
    }
    let mut next_hint = Hint::default();
    while at < lines.len() {
        let implied = std::mem::take(&mut next_hint);
        let mut hint = Hint {
            heading: implied.heading,
            ..Hint::default()
        };
        while let Some(anchor) = lines.get(at).and_then(|line| line.strip_prefix("@@")) {
            // Models that know unified diffs put `-1,3 +1,4 @@` first.
            let anchor = anchor.split_once("@@").map_or(anchor, |(before, after)| {
                if after.trim().is_empty() && !before.trim().starts_with(['-', '.']) {
                    before
                } else {
                    after
                }
            });
            hint.anchors
                .extend(Some(anchor.trim().to_owned()).filter(|anchor| !anchor.is_empty()));
            at += 1;
        }
        if hint.anchors.is_empty() {
            hint.anchors = implied.anchors;
        }
        let start = at;
        while lines
            .get(at)
            .is_some_and(|line| line.is_empty() || line.starts_with([' ', '+', '-', '\\']))
        {
            at += 1;
        }
        let mut block = hunk_block(&lines[start..at]);
        hint.at_end = lines.get(at).is_some_and(|line| line.trim() == END_OF_FILE);
        at += usize::from(hint.at_end);
        if !hint.at_end && lines.get(at).is_some_and(|line| !line.starts_with("@@")) {
            return Err(malformed_at(
                at,
                "a line of a hunk must start with a space, `-` or `+`.",
            ));
        }
        // A hunk of context alone says where the next one is.
        if block.search == block.replace {
            match diff::lines(&block.search)[..] {
                [head] if head.ends_with([':', '{']) => {
                    next_hint.anchors.push(head.trim().to_owned())
                }
                ref quoted => {
                    next_hint.heading = quoted
                        .iter()
                        .find(|line| !is_blank(line))
                        .map(|&line| line.to_owned())
                }
            }
        }
        if !block.search.is_empty() || !block.replace.is_empty() {
            block.hint = hint;
            edits.push(Edit::new(path, Action::Replace(block)));
        }
    }
    Ok(())
}

pub fn render(changes: &[&FileChange]) -> String {
    let mut reply = String::from("*** Begin Patch\n");
    for change in changes {
        let _ = writeln!(reply, "*** Update File: {}", change.path);
        for span in &change.spans {
            let _ = write!(reply, "@@\n{}", change.marked_lines(span));
        }
    }
    reply + END + "\n"
}
