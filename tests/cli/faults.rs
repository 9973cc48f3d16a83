//! Only what the model did is scored.

use serde_json::{Value, json};

use crate::mock::{Mock, Reply, chat, delta, event_stream, rejection};
use crate::{KEY, ONE, fixture_list, lines, records, scratch, texts};

const DONE: &str = "data: [DONE]\n\n";

fn reply_of(case: &Value) -> Reply {
    if let Some(status) = case["status"].as_u64() {
        return Reply::Json(status as u16, case["body"].to_string());
    }
    let times = case["times"].as_u64().unwrap_or(1) as usize;
    let events = vec![case["events"].as_array().unwrap().clone(); times].concat();
    if case["flags"].as_str().unwrap().contains("ollama") {
        return Reply::Json(200, lines(&events));
    }
    let tail = case["tail"].as_str().unwrap_or_default();
    Reply::Raw((event_stream(&events) + tail).into())
}

/// A sentence need only hold the expected words.
fn is_as_expected(pointer: &str, actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::String(actual), Value::String(part)) if pointer != "/reply" => {
            actual.contains(part)
        }
        (Value::Number(actual), Value::Number(expected)) => {
            (actual.as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 1e-9
        }
        _ => actual == expected,
    }
}

/// CI checks the cases that name an `sdk` against its types.
#[test]
fn each_known_response_is_a_fault_or_a_verdict_at_its_cost() {
    for case in fixture_list("provider-cases.json") {
        let dir = scratch();
        let script = case.clone();
        let mock = Mock::start(move |_, _| reply_of(&script));
        let flags = case["flags"].as_str().unwrap();
        let run = format!(
            "run edit {ONE} {flags} --base-url {} --retries 0 --out run",
            mock.url
        );
        let output = dir.command(&run).output().unwrap();

        let entry = &dir.log("run")[0];
        let is_fault = case["expect"]["/error"].is_string();
        assert_eq!(
            output.status.success(),
            !is_fault,
            "{}: {entry}",
            case["name"]
        );
        for (pointer, expected) in case["expect"].as_object().unwrap() {
            let actual = entry.pointer(pointer).unwrap_or(&Value::Null);
            assert!(
                is_as_expected(pointer, actual, expected),
                "{}: {entry}",
                case["name"]
            );
        }
    }
}

fn without_finish(text: &str) -> Reply {
    Reply::Raw((event_stream(&[delta(text)]) + DONE).into())
}

#[test]
fn a_server_that_never_names_a_finish_works_with_a_warning() {
    let dir = scratch();
    let solution = dir.one_solution();
    let mock = Mock::start(move |_, _| without_finish(&solution));
    let flags = format!("{} --repeats 4 --concurrency 1 --retries 0", mock.flags());
    let table = dir.ok(&format!("run edit {ONE} {flags} --out run"));
    assert!(
        table.contains("Warning: 4 of 4 replies came with no finish"),
        "{table}"
    );
    assert_eq!(dir.json("report run", 0)["score"], 100.0);
    // Even a right reply is asked for again, until the third proves the server.
    assert_eq!(mock.count(), 6);
}

#[test]
fn a_server_that_has_named_a_finish_must_always_do_so() {
    let dir = scratch();
    let mock = Mock::start(|_, number| match number {
        0 => chat("No.", "stop"),
        _ => without_finish("Half"),
    });
    let flags = format!("{} --repeats 2 --concurrency 1 --retries 4", mock.flags());
    assert_eq!(
        dir.json(&format!("run edit {ONE} {flags} --out run"), 1)["errors"],
        1
    );
    assert_eq!(dir.json("resume run", 1)["errors"], 1);
}

#[test]
fn replies_without_a_finish_are_taken_back_once_the_server_names_one() {
    let dir = scratch();
    let solution = dir.one_solution();
    let mock = Mock::start(move |_, number| match number {
        0..4 => without_finish("Half"),
        _ => chat(&solution, "stop"),
    });
    let flags = format!("{} --repeats 3 --concurrency 1", mock.flags());
    let run = dir.json(&format!("run edit {ONE} {flags} --out run"), 1);
    assert_eq!(run["errors"], 2);
    assert_eq!(dir.json("resume run", 0)["score"], 100.0);
}

