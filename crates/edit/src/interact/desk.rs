//! A task's files in memory, which a model edits through tool calls.

use repobench_common::MAX_REPLY_BYTES;
use repobench_common::tools::{ToolCall, ToolError, ToolResult, Toolset};
use repobench_patch::internal::{Purpose, Request, Workspace, diff};
use repobench_patch::{Format, Reason, Refusal};

use super::assignment::Assignment;
use super::reading::{Files, no_such_file, numbered, resolve, search, view};
use super::toolbox::{Action, Objection, bad_arguments, objection, start_of};
use crate::grade::ChangedFiles;

const MOST_CALLS_IN_A_TURN: usize = 1_000;
const MOST_BYTES_IN_A_TURN: usize = 1 << 20;
const MOST_NEW_FILES: usize = 100;
const MOST_PATH_BYTES: usize = 1_000;
const MOST_PLACES_NAMED: usize = 20;
const LINES_ROUND_AN_EDIT: usize = 2;

pub struct Desk {
    toolset: Toolset,
    files: Files,
    /// What the model was given, which tells a comment that belongs from a placeholder.
    known: Files,
    most_files: usize,
    most_bytes: usize,
}

impl Desk {
    pub fn new(assignment: Assignment, toolset: Toolset) -> Self {
        let files = assignment.files().clone();
        Self {
            toolset,
            known: assignment.known_texts(),
            most_files: files.len() + MOST_NEW_FILES,
            most_bytes: size_of(&files) + MAX_REPLY_BYTES,
            files,
        }
    }

    /// Carries out the calls of one turn, in order. One that fails changes nothing.
    pub fn work(&mut self, calls: &[ToolCall]) -> Vec<ToolResult> {
        let mut results = Vec::new();
        let mut bytes = 0;
        for call in calls {
            let outcome = if results.len() < MOST_CALLS_IN_A_TURN && bytes < MOST_BYTES_IN_A_TURN {
                Action::of(call, self.toolset).and_then(|action| self.carry_out(action))
            } else {
                Err(over_limit(
                    "This turn has had all its calls. Make this one again in the next.",
                ))
            };
            let result = result_of(outcome);
            bytes += result.text.len();
            results.push(result);
        }
        results
    }

    pub fn changes_from(&self, given: &Files) -> ChangedFiles {
        let deleted = given.keys().filter(|path| !self.files.contains_key(*path));
        let mut changes: ChangedFiles = deleted.map(|path| (path.clone(), None)).collect();
        for (path, text) in &self.files {
            if given.get(path) != Some(text) {
                changes.insert(path.clone(), Some(text.clone()));
            }
        }
        changes
    }

    fn carry_out(&mut self, action: Action) -> Result<String, Objection> {
        match action {
            Action::View { path, view_range } => view(&self.files, &path, view_range),
            Action::Search { pattern, path } => {
                search(&self.files, &pattern, &path.unwrap_or_default())
            }
            Action::StrReplace {
                path,
                old_str,
                new_str,
            } => self.replace(&path, &old_str, &new_str.unwrap_or_default()),
            Action::Create { path, file_text } => self.create(&path, file_text),
            Action::Insert {
                path,
                insert_line,
                insert_text,
            } => self.insert(&path, insert_line, insert_text),
            Action::ApplyPatch { input } => self.apply_patch(&input),
        }
    }

    fn open(&self, path: &str) -> Result<(String, &str), Objection> {
        let path = resolve(&self.files, path)?;
        let text = self.files.get(&path).ok_or_else(|| no_such_file(&path))?;
        Ok((path, text))
    }

    fn replace(&mut self, path: &str, old: &str, new: &str) -> Result<String, Objection> {
        let (path, text) = self.open(path)?;
        let start = only_place(text, old)?;
        if old == new {
            return Err(failed_edit("`old_str` and `new_str` are the same."));
        }
        let edited = [&text[..start], new, &text[start + old.len()..]].concat();
        self.store_edit(path, edited, start, new.len())
    }

    fn insert(&mut self, path: &str, line: usize, mut new: String) -> Result<String, Objection> {
        let (path, text) = self.open(path)?;
        let count = text.lines().count();
        if line > count {
            return Err(bad_arguments(format!(
                "`insert_line` must be from 0 to {count}."
            )));
        }
        let start: usize = diff::lines_with_ends(text).take(line).map(str::len).sum();
        if !new.ends_with('\n') {
            new.push('\n');
        }
        if start > 0 && !text[..start].ends_with('\n') {
            new.insert(0, '\n');
        }
        let edited = [&text[..start], &new, &text[start..]].concat();
        self.store_edit(path, edited, start, new.len())
    }

