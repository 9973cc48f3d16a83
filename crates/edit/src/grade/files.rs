//! The second step of grading: whether the changed files are the expected ones, and if not, why.

use repobench_common::Reason;
use repobench_patch::internal::{diff, edits_between};
use repobench_syntax as syntax;
use repobench_syntax::{Comparison, Language};

use super::failure::{Failure, short_diff};
use super::progress::Progress;
use super::refusal::Refusal;
use super::reply::ChangedFiles;
use crate::task::Goal;

/// Compares a file's expected and actual text; the first argument counts the task's files from 0.
pub type Comparer<'a> = &'a (dyn Fn(usize, Language, &str, &str) -> Comparison + Sync);

/// The comparer of every real verdict.
pub fn compare_trees(_file: usize, language: Language, expected: &str, actual: &str) -> Comparison {
    syntax::compare(language, expected, actual)
}

pub fn check_files(goal: &Goal, changed: &ChangedFiles, compare: Comparer) -> Result<(), Failure> {
    if changed.is_empty() {
        return Err(Refusal::of_no_change().into());
    }
    for (path, text) in changed {
        if !goal.expected.contains_key(path) {
            check_bystander(goal, path, text.as_deref(), compare)?;
        }
    }
    check_targets(goal, changed, compare)
}

/// A file that the task leaves alone may be restyled, but not created, deleted or changed.
fn check_bystander(
    goal: &Goal,
    path: &str,
    after: Option<&str>,
    compare: Comparer,
) -> Result<(), Failure> {
    let before = goal.files.get(path).map(String::as_str);
    if let Some(language) = Language::of_path(path)
        && let (Some(before), Some(after)) = (before, after)
        && compare(0, language, before, after) == Comparison::Same
    {
        return Ok(());
    }
    Err(Failure {
        refusal: Refusal::new(Reason::WrongFile, format!("{path} must not change.")),
        diff: Some(short_diff(before.unwrap_or(""), after.unwrap_or(""), 1)),
        edits_made: 0.0,
    })
}

/// A file that is not as it should be.
pub struct WrongFile<'a> {
    pub path: &'a str,
    pub flaw: &'static str,
    pub expected: &'a str,
    pub actual: &'a str,
}

/// All of them, the worst first.
pub fn wrong_files<'a>(goal: &Goal<'a>, changed: &'a ChangedFiles) -> Vec<WrongFile<'a>> {
    let mut files = Vec::new();
    for (path, text) in changed {
        if !goal.expected.contains_key(path)
            && check_bystander(goal, path, text.as_deref(), &compare_trees).is_err()
        {
            files.push(WrongFile {
                path,
                flaw: "had to stay as it was",
                expected: goal.files.get(path).map_or("", String::as_str),
                actual: text.as_deref().unwrap_or(""),
            });
        }
    }
    let (_, mut wrong) = sort_targets(goal, changed, &compare_trees);
    wrong.sort_by_key(|mismatch| mismatch.flaw);
    files.extend(wrong.iter().map(|Mismatch { file, flaw, .. }| WrongFile {
        path: file.path,
        flaw: flaw.wording(),
        expected: file.expected,
        actual: file.actual,
    }));
    files
}

/// The files that must change: those that are right, and the others.
fn sort_targets<'a>(
    goal: &Goal<'a>,
    changed: &'a ChangedFiles,
    compare: Comparer,
) -> (Vec<TargetFile<'a>>, Vec<Mismatch<'a>>) {
    let mut right = Vec::new();
    let mut wrong = Vec::new();
    for (index, path) in goal.expected.keys().enumerate() {
        let file = TargetFile::new(goal, changed, path);
        match compare(index, goal.language, file.expected, file.actual) {
            Comparison::Same => right.push(file),
            Comparison::Differs { line } => wrong.push(Mismatch::of_valid(file, line)),
            Comparison::Broken { line } => wrong.push(Mismatch::of_broken(file, line)),
        }
    }
    (right, wrong)
}

