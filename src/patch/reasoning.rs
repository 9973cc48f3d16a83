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

pub fn without_reasoning(reply: &str) -> Result<Cow<'_, str>, Refusal> {
    if !TAGS.iter().any(|(open, close)| reply.contains(open) || reply.contains(close)) {
        return Ok(reply.into());
    }
    let mut answer = String::new();
    let mut open_payloads: Vec<&str> = Vec::new();
    let mut rest = reply.trim_start();
    let was_counted = std::cell::Cell::new(false);
    let (mut was_opened, mut has_hunk) = (false, false);
    while let Some(line) = rest.split_inclusive('\n').next() {
        let trimmed = line.trim();
        if open_payloads.is_empty()
            && let Some((open, close)) = TAGS.iter().find(|(open, _)| line.starts_with(open))
        {
            let unfinished = || Reason::Truncated.because(format!("The reply ends inside {open}, before any answer."));
            rest = rest.split_once(close).ok_or_else(unfinished)?.1;
            continue;
        }
        // Some chat templates open the reasoning in the prompt, so the reply only closes it, even in a fence.
        let in_open_fence = open_payloads == ["```"] && !line.starts_with([' ', '+', '-']);
        let closes = |(open, close): &(&str, &str)| {
            let (before, after) = line.split_once(close)?;
            let is_quoted = before.ends_with(['`', '"', '\''])
                || line.contains("\": \"")
                || line.contains("\":\"")
                || (before.ends_with(' ') && after.starts_with(' '))
                || was_opened
                || before.contains(open);
            let in_diff = line.starts_with([' ', '+', '-']) && has_hunk;
            let is_outside = (open_payloads.is_empty() && !in_diff)
                || (in_open_fence && before.is_empty() && !was_counted.replace(true) && fences_pair_up(rest));
            (is_outside && !is_quoted).then_some(line.len() - after.len())
        };
        if let Some(end) = TAGS.iter().find_map(closes) {
            (answer, open_payloads, rest) = (String::new(), Vec::new(), &rest[end..]);
            continue;
        }
        match open_payloads.last() {
            Some(close) if trimmed.starts_with(close) => drop(open_payloads.pop()),
            None | Some(&"```") if !trimmed.ends_with("/>") => {
                open_payloads
                    .extend(PAYLOADS.iter().find(|(open, _)| trimmed.starts_with(open)).map(|(_, close)| *close));
            }
            _ => {}
        }
        was_opened |= !open_payloads.is_empty() && TAGS.iter().any(|(open, _)| line.contains(open));
        has_hunk |= line.starts_with("@@");
        answer.push_str(line);
        rest = &rest[line.len()..];
    }
    Ok(answer.into())
}

/// If they do, the fence that is open before this text is never closed.
fn fences_pair_up(text: &str) -> bool {
    text.lines().filter(|line| line.trim_start().starts_with("```")).count().is_multiple_of(2)
}
