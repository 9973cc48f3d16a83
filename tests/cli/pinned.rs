//! What a release has promised, held against `tests/snapshots`. `UPDATE_EXPECT=1` renews a
//! snapshot; those in `edition-1` may change only to correct a verdict.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{Scratch, fixture, lines, records, scratch, snapshot};

fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..8])
}

/// A digest for each group of JSON Lines, so that a failure says where to look.
fn digests_by(fields: [&str; 2], text: &str) -> String {
    let mut groups: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (line, record) in text.lines().zip(records(text)) {
        let name = fields.map(|field| record[field].as_str().unwrap());
        groups.entry(name.join(" ")).or_default().push(line);
    }
    let mut table = String::new();
    for (name, group) in groups {
        writeln!(
            table,
            "{name}: {} {}",
            group.len(),
            digest(&group.join("\n"))
        )
        .unwrap();
    }
    table
}

#[test]
fn a_seed_keeps_its_bytes_in_every_family_language_difficulty_and_format() {
    let dir = scratch();
    for difficulty in ["easy", "medium", "hard"] {
        // A format changes only how a task is written down, so one language shows it.
        let generate = format!("generate --seed 7 --difficulty {difficulty}");
        let tasks = dir.ok(&format!("{generate} --language all"))
            + &dir.ok(&format!("{generate} --format all"));
        snapshot(
            &format!("edition-1/{difficulty}.txt"),
            &digests_by(["family", "language"], &tasks),
        );
    }
}

#[test]
fn a_seed_keeps_its_bytes_at_a_larger_scale() {
    let tasks = scratch().ok("generate --seed 8 --scale 2");
    snapshot(
        "edition-1/scale-2.txt",
        &digests_by(["family", "difficulty"], &tasks),
    );
}

/// Generated code in all six languages, and frozen copies of real Rust and Python.
pub fn write_project(dir: &Scratch) {
    let choice = "--seed 9 --language all --family pick-file,fix-braces --difficulty medium";
    for task in records(&dir.ok(&format!("generate {choice}"))) {
        for (path, text) in task["expected"].as_object().unwrap() {
            dir.write(&format!("project/{path}"), text.as_str().unwrap());
        }
    }
    for folder in ["engine", "tools"] {
        for file in std::fs::read_dir(fixture("project").join(folder)).unwrap() {
            let path = file.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            dir.write(
                &format!("project/{folder}/{name}"),
                std::fs::read(&path).unwrap(),
            );
        }
    }
}

#[test]
fn a_seed_keeps_its_bytes_in_tasks_cut_from_a_repository() {
    let dir = scratch();
    write_project(&dir);
    let tasks = dir.ok("generate --from project --seeds 0..2 --language all");
    snapshot(
        "edition-1/from.txt",
        &digests_by(["family", "language"], &tasks),
    );
}

#[test]
fn each_format_keeps_its_prompt() {
    let choice = "--seed 1 --family swap-args --difficulty easy --language python --format all";
    for task in records(&scratch().ok(&format!("generate {choice}"))) {
        let [system, user] = [0, 1].map(|at| task["messages"][at]["content"].as_str().unwrap());
        let format = task["format"].as_str().unwrap();
        let solution = task["solution"].as_str().unwrap();
        snapshot(
            &format!("edition-1/prompt-{format}.txt"),
            &format!("{system}\n\n-- The solution --\n{solution}"),
        );
        snapshot("edition-1/prompt-files-and-task.txt", user);
    }
}

/// The task under a new id, and a reply that leaves the varied file as the audit wrote it.
fn task_and_reply(task: &Value, variant: &Value, id: String) -> [Value; 2] {
    let mut files = task["expected"].as_object().unwrap().clone();
    files.insert(
        variant["path"].as_str().unwrap().to_owned(),
        variant["text"].clone(),
    );
    let mut reply = String::new();
    for (path, text) in files {
        writeln!(reply, "{path}\n```\n{}```", text.as_str().unwrap()).unwrap();
    }
    let mut task = task.clone();
    task["id"] = json!(id);
    task["messages"] = json!([]);
    [task, json!({ "id": id, "reply": reply })]
}

#[test]
fn the_audits_replies_keep_their_verdicts() {
    let dir = scratch();
    let choice = "--seeds 0..3 --difficulty easy,medium --format whole";
    let audit = dir.ok(&format!("audit {choice} --variants variants --json"));
    snapshot("edition-1/audit.json", &audit);

    let tasks = records(&dir.ok(&format!("generate {choice}")));
    let mut pairs = Vec::new();
    for variant in records(&dir.read("variants")) {
        let task = tasks
            .iter()
            .find(|task| task["id"] == variant["id"])
            .unwrap();
        let id = format!("{}: {}", task["id"], variant["kind"]).replace('"', "");
        pairs.push(task_and_reply(task, &variant, id));
    }
    dir.write("tasks", lines(pairs.iter().map(|[task, _]| task)));
    dir.write("replies", lines(pairs.iter().map(|[_, reply]| reply)));

    let mut verdicts = records(&dir.ok("grade tasks replies"));
    for verdict in &mut verdicts {
        let (_, kind) = verdict["id"].as_str().unwrap().split_once(": ").unwrap();
        verdict["kind"] = json!(kind);
        verdict["outcome"] = json!(verdict["reason"].as_str().unwrap_or("passed"));
    }
    snapshot(
        "edition-1/verdicts.txt",
        &digests_by(["kind", "outcome"], &lines(&verdicts)),
    );
}

#[test]
fn a_seed_keeps_its_bytes_in_reach() {
    let choice = "--seed 7 --steps 1,20,300 --language all --format xml,udiff";
    let tasks = scratch().ok(&format!("generate --reach {choice}"));
    snapshot(
        "edition-1/reach.txt",
        &digests_by(["family", "language"], &tasks),
    );
}
