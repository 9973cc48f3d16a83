//! Whole files: a path line, then the file in a fence.

use super::path_line::{extension, is_among, path_in, path_in_sentence, path_on_fence};
use super::{cut_off, fence_for, is_fence, with_mentions};
use crate::render::FileChange;
use crate::{Action, Edit, Reason, Refusal, diff, indent_of, is_blank, join_lines};

pub const RULES: &str = "\
For each file that you change, write its path on a line of its own and then its entire new text inside a code fence. \
Leave nothing out.";

/// Words by which a sentence announces a file's entire text, a part of it, or something to do with it.
const ANNOUNCING: &str = "add edit edited update updated change changed modify modified create created new revised final \
                          complete full entire whole fix fixed rewritten";
const PARTIAL: &str = "in inside to append insert snippet function method line lines section part";
const USING: &str = "run running use using usage example output try call import preview";
const SHELLS: &str = "bash sh shell zsh console powershell cmd";

/// What a fenced text is.
enum Listing<'a> {
    File(&'a str),
    /// It has to do with this file, and may or may not be all of it.
    Unclear(&'a str),
    Other,
}

pub fn parse(reply: &str) -> Result<Vec<Edit>, Refusal> {
    let lines = diff::lines(reply);
    let (mut edits, mut unclear) = (Vec::new(), Vec::new());
    let (mut prose_start, mut at, mut after_file) = (0, 0, false);
    while at < lines.len() {
        if is_fence(lines[at]) {
            let listing = listing(
                &lines[prose_start..at],
                lines[at],
                lines.get(at + 1).unwrap_or(&""),
            );
            let path = if let Listing::File(path) = listing {
                Some(path)
            } else {
                None
            };
            let continues_a_file =
                after_file && !is_blank(lines[prose_start]) && language_of(lines[at]).is_empty();
            if path.is_none() && continues_a_file {
                return Err(inner_fence());
            }
            after_file = path.is_some();
            let end = match (closing_fence(&lines, at, path), path) {
                (Some(end), _) => end,
                (None, Some(path)) => return Err(cut_off(path)),
                (None, None) if edits.is_empty() => break,
                (None, None) => return Err(inner_fence()),
            };
            // A fence in a list item is indented with all that it holds.
            let body = lines[at + 1..end]
                .iter()
                .map(|line| line.strip_prefix(indent_of(lines[at])).unwrap_or(line));
            match listing {
                Listing::File(path) => {
                    edits.push(Edit::new(path, Action::Rewrite(join_lines(body))))
                }
                Listing::Unclear(path) => unclear.push((path, join_lines(body))),
                Listing::Other => {}
            }
            (prose_start, at) = (end + 1, end);
        }
        at += 1;
    }
    Ok(with_mentions(edits, unclear))
}

fn language_of(fence: &str) -> &str {
    fence
        .trim()
        .trim_start_matches(['`', '~'])
        .split([' ', ':'])
        .next()
        .unwrap_or_default()
}

fn listing<'a>(prose: &[&'a str], fence: &'a str, first_line: &'a str) -> Listing<'a> {
    let language = language_of(fence);
    let file = |path| match language == "diff" && !matches!(extension(path), Some("diff" | "patch"))
    {
        true => Listing::Unclear(path),
        false => Listing::File(path),
    };
    let mut above = prose.iter().rev().filter(|line| !is_blank(line));
    let nearest = above.next().copied().unwrap_or_default();
    if let Some(path) = path_on_fence(fence).or_else(|| path_in(nearest)) {
        return file(path);
    }
    let says = |words| {
        nearest
            .split([' ', ',', ':', '*', '#'])
            .any(|word| is_among(words, word))
    };
    let heading = || {
        above
            .take(2)
            .filter(|line| line.starts_with(['#', '*']))
            .find_map(|line| path_in(line))
    };
    let is_command = |path: &str| {
        is_among(SHELLS, language) && !extension(path).is_some_and(|end| is_among(SHELLS, end))
    };
    let mentioned = path_in_sentence(nearest, Some(""));
    match mentioned.or_else(heading) {
        Some(path) if is_command(path) || (says(USING) && !says("updated complete entire")) => {
            Listing::Other
        }
        Some(path)
            if !says(PARTIAL)
                && (mentioned.is_none() || says(ANNOUNCING) || nearest.split(' ').count() <= 3) =>
        {
            file(path)
        }
        Some(path) => Listing::Unclear(path),
        None if first_line.starts_with(['#', '/'])
            && !is_among(SHELLS, language)
            && !says(USING) =>
        {
            path_in(first_line)
                .filter(|path| path_in_sentence(path, Some("")) == Some(path))
                .map_or(Listing::Other, Listing::Unclear)
        }
        None => Listing::Other,
    }
}

fn inner_fence() -> Refusal {
    Reason::Malformed.because(
        "It is unclear where a file ends. Fence a file that holds fences with more backticks.",
    )
}

/// A snippet under a file's name looks just like a whole file, so a guess at this format is checked against the file.
pub fn parse_if_sure(reply: &str) -> Result<Vec<Edit>, Refusal> {
    let edits = parse(reply)?;
    let guarded = |edit: Edit| match edit.action {
        Action::Rewrite(text) => Edit {
            action: Action::RewriteIfWhole(text),
            ..edit
        },
        _ => edit,
    };
    Ok(edits.into_iter().map(guarded).collect())
}

fn closing_fence(lines: &[&str], opener: usize, path: Option<&str>) -> Option<usize> {
    let sign = lines[opener].trim_start().chars().next()?;
    let length = |line: &str| line.trim_start().chars().take_while(|&c| c == sign).count();
    let margin = indent_of(lines[opener]).len();
    let is_rival = |at: &usize| {
        length(lines[*at]) >= length(lines[opener]) && indent_of(lines[*at]).len() <= margin
    };
    let is_bare = |at: usize| lines[at].trim().chars().all(|c| c == sign);
    let is_markdown = path.is_some_and(|path| path.ends_with(".md"));
    let mut rivals = (opener + 1..lines.len()).filter(is_rival).peekable();
    let mut inside = false;
    while let Some(at) = rivals.next() {
        // In Markdown, a bare fence opens an inner block if another follows, with code between them rather than prose.
        let opens_inner = |&next: &usize| {
            let above = lines[at + 1..next].iter().rfind(|line| !is_blank(line));
            let leads_in = above.is_some_and(|line| {
                path_in(line).is_some() || (is_blank(lines[at + 1]) && line.ends_with(':'))
            });
            is_markdown && is_bare(next) && !leads_in
        };
        if !inside && is_bare(at) && !rivals.peek().is_some_and(opens_inner) {
            return Some(at);
        }
        inside = !is_bare(at) || !inside;
    }
    None
}

pub fn render(changes: &[&FileChange]) -> String {
    let file = |change: &&FileChange| {
        let text = join_lines(&change.new);
        let fence = fence_for(&text);
        format!("{}\n{fence}\n{text}{fence}\n", change.path)
    };
    changes.iter().map(file).collect::<Vec<_>>().join("\n")
}
