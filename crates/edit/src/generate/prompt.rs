//! The messages of a task.

use std::fmt::Write;

use repobench_common::Message;
use repobench_patch::Format;
use repobench_patch::internal::tutorial;

use crate::EchoLimits;
use crate::generate::stale::StaleSlice;
use crate::generate::{Material, file_listing};

pub fn messages(
    format: Format,
    limits: EchoLimits,
    material: &Material,
    order: &[String],
    stale_slices: &[StaleSlice],
) -> Vec<Message> {
    let mut system = format!(
        "You edit source code. Make exactly the changes that the task asks for and no others, in one reply. \
         Spacing and line wrapping are not judged, unless they carry meaning; every token and comment is.\n\n{}",
        tutorial(format)
    );
    if format != Format::Whole {
        let _ = write!(
            system,
            "\nKeep edits small. One edit may cover at most {} lines that it leaves unchanged, and the whole reply at most {}. \
             Blank lines, and lines that you delete, replace or move, do not count. Never rewrite or recreate a whole file.",
            limits.block, limits.reply
        );
    }
    let mut user = String::from("# Files\n\n");
    if !stale_slices.is_empty() {
        user.push_str(
            "An excerpt marked as an earlier read is out of date, wherever it stands. \
             Every other listing is a file's whole, current text, which your edits apply to.\n\n",
        );
    }
    for (position, path) in order.iter().enumerate() {
        user.push_str(&file_listing(path, path, &material.files[path]));
        // Spread among the files, with the last right above the task, where it is hardest to ignore.
        let share = |position: usize| position * stale_slices.len() / order.len();
        for slice in &stale_slices[share(position)..share(position + 1)] {
            let label = format!(
                "{} (earlier read, from line {})",
                slice.path,
                slice.start + 1
            );
            user.push_str(&file_listing(&label, &slice.path, &slice.text));
        }
    }
    let _ = write!(
        user,
        "# Task\n\n{}\n\nChange nothing else.",
        material.instruction
    );
    vec![Message::new("system", system), Message::new("user", user)]
}
