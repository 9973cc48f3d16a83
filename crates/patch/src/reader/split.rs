//! Cuts an answer into parts, in one pass from the top.

use std::collections::BTreeSet;

use super::dedent::edits_in;
use super::fences::{closing_fence, fenced_text, is_outer_fence};
use super::lead_in::{LeadIn, is_wrapping};
use super::names::{names_in_sentence, path_line};
use super::parts::{Kind, Listing, ListingEnd, Part};
use super::project::Project;
use super::shell::{edits_project, enters_folder};
use super::strays::{has_marker, has_shape_of_code, is_changed_line};
use crate::fence::{self, Opening, is_fence};
use crate::file_types::{Sort, is_diff_label, is_document, label_fits, sort_of_label};
use crate::formats::format::Format;
use crate::formats::marked::{format_opened_at, parse_at};
use crate::formats::source::Source;
use crate::limits::MAX_EDITS;
use crate::text::{has_words, is_blank, join_lines, non_blank};

/// Markdown takes lines for code from this indentation on.
const CODE_INDENT: &str = "    ";

pub struct Split<'a> {
    pub parts: Vec<Part<'a>>,
    /// The lines that lie in no part, and are not blank.
    pub prose: Vec<&'a str>,
    /// The first line below the last part.
    pub end: usize,
}

pub fn split<'a>(source: &Source<'a>, named: Option<Format>, project: &Project) -> Split<'a> {
    let mut splitter = Splitter {
        source,
        named,
        project,
        parts: Vec::new(),
        prose: Vec::new(),
        next: 0,
        prose_start: 0,
        open_fence: None,
        outer_fence: None,
        next_marker: 0,
        broken: BTreeSet::new(),
        fences_may_close: true,
    };
    while splitter.next < source.lines.len() && splitter.parts.len() <= MAX_EDITS {
        splitter.read_part();
    }
    Split {
        parts: splitter.parts,
        prose: splitter.prose,
        end: splitter.prose_start,
    }
}

struct Splitter<'s, 'a> {
    source: &'s Source<'a>,
    named: Option<Format>,
    project: &'s Project<'s>,
    parts: Vec<Part<'a>>,
    prose: Vec<&'a str>,
    /// The first line that is not read yet.
    next: usize,
    /// The first line below the last part.
    prose_start: usize,
    /// The fence round the edits that are being read.
    open_fence: Option<EditFence<'a>>,
    /// The fence round a whole reply.
    outer_fence: Option<Opening>,
    /// No edit opens between the present line and this one.
    next_marker: usize,
    /// A parser that fails may have read to the end, so it is not tried again.
    broken: BTreeSet<Format>,
    /// The same holds for the search for a closing fence.
    fences_may_close: bool,
}

struct EditFence<'a> {
    label: &'a str,
    /// The indexes of its lines that are no part of an edit.
    loose_lines: Vec<usize>,
}

