//! All that is wrong with a failed reply, for a reader. A verdict keeps only the worst of it.

use std::ops::Range;

use repobench_patch::Reason;
use repobench_patch::internal::{
    Edit, Purpose, RefusedEdit, Request, Workspace, block_numbered, closest_lines, diff, is_blank,
};
use repobench_syntax::Language;

use super::files::wrong_files;
use super::progress::squeeze;
use super::reply::{ChangedFiles, read_reply};
use crate::task::Goal;

pub enum Finding {
    /// A file that is not as it should be.
    File {
        path: String,
        /// What follows the path in a sentence.
        flaw: &'static str,
        contrast: Contrast,
    },
    /// An edit that could not be placed.
    Edit {
        number: usize,
        path: String,
        complaint: String,
        /// The text that it looked for.
        search: String,
        /// That text beside the most alike in the file, if it was not found.
        contrast: Option<Contrast>,
    },
}

/// A wrong text beside the right one.
pub struct Contrast {
    pub wrong: String,
    pub right: String,
    /// How many lines of its file stand above the right text.
    pub lines_above: usize,
    /// `old` is in the wrong text, and `new` in the right one.
    pub hunks: Vec<diff::Hunk>,
}

impl Contrast {
    pub fn exact(wrong: &str, right: &str) -> Self {
        Self {
            wrong: wrong.to_owned(),
            right: right.to_owned(),
            lines_above: 0,
            hunks: diff::hunks(&diff::lines(wrong), &diff::lines(right)),
        }
    }

    /// Spacing, which the grader forgives, would bury the real faults.
    fn of_files(language: Language, wrong: &str, right: &str) -> Self {
        let squeezed = [wrong, right].map(|text| {
            let lines = diff::lines(text).into_iter();
            Vec::from_iter(lines.map(|line| squeeze(line, language)))
        });
        let [old, new] = squeezed
            .each_ref()
            .map(|lines| Vec::from_iter(lines.iter().map(String::as_str)));
        let are_blank = |lines: &[&str], range: &Range<usize>| {
            lines[range.clone()].iter().all(|line| is_blank(line))
        };
        let mut hunks = diff::hunks(&old, &new);
        hunks.retain(|hunk| !are_blank(&old, &hunk.old) || !are_blank(&new, &hunk.new));
        let exact = Self::exact(wrong, right);
        if hunks.is_empty() {
            exact
        } else {
            Self { hunks, ..exact }
        }
    }
}

pub fn findings_in_reply(goal: &Goal, reply: &str) -> Vec<Finding> {
    match read_reply(goal, reply).files {
        Ok(changed) => findings_in_files(goal, &changed),
        Err(_) => refused_edits(goal, reply).unwrap_or_default(),
    }
}

pub fn findings_in_files(goal: &Goal, changed: &ChangedFiles) -> Vec<Finding> {
    if changed.is_empty() {
        return Vec::new();
    }
    let files = wrong_files(goal, changed).into_iter();
    let findings = files.map(|file| Finding::File {
        path: file.path.to_owned(),
        flaw: file.flaw,
        contrast: Contrast::of_files(goal.language, file.actual, file.expected),
    });
    findings.collect()
}

fn refused_edits(goal: &Goal, reply: &str) -> Option<Vec<Finding>> {
    let purpose = Purpose::Grade {
        expected: goal.expected,
    };
    let request = Request::read(goal.files, reply, Some(goal.format), purpose).ok()?;
    let edits = request.edits.clone();
    let refused = request.plan().err()?.edits.into_iter();
    Some(
        refused
            .map(|edit| refused_edit(goal, &edits, edit))
            .collect(),
    )
}

fn refused_edit(goal: &Goal, edits: &[Edit], refused: RefusedEdit) -> Finding {
    let search = block_numbered(edits, refused.number).map_or("", |block| &block.search);
    let contrast = (refused.reason == Reason::NotFound)
        .then(|| beside_closest(goal, &refused.path, search))
        .flatten();
    Finding::Edit {
        number: refused.number,
        complaint: match contrast {
            Some(_) => "its search text is not in the file.".to_owned(),
            None => refused.message,
        },
        path: refused.path,
        search: search.to_owned(),
        contrast,
    }
}

/// `None` too if the text is there, and what was not found is its anchor or its end.
fn beside_closest(goal: &Goal, path: &str, search: &str) -> Option<Contrast> {
    let file = goal.files.get(&goal.files.resolve(path).ok()?)?;
    let lines = closest_lines(file, search)?;
    let closest: String = diff::lines_with_ends(file)
        .take(lines.end)
        .skip(lines.start)
        .collect();
    let contrast = Contrast {
        lines_above: lines.start,
        ..Contrast::exact(search, &closest)
    };
    (!contrast.hunks.is_empty()).then_some(contrast)
}