#[test]
fn a_server_that_counts_only_up_to_its_window_still_shows_an_overflow() {
    let dir = scratch();
    let mock = Mock::start(|request, _| {
        let limit = request.body["max_tokens"].as_u64().unwrap();
        let message = format!(
            "maximum context length is 65536 tokens. However, you requested {limit} output \
             tokens and your prompt contains at least {} input tokens",
            65_537 - limit
        );
        rejection(400, &message)
    });
    let flags = format!("{} --api completions", mock.flags());
    dir.ok(&format!("run edit {ONE} {flags} --out run"));
    assert_eq!(dir.log("run")[0]["verdict"]["reason"], "context-overflow");
}

#[test]
fn pings_hold_neither_a_whole_reply_nor_an_empty_one_for_ever() {
    let dir = scratch();
    let finished =
        json!({ "choices": [{ "delta": { "content": "No." }, "finish_reason": "stop" }] });
    let mock = Mock::start(move |_, number| match number {
        0 => Reply::Pings(event_stream(std::slice::from_ref(&finished)) + DONE),
        _ => Reply::Pings(String::new()),
    });
    let run = format!("run edit {ONE} {} --retries 0", mock.flags());
    assert_eq!(dir.json(&run, 0)["answered"], 1);
    dir.json(&format!("{run} --timeout 0.2 --out run"), 1);
    assert!(
        dir.log("run")[0]["error"]
            .as_str()
            .unwrap()
            .contains("stalled")
    );
}

#[test]
fn gemini_is_continued_with_a_token_from_an_earlier_event() {
    let dir = scratch();
    let event = |text: &str, field: &str, value: &str| {
        let candidate = json!({ "content": { "parts": [{ "text": text }] }, field: value });
        json!({ "candidates": [candidate], "usageMetadata": { "promptTokenCount": 3_000 } })
    };
    let mock = Mock::start(move |request, _| {
        Reply::Events(match request.body["continuationToken"].as_str() {
            Some("more") => vec![event("c", "finishReason", "STOP")],
            _ => vec![
                event("a", "continuationToken", "more"),
                event("b", "finishReason", "CONTINUATION"),
            ],
        })
    });
    dir.ok(&format!(
        "run edit {ONE} --model google/m --base-url {} --out run",
        mock.url
    ));
    let entry = &dir.log("run")[0];
    assert_eq!(entry["reply"], "abc");
    assert_eq!(entry["usage"]["input"], 6_000);
}

#[test]
fn a_batch_is_read_by_the_same_rule() {
    let dir = scratch();
    let task = dir.one_task();
    dir.write("tasks.jsonl", lines([&task]));
    let response =
        |status: u16, body: Value| json!({ "response": { "status_code": status, "body": body } });
    let rejected = |message: &str| response(400, json!({ "error": { "message": message } }));
    let ended = |reason: Value| {
        let choice = json!({ "message": { "content": "Half" }, "finish_reason": reason });
        response(200, json!({ "choices": [choice] }))
    };
    let errored = |kind: &str| {
        let error = json!({ "type": kind, "message": "prompt is too long" });
        json!({ "result": { "type": "errored", "error": { "type": "error", "error": error } } })
    };
    let cases = [
        (
            rejected("maximum context length is 9. However, you requested 8 output tokens"),
            "Lower --max-output-tokens",
        ),
        (
            rejected("not enough memory for context length 9"),
            "not graded",
        ),
        (
            rejected("exceeded model token limit: 8192 (requested: 35000)"),
            "Lower --max-output-tokens",
        ),
        (rejected("maximum prompt length is 9"), "context-overflow"),
        (ended("timeout".into()), "not graded"),
        (ended(Value::Null), "no finish reason"),
        (ended("model_length".into()), "truncated"),
        (errored("invalid_request_error"), "context-overflow"),
        (errored("api_error"), "not graded"),
    ];
    for (mut line, expected) in cases {
        line["custom_id"] = task["id"].clone();
        dir.write("results.jsonl", lines([&line]));
        let output = dir
            .command("grade tasks.jsonl results.jsonl")
            .output()
            .unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(said.contains(expected), "{line}: {said}");
    }
}

