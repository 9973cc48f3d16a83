//! What must hold for every generated task.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use repobench_common::{Dice, Ending, Message, Reason};
use repobench_patch::Format;
use repobench_syntax as syntax;
use repobench_syntax::{Comparison, Language};
use sha2::{Digest, Sha256};
use strum::VariantArray;

use crate::audit::Audit;
use crate::generate::look_alikes::{file_name, look_alikes};
use crate::*;

fn every_language() -> Selection {
    Selection {
        languages: Language::VARIANTS.to_vec(),
        ..Selection::default()
    }
}

#[test]
fn every_family_and_language_keeps_to_the_difficulty_table() {
    let slots: Vec<Slot> = (0..2)
        .flat_map(|seed| every_language().slots(seed))
        .collect();
    let faults: Vec<String> = slots
        .par_iter()
        .flat_map_iter(|slot| {
            let generated = slot.generate();
            let task = &generated.task;
            let (tokens, lines, edits, anchor, decoys, rivals, stale) = task.difficulty.choose(
                (0..=3_999, 60..=150, 1..=3, 1, 1, 0, 0),
                (10_000..=25_000, 400..=800, 4..=8, 3, 3, 2, 2),
                (50_000..=80_000, 1_200..=2_000, 12..=25, 6, 6, 4, 6),
            );
            let changes = task::changes(&task.files, &task.expected);
            let all_edits: Vec<_> = changes
                .iter()
                .flat_map(|change| change.edits.iter().map(move |edit| (change, edit)))
                .collect();
            let prompt = bpe_openai::o200k_base().count(Message::joined(&task.messages).as_str());
            let is_decoy = |path: &&String| {
                !task.expected.contains_key(*path)
                    && task
                        .expected
                        .keys()
                        .any(|target| file_name(target) == file_name(path))
            };
            let rivals_of = |(change, edit): &(
                &repobench_patch::internal::FileChange,
                &repobench_patch::internal::diff::Hunk,
            )| {
                let copies = task
                    .files
                    .iter()
                    .filter(|(path, _)| file_name(path) == file_name(change.path));
                let places = copies.flat_map(|(path, text)| {
                    look_alikes(
                        &change.old,
                        &edit.old,
                        &repobench_patch::internal::diff::lines(text),
                    )
                    .into_iter()
                    .map(move |start| (path, start))
                });
                places
                    .filter(|(path, start)| {
                        !all_edits
                            .iter()
                            .any(|(change, edit)| change.path == *path && edit.old.start == *start)
                    })
                    .count()
            };
            // A rename's definition, re-export and imports have one look-alike for each rival module.
            let is_in_a_body = |(change, edit): &&(
                &repobench_patch::internal::FileChange,
                &repobench_patch::internal::diff::Hunk,
            )| {
                task.family != Family::RenameSymbol
                    || (change.old.len() > 50 && edit.old.start > 15)
            };
            let long_anchors = all_edits
                .iter()
                .filter(|(change, edit)| change.least_quote(&edit.old).len() >= anchor)
                .count();
            let checks = [
                (tokens.contains(&prompt), format!("{prompt} tokens")),
                (
                    lines.contains(&changes.iter().map(|change| change.old.len()).max().unwrap()),
                    "lines".into(),
                ),
                (edits.contains(&all_edits.len()), "edits".into()),
                (2 * long_anchors >= all_edits.len(), "anchors".into()),
                (
                    task.files.keys().filter(is_decoy).count() >= decoys,
                    "decoys".into(),
                ),
                (
                    all_edits
                        .iter()
                        .filter(is_in_a_body)
                        .all(|edit| rivals_of(edit) >= rivals),
                    "look-alikes".into(),
                ),
                (
                    task.messages[1].content.matches("(earlier read,").count() == stale,
                    "stale slices".into(),
                ),
            ];
            checks
                .into_iter()
                .filter(|(holds, _)| !holds)
                .map(|(_, what)| format!("{}: {what}", task.id))
                .collect::<Vec<_>>()
        })
        .collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_function_shape_fills_a_hard_task() {
    let hard = Selection {
        difficulties: vec![Difficulty::Hard],
        ..every_language()
    };
    hard.slots(3).par_iter().for_each(|slot| {
        let task = slot.generate().task;
        // Twins share a verb and a measure, so a shape counts once for each such pair in a file.
        let mut shapes: BTreeMap<Vec<u16>, BTreeSet<(&str, String)>> = BTreeMap::new();
        let mut functions = 0;
        for (path, text) in task
            .files
            .iter()
            .chain(&task.expected)
            .collect::<BTreeMap<_, _>>()
        {
            let tree = syntax::parse(task.language, text).unwrap();
            syntax::walk(tree.root_node(), |node, _| {
                if ![
                    "function_declaration",
                    "function_definition",
                    "method_declaration",
                    "function_item",
                ]
                .contains(&node.kind())
                {
                    return true;
                }
                let mut shape = Vec::new();
                syntax::walk(node, |part, _| (shape.push(part.kind_id()), true).1);
                let words = heck::AsSnakeCase(syntax::text_of(
                    node.child_by_field_name("name").unwrap(),
                    text,
                ))
                .to_string();
                shapes.entry(shape).or_default().insert((
                    path,
                    format!(
                        "{} {}",
                        words.split('_').next().unwrap(),
                        words.split('_').nth(2).unwrap_or_default()
                    ),
                ));
                functions += 1;
                false
            });
        }
        let commonest = shapes.values().map(BTreeSet::len).max().unwrap();
        assert!(
            commonest * 20 <= functions,
            "{}: {commonest} of {functions}",
            task.id
        );
    });
}

#[test]
fn at_hard_the_reference_does_not_fit_a_decoy() {
    let families = vec![
        Family::InsertGuard,
        Family::ReplaceBody,
        Family::SwapArgs,
        Family::MoveFunction,
    ];
    for slot in (Selection {
        families,
        difficulties: vec![Difficulty::Hard],
        ..Selection::default()
    })
    .slots(5)
    {
        let mut task = slot.generate().task;
        let target = task
            .expected
            .keys()
            .max_by_key(|path| task.files[*path].len())
            .unwrap()
            .clone();
        let is_decoy = |path: &&String| **path != target && file_name(path) == file_name(&target);
        let decoy = task.files.keys().find(is_decoy).unwrap().clone();
        assert_eq!(
            target
                .chars()
                .zip(decoy.chars())
                .filter(|(a, b)| a != b)
                .count(),
            1,
            "{target} {decoy}"
        );
        task.files.insert(target, task.files[&decoy].clone());
        let reason = grade(&task, &task.solution, Ending::Stop).reason;
        assert!(
            matches!(reason, Some(Reason::NotFound | Reason::Ambiguous)),
            "{}: {reason:?}",
            task.id
        );
    }
}

fn digest(threads: usize) -> String {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()
        .unwrap();
    let slots = [
        every_language().slots(1),
        Selection {
            formats: Format::VARIANTS.to_vec(),
            ..Selection::default()
        }
        .slots(2),
    ]
    .concat();
    let hashes: Vec<_> = pool.install(|| {
        slots
            .par_iter()
            .map(|slot| Sha256::digest(serde_json::to_vec(&slot.generate().task).unwrap()))
            .collect()
    });
    hex::encode(Sha256::digest(hashes.concat()))
}

#[test]
fn a_seed_gives_the_same_bytes_at_any_thread_count() {
    // If this fails after a change to the generator, raise EDITION and pin the new digest.
    let pinned = (
        1,
        "3047381e09a78d7b7633fbd2c2667513032b807b07a12b13eeda0b9e122e05dc",
    );
    assert_eq!((EDITION, digest(1).as_str()), pinned);
    assert_eq!(digest(4), pinned.1);
}

#[test]
fn a_standard_run_is_thirty_tasks_and_a_hundred_points_spread_over_the_languages() {
    let slots = Selection::default().slots(9);
    assert_eq!(
        slots
            .iter()
            .map(|slot| slot.difficulty.level().points)
            .sum::<u32>(),
        100
    );
    assert!(Language::VARIANTS.iter().all(|language| {
        slots
            .iter()
            .filter(|slot| slot.language == *language)
            .count()
            == 5
    }));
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
        let edits: usize = task::changes(&task.files, &task.expected)
            .iter()
            .map(|change| change.edits.len())
            .sum();
        assert!(
            (36..=75).contains(&edits) && task.files.len() >= 24,
            "{}: {edits} edits",
            task.id
        );
        assert!(
            grade(&task, &task.solution, Ending::Stop).passed,
            "{}",
            task.id
        );
    }
}

