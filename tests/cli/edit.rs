use std::collections::BTreeSet;

use serde_json::json;

use crate::{lines, records, scratch};

#[test]
fn the_controls_score_100_and_0_in_every_format() {
    let dir = scratch();
    let runs = dir.json(
        "run edit --model control/reference,control/empty --seed 3 --format all --out runs",
        0,
    );
    assert_eq!(
        [&runs[0]["score"], &runs[1]["score"], &runs[0]["tasks"]],
        [&json!(100.0), &json!(0.0), &json!(210)]
    );
    assert_eq!(
        (&runs[0]["standard"], &runs[1]["reasons"]),
        (&json!(true), &json!({ "no-edits": 210 }))
    );
    let table = dir.ok("report runs/control-reference");
    assert!(
        table.contains("(control, not a model)")
            && table.contains("By format")
            && table.contains("search-replace"),
        "{table}"
    );
    dir.fails(
        "run edit --model control/empty --seed 3 --out runs/control-empty",
        1,
        "never overwritten",
    );
}

#[test]
fn no_two_seeds_share_a_task() {
    let tasks = records(&scratch().ok("generate --seeds 0..50 --difficulty easy --prompts-only"));
    assert_eq!(
        BTreeSet::from_iter(tasks.iter().map(|task| task["messages"].to_string())).len(),
        500
    );
    assert_eq!(tasks[0].as_object().unwrap().len(), 2);
}

#[test]
fn pasted_replies_are_graded_from_a_folder() {
    let dir = scratch();
    dir.write(
        "tasks.jsonl",
        dir.ok("generate --seed 1 --difficulty easy --prompt-dir prompts"),
    );
    let task = &records(&dir.read("tasks.jsonl"))[0];
    let name = format!("{}.txt", task["id"].as_str().unwrap());
    assert!(
        dir.read(&format!("prompts/{name}"))
            .contains(task["messages"][1]["content"].as_str().unwrap())
    );
    dir.write(
        &format!("replies/{name}"),
        format!(
            "\u{feff}{}",
            task["solution"].as_str().unwrap().replace('\n', "\r\n")
        ),
    );
    let verdicts = records(&dir.ok("grade tasks.jsonl replies"));
    assert_eq!(
        (
            &verdicts[0]["points"],
            &verdicts[1]["reason"],
            verdicts.len()
        ),
        (&json!(1), &json!("no-edits"), 10)
    );
}

#[test]
fn bad_input_is_named() {
    let dir = scratch();
    dir.fails("generate --family rename", 2, "rename-symbol");
    dir.fails("generate --language cobol", 2, "typescript");
    dir.fails("run edit --model gpt", 1, "provider/model");
    dir.fails("run edit --model openai-compatible/m", 1, "--base-url");
    dir.fails("run edit --model control/empty --shard 1/2", 2, "--seed");
    let tasks = dir.ok("generate --seed 1 --difficulty easy --family swap-args");
    let reply = json!({ "id": records(&tasks)[0]["id"], "reply": "" });
    dir.write(
        "tasks",
        format!(
            "\u{feff}\r\n{}\r\n\r\n",
            tasks.trim().replace("\"easy\"", "\"Easy\"")
        ),
    );
    dir.write("twice", tasks.repeat(2));
    dir.write("good", lines([&reply]));
    assert_eq!(records(&dir.ok("grade tasks good")).len(), 1);
    dir.fails("grade twice good", 1, "twice, line 2");
    let unknown = json!({ "id": "other", "reply": "" });
    for (replies, cause) in [
        (lines([&reply, &reply]), "line 2: the id"),
        (lines([&unknown]), "other is unknown"),
        ("\n{\"id\": ".into(), "replies, line 2"),
    ] {
        dir.write("replies", replies);
        dir.fails("grade tasks replies --out run", 1, cause);
        assert!(!dir.path("run").exists());
    }
}

