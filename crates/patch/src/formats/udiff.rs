//! Unified diffs as models write them: the numbers in a header may be right, wrong or missing.

use std::fmt::Write;

use super::path_line::{path_in, path_in_sentence, without_remark};
use super::{cut_off, fence_for, is_fence, malformed_at};
use crate::render::FileChange;
use crate::{Action, Block, Edit, Hint, Refusal, diff};

pub const RULES: &str = "\
Write a unified diff inside a code fence. Each file opens with a `--- a/path` and a `+++ b/path` line, and each hunk \
with a line that starts with `@@`; line numbers are optional. Lead each line of a hunk with a space (context), `-` \
(removed) or `+` (added). A hunk's context and removed lines together are its search text.";

const NO_FILE: &str = "/dev/null";

pub fn is_header(line: &str, next: &str) -> bool {
    line.starts_with("--- ") && next.starts_with("+++ ")
}

fn path_of(header: &str) -> &str {
    let path = without_remark(header[4..].split('\t').next().unwrap_or_default().trim());
    let starts_date = |at: &usize| {
        path.get(at + 1..at + 11)
            .is_some_and(|day| day.split('-').map(str::len).eq([4, 2, 2]))
    };
    let end = path.match_indices(' ').map(|(at, _)| at).find(starts_date);
    path[..end.unwrap_or(path.len())].trim().trim_matches('"')
}

/// The old and new path, without git's `a/` and `b/` where both sides agree that they are prefixes.
fn paths<'a>(old: &'a str, new: &'a str) -> (&'a str, &'a str) {
    let strip = |path: &'a str, prefix| {
        if path == NO_FILE {
            Some(path)
        } else {
            path.strip_prefix(prefix)
        }
    };
    strip(old, "a/").zip(strip(new, "b/")).unwrap_or((old, new))
}

pub fn parse(reply: &str) -> Result<Vec<Edit>, Refusal> {
    let lines = diff::lines(reply);
    let mut edits = Vec::new();
    let mut file: Option<(&str, &str)> = None;
    let mut renamed_from = None;
    let mut renames: Vec<(&str, &str)> = Vec::new();
    let (mut in_fence, mut at) = (false, 0);
    while let Some(&line) = lines.get(at) {
        at += 1;
        if is_header(line, lines.get(at).unwrap_or(&"")) {
            let (old, new) = paths(path_of(line), path_of(lines[at]));
            at += 1;
            file = Some((old, new));
            let is_moved =
                path_of(line) != old && old != new && new != NO_FILE && !old.ends_with(".orig");
            renames.extend(is_moved.then_some((old, new)));
            let has_hunk = lines
                .get(at)
                .is_some_and(|next| next.starts_with(['@', ' ', '+', '-']));
            match lines.get(at) {
                _ if new == NO_FILE && !has_hunk => {
                    edits.push(Edit::new(old, Action::Delete(None)))
                }
                None => return Err(cut_off("a file's header")),
                Some(next) if old == NO_FILE && (is_fence(next) || next.starts_with("diff ")) => {
                    edits.push(Edit::new(new, Action::Create(String::new())))
                }
                // Some models leave out the first `@@` line.
                Some(next) if has_hunk && !next.starts_with('@') => {
                    edits.push(read_hunk(&lines, &mut at, "@@", (old, new), in_fence)?)
                }
                _ => {}
            }
        } else if line.starts_with("@@") {
            let file = file.ok_or_else(|| {
                malformed_at(at - 1, "a hunk has no `---` and `+++` lines above it.")
            })?;
            edits.push(read_hunk(&lines, &mut at, line, file, in_fence)?);
        } else if line.starts_with("copy from ")
            && lines
                .get(at)
                .is_some_and(|next| next.starts_with("copy to "))
        {
            return Err(malformed_at(
                at - 1,
                "a file cannot be copied. Create it, with /dev/null as the old path.",
            ));
        } else if let Some(from) = line.strip_prefix("rename from ") {
            renamed_from = Some(from);
        } else if let Some((to, from)) = line.strip_prefix("rename to ").zip(renamed_from) {
            renames.push((from, to));
        } else if let Some(edit) = empty_file(&lines[at - 1..]) {
            edits.push(edit);
        } else if is_fence(line) {
            in_fence = !in_fence;
            // A path above the fence may stand for the `---` and `+++` lines.
            let above = lines[..at - 1]
                .iter()
                .rfind(|line| !line.is_empty())
                .filter(|_| in_fence);
            let named = above.and_then(|line| {
                path_in(line).or_else(|| path_in_sentence(line, file.map(|(_, new)| new)))
            });
            file = named.map(|path| (path, path)).or(file);
        } else if file.is_some()
            && line.starts_with('+')
            && (lines[at - 2].starts_with('-')
                || !line.starts_with("+ ")
                || line.starts_with("+  "))
        {
            // Skipping it as prose would apply half of a hunk.
            return Err(malformed_at(
                at - 1,
                "this line is cut off from its hunk by one that lacks a leading space.",
            ));
        } else if in_fence && at == lines.len() && line.starts_with(['-', 'd']) && !edits.is_empty()
        {
            return Err(cut_off("a file's header"));
        }
    }
    renames.dedup();
    edits.extend(
        renames
            .into_iter()
            .map(|(from, to)| Edit::new(from, Action::Rename(to.to_owned()))),
    );
    Ok(edits)
}

