//! `reach`: the ladder, fixed rungs, and what is made of their runs.

use std::collections::{BTreeSet, HashSet};
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::mock::{Mock, Reply, Request, chat};
use crate::resume::{prompt_of, wait_until};
use crate::{Scratch, lines, records, scratch};

const LADDER: &str = "run reach --seed 5 --ladder 24";

fn ids(dir: &Scratch, file: &str) -> BTreeSet<String> {
    let whole_lines = dir.read(file);
    let records = whole_lines
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let answers = records.filter(|record| record["error"].is_null());
    answers
        .map(|record| record["id"].as_str().unwrap().to_owned())
        .collect()
}

/// Answers as the control did in the run `clean`, and so only if it is asked the same tasks.
fn answers_of_clean_run(dir: &Scratch) -> impl Fn(&Request) -> Reply + Send + Sync + use<> {
    dir.ok(&format!("{LADDER} --model control/slip-0.1 --out clean"));
    let tasks = records(&dir.read("clean/tasks.jsonl"));
    let log = dir.log("clean");
    move |request| {
        let task = tasks
            .iter()
            .find(|task| task["messages"][1]["content"] == prompt_of(request));
        let Some(task) = task else {
            return Reply::Json(401, "this task is off the ladder".to_owned());
        };
        let entry = log.iter().find(|entry| entry["id"] == task["id"]).unwrap();
        chat(entry["reply"].as_str().unwrap(), "stop")
    }
}

fn assert_same_ladder(dir: &Scratch, run: &str) {
    let [clean, other] = ["clean", run].map(|run| dir.json(&format!("report {run}"), 0));
    for field in ["reach", "interval", "rungs"] {
        assert_eq!(other[field], clean[field], "{field}");
    }
}

#[test]
fn the_interval_holds_the_known_reach_of_the_control() {
    let dir = scratch();
    let run = dir.json("run reach --seed 1 --model control/slip-0.1 --out slip", 0);
    let truth = 0.5f64.ln() / 0.9f64.ln();
    let [low, high] = [0, 1].map(|end| run["interval"][end].as_f64().unwrap());
    assert!((low..high).contains(&truth), "{truth} in {low} to {high}");
    assert_eq!(run["tasks"], 72);
    assert_eq!(run["control"], true);
    assert_eq!(run["failures"]["not_applied"], 0);
    assert_ne!(run["slips"], json!([]));

    let silent = dir.ok("run reach --seed 1 --model control/empty --out empty");
    assert!(silent.contains("Reach: below 1 step"), "{silent}");
    let compared = dir.json("compare empty slip", 0);
    assert_eq!(compared["within_noise"], false);
    assert_eq!(compared["ratio"], Value::Null);
    assert_eq!(dir.json("compare slip slip", 0)["ratio"], 1.0);
    assert!(
        dir.ok("report slip empty --html page.html")
            .contains("Ranking by reach")
    );
    assert!(dir.read("page.html").contains("<polyline"));
}

#[test]
fn late_answers_and_faults_move_no_rung() {
    let dir = scratch();
    let answer = answers_of_clean_run(&dir);
    let mock = Mock::start(move |request, number| {
        std::thread::sleep(Duration::from_millis(number as u64 * 37 % 60));
        if [1, 9].contains(&number) {
            Reply::Json(500, "{}".to_owned())
        } else {
            answer(request)
        }
    });
    let first = dir.json(
        &format!("{LADDER} {} --retries 0 --out run", mock.flags()),
        1,
    );
    assert_eq!(first["reach"], Value::Null);
    assert_eq!(dir.json("resume run", 0)["output_limit"], 32_000);
    assert_same_ladder(&dir, "run");
    assert_eq!(mock.count(), 24 + 2);
}

#[test]
fn after_kills_no_logged_answer_is_asked_for_again() {
    let dir = scratch();
    let answer = answers_of_clean_run(&dir);
    let mock = Mock::start(move |request, _| {
        std::thread::sleep(Duration::from_millis(40));
        answer(request)
    });
    let mut command = format!("{LADDER} {} --out run", mock.flags());
    let mut logged_prompts = HashSet::new();
    for _ in 0..3 {
        let before = mock.count();
        let mut child = dir
            .command(&command)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| mock.count() >= (before + 8).min(24));
        child.kill().unwrap();
        child.wait().unwrap();
        // Lets the mock take in what was sent before the kill.
        std::thread::sleep(Duration::from_millis(100));
        for request in &mock.requests()[before..] {
            assert!(!logged_prompts.contains(prompt_of(request)));
        }
        let logged = ids(&dir, "run/log.jsonl");
        for task in records(&dir.read("clean/tasks.jsonl")) {
            if logged.contains(task["id"].as_str().unwrap()) {
                logged_prompts.insert(task["messages"][1]["content"].as_str().unwrap().to_owned());
            }
        }
        dir.write(
            "run/tasks.jsonl",
            dir.read("run/tasks.jsonl") + "{\"id\":\"torn",
        );
        command = "resume run".to_owned();
    }
    assert!(!logged_prompts.is_empty());
    dir.ok(&command);
    assert_same_ladder(&dir, "run");
    assert_eq!(records(&dir.read("run/tasks.jsonl")).len(), 24);
}

