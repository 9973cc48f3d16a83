//! `--tools`, on every API.

use serde_json::{Value, json};

use crate::mock::{Mock, Reply, chat, rejection};
use crate::services::{History, Move, SERVICES, Service, calling, say};
use crate::{KEY, ONE, Scratch, records, scratch, snapshot};

const EASY: &str = "--seed 3 --difficulty easy";
const TOOLSETS: [&str; 2] = ["str-replace", "apply-patch"];

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The tasks, with patches as their solutions.
fn tasks(dir: &Scratch, choice: &str) -> Vec<Value> {
    records(&dir.ok(&format!("generate {choice} --format patch")))
}

fn targets(task: &Value) -> impl Iterator<Item = (&String, &Value)> {
    task["expected"].as_object().unwrap().iter()
}

/// Views the files to change, edits them by what it saw, and ends.
fn solve(tasks: &[Value], toolset: &str, history: &History) -> Move {
    let (_, request) = history.prompt.split_once("# Task").unwrap();
    let is_asked = |task: &&Value| text(&task["messages"][1]["content"]).ends_with(request);
    let task = tasks.iter().find(is_asked).unwrap();
    match (history.told.len(), toolset) {
        (0, _) => calling(targets(task).map(|(path, _)| ("view", json!({ "path": path })))),
        (1, "str-replace") => replace_whole_texts(task, history),
        (1, _) if history.has_built_in_tool => calling(operations(text(&task["solution"]))),
        (1, _) => calling([("apply_patch", json!({ "input": task["solution"] }))]),
        _ => say("Done."),
    }
}

fn replace_whole_texts(task: &Value, history: &History) -> Move {
    calling(
        targets(task)
            .zip(&history.told[0])
            .map(|((path, expected), view)| {
                let lines = view.split_inclusive('\n');
                let seen: String = lines.map(|line| line.split_once('\t').unwrap().1).collect();
                let mut arguments = json!({ "path": path, "old_str": seen, "new_str": expected });
                if !history.has_built_in_tool {
                    return ("str_replace", arguments);
                }
                arguments["command"] = "str_replace".into();
                ("str_replace_based_edit_tool", arguments)
            }),
    )
}

fn operations(patch: &str) -> impl Iterator<Item = (&'static str, Value)> {
    let sections = patch
        .trim_end_matches("*** End Patch\n")
        .split("*** Update File: ")
        .skip(1);
    sections.map(|section| {
        let (path, diff) = section.split_once('\n').unwrap();
        (
            "apply_patch_call",
            json!({ "type": "update_file", "path": path, "diff": diff }),
        )
    })
}

fn solver(service: Service, tasks: Vec<Value>, toolset: &'static str) -> Mock {
    service.start(move |history| solve(&tasks, toolset, history))
}

#[test]
fn on_every_api_a_solver_scores_100_and_an_idler_0() {
    let dir = scratch();
    let tasks = tasks(&dir, EASY);
    let built_in = [
        (Service::Anthropic, "str-replace"),
        (Service::Responses, "apply-patch"),
    ];
    for service in SERVICES {
        for toolset in TOOLSETS {
            let line = format!("run edit {EASY} --tools {toolset}");
            let run = |mock: &Mock| dir.json(&format!("{line} {}", service.flags(mock)), 0);
            let mock = solver(service, tasks.clone(), toolset);
            let solved = run(&mock);
            assert_eq!(solved["score"], 100.0, "{service:?} {toolset}");
            assert_eq!(solved["mode"], format!("tools-{toolset}"));
            assert_eq!(solved["conversations"]["tool_errors"], json!({}));
            assert_eq!(solved["conversations"]["turns"], 30);
            assert_eq!(solved["usage"]["input"], 30_000);
            assert_eq!(solved["remarks"], Value::Null);
            let first = service.read(&mock.requests()[0].body).unwrap();
            assert_eq!(
                first.has_built_in_tool,
                built_in.contains(&(service, toolset))
            );

            let idle = run(&service.start(|_| say("It is done.")));
            assert_eq!(idle["score"], 0.0);
            assert_eq!(idle["reasons"], json!({ "no-edits": 10 }));
            assert_eq!(idle["conversations"]["tasks_without_calls"], 10);
        }
    }
}

