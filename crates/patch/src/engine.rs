//! Works out what a reply's edits make of a project, across files. It writes nothing.

use std::collections::{BTreeMap, BTreeSet};

use crate::draft::{Draft, no_such_file};
use crate::edit::{Action, Block, Edit};
use crate::editor::dividers::check_dividers;
use crate::editor::file_editor::FileEditor;
use crate::editor::placement::Placement;
use crate::patched::{Applied, Effect, Patched};
use crate::refusal::{Reason, Refusal};
use crate::rung::Rung;
use crate::text::{BOM, has_words, is_blank};
use crate::workspace::Workspace;

/// A refusal names this many faults at most, so that it stays quick and fits in a prompt.
const MOST_FAULTS_NAMED: usize = 50;

/// Applies every edit, or refuses with the faults of all that fail.
pub fn apply(workspace: &impl Workspace, edits: &[Edit]) -> Result<Patched, Refusal> {
    let mut engine = Engine {
        draft: Draft::new(workspace),
        waiting: BTreeMap::new(),
        applied: Vec::new(),
        faults: Vec::new(),
    };
    for (index, edit) in edits.iter().enumerate() {
        if let Err(refusal) = engine.take(index, edit) {
            engine.faults.push(Fault { index, refusal });
        }
        if engine.faults.len() >= MOST_FAULTS_NAMED {
            break;
        }
    }
    while let Some((path, waiting)) = engine.waiting.pop_first() {
        engine.edit_file(&path, waiting);
    }
    if engine.faults.is_empty() {
        Ok(engine.draft.finish(engine.applied))
    } else {
        Err(refusal_naming(engine.faults, edits))
    }
}

struct Engine<'a, W> {
    draft: Draft<'a, W>,
    /// Changes to each file, held back so that all of them are located in the same text.
    waiting: BTreeMap<String, Vec<Waiting<'a>>>,
    applied: Vec<Applied>,
    faults: Vec<Fault>,
}

struct Waiting<'a> {
    /// Among the reply's edits.
    index: usize,
    action: &'a Action,
}

struct Fault {
    /// Among the reply's edits.
    index: usize,
    refusal: Refusal,
}

impl<'a, W: Workspace> Engine<'a, W> {
    fn take(&mut self, index: usize, edit: &'a Edit) -> Result<(), Refusal> {
        let path = self.draft.resolve(&edit.path)?;
        if self.draft.exists(&path)? {
            self.take_for_existing_file(index, path, &edit.action)
        } else {
            self.take_for_missing_file(index, path, &edit.action)
        }
    }

    fn take_for_existing_file(
        &mut self,
        index: usize,
        path: String,
        action: &'a Action,
    ) -> Result<(), Refusal> {
        match action {
            Action::Replace(_) | Action::Rewrite(_) | Action::RewriteIfWhole(_) => {
                self.hold_back(path, Waiting { index, action });
            }
            Action::Create(text) if self.draft.text(&path) == Some(text) => {
                self.note(path, Effect::AlreadyApplied);
            }
            Action::Create(_) => {
                let message = "the file exists already. Change it with a search block.";
                return Err(Reason::Ambiguous.because(message));
            }
            Action::Delete(quoted) => self.delete(path, quoted.as_deref())?,
            Action::Rename(to) => self.rename(&path, to)?,
            Action::Mention(shown) => check_mention(shown, self.draft.text(&path))?,
        }
        Ok(())
    }

    fn take_for_missing_file(
        &mut self,
        index: usize,
        path: String,
        action: &'a Action,
    ) -> Result<(), Refusal> {
        match action {
            Action::Create(text) | Action::Rewrite(text) | Action::RewriteIfWhole(text) => {
                self.create(path, text);
            }
            Action::Replace(block) if can_create_file(block) => {
                check_dividers(block)?;
                self.create(path, &block.replace);
            }
            Action::Replace(_) => {
                let path = self.draft.only_file_named(&path)?;
                self.hold_back(path, Waiting { index, action });
            }
            Action::Delete(_) | Action::Rename(_) => return Err(no_such_file()),
            Action::Mention(shown) => {
                let namesake = self.draft.only_file_named(&path).ok();
                check_mention(shown, namesake.and_then(|path| self.draft.text(&path)))?;
            }
        }
        Ok(())
    }

    fn hold_back(&mut self, path: String, waiting: Waiting<'a>) {
        self.waiting.entry(path).or_default().push(waiting);
    }

    fn create(&mut self, path: String, text: &str) {
        self.draft.set(&path, Some(text.to_owned()));
        self.note(path, Effect::Create);
    }

