//! Infill and prompts without their last newline, as each server is sent them.

use serde_json::{Value, json};

use crate::completion::{write_repository, write_tokenizer};
use crate::mock::{Mock, Reply};
use crate::{Scratch, fixture, records, scratch};

const RUN: &str = "run complete --data row.jsonl --tokenizer tokenizer.json";
const LINE: &str = "print(again)";

/// With a row whose hidden line is `LINE`.
fn with_row() -> Scratch {
    let dir = scratch();
    write_repository(&dir);
    write_tokenizer(&dir);
    dir.write(
        "repo/main.py",
        dir.read("repo/main.py") + "done = helper_0(3)\n",
    );
    let rows = records(&dir.ok("mine repo"));
    let row = rows.iter().find(|row| row["next_line"] == LINE).unwrap();
    assert_eq!(row["suffix"], "done = helper_0(3)\n");
    dir.write("row.jsonl", row.to_string());
    dir
}

fn text_event(text: &str) -> Value {
    json!({ "choices": [{ "text": text, "finish_reason": "stop" }] })
}

#[test]
fn each_provider_gets_the_suffix_at_its_own_address() {
    let dir = with_row();
    let delta = json!({ "choices": [{ "delta": { "content": LINE }, "finish_reason": "stop" }] });
    let cases = [
        ("openai", "/v1/completions", "suffix", text_event(LINE)),
        ("deepseek", "/beta/completions", "suffix", text_event(LINE)),
        ("mistral", "/v1/fim/completions", "suffix", delta),
        (
            "ollama",
            "/api/generate",
            "suffix",
            json!({ "response": LINE, "done": true, "done_reason": "stop" }),
        ),
        (
            "llamacpp",
            "/infill",
            "input_suffix",
            json!({ "content": LINE, "stop": true, "stop_type": "eos" }),
        ),
    ];
    for (provider, path, field, event) in cases {
        let mock = Mock::start(move |_, _| Reply::Events(vec![event.clone()]));
        let flags = format!(
            "--infill api --model {provider}/m --base-url {} --api-key-env OPENAI_API_KEY",
            mock.url
        );
        let run = dir.json(&format!("{RUN} {flags} --out {provider}"), 0);
        assert_eq!(run["em"], 100.0, "{provider}");
        assert!(run["name"].as_str().unwrap().contains("infill api"));
        let request = mock.requests().pop().unwrap();
        assert!(
            request.head.starts_with(&format!("post {path} ")),
            "{}",
            request.head
        );
        assert_eq!(request.body[field], "\ndone = helper_0(3)\n");
        assert!(request.body["raw"] != true && request.body.to_string().contains("def helper_7"));
        dir.fails(&format!("regrade {provider}"), 0, "0 verdicts changed");
    }
}

#[test]
fn a_template_and_a_prompt_without_its_newline_go_as_raw_text() {
    let dir = with_row();
    for (flags, ending, reply) in [
        (
            "--infill StarCoder2",
            "<fim_middle>",
            format!("{LINE}<file_sep>more"),
        ),
        (
            "--no-final-newline",
            "again = helper_11(2)",
            format!(" + 1\n{LINE}\n"),
        ),
    ] {
        let mock = Mock::start(move |_, _| Reply::Events(vec![text_event(&reply)]));
        assert_eq!(
            dir.json(&format!("{RUN} {flags} {}", mock.flags()), 0)["em"],
            100.0
        );
        let body = &mock.requests()[0].body;
        assert!(
            body["prompt"].as_str().unwrap().ends_with(ending) && body["suffix"].is_null(),
            "{body}"
        );
        assert_eq!(
            dir.json(&format!("{RUN} {flags} --model control/reference"), 0)["em"],
            100.0
        );
    }
}

#[test]
fn what_cannot_be_sent_is_refused() {
    let dir = with_row();
    dir.fails(
        &format!("{RUN} --infill qwen --model anthropic/m"),
        2,
        "chat API",
    );
    dir.fails(
        &format!("{RUN} --no-final-newline --model openai/m --api chat"),
        2,
        "chat API",
    );
    dir.fails(
        &format!("{RUN} --infill api --model cmd/m --command cat"),
        2,
        "no infill API",
    );
    let mut row = records(&dir.read("row.jsonl")).remove(0);
    row.as_object_mut().unwrap().remove("suffix");
    dir.write("row.jsonl", row.to_string());
    dir.fails(
        &format!("{RUN} --infill api --model control/reference"),
        1,
        "python/in_file/0 has no `suffix`",
    );
}

#[test]
fn stored_rows_with_a_suffix_and_a_stored_infill_run_still_open() {
    let dir = scratch();
    write_tokenizer(&dir);
    let rows = fixture("v3/rows.parquet").display().to_string();
    let flags = "--tokenizer tokenizer.json --infill qwen --model control/reference";
    assert_eq!(
        dir.json(&format!("run complete --data {rows} {flags}"), 0)["em"],
        100.0
    );
    let run = fixture("v3/infill-run").display().to_string();
    assert_eq!(
        dir.json(&format!("report {run} --html page.html"), 0)["em"],
        100.0
    );
}