#[test]
fn the_audit_finds_no_fault() {
    let slots = [
        every_language().slots(0),
        Selection {
            formats: Format::VARIANTS.to_vec(),
            ..Selection::default()
        }
        .slots(1),
    ]
    .concat();
    let audit = slots
        .par_iter()
        .map(|slot| Audit::of(&slot.generate(), |_, _| ()))
        .reduce(Audit::default, Audit::merge)
        .conclude();
    assert!(audit.faults.is_empty(), "{}", audit.faults.join("\n"));
    assert_eq!(
        (
            audit.must_pass.len(),
            audit.must_fail.len(),
            audit.shortcuts.len()
        ),
        (13, 16, 6)
    );
}

#[test]
fn a_draw_that_a_shortcut_would_pass_by_luck_is_drawn_again() {
    let is_the_lucky_one = |slot: &Slot| slot.id() == "s155-move-function-medium-python-xml";
    let slot = every_language()
        .slots(155)
        .into_iter()
        .find(is_the_lucky_one)
        .unwrap();
    assert_eq!(Audit::of(&slot.generate(), |_, _| ()).faults, [""; 0]);
}

#[test]
fn the_audit_catches_a_broken_grader() {
    let blind_to = |erase: fn(&str) -> String| {
        move |_: usize, language, expected: &str, actual: &str| {
            syntax::compare(language, &erase(expected), &erase(actual))
        }
    };
    let comments = blind_to(|text| {
        text.lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect::<Vec<_>>()
            .join("\n")
    });
    let operators = blind_to(|text| text.replace('-', "+").replace(" / ", " * "));
    let second_file = |index: usize, language, expected: &str, actual: &str| {
        if index > 0 {
            Comparison::Same
        } else {
            syntax::compare(language, expected, actual)
        }
    };
    let selection = Selection {
        languages: vec![Language::Rust],
        difficulties: vec![Difficulty::Medium],
        ..Selection::default()
    };
    let tasks: Vec<_> = selection.slots(0).iter().map(Slot::generate).collect();
    for broken in [&comments as grade::Comparer, &operators, &second_file] {
        let audit = tasks
            .iter()
            .map(|task| Audit::with_comparer(task, broken, |_, _| ()))
            .fold(Audit::default(), Audit::merge);
        assert!(audit.total.false_passes > 0);
    }
}

