//! The reply formats. Each file reads one, writes it, and teaches it to a model.

mod codex_patch;
mod json;
mod path_line;
mod search_replace;
mod udiff;
mod whole;
mod xml;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::Path;

pub use json::edits_from_value;
use serde::Serialize;
use strum::{Display, EnumString, VariantArray};

use super::reasoning::without_reasoning;
use super::render::FileChange;
use super::{Action, Edit, MAX_EDITS, MAX_REPLY_BYTES, Reason, Refusal};

/// A way of writing edits in a reply.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Format {
    /// Repo Prompt's `<file>` and `<change>` elements.
    #[default]
    Xml,
    /// Aider's SEARCH/REPLACE blocks.
    SearchReplace,
    /// A unified diff.
    Udiff,
    /// Codex's `*** Begin Patch` envelope.
    Patch,
    /// A list of objects, as in a tool call.
    Json,
    /// A start and an end snippet round the range to replace.
    Selectors,
    /// Each file in full.
    Whole,
}

impl<'de> serde::Deserialize<'de> for Format {
    /// Reads the name in any letter case, and lists the choices when it is unknown.
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        name.trim().parse().map_err(|_| {
            let choices: Vec<String> = Self::VARIANTS.iter().map(Self::to_string).collect();
            serde::de::Error::custom(format!(
                "`{name}` is unknown. Choose from: {}",
                choices.join(", ")
            ))
        })
    }
}

/// The edits of a reply and the format that they were read in. Without a format, the reply's first marker decides.
pub fn parse_reply(reply: &str, format: Option<Format>) -> Result<(Format, Vec<Edit>), Refusal> {
    if reply.len() > MAX_REPLY_BYTES {
        return Err(Reason::Malformed.because(format!(
            "The reply is over the limit of {} MiB.",
            MAX_REPLY_BYTES >> 20
        )));
    }
    let reply = reply.trim_start_matches('\u{feff}');
    let reply: Cow<str> = if reply.contains('\r') {
        reply
            .replace(if reply.contains('\n') { "\r\n" } else { "\r" }, "\n")
            .into()
    } else {
        reply.into()
    };
    let answer = without_reasoning(&reply)?;
    let read_as = format.or_else(|| detect(&answer));
    let edits = match read_as {
        Some(Format::Xml | Format::Selectors) => xml::parse(&answer, format)?,
        Some(Format::SearchReplace) => search_replace::parse(&answer)?,
        Some(Format::Udiff) => udiff::parse(&answer)?,
        Some(Format::Patch) => codex_patch::parse(&answer)?,
        Some(Format::Json) => json::parse(&answer)?,
        Some(Format::Whole) => whole::parse(&answer)?,
        None => whole::parse_if_sure(&answer)?,
    };
    match (edits.len(), format, detect(&answer)) {
        (0, Some(wanted), Some(seen)) if seen != wanted => {
            Err(Reason::Malformed.because(format!("The reply is in the {seen} format, not {wanted}.")))
        }
        (0, ..) => Err(Reason::NoEdits.because("The reply holds no edits.")),
        _ if edits.iter().all(|edit| matches!(edit.action, Action::Mention(_))) => Err(Reason::Malformed.because(format!(
            "It is unclear whether the reply gives all of {}. Put the path on a line of its own, then the entire file.",
            edits[0].path
        ))),
        (count, ..) if count > MAX_EDITS => {
            Err(Reason::Malformed.because(format!("The reply is over the limit of {MAX_EDITS} edits.")))
        }
        _ => Ok((read_as.unwrap_or(Format::Whole), edits)),
    }
}

fn detect(answer: &str) -> Option<Format> {
    let mut previous = "";
    let by_marker = answer.lines().find_map(|line| {
        let above = std::mem::replace(&mut previous, line);
        if search_replace::is_opener(line) || search_replace::is_closer(line) {
            Some(Format::SearchReplace)
        } else if codex_patch::is_opener(line) {
            Some(Format::Patch)
        } else if xml::is_opener(line) {
            Some(
                if answer.contains("<start_selector>") && !answer.contains("<search>") {
                    Format::Selectors
                } else {
                    Format::Xml
                },
            )
        } else {
            (line.starts_with("diff --git ")
                || line.starts_with("@@ ")
                || udiff::is_header(above, line))
            .then_some(Format::Udiff)
        }
    });
    by_marker.or_else(|| json::is_present(answer).then_some(Format::Json))
}

impl Format {
    /// A reply that makes these changes.
    #[doc(hidden)]
    pub fn render<'a>(self, changes: impl IntoIterator<Item = &'a FileChange<'a>>) -> String {
        let changes: &[&FileChange] = &Vec::from_iter(changes);
        match self {
            Self::Xml => xml::render(changes, false),
            Self::Selectors => xml::render(changes, true),
            Self::SearchReplace => search_replace::render(changes),
            Self::Udiff => udiff::render(changes),
            Self::Patch => codex_patch::render(changes),
            Self::Json => json::render(changes),
            Self::Whole => whole::render(changes),
        }
    }

    /// The rules of the format, for a prompt.
    pub(crate) fn rules(self) -> &'static str {
        match self {
            Self::Xml => xml::RULES,
            Self::Selectors => xml::SELECTOR_RULES,
            Self::SearchReplace => search_replace::RULES,
            Self::Udiff => udiff::RULES,
            Self::Patch => codex_patch::RULES,
            Self::Json => json::RULES,
            Self::Whole => whole::RULES,
        }
    }

    /// How to create, delete and rename files, which the benchmark never asks for.
    #[doc(hidden)]
    pub fn file_rules(self) -> &'static str {
        match self {
            Self::Xml | Self::Selectors => xml::FILE_RULES,
            Self::SearchReplace => "To create a file, leave the SEARCH part empty.",
            Self::Udiff => {
                "To create a file, give /dev/null as the old path; to delete one, as the new path."
            }
            Self::Patch => codex_patch::FILE_RULES,
            Self::Json => json::FILE_RULES,
            Self::Whole => "To create a file, give it under its new path.",
        }
    }
}

/// Adds the texts that are shown for files which the reply does not edit.
fn with_mentions(mut edits: Vec<Edit>, mut mentions: Vec<(&str, String)>) -> Vec<Edit> {
    let name = |path: &str| Path::new(path).file_name().map(ToOwned::to_owned);
    let edited: BTreeSet<_> = edits.iter().map(|edit| name(&edit.path)).collect();
    mentions.retain(|(path, _)| !edited.contains(&name(path)));
    edits.extend(
        mentions
            .into_iter()
            .map(|(path, text)| Edit::new(path, Action::Mention(text))),
    );
    edits
}

fn is_fence(line: &str) -> bool {
    line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~")
}

/// A fence that no line of `text` can close.
pub fn fence_for(text: &str) -> String {
    let longest = text
        .lines()
        .map(|line| {
            line.trim_start()
                .bytes()
                .take_while(|&byte| byte == b'`')
                .count()
        })
        .max();
    "`".repeat(longest.map_or(3, |longest| (longest + 1).max(3)))
}

fn cut_off(inside: &str) -> Refusal {
    Reason::Truncated.because(format!(
        "The reply ends inside {inside}. Send it again, complete."
    ))
}

fn malformed_at(line_index: usize, fault: &str) -> Refusal {
    Reason::Malformed.because(format!("Line {} of the reply: {fault}", line_index + 1))
}
