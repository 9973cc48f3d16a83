use std::collections::{BTreeMap, HashMap};
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::mock::{Mock, Reply, Request, chat, delta};
use crate::{Scratch, records, scratch};

fn verdicts(dir: &Scratch, run: &str) -> BTreeMap<String, Value> {
    let log = dir.read(&format!("{run}/log.jsonl"));
    let entries = log
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok());
    entries
        .filter(|entry| entry["verdict"].is_object())
        .map(|entry| {
            (
                entry["id"].as_str().unwrap().to_owned(),
                entry["verdict"].clone(),
            )
        })
        .collect()
}

pub fn prompt_of(request: &Request) -> &str {
    request.body["messages"][1]["content"].as_str().unwrap()
}

pub fn wait_until(condition: impl Fn() -> bool) {
    assert!(
        (0..60_000).any(|_| condition() || (std::thread::sleep(Duration::from_millis(2)), false).1)
    );
}

#[test]
fn a_faulty_server_and_ten_kills_change_no_verdict_and_nothing_stored_is_asked_again() {
    let dir = scratch();
    dir.write("tasks", dir.ok("generate --seeds 0..100 --difficulty easy"));
    let tasks = records(&dir.read("tasks"));
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let ids: HashMap<String, String> = tasks
        .iter()
        .map(|task| (text(&task["messages"][1]["content"]), text(&task["id"])))
        .collect();
    let replies: HashMap<String, String> = tasks
        .iter()
        .map(|task| {
            (
                text(&task["messages"][1]["content"]),
                text(&task["solution"]),
            )
        })
        .collect();
    let answer = move |request: &Request| {
        chat(
            if prompt_of(request).len().is_multiple_of(3) {
                "No."
            } else {
                &replies[prompt_of(request)]
            },
            "stop",
        )
    };
    let clean = Mock::start({
        let answer = answer.clone();
        move |request, _| answer(request)
    });
    let faulty = Mock::start(move |request, number| match number * 7 % 20 {
        0 => Reply::Json([429, 500, 529][number % 3], "{}".into()),
        1 => Reply::Reset,
        2 => Reply::Stall,
        3 => Reply::Events(vec![delta("<file")]),
        4 => Reply::Events(vec![
            delta("so"),
            json!({ "error": { "message": "overloaded" } }),
        ]),
        5 => Reply::Json(200, r#"{"error":{"code":502}}"#.into()),
        _ => answer(request),
    });
    dir.ok(&format!(
        "run edit --tasks tasks {} --out clean",
        clean.flags()
    ));

    let mut command = format!(
        "run edit --tasks tasks {} --out run --timeout 1 --retries 30 --concurrency 64",
        faulty.flags()
    );
    let mut checkpoints = Vec::new();
    for _ in 0..10 {
        let asked = faulty.count();
        let mut child = dir
            .command(&command)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| faulty.count() >= asked + 80);
        child.kill().unwrap();
        child.wait().unwrap();
        std::thread::sleep(Duration::from_millis(100));
        checkpoints.push((faulty.count(), verdicts(&dir, "run")));
        dir.write(
            "run/log.jsonl",
            [dir.read("run/log.jsonl").as_bytes(), b"{\"id\":\"torn \xc3"].concat(),
        );
        command = "resume run".to_owned();
    }
    assert_eq!(dir.json("resume run", 0)["errors"], 0);
    assert_eq!(
        (verdicts(&dir, "run"), tasks.len()),
        (verdicts(&dir, "clean"), 1_000)
    );
    let requests = faulty.requests();
    for (asked, stored) in checkpoints {
        assert!(
            requests[asked..]
                .iter()
                .all(|request| !stored.contains_key(&ids[prompt_of(request)]))
        );
    }
}

#[cfg(unix)]
#[test]
fn a_run_is_locked_and_ctrl_c_leaves_it_resumable() {
    let dir = scratch();
    let mock = Mock::start(|_, number| {
        if number == 2 {
            Reply::Stall
        } else {
            chat("No.", "stop")
        }
    });
    let mut run = dir.command(&format!(
        "run edit --seed 1 --difficulty easy {} --concurrency 1 --out run",
        mock.flags()
    ));
    let child = run
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until(|| mock.count() == 3);
    dir.fails("resume run", 1, "another process");
    std::process::Command::new("sh")
        .args(["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    assert!(
        crate::texts(child.wait_with_output().unwrap(), 1)
            .0
            .contains("2 of 10")
    );
    dir.fails("resume run --temperature 1", 2, "cannot change");
    assert_eq!(
        (dir.json("resume run", 0)["answered"].as_u64(), mock.count()),
        (Some(10), 11)
    );
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_run_resumable() {
    let (dir, mock) = (
        scratch(),
        Mock::start(|_, _| chat(&"long ".repeat(4_000), "stop")),
    );
    // A limit on file size fails a write half-way, as a full disk does.
    let line = format!(
        "trap '' XFSZ; ulimit -f 200; exec {} run edit --seed 1 --difficulty easy --family swap-args --repeats 20 {} --out run",
        env!("CARGO_BIN_EXE_repobench"),
        mock.flags()
    );
    let (_, stderr) = crate::texts(
        std::process::Command::new("sh")
            .args(["-c", &line])
            .current_dir(dir.path(""))
            .output()
            .unwrap(),
        1,
    );
    assert!(stderr.contains("Make room"), "{stderr}");
    assert_eq!(
        dir.json("resume run", 0)["runs"].as_array().unwrap().len(),
        20
    );
}

#[test]
fn four_shards_merge_into_one_run() {
    let dir = scratch();
    let run = "run edit --model control/reference --seed";
    dir.ok(&format!("{run} 5 --out whole"));
    (1..=4).for_each(|index| drop(dir.ok(&format!("{run} 5 --shard {index}/4 --out s{index}"))));
    dir.ok(&format!("{run} 6 --shard 2/4 --out other"));
    dir.fails("merge s1 s4 s3 --out merged", 1, "missing: 2/4");
    dir.fails(
        "merge s1 other s3 s4 --out merged",
        1,
        "do not belong together",
    );
    dir.fails("merge s1 s1 --out merged", 1, "twice");
    assert_eq!(
        dir.json("merge s3 s1 s4 s2 --out merged", 0)["standard"],
        true
    );
    assert!(dir.read("merged/tasks.jsonl") == dir.read("whole/tasks.jsonl"));
    assert_eq!(verdicts(&dir, "merged"), verdicts(&dir, "whole"));
}

#[test]
fn regrading_mends_a_stored_verdict() {
    let dir = scratch();
    dir.ok("run edit --model control/empty --seed 5 --difficulty easy --out run");
    dir.write(
        "run/log.jsonl",
        dir.read("run/log.jsonl")
            .replacen("\"passed\":false", "\"passed\":true", 1),
    );
    assert_eq!(
        [
            dir.json("report run", 0)["score"].as_f64(),
            dir.json("regrade run", 0)["score"].as_f64()
        ],
        [Some(10.0), Some(0.0)]
    );
}