fn check_targets(goal: &Goal, changed: &ChangedFiles, compare: Comparer) -> Result<(), Failure> {
    let (right, wrong) = sort_targets(goal, changed, compare);
    let Some(worst) = wrong.iter().min_by_key(|mismatch| mismatch.flaw) else {
        return Ok(());
    };
    let diff = short_diff(worst.file.expected, worst.file.actual, worst.line);
    Err(Failure {
        refusal: worst.refusal(),
        diff: Some(diff),
        edits_made: share_of_edits_made(&right, &wrong),
    })
}

fn share_of_edits_made(right: &[TargetFile], wrong: &[Mismatch]) -> f64 {
    let mut needed: usize = right.iter().map(TargetFile::needed_edits).sum();
    let mut made = needed;
    for mismatch in wrong {
        needed += mismatch.progress.needed;
        made += mismatch.progress.made();
    }
    made as f64 / needed.max(1) as f64
}

/// A file that must change, in its three states.
struct TargetFile<'a> {
    path: &'a str,
    language: Language,
    before: &'a str,
    expected: &'a str,
    actual: &'a str,
}

impl<'a> TargetFile<'a> {
    fn new(goal: &Goal<'a>, changed: &'a ChangedFiles, path: &'a str) -> Self {
        let before = goal.files.get(path).map_or("", String::as_str);
        let actual = match changed.get(path) {
            Some(text) => text.as_deref().unwrap_or(""),
            None => before,
        };
        Self {
            path,
            language: goal.language,
            before,
            expected: &goal.expected[path],
            actual,
        }
    }

    fn needed_edits(&self) -> usize {
        edits_between(&diff::lines(self.before), &diff::lines(self.expected)).len()
    }

    fn was_broken(&self) -> bool {
        syntax::syntax_error_line(self.language, self.before).is_some()
    }
}

/// What is wrong with a file, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Flaw {
    BrokenSyntax,
    Collateral,
    WrongChange,
    Incomplete,
}

impl Flaw {
    fn reason(self) -> Reason {
        match self {
            Self::BrokenSyntax => Reason::BrokenSyntax,
            Self::Collateral => Reason::Collateral,
            Self::WrongChange => Reason::WrongChange,
            Self::Incomplete => Reason::Incomplete,
        }
    }

    fn wording(self) -> &'static str {
        match self {
            Self::BrokenSyntax => "does not parse",
            Self::Collateral => "has a change that was not asked for",
            Self::WrongChange => "is not changed as asked",
            Self::Incomplete => "lacks an edit",
        }
    }
}

/// A file that is not as expected.
struct Mismatch<'a> {
    file: TargetFile<'a>,
    /// Where it first differs.
    line: usize,
    progress: Progress,
    flaw: Flaw,
}

impl<'a> Mismatch<'a> {
    fn of_valid(file: TargetFile<'a>, line: usize) -> Self {
        let progress = Progress::of(file.language, file.before, file.expected, file.actual);
        let flaw = if progress.stray > 0 {
            Flaw::Collateral
        } else if progress.wrong > 0 || progress.missing == 0 {
            Flaw::WrongChange
        } else {
            Flaw::Incomplete
        };
        Self {
            file,
            line,
            progress,
            flaw,
        }
    }

    fn of_broken(file: TargetFile<'a>, line: usize) -> Self {
        let mut mismatch = Self::of_valid(file, line);
        // A file that was broken from the start and is only partly mended is incomplete.
        let is_partly_mended = mismatch.flaw == Flaw::Incomplete && mismatch.file.was_broken();
        if !is_partly_mended {
            mismatch.flaw = Flaw::BrokenSyntax;
        }
        mismatch
    }

    fn refusal(&self) -> Refusal {
        let message = format!(
            "{} {}; the first difference is near line {}.",
            self.file.path,
            self.flaw.wording(),
            self.line
        );
        Refusal::new(self.flaw.reason(), message)
    }
}
