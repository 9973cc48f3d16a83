//! Takes a model's reasoning out of its reply, so that drafts in it are not edits.

use std::borrow::Cow;

use super::{Reason, Refusal};

const TAGS: [(&str, &str); 5] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<reasoning>", "</reasoning>"),
    ("<thought>", "</thought>"),
    ("[THINK]", "[/THINK]"),
];

/// Inside an edit the same tags are file content. Each pair opens and closes one.
const PAYLOADS: [(&str, &str); 5] = [
    ("<<<<<", ">>>>>"),
    ("------- SEARCH", "+++++"),
    ("<file ", "</file>"),
    ("*** Begin Patch", "*** End Patch"),
    ("```", "```"),
];

const MOST_BYTES_REREAD: usize = super::MAX_REPLY_BYTES;

pub fn without_reasoning(reply: &str) -> Result<Cow<'_, str>, Refusal> {
    if !TAGS
        .iter()
        .any(|(open, close)| reply.contains(open) || reply.contains(close))
    {
        return Ok(reply.into());
    }
    let mut answer = String::new();
    let mut place = Place::default();
    let mut rest = reply.trim_start();
    // Each tag has the rest of its line read again, and a model in a loop writes thousands on one line.
    let mut bytes_to_read = MOST_BYTES_REREAD + reply.len();
    while let Some(line) = rest.split_inclusive('\n').next() {
        bytes_to_read = bytes_to_read.checked_sub(line.len()).ok_or_else(|| {
            Reason::Malformed.because("The reply has too many reasoning tags on one line.")
        })?;
        if place.open_payloads.is_empty()
            && let Some((open, close)) = TAGS.iter().find(|(open, _)| line.starts_with(open))
        {
            let unfinished = || {
                Reason::Truncated
                    .because(format!("The reply ends inside {open}, before any answer."))
            };
            rest = rest.split_once(close).ok_or_else(unfinished)?.1;
        } else if let Some(end) = TAGS
            .iter()
            .find_map(|tag| place.end_of_unopened_reasoning(*tag, line, rest))
        {
            answer.clear();
            place.open_payloads.clear();
            rest = &rest[end..];
        } else {
            place.pass(line);
            answer.push_str(line);
            rest = &rest[line.len()..];
        }
    }
    Ok(answer.into())
}

/// What the lines so far say about a tag on the next one.
#[derive(Default)]
struct Place {
    /// What closes each edit or fence that is open, innermost last.
    open_payloads: Vec<&'static str>,
    /// An edit holds an opening tag, so a closing one is its partner.
    payload_has_tag: bool,
    has_hunk: bool,
    /// Counting takes a pass over the reply, so it is done once.
    fences_were_counted: bool,
}

impl Place {
    /// Some chat templates open the reasoning in the prompt, so the reply only closes it, even in a fence.
    fn end_of_unopened_reasoning(
        &mut self,
        (open, close): (&str, &str),
        line: &str,
        rest: &str,
    ) -> Option<usize> {
        let (before, after) = line.split_once(close)?;
        let is_quoted = before.ends_with(['`', '"', '\''])
            || line.contains("\": \"")
            || line.contains("\":\"")
            || (before.ends_with(' ') && after.starts_with(' '))
            || self.payload_has_tag
            || before.contains(open);
        let in_diff = self.has_hunk && line.starts_with([' ', '+', '-']);
        let is_outside = match self.open_payloads[..] {
            [] => !in_diff,
            ["```"] => {
                before.is_empty()
                    && !std::mem::replace(&mut self.fences_were_counted, true)
                    && fences_pair_up(rest)
            }
            _ => false,
        };
        (is_outside && !is_quoted).then_some(line.len() - after.len())
    }

    fn pass(&mut self, line: &str) {
        let trimmed = line.trim();
        match self.open_payloads.last() {
            Some(close) if trimmed.starts_with(close) => drop(self.open_payloads.pop()),
            None | Some(&"```") if !trimmed.ends_with("/>") => {
                let opened = PAYLOADS.iter().find(|(open, _)| trimmed.starts_with(open));
                self.open_payloads.extend(opened.map(|(_, close)| *close));
            }
            _ => {}
        }
        self.payload_has_tag |=
            !self.open_payloads.is_empty() && TAGS.iter().any(|(open, _)| line.contains(open));
        self.has_hunk |= line.starts_with("@@");
    }
}

/// If they do, the fence that is open before this text is never closed.
fn fences_pair_up(text: &str) -> bool {
    text.lines()
        .filter(|line| line.trim_start().starts_with("```"))
        .count()
        .is_multiple_of(2)
}
