//! The messages of a task.

use repobench_common::Message;
use repobench_patch::Format;
use repobench_patch::internal::tutorial;

use super::listing::{after_listing, file_listing};
use super::material::Material;
use super::stale::StaleSlice;
use crate::task::EchoLimits;

const ROLE: &str = "You edit source code. Make exactly the changes that the task asks for and no \
    others, in one reply. Spacing and line wrapping are not judged, unless they carry meaning; \
    every token and comment is.";

const FILES_HEADING: &str = "# Files\n\n";
const TASK_HEADING: &str = "# Task\n\n";

const STALE_WARNING: &str = "An excerpt marked as an earlier read is out of date, wherever it \
    stands. Every other listing is a file's whole, current text, which your edits apply to.\n\n";

pub fn system_message(format: Format, limits: EchoLimits) -> Message {
    let mut text = format!("{ROLE}\n\n{}", tutorial(format));
    if format != Format::Whole {
        text += &format!("\n{}", echo_rule(limits));
    }
    Message::new("system", text)
}

pub fn echo_rule(limits: EchoLimits) -> String {
    format!(
        "Keep edits small. One edit may cover at most {} lines that it leaves unchanged, \
         and the whole reply at most {}. Blank lines, and lines that you delete, replace or \
         move, do not count. Never rewrite or recreate a whole file.",
        limits.block, limits.reply
    )
}

pub fn user_message(material: &Material, paths: &[String], slices: &[StaleSlice]) -> Message {
    let mut text = String::from(FILES_HEADING);
    if !slices.is_empty() {
        text += STALE_WARNING;
    }
    for (index, path) in paths.iter().enumerate() {
        text += &file_listing(path, path, &material.files[path]);
        // Spread among the files, with the last right above the task, where it is hardest to
        // ignore.
        let first = index * slices.len() / paths.len();
        let end = (index + 1) * slices.len() / paths.len();
        for slice in &slices[first..end] {
            text += &slice_listing(slice);
        }
    }
    text += &format!(
        "{TASK_HEADING}{}\n\nChange nothing else.",
        material.instruction
    );
    Message::new("user", text)
}

/// What a user message asks for, without its listings. Code may hold the heading too, so each
/// listing is passed over.
pub fn request_in(message: &str) -> Option<&str> {
    let mut rest = message.strip_prefix(FILES_HEADING)?;
    rest = rest.strip_prefix(STALE_WARNING).unwrap_or(rest);
    while let Some(after) = after_listing(rest) {
        rest = after;
    }
    rest.strip_prefix(TASK_HEADING)
}

fn slice_listing(slice: &StaleSlice) -> String {
    let line = slice.start + 1;
    let heading = format!("{} (earlier read, from line {line})", slice.path);
    file_listing(&heading, &slice.path, &slice.text)
}
