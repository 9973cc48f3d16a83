//! Takes a model's reasoning out of its reply, so that drafts in it are not edits.

use std::borrow::Cow;

use crate::fence::{backtick_fences_pair_up, is_backtick_fence};
use crate::limits::MAX_REPLY_BYTES;
use crate::refusal::{Reason, Refusal};

#[derive(Clone, Copy)]
struct Markers {
    open: &'static str,
    close: &'static str,
}

impl Markers {
    const fn new(open: &'static str, close: &'static str) -> Self {
        Self { open, close }
    }
}

const REASONING_TAGS: [Markers; 5] = [
    Markers::new("<think>", "</think>"),
    Markers::new("<thinking>", "</thinking>"),
    Markers::new("<reasoning>", "</reasoning>"),
    Markers::new("<thought>", "</thought>"),
    Markers::new("[THINK]", "[/THINK]"),
];

const EDIT_MARKERS: [Markers; 4] = [
    Markers::new("<<<<<", ">>>>>"),
    Markers::new("------- SEARCH", "+++++"),
    Markers::new("<file ", "</file>"),
    Markers::new("*** Begin Patch", "*** End Patch"),
];

/// Each tag has the rest of its line read again, and a looping model writes thousands on one line.
const MOST_BYTES_REREAD: usize = MAX_REPLY_BYTES;

/// The reply without what stands between reasoning tags, or before a closing tag that has no
/// opening one.
pub fn without_reasoning(reply: &str) -> Result<Cow<'_, str>, Refusal> {
    if !REASONING_TAGS
        .iter()
        .any(|tag| reply.contains(tag.open) || reply.contains(tag.close))
    {
        return Ok(reply.into());
    }
    let mut answer = String::new();
    let mut context = Context::default();
    let mut rest = reply.trim_start();
    let mut bytes_allowed = MOST_BYTES_REREAD + reply.len();
    while let Some(line) = rest.split_inclusive('\n').next() {
        bytes_allowed = bytes_allowed
            .checked_sub(line.len())
            .ok_or_else(too_many_tags)?;
        if let Some(tag) = context.reasoning_opened_by(line) {
            rest = after_reasoning(rest, tag)?;
        } else if let Some(end) = context.end_of_unopened_reasoning(line, rest) {
            answer.clear();
            context.containers.clear();
            rest = &rest[end..];
        } else {
            context.pass(line);
            answer.push_str(line);
            rest = &rest[line.len()..];
        }
    }
    Ok(answer.into())
}

fn after_reasoning(text: &str, Markers { open, close }: Markers) -> Result<&str, Refusal> {
    let Some((_, after)) = text.split_once(close) else {
        let message = format!("The reply ends inside {open}, before any answer.");
        return Err(Reason::Truncated.because(message));
    };
    Ok(after)
}

fn too_many_tags() -> Refusal {
    Reason::Malformed.because("The reply has too many reasoning tags on one line.")
}

/// Inside one of these, a reasoning tag is a file's content.
#[derive(Clone, Copy)]
enum Container {
    Fence,
    Edit(Markers),
}

impl Container {
    fn opened_by(line: &str) -> Option<Self> {
        let line = line.trim();
        if line.ends_with("/>") {
            return None;
        }
        if is_backtick_fence(line) {
            return Some(Self::Fence);
        }
        let markers = EDIT_MARKERS
            .into_iter()
            .find(|edit| line.starts_with(edit.open));
        markers.map(Self::Edit)
    }

    fn is_closed_by(self, line: &str) -> bool {
        match self {
            Self::Fence => is_backtick_fence(line),
            Self::Edit(markers) => line.trim_start().starts_with(markers.close),
        }
    }
}

/// What the lines so far say about a tag on the next one.
#[derive(Default)]
struct Context {
    /// Those that are open, innermost last.
    containers: Vec<Container>,
    /// A container holds an opening tag, so a closing one is its partner.
    has_contained_tag: bool,
    has_hunk: bool,
    /// Counting takes a pass over the reply, so it is done once.
    fences_were_counted: bool,
}

impl Context {
    fn reasoning_opened_by(&self, line: &str) -> Option<Markers> {
        if !self.containers.is_empty() {
            return None;
        }
        REASONING_TAGS
            .into_iter()
            .find(|tag| line.starts_with(tag.open))
    }

    /// Some chat templates open the reasoning in the prompt, so the reply only closes it, even in a
    /// fence. `rest` is the reply from `line` on.
    fn end_of_unopened_reasoning(&mut self, line: &str, rest: &str) -> Option<usize> {
        for tag in REASONING_TAGS {
            let Some((before, after)) = line.split_once(tag.close) else {
                continue;
            };
            let is_outside_edits = match self.containers[..] {
                [] => !(self.has_hunk && line.starts_with([' ', '+', '-'])),
                [Container::Fence] => before.is_empty() && self.fence_is_never_closed(rest),
                _ => false,
            };
            let has_partner = self.has_contained_tag || before.contains(tag.open);
            if is_outside_edits && !has_partner && !is_quoted(line, before, after) {
                return Some(line.len() - after.len());
            }
        }
        None
    }

    /// If the fences of the `rest` pair up, none is left to close the one that is open.
    fn fence_is_never_closed(&mut self, rest: &str) -> bool {
        if self.fences_were_counted {
            return false;
        }
        self.fences_were_counted = true;
        backtick_fences_pair_up(rest)
    }

    fn pass(&mut self, line: &str) {
        match self.containers.last() {
            Some(innermost) if innermost.is_closed_by(line) => {
                self.containers.pop();
            }
            Some(Container::Edit(_)) => {}
            Some(Container::Fence) | None => self.containers.extend(Container::opened_by(line)),
        }
        if !self.containers.is_empty() && REASONING_TAGS.iter().any(|tag| line.contains(tag.open)) {
            self.has_contained_tag = true;
        }
        self.has_hunk |= line.starts_with("@@");
    }
}

/// Whether the tag between `before` and `after` is in quotes, in JSON, or a word of a sentence.
fn is_quoted(line: &str, before: &str, after: &str) -> bool {
    let is_json = line.contains("\": \"") || line.contains("\":\"");
    let is_word = before.ends_with(' ') && after.starts_with(' ');
    before.ends_with(['`', '"', '\'']) || is_json || is_word
}
