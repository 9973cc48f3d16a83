//! Reads a reply, tells its format, and hands it to that format's parser.

use std::borrow::Cow;
use std::io::{self, Read};

use super::format::Format;
use super::reasoning::without_reasoning;
use super::{codex_patch, json, search_replace, udiff, whole, xml};
use crate::edit::{Action, Edit};
use crate::limits::{MAX_EDITS, MAX_REPLY_BYTES, MIB};
use crate::refusal::{Reason, Refusal};
use crate::text::BOM;

/// Stops just past the limit, so that a larger reply is refused without being held.
pub fn read_reply(source: impl Read) -> io::Result<String> {
    let most_bytes = MAX_REPLY_BYTES + char::MAX.len_utf8();
    let mut bytes = Vec::new();
    source.take(most_bytes as u64).read_to_end(&mut bytes)?;
    // Where the read stopped at the limit, a split character is not the fault to name.
    if bytes.len() > MAX_REPLY_BYTES {
        return Ok(String::from_utf8_lossy(&bytes).into_owned());
    }
    io::read_to_string(&bytes[..])
}

/// The format that a reply was read in, and its edits. Without a format, the reply's first marker
/// decides.
pub fn parse_reply(reply: &str, format: Option<Format>) -> Result<(Format, Vec<Edit>), Refusal> {
    if reply.len() > MAX_REPLY_BYTES {
        return Err(over_limit(MAX_REPLY_BYTES / MIB, "MiB"));
    }
    let reply = with_unix_line_ends(reply.trim_start_matches(BOM));
    let answer = without_reasoning(&reply)?;
    let read_as = format.or_else(|| detect(&answer));
    let edits = match read_as {
        Some(Format::Xml | Format::Selectors) => xml::parse(&answer, format)?,
        Some(Format::SearchReplace) => search_replace::parse(&answer)?,
        Some(Format::Udiff) => udiff::parse(&answer)?,
        Some(Format::Patch) => codex_patch::parse(&answer)?,
        Some(Format::Json) => json::parse(&answer)?,
        Some(Format::Whole) => whole::parse(&answer)?,
        None => whole::parse_as_guess(&answer)?,
    };
    let Some(first) = edits.first() else {
        return Err(no_edits(&answer, format));
    };
    if edits
        .iter()
        .all(|edit| matches!(edit.action, Action::Mention(_)))
    {
        return Err(only_mentions(&first.path));
    }
    if edits.len() > MAX_EDITS {
        return Err(over_limit(MAX_EDITS, "edits"));
    }
    Ok((read_as.unwrap_or(Format::Whole), edits))
}

/// A `\r` alone ends a line only in a reply that has no `\n`.
fn with_unix_line_ends(reply: &str) -> Cow<'_, str> {
    if !reply.contains('\r') {
        return reply.into();
    }
    let line_end = if reply.contains('\n') { "\r\n" } else { "\r" };
    reply.replace(line_end, "\n").into()
}

/// `whole` has no marker, so it is never the answer.
fn detect(answer: &str) -> Option<Format> {
    let mut above = "";
    for line in answer.lines() {
        if search_replace::is_marker(line) {
            return Some(Format::SearchReplace);
        }
        if codex_patch::is_marker(line) {
            return Some(Format::Patch);
        }
        if xml::is_marker(line) {
            return Some(xml::dialect(answer));
        }
        if udiff::is_marker(above, line) {
            return Some(Format::Udiff);
        }
        above = line;
    }
    json::is_present(answer).then_some(Format::Json)
}

fn no_edits(answer: &str, wanted: Option<Format>) -> Refusal {
    if let Some(wanted) = wanted
        && let Some(seen) = detect(answer)
        && seen != wanted
    {
        let message = format!("The reply is in the {seen} format, not {wanted}.");
        return Reason::Malformed.because(message);
    }
    Reason::NoEdits.because("The reply holds no edits.")
}

fn only_mentions(path: &str) -> Refusal {
    Reason::Malformed.because(format!(
        "It is unclear whether the reply gives all of {path}. \
         Put the path on a line of its own, then the entire file."
    ))
}

fn over_limit(limit: usize, unit: &str) -> Refusal {
    Reason::Malformed.because(format!("The reply is over the limit of {limit} {unit}."))
}
