//! The parts that a reply is cut into. What lies between them is prose.

use std::ops::Range;

use crate::formats::format::Format;
use crate::formats::source::Content;
use crate::refusal::Refusal;

pub struct Part<'a> {
    /// The index of its first line.
    pub line: usize,
    /// The lines between the part before and this one, with its opening fence.
    pub lead_in: Range<usize>,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    Edits(Format, Content),
    /// It opens as an edit in this format does, and cannot be read.
    Broken(Format, Refusal),
    Listing(Listing<'a>),
    /// A piece of an edit, outside any.
    Stray(String),
}

/// Fenced or indented text that holds no edit.
pub struct Listing<'a> {
    /// Such as `python`. It may be empty.
    pub label: &'a str,
    pub text: String,
    pub end: ListingEnd,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ListingEnd {
    Fence,
    /// The reply stops first.
    Missing,
    /// It has no fences.
    Dedent,
}
