//! What a reply's edits have done, against which its asides are measured.

use std::cell::OnceCell;
use std::rc::Rc;

use super::excerpt::{Outline, is_excerpt};
use super::project::{File, Project};
use super::summary::Edited;
use crate::formats::format::Format;
use crate::patched::Patched;
use crate::purpose::Purpose;

pub struct Outcome<'a> {
    pub patched: &'a Patched,
    pub project: &'a Project<'a>,
    pub format: Format,
    pub purpose: Purpose<'a>,
    edited: OnceCell<Vec<Edited<'a>>>,
}

impl<'a> Outcome<'a> {
    pub fn new(
        patched: &'a Patched,
        project: &'a Project<'a>,
        format: Format,
        purpose: Purpose<'a>,
    ) -> Self {
        Self {
            patched,
            project,
            format,
            purpose,
            edited: OnceCell::new(),
        }
    }

    pub fn edited(&self) -> &[Edited<'a>] {
        let edited = |(path, after): (&'a String, &Option<String>)| Edited {
            path,
            before: Outline::of(self.patched.text_before(path).unwrap_or_default()),
            after: Outline::of(after.as_deref().unwrap_or_default()),
        };
        self.edited
            .get_or_init(|| self.patched.files.iter().map(edited).collect())
    }

    /// The edited files, or those among them that are named.
    pub fn edited_among(&self, paths: &[String]) -> Vec<&Edited<'a>> {
        let files = self.found(paths);
        let is_named = |path: &str| {
            files.iter().any(|file| file.path == path)
                || paths
                    .iter()
                    .any(|named| self.project.name_of(named) == path)
        };
        let edited = self.edited().iter();
        edited
            .filter(|file| paths.is_empty() || is_named(file.path))
            .collect()
    }

    fn found(&self, paths: &[String]) -> Vec<Rc<File>> {
        let files = paths.iter().filter_map(|path| self.project.find(path));
        files.collect()
    }

    /// Whether the text stands in the `named` files, or else in the edited ones or the `others`.
    pub fn is_quote(&self, text: &str, named: &[String], others: &[String]) -> bool {
        let files = self.found(if named.is_empty() { others } else { named });
        let mut outlines: Vec<&Outline> = files.iter().map(|file| file.outline()).collect();
        for file in self.edited_among(named) {
            outlines.extend([&file.before, &file.after]);
        }
        is_excerpt(text, &outlines)
    }
}