#[test]
fn the_mocks_reject_a_history_that_lost_its_reasoning_or_a_result() {
    let dir = scratch();
    for service in SERVICES {
        let mock = solver(service, tasks(&dir, ONE), "str-replace");
        dir.ok(&format!(
            "run edit {ONE} --tools str-replace {}",
            service.flags(&mock)
        ));
        let mut body = mock.requests()[1].body.clone();
        let reworded = body
            .to_string()
            .replace("c2lnbmVk", "other")
            .replace("Thinking", "Other");
        assert!(
            service
                .read(&serde_json::from_str(&reworded).unwrap())
                .is_err()
        );
        body[service.history_field()].as_array_mut().unwrap().pop();
        assert!(service.read(&body).is_err(), "{service:?}");
    }
}

#[test]
fn the_first_request_has_the_tree_and_the_tools_and_no_code() {
    let dir = scratch();
    for toolset in TOOLSETS {
        let mock = Service::Chat.start(|_| say(""));
        dir.ok(&format!(
            "run edit {ONE} --tools {toolset} {}",
            mock.flags()
        ));
        let body = serde_json::to_string_pretty(&mock.requests()[0].body).unwrap();
        snapshot(&format!("tools/{toolset}.json"), &body);
    }
}

fn blunder_then_solve(task: &Value, history: &History) -> Move {
    let (path, expected) = targets(task).next().unwrap();
    if history.told.is_empty() {
        let mut said = calling([
            ("bash", json!({ "command": "ls" })),
            ("view", json!({ "path": "../tasks.jsonl" })),
            (
                "str_replace",
                json!({ "path": path, "old_str": "no such text", "new_str": "" }),
            ),
        ]);
        said.calls
            .push(("view".to_owned(), "{\"path\": \"a".to_owned()));
        return said;
    }
    assert!(
        history.told[0]
            .iter()
            .all(|result| result.starts_with("Error: "))
    );
    match history.told.len() {
        1 => calling([("create", json!({ "path": path, "file_text": expected }))]),
        _ => say(""),
    }
}

#[test]
fn bad_calls_go_back_as_errors_and_are_counted() {
    let dir = scratch();
    let errors = json!({ "bad-arguments": 1, "unknown-tool": 1, "bad-path": 1, "failed-edit": 1 });
    for service in SERVICES {
        let task = dir.one_task();
        let mock = service.start(move |history| blunder_then_solve(&task, history));
        let run = dir.json(
            &format!(
                "run edit {ONE} --tools str-replace {}",
                service.flags(&mock)
            ),
            0,
        );
        assert_eq!(run["conversations"]["tool_errors"], errors, "{service:?}");
        assert_eq!(run["conversations"]["tool_calls"], 5);
        assert_eq!(run["score"], 100.0);
    }
}

#[test]
fn a_call_that_the_provider_cannot_read_is_the_models_error() {
    let dir = scratch();
    for (service, status, body) in [
        (
            Service::Gemini,
            200,
            json!({ "candidates": [{ "finishReason": "MALFORMED_FUNCTION_CALL" }] }),
        ),
        (
            Service::Chat,
            400,
            json!({ "error": { "code": "tool_use_failed", "message": "Failed" } }),
        ),
        (
            Service::Ollama,
            500,
            json!({ "error": "error parsing tool call: raw='{'" }),
        ),
    ] {
        let mock = Mock::start(move |_, number| match number {
            0 => Reply::Json(status, body.to_string()),
            _ => service.write(1, &say("No.")),
        });
        let run = dir.json(
            &format!(
                "run edit {ONE} --tools str-replace {}",
                service.flags(&mock)
            ),
            0,
        );
        assert_eq!(
            run["conversations"]["tool_errors"],
            json!({ "bad-arguments": 1 })
        );
        assert!(
            mock.requests()[1]
                .body
                .to_string()
                .contains("could not be read")
        );
    }
}

fn view_fragment(mut call: Value, arguments: Value) -> Value {
    call["function"] = json!({ "name": "view", "arguments": arguments });
    json!({ "choices": [{ "delta": { "tool_calls": [call] } }] })
}

