//! Carries out each edit on a draft of the project.

use std::collections::BTreeMap;

use super::draft::{Carried, Draft, no_such_file};
use super::faults::{Faults, Label};
use super::new_paths::{check_new_path, check_tree};
use crate::edit::{Action, Block, Edit, FileDiff};
use crate::editor::dividers::check_dividers;
use crate::editor::exact::apply_exactly;
use crate::editor::file_editor::FileEditor;
use crate::editor::placement::Placement;
use crate::editor::screening::Screening;
use crate::mode::Mode;
use crate::patched::{Applied, Effect, Patched};
use crate::purpose::Purpose;
use crate::refusal::{Reason, Refusal};
use crate::rung::Rung;
use crate::text::{BOM, is_blank};
use crate::workspace::Workspace;

/// Applies every edit, or refuses with the faults of all that fail.
pub fn apply(
    workspace: &dyn Workspace,
    edits: &[Edit],
    purpose: Purpose,
) -> Result<Patched, Refusal> {
    let mut engine = Engine {
        draft: Draft::new(workspace),
        purpose,
        waiting: BTreeMap::new(),
        given_whole: BTreeMap::new(),
        set_aside: BTreeMap::new(),
        applied: Vec::new(),
        faults: Faults::default(),
    };
    let mut number = 1;
    for edit in edits {
        let path = &edit.path;
        let label = Label { number, path };
        if let Err(refusal) = engine.take(label, edit) {
            engine.faults.push(label, refusal);
        }
        if engine.faults.are_enough() {
            break;
        }
        number += numbers_taken_by(&edit.action);
    }
    while let Some(path) = engine.waiting.keys().next().cloned() {
        engine.edit_file(&path);
    }
    engine.faults.into_result()?;
    let patched = engine.draft.finish(engine.applied);
    check_tree(workspace, &patched)?;
    Ok(patched)
}

/// The block that a refusal gives this number, if that edit has one.
pub fn block_numbered(edits: &[Edit], number: usize) -> Option<&Block> {
    let mut first = 1;
    for edit in edits {
        let taken = numbers_taken_by(&edit.action);
        if (first..first + taken).contains(&number) {
            return match &edit.action {
                Action::Replace(block) => Some(block),
                Action::Diff(diff) => diff.blocks.get(number - first),
                _ => None,
            };
        }
        first += taken;
    }
    None
}

fn numbers_taken_by(action: &Action) -> usize {
    match action {
        Action::Diff(diff) => diff.blocks.len(),
        Action::SetAside { .. } => 0,
        _ => 1,
    }
}

struct Engine<'a> {
    draft: Draft<'a>,
    purpose: Purpose<'a>,
    /// The blocks of each file, held back so that all of them are located in the same text.
    waiting: BTreeMap<String, Vec<(Label<'a>, &'a Block)>>,
    /// The text that the reply has given for each of these files.
    given_whole: BTreeMap<String, &'a str>,
    /// By the spelling of the path that each came from.
    set_aside: BTreeMap<&'a str, Carried>,
    applied: Vec<Applied>,
    faults: Faults<'a>,
}

impl<'a> Engine<'a> {
    fn take(&mut self, label: Label<'a>, edit: &'a Edit) -> Result<(), Refusal> {
        let needs_modes = edit.is_on_link || matches!(edit.action, Action::SetMode(_));
        if needs_modes && !self.draft.workspace.has_modes() {
            let message = "these files are only text, so they have no modes and no links.";
            return Err(Reason::Malformed.because(message));
        }
        let path = if edit.is_on_link || moves_or_removes(&edit.action) {
            self.draft.resolve_folder(&edit.path)?
        } else {
            self.draft.resolve(&edit.path)?
        };
        if self.draft.exists(&path)? {
            self.check_link(&path, edit)?;
            self.take_for_existing_file(label, path, edit)
        } else {
            self.take_for_missing_file(label, path, edit)
        }
    }

    fn check_link(&self, path: &str, edit: &Edit) -> Result<(), Refusal> {
        let message = match (self.draft.mode(path) == Mode::Link, edit.is_on_link) {
            (true, false) if !moves_or_removes(&edit.action) => "it is a link that the reply sets.",
            (false, true) if edit.action != Action::SetMode(Mode::Link) => "it is not a link.",
            _ => return Ok(()),
        };
        Err(Reason::NotFound.because(message))
    }

