//! Harmless extras round a right reply pass. A part that asks for more does not.

use repobench::{Difficulty, Family, Format, Reason, Selection, Task};

fn task(format: Format) -> Task {
    let mut selection = Selection::default();
    selection.families = vec![Family::SwapArgs];
    selection.difficulties = vec![Difficulty::Easy];
    selection.formats = vec![format];
    repobench::generate(1, &selection).unwrap().remove(0)
}

fn reason(task: &Task, reply: &str) -> Option<Reason> {
    repobench::grade(task, reply).reason
}

fn target(task: &Task) -> &str {
    task.expected.keys().next().unwrap()
}

fn bystander(task: &Task) -> &str {
    task.files
        .keys()
        .find(|path| *path != target(task))
        .unwrap()
}

/// The first line that the right answer changes, before and after.
fn first_change(task: &Task) -> (&str, &str) {
    let before = task.files[target(task)].lines();
    let mut pairs = before.zip(task.expected[target(task)].lines());
    pairs.find(|(old, new)| old != new).unwrap()
}

const FORMATS: [Format; 7] = [
    Format::Xml,
    Format::SearchReplace,
    Format::Udiff,
    Format::Patch,
    Format::Json,
    Format::Selectors,
    Format::Whole,
];

#[test]
fn harmless_extras_pass_in_every_format() {
    for task in FORMATS.map(task) {
        let solution = &task.solution;
        let (old, new) = first_change(&task);
        for reply in [
            format!("````markdown\n{solution}````\n"),
            format!("<answer>{solution}</answer>"),
            format!("<answer>{}</answer>", solution.trim_end()),
            format!("{solution}\nIn short:\n\n```diff\n-f(a, b)\n+f(b, a)\n```\n"),
            format!("{solution}\nIn short:\n\n```diff\n-{old}\n+{new}\n```\n"),
            format!("In short:\n\n```diff\n@@\n-{old}\n+{new}\n```\n\n{solution}"),
            format!(
                "{solution}\n`{}` could use:\n```\nanything()\n```\n",
                bystander(&task)
            ),
        ] {
            assert_eq!(reason(&task, &reply), None, "{reply}");
        }
    }
}

#[test]
fn a_remark_on_a_decoy_does_not_move_the_next_block() {
    let task = task(Format::SearchReplace);
    let path_line = format!("{}\n", target(&task));
    let remark = format!("Next (the copy `{}` stays as it is):\n", bystander(&task));
    let blocks = task
        .solution
        .replacen(&path_line, "", 1)
        .replace(&path_line, &remark);
    assert_eq!(reason(&task, &(path_line + &blocks)), None);
}

#[test]
fn an_edit_in_a_second_format_is_not_passed_over() {
    for task in FORMATS.map(task) {
        let extra = match task.format {
            Format::Patch => r#"{"path": "extra.txt", "rewrite": "more"}"#,
            _ => "*** Begin Patch\n*** Add File: extra.txt\n+more\n*** End Patch",
        };
        let reply = format!("{}\n{extra}\n", task.solution);
        assert_eq!(reason(&task, &reply), Some(Reason::Malformed), "{reply}");
    }
}

#[test]
fn a_file_that_is_listed_twice_is_not_merged() {
    let task = task(Format::Whole);
    let (old, new) = first_change(&task);
    let half_done = task.solution.replacen(new, old, 1);
    let reply = format!("{}\n{half_done}", task.solution);
    assert_eq!(reason(&task, &reply), Some(Reason::Overlap));
}
