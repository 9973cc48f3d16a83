//! Gathers the faults of a reply's edits into one refusal.

use crate::refusal::{Refusal, RefusedEdit};

/// A refusal names this many faults at most, so that it stays quick and fits in a prompt.
const MOST_FAULTS_NAMED: usize = 50;

/// An edit, as a refusal names it.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    /// From 1. Each hunk of a diff has its own.
    pub number: usize,
    pub path: &'a str,
}

#[derive(Default)]
pub struct Faults<'a>(Vec<(Label<'a>, Refusal)>);

impl<'a> Faults<'a> {
    pub fn push(&mut self, label: Label<'a>, refusal: Refusal) {
        self.0.push((label, refusal));
    }

    pub fn are_enough(&self) -> bool {
        self.0.len() >= MOST_FAULTS_NAMED
    }

    /// A line for each fault, under the reason of the first.
    pub fn into_result(mut self) -> Result<(), Refusal> {
        self.0.sort_by_key(|(label, _)| label.number);
        let Some((_, first)) = self.0.first() else {
            return Ok(());
        };
        let reason = first.reason;
        let mut lines = Vec::new();
        let mut edits = Vec::new();
        for (Label { number, path }, refusal) in self.0 {
            lines.push(format!("Edit {number}, {path}: {}", refusal.message));
            edits.push(RefusedEdit {
                number,
                path: path.to_owned(),
                reason: refusal.reason,
                message: refusal.message,
            });
        }
        Err(Refusal {
            edits,
            ..reason.because(lines.join("\n"))
        })
    }
}
