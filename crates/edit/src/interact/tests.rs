use std::collections::BTreeMap;

use repobench_common::Ending;
use repobench_common::tools::{TEXT_EDITOR, ToolCall, ToolError, ToolResult, Toolset};
use repobench_patch::Format;
use serde_json::{Value, json};
use strum::VariantArray;

use super::{Assignment, Desk, calls_for};
use crate::generate::request_in;
use crate::grade::WorkEnd;
use crate::reach::{ReachFamily, ReachSelection};
use crate::task::{Difficulty, Selection, Task};

fn tasks(difficulty: Difficulty, format: Format) -> Vec<Task> {
    let mut selection = Selection::standard(format);
    selection.difficulties = vec![difficulty];
    let slots = selection.slots(5);
    slots.iter().map(|slot| slot.generate().task).collect()
}

fn task_with(text: &str) -> Task {
    let mut task = Selection::default().slots(5)[0].generate().task;
    task.files = BTreeMap::from([("src/a.py".to_owned(), text.to_owned())]);
    task
}

/// The result of one call, and the file after it.
fn call(text: &str, name: &str, arguments: Value) -> (ToolResult, String) {
    let task = task_with(text);
    let toolset = if name == "apply_patch" {
        Toolset::ApplyPatch
    } else {
        Toolset::StrReplace
    };
    let mut desk = Desk::new(Assignment::Edit(&task), toolset);
    let result = desk.work(&[ToolCall::of(name, &arguments)]).remove(0);
    let mut changes = desk.changes_from(&task.files);
    assert!(result.error.is_none() || changes.is_empty());
    (
        result,
        changes
            .remove("src/a.py")
            .flatten()
            .unwrap_or(text.to_owned()),
    )
}

#[test]
fn every_family_can_be_solved_with_either_toolset() {
    for task in tasks(Difficulty::Medium, Format::Xml) {
        let assignment = Assignment::Edit(&task);
        for &toolset in Toolset::VARIANTS {
            let mut desk = Desk::new(assignment, toolset);
            for calls in calls_for(assignment, toolset, &task.solution) {
                for result in desk.work(&calls) {
                    assert_eq!(result.error, None, "{}: {}", task.id, result.text);
                }
            }
            let changes = desk.changes_from(&task.files);
            let verdict = assignment.grade_files(&changes, WorkEnd::Turn(Ending::Stop));
            assert!(verdict.passed, "{}: {verdict:?}", task.id);
        }
    }
}

#[test]
fn a_request_is_found_although_code_and_request_hold_its_heading() {
    let code = "# Task\n\nx = '''\n```\n\n# Task\n\n'''\n";
    let listing = crate::file_listing("a.py", "a.py", code);
    let message = format!("# Files\n\n{listing}{listing}# Task\n\nAdd:\n{code}");
    assert_eq!(request_in(&message), Some(format!("Add:\n{code}").as_str()));
    assert_eq!(request_in("Do this.\n\n# Task\n\nThat."), None);
}

#[test]
fn an_objection_is_the_same_whatever_is_expected() {
    const PLACEHOLDERS: &str = "// ... rest unchanged\n# ... rest unchanged";
    for mut task in tasks(Difficulty::Easy, Format::SearchReplace) {
        let (path, text) = task.files.first_key_value().unwrap();
        let lines: Vec<&str> = text.lines().collect();
        let end = lines[lines.len().saturating_sub(6)..].join("\n");
        let block = |search: &str, replace: &str| {
            format!("{path}\n<<<<<<< SEARCH\n{search}\n=======\n{replace}\n>>>>>>> REPLACE\n")
        };
        let replies = [
            String::new(),
            block("no such line", "x"),
            block(&end, PLACEHOLDERS),
            task.solution.clone(),
        ];
        let objections = |task: &Task| {
            replies
                .each_ref()
                .map(|reply| Assignment::Edit(task).objection(reply))
        };
        let before = objections(&task);
        assert!(before[0].is_some() && before[1].is_some());
        assert_eq!(before[3], None);
        for text in task.expected.values_mut() {
            *text = format!("{PLACEHOLDERS}\nno such line\n");
        }
        assert_eq!(objections(&task), before);
    }
}

#[test]
fn hidden_files_are_neither_shown_nor_hinted_at() {
    let selection = ReachSelection {
        steps: vec![8],
        families: vec![ReachFamily::NoisyHistory],
        ..ReachSelection::default()
    };
    let task = selection.slots(1)[0].generate();
    let assignment = Assignment::Reach(&task);
    let misquoted = task
        .solution
        .replacen("<search>\n===\n", "<search>\n===\nno such line\n", 1);
    assert!(!task.grade(&misquoted, Ending::Stop).passed);
    assert_eq!(assignment.objection(&misquoted), None);
    assert!(assignment.objection("I am done.").is_some());
    assert!(assignment.prompt_for_tools(9).is_err());
    assert!(assignment.prompt_for_agent().is_err());
}

#[test]
fn a_replacement_needs_exactly_one_place() {
    let replace = |text, old: &str| {
        let arguments = json!({ "path": "./src/a.py", "old_str": old, "new_str": "é" });
        call(text, "str_replace", arguments)
    };
    assert_eq!(replace("a = 1\nb = 2\n", "1\nb").1, "a = é = 2\n");
    assert_eq!(replace("ééé\n", "éé").0.error, Some(ToolError::FailedEdit));
    assert!(replace("x\ny\nx\n", "x").0.text.contains("lines 1, 3"));
    assert_eq!(replace("x\n", "z").0.error, Some(ToolError::FailedEdit));
    assert_eq!(replace("x\n", "").0.error, Some(ToolError::BadArguments));
}

