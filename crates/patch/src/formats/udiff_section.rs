//! One file of a unified diff, and the edits that the files of one commit ask for.

use super::faults::{cut_off, malformed_at};
use super::git_header::{GIT_HEADER, GitHeader};
use super::git_path::is_spelling_of;
use super::source::Source;
use super::udiff_header::{NEW_MARK, OLD_MARK, Paths, is_header};
use super::udiff_hunk::{Hunk, Surroundings, read_hunks};
use crate::blob;
use crate::edit::{Action, Edit, FileDiff};
use crate::refusal::Refusal;
use crate::unified::NO_FILE;

pub struct Section<'a> {
    paths: Paths,
    /// The default, where git wrote none.
    git: GitHeader<'a>,
    hunks: Vec<Hunk>,
}

impl<'a> Section<'a> {
    /// Reads the file that opens `at` a line, and moves past it.
    pub fn read(source: &Source<'a>, at: &mut usize, in_fence: bool) -> Result<Self, Refusal> {
        let start = *at;
        let is_gits = source.line(start).starts_with(GIT_HEADER);
        let mut git = GitHeader::default();
        if is_gits {
            git = GitHeader::read(&source.lines, at)?;
        }
        let (old, new) = (source.line(*at), source.line(*at + 1));
        let spellings =
            is_header(old, new).then(|| [&old[OLD_MARK.len()..], &new[NEW_MARK.len()..]]);
        *at += spellings.map_or(0, |lines| lines.len());
        let surroundings = Surroundings { in_fence, is_gits };
        let hunks = read_hunks(source, at, surroundings, spellings.is_some())?;
        let paths = paths_of(&git, spellings).map_err(|fault| malformed_at(start, fault))?;
        let section = Self { paths, git, hunks };

        let ends_here = *at + 1 >= source.lines.len() && !source.line(*at).starts_with("```");
        if section.lacks_hunks(spellings.is_some(), ends_here) {
            return Err(if ends_here {
                cut_off("a file's header")
            } else {
                malformed_at(start, "the file has no hunk.")
            });
        }
        if section.paths.new.is_none() && section.hunks.iter().any(Hunk::has_new_lines) {
            return Err(malformed_at(
                start,
                "the file is deleted, and yet keeps lines.",
            ));
        }
        Ok(section)
    }

    fn lacks_hunks(&self, has_path_lines: bool, ends_here: bool) -> bool {
        let Paths { old, new } = &self.paths;
        match (old, new) {
            _ if !self.hunks.is_empty() => false,
            (_, None) => false,
            _ if has_path_lines => old == new || ends_here,
            _ => !self.git.needs_no_hunk(ends_here),
        }
    }

    /// The two paths of a rename or a copy.
    fn movement(&self) -> Option<(&str, &str)> {
        let paths = self.paths.old.as_deref().zip(self.paths.new.as_deref());
        paths.filter(|(old, new)| old != new)
    }

    fn deletion(&self) -> Option<Edit> {
        let path = self
            .paths
            .old
            .as_deref()
            .filter(|_| self.paths.new.is_none())?;
        let quoted: String = self.hunks.iter().map(|hunk| &*hunk.block.search).collect();
        let is_quoted = !quoted.is_empty() || self.git.was_empty();
        Some(self.edit(path, Action::Delete(is_quoted.then_some(quoted))))
    }

    fn edit(&self, path: &str, action: Action) -> Edit {
        Edit {
            is_on_link: self.git.is_link,
            ..Edit::new(path, action)
        }
    }

    /// What happens to the file once it is at its new path.
    fn push_changes(mut self, edits: &mut Vec<Edit>) {
        let Some(path) = self.paths.new.take() else {
            return;
        };
        let hunks = std::mem::take(&mut self.hunks);
        if self.paths.old.is_none() {
            let text: String = hunks.into_iter().map(Hunk::into_new_text).collect();
            let is_proven = self.git.new_id.is_some_and(|id| blob::has_id(&text, id));
            edits.push(Edit {
                is_proven,
                ..self.edit(&path, Action::Create(text))
            });
        } else {
            let actions = actions_of(hunks, self.git.new_id);
            edits.extend(actions.into_iter().map(|action| self.edit(&path, action)));
        }
        if let Some(mode) = self.git.new_mode {
            edits.push(self.edit(&path, Action::SetMode(mode)));
        }
    }
}

/// Git's own lines spell any name without doubt, so they decide unless the others disagree.
fn paths_of(git: &GitHeader, spellings: Option<[&str; 2]>) -> Result<Paths, &'static str> {
    let stated = Paths {
        old: git
            .source
            .clone()
            .or(git.path.clone())
            .filter(|_| !git.creates),
        new: git
            .destination
            .clone()
            .or(git.path.clone())
            .filter(|_| !git.deletes),
    };
    let agrees = |text: &str, path: &Option<String>| match path {
        Some(path) => is_spelling_of(text, path),
        None => text == NO_FILE,
    };
    let is_named = (stated.old.is_some() || git.creates) && (stated.new.is_some() || git.deletes);
    let is_named = is_named && (stated.old.is_some() || stated.new.is_some());
    let says_what_happens = git.source.is_some() || git.deletes;
    match spellings {
        Some([old, new]) if !(is_named && agrees(old, &stated.old) && agrees(new, &stated.new)) => {
            let paths = Paths::parse(old, new)?;
            if is_named && says_what_happens && paths != stated {
                return Err("the `---` and `+++` lines disagree with those above them.");
            }
            Ok(paths)
        }
        _ if is_named => Ok(stated),
        _ => Err("the file's path cannot be read."),
    }
}

/// A diff that a program may have written is tried byte for byte first.
fn actions_of(hunks: Vec<Hunk>, new_id: Option<&str>) -> Vec<Action> {
    let (blocks, exact): (Vec<_>, Vec<_>) = hunks
        .into_iter()
        .map(|hunk| (hunk.block, hunk.exact))
        .unzip();
    let diff = FileDiff {
        blocks,
        exact: exact.into_iter().collect::<Option<_>>().unwrap_or_default(),
        new_id: new_id.map(str::to_owned),
    };
    if !diff.exact.is_empty() && (new_id.is_some() || diff.has_invisible_bytes()) {
        return vec![Action::Diff(diff)];
    }
    diff.blocks.into_iter().map(Action::Replace).collect()
}

/// As in git, every file is moved or copied from what it was before the commit, so two may swap.
pub fn edits_of_commit(sections: Vec<Section>) -> Vec<Edit> {
    let mut movements: Vec<_> = sections
        .iter()
        .filter_map(|section| Some((section.movement()?, section.git.is_copy)))
        .collect();
    // A model may repeat a file's header for each hunk.
    movements.dedup();
    // A file that is both copied and moved must be copied first.
    movements.sort_by_key(|&(_, is_copy)| !is_copy);
    let mut edits = Vec::new();
    for &((from, _), is_copy) in &movements {
        edits.push(Edit::new(from, Action::SetAside { is_copy }));
    }
    edits.extend(sections.iter().filter_map(Section::deletion));
    for &((from, to), is_copy) in &movements {
        let from = from.to_owned();
        edits.push(Edit::new(to, Action::Restore { from, is_copy }));
    }
    for section in sections {
        section.push_changes(&mut edits);
    }
    edits
}