    fn take_for_existing_file(
        &mut self,
        label: Label<'a>,
        path: String,
        edit: &'a Edit,
    ) -> Result<(), Refusal> {
        match &edit.action {
            Action::Replace(block) => self.hold_back(path, label, block),
            Action::Diff(diff) => self.apply_diff(path, label, diff)?,
            Action::Rewrite(text) => self.rewrite(path, text)?,
            Action::Create(text) if self.draft.text(&path) == Some(text) => {
                self.note(path, Effect::AlreadyApplied);
            }
            Action::Create(_) => {
                let message = "the file exists already. Change it with an edit of its lines.";
                return Err(Reason::Ambiguous.because(message));
            }
            Action::Delete(quoted) => self.delete(path, quoted.as_deref())?,
            Action::Rename(to) => self.rename(&path, to)?,
            Action::SetAside { is_copy } => {
                let file = self.pick_up(&path, *is_copy);
                self.set_aside.insert(&edit.path, file);
            }
            Action::Restore { .. } => return Err(would_overwrite(&path)),
            Action::SetMode(mode) => self.set_mode(path, *mode),
        }
        Ok(())
    }

    fn take_for_missing_file(
        &mut self,
        label: Label<'a>,
        path: String,
        edit: &'a Edit,
    ) -> Result<(), Refusal> {
        match &edit.action {
            Action::Create(text) | Action::Rewrite(text) => self.create(path, text, edit)?,
            Action::Replace(block) => self.take_block_for_missing_file(label, path, block, edit)?,
            Action::Diff(diff) => match &diff.blocks[..] {
                [only] if can_create_file(only) => self.create(path, &diff.exact[0].new, edit)?,
                _ => {
                    let path = self.draft.only_file_named(&path)?;
                    self.apply_diff(path, label, diff)?;
                }
            },
            Action::Restore { from, is_copy } => {
                // If it is not there, that is named as a fault already.
                if let Some(file) = self.set_aside.get(from.as_str()).cloned() {
                    self.put_down(path, file, *is_copy);
                }
            }
            Action::Delete(_)
            | Action::Rename(_)
            | Action::SetAside { .. }
            | Action::SetMode(_) => {
                return Err(no_such_file());
            }
        }
        Ok(())
    }

    fn take_block_for_missing_file(
        &mut self,
        label: Label<'a>,
        path: String,
        block: &'a Block,
        edit: &Edit,
    ) -> Result<(), Refusal> {
        if can_create_file(block) {
            check_dividers(block, "", &block.replace, &path)?;
            return self.create(path, &block.replace, edit);
        }
        let path = self.draft.only_file_named(&path)?;
        self.hold_back(path, label, block);
        Ok(())
    }

    fn hold_back(&mut self, path: String, label: Label<'a>, block: &'a Block) {
        self.waiting.entry(path).or_default().push((label, block));
    }

    fn create(&mut self, path: String, text: &'a str, edit: &Edit) -> Result<(), Refusal> {
        if !edit.is_proven {
            check_new_path(self.draft.workspace, &path)?;
            Screening::new(&path, self.purpose).check_new_file(text)?;
        }
        self.draft.set(&path, Some(text.to_owned()));
        self.given_whole.insert(path.clone(), text);
        self.note(path, Effect::Create);
        Ok(())
    }

    /// Two versions of a file are never merged, and neither takes the other's place unseen.
    fn rewrite(&mut self, path: String, text: &'a str) -> Result<(), Refusal> {
        match self.given_whole.insert(path.clone(), text) {
            Some(earlier) if earlier == text => return Ok(()),
            None if !self.waiting.contains_key(&path) => {}
            _ => {
                let message = "the file is given whole after another edit of it. Give it once.";
                return Err(Reason::Overlap.because(message));
            }
        }
        let old = self.draft.text(&path).unwrap_or_default();
        let mut editor = FileEditor::new(&path, old, self.purpose);
        let placement = editor.rewrite(text)?;
        let edited = editor.finish();
        self.applied
            .push(applied(&path, Effect::Rewrite, &placement));
        self.draft.set_edited(&path, edited.text, edited.hunks);
        Ok(())
    }