#[test]
fn a_misnamed_argument_deletes_nothing() {
    let arguments = json!({ "path": "src/a.py", "old_str": "x", "new_string": "y" });
    let (result, text) = call("x\n", "str_replace", arguments);
    assert_eq!(
        (result.error, text.as_str()),
        (Some(ToolError::BadArguments), "x\n")
    );
}

#[test]
fn the_built_in_editor_has_its_four_commands() {
    let editor = |command: &str, mut arguments: Value| {
        arguments["command"] = command.into();
        arguments["path"] = "src/a.py".into();
        call("a\nb\nc", TEXT_EDITOR, arguments)
    };
    assert_eq!(
        editor("view", json!({ "view_range": [2, -1] })).0.text,
        "2\tb\n3\tc\n"
    );
    assert_eq!(
        editor("view", json!({ "view_range": [3, 99] })).0.text,
        "3\tc\n"
    );
    assert_eq!(editor("str_replace", json!({ "old_str": "b\n" })).1, "a\nc");
    assert_eq!(editor("create", json!({ "file_text": "z" })).1, "z");
    for (line, expected) in [(0, "z\na\nb\nc"), (1, "a\nz\nb\nc"), (3, "a\nb\nc\nz\n")] {
        let arguments = json!({ "insert_line": line, "insert_text": "z" });
        assert_eq!(editor("insert", arguments).1, expected);
    }
    for (command, wrong) in [
        ("insert", json!({ "insert_line": 4, "insert_text": "z" })),
        ("view", json!({ "view_range": [0, 2] })),
        ("view", json!({ "view_range": [i64::MIN, i64::MAX] })),
        ("view", json!({ "view_range": [3, 2] })),
        ("apply_patch", json!({ "input": "" })),
    ] {
        assert_eq!(
            editor(command, wrong).0.error,
            Some(ToolError::BadArguments)
        );
    }
}

#[test]
fn no_tool_takes_a_path_outside_the_task() {
    for path in [
        "../tasks.jsonl",
        "/tmp/x",
        "src/../../x",
        ".git/config",
        "C:\\x",
        "a\0b",
    ] {
        let patch = format!("*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n");
        for (name, arguments) in [
            ("view", json!({ "path": path })),
            ("search", json!({ "pattern": ".", "path": path })),
            ("create", json!({ "path": path, "file_text": "x" })),
            ("apply_patch", json!({ "input": patch })),
        ] {
            assert!(
                call("x\n", name, arguments).0.error.is_some(),
                "{name} {path}"
            );
        }
    }
}

#[test]
fn a_patch_is_applied_whole_or_not_at_all() {
    let patch = |hunks: &str| {
        let input = format!("*** Begin Patch\n*** Update File: src/a.py\n{hunks}*** End Patch");
        call("a = 1\nb = 2\n", "apply_patch", json!({ "input": input }))
    };
    assert_eq!(patch("@@\n-a = 1\n+a = 3\n").1, "a = 3\nb = 2\n");
    let (result, _) = patch("@@\n-a = 1\n+a = 3\n@@\n-c = 9\n+c = 8\n");
    assert_eq!(result.error, Some(ToolError::FailedEdit));
}

#[test]
fn views_and_searches_are_bounded() {
    let text = "some line of text\n".repeat(20_000);
    let (view, _) = call(
        &text,
        "view",
        json!({ "path": "src/a.py", "view_range": null }),
    );
    assert!(view.text.len() < 140_000 && view.text.contains("View the rest from line"));
    assert_eq!(
        call(&text, "view", json!({ "path": "src/" })).0.text,
        "src/a.py\n"
    );
    let (search, _) = call(&text, "search", json!({ "pattern": "l[i]ne" }));
    assert!(search.text.starts_with("src/a.py:1:some line of text\n"));
    assert!(search.text.ends_with("[The first 200 of 20000 matches.]\n"));
    let (search, _) = call("x\n", "search", json!({ "pattern": "f(" }));
    assert_eq!(search.error, Some(ToolError::BadArguments));
}

#[test]
fn a_turn_and_a_project_are_bounded() {
    let task = task_with(&"some line of text\n".repeat(20_000));
    let over_limit = |calls: Vec<ToolCall>| {
        let results = Desk::new(Assignment::Edit(&task), Toolset::StrReplace).work(&calls);
        results
            .iter()
            .filter(|result| result.error == Some(ToolError::OverLimit))
            .count()
    };
    let create = |number| {
        ToolCall::of(
            "create",
            &json!({ "path": format!("{number}.py"), "file_text": "" }),
        )
    };
    assert_eq!(over_limit((0..103).map(create).collect()), 3);
    assert_eq!(
        over_limit(vec![
            ToolCall::of("view", &json!({ "path": "src/a.py" }));
            10
        ]),
        2
    );
}

#[test]
fn a_replacement_needs_its_new_text_and_a_file_is_no_folder() {
    let error = |name, arguments| call("a = 1\n", name, arguments).0.error;
    let deletion = json!({ "path": "src/a.py", "old_str": "a = 1", "new_str": null });
    assert_eq!(
        error("str_replace", deletion),
        Some(ToolError::BadArguments)
    );
    let below = json!({ "path": "src/a.py/b.py", "file_text": "" });
    assert_eq!(error("create", below), Some(ToolError::BadPath));
}
