//! Applies a reply's edits to a project in memory, across files.

use std::borrow::Cow;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::block::{FileEditor, Placed, check_dividers};
use super::diff::Hunk;
use super::{Action, Edit, Reason, Refusal, Rung, is_blank, paths};

/// A refusal names this many faults at most, so that it stays quick and fits in a prompt.
const MOST_FAULTS_NAMED: usize = 50;

/// The files that edits are applied to.
pub trait Workspace {
    /// `None` when there is no such file.
    fn read(&self, path: &str) -> Result<Option<Cow<'_, str>>, Refusal>;
    fn paths(&self) -> Vec<String>;
    /// The one name of the file that `path` leads to.
    fn resolve(&self, path: &str) -> Result<String, Refusal> {
        paths::normalize(path)
    }
}

impl Workspace for BTreeMap<String, String> {
    fn read(&self, path: &str) -> Result<Option<Cow<'_, str>>, Refusal> {
        Ok(self.get(path).map(Cow::from))
    }

    fn paths(&self) -> Vec<String> {
        self.keys().cloned().collect()
    }
}

/// One edit as it was applied.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Applied {
    /// The file that it changed.
    pub file: String,
    /// `modify`, `create`, `rewrite`, `delete`, `rename`, or `already-applied`.
    pub action: &'static str,
    /// The first and last line that it quoted, from 1.
    pub lines: Option<[usize; 2]>,
    /// How its search text matched.
    #[serde(rename = "match")]
    pub rung: Rung,
    /// The lines, blank ones aside, that it quotes and leaves unchanged.
    #[serde(skip)]
    #[doc(hidden)]
    pub echoed: usize,
}

/// The outcome of a reply that applies.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Patched {
    /// The new text of each file that changes; `None` deletes it.
    pub files: BTreeMap<String, Option<String>>,
    /// The edits, grouped by file.
    pub edits: Vec<Applied>,
    /// The text that each changed file had when it was read.
    pub(crate) before: BTreeMap<String, Option<String>>,
    /// Where a file changed, if one pass of blocks is all that happened to it.
    pub(crate) hunks: BTreeMap<String, Vec<Hunk>>,
    /// The path that a renamed file came from.
    pub(crate) renamed_from: BTreeMap<String, String>,
}

pub fn apply(workspace: &impl Workspace, edits: &[Edit]) -> Result<Patched, Refusal> {
    let mut engine = Engine {
        workspace,
        patched: Patched::default(),
        waiting: BTreeMap::new(),
        resolved: BTreeMap::new(),
        listing: None,
        faults: Vec::new(),
    };
    for (number, edit) in (1..).zip(edits) {
        if let Err(refusal) = engine.take(number, edit) {
            engine.faults.push((number, refusal));
        }
        if engine.faults.len() >= MOST_FAULTS_NAMED {
            break;
        }
    }
    while let Some(path) = engine.waiting.keys().next().cloned() {
        engine.flush(&path);
    }
    let Engine {
        mut patched,
        mut faults,
        ..
    } = engine;
    faults.sort_by_key(|(number, _)| *number);
    if let Some((_, first)) = faults.first() {
        let describe = |(number, fault): &(usize, Refusal)| {
            format!(
                "Edit {number}, {}: {}",
                edits[number - 1].path,
                fault.message
            )
        };
        return Err(first
            .reason
            .because(faults.iter().map(describe).collect::<Vec<_>>().join("\n")));
    }
    patched
        .files
        .retain(|path, text| patched.before[path] != *text);
    patched
        .before
        .retain(|path, _| patched.files.contains_key(path));
    Ok(patched)
}

struct Engine<'a, W> {
    workspace: &'a W,
    patched: Patched,
    /// Changes to each file, held back so that all of them are located in the same text.
    waiting: BTreeMap<String, Vec<(usize, &'a Action)>>,
    /// What each spelling of a path leads to. On disk, finding out takes a system call for each folder.
    resolved: BTreeMap<&'a str, String>,
    listing: Option<Vec<String>>,
    faults: Vec<(usize, Refusal)>,
}