#[test]
fn strange_replies_fail_without_a_panic() {
    let easy = Selection {
        families: vec![Family::InsertGuard],
        difficulties: vec![Difficulty::Easy],
        formats: Format::VARIANTS.to_vec(),
        ..Selection::default()
    };
    let mut dice = Dice::keyed("strange replies");
    for task in easy.slots(0).iter().map(|slot| slot.generate().task) {
        for _ in 0..300 {
            let mut lines: Vec<String> = task.solution.lines().map(str::to_owned).collect();
            let at = dice.below(lines.len());
            let cut = dice.below(lines[at].len() + 1);
            lines[at].insert_str(
                cut,
                dice.pick(&[
                    "é",
                    "\0",
                    "\u{feff}",
                    "<",
                    "\n\n",
                    "=======\n",
                    "\"",
                    "```\n",
                    "\r",
                    "😀",
                ]),
            );
            lines.remove(dice.below(lines.len()));
            let verdict = grade(&task, &lines.join("\n"), Ending::Stop);
            assert_eq!(verdict.passed, verdict.reason.is_none());
        }
        assert_eq!(
            grade(&task, "", Ending::Length).reason,
            Some(Reason::Truncated)
        );
        assert_eq!(
            grade(&task, &task.solution, Ending::ContextOverflow).reason,
            Some(Reason::ContextOverflow)
        );
    }
}
