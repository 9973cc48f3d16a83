//! What the server keeps of runs and their replies.

use repobench_edit::reach::{ReachFamily, ReachSlot};
use repobench_patch::Format;
use repobench_report::Trial;
use repobench_report::statistics::Weighted;
use repobench_run::{Graded, Verdict};
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

use crate::upload::UploadedReply;

pub struct GradedRun {
    pub id: String,
    pub board: String,
    pub seed: String,
    pub repeat: u32,
    /// `None` for an edition that this server cannot make.
    pub score: Option<f64>,
    pub sheet: Sheet,
    pub replies: Vec<StoredReply>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredReply {
    /// Its task's digest is kept only while it cannot be graded.
    #[serde(flatten)]
    pub sent: UploadedReply,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
}

/// What is read of a run far more often than its replies.
#[derive(Default, Serialize, Deserialize)]
pub struct Sheet {
    pub format: Format,
    /// One for each reply, if they are graded.
    pub marks: Vec<Mark>,
}

#[derive(Serialize, Deserialize)]
pub struct Mark {
    pub value: f64,
    pub weight: f64,
    pub passed: bool,
    pub origin: Origin,
}

/// How a task is found again.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    /// Its place in a standard run.
    Slot(usize),
    /// Its place in a data set.
    Row(usize),
    Rung {
        family: ReachFamily,
        language: Language,
        steps: u32,
        draw: u32,
    },
}

impl Origin {
    pub fn of_rung(
        &ReachSlot {
            family,
            language,
            steps,
            draw,
            ..
        }: &ReachSlot,
    ) -> Self {
        Self::Rung {
            family,
            language,
            steps,
            draw,
        }
    }
}

impl Mark {
    pub fn of(verdict: &Verdict, origin: Origin) -> Self {
        let Weighted { value, weight } = Weighted::of(verdict);
        Self {
            value,
            weight,
            passed: verdict.passed(),
            origin,
        }
    }

    pub fn share(&self) -> Weighted {
        Weighted {
            value: self.value,
            weight: self.weight,
        }
    }
}

impl Sheet {
    /// None, but for a ladder.
    pub fn trials(&self) -> impl Iterator<Item = Trial> {
        self.marks.iter().filter_map(|mark| match mark.origin {
            Origin::Rung { family, steps, .. } => Some(Trial {
                family,
                steps,
                passed: mark.passed,
            }),
            Origin::Slot(_) | Origin::Row(_) => None,
        })
    }
}

impl StoredReply {
    pub fn graded(&self) -> Option<Graded> {
        let mut earlier = self.sent.answers();
        Some(Graded {
            answer: earlier.pop()?,
            verdict: self.verdict.clone()?,
            tally: None,
            earlier,
        })
    }
}
