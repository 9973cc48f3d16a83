//! Grading: a pure function of a task and a reply, which knows no family.

use repobench_common::{Ending, Reason};
use repobench_patch::internal::{Action, Edit, Workspace, diff, edits_between};
use repobench_patch::{Format, Patched, Rung, internal as patch};
use repobench_syntax as syntax;
use repobench_syntax::{Comparison, Language};
use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::Task;
use crate::grade::progress::Progress;

const MOST_DIFF_LINES: usize = 24;

/// Whether a reply passed, and if not, why and where.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The task's id.
    pub id: String,
    /// There is no partial credit.
    pub passed: bool,
    /// `None` when it passed.
    pub reason: Option<Reason>,
    /// The task's points if it passed, else 0.
    pub points: u32,
    /// What the task is worth.
    pub max_points: u32,
    /// Where it went wrong, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The start of a diff from the expected text to the reply's result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The loosest matching that any edit needed, if the reply applied.
    #[serde(default, rename = "match")]
    pub rung: Option<Rung>,
    /// The share of the needed edits that were made, from 0 to 1. It earns nothing.
    #[serde(default)]
    pub edits_made: f64,
}

pub fn grade(task: &Task, reply: &str, ending: Ending) -> Verdict {
    grade_with(task, reply, ending, &|_, language, expected, actual| {
        syntax::compare(language, expected, actual)
    })
}

/// Compares a file's expected and actual text; the first argument counts the task's files from 0.
pub type Comparer<'a> = &'a (dyn Fn(usize, Language, &str, &str) -> Comparison + Sync);

/// The comparison is a parameter so that tests can show the audit a broken one.
pub fn grade_with(task: &Task, reply: &str, ending: Ending, compare: Comparer) -> Verdict {
    let max_points = task.difficulty.level().points;
    let mut verdict = Verdict {
        id: task.id.clone(),
        passed: false,
        reason: None,
        points: 0,
        max_points,
        detail: None,
        diff: None,
        rung: None,
        edits_made: 0.0,
    };
    let outcome = match ending {
        Ending::ContextOverflow => Err(Refusal::new(
            Reason::ContextOverflow,
            "The prompt does not fit the model's context.",
        )),
        _ => judge(task, reply, compare, &mut verdict),
    };
    match outcome {
        Ok(()) => Verdict {
            passed: true,
            points: max_points,
            edits_made: 1.0,
            ..verdict
        },
        Err(Refusal { reason, message }) => {
            let (reason, message) = match ending {
                Ending::Length => (
                    Reason::Truncated,
                    format!("The reply was cut off at the output limit. {message}"),
                ),
                Ending::Refused => (
                    Reason::Refused,
                    "The model or its provider declined to answer.".to_owned(),
                ),
                _ => (reason, message),
            };
            Verdict {
                reason: Some(reason),
                detail: Some(message[..message.floor_char_boundary(4_000)].to_owned()),
                ..verdict
            }
        }
    }
}

fn judge(
    task: &Task,
    reply: &str,
    compare: Comparer,
    verdict: &mut Verdict,
) -> Result<(), Refusal> {
    let (_, mut edits) = patch::parse_reply(reply, Some(task.format))?;
    // An explanation may quote code freely. If it held a needed edit, the result shows that.
    edits.retain(|edit| !matches!(edit.action, Action::Mention(_)));
    let limits_echo = task.format != Format::Whole;
    if let Some(edit) = edits
        .iter()
        .find(|edit| limits_echo && gives_whole_file(task, edit))
    {
        return Err(Refusal::new(
            Reason::TooMuchEcho,
            format!("{} is given whole instead of being edited.", edit.path),
        ));
    }
    let patched = patch::apply(&task.files, &edits)?;
    verdict.rung = patched.edits.iter().map(|edit| edit.rung).max();
    if limits_echo {
        check_echo(task, &patched)?;
    }
    if patched.files.is_empty() {
        return Err(Refusal::new(
            Reason::NoEdits,
            "The reply's edits change nothing.",
        ));
    }
    for (path, text) in patched
        .files
        .iter()
        .filter(|(path, _)| !task.expected.contains_key(*path))
    {
        let before = task.files.get(path);
        let texts = Language::of_path(path).zip(before.zip(text.as_ref()));
        if texts.is_none_or(|(language, (before, after))| {
            compare(0, language, before, after) != Comparison::Same
        }) {
            verdict.diff = Some(short_diff(
                before.map_or("", String::as_str),
                text.as_deref().unwrap_or(""),
                1,
            ));
            return Err(Refusal::new(
                Reason::WrongFile,
                format!("{path} must not change."),
            ));
        }
    }
    compare_files(task, &patched, compare, verdict)
}