impl<'a> Splitter<'_, 'a> {
    fn read_part(&mut self) {
        let at = self.next;
        self.next += 1;
        if let Some(format) = self.format_at(at) {
            self.read_edits(format, at);
        } else if is_fence(self.source.lines[at]) {
            self.read_fence(at);
        } else {
            self.read_prose(at);
        }
    }

    fn format_at(&self, at: usize) -> Option<Format> {
        format_opened_at(self.source, at).filter(|format| !self.broken.contains(format))
    }

    fn push(&mut self, line: usize, kind: Kind<'a>, end: usize) {
        // A listing's own fence may hold its path.
        let has_fence = is_fence(self.source.lines[line]);
        let lead_in = self.prose_start..line + usize::from(has_fence);
        self.parts.push(Part {
            line,
            lead_in,
            kind,
        });
        self.next = end;
        self.prose_start = end;
    }

    /// The prose round such a part still leads into the next.
    fn push_within_prose(&mut self, line: usize, kind: Kind<'a>) {
        self.parts.push(Part {
            line,
            lead_in: self.prose_start.min(line)..line,
            kind,
        });
    }

    fn read_edits(&mut self, format: Format, at: usize) {
        let in_fence = self.open_fence.is_some();
        match parse_at(self.source, at, format, self.named, in_fence) {
            Ok(parsed) => self.push(at, Kind::Edits(format, parsed.content), parsed.end),
            Err(refusal) => {
                self.broken.insert(format);
                self.push_within_prose(at, Kind::Broken(format, refusal));
            }
        }
    }

    fn read_fence(&mut self, at: usize) {
        let line = self.source.lines[at];
        let is_bare = fence::info(line).is_empty();
        if let Some(open) = self.open_fence.take()
            && is_bare
        {
            self.report_loose_lines(&open);
            if sort_of_label(open.label) == Some(Sort::Script) {
                self.prose_start = at + 1;
            }
            return;
        }
        if is_bare && self.closes_wrapping(at) {
            return;
        }
        let lines = &self.source.lines;
        let lead_in = LeadIn::read(&lines[self.prose_start..=at], self.project);
        let file = lead_in.direct_path().map(|line| line.path);
        let holds_markdown = lead_in.subjects().iter().any(|path| path.ends_with(".md"));
        let may_wrap = file.is_none() && !holds_markdown && self.outer_fence.is_none();
        if may_wrap && is_outer_fence(lines, at, self.project) {
            self.outer_fence = Some(Opening::of(line));
            return;
        }
        let label = fence::language(line);

        let close = self.closing_fence(at, holds_markdown);
        let end = close.unwrap_or(lines.len());
        if self.holds_edits(at, end, file) {
            let loose_lines = Vec::new();
            self.open_fence = Some(EditFence { label, loose_lines });
            return;
        }
        let text = fenced_text(line, &lines[at + 1..end]);
        let is_indented = line.starts_with(' ')
            && close.is_some()
            && !file.is_some_and(|file| label_fits("diff", file));
        if let Some((format, content)) = is_indented.then(|| edits_in(&text, self.named)).flatten()
        {
            return self.push(at, Kind::Edits(format, content), end + 1);
        }
        let listing = Listing {
            label,
            text,
            end: close.map_or(ListingEnd::Missing, |_| ListingEnd::Fence),
        };
        self.push(at, Kind::Listing(listing), lines.len().min(end + 1));
    }

    /// Whether a bare fence closes the one round the reply, or one whose opening was left out.
    fn closes_wrapping(&mut self, at: usize) -> bool {
        let lines = &self.source.lines;
        let follows_part = at == self.prose_start && at > 0;
        let follows_edit = follows_part && !is_fence(lines[at - 1]);
        let is_last_fence = || !lines[at + 1..].iter().any(|line| is_fence(line));
        let closes_outer = |outer: &mut Opening| {
            outer.is_matched_by(lines[at]) && (follows_part || is_last_fence())
        };
        self.outer_fence.take_if(closes_outer).is_some() || follows_edit
    }

    fn closing_fence(&mut self, at: usize, holds_markdown: bool) -> Option<usize> {
        let lines = &self.source.lines;
        if !self.fences_may_close {
            return (at + 1..lines.len()).find(|&below| is_fence(lines[below]));
        }
        let close = closing_fence(lines, at, holds_markdown, self.project);
        self.fences_may_close = close.is_some();
        close
    }

    /// Whether the fence at `open` wraps edits, and not a `file` whose text shows some.
    fn holds_edits(&mut self, open: usize, end: usize, file: Option<&str>) -> bool {
        let lines = &self.source.lines;
        let mut below = self.next_marker.max(open + 1)..lines.len();
        let marker = below.find(|&at| self.format_at(at).is_some());
        self.next_marker = marker.unwrap_or(lines.len());
        let (Some(marker), Some(file)) = (marker.filter(|&at| at < end), file) else {
            return self.next_marker < end;
        };
        let may_be_whole = matches!(self.named, None | Some(Format::Whole));
        let label = fence::language(lines[open]);
        let starts_with_edit = lines[open + 1..marker].iter().all(|line| is_blank(line));
        let is_text_of_file = match self.format_at(marker) {
            Some(Format::Json) if starts_with_edit => label_fits("json", file),
            Some(Format::Udiff) if starts_with_edit => label_fits("diff", file),
            _ if starts_with_edit || is_diff_label(label) => false,
            // Code seldom gains its first such line, unless a block was left in it.
            Some(Format::SearchReplace) if !is_document(file) => {
                let old = self.project.at(file);
                self.named.is_some() && old.is_none_or(|old| old.text.contains(lines[marker]))
            }
            _ => self.named.is_some() || is_document(file),
        };
        !(may_be_whole && is_text_of_file)
    }

    fn read_prose(&mut self, at: usize) {
        let line = self.source.lines[at];
        let above = at.checked_sub(1).map_or("", |at| self.source.lines[at]);
        if has_marker(line) || is_changed_line(above, line) {
            let removed = above.starts_with('-').then_some(above);
            let text = join_lines(removed.into_iter().chain([line]));
            self.push_within_prose(at, Kind::Stray(text));
        } else if let Some(open) = &mut self.open_fence {
            open.loose_lines.push(at);
        } else if self.opens_indented_code(at) {
            self.read_indented_code(at);
        } else if self.is_unfenced_file(at) {
            self.push_within_prose(at, Kind::Stray(join_lines([line])));
        } else if !is_blank(line) {
            self.prose.push(line);
        }
    }

    /// Code just below a path.
    fn is_unfenced_file(&self, at: usize) -> bool {
        let lines = &self.source.lines;
        let is_code = has_shape_of_code(lines[at]) && !lines[at].contains('`');
        let above = non_blank(&lines[self.prose_start..at]).rev();
        is_code
            && above
                .take(3)
                .any(|line| path_line(line, self.project).is_some())
    }

    fn opens_indented_code(&self, at: usize) -> bool {
        let lines = &self.source.lines;
        let code = lines[at].trim_start();
        let is_list_item = code.starts_with(|c: char| matches!(c, '-' | '*') || c.is_numeric());
        let mut above = lines[self.prose_start..at].iter().rev().take(2);
        let is_announced = above
            .find(|line| !is_blank(line))
            .is_some_and(|line| line.ends_with(':') && !line.starts_with(CODE_INDENT));
        lines[at].starts_with(CODE_INDENT) && has_words(code) && !is_list_item && is_announced
    }

    fn read_indented_code(&mut self, at: usize) {
        let lines = &self.source.lines;
        let is_code = |&at: &usize| {
            let line = lines[at];
            let is_indented = is_blank(line) || line.starts_with(CODE_INDENT);
            is_indented && !is_fence(line) && self.format_at(at).is_none()
        };
        let end = at + (at..lines.len()).take_while(is_code).count();
        let listing = Listing {
            label: "",
            text: fenced_text(CODE_INDENT, &lines[at..end]),
            end: ListingEnd::Dedent,
        };
        self.push_within_prose(at, Kind::Listing(listing));
        self.next = end;
    }

    /// Code that shares a fence with edits may be meant as one, and a command may change theirs.
    fn report_loose_lines(&mut self, fence: &EditFence) {
        let holds_prose = matches!(
            sort_of_label(fence.label),
            Some(Sort::Script | Sort::Document)
        );
        let may_hold_code = !holds_prose && fence.label != "xml" && !is_diff_label(fence.label);
        for &at in &fence.loose_lines {
            let line = self.source.lines[at];
            let is_command = enters_folder(line, self.project)
                || (!line.contains("<<") && edits_project(line, self.project));
            if is_command || (may_hold_code && !self.is_packaging(line)) {
                self.push_within_prose(at, Kind::Stray(join_lines([line])));
            }
        }
    }

    /// A path, a comment, a tag, or the ends of a here-document.
    fn is_packaging(&self, line: &str) -> bool {
        let line = line.trim();
        !has_words(line)
            || is_wrapping(line)
            || line.starts_with(['#', '/', '<'])
            || line.contains("<<")
            || !line.contains([' ', '(', '='])
            || !names_in_sentence(line, self.project).is_empty()
    }
}
