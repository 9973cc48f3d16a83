//! What the grader needs to know of a task, whichever benchmark's record holds it.

use std::collections::BTreeMap;

use repobench_patch::Format;
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

/// How many lines a reply may quote and leave unchanged.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EchoLimits {
    /// In one block.
    pub block: usize,
    /// In the whole reply.
    pub reply: usize,
}

#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub id: &'a str,
    pub language: Language,
    /// The format that the reply must use.
    pub format: Format,
    /// The current text of every file, by path.
    pub files: &'a BTreeMap<String, String>,
    /// The new text of each file that must change.
    pub expected: &'a BTreeMap<String, String>,
    /// With `None`, a reply may quote any amount, and may give a file whole.
    pub echo_limits: Option<EchoLimits>,
    pub max_points: u32,
}

/// Says what is wrong with the files of a task that was read from a record.
pub fn check_expected(
    files: &BTreeMap<String, String>,
    expected: &BTreeMap<String, String>,
) -> Result<(), String> {
    if expected.is_empty() {
        return Err("`expected` is empty, so the task asks for nothing".to_owned());
    }
    for path in expected.keys() {
        if !files.contains_key(path) {
            return Err(format!(
                "`expected` names {path}, which is not among `files`"
            ));
        }
    }
    Ok(())
}
