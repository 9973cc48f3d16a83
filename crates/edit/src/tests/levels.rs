//! Tasks are as large and as hard as their difficulty and scale say.

use std::ops::RangeInclusive;

use rayon::prelude::*;
use repobench_common::{Ending, Message, Reason};
use repobench_patch::internal::diff::Hunk;
use repobench_patch::internal::{FileChange, diff};
use strum::VariantArray;

use super::selections::every_language;
use crate::generate::{are_copies, look_alikes};
use crate::grade::grade;
use crate::task::{Difficulty, Family, Selection, Task, count_edits};

/// A row of the documented table, which is kept apart from the generator's own numbers.
struct Promise {
    tokens: RangeInclusive<usize>,
    lines: RangeInclusive<usize>,
    edits: RangeInclusive<usize>,
    anchor_lines: usize,
    decoys: usize,
    look_alikes: usize,
    stale_slices: usize,
}

const EASY: Promise = Promise {
    tokens: 0..=3_999,
    lines: 60..=150,
    edits: 1..=3,
    anchor_lines: 1,
    decoys: 1,
    look_alikes: 0,
    stale_slices: 0,
};
const MEDIUM: Promise = Promise {
    tokens: 10_000..=25_000,
    lines: 400..=800,
    edits: 4..=8,
    anchor_lines: 3,
    decoys: 3,
    look_alikes: 2,
    stale_slices: 2,
};
const HARD: Promise = Promise {
    tokens: 50_000..=80_000,
    lines: 1_200..=2_000,
    edits: 12..=25,
    anchor_lines: 6,
    decoys: 6,
    look_alikes: 4,
    stale_slices: 6,
};

#[test]
fn every_family_and_language_keeps_to_the_difficulty_table() {
    let slots = [every_language().slots(0), every_language().slots(1)].concat();
    slots
        .par_iter()
        .for_each(|slot| assert_keeps_its_promise(&slot.generate().task));
}

fn assert_keeps_its_promise(task: &Task) {
    let promise = task.difficulty.choose(EASY, MEDIUM, HARD);
    let id = &task.id;
    let changes = task.changes();

    let tokens = bpe_openai::o200k_base().count(Message::joined(&task.messages).as_str());
    assert!(promise.tokens.contains(&tokens), "{id}: {tokens} tokens");

    let lines = changes.iter().map(|change| change.old.len()).max().unwrap();
    assert!(promise.lines.contains(&lines), "{id}: {lines} lines");

    let edits = count_edits(&changes);
    assert!(promise.edits.contains(&edits), "{id}: {edits} edits");

    let decoys = task.files.keys().filter(|path| is_decoy(task, path));
    assert!(decoys.count() >= promise.decoys, "{id}: too few decoys");

    let stale_slices = task.messages[1].content.matches("(earlier read,").count();
    assert_eq!(stale_slices, promise.stale_slices, "{id}: stale slices");

    let mut long_anchors = 0;
    for change in &changes {
        for edit in &change.edits {
            if change.least_quote(&edit.old).len() >= promise.anchor_lines {
                long_anchors += 1;
            }
            if needs_look_alikes(task, change, edit) {
                let found = count_look_alikes(task, &changes, change, edit);
                assert!(found >= promise.look_alikes, "{id}: {found} look-alikes");
            }
        }
    }
    assert!(2 * long_anchors >= edits, "{id}: too few long anchors");
}

fn is_decoy(task: &Task, path: &str) -> bool {
    let mut targets = task.expected.keys();
    !task.expected.contains_key(path) && targets.any(|target| are_copies(target, path))
}

/// A rename's definition, re-export and imports have one look-alike for each rival module.
fn needs_look_alikes(task: &Task, change: &FileChange, edit: &Hunk) -> bool {
    let is_in_a_body = change.old.len() > 50 && edit.old.start > 15;
    task.family != Family::RenameSymbol || is_in_a_body
}

/// The places that look like this edit's, and that none of `all_changes` edits.
fn count_look_alikes(
    task: &Task,
    all_changes: &[FileChange],
    change: &FileChange,
    edit: &Hunk,
) -> usize {
    let mut count = 0;
    for (path, text) in &task.files {
        if are_copies(path, change.path) {
            let mut starts = look_alikes(&change.old, &edit.old, &diff::lines(text));
            starts.retain(|&start| !is_edited(all_changes, path, start));
            count += starts.len();
        }
    }
    count
}

fn is_edited(changes: &[FileChange], path: &str, start: usize) -> bool {
    changes
        .iter()
        .filter(|change| change.path == path)
        .flat_map(|change| &change.edits)
        .any(|edit| edit.old.start == start)
}

#[test]
fn at_hard_the_reference_does_not_fit_a_decoy() {
    let selection = Selection {
        families: vec![
            Family::InsertGuard,
            Family::ReplaceBody,
            Family::SwapArgs,
            Family::MoveFunction,
        ],
        difficulties: vec![Difficulty::Hard],
        ..Selection::default()
    };
    for slot in selection.slots(5) {
        let mut task = slot.generate().task;
        let target = largest_target(&task).to_owned();
        let decoy = other_copy(&task, &target);
        let differences = target.chars().zip(decoy.chars()).filter(|(a, b)| a != b);
        assert_eq!(differences.count(), 1, "{target} {decoy}");

        task.files.insert(target, task.files[decoy].clone());
        let reason = grade(&task, &task.solution, Ending::Stop).reason;
        let misses = matches!(reason, Some(Reason::NotFound | Reason::Ambiguous));
        assert!(misses, "{}: {reason:?}", task.id);
    }
}

fn largest_target(task: &Task) -> &str {
    let targets = task.expected.keys();
    targets.max_by_key(|path| task.files[*path].len()).unwrap()
}

fn other_copy<'a>(task: &'a Task, original: &str) -> &'a str {
    let mut copies = task.files.keys().filter(|path| are_copies(path, original));
    copies.find(|path| *path != original).unwrap()
}

#[test]
fn a_scale_multiplies_files_and_edits() {
    for &family in Family::VARIANTS {
        let selection = Selection {
            families: vec![family],
            difficulties: vec![Difficulty::Hard],
            scales: vec![3],
            ..Selection::default()
        };
        let task = selection.slots(4)[0].generate().task;
        let id = &task.id;
        let edits = count_edits(&task.changes());
        assert!((36..=75).contains(&edits), "{id}: {edits} edits");
        assert!(task.files.len() >= 24, "{id}: too few files");
        assert!(grade(&task, &task.solution, Ending::Stop).passed, "{id}");
    }
}