    fn apply_diff(
        &mut self,
        path: String,
        label: Label<'a>,
        diff: &'a FileDiff,
    ) -> Result<(), Refusal> {
        let text = self.draft.text(&path).unwrap_or_default();
        let is_untouched = !self.waiting.contains_key(&path);
        if let Some((edited, placements)) = apply_exactly(text, diff)?.filter(|_| is_untouched) {
            let placements = placements.iter();
            self.applied
                .extend(placements.map(|placement| applied(&path, Effect::Modify, placement)));
            self.draft.set_edited(&path, edited.text, edited.hunks);
            return Ok(());
        }
        for (number, block) in (label.number..).zip(&diff.blocks) {
            self.hold_back(path.clone(), Label { number, ..label }, block);
        }
        Ok(())
    }

    fn delete(&mut self, path: String, quoted: Option<&str>) -> Result<(), Refusal> {
        if self.waiting.contains_key(&path) || self.is_rewritten(&path, quoted) {
            return Err(Reason::Overlap.because("the reply both changes and deletes this file."));
        }
        let text = self.draft.text(&path).unwrap_or_default();
        if quoted.is_some_and(|quoted| !words(quoted).eq(words(text))) {
            let message = "the file to delete does not hold the text that the diff removes.";
            return Err(Reason::NotFound.because(message));
        }
        self.given_whole.remove(&path);
        self.draft.set(&path, None);
        self.note(path, Effect::Delete);
        Ok(())
    }

    /// A series of commits may make a file and delete it again, and then quotes it.
    fn is_rewritten(&self, path: &str, quoted: Option<&str>) -> bool {
        self.given_whole.contains_key(path) && quoted.is_none()
    }

    fn rename(&mut self, from: &str, to: &str) -> Result<(), Refusal> {
        let to = self.draft.resolve_folder(to)?;
        if to == from {
            return Ok(());
        }
        if self.draft.exists(&to)? {
            return Err(would_overwrite(&to));
        }
        let file = self.pick_up(from, false);
        self.put_down(to, file, false);
        Ok(())
    }

    fn pick_up(&mut self, path: &str, is_copy: bool) -> Carried {
        self.edit_file(path);
        let file = self.draft.pick_up(path);
        if !is_copy {
            self.given_whole.remove(path);
            self.draft.set(path, None);
        }
        file
    }

    fn put_down(&mut self, path: String, mut file: Carried, is_copy: bool) {
        if is_copy {
            file.origin = None;
        }
        self.draft.put_down(&path, file);
        self.note(
            path,
            if is_copy {
                Effect::Copy
            } else {
                Effect::Rename
            },
        );
    }

    fn set_mode(&mut self, path: String, mode: Mode) {
        self.edit_file(&path);
        let text = self.draft.text(&path).map(str::to_owned);
        self.draft.set(&path, text);
        self.draft.set_mode(&path, mode);
        self.note(path, Effect::Mode);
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

    /// Applies the blocks that wait for this file.
    fn edit_file(&mut self, path: &str) {
        let Some(waiting) = self.waiting.remove(path) else {
            return;
        };
        let text = self.draft.text(path).unwrap_or_default();
        let mut editor = FileEditor::new(path, text, self.purpose);
        for (label, block) in waiting {
            if self.faults.are_enough() {
                break;
            }
            match editor.apply(block) {
                Ok(placements) => {
                    let placements = placements.iter();
                    self.applied.extend(
                        placements.map(|placement| applied(path, Effect::Modify, placement)),
                    );
                }
                Err(refusal) => self.faults.push(label, refusal),
            }
        }
        let edited = editor.finish();
        self.draft.set_edited(path, edited.text, edited.hunks);
    }
}

/// Such an action takes a link itself, and never the file that it leads to.
fn moves_or_removes(action: &Action) -> bool {
    matches!(
        action,
        Action::Delete(_) | Action::Rename(_) | Action::SetAside { .. } | Action::Restore { .. }
    )
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.trim_start_matches(BOM).split_whitespace()
}

fn would_overwrite(path: &str) -> Refusal {
    Reason::Overlap.because(format!(
        "`{path}` exists already, and the move would overwrite it."
    ))
}

fn applied(path: &str, effect: Effect, placement: &Placement) -> Applied {
    let effect = if placement.already_applied {
        Effect::AlreadyApplied
    } else {
        effect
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