#[test]
fn calls_are_told_apart_however_a_server_numbers_them() {
    let dir = scratch();
    let whole = || json!("{\"path\":\".\"}");
    let streams = [
        vec![
            view_fragment(json!({}), whole()),
            view_fragment(json!({}), whole()),
        ],
        vec![
            view_fragment(json!({ "index": 0, "id": "a" }), whole()),
            view_fragment(json!({ "index": 0, "id": "b" }), json!({ "path": "." })),
        ],
        vec![
            view_fragment(json!({ "index": 0, "id": "a" }), "{\"path\"".into()),
            view_fragment(json!({ "index": 0, "id": "a" }), ":\".\"}".into()),
            view_fragment(json!({ "index": 1, "id": "a" }), whole()),
        ],
        [json!(""), whole(), json!(""), whole(), json!("")]
            .map(|arguments| view_fragment(json!({ "index": 0 }), arguments))
            .into(),
    ];
    for mut events in streams {
        events.push(json!({ "choices": [{ "delta": {}, "finish_reason": "stop" }] }));
        let mock = Mock::start(move |_, number| match number {
            0 => Reply::Events(events.clone()),
            _ => chat("", "stop"),
        });
        let run = dir.json(
            &format!("run edit {ONE} --tools str-replace {}", mock.flags()),
            0,
        );
        assert_eq!(run["conversations"]["tool_calls"], 2);
        assert_eq!(run["conversations"]["tool_errors"], json!({}));
        let messages = &mock.requests()[1].body["messages"];
        assert_ne!(messages[3]["tool_call_id"], messages[4]["tool_call_id"]);
    }
}

#[test]
fn a_call_that_is_announced_and_never_arrives_is_a_fault() {
    let call = json!({ "type": "function_call", "call_id": "a", "name": "view" });
    let legacy = json!({ "delta": { "function_call": call }, "finish_reason": "stop" });
    let responses = vec![
        json!({ "type": "response.output_item.added", "item": call }),
        json!({ "type": "response.completed", "response": { "status": "completed", "output": [] } }),
    ];
    for (service, events) in [
        (Service::Chat, vec![json!({ "choices": [legacy] })]),
        (Service::Responses, responses),
    ] {
        let mock = Mock::start(move |_, _| Reply::Events(events.clone()));
        let run = format!(
            "run edit {ONE} --tools str-replace {}",
            service.flags(&mock)
        );
        scratch().fails(&run, 1, "never came whole");
    }
}

#[test]
fn a_lost_call_or_a_fault_in_mid_conversation_is_no_verdict() {
    let dir = scratch();
    let faults: [fn() -> Reply; 2] = [|| chat("", "tool_calls"), || rejection(503, "down")];
    for fault in faults {
        let mock = Mock::start(move |_, number| match number {
            0 => Service::Chat.write(0, &calling([("view", json!({ "path": "." }))])),
            _ => fault(),
        });
        let run = dir.json(
            &format!(
                "run edit {ONE} --tools apply-patch {} --retries 1",
                mock.flags()
            ),
            1,
        );
        assert_eq!((&run["score"], &run["errors"]), (&Value::Null, &json!(1)));
    }
}

#[test]
fn at_the_limit_of_turns_the_files_are_graded_as_they_stand() {
    let dir = scratch();
    let mock = solver(Service::Chat, tasks(&dir, ONE), "apply-patch");
    let line = format!("run edit {ONE} --tools apply-patch {}", mock.flags());
    assert_eq!(
        dir.json(&format!("{line} --turns 1"), 0)["reasons"],
        json!({ "out-of-turns": 1 })
    );
    assert_eq!(mock.count(), 1);
    let two = dir.json(&format!("{line} --turns 2"), 0);
    assert_eq!(two["score"], 100.0);
    assert_eq!(two["mode"], "tools-apply-patch-turns-2");
}

#[test]
fn a_cut_off_turn_is_not_carried_out_and_can_be_asked_again() {
    let dir = scratch();
    let tasks = tasks(&dir, ONE);
    let mock = Mock::start(move |request, number| {
        let history = Service::Chat.read(&request.body).unwrap();
        let said = solve(&tasks, "apply-patch", &history);
        let mut reply = Service::Chat.write(history.told.len(), &said);
        if let (1, Reply::Events(events)) = (number, &mut reply) {
            events.last_mut().unwrap()["choices"][0]["finish_reason"] = "length".into();
        }
        reply
    });
    let flags = format!("{} --input-price 1000 --output-price 0", mock.flags());
    let cut = dir.json(
        &format!("run edit {ONE} --tools apply-patch {flags} --out run"),
        0,
    );
    assert_eq!(cut["reasons"], json!({ "truncated": 1 }));
    let stopped = dir.json("resume run --max-output-tokens 50000 --max-cost 2.5", 1);
    assert_eq!(stopped["answered"], 0);
    let resumed = dir.json("resume run", 0);
    assert_eq!(
        (&resumed["score"], &resumed["cost"]),
        (&json!(100.0), &json!(4.0))
    );
    assert_eq!(mock.count(), 4);
}

