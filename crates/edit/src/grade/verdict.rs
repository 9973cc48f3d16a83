//! The record of how a reply did.

use repobench_common::Reason;
use repobench_patch::Rung;
use serde::{Deserialize, Serialize};

use super::failure::Failure;
use super::refusal::Refusal;
use crate::task::Goal;

const MOST_DETAIL_BYTES: usize = 4_000;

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

impl Verdict {
    pub(super) fn pass(goal: &Goal, rung: Option<Rung>) -> Self {
        Self {
            id: goal.id.to_owned(),
            passed: true,
            reason: None,
            points: goal.max_points,
            max_points: goal.max_points,
            detail: None,
            diff: None,
            rung,
            edits_made: 1.0,
        }
    }

    pub(super) fn fail(goal: &Goal, rung: Option<Rung>, failure: Failure) -> Self {
        let Refusal { reason, message } = failure.refusal;
        let detail = &message[..message.floor_char_boundary(MOST_DETAIL_BYTES)];
        Self {
            id: goal.id.to_owned(),
            passed: false,
            reason: Some(reason),
            points: 0,
            max_points: goal.max_points,
            detail: Some(detail.to_owned()),
            diff: failure.diff,
            rung,
            edits_made: failure.edits_made,
        }
    }
}
