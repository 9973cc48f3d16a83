//! The audit passes the real grader, and fails a broken one.

use rayon::prelude::*;
use repobench_syntax as syntax;
use repobench_syntax::{Comparison, Language};

use super::selections::{every_format, every_language};
use crate::audit::Audit;
use crate::generate::Generated;
use crate::grade::Comparer;
use crate::task::{Difficulty, Selection, Slot};

fn audit(slot: &Slot) -> Audit {
    Audit::of(&slot.generate(), |_, _| ())
}

#[test]
fn the_audit_finds_no_fault() {
    let slots = [every_language().slots(0), every_format().slots(1)].concat();
    let audits = slots.par_iter().map(audit);
    let audit = audits.reduce(Audit::default, Audit::merge).conclude();
    assert!(audit.faults.is_empty(), "{}", audit.faults.join("\n"));
    assert_eq!(audit.must_pass.len(), 13);
    assert_eq!(audit.must_fail.len(), 16);
    assert_eq!(audit.shortcuts.len(), 6);
}

#[test]
fn a_draw_that_a_shortcut_would_pass_by_luck_is_drawn_again() {
    let lucky = "s155-move-function-medium-python-xml";
    let slots = every_language().slots(155);
    let slot = slots.iter().find(|slot| slot.id() == lucky).unwrap();
    assert_eq!(audit(slot).faults, Vec::<String>::new());
}

#[test]
fn the_audit_catches_a_broken_grader() {
    let selection = Selection {
        languages: vec![Language::Rust],
        difficulties: vec![Difficulty::Medium],
        ..Selection::default()
    };
    let tasks: Vec<Generated> = selection.slots(0).iter().map(Slot::generate).collect();
    assert!(false_passes(&tasks, &blind_to(without_comments)) > 0);
    assert!(false_passes(&tasks, &blind_to(with_fewer_operators)) > 0);
    assert!(false_passes(&tasks, &first_file_only) > 0);
}

fn false_passes(tasks: &[Generated], compare: Comparer) -> usize {
    tasks
        .iter()
        .map(|task| Audit::with_comparer(task, compare, |_, _| ()))
        .map(|audit| audit.total.false_passes)
        .sum()
}

/// A comparer that sees the texts only as `blur` leaves them.
fn blind_to(blur: fn(&str) -> String) -> impl Fn(usize, Language, &str, &str) -> Comparison {
    move |_, language, expected, actual| syntax::compare(language, &blur(expected), &blur(actual))
}

fn without_comments(text: &str) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.retain(|line| !line.trim_start().starts_with("//"));
    lines.join("\n")
}

fn with_fewer_operators(text: &str) -> String {
    text.replace('-', "+").replace(" / ", " * ")
}

fn first_file_only(file: usize, language: Language, expected: &str, actual: &str) -> Comparison {
    match file {
        0 => syntax::compare(language, expected, actual),
        _ => Comparison::Same,
    }
}
