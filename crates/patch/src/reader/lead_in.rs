//! What the prose above a part says about its file.

use super::names::{Name, PathLine, lone_word, names_in_sentence, path_line, path_on_fence};
use super::project::Project;
use crate::fence::{self, is_fence};
use crate::text::non_blank;

/// Prose further up than this speaks of something else.
const MOST_LINES_READ: usize = 12;
const MOST_LINES_TO_A_FOLDER: usize = 2;

#[derive(Default)]
pub struct LeadIn<'a> {
    /// The nearest line that is a path.
    pub path_line: Option<PathLine<'a>>,
    /// No sentence stands between that line and the part.
    pub is_direct: bool,
    /// The nearest line, if it is a sentence.
    pub sentence: &'a str,
    /// The files that this sentence names.
    pub near: Vec<Name>,
    /// The files that are named further up.
    pub far: Vec<Name>,
    /// The file that the path means if it lies in the folder that is named just above it.
    pub in_folder: Option<String>,
}

impl<'a> LeadIn<'a> {
    /// `lines` run from the part before to this one, and include its opening fence.
    pub fn read(lines: &[&'a str], project: &Project) -> Self {
        let mut lead_in = Self::default();
        let mut upwards = non_blank(lines).rev().take(MOST_LINES_READ);
        while let Some(line) = upwards.next() {
            let path = if is_fence(line) {
                path_on_fence(fence::info(line), project)
            } else {
                path_line(line, project)
            };
            if path.is_some() {
                lead_in.path_line = path;
                lead_in.is_direct = lead_in.sentence.is_empty();
                let above = upwards.clone().take(MOST_LINES_TO_A_FOLDER);
                lead_in.in_folder =
                    path.and_then(|line| namesake_in_folder(line.path, above, project));
                // In a list of paths, the last is no likelier than the others.
                let list = upwards.take_while(|line| path_line(line, project).is_some());
                let names = list.flat_map(|line| names_in_sentence(line, project));
                lead_in.far.extend(names);
                break;
            }
            if !is_wrapping(line) {
                lead_in.add_sentence(line, project);
            }
        }
        lead_in
    }

    fn add_sentence(&mut self, line: &'a str, project: &Project) {
        let names = names_in_sentence(line, project);
        if self.sentence.is_empty() {
            self.sentence = line;
            self.near = names;
        } else {
            self.far.extend(names);
        }
    }

    pub fn direct_path(&self) -> Option<PathLine<'a>> {
        self.path_line.filter(|_| self.is_direct)
    }

    pub fn lone_word(&self) -> Option<&'a str> {
        lone_word(self.sentence)
    }

    /// The files that the part is said to be about.
    pub fn subjects(&self) -> Vec<String> {
        let in_sentence = self.near.iter().map(|name| name.path.as_str());
        let paths = self.path_line.map(|line| line.path).into_iter();
        paths.chain(in_sentence).map(str::to_owned).collect()
    }
}

fn namesake_in_folder<'l>(
    path: &str,
    above: impl Iterator<Item = &'l str>,
    project: &Project,
) -> Option<String> {
    let words = above.flat_map(|line| line.split([' ', '`', '*', ':']));
    let mut folders = words.filter(|word| word.ends_with('/') && word.len() > "./".len());
    let file = folders.find_map(|folder| project.at(&format!("{folder}{path}")))?;
    project.at(path).map(|_| file.path.clone())
}

/// A fence, or a tag such as `<source>` or `<diff>`.
pub fn is_wrapping(line: &str) -> bool {
    let line = line.trim();
    is_fence(line) || (line.starts_with('<') && line.contains('>') && !line.contains(' '))
}