    /// Shows the new text, which takes `length` bytes from `start`, as editors' tools do.
    fn store_edit(
        &mut self,
        path: String,
        text: String,
        start: usize,
        length: usize,
    ) -> Result<String, Objection> {
        let first = line_at(&text, start).saturating_sub(LINES_ROUND_AN_EDIT);
        let last = line_at(&text, start + length) + LINES_ROUND_AN_EDIT;
        let result = format!(
            "Edited {path}, which now reads:\n{}",
            numbered(&text, first..last + 1)
        );
        self.store([(path, Some(text))].into())?;
        Ok(result)
    }

    fn create(&mut self, path: &str, text: String) -> Result<String, Objection> {
        let path = resolve(&self.files, path)?;
        if self.files.has_folder(&path) {
            return Err(objection(
                ToolError::BadPath,
                format!("`{path}` is a folder."),
            ));
        }
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        if let Some(file) = folders.find(|folder| self.files.contains_key(*folder)) {
            return Err(objection(
                ToolError::BadPath,
                format!("`{file}` is a file."),
            ));
        }
        let result = format!("Wrote {path}.");
        self.store([(path, Some(text))].into())?;
        Ok(result)
    }

    fn apply_patch(&mut self, patch: &str) -> Result<String, Objection> {
        let purpose = Purpose::Grade {
            expected: &self.known,
        };
        let request = Request::read(&self.files, patch, Some(Format::Patch), purpose);
        let changed = request.and_then(Request::plan).map_err(refused)?.files;
        if changed.is_empty() {
            return Err(failed_edit("The patch changes nothing."));
        }
        let paths: Vec<&str> = changed.keys().map(String::as_str).collect();
        let result = format!("Applied the patch to {}.", paths.join(", "));
        self.store(changed)?;
        Ok(result)
    }

    fn store(&mut self, changed: ChangedFiles) -> Result<(), Objection> {
        self.check_room_for(&changed)?;
        for (path, text) in changed {
            match text {
                Some(text) => self.files.insert(path, text),
                None => self.files.remove(&path),
            };
        }
        Ok(())
    }

    fn check_room_for(&self, changed: &ChangedFiles) -> Result<(), Objection> {
        if let Some(path) = changed.keys().find(|path| path.len() > MOST_PATH_BYTES) {
            return Err(over_limit(format!(
                "The path `{}` is too long.",
                start_of(path)
            )));
        }
        let kept = self
            .files
            .iter()
            .filter(|(path, _)| !changed.contains_key(*path));
        let texts = kept.map(|(_, text)| text).chain(changed.values().flatten());
        let sizes: Vec<usize> = texts.map(String::len).collect();
        if sizes.len() > self.most_files || sizes.iter().sum::<usize>() > self.most_bytes {
            return Err(over_limit(format!(
                "The project may grow by {MOST_NEW_FILES} files and {MAX_REPLY_BYTES} bytes at most."
            )));
        }
        Ok(())
    }
}

fn size_of(files: &Files) -> usize {
    files.values().map(String::len).sum()
}

/// Counts from 0.
fn line_at(text: &str, offset: usize) -> usize {
    text[..offset].matches('\n').count()
}

/// Where `part` starts in `text`. Matches may overlap.
pub fn places<'a>(text: &'a str, part: &'a str) -> impl Iterator<Item = usize> + 'a {
    std::iter::successors(text.find(part), move |&start| {
        let next = start + text[start..].chars().next()?.len_utf8();
        Some(next + text[next..].find(part)?)
    })
}

fn only_place(text: &str, old: &str) -> Result<usize, Objection> {
    if old.is_empty() {
        return Err(bad_arguments(
            "`old_str` is empty. Quote a neighbouring line.",
        ));
    }
    let starts: Vec<usize> = places(text, old).take(MOST_PLACES_NAMED).collect();
    match starts[..] {
        [only] => Ok(only),
        [] => Err(failed_edit(
            "`old_str` is not in the file. Copy it exactly, with its spacing.",
        )),
        _ => {
            let lines = starts
                .iter()
                .map(|&start| (line_at(text, start) + 1).to_string());
            Err(failed_edit(format!(
                "`old_str` occurs in several places, among them lines {}. Add neighbouring lines \
                 until it occurs once.",
                lines.collect::<Vec<_>>().join(", ")
            )))
        }
    }
}

fn refused(refusal: Refusal) -> Objection {
    let error = match refusal.reason {
        Reason::OutsideRoot | Reason::NoSuchFile => ToolError::BadPath,
        _ => ToolError::FailedEdit,
    };
    objection(error, format!("Nothing was applied. {}", refusal.message))
}

fn failed_edit(message: impl Into<String>) -> Objection {
    objection(ToolError::FailedEdit, message)
}

fn over_limit(message: impl Into<String>) -> Objection {
    objection(ToolError::OverLimit, message)
}

/// Chat Completions has no flag for an error, so the text says it too.
fn result_of(outcome: Result<String, Objection>) -> ToolResult {
    match outcome {
        Ok(text) => ToolResult { text, error: None },
        Err(Objection { error, message }) => ToolResult {
            text: format!("Error: {message}"),
            error: Some(error),
        },
    }
}
