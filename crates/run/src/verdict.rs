//! A verdict of any benchmark.

use repobench_common::Reason;
use repobench_completion::LineVerdict;
use repobench_completion::retrieve::RankVerdict;
use repobench_edit as edit;
use serde::{Deserialize, Serialize};

use crate::round::SealedVerdict;

/// It is stored without a tag: each kind has a field that the others lack.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Verdict {
    /// Of `edit` or `reach`, which share their grader.
    Edit(edit::Verdict),
    Line(LineVerdict),
    Rank(RankVerdict),
    Sealed(SealedVerdict),
}

impl Verdict {
    pub fn passed(&self) -> bool {
        match self {
            Self::Edit(verdict) => verdict.passed,
            Self::Line(verdict) => verdict.passed,
            Self::Rank(verdict) => verdict.passed,
            Self::Sealed(_) => false,
        }
    }

    pub fn reason(&self) -> Option<Reason> {
        match self {
            Self::Edit(verdict) => verdict.reason,
            Self::Line(verdict) => verdict.reason,
            Self::Rank(_) | Self::Sealed(_) => None,
        }
    }

    /// Its weight in a score.
    pub fn max_points(&self) -> u32 {
        match self {
            Self::Edit(verdict) => verdict.max_points,
            Self::Line(_) | Self::Rank(_) | Self::Sealed(_) => 1,
        }
    }

    /// From 0 to 1: a pass, an exact match, or how often the gold is ranked first.
    pub fn value(&self) -> f64 {
        match self {
            Self::Rank(verdict) => verdict.hits[0],
            Self::Edit(_) | Self::Line(_) | Self::Sealed(_) => self.passed().into(),
        }
    }
}
