//! A part of a reply that is not applied.

use super::parts::Listing;
use super::strays::is_bare_diff;
use crate::edit::{Block, Edit};
use crate::file_types::is_diff_label;
use crate::formats::faults::malformed_at;
use crate::formats::format::Format;
use crate::refusal::{Reason, Refusal};

pub struct Aside {
    /// The index of its first line.
    pub line: usize,
    /// The files that it is said to be about.
    pub files: Vec<String>,
    pub shape: Shape,
}

pub enum Shape {
    /// Edits in another format than the reply's.
    Foreign(Format, Vec<Edit>),
    /// Blocks with no path. If they repeat nothing, they are edits of `file`.
    Hunks {
        blocks: Vec<Block>,
        file: Option<String>,
    },
    /// Lines led by `+` and `-`, with no hunk header.
    Diff(String),
    Stray(String),
    Code(Code),
}

pub struct Code {
    pub label: String,
    pub text: String,
    /// Files that are named further above it, which it may quote.
    pub named_above: Vec<String>,
}

impl Shape {
    pub fn of_listing(listing: Listing, named_above: Vec<String>) -> Self {
        let Listing { label, text, .. } = listing;
        if is_diff_label(label) || is_bare_diff(&text) {
            return Self::Diff(text);
        }
        Self::Code(Code {
            label: label.to_owned(),
            text,
            named_above,
        })
    }
}

impl Aside {
    /// What is wrong with a reply that has this and no edits.
    pub fn in_place_of_edits(&self, named: Option<Format>) -> Option<Refusal> {
        let is_for_whole = matches!(named, None | Some(Format::Whole));
        let message = match (&self.shape, named, self.files.first()) {
            (Shape::Foreign(seen, _), Some(wanted), _) => {
                format!("The reply is in the {seen} format, not {wanted}.")
            }
            (Shape::Hunks { .. }, ..) => {
                return Some(malformed_at(self.line, "no path stands above this edit."));
            }
            (Shape::Code(_) | Shape::Diff(_), _, Some(path)) if is_for_whole => format!(
                "It is unclear whether the reply gives all of {path}. \
                 Put the path on a line of its own, then the entire file."
            ),
            _ => return None,
        };
        Some(Reason::Malformed.because(message))
    }
}

pub enum Finding {
    Prose,
    /// It does not look like an edit, but its reader should know that it was passed over.
    Example,
    /// What it is, for the refusal.
    Edit(String),
}
