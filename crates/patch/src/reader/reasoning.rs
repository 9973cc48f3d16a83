//! Takes a model's reasoning, and the tags round its answer, out of its reply. So drafts are not
//! edits.

use std::borrow::Cow;
use std::ops::Range;

use crate::fence::{backtick_fences_pair_up, is_backtick_fence};
use crate::formats::faults::malformed_at;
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

/// gpt-oss reasons in a channel.
const ANALYSIS: Markers = Markers::new("<|channel|>analysis<|message|>", "<|end|>");
/// The same, from a server that drops special tokens.
const BARE_ANALYSIS: Markers = Markers::new("analysis", "assistantfinal");

const REASONING_TAGS: [Markers; 8] = [
    Markers::new("<think>", "</think>"),
    Markers::new("<thinking>", "</thinking>"),
    Markers::new("<reasoning>", "</reasoning>"),
    Markers::new("<thought>", "</thought>"),
    Markers::new("<seed:think>", "</seed:think>"),
    Markers::new("[THINK]", "[/THINK]"),
    Markers::new("◁think▷", "◁/think▷"),
    ANALYSIS,
];

/// What stands round an answer. The opening and the closing ones need not pair up.
const ANSWER_TAGS: [Markers; 6] = [
    Markers::new("<answer>", "</answer>"),
    Markers::new("<final_answer>", "</final_answer>"),
    Markers::new("<response>", "</response>"),
    Markers::new("<|start|>assistant", "<|end|>"),
    Markers::new("<|channel|>final<|message|>", "<|return|>"),
    Markers::new("<|channel|>commentary<|message|>", "<|call|>"),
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
    if !has_tags(reply) {
        return Ok(reply.into());
    }
    let answer = Answer::find(reply)?;
    let pieces = answer.pieces.into_iter().map(|piece| &reply[piece]);
    Ok(pieces.collect::<String>().into())
}

/// As `without_reasoning`, but every line keeps its number, and a closing tag that may or may not
/// take edits with it is refused.
pub fn blank_out_reasoning(reply: &str) -> Result<String, Refusal> {
    if !has_tags(reply) {
        return Ok(reply.to_owned());
    }
    let answer = Answer::find(reply)?;
    if let Some(offset) = answer.unclear_tag {
        let fault = "it is unclear whether this tag makes drafts of the edits above it. \
                     Send the edits alone.";
        return Err(malformed_at(reply[..offset].matches('\n').count(), fault));
    }
    let mut text = String::new();
    let mut at = 0;
    for piece in answer.pieces {
        text.extend(reply[at..piece.start].matches('\n'));
        at = piece.end;
        text.push_str(&reply[piece]);
    }
    Ok(text)
}

fn has_tags(reply: &str) -> bool {
    let mut tags = REASONING_TAGS.iter().chain(&ANSWER_TAGS);
    has_bare_analysis(reply) || tags.any(|tag| holds(reply, tag.open) || holds(reply, tag.close))
}

fn holds(text: &str, tag: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), tag.as_bytes()).is_some()
}

fn has_bare_analysis(reply: &str) -> bool {
    reply.starts_with(BARE_ANALYSIS.open) && reply.contains(BARE_ANALYSIS.close)
}

#[derive(Default)]
struct Answer {
    /// The bytes of the reply that make it up.
    pieces: Vec<Range<usize>>,
    /// Where a closing tag stands that was taken for the end of reasoning, though it may be none.
    unclear_tag: Option<usize>,
}