#[test]
fn after_kills_no_logged_turn_is_lost_or_asked_for_again() {
    for service in SERVICES {
        let dir = scratch();
        let tasks = tasks(&dir, EASY);
        let (stalled, has_stalled) = std::sync::mpsc::channel();
        let mock = Mock::start(move |request, number| {
            let history = service.read(&request.body).unwrap();
            if [4, 12, 21].contains(&number) {
                stalled.send(()).unwrap();
                return Reply::Pings(String::new());
            }
            service.write(history.told.len(), &solve(&tasks, "str-replace", &history))
        });
        let flags = service.flags(&mock);
        let first =
            format!("run edit {EASY} --tools str-replace {flags} --concurrency 1 --out run");
        for line in [&first, "resume run", "resume run"] {
            let mut child = dir
                .command(line)
                .stderr(std::process::Stdio::null())
                .spawn()
                .unwrap();
            has_stalled.recv().unwrap();
            child.kill().unwrap();
            child.wait().unwrap();
            dir.write(
                "run/log.jsonl",
                dir.read("run/log.jsonl") + "{\"id\":\"torn",
            );
        }
        assert_eq!(dir.json("resume run", 0)["score"], 100.0);
        assert_eq!((dir.log("run").len(), mock.count()), (30, 33));
        let requests = mock.requests();
        assert_eq!(requests[4].body, requests[5].body);
        dir.fails("regrade run", 0, "0 verdicts changed");
    }
}

#[test]
fn a_key_in_a_call_is_not_stored() {
    let dir = scratch();
    let mock = Service::Anthropic.start(|history| match history.told.len() {
        0 => calling([("create", json!({ "path": "k.py", "file_text": KEY }))]),
        _ => say(KEY),
    });
    let flags = Service::Anthropic.flags(&mock);
    dir.ok(&format!(
        "run edit {ONE} --tools str-replace {flags} --out run"
    ));
    assert!(!dir.read("run/log.jsonl").contains(KEY));
    assert_eq!(dir.log("run")[1]["verdict"]["reason"], "wrong-file");
    dir.fails("regrade run", 0, "0 verdicts changed");
}

#[test]
fn controls_and_reach_work_through_tools() {
    let dir = scratch();
    for toolset in TOOLSETS {
        let score =
            |line: &str| dir.json(&format!("run {line} --tools {toolset}"), 0)["score"].clone();
        assert_eq!(
            score(&format!("edit {EASY} --model control/reference")),
            100.0
        );
        assert_eq!(score(&format!("edit {EASY} --model control/empty")), 0.0);
        assert_eq!(
            score("reach --seed 1 --steps 32 --model control/reference"),
            100.0
        );
        assert_eq!(
            score("reach --seed 1 --steps 32 --model control/slip-1"),
            0.0
        );
    }
    let estimate = dir.json(
        &format!("run edit {ONE} --model openai/m --tools apply-patch --dry-run"),
        0,
    );
    assert_eq!(estimate["requests"], 3);
}

#[test]
fn what_does_not_suit_tools_is_refused() {
    let dir = scratch();
    let reach = "run reach --model control/reference --tools str-replace";
    dir.fails(&format!("{reach} --quick"), 0, "noisy-history is left out");
    dir.fails(
        &format!("{reach} --family noisy-history"),
        2,
        "would show the text",
    );
    dir.write("reach.jsonl", dir.ok("generate --reach --steps 2 --seed 1"));
    dir.fails(
        &format!("{reach} --tasks reach.jsonl"),
        1,
        "would show the text",
    );
    dir.fails(
        "run edit --model cmd/x --command cat --tools str-replace",
        2,
        "cannot be offered tools",
    );
    dir.fails(
        "run edit --model openai/m --tools str-replace --format udiff",
        2,
        "--format does not apply",
    );
}
