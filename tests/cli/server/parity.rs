//! For every benchmark and mode, the server gives randomly spoiled runs their local score.

use repobench_common::Dice;
use serde_json::{Value, json};

use super::{Site, column, links, write_larger_repository};
use crate::{lines, records};

/// Changes an entry of a log, given its task.
type Spoil = fn(&mut Dice, &mut Value, &Value);

/// Runs the reference, has `spoil` change each entry of its log, and grades it again.
fn spoiled_run(site: &Site, out: &str, flags: &str, spoil: Spoil) {
    let dir = &site.dir;
    dir.ok(&format!("run {flags} --out {out}"));
    let tasks = records(&dir.read(&format!("{out}/tasks.jsonl")));
    let mut log = dir.log(out);
    for entry in &mut log {
        let task = tasks.iter().find(|task| task["id"] == entry["id"]).unwrap();
        spoil(
            &mut Dice::keyed(&format!("{out} {}", task["id"])),
            entry,
            task,
        );
    }
    dir.write(&format!("{out}/log.jsonl"), lines(&log));
    // A conversation may now have a turn left to ask.
    dir.command(&format!("regrade {out}")).output().unwrap();
    dir.ok(&format!("resume {out}"));
    site.rename_model(out, &format!("lab/{out}"));
}

fn check_same_figure(site: &Site, run: &str, board: &str, figure: &str) {
    let local = site.dir.json(&format!("report {run}"), 0)[figure].clone();
    assert!(
        local != 0.0 && local != 100.0 && local.is_number(),
        "{run} has {local}"
    );
    let receipts = site.submit(run);
    assert_eq!(column(&receipts, "board"), [board]);
    assert_eq!(receipts[0]["score"], local, "{run}");
    let entry = &site.dir.json(&format!("leaderboard {run}"), 0)[0];
    let entries = site.api(&format!("boards/{board}"));
    let on_server = entries
        .as_array()
        .unwrap()
        .iter()
        .find(|other| other["model"] == entry["model"]);
    assert_eq!(
        [&entry["score"], &on_server.unwrap()["score"]],
        [&local, &local],
        "{run}"
    );

    let failures = site.page(&format!(
        "/runs/{}?failed=true",
        receipts[0]["id"].as_str().unwrap()
    ));
    let task_page = site.page(
        links(&failures)
            .iter()
            .find(|link| link.contains("/tasks/"))
            .unwrap(),
    );
    assert!(task_page.contains("What was asked"), "{run}");
    assert!(task_page.contains("tag failed"), "{run}");
}

fn spoil_reply(dice: &mut Dice, entry: &mut Value, _: &Value) {
    let reply = entry["reply"].as_str().unwrap().to_owned();
    match dice.below(8) {
        0 => entry["reply"] = "No.".into(),
        1 => entry["reply"] = reply.replacen('1', "7", 3).into(),
        2 => {
            entry["reply"] = reply[..reply.floor_char_boundary(reply.len() / 2)].into();
            entry["finish"] = "length".into();
        }
        3 => entry["reply"] = format!("Sure.\r\n{reply}").into(),
        _ => {}
    }
}

fn spoil_calls(dice: &mut Dice, entry: &mut Value, _: &Value) {
    match (dice.below(5), entry["turn"].as_u64()) {
        (0, Some(1)) => entry["calls"][0]["arguments"] = "{".into(),
        (1, Some(1)) => entry["finish"] = "length".into(),
        _ => {}
    }
}

fn do_some_work(dice: &mut Dice, entry: &mut Value, task: &Value) {
    match dice.below(4) {
        0 => entry["changes"]["refusal"] = "It left a link.".into(),
        1 => {}
        _ => entry["changes"] = json!({ "files": task["expected"] }),
    }
}

#[test]
fn edit_in_every_mode() {
    let site = Site::new();
    let reference = "edit --seed 4 --model control/reference";
    let modes: [(&str, &str, Spoil); 4] = [
        ("udiff", "--format udiff", spoil_reply),
        ("xml-turns-3", "--turns 3", spoil_reply),
        ("tools-str-replace", "--tools str-replace", spoil_calls),
        (
            "tools-apply-patch-turns-9",
            "--tools apply-patch --turns 9",
            spoil_calls,
        ),
    ];
    for (board, flags, spoil) in modes {
        spoiled_run(&site, board, &format!("{reference} {flags}"), spoil);
        check_same_figure(&site, board, &format!("edit-1-{board}"), "score");
    }
    spoiled_run(
        &site,
        "agent",
        "edit --seed 4 --model agent/a --command pwd",
        do_some_work,
    );
    check_same_figure(&site, "agent", "edit-1-agent", "score");
    let run = site.api(&format!(
        "runs/{}",
        site.submit("agent")[0]["id"].as_str().unwrap()
    ));
    assert_eq!(
        run["replies"][0]["reply"], "",
        "what an agent printed stays private"
    );
}