#[test]
fn half_a_surrogate_pair_in_a_file_of_replies_is_no_error() {
    let dir = scratch();
    let task = dir.one_task();
    let reply = format!("HALF\n{}", task["solution"].as_str().unwrap());
    dir.write("tasks.jsonl", lines([&task]));
    let line = lines([&json!({ "id": task["id"], "reply": reply })]);
    dir.write("replies.jsonl", line.replace("HALF", r"\ud83d"));
    assert_eq!(
        records(&dir.ok("grade tasks.jsonl replies.jsonl"))[0]["passed"],
        true
    );
}

#[test]
fn a_variable_that_is_named_like_a_key_changes_no_score() {
    let dir = scratch();
    let task = dir.one_task();
    let solution = task["solution"].as_str().unwrap();
    let path = task["expected"].as_object().unwrap().keys().next().unwrap();
    let reply = format!("Your key is {KEY}.\n{solution}");
    let mock = Mock::start(move |_, _| chat(&reply, "stop"));
    let mut run = dir.command(&format!("run edit {ONE} {} --out run", mock.flags()));
    run.env("PARTITION_KEY", path)
        .env("EDGE_TOKEN", format!(".\n{}", &solution[..30]))
        .env("MODEL_KEY", "openai-compatible/m");
    texts(run.output().unwrap(), 0);

    assert!(!dir.read("run/log.jsonl").contains(KEY));
    assert_eq!(dir.json("report run", 0)["score"], 100.0);
    assert_eq!(dir.json("regrade run", 0)["score"], 100.0);
}

#[cfg(unix)]
#[test]
fn a_command_that_floods_is_cut_off() {
    let dir = scratch();
    dir.write(
        "flood.sh",
        "yes 'a long line of noise' >&2 &\nyes 'a long line of noise'",
    );
    let mut run = dir.command(&format!("run edit {ONE} --model cmd/x --out run"));
    texts(run.arg("--command=sh flood.sh").output().unwrap(), 0);
    assert!(dir.path("run/log.jsonl").metadata().unwrap().len() < 20 << 20);
    assert_eq!(dir.json("report run", 0)["truncated"], 1);
}

#[cfg(unix)]
#[test]
fn shards_of_different_commands_are_not_merged() {
    let dir = scratch();
    for (shard, command) in ["true", "pwd"].iter().enumerate() {
        dir.ok(&format!(
            "run edit --seed 1 --difficulty easy --model cmd/x --command {command} \
             --shard {shard}/2 --out {shard}"
        ));
    }
    dir.fails("merge 0 1 --out whole", 1, "differ in their --command");
}

#[test]
fn a_comparison_names_the_settings_that_differ() {
    let dir = scratch();
    let mock = Mock::start(|_, _| chat("No.", "stop"));
    let run = format!("run edit {ONE} {}", mock.flags());
    dir.ok(&format!("{run} --top-p 0.5 --out a"));
    dir.ok(&format!(
        "{run} --top-p 0.5 --effort low --max-output-tokens 500 --out b"
    ));
    let notes = dir.ok("compare a b");
    assert!(
        notes.contains("output limit: 32000 in A, 500 in B"),
        "{notes}"
    );
    assert!(notes.contains("effort: not set in A, low in B"), "{notes}");
    assert!(!notes.contains("top-p"), "{notes}");

    dir.ok(&format!(
        r#"{run} --extra-body {{"max_tokens":600}} --out c"#
    ));
    let notes = dir.ok("compare a c");
    assert!(notes.contains("32000 in A, 600 in B"), "{notes}");
    assert!(notes.contains("extra body: not set in A"), "{notes}");
}