impl<'a, W: Workspace> Engine<'a, W> {
    fn take(&mut self, number: usize, edit: &'a Edit) -> Result<(), Refusal> {
        let path = match self.resolved.entry(&edit.path) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(unknown) => unknown.insert(self.workspace.resolve(&edit.path)?).clone(),
        };
        let exists = self.text(&path)?.is_some();
        match &edit.action {
            Action::Create(text) | Action::Rewrite(text) | Action::RewriteIfWhole(text)
                if !exists =>
            {
                self.set(path, Some(text.clone()), "create");
            }
            Action::Replace(block)
                if !exists
                    && is_blank(&block.search)
                    && (!block.whole_lines || block.hint.line == Some(0)) =>
            {
                check_dividers(block)?;
                self.set(path, Some(block.replace.clone()), "create");
            }
            Action::Create(text) if self.text(&path)? == Some(text) => {
                self.note(path, "already-applied")
            }
            Action::Create(_) => {
                return Err(Reason::Ambiguous
                    .because("the file exists already. Change it with a search block."));
            }
            Action::Replace(_) | Action::Rewrite(_) | Action::RewriteIfWhole(_) => {
                let path = if exists {
                    path
                } else {
                    self.only_file_named(&path)?
                };
                self.waiting
                    .entry(path)
                    .or_default()
                    .push((number, &edit.action));
            }
            Action::Mention(shown) => {
                let path = if exists {
                    Some(path)
                } else {
                    self.only_file_named(&path).ok()
                };
                let text = path
                    .and_then(|path| self.patched.files[&path].as_deref())
                    .unwrap_or_default();
                let lines: BTreeSet<&str> = text.lines().map(str::trim).collect();
                if !shown.lines().all(|line| {
                    !line.contains(char::is_alphanumeric) || lines.contains(line.trim())
                }) {
                    return Err(Reason::Malformed.because(
                        "the reply shows text that this file does not hold, but not as an edit. Write it as one, or leave it out.",
                    ));
                }
            }
            Action::Delete(_) | Action::Rename(_) if !exists => return Err(no_such_file()),
            Action::Delete(quoted) => {
                if self.waiting.contains_key(&path) {
                    return Err(
                        Reason::Overlap.because("the reply both changes and deletes this file.")
                    );
                }
                let text = self
                    .text(&path)?
                    .map_or("", |text| text.trim_start_matches('\u{feff}'));
                if quoted
                    .as_ref()
                    .is_some_and(|quoted| !quoted.split_whitespace().eq(text.split_whitespace()))
                {
                    return Err(Reason::NotFound.because(
                        "the file to delete does not hold the text that the diff removes.",
                    ));
                }
                self.set(path, None, "delete");
            }
            Action::Rename(to) => self.rename(path, to)?,
        }
        Ok(())
    }

    fn rename(&mut self, from: String, to: &str) -> Result<(), Refusal> {
        let to = self.workspace.resolve(to)?;
        if to == from {
            return Ok(());
        }
        if self.text(&to)?.is_some() {
            return Err(Reason::Overlap.because(format!(
                "`{to}` exists already, and the move would overwrite it."
            )));
        }
        self.flush(&from);
        let text = self.patched.files.insert(from.clone(), None).flatten();
        self.patched.hunks.remove(&from);
        self.patched.renamed_from.insert(to.clone(), from);
        self.set(to, text, "rename");
        Ok(())
    }

    /// The file's text as the reply has left it, reading it if need be.
    fn text(&mut self, path: &str) -> Result<Option<&String>, Refusal> {
        if !self.patched.files.contains_key(path) {
            let text = self.workspace.read(path)?.map(Cow::into_owned);
            self.patched.before.insert(path.to_owned(), text.clone());
            self.patched.files.insert(path.to_owned(), text);
        }
        Ok(self.patched.files[path].as_ref())
    }

    fn set(&mut self, path: String, text: Option<String>, action: &'static str) {
        self.patched.files.insert(path.clone(), text);
        self.note(path, action);
    }

    fn note(&mut self, file: String, action: &'static str) {
        self.patched.edits.push(Applied {
            file,
            action,
            lines: None,
            rung: Rung::Exact,
            echoed: 0,
        });
    }

    /// A path that lacks its leading folders is good while only one file ends that way.
    fn only_file_named(&mut self, path: &str) -> Result<String, Refusal> {
        let suffix = format!("/{path}");
        let listing = self.listing.get_or_insert_with(|| self.workspace.paths());
        let named: Vec<String> = listing
            .iter()
            .filter(|known| known.ends_with(&suffix))
            .take(8)
            .cloned()
            .collect();
        match &named[..] {
            _ if self.patched.before[path].is_some() => Err(no_such_file()),
            [only] if self.text(only)?.is_some() => Ok(only.clone()),
            [] | [_] => Err(no_such_file()),
            several => Err(Reason::Ambiguous.because(format!(
                "the name fits {}. Give the whole path.",
                several.join(", ")
            ))),
        }
    }

    fn flush(&mut self, path: &str) {
        let Some(actions) = self.waiting.remove(path) else {
            return;
        };
        let text = self
            .patched
            .files
            .get_mut(path)
            .and_then(Option::take)
            .unwrap_or_default();
        let mut editor = FileEditor::new(&text);
        for (number, action) in actions {
            if self.faults.len() >= MOST_FAULTS_NAMED {
                break;
            }
            let (name, outcome) = match action {
                Action::Replace(block) => ("modify", editor.apply(block)),
                Action::Rewrite(text) => {
                    ("rewrite", editor.rewrite(text).map(|placed| vec![placed]))
                }
                Action::RewriteIfWhole(new) => (
                    "rewrite",
                    editor
                        .rewrite(new)
                        .and_then(|placed| unless_snippet(placed, &text)),
                ),
                _ => continue,
            };
            let applied = |placed: Placed| Applied {
                file: path.to_owned(),
                action: if placed.already_applied {
                    "already-applied"
                } else {
                    name
                },
                lines: Some([
                    placed.lines.start + 1,
                    placed.lines.end.max(placed.lines.start + 1),
                ]),
                rung: placed.rung,
                echoed: placed.echoed,
            };
            match outcome {
                Ok(placed) => self.patched.edits.extend(placed.into_iter().map(applied)),
                Err(refusal) => self.faults.push((number, refusal)),
            }
        }
        let (new_text, hunks) = editor.finish();
        if self.patched.before[path].as_ref() == Some(&text) {
            self.patched.hunks.insert(path.to_owned(), hunks);
        }
        self.patched.files.insert(path.to_owned(), Some(new_text));
    }
}

fn unless_snippet(placed: Placed, old: &str) -> Result<Vec<Placed>, Refusal> {
    let dropped = old
        .lines()
        .filter(|line| !is_blank(line))
        .count()
        .saturating_sub(placed.new_lines);
    if dropped <= placed.new_lines / 4 {
        return Ok(vec![placed]);
    }
    Err(Reason::Ambiguous.because("the fenced text is much shorter than the file, so it may be a snippet. If it is the entire file, name the format `whole`."))
}

fn no_such_file() -> Refusal {
    Reason::NoSuchFile.because("there is no such file. Use a path exactly as it was given.")
}
