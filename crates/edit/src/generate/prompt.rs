//! The messages of a task.

use repobench_common::Message;
use repobench_patch::Format;
use repobench_patch::internal::tutorial;

use super::listing::file_listing;
use super::material::Material;
use super::stale::StaleSlice;
use crate::task::EchoLimits;

const ROLE: &str = "You edit source code. Make exactly the changes that the task asks for and no \
    others, in one reply. Spacing and line wrapping are not judged, unless they carry meaning; \
    every token and comment is.";

const STALE_WARNING: &str = "An excerpt marked as an earlier read is out of date, wherever it \
    stands. Every other listing is a file's whole, current text, which your edits apply to.\n\n";

pub fn system_message(format: Format, limits: EchoLimits) -> Message {
    let mut text = format!("{ROLE}\n\n{}", tutorial(format));
    if format != Format::Whole {
        text += &format!(
            "\nKeep edits small. One edit may cover at most {} lines that it leaves unchanged, \
             and the whole reply at most {}. Blank lines, and lines that you delete, replace or \
             move, do not count. Never rewrite or recreate a whole file.",
            limits.block, limits.reply
        );
    }
    Message::new("system", text)
}

pub fn user_message(material: &Material, paths: &[String], slices: &[StaleSlice]) -> Message {
    let mut text = String::from("# Files\n\n");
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
    text += &format!("# Task\n\n{}\n\nChange nothing else.", material.instruction);
    Message::new("user", text)
}

fn slice_listing(slice: &StaleSlice) -> String {
    let line = slice.start + 1;
    let heading = format!("{} (earlier read, from line {line})", slice.path);
    file_listing(&heading, &slice.path, &slice.text)
}