#[test]
fn batch_files_go_out_and_come_back_and_a_failed_request_is_not_a_wrong_answer() {
    let dir = scratch();
    let choice = "--seed 1 --difficulty easy --family swap-args,pick-file";
    dir.write("tasks", dir.ok(&format!("generate {choice}")));
    let tasks = records(&dir.read("tasks"));
    let request = &records(&dir.ok(&format!("generate {choice} --batch --model anthropic/c")))[0];
    assert_eq!(
        (&request["custom_id"], &request["params"]["system"]),
        (&tasks[0]["id"], &tasks[0]["messages"][0]["content"])
    );
    assert_eq!(
        records(&dir.ok(&format!("generate {choice} --batch --model openai/g")))[0]["url"],
        "/v1/chat/completions"
    );
    let openai = json!({ "custom_id": tasks[0]["id"], "error": null, "response": { "status_code": 200, "body": { "choices": [{ "message": { "content": tasks[0]["solution"] }, "finish_reason": "stop" }] } } });
    let anthropic = json!({ "custom_id": tasks[1]["id"], "result": { "type": "succeeded", "message": { "content": [{ "type": "text", "text": tasks[1]["solution"] }], "stop_reason": "end_turn" } } });
    dir.write("results", lines([&anthropic, &openai]));
    assert!(
        records(&dir.ok("grade tasks results"))
            .iter()
            .all(|verdict| verdict["passed"] == true)
    );
    dir.write(
        "results",
        lines([
            &openai,
            &json!({ "custom_id": tasks[1]["id"], "result": { "type": "expired" } }),
        ]),
    );
    assert_eq!(
        records(&dir.output("grade tasks results --out run", 1).0).len(),
        1
    );
    assert!(dir.json("report run", 1)["score"].is_null());
    assert!(
        dir.output("report run", 1)
            .0
            .contains("again with a new --out")
    );
    dir.fails("resume run", 1, "again with a new --out");
}

#[test]
fn tasks_cut_from_a_repository_pass_the_audit_and_cannot_be_submitted() {
    let dir = scratch();
    crate::pinned::write_project(&dir);
    let source = "--from project --seed 0";
    let families = BTreeSet::from_iter(
        records(&dir.ok(&format!("generate {source}")))
            .iter()
            .map(|task| task["family"].to_string()),
    );
    assert!(families.len() >= 7, "{families:?}");
    dir.ok(&format!("audit {source}"));
    assert_eq!(
        dir.json(
            &format!("run edit {source} --model control/reference --out run"),
            0
        )["score"],
        100.0
    );
    dir.ok("grade run/tasks.jsonl run/log.jsonl --model m --out private");
    let refusal = crate::texts(
        dir.command("submit private --to http://127.0.0.1:0")
            .env("REPOBENCH_TOKEN", "t")
            .output()
            .unwrap(),
        1,
    )
    .1;
    assert!(refusal.contains("private"), "{refusal}");
    dir.write("empty/notes.txt", "");
    dir.fails(
        "generate --from empty",
        1,
        ".ts, .go, .swift, .py, .java, .rs",
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let dir = scratch();
    let mut child = dir
        .command("generate --seeds 0..9")
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
}

#[test]
fn completions_offer_the_choices_of_a_flag() {
    assert!(
        scratch()
            .ok("completions bash")
            .contains("\"xml search-replace udiff patch json selectors whole all\"")
    );
}

#[test]
fn a_shortcut_guesses_once_for_a_task_in_several_formats() {
    let audit = scratch().json("audit --seed 0 --difficulty easy --format all", 0);
    assert_eq!(
        (
            &audit["tasks"],
            &audit["shortcuts"]["largest file"]["guesses"]
        ),
        (&json!(70), &json!(10))
    );
}

#[test]
fn a_quick_run_shows_progress_off_a_terminal_and_says_what_to_do_next() {
    let line = "run edit --quick --model control/reference --seed 1 --out run";
    let (stdout, stderr) = scratch().output(line, 0);
    let progress: Vec<&str> = stderr
        .lines()
        .filter(|line| line.starts_with("asked "))
        .collect();
    assert_eq!(
        progress,
        [
            "asked 0 of 3, 0 passed",
            "asked 1 of 3, 1 passed",
            "asked 2 of 3, 2 passed",
            "asked 3 of 3, 3 passed",
        ]
    );
    let closing_words = "
What the score means: the model made exactly the edits asked for in 3 of 3 tasks.
That shows that the benchmark runs. It is too few tasks to judge a model by.

Next, to read each reply and its verdict:
  repobench report run --html report.html
To measure a model:
  the same command, with --seeds 0..5 in place of --quick
";
    assert!(stdout.ends_with(closing_words), "{stdout}");
}

#[test]
fn a_task_cut_from_a_repository_quotes_its_code_unchanged() {
    let dir = scratch();
    let function = |number: usize| {
        format!(
            "def show_{number}(path, size):\n    first = f\"{{path}}:{number}\"\n    \
             log(first, size + {number})\n    return f\"{{path}} {{first}} {number}\"\n\n\n"
        )
    };
    dir.write("project/shown.py", String::from_iter((0..20).map(function)));
    let tasks = records(&dir.ok("generate --from project --seeds 0..3 --difficulty easy"));
    assert_ne!(tasks.len(), 0);
    for task in tasks {
        let prompt = task["messages"][1]["content"].as_str().unwrap();
        assert!(!prompt.contains("shown.py:"), "{prompt}");
        assert!(!prompt.contains("a/{path}"), "{prompt}");
    }
}