    fn delete(&mut self, path: String, quoted: Option<&str>) -> Result<(), Refusal> {
        if self.waiting.contains_key(&path) {
            return Err(Reason::Overlap.because("the reply both changes and deletes this file."));
        }
        let text = self.draft.text(&path).unwrap_or_default();
        let words = text.trim_start_matches(BOM).split_whitespace();
        if quoted.is_some_and(|quoted| !quoted.split_whitespace().eq(words)) {
            let message = "the file to delete does not hold the text that the diff removes.";
            return Err(Reason::NotFound.because(message));
        }
        self.draft.set(&path, None);
        self.note(path, Effect::Delete);
        Ok(())
    }

    fn rename(&mut self, from: &str, to: &'a str) -> Result<(), Refusal> {
        let to = self.draft.resolve(to)?;
        if to == from {
            return Ok(());
        }
        if self.draft.exists(&to)? {
            let message = format!("`{to}` exists already, and the move would overwrite it.");
            return Err(Reason::Overlap.because(message));
        }
        if let Some(waiting) = self.waiting.remove(from) {
            self.edit_file(from, waiting);
        }
        self.draft.rename(from, &to);
        self.note(to, Effect::Rename);
        Ok(())
    }

    /// Records an edit that quotes no lines.
    fn note(&mut self, file: String, effect: Effect) {
        self.applied.push(Applied {
            file,
            action: effect.into(),
            lines: None,
            rung: Rung::Exact,
            echoed: 0,
        });
    }

    fn edit_file(&mut self, path: &str, waiting: Vec<Waiting>) {
        let mut editor = FileEditor::new(self.draft.text(path).unwrap_or_default());
        for Waiting { index, action } in waiting {
            if self.faults.len() >= MOST_FAULTS_NAMED {
                break;
            }
            match carry_out(&mut editor, path, action) {
                Ok(applied) => self.applied.extend(applied),
                Err(refusal) => self.faults.push(Fault { index, refusal }),
            }
        }
        let edited = editor.finish();
        self.draft.set_edited(path, edited.text, edited.hunks);
    }
}

fn carry_out(
    editor: &mut FileEditor,
    path: &str,
    action: &Action,
) -> Result<Vec<Applied>, Refusal> {
    let placements = match action {
        Action::Replace(block) => editor.apply(block)?,
        Action::Rewrite(text) => vec![editor.rewrite(text)?],
        Action::RewriteIfWhole(text) => vec![editor.rewrite_if_whole(text)?],
        // These never wait.
        Action::Create(_) | Action::Delete(_) | Action::Rename(_) | Action::Mention(_) => {
            Vec::new()
        }
    };
    Ok(placements
        .iter()
        .map(|placement| applied(path, action, placement))
        .collect())
}

fn applied(path: &str, action: &Action, placement: &Placement) -> Applied {
    let effect = match action {
        _ if placement.already_applied => Effect::AlreadyApplied,
        Action::Replace(_) => Effect::Modify,
        _ => Effect::Rewrite,
    };
    let first_line = placement.lines.start + 1;
    Applied {
        file: path.to_owned(),
        action: effect.into(),
        lines: Some([first_line, placement.lines.end.max(first_line)]),
        rung: placement.rung,
        echoed: placement.echoed,
    }
}

/// A hunk that quotes nothing stands for a new file only if it is numbered as at the very top.
fn can_create_file(block: &Block) -> bool {
    is_blank(&block.search) && (!block.whole_lines || block.hint.line == Some(0))
}

fn check_mention(shown: &str, file: Option<&str>) -> Result<(), Refusal> {
    let held: BTreeSet<&str> = file.unwrap_or_default().lines().map(str::trim).collect();
    if shown
        .lines()
        .all(|line| !has_words(line) || held.contains(line.trim()))
    {
        return Ok(());
    }
    Err(Reason::Malformed.because(
        "the reply shows text that this file does not hold, but not as an edit. \
         Write it as one, or leave it out.",
    ))
}

/// A line for each of the faults, under the reason of the first.
fn refusal_naming(mut faults: Vec<Fault>, edits: &[Edit]) -> Refusal {
    faults.sort_by_key(|fault| fault.index);
    let mut lines = Vec::new();
    for Fault { index, refusal } in &faults {
        let path = &edits[*index].path;
        lines.push(format!("Edit {}, {path}: {}", index + 1, refusal.message));
    }
    faults[0].refusal.reason.because(lines.join("\n"))
}
