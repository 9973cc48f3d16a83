//! Text that a reply shows under a file's name, but not as an edit.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::Path;

use crate::edit::{Action, Edit};

pub struct Mention<'a> {
    pub path: &'a str,
    pub text: String,
}

/// Adds the mentions of files that the reply does not edit.
pub fn with_mentions(mut edits: Vec<Edit>, mut mentions: Vec<Mention>) -> Vec<Edit> {
    let edited: BTreeSet<_> = edits.iter().map(|edit| file_name(&edit.path)).collect();
    mentions.retain(|mention| !edited.contains(&file_name(mention.path)));
    for Mention { path, text } in mentions {
        edits.push(Edit::new(path, Action::Mention(text)));
    }
    edits
}

fn file_name(path: &str) -> Option<&OsStr> {
    Path::new(path).file_name()
}