impl Answer {
    fn find(reply: &str) -> Result<Self, Refusal> {
        let mut answer = Self::default();
        let mut context = Context::default();
        let mut rest = reply.trim_start();
        if has_bare_analysis(reply) {
            rest = after_reasoning(reply, BARE_ANALYSIS)?;
        }
        let mut bytes_allowed = MOST_BYTES_REREAD + reply.len();
        while let Some(line) = rest.split_inclusive('\n').next() {
            let start = reply.len() - rest.len();
            bytes_allowed = bytes_allowed
                .checked_sub(line.len())
                .ok_or_else(too_many_tags)?;
            if let Some(tag) = context.reasoning_opened_by(line) {
                rest = after_reasoning(rest, tag)?;
                context.has_reasoned = true;
            } else if let Some(tag) = context.answer_opened_by(line) {
                rest = &rest[tag.open.len()..];
            } else if let Some(end) = context.end_of_unopened_reasoning(line, rest) {
                if context.has_edits && (!end.is_sure || context.has_reasoned) {
                    answer.unclear_tag = Some(start);
                }
                answer.pieces.clear();
                context.start_answer();
                rest = &rest[end.offset..];
            } else {
                let (kept, tag) = context.split_at_end_of_answer(line, rest);
                context.pass(kept);
                answer.pieces.push(start..start + kept.len());
                rest = &rest[kept.len() + tag.len()..];
            }
        }
        Ok(answer)
    }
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

/// Inside one of these, a tag is a file's content.
#[derive(Clone, Copy)]
enum Container {
    Fence,
    Edit(Markers),
}

impl Container {
    fn opened_by(line: &str) -> Option<Self> {
        let line = line.trim();
        if is_backtick_fence(line) {
            return Some(Self::Fence);
        }
        let markers = EDIT_MARKERS
            .into_iter()
            .find(|edit| line.starts_with(edit.open))?;
        let ends_here = line.ends_with("/>") || line.ends_with(markers.close);
        (!ends_here).then_some(Self::Edit(markers))
    }

    fn is_closed_by(self, line: &str) -> bool {
        match self {
            Self::Fence => is_backtick_fence(line),
            Self::Edit(markers) => {
                let line = line.trim();
                line.starts_with(markers.close) || line.ends_with(markers.close)
            }
        }
    }
}

struct EndOfReasoning {
    /// In its line, after the tag.
    offset: usize,
    is_sure: bool,
}

/// What the lines so far say about a tag on the next one.
#[derive(Default)]
struct Context {
    /// Those that are open, innermost last.
    containers: Vec<Container>,
    /// A container holds an opening tag, so a closing one is its partner.
    has_contained_tag: bool,
    /// Reasoning was opened or closed before, so no template has left it open.
    has_reasoned: bool,
    has_answer_tag: bool,
    /// The answer so far has a fence or an edit.
    has_edits: bool,
    in_hunk: bool,
    /// Counting takes a pass over the reply, so it is done once.
    fences_were_counted: bool,
}

impl Context {
    fn is_hunk_line(&self, line: &str) -> bool {
        line.starts_with("@@") || (self.in_hunk && line.starts_with([' ', '+', '-', '\\', '\n']))
    }

    fn is_prose(&self, line: &str) -> bool {
        self.containers.is_empty() && !self.is_hunk_line(line)
    }

    fn reasoning_opened_by(&self, line: &str) -> Option<Markers> {
        let mut tags = REASONING_TAGS.into_iter();
        tags.find(|tag| self.is_prose(line) && line.trim_start().starts_with(tag.open))
    }

    fn answer_opened_by(&mut self, line: &str) -> Option<Markers> {
        let mut tags = ANSWER_TAGS.into_iter();
        let tag = tags.find(|tag| self.is_prose(line) && line.starts_with(tag.open))?;
        self.has_answer_tag = true;
        Some(tag)
    }

    /// The line up to a tag that closes the answer, and that tag. It may be glued to an edit.
    fn split_at_end_of_answer<'a>(&self, line: &'a str, rest: &str) -> (&'a str, &'static str) {
        if !self.has_answer_tag {
            return (line, "");
        }
        for tag in ANSWER_TAGS {
            let Some((before, after)) = line.split_once(tag.close) else {
                continue;
            };
            let ends_reply = rest[line.len() - after.len()..].trim_start().is_empty();
            let ends_container = matches!(self.containers[..], [only] if only.is_closed_by(before));
            let ends_line = after.trim().is_empty() || after.starts_with("<|");
            if ends_reply || (ends_line && (ends_container || self.is_prose(line))) {
                return (before, tag.close);
            }
        }
        (line, "")
    }