fn gives_whole_file(task: &Task, edit: &Edit) -> bool {
    let is_whole = match &edit.action {
        Action::Replace(block) => block.search.is_empty() && !block.whole_lines,
        Action::Create(_) | Action::Rewrite(_) | Action::RewriteIfWhole(_) => true,
        Action::Delete(_) | Action::Rename(_) | Action::Mention(_) => false,
    };
    is_whole
        && task
            .files
            .resolve(&edit.path)
            .is_ok_and(|path| task.files.contains_key(&path))
}

fn check_echo(task: &Task, patched: &Patched) -> Result<(), Refusal> {
    let limits = task.echo_limits;
    if let Some(edit) = patched.edits.iter().find(|edit| edit.echoed > limits.block) {
        let line = edit.lines.map_or(1, |lines| lines[0]);
        let message = format!(
            "The edit at {}:{line} leaves {} quoted lines unchanged; the limit is {}.",
            edit.file, edit.echoed, limits.block
        );
        return Err(Refusal::new(Reason::TooMuchEcho, message));
    }
    match patched.edits.iter().map(|edit| edit.echoed).sum::<usize>() {
        echoed if echoed > limits.reply => Err(Refusal::new(
            Reason::TooMuchEcho,
            format!(
                "The reply leaves {echoed} quoted lines unchanged; the limit is {}.",
                limits.reply
            ),
        )),
        _ => Ok(()),
    }
}

fn compare_files(
    task: &Task,
    patched: &Patched,
    compare: Comparer,
    verdict: &mut Verdict,
) -> Result<(), Refusal> {
    let (mut needed, mut made) = (0, 0);
    let mut faults = Vec::new();
    for (index, (path, expected)) in task.expected.iter().enumerate() {
        let before = task.files.get(path).map_or("", String::as_str);
        let actual = patched
            .files
            .get(path)
            .map_or(before, |text| text.as_deref().unwrap_or(""));
        let comparison = compare(index, task.language, expected, actual);
        let (Comparison::Differs { line } | Comparison::Broken { line }) = comparison else {
            faults.push(Err((before, expected)));
            continue;
        };
        let progress = Progress::of(task.language, before, expected, actual);
        (needed, made) = (
            needed + progress.needed,
            made + progress.needed - progress.missing - progress.wrong,
        );
        let (reason, what) = match comparison {
            // A file that was broken from the start and is only partly mended is incomplete.
            Comparison::Broken { .. }
                if progress.stray + progress.wrong > 0
                    || progress.missing == 0
                    || syntax::syntax_error_line(task.language, before).is_none() =>
            {
                (Reason::BrokenSyntax, "does not parse")
            }
            _ if progress.stray > 0 => (Reason::Collateral, "has a change that was not asked for"),
            _ if progress.wrong > 0 || progress.missing == 0 => {
                (Reason::WrongChange, "is not changed as asked")
            }
            _ => (Reason::Incomplete, "lacks an edit"),
        };
        faults.push(Ok((
            reason,
            format!("{path} {what}; the first difference is near line {line}."),
            short_diff(expected, actual, line),
        )));
    }
    let rank = |reason: Reason| {
        [
            Reason::BrokenSyntax,
            Reason::Collateral,
            Reason::WrongChange,
        ]
        .iter()
        .position(|worse| *worse == reason)
        .unwrap_or(3)
    };
    let Some((reason, message, diff)) = faults
        .iter()
        .flatten()
        .min_by_key(|(reason, ..)| rank(*reason))
    else {
        return Ok(());
    };
    let done = faults.iter().filter_map(|fault| fault.as_ref().err());
    let done: usize = done
        .map(|(before, expected)| edits_between(&diff::lines(before), &diff::lines(expected)).len())
        .sum();
    verdict.edits_made = (made + done) as f64 / (needed + done).max(1) as f64;
    verdict.diff = Some(diff.clone());
    Err(Refusal::new(*reason, message))
}

/// The diff from the first hunk that reaches `line` of the actual text.
fn short_diff(expected: &str, actual: &str, line: usize) -> String {
    let (old, new) = (diff::lines(expected), diff::lines(actual));
    let hunks = diff::hunks(&old, &new);
    let first = hunks
        .iter()
        .position(|hunk| hunk.new.end + 3 >= line)
        .unwrap_or(0);
    let text = diff::unified(
        &old,
        &new,
        &hunks[first..hunks.len().min(first + 3)],
        2,
        |_| String::new(),
    );
    patch::join_lines(
        text.lines()
            .take(MOST_DIFF_LINES)
            .map(|line| &line[..line.floor_char_boundary(300)]),
    )
}
