use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use crate::mock::{Mock, Reply, chat, delta, rejection};
use crate::{KEY, ONE, fixture_list, lines, scratch};

/// `provider-streams.json` holds a response of each API. CI checks it against the official SDKs' types.
#[test]
fn every_api_yields_the_reply_its_reasoning_and_its_usage_and_a_short_stream_is_a_fault() {
    for stream in fixture_list("provider-streams.json") {
        let (dir, events) = (scratch(), stream["events"].as_array().unwrap().clone());
        let is_lines = stream["flags"].as_str().unwrap().contains("ollama");
        let mock = Mock::start(move |_, number| {
            let events = &events[..if number == 0 { 1 } else { events.len() }];
            if is_lines {
                Reply::Json(200, lines(events))
            } else {
                Reply::Events(events.to_vec())
            }
        });
        dir.ok(&format!(
            "run edit {ONE} {} --base-url {} --effort low --out run",
            stream["flags"].as_str().unwrap(),
            mock.url
        ));
        let entry = dir.log("run").pop().unwrap();
        let requests = mock.requests();
        assert_eq!(
            (&entry["reply"], &entry["reasoning"], &entry["usage"]),
            (&json!("  Hello"), &stream["reasoning"], &stream["usage"]),
            "{}",
            stream["flags"]
        );
        assert_eq!(requests.len(), 2);
        for part in stream["head"].as_array().unwrap() {
            assert!(
                requests[1]
                    .head
                    .contains(&part.as_str().unwrap().replace("KEY", KEY)),
                "{part} in {}",
                requests[1].head
            );
        }
        for (pointer, value) in stream["body"].as_object().unwrap() {
            assert_eq!(
                requests[1].body.pointer(pointer),
                Some(value),
                "{pointer} of {}",
                stream["flags"]
            );
        }
        assert!(!requests[1].body.to_string().contains("\"temperature\":"));
    }
}

#[test]
fn a_wrong_key_stops_the_run_and_is_never_written_down() {
    let dir = scratch();
    let mock = Mock::start(|_, number| match number {
        0 => chat(&format!("your key is {KEY}"), "stop"),
        _ => rejection(401, &format!("bad key {KEY}")),
    });
    let (stdout, stderr) = dir.output(
        &format!(
            "run edit --seed 1 --difficulty easy {} --concurrency 1 --out run",
            mock.flags()
        ),
        1,
    );
    assert_eq!(mock.count(), 2);
    assert!(
        stdout.contains("Incomplete, so no score") && stderr.contains("refused the key"),
        "{stdout}{stderr}"
    );
    assert!(
        ![
            stdout,
            stderr,
            dir.read("run/log.jsonl"),
            dir.read("run/manifest.json")
        ]
        .concat()
        .contains(KEY)
    );
    dir.fails(
        &format!(
            "run edit {ONE} {} --extra-body {{\"user\":\"{KEY}\"}}",
            mock.flags()
        ),
        1,
        "holds a key",
    );
}

#[test]
fn an_unreachable_server_is_named() {
    let address = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    scratch().fails(
        &format!("run edit {ONE} --model openai-compatible/m --base-url http://{address}"),
        1,
        "cannot reach",
    );
}

#[test]
fn our_limits_are_counted_apart_and_can_be_lifted() {
    let dir = scratch();
    let mock = Mock::start(
        |request, number| match (request.body["max_tokens"].as_u64(), number) {
            (Some(50), 0) => Reply::Json(
                400,
                r#"{"error":{"type":"exceed_context_size_error"}}"#.into(),
            ),
            (Some(50), 1..=3) => chat("<think>so", "length"),
            _ => chat("No.", "stop"),
        },
    );
    let (table, _) = dir.output(
        &format!(
            "run edit --seed 1 --difficulty easy {} --max-output-tokens 50 --out run",
            mock.flags()
        ),
        0,
    );
    assert!(
        table.contains("Cut off: 3 of 10")
            && table.contains("--max-output-tokens 50")
            && table.contains("Context overflow: 1 of 10"),
        "{table}"
    );
    assert_eq!(
        dir.json("resume run --max-output-tokens 900", 0)["reasons"],
        json!({ "no-edits": 10 })
    );
    assert_eq!(mock.count(), 14);
}