/// Git writes no `---` and `+++` lines when it creates or deletes an empty file.
fn empty_file(lines: &[&str]) -> Option<Edit> {
    let (_, path) = lines[0].strip_prefix("diff --git ")?.rsplit_once(" b/")?;
    let action = match lines.get(1)?.split(" file mode").next()? {
        "new" => Action::Create(String::new()),
        "deleted" => Action::Delete(Some(String::new())),
        _ => return None,
    };
    let is_last = |line: &&str| line.is_empty() || line.starts_with("diff ") || is_fence(line);
    let next = lines
        .iter()
        .skip(2)
        .take(2)
        .find(|line| !line.starts_with("index "));
    next.map_or(lines.len() == 3 && lines[2].contains("e69de29"), is_last)
        .then(|| Edit::new(path, action))
}

/// The first old line and both counts, from `@@ -7,3 +7,4 @@`.
fn numbers(header: &str) -> Option<(usize, usize, usize)> {
    let mut words = header.trim_start_matches('@').split_whitespace();
    let range = |word: &str| {
        let (start, count) = word.split_once(',').unwrap_or((word, "1"));
        Some((
            start.parse::<u32>().ok()? as usize,
            count.parse::<u32>().ok()? as usize,
        ))
    };
    let (start, old_count) = range(words.next()?.strip_prefix('-')?)?;
    Some((start, old_count, range(words.next()?.strip_prefix('+')?)?.1))
}