#[test]
fn reach() {
    let site = Site::new();
    for (board, flags) in [
        ("xml", "--seed 5"),
        ("patch-turns-2", "--seed 6 --format patch --turns 2"),
    ] {
        spoiled_run(
            &site,
            board,
            &format!("reach --model control/slip-0.1 {flags}"),
            spoil_reply,
        );
        check_same_figure(&site, board, &format!("reach-1-{board}"), "reach");
    }
}

/// A chat model may repeat any end of its prompt before the line.
fn spoil_line(dice: &mut Dice, entry: &mut Value, task: &Value) {
    let line = dice.pick(&[
        task["next_line"].as_str().unwrap(),
        task["next_line"].as_str().unwrap(),
        "pass",
    ]);
    let Some(prompt) = task["prompt"][1]["content"].as_str() else {
        entry["reply"] = format!("{}{line}\nmore", dice.pick(&["", "\n", "# why\n"])).into();
        return;
    };
    let shown = Vec::from_iter(prompt.lines().filter(|line| !line.starts_with("```")));
    let imports = shown
        .iter()
        .rposition(|line| line.starts_with("from "))
        .unwrap();
    let start = dice
        .pick(&[0, imports, imports + 2, shown.len()])
        .min(shown.len());
    entry["reply"] = format!("```python\n{}\n{line}\n```", shown[start..].join("\n")).into();
}

fn site_with_rows() -> Site {
    let site = Site::new();
    write_larger_repository(&site.dir);
    site.dir.ok("mine large --per-file all --out rows.jsonl");
    site.says("register toy --data rows.jsonl", 0);
    site
}

#[test]
fn completion_and_pipeline() {
    let site = site_with_rows();
    for (out, benchmark, api) in [
        ("chat", "complete", "chat"),
        ("raw", "complete", "completions"),
    ] {
        let flags = format!("{benchmark} --data rows.jsonl --model control/reference --api {api}");
        spoiled_run(&site, out, &flags, spoil_line);
        check_same_figure(&site, out, "complete-toy", "score");
    }
    crate::completion::write_tokenizer(&site.dir);
    let flags = "pipeline --data rows.jsonl --model control/reference --api chat --retriever usage --tokenizer tokenizer.json";
    spoiled_run(&site, "pipeline", flags, spoil_line);
    check_same_figure(&site, "pipeline", "pipeline-toy", "score");
    let flags = "complete --data rows.jsonl --model control/reference --tokenizer tokenizer.json --infill qwen --no-final-newline";
    spoiled_run(&site, "infill", flags, spoil_line);
    check_same_figure(&site, "infill", "complete-toy", "score");
}

#[test]
fn retrieval() {
    let site = site_with_rows();
    for retriever in ["random", "bm25", "usage"] {
        site.dir.ok(&format!(
            "run retrieve --data rows.jsonl --retriever {retriever} --out {retriever}"
        ));
        check_same_figure(&site, retriever, "retrieve-toy", "score");
    }
}

#[test]
fn an_older_clients_reply_may_repeat_the_file_from_its_imports() {
    let site = Site::new();
    let mut upload = site.toy_upload();
    upload["chat"] = true.into();
    let rows = records(&site.dir.ok("mine repo"));
    let tasks = records(&site.dir.read("toy/tasks.jsonl"));
    let reply = |(task, row): (&Value, &Value)| {
        let parts = ["import_statement", "cropped_code", "next_line"]
            .map(|name| row[name].as_str().unwrap());
        json!({ "id": task["id"], "reply": format!("```\n{}\n```", parts.join("\n")) })
    };
    upload["runs"][0]["replies"] = tasks.iter().zip(&rows).map(reply).collect();
    assert_eq!(site.post("runs", &upload).1["runs"][0]["score"], 100.0);
}
