//! Refuses new text that is not what its file is meant to hold.

use super::placeholder::{Placeholders, stands_for_code};
use super::stand_in::{StandIn, ends_with_dots};
use super::wrappings::check_unwrapped;
use crate::file_types::is_document;
use crate::purpose::Purpose;
use crate::refusal::Refusal;
use crate::text::without_spacing;

#[derive(Clone, Copy)]
pub struct Screening<'a> {
    pub path: &'a str,
    pub purpose: Purpose<'a>,
}

impl<'a> Screening<'a> {
    pub fn new(path: &'a str, purpose: Purpose<'a>) -> Self {
        Self { path, purpose }
    }

    /// `old` is trimmed, and has no blank lines. `line_above` is the file's line before it.
    pub fn check_change(self, old: &[&str], new: &[&str], line_above: &str) -> Result<(), Refusal> {
        if self.purpose.refuses_doubts() {
            check_unwrapped(self.path, old, &without_spacing(new.iter().copied()))?;
        }
        Placeholders::new(self.path, self.purpose).check(old, new, line_above)
    }

    /// No code gives way here, so only a remark that is set off by dots is a placeholder.
    pub fn check_new_file(self, text: &str) -> Result<(), Refusal> {
        if is_document(self.path) || !self.purpose.refuses_doubts() {
            return Ok(());
        }
        let lines = without_spacing(text.lines());
        let is_placeholder = |line: &&&str| match StandIn::of(line, false) {
            Some(StandIn::DottedComment) => {
                ends_with_dots(line) && line.contains(char::is_alphabetic)
            }
            Some(StandIn::Dots) => line.starts_with("... (") && line.ends_with(')'),
            _ => false,
        };
        match lines.iter().find(is_placeholder) {
            Some(line) => Err(stands_for_code(line)),
            None => check_unwrapped(self.path, &[], &lines),
        }
    }
}
