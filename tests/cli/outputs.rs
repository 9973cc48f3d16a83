//! What each command prints and stores, held against `tests/snapshots/output`.

use std::sync::LazyLock;

use regex::Regex;

use crate::completion::write_repository;
use crate::mock::{Mock, Reply, chat};
use crate::{Scratch, records, scratch, snapshot};

const PRICES: &str = "--input-price 2 --output-price 10 --concurrency 1 --retries 0";

/// Masks what differs from run to run: times and ports.
pub fn steady(text: &str) -> String {
    static UNSTEADY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(latency_ms": ?|latency: |"created": "|127\.0\.0\.1:)[-0-9.:TZ]+"#).unwrap()
    });
    UNSTEADY.replace_all(text, "${1}*").into_owned()
}

fn pin(dir: &Scratch, name: &str, line: &str, status: i32) {
    snapshot(
        &format!("output/{name}"),
        &steady(&dir.output(line, status).0),
    );
}

fn pin_run_folder(dir: &Scratch, run: &str) {
    let stored = dir.read(&format!("{run}/manifest.json")) + &dir.read(&format!("{run}/log.jsonl"));
    snapshot(&format!("output/{run}-folder.txt"), &steady(&stored));
}

#[test]
fn edit_runs_keep_their_output() {
    let dir = scratch();
    let choice = "--seed 2 --difficulty easy --family swap-args,pick-file --format xml,udiff";
    let tasks = records(&dir.ok(&format!("generate {choice}")));
    let mock = Mock::start(move |_, number| match number {
        0 => chat(tasks[0]["solution"].as_str().unwrap(), "stop"),
        1 => chat("half a rep", "length"),
        2 => Reply::Json(400, "unknown field".to_owned()),
        _ => chat("I would rather not.", "stop"),
    });
    let run = format!("run edit {choice} {} {PRICES}", mock.flags());
    pin(&dir, "dry-run.json", &format!("{run} --dry-run --json"), 0);
    pin(
        &dir,
        "run-edit.json",
        &format!("{run} --out edit --json"),
        1,
    );
    pin(&dir, "resume.json", "resume edit --json", 0);
    pin(&dir, "regrade.json", "regrade edit --json", 0);
    pin_run_folder(&dir, "edit");
    pin(&dir, "report-edit.txt", "report edit", 0);
    pin(&dir, "report-edit.md", "report edit --markdown", 0);

    for shard in [1, 2] {
        let control = format!("--model control/reference --shard {shard}/2 --out shard-{shard}");
        dir.ok(&format!("run edit {choice} {control}"));
    }
    pin(
        &dir,
        "merge.json",
        "merge shard-1 shard-2 --out whole --json",
        0,
    );
    pin(&dir, "compare.json", "compare edit whole --json", 0);
    pin(&dir, "compare.txt", "compare edit whole", 0);
}

#[test]
fn graded_replies_keep_their_output() {
    let dir = scratch();
    dir.graded_run("first", "chat/a", "0..1", |index| index % 3 > 0);
    dir.graded_run("second", "chat/b", "0..1", |index| index < 20);
    pin(
        &dir,
        "grade.jsonl",
        "grade first/tasks.jsonl first/log.jsonl",
        0,
    );
    pin(&dir, "report-graded.json", "report first --json", 0);
    pin(&dir, "report-edit.csv", "report first --csv", 0);
    pin(
        &dir,
        "leaderboard.json",
        "leaderboard first second --json",
        0,
    );
    pin(&dir, "leaderboard.txt", "leaderboard first second", 0);
}

#[test]
fn completion_runs_keep_their_output() {
    let dir = scratch();
    write_repository(&dir);
    pin(&dir, "mine.jsonl", "mine repo", 0);
    let retrieve = "run retrieve --data repo --retriever usage --out retrieve --json";
    pin(&dir, "run-retrieve.json", retrieve, 0);
    pin_run_folder(&dir, "retrieve");
    pin(&dir, "report-retrieve.txt", "report retrieve", 0);

    let mock = Mock::start(|_, _| chat("```python\nfirst_helper_0 = helper_0(1)\n```", "stop"));
    let complete = format!("run complete --data repo {} {PRICES}", mock.flags());
    let complete = format!("{complete} --out complete --export python --json");
    pin(&dir, "run-complete.json", &complete, 0);
    pin_run_folder(&dir, "complete");
    pin(&dir, "report-complete.txt", "report complete", 0);
    pin(&dir, "score.json", "score python --json", 0);

    dir.ok("run complete --data repo --model control/reference --out control");
    let rows = dir.ok("report retrieve control --csv");
    let latency = regex::Regex::new(r#",\d+,"control"#).unwrap();
    let without_latency = rows
        .lines()
        .map(|row| latency.replace(row, r#",*,"control"#));
    snapshot(
        "output/report-rows.csv",
        &Vec::from_iter(without_latency).join("\n"),
    );
}

#[test]
fn a_pipeline_keeps_its_output() {
    let dir = scratch();
    write_repository(&dir);
    crate::completion::write_tokenizer(&dir);
    let run = "run pipeline --data repo --retriever bm25 --tokenizer tokenizer.json --budget 200";
    let run = format!("{run} --model control/reference --out pipeline --json");
    pin(&dir, "run-pipeline.json", &run, 0);
    snapshot(
        "output/pipeline-tasks.jsonl",
        &dir.read("pipeline/tasks.jsonl"),
    );
}

#[test]
fn apply_and_pack_keep_their_output() {
    let dir = scratch();
    dir.write("root/a.py", "def f():\n    return 1\n");
    let block = |search: &str| {
        format!("a.py\n<<<<<<< SEARCH\n{search}\n=======\nreturn (\n>>>>>>> REPLACE\n")
    };
    pin(&dir, "pack.txt", "pack root --root root --format udiff", 0);
    dir.write("reply", block("return 11"));
    pin(
        &dir,
        "apply-refused.json",
        "apply reply --root root --json",
        1,
    );
    dir.write("reply", block("return 1"));
    pin(&dir, "apply.json", "apply reply --root root --json", 0);
}
