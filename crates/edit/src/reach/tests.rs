//! What must hold for every reach task, and for the ladder.

use std::collections::{BTreeSet, HashMap};

use repobench_common::{Dice, Ending};
use repobench_patch::Format;
use repobench_syntax::syntax_error_line;
use strum::VariantArray;

use super::family::FAMILIES;
use super::script::Reading;
use super::*;
use crate::task::LANGUAGES;

fn slots(seed: u64, steps: &[u32], formats: &[Format]) -> Vec<ReachSlot> {
    let selection = ReachSelection {
        steps: steps.to_vec(),
        languages: LANGUAGES.to_vec(),
        formats: formats.to_vec(),
        ..ReachSelection::default()
    };
    selection.slots(seed)
}

#[test]
fn a_log_holds_as_many_steps_as_asked_and_the_code_parses_before_and_after() {
    for slot in slots(1, &[1, 2, 3, 37, 300], &[]) {
        let steps = slot
            .script()
            .log()
            .iter()
            .filter(|entry| entry.is_step)
            .count();
        assert_eq!(steps, slot.steps as usize, "{}", slot.id());
        let task = slot.generate();
        assert_eq!(task.check(), Ok(()));
        let sources = task
            .files
            .iter()
            .filter(|(path, _)| task.expected.contains_key(*path));
        for (path, text) in sources.chain(&task.expected) {
            assert_eq!(
                syntax_error_line(task.language, text),
                None,
                "{path} of {}",
                task.id
            );
        }
    }
}

#[test]
fn a_prompt_of_2048_steps_is_under_300_kb() {
    for slot in slots(2, &[2_048], &[]) {
        let bytes: usize = slot
            .generate()
            .messages
            .iter()
            .map(|one| one.content.len())
            .sum();
        assert!(bytes < 300_000, "{} has {bytes} bytes", slot.id());
    }
}

#[test]
fn the_audit_finds_no_fault_in_any_format() {
    let every_format = slots(3, &[1, 16], Format::VARIANTS).into_iter().step_by(4);
    let audits = every_format
        .chain(slots(4, &[64], &[]))
        .map(|slot| Audit::of(&slot));
    let audit = audits.fold(Audit::default(), Audit::merge).conclude();
    assert_eq!(audit.faults, Vec::<String>::new());
    assert!(audit.replies > 10 * audit.tasks);
}

#[test]
fn a_reply_with_one_slip_fails_and_is_explained_by_a_slip_that_gives_it() {
    for slot in slots(5, &[24], &[]) {
        let script = slot.script();
        let task = slot.generate();
        let slipped = (10..).find(|&at| script.log()[at].is_step).unwrap();
        let result = script.replay(&|at| {
            if at == slipped {
                Reading::LeftOut
            } else {
                Reading::Right
            }
        });
        let reply = draw::reply_that_makes(task.format, &task.files, &result);
        assert!(!task.grade(&reply, Ending::Stop).passed, "{}", task.id);
        let slip = task.explain(&reply).expect(&task.id);
        assert!(slip.step <= slipped + 1, "{}: {slip:?}", task.id);
        assert_eq!(slip.text, script.log()[slip.step - 1].text);
        assert_eq!(task.explain(&task.solution), None);
    }
}

#[test]
fn the_control_never_slips_at_0_and_always_at_1() {
    for slot in slots(6, &[1, 20], &[]) {
        let task = slot.generate();
        assert_eq!(task.reply_with_slips(0.0).as_ref(), Some(&task.solution));
        assert!(
            !task
                .grade(&task.reply_with_slips(1.0).unwrap(), Ending::Stop)
                .passed
        );
    }
}

fn ladder(seed: u64) -> Ladder {
    Ladder::new(seed, &[], &[], Format::Xml, DEFAULT_TASKS)
}

/// A model whose edge is near 100 steps, and whose verdict on a task never changes.
fn passes(slot: &ReachSlot) -> bool {
    Dice::keyed(&slot.id()).below(100 + slot.steps as usize) < 100
}

#[test]
fn the_order_of_the_answers_changes_no_task() {
    for seed in 0..10 {
        let in_order = ladder(seed).slots(|slot| Some(passes(slot)));
        assert_eq!(in_order.len(), DEFAULT_TASKS as usize);
        let mut dice = Dice::keyed(&seed.to_string());
        let mut verdicts = HashMap::new();
        while verdicts.len() < in_order.len() {
            let mut open = ladder(seed).slots(|slot| verdicts.get(&slot.id()).copied());
            open.retain(|slot| !verdicts.contains_key(&slot.id()));
            assert!(open.iter().all(|slot| in_order.contains(slot)));
            let answered = dice.pick(&open);
            verdicts.insert(answered.id(), passes(&answered));
        }
    }
}

#[test]
fn several_tasks_are_open_from_the_start_and_an_unanswered_one_moves_no_rung() {
    let first = ladder(0).slots(|_| None);
    assert_eq!(first.len(), 6);
    let whole = ladder(0).slots(|slot| Some(passes(slot)));
    let held_up = ladder(0).slots(|slot| (*slot != first[0]).then(|| passes(slot)));
    assert!(held_up.len() < whole.len());
    assert!(held_up.iter().all(|slot| whole.contains(slot)));
}

#[test]
fn the_ladder_reaches_both_of_its_ends_and_shares_any_number_of_tasks() {
    assert_eq!(
        ladder(0).slots(|_| Some(true)).last().unwrap().steps,
        MAX_STEPS
    );
    assert_eq!(ladder(0).slots(|_| Some(false)).last().unwrap().steps, 1);
    let uneven = Ladder::new(0, &[], &[], Format::Xml, 10).slots(|_| Some(true));
    assert_eq!(uneven.len(), 10);
    assert_eq!(
        BTreeSet::from_iter(uneven.iter().map(|slot| slot.family)),
        FAMILIES.into()
    );
}