fn read_hunk(
    lines: &[&str],
    at: &mut usize,
    header: &str,
    (old, new): (&str, &str),
    in_fence: bool,
) -> Result<Edit, Refusal> {
    let start = *at;
    let stated = numbers(header);
    let mut seen = (0, 0);
    while let Some(&line) = lines.get(*at) {
        let is_complete = stated.is_some_and(|(_, old, new)| seen == (old, new));
        let next = lines.get(*at + 1).unwrap_or(&"");
        let opens_file = is_header(line, next)
            && (is_complete
                || stated.is_none()
                || lines
                    .get(*at + 2)
                    .is_none_or(|third| third.starts_with("@@")));
        // Outside a fence, a list in the prose below would read as removed lines.
        let ends_in_prose = !in_fence && line.is_empty() && is_complete;
        let is_signature = is_complete && line == "-- ";
        if opens_file
            || ends_in_prose
            || is_signature
            || !(line.is_empty() || line.starts_with([' ', '+', '-', '\\']))
        {
            break;
        }
        seen.0 += usize::from(!line.starts_with(['+', '\\']));
        seen.1 += usize::from(!line.starts_with(['-', '\\']));
        *at += 1;
    }
    let is_short = stated.is_some_and(|(_, old, new)| seen.0 < old || seen.1 < new);
    let opens_more = |line: &str| {
        [
            "@@", "```", "~~~", "--- ", "-- ", "diff ", "index ", "Index: ",
        ]
        .iter()
        .any(|opener| line.starts_with(opener))
    };
    match lines.get(*at) {
        // With no fence, only a hunk that stops on a changed line can be told from a miscounted one.
        None if in_fence || (is_short && !lines[*at - 1].starts_with(' ')) => {
            return Err(cut_off("a hunk"));
        }
        Some(line)
            if !line.is_empty()
                && !opens_more(line)
                && (in_fence
                    || lines
                        .get(*at + 1)
                        .is_some_and(|next| next.starts_with(['+', '-', ' ']))
                        && !lines[*at - 1].is_empty()) =>
        {
            return Err(malformed_at(
                *at,
                "a line of a hunk must start with a space, `-` or `+`.",
            ));
        }
        _ => {}
    }
    let mut block = hunk_block(&lines[start..*at]);
    let heading = header
        .trim_start_matches('@')
        .split_once("@@")
        .map(|(_, heading)| heading.trim())
        .filter(|heading| !heading.is_empty());
    let line = stated.map(|(start, ..)| {
        if block.search.is_empty() {
            start
        } else {
            start.saturating_sub(1)
        }
    });
    // A header that promises context which the hunk lacks cannot be trusted with the place.
    let line =
        line.filter(|_| !block.search.is_empty() || stated.is_some_and(|(_, old, _)| old == 0));
    block.hint = Hint {
        line,
        heading: heading.map(str::to_owned),
        ..Hint::default()
    };
    Ok(match (old, new) {
        (NO_FILE, _) => {
            let text = if block.final_newline == Some(false) {
                block.replace.trim_end_matches('\n')
            } else {
                &block.replace
            };
            Edit::new(new, Action::Create(text.to_owned()))
        }
        (_, NO_FILE) => Edit::new(
            old,
            Action::Delete(Some(block.search).filter(|quoted| !quoted.is_empty())),
        ),
        _ => Edit::new(
            old.strip_suffix(".orig")
                .filter(|base| *base == new)
                .unwrap_or(old),
            Action::Replace(block),
        ),
    })
}

/// The two halves of a hunk. An empty line is context that lost its space, except at the end.
pub fn hunk_block(body: &[&str]) -> Block {
    let mut block = Block {
        whole_lines: true,
        ..Block::default()
    };
    let length = body
        .iter()
        .rposition(|line| !line.is_empty())
        .map_or(0, |last| last + 1);
    let mut previous = ' ';
    for line in &body[..length] {
        let mut chars = line.chars();
        let mark = chars.next().unwrap_or(' ');
        if mark == '\\' {
            block.final_newline = Some(previous == '-');
            continue;
        }
        for (half, left_out) in [(&mut block.search, '+'), (&mut block.replace, '-')] {
            if mark != left_out {
                half.push_str(chars.as_str());
                half.push('\n');
            }
        }
        previous = mark;
    }
    block
}

pub fn render(changes: &[&FileChange]) -> String {
    let mut body = String::new();
    for change in changes {
        let _ = writeln!(body, "--- a/{0}\n+++ b/{0}", change.path);
        for span in &change.spans {
            let (old, new) = (
                diff::header_range(span.old.clone()),
                diff::header_range(span.new.clone()),
            );
            let _ = write!(body, "@@ -{old} +{new} @@\n{}", change.marked_lines(span));
        }
    }
    let fence = fence_for(&body);
    format!("{fence}diff\n{body}{fence}\n")
}
