//! The messages of a task.

use std::fmt::Write;

use repobench_common::Message;
use repobench_patch::Format;
use repobench_patch::internal::tutorial;

use super::script::{Script, Wording};

const ROLE: &str = "You edit source code. Make exactly the changes that the task asks for and no \
    others, in one reply. Spacing and line wrapping are not judged, unless they carry meaning; \
    every token and comment is.";

pub fn messages(format: Format, script: &dyn Script) -> Vec<Message> {
    let system = format!("{ROLE}\n\n{}{}", tutorial(format), size_rule(format));
    let Wording {
        situation,
        listings,
        rules,
        request,
    } = script.wording();
    let mut log = String::new();
    for (number, entry) in (1..).zip(script.log()) {
        let _ = writeln!(log, "{number}. {}", entry.text);
    }
    let user = format!(
        "{situation}\n\n# Files\n\n{listings}# How to read the log\n\n{rules}\n\n\
         # Log\n\n```\n{log}```\n\n# Task\n\n{request}\n\nChange nothing else."
    );
    vec![Message::new("system", system), Message::new("user", user)]
}

/// Most lines move, so the prompt names the shortest way to say so.
fn size_rule(format: Format) -> &'static str {
    match format {
        Format::Whole => "",
        Format::Xml | Format::Selectors => {
            "\nAn edit may cover any number of lines. To give a file whole, use \
             action=\"rewrite\" and one <change> with only a <content>."
        }
        _ => "\nAn edit may cover any number of lines.",
    }
}

pub const NUMBERS_ARE_NO_TEXT: &str =
    "In a listing, the number and the `| ` in front of each line are not part of the file.";

/// A file as an editor shows it, so that no one has to count lines.
pub fn numbered_listing(path: &str, text: &str) -> String {
    let mut lines = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        let _ = writeln!(lines, "{number:>3}| {line}");
    }
    format!("## {path}\n```\n{lines}```\n\n")
}
