//! A verdict of any benchmark.

use repobench_common::Reason;
use repobench_completion::LineVerdict;
use repobench_completion::retrieve::RankVerdict;
use repobench_edit as edit;
use serde::{Deserialize, Serialize};

/// It is stored without a tag: each kind has a field that the others lack.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Verdict {
    /// Of `edit` or `reach`, which share their grader.
    Edit(edit::Verdict),
    Line(LineVerdict),
    Rank(RankVerdict),
}

impl Verdict {
    pub fn passed(&self) -> bool {
        match self {
            Self::Edit(verdict) => verdict.passed,
            Self::Line(verdict) => verdict.passed,
            Self::Rank(verdict) => verdict.passed,
        }
    }

    pub fn reason(&self) -> Option<Reason> {
        match self {
            Self::Edit(verdict) => verdict.reason,
            Self::Line(verdict) => verdict.reason,
            Self::Rank(_) => None,
        }
    }

    /// Its weight in a score.
    pub fn max_points(&self) -> u32 {
        match self {
            Self::Edit(verdict) => verdict.max_points,
            Self::Line(_) | Self::Rank(_) => 1,
        }
    }

    /// The verdict in a word.
    pub fn label(&self) -> String {
        match self.reason() {
            _ if self.passed() => "passed".to_owned(),
            Some(reason) => reason.to_string(),
            None => "missed".to_owned(),
        }
    }
}
