use std::collections::BTreeSet;

use serde_json::json;

use crate::{ONE, lines, records, scratch};

#[test]
fn compare_pairs_tasks_and_says_when_it_is_noise() {
    let dir = scratch();
    dir.graded_run("all", "a", "0..1", |_| true);
    dir.graded_run("most", "b", "0..1", |index| index != 29);
    dir.graded_run("few", "c", "0..1", |index| index < 10);
    let close = dir.json("compare all most", 0);
    assert_eq!(
        (
            &close["difference"],
            &close["within_noise"],
            close["flipped"].as_array().unwrap().len()
        ),
        (&json!(-6.0), &json!(true), 1)
    );
    assert!(
        dir.ok("compare all most").contains("within noise")
            && dir.ok("compare few all").contains("B is better")
    );
    dir.graded_run("elsewhere", "a", "1..2", |index| index < 20);
    dir.fails("compare all elsewhere", 1, "share no task");

    let board = dir.json("leaderboard few all elsewhere most all", 0);
    let rows = Vec::from_iter(
        board
            .as_array()
            .unwrap()
            .iter()
            .map(|row| json!([row["model"], row["score"], row["runs"], row["mean"]])),
    );
    assert_eq!(
        rows,
        [
            json!(["a", 100.0, 2, 70.0]),
            json!(["b", 94.0, 1, 94.0]),
            json!(["c", 10.0, 1, 10.0])
        ]
    );
    assert!(
        dir.ok("leaderboard all elsewhere")
            .contains("below 85% of the best")
    );
}

#[test]
fn a_models_name_stays_text_everywhere() {
    let dir = scratch();
    dir.graded_run("run", "=cmd|<img src=x>\u{1b}[2J", "0..1", |index| {
        index > 0
    });
    assert!(!dir.ok("report run --html page.html").contains('\u{1b}'));
    assert!(
        dir.ok("report run --csv")
            .lines()
            .nth(1)
            .unwrap()
            .starts_with("'=cmd")
    );
    assert!(dir.ok("report run --markdown").contains("=cmd\\|\\<img"));
    let page = dir.read("page.html");
    assert!(
        page.contains("&lt;img src=x&gt;")
            && !page.contains("<img")
            && !page.contains("<script>alert")
    );
}

#[test]
fn more_formats_of_the_same_tasks_are_no_more_evidence() {
    let dir = scratch();
    let run = |model: &str, formats: &str| {
        let flags =
            format!("--model control/{model} --format {formats} --out runs/{model}-{formats}");
        dir.json(&format!("run edit --seed 1 --difficulty easy {flags}"), 0)["interval"].clone()
    };
    for model in ["reference", "empty"] {
        assert_eq!(run(model, "xml"), run(model, "all"));
    }
    let compared = |formats: &str| {
        dir.json(
            &format!("compare runs/empty-{formats} runs/reference-{formats}"),
            0,
        )
    };
    assert_eq!(compared("xml")["interval"], compared("all")["interval"]);
    dir.write("runs/report.html", "");
    assert!(
        dir.ok("report runs/empty-all runs/empty-xml runs/report.html")
            .contains("runs/empty-xml")
    );
}

#[test]
fn runs_that_differ_have_names_that_differ_in_every_output() {
    let dir = scratch();
    crate::completion::write_repository(&dir);
    crate::completion::write_tokenizer(&dir);
    let pipeline = "pipeline --data repo --tokenizer tokenizer.json";
    let mut runs = Vec::from_iter(
        ["xml", "udiff", "xml --temperature 1", "xml"]
            .map(|format| format!("edit {ONE} --format {format}")),
    );
    runs.extend(
        ["bm25", "usage", "usage --strategy best-first"]
            .map(|how| format!("{pipeline} --retriever {how}")),
    );
    for (number, flags) in runs.iter().enumerate() {
        dir.ok(&format!(
            "run {flags} --model cmd/m --command true --out runs/{number}"
        ));
    }
    let report = dir.json("report runs", 0);
    let names = Vec::from_iter(
        report
            .as_array()
            .unwrap()
            .iter()
            .map(|run| run["name"].as_str().unwrap()),
    );
    assert_eq!(
        names[1..3],
        ["cmd/m (udiff)", "cmd/m (xml) (temperature 1)"]
    );
    assert_eq!(BTreeSet::from_iter(&names).len(), runs.len());
    for style in ["", "--markdown", "--csv"] {
        let output = dir.ok(&format!("report runs {style}"));
        assert!(names.iter().all(|name| output.contains(name)), "{output}");
    }
    assert_eq!(
        dir.json("compare runs/0 runs/1", 0)["b"]["name"],
        "cmd/m (udiff)"
    );
}

#[test]
fn a_run_is_placed_by_the_tasks_that_it_shares_or_else_by_its_total() {
    let dir = scratch();
    dir.graded_run("whole", "whole", "0..1", |index| index < 20);
    dir.graded_run("elsewhere", "elsewhere", "1..2", |_| true);
    dir.write("easy.jsonl", dir.ok("generate --seed 0 --difficulty easy"));
    let solved = records(&dir.read("easy.jsonl")).split_off(5);
    let replies = solved
        .iter()
        .map(|task| json!({ "id": task["id"], "reply": task["solution"] }));
    dir.write("replies.jsonl", lines(&Vec::from_iter(replies)));
    dir.ok("grade easy.jsonl replies.jsonl --model part --out part");

    let runs = dir.json("report part whole", 0);
    assert_eq!([&runs[0]["score"], &runs[1]["score"]], [50.0, 40.0]);
    assert_eq!(runs[0]["ranking"]["rank"], 2);
    assert_eq!(runs[0]["ranking"]["against_best"]["difference"], -50.0);
    assert!(
        dir.ok("leaderboard whole elsewhere")
            .contains("with 0 tasks paired")
    );
    // It gains most over `whole`, and is still behind `elsewhere`.
    let unsolved = records(&dir.read("tasks-0..1.jsonl")).split_off(20);
    dir.write("hard.jsonl", lines(&unsolved));
    let replies = unsolved[1..]
        .iter()
        .map(|task| json!({ "id": task["id"], "reply": task["solution"] }));
    dir.write("replies.jsonl", lines(&Vec::from_iter(replies)));
    dir.ok("grade hard.jsonl replies.jsonl --model hard --out hard");
    assert_eq!(
        dir.json("report elsewhere hard whole", 0)[0]["ranking"]["rank"],
        1
    );
    let said = dir.ok("report whole elsewhere");
    assert!(
        said.contains("elsewhere is the better of the two."),
        "{said}"
    );
    assert!(said.contains("only their totals are compared"));
}
