//! Turns material into a task: its limits, its prompt and its reference reply.

use super::material::Material;
use super::prompt::{system_message, user_message};
use super::stale::{StaleSlice, stale_slices};
use crate::task::{
    EDITION, EchoLimits, Slot, TASK_FORMAT_VERSION, Task, changes_between, count_edits,
};

/// A task with what the audit must know beyond its record.
pub struct Generated {
    pub task: Task,
    pub(crate) stale_slices: Vec<StaleSlice>,
    /// The paths in the order that the prompt shows them.
    pub(crate) shown_paths: Vec<String>,
}

pub fn assemble(slot: &Slot, material: Material) -> Generated {
    let level = slot.difficulty.level();
    let changes = changes_between(&material.files, &material.expected);
    let echo_limits = echo_limits(level.block_echo, count_edits(&changes));
    let mut dice = slot.dice("prompt");
    let slice_count = level.stale_slices * slot.scale as usize;
    let stale_slices = stale_slices(&mut dice, &material, &changes, slice_count);
    let shown_paths = dice.shuffled(material.files.keys().cloned());
    let task = Task {
        id: slot.id(),
        format_version: TASK_FORMAT_VERSION,
        edition: EDITION,
        seed: slot.seed,
        family: slot.family,
        language: slot.language,
        difficulty: slot.difficulty,
        format: slot.format,
        scale: slot.scale,
        messages: vec![
            system_message(slot.format, echo_limits),
            user_message(&material, &shown_paths, &stale_slices),
        ],
        solution: slot.format.render(&changes),
        echo_limits,
        source: material.source,
        files: material.files,
        expected: material.expected,
    };
    Generated {
        task,
        stale_slices,
        shown_paths,
    }
}

/// A reply gets three quarters of a block's limit for each edit, and at least one whole block.
fn echo_limits(block: usize, edits: usize) -> EchoLimits {
    EchoLimits {
        block,
        reply: (edits * block * 3 / 4).max(block),
    }
}
