//! Judges the parts of a reply that are not applied. One that looks like an edit is refused, unless
//! it only repeats the edits or quotes the files.

use super::aside::{Aside, Finding, Shape};
use super::excerpt::Outline;
use super::outcome::Outcome;
use super::summary::{Change, Edited, changes_of_block, changes_of_diff};
use crate::edit::{Action, Block, Edit};
use crate::formats::faults::malformed_at;
use crate::refusal::Refusal;
use crate::text::{is_blank, starts_with_any};

/// Each aside takes a pass over the edited files.
const MOST_ASIDES: usize = 1_000;

impl Outcome<'_> {
    /// The hunks that go on with the file above them.
    pub fn take_further_edits(&self, asides: &[Aside]) -> Vec<Edit> {
        let mut edits = Vec::new();
        for aside in asides.iter().take(MOST_ASIDES) {
            if let Shape::Hunks {
                blocks,
                file: Some(path),
            } = &aside.shape
                && !blocks.iter().all(|block| self.repeats_block(block, None))
            {
                edits.extend(Edit::replacing(path, blocks.clone()));
            }
        }
        edits
    }

    /// Gives a note on each piece of code that is passed over.
    pub fn check(&self, asides: &[Aside]) -> Result<Vec<String>, Refusal> {
        if let Some(first_too_many) = asides.get(MOST_ASIDES) {
            let fault = "there is too much beside the edits. Send the edits alone.";
            return Err(malformed_at(first_too_many.line, fault));
        }
        let mut examples = Vec::new();
        for aside in asides {
            match self.judge(aside) {
                Finding::Prose => {}
                Finding::Example => examples.push(format!(
                    "the code at line {} of the reply was taken for an example, and not applied",
                    aside.line + 1
                )),
                Finding::Edit(what) => {
                    let format = self.format;
                    let fault = format!(
                        "{what}. Write it as an edit in the {format} format, or leave it out."
                    );
                    return Err(malformed_at(aside.line, &fault));
                }
            }
        }
        Ok(examples)
    }

    fn judge(&self, aside: &Aside) -> Finding {
        match &aside.shape {
            Shape::Foreign(_, edits) if edits.iter().all(|edit| self.repeats_edit(edit)) => {
                Finding::Prose
            }
            Shape::Foreign(format, _) => {
                Finding::Edit(format!("this is in a second format, {format}"))
            }
            Shape::Hunks { file: Some(_), .. } => Finding::Prose,
            Shape::Hunks { blocks, .. } => {
                let changes: Vec<Change> = blocks.iter().flat_map(changes_of_block).collect();
                self.judge_diff(&changes, &aside.files)
            }
            Shape::Diff(text) if is_of_older_kind(text) && self.purpose.refuses_doubts() => {
                Finding::Edit("this is not a unified diff".to_owned())
            }
            Shape::Diff(text) => self.judge_diff(&changes_of_diff(text), &aside.files),
            _ if !self.purpose.refuses_doubts() => Finding::Prose,
            Shape::Stray(text) => self.judge_stray(text),
            Shape::Code(code) => self.judge_code(code, &aside.files),
        }
    }

    fn repeats_edit(&self, edit: &Edit) -> bool {
        let after = self.patched.files.get(&self.project.name_of(&edit.path));
        match &edit.action {
            Action::Replace(block) => self.repeats_block(block, Some(&edit.path)),
            Action::Diff(diff) => {
                let mut blocks = diff.blocks.iter();
                blocks.all(|block| self.repeats_block(block, Some(&edit.path)))
            }
            Action::Create(text) | Action::Rewrite(text) => {
                let after = after.and_then(Option::as_deref);
                after.is_some_and(|after| Outline::of(after).is_same_as(&Outline::of(text)))
            }
            Action::Delete(_) => after == Some(&None),
            Action::Rename(_)
            | Action::SetAside { .. }
            | Action::Restore { .. }
            | Action::SetMode(_) => false,
        }
    }

    fn repeats_block(&self, block: &Block, path: Option<&str>) -> bool {
        let files = self.edited_among(&Vec::from_iter(path.map(str::to_owned)));
        let is_made = |change: &Change| {
            let mut files = files.iter();
            files.any(|file| change.was_made_in(file) && !self.points_at_twin(block, change, file))
        };
        // A change of brackets or spacing alone leaves no trace in an outline.
        let has_trace = !Outline::of(&block.search).is_same_as(&Outline::of(&block.replace));
        (has_trace || self.holds_new_text(block)) && changes_of_block(block).iter().all(is_made)
    }

    fn holds_new_text(&self, block: &Block) -> bool {
        let mut texts = self.patched.files.values().flatten();
        !is_blank(&block.replace) && texts.any(|text| text.contains(&block.replace))
    }

    /// Whether the block is numbered for another place, where its old lines still stand.
    fn points_at_twin(&self, block: &Block, change: &Change, file: &Edited) -> bool {
        let Some(line) = block.hint.line else {
            return false;
        };
        let mut edits = self
            .patched
            .edits
            .iter()
            .filter(|edit| edit.file == file.path);
        let last_line = line + block.search.lines().count();
        let is_at_an_edit = edits.any(|edit| {
            edit.lines
                .is_none_or(|[first, last]| first <= last_line.max(line + 1) && line < last)
        });
        !is_at_an_edit && file.after.holds(&change.old)
    }

    fn judge_diff(&self, changes: &[Change], named: &[String]) -> Finding {
        let files = self.edited_among(named);
        let mut unmade = changes
            .iter()
            .filter(|change| !files.iter().any(|file| change.was_made_in(file)));
        let is_edit = if self.purpose.refuses_doubts() {
            unmade.next().is_some()
        } else {
            // A sketch of the idea quotes no file, and so could change none.
            unmade.any(|change| self.edited().iter().any(|file| still_holds(file, change)))
        };
        if is_edit {
            Finding::Edit("this diff lacks its headers, and does not repeat the edits".to_owned())
        } else {
            Finding::Prose
        }
    }

    fn judge_stray(&self, text: &str) -> Finding {
        let changes = changes_of_diff(text);
        let is_summary =
            !changes.is_empty() && matches!(self.judge_diff(&changes, &[]), Finding::Prose);
        if is_summary || self.is_quote(text, &[], &[]) {
            return Finding::Prose;
        }
        Finding::Edit("this looks like a piece of an edit, and stands outside any".to_owned())
    }
}

fn still_holds(file: &Edited, change: &Change) -> bool {
    !change.old.is_empty() && file.after.holds(&change.old)
}

/// A context diff leads changed lines by `!`, and a normal one by `<` and `>`.
fn is_of_older_kind(diff: &str) -> bool {
    diff.lines()
        .any(|line| starts_with_any(line, &["! ", "< ", "> ", "*** "]))
}