#[test]
fn a_corrected_verdict_sends_the_ladder_another_way() {
    let dir = scratch();
    dir.ok(&format!("{LADDER} --model control/slip-0.02 --out run"));
    assert_eq!(dir.json("regrade run", 0)["answered"], 24);
    let mut log = dir.log("run");
    assert_eq!(log[0]["verdict"]["passed"], true);
    log[0]["reply"] = json!("No.");
    dir.write("run/log.jsonl", lines(&log));
    assert_eq!(dir.json("regrade run", 1)["complete"], false);
    assert_eq!(dir.json("resume run", 0)["answered"], 24);
    assert!(ids(&dir, "run/log.jsonl").len() > 24);
}

#[test]
fn the_cost_is_foretold_as_a_range_and_kept_to_a_limit() {
    let dir = scratch();
    let mock = Mock::start(|_, _| chat("half a rep", "length"));
    let priced = format!(
        "{} --input-price 1000 --output-price 0 --concurrency 1",
        mock.flags()
    );
    let estimate = dir.json(&format!("run reach --ladder 9 {priced} --dry-run"), 0);
    let [least, most] = [0, 1].map(|end| estimate["cost_range"][end].as_f64().unwrap());
    assert!(0.0 < least && least < most, "{least} to {most}");
    assert_eq!(mock.count(), 0);

    let stopped = dir.json(&format!("{LADDER} {priced} --max-cost 12 --out run"), 1);
    assert_eq!(stopped["answered"], 4);
    let whole = dir.json("resume run", 0);
    assert_eq!(whole["failures"]["truncated"], 24);
    assert_eq!(whole["rungs"][0]["truncated"], whole["rungs"][0]["asked"]);
    dir.fails("resume run --max-output-tokens 99", 2, "one limit");
}

#[test]
fn fixed_rungs_are_graded_sharded_and_batched_like_any_task() {
    let dir = scratch();
    let choice = "--steps 1,20 --seeds 0..2";
    dir.write("tasks", dir.ok(&format!("generate --reach {choice}")));
    let tasks = records(&dir.read("tasks"));
    assert_eq!(tasks.len(), 12);
    let replies = tasks.iter().map(|task| {
        json!({ "id": task["id"], "reply": if task["steps"] == 1 { &task["solution"] } else { &task["id"] } })
    });
    dir.write("replies", lines(&Vec::from_iter(replies)));
    dir.ok("grade tasks replies --out graded");
    let graded = dir.json("report graded", 0);
    assert_eq!(graded["benchmark"], "reach");
    assert_eq!(graded["score"], 50.0);
    assert!(
        dir.ok("report graded --csv")
            .lines()
            .next()
            .unwrap()
            .ends_with(",steps")
    );

    for shard in [1, 2] {
        dir.ok(&format!(
            "run reach {choice} --model control/reference --shard {shard}/2 --out {shard}"
        ));
    }
    assert_eq!(
        dir.json("merge 1 2 --out whole", 0)["bound"],
        json!({ "above": 20.0 })
    );
    assert_eq!(dir.read("whole/tasks.jsonl"), dir.read("tasks"));
    for benchmark in ["edit", "reach"] {
        let run = dir.json(
            &format!("run {benchmark} --tasks tasks --model control/reference"),
            0,
        );
        assert_eq!(run["rungs"].as_array().unwrap().len(), 6);
    }
    let batch = records(&dir.ok(&format!(
        "generate --reach {choice} --batch --model openai/m"
    )));
    assert_eq!(batch[0]["custom_id"], tasks[0]["id"]);

    dir.write(
        "mixed",
        dir.read("tasks") + &dir.ok("generate --seed 0 --difficulty easy"),
    );
    assert_eq!(records(&dir.ok("grade mixed replies")).len(), 22);
    dir.fails("grade mixed replies --out mixed-run", 1, "two files");
}

#[test]
fn options_that_do_not_apply_are_refused_with_a_reason() {
    let dir = scratch();
    let cases = [
        ("generate --reach", "--steps"),
        ("generate --steps 4", "--reach"),
        ("generate --reach --steps 0", "16384"),
        ("generate --reach --steps 16385", "16384"),
        (
            "generate --reach --steps 4 --difficulty easy",
            "does not apply",
        ),
        (
            "generate --reach --steps 4 --family swap-args",
            "family of edit",
        ),
        ("generate --family replay-edits", "family of reach"),
        ("audit --reach --scale 2", "does not apply"),
        ("run reach --from .", "does not apply"),
        ("run reach --family nonsense", "noisy-history"),
        ("run reach --seeds 0..2", "the ladder"),
        ("run reach --shard 1/2 --seed 1", "the ladder"),
        ("run reach --repeats 2", "the ladder"),
        ("run reach --format all", "the ladder"),
        ("run reach --tasks 144", "--ladder"),
        ("run edit --model control/slip-0.1", "run reach"),
    ];
    for (line, saying) in cases {
        dir.fails(line, 2, saying);
    }
    dir.fails("run reach --model control/slip-2", 1, "from 0 to 1");
    assert!(!dir.path("runs").exists());
}

#[test]
fn the_audit_reports_each_rung() {
    let audit = scratch().json("audit --reach --steps 16 --seed 0", 0);
    assert_eq!(audit["rungs"].as_array().unwrap().len(), 3);
    assert_eq!(audit["false_passes"], 0);
}
