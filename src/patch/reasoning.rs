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
    while let Some(line) = rest.split_inclusive('\n').next() {
        let trimmed = line.trim();
        if open_payloads.is_empty() {
            if let Some((open, close)) = TAGS.iter().find(|(open, _)| line.starts_with(open)) {
                let unfinished =
                    || Reason::Truncated.because(format!("The reply ends inside {open}, before any answer."));
                rest = rest.split_once(close).ok_or_else(unfinished)?.1;
                continue;
            }
            // Some chat templates open the reasoning in the prompt, so the reply only closes it.
            let is_diff_line = line.starts_with([' ', '+', '-']);
            if !is_diff_line && TAGS.iter().any(|(open, close)| trimmed.ends_with(close) && !line.contains(open)) {
                answer.clear();
                rest = &rest[line.len()..];
                continue;
            }
        }
        match open_payloads.last() {
            Some(close) if trimmed.starts_with(close) => drop(open_payloads.pop()),
            None | Some(&"```") if !trimmed.ends_with("/>") => {
                open_payloads
                    .extend(PAYLOADS.iter().find(|(open, _)| trimmed.starts_with(open)).map(|(_, close)| *close));
            }
            _ => {}
        }
        answer.push_str(line);
        rest = &rest[line.len()..];
    }
    Ok(answer.into())
}