    /// Some chat templates open the reasoning in the prompt, so the reply only closes it, even in a
    /// fence. `rest` is the reply from `line` on.
    fn end_of_unopened_reasoning(&mut self, line: &str, rest: &str) -> Option<EndOfReasoning> {
        for tag in REASONING_TAGS {
            let Some((before, after)) = line.split_once(tag.close) else {
                continue;
            };
            // That tag ends every message, so only the start of another shows what it ended.
            if tag.close == ANALYSIS.close && (self.has_answer_tag || !after.starts_with("<|")) {
                continue;
            }
            let is_outside_edits = match self.containers[..] {
                [] => !self.is_hunk_line(line),
                [Container::Fence] if is_backtick_fence(before) => true,
                [Container::Fence] => before.is_empty() && self.fence_is_never_closed(rest),
                _ => false,
            };
            let has_partner = self.has_contained_tag || before.contains(tag.open);
            if is_outside_edits && !has_partner && !is_part_of_sentence(line, before, after) {
                return Some(EndOfReasoning {
                    offset: line.len() - after.len(),
                    is_sure: !stops_in_mid_sentence(before),
                });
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

    fn start_answer(&mut self) {
        self.containers.clear();
        self.has_reasoned = true;
        self.has_edits = false;
        self.in_hunk = false;
    }

    fn pass(&mut self, line: &str) {
        self.in_hunk = self.is_hunk_line(line);
        match self.containers.last() {
            _ if self.in_hunk && !is_end_of_block(line) => {}
            Some(innermost) if innermost.is_closed_by(line) => {
                self.containers.pop();
            }
            Some(Container::Edit(_)) => {}
            Some(Container::Fence) | None => self.containers.extend(Container::opened_by(line)),
        }
        let is_contained = self.in_hunk || !self.containers.is_empty();
        self.has_edits |= is_contained || line.starts_with("<file ") || has_json_member(line);
        if REASONING_TAGS.iter().any(|tag| line.contains(tag.open)) {
            self.has_contained_tag |= is_contained;
            self.has_reasoned = true;
        }
    }
}

/// Cline's closing marker starts as an added line does.
fn is_end_of_block(line: &str) -> bool {
    line.starts_with("+++++++ REPLACE")
}

fn has_json_member(line: &str) -> bool {
    line.contains("\": \"") || line.contains("\":\"")
}

/// Whether the tag between `before` and `after` is in quotes, in JSON, or a word of a sentence.
fn is_part_of_sentence(line: &str, before: &str, after: &str) -> bool {
    let is_quoted = before.ends_with(['`', '"', '\'', '(']) && !is_backtick_fence(before);
    let is_punctuated = after.starts_with(['.', ',', ';', ':', ')', '?', '!'])
        && !after[1..].starts_with(|c: char| c.is_alphanumeric() || c == '/');
    let word_follows = after.starts_with(' ') && !after.trim().is_empty();
    let is_inside = word_follows && stops_in_mid_sentence(before);
    is_quoted || has_json_member(line) || is_punctuated || is_inside || is_subject(before, after)
}

/// As in "</think> is the tag to look for".
fn is_subject(before: &str, after: &str) -> bool {
    let mut words = after.split_whitespace();
    let is_plain_word = |word: &str| word.chars().all(char::is_lowercase);
    before.trim().is_empty()
        && after.starts_with(' ')
        && words.next().is_some_and(is_plain_word)
        && words.next().is_some()
}

fn stops_in_mid_sentence(before: &str) -> bool {
    let words = before.trim_end();
    !words.is_empty() && before.ends_with([' ', ':', '*']) && !words.ends_with(['.', '!', '?'])
}