#[test]
fn a_default_limit_that_the_model_rejects_is_dropped() {
    let too_large = r#"{"error":{"message":"maximum context length is 8192 (3000 in the messages, 32000 in the completion)"}}"#;
    let mock = Mock::start(|request, _| {
        if request.body["max_tokens"].is_null() {
            chat("No.", "stop")
        } else {
            Reply::Json(400, too_large.into())
        }
    });
    assert_eq!(
        scratch().json(&format!("run edit {ONE} {}", mock.flags()), 0)["reasons"],
        json!({ "no-edits": 1 })
    );
}

#[test]
fn cost_comes_from_the_configuration_and_stops_the_run() {
    let (dir, mock) = (scratch(), Mock::start(|_, _| chat("No.", "stop")));
    let settings = format!(
        "model = 'openai/m'\nbase_url = '{}'\ninput_price = 100\noutput_price = 1000\nconcurrency = 1\neffort = 2000\n",
        mock.url
    );
    dir.write(
        "repobench.toml",
        format!("\u{feff}[models.mine]\r\n{settings}"),
    );
    let estimate = dir.json(
        "run edit --seed 1 --difficulty easy --model mine --dry-run",
        0,
    );
    assert!(
        mock.count() == 0 && estimate["requests"] == 10 && estimate["cost"].as_f64().unwrap() > 1.0
    );
    assert_eq!(
        dir.json(
            "run edit --seed 1 --difficulty easy --model mine --max-cost 1 --out run",
            1
        )["answered"],
        3
    );
    assert!((dir.json("resume run", 0)["cost"].as_f64().unwrap() - 4.0).abs() < 1e-9);
    assert!(
        dir.json(
            &format!("run edit {ONE} {} --out unpriced", mock.flags()),
            0
        )["cost"]
            .is_null()
    );
    let priced = dir.json("resume unpriced --input-price 100 --output-price 1000", 0);
    assert!((priced["cost"].as_f64().unwrap() - 0.4).abs() < 1e-9);
    dir.fails(
        "run edit --seed 1 --difficulty easy --model mine --max-cost 1",
        1,
        "--max-cost again",
    );
}

#[test]
fn a_prompt_that_the_server_cut_is_warned_of() {
    let mock = Mock::start(|_, _| chat("No.", "stop"));
    assert_eq!(
        scratch().json(
            &format!("run edit --seed 1 --family swap-args {}", mock.flags()),
            0
        )["suspected_cut_prompts"],
        2
    );
}

#[test]
fn two_hundred_and_fifty_six_requests_are_in_flight_at_once() {
    let arrived = Arc::new((Mutex::new(0), Condvar::new()));
    let mock = Mock::start(move |_, _| {
        let (count, changed) = &*arrived;
        *count.lock().unwrap() += 1;
        changed.notify_all();
        let gave_up = changed
            .wait_timeout_while(count.lock().unwrap(), Duration::from_secs(60), |count| {
                *count < 256
            })
            .unwrap()
            .1
            .timed_out();
        if gave_up {
            Reply::Events(vec![delta("")])
        } else {
            chat("No.", "stop")
        }
    });
    assert_eq!(
        scratch().json(
            &format!(
                "run edit {ONE} {} --repeats 256 --concurrency 256 --retries 0",
                mock.flags()
            ),
            0
        )["answered"],
        256
    );
    assert_eq!(mock.count(), 256);
}

#[cfg(unix)]
#[test]
fn a_command_is_a_model_and_its_failure_is_a_fault() {
    let dir = scratch();
    dir.ok(&format!(
        "run edit {ONE} --model cmd/echo --command cat --out run"
    ));
    assert!(
        dir.log("run")[0]["reply"]
            .as_str()
            .unwrap()
            .ends_with("Change nothing else.")
    );
    let failed = dir.json(
        &format!("run edit {ONE} --model cmd/broken --command false"),
        1,
    );
    assert_eq!(
        (&failed["errors"], &failed["score"]),
        (&json!(1), &Value::Null)
    );
}
