//! What `apply` and the MCP tools share: plan and write under one lock, keep the undo record, and
//! say what the user should know.

use std::env;
use std::path::PathBuf;

use repobench_patch::internal::{Locked, Purpose, Request, Review, UndoRecords};
use repobench_patch::{Format, Patched, Reason, Refusal, Root};

use crate::warnings::warnings;

/// What became of a request that applies.
pub struct Outcome {
    pub patched: Patched,
    pub diff: String,
    pub warnings: Vec<String>,
}

impl Outcome {
    fn of(patched: Patched) -> Self {
        let review = Review::of(&patched);
        let diff = review.diff();
        let mut warnings = warnings(&review);
        warnings.extend_from_slice(&patched.notes);
        Self {
            patched,
            diff,
            warnings,
        }
    }
}

/// Also gives the format that the reply was read in.
pub fn apply_reply(
    root: &Root,
    reply: &str,
    format: Option<Format>,
    dry_run: bool,
) -> Result<(Format, Outcome), Refusal> {
    let locked = root.lock()?;
    let request = Request::read(root, reply, format, Purpose::Write)?;
    let format = request.format;
    Ok((format, write(locked, request.plan()?, dry_run)?))
}

/// `patched` was planned under this lock.
pub fn write(locked: Locked, patched: Patched, dry_run: bool) -> Result<Outcome, Refusal> {
    let obstacle = match undo_records() {
        _ if dry_run => None,
        Some(records) => records.write(&locked, &patched)?,
        None => locked.write(&patched).map(|()| Some(NO_HOME.to_owned()))?,
    };
    drop(locked);
    let mut outcome = Outcome::of(patched);
    let warning = obstacle.map(|why| format!("this apply cannot be undone: {why}"));
    outcome.warnings.extend(warning);
    Ok(outcome)
}

pub fn undo(root: &Root, dry_run: bool) -> Result<Outcome, Refusal> {
    let no_records = || Reason::NoEdits.because(format!("There is no apply to undo: {NO_HOME}."));
    let records = undo_records().ok_or_else(no_records)?;
    let patched = records.undo(&root.lock()?, dry_run)?;
    Ok(Outcome {
        diff: patched.diff(),
        warnings: Vec::new(),
        patched,
    })
}

const NO_HOME: &str = "neither XDG_STATE_HOME nor a home folder is set";

fn undo_records() -> Option<UndoRecords> {
    let named = env::var_os("XDG_STATE_HOME").map(PathBuf::from);
    let state = named
        .filter(|folder| folder.is_absolute())
        .or_else(|| Some(env::home_dir()?.join(".local/state")))?;
    Some(UndoRecords::in_folder(state.join("repobench/undo")))
}
