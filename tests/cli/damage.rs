//! However a right reply is damaged on its way, it passes or is a fault.

use repobench_common::Dice;
use serde_json::{Value, json};

use crate::mock::{Mock, Reply};
use crate::{ONE, fixture_list, scratch};

/// All are in flight at once, so no fault stops the others from being sent.
const REQUESTS: usize = 120;
const FINISH_WORDS: [&str; 4] = ["\"stop\"", "\"STOP\"", "\"end_turn\"", "\"completed\""];
const STRANGE_FINISHES: [&str; 6] = [
    "7",
    "\"timeout\"",
    "\"aborted\"",
    "\"OTHER\"",
    "\"unknown\"",
    "\"pause_turn\"",
];
const STATUSES: [u16; 14] = [
    200, 204, 302, 400, 401, 403, 404, 408, 413, 422, 429, 451, 500, 529,
];
const COMPLAINTS: [&str; 7] = [
    "",
    "upstream reset",
    "moderation service unavailable",
    "not enough memory for context length 131072",
    "cannot set the context length",
    "the content_filter service timed out",
    "max_tokens is too large",
];

/// The events of a response as text, each with its framing.
#[derive(Clone)]
struct Stream {
    events: Vec<String>,
    is_lines: bool,
}

impl Stream {
    /// The fixture's response, saying `reply`.
    fn of(fixture: &Value, reply: &str) -> Self {
        let flags = fixture["flags"].as_str().unwrap();
        let (head, tail) = reply.split_at(reply.len() / 2);
        let mut stream = Self {
            events: Vec::new(),
            is_lines: flags.contains("ollama"),
        };
        for event in fixture["events"].as_array().unwrap() {
            let event = event
                .to_string()
                .replace("\"  Hello\"", &json!(reply).to_string())
                .replace("\"  Hel\"", &json!(head).to_string())
                .replace("\"lo\"", &json!(tail).to_string());
            stream.events.push(stream.framed(&event));
        }
        if fixture["sdk"] == "openai-chat" {
            stream.events.push(stream.framed("[DONE]"));
        }
        stream
    }

    fn framed(&self, event: &str) -> String {
        if self.is_lines {
            format!("{event}\n")
        } else {
            format!("data: {event}\n\n")
        }
    }

    fn damaged(mut self, dice: &mut Dice) -> Reply {
        let place = dice.below(self.events.len() + 1);
        match dice.below(6) {
            0 => return Reply::Json(dice.pick(&STATUSES), error(dice)),
            1 => self.events.insert(place, self.framed(&unknown_event(dice))),
            2 => self.events.insert(place, self.framed_error(dice)),
            3 => self.events = vec![self.events[..place].concat(), self.framed_error(dice)],
            4 => self.end_early(dice),
            _ => {
                let bytes = self.events.concat().into_bytes();
                return Reply::Raw(bytes[..dice.below(bytes.len())].to_vec());
            }
        }
        Reply::Raw(self.events.concat().into())
    }

    /// Loses the reply's edit, and ends for a reason that says nothing good.
    fn end_early(&mut self, dice: &mut Dice) {
        let finish = dice.pick(&STRANGE_FINISHES);
        for event in &mut self.events {
            *event = event.replace("<search>", "");
            for word in FINISH_WORDS {
                *event = event.replace(word, finish);
            }
        }
    }

    fn framed_error(&self, dice: &mut Dice) -> String {
        let error = error(dice);
        match dice.below(4) {
            0 => format!("event: error\ndata: {error}\n\n"),
            1 => format!("error: {error}\n\n"),
            2 => format!("{error}\n"),
            _ => self.framed(&error),
        }
    }
}

fn error(dice: &mut Dice) -> String {
    let message = dice.pick(&COMPLAINTS);
    let code = dice.pick(&STATUSES);
    match dice.below(5) {
        0 => json!({ "error": message }).to_string(),
        1 => json!({ "error": { "message": message, "code": code } }).to_string(),
        2 => json!({ "type": "error", "error": { "type": "api_error", "message": message } })
            .to_string(),
        3 => json!({ "message": message, "code": code }).to_string(),
        _ => format!("<html>{message}</html>"),
    }
}

fn unknown_event(dice: &mut Dice) -> String {
    let events = [
        json!({ "type": "news", "delta": { "text": "<file", "stop_reason": "end_turn" } }),
        json!({ "type": "response.news", "delta": "<file" }),
        json!({ "choices": [] }),
        json!([1]),
        json!(null),
    ];
    dice.pick(&events).to_string()
}

#[test]
fn no_damage_makes_a_failing_verdict() {
    let dir = scratch();
    let solution = dir.one_solution();
    for (api, fixture) in fixture_list("provider-streams.json").iter().enumerate() {
        let stream = Stream::of(fixture, &solution);
        let mock = Mock::start(move |_, number| {
            stream
                .clone()
                .damaged(&mut Dice::keyed(&format!("damage {api} {number}")))
        });
        let flags = fixture["flags"].as_str().unwrap();
        let run = format!(
            "run edit {ONE} {flags} --base-url {} --retries 0 --repeats {REQUESTS} \
             --concurrency {REQUESTS} --out {api}",
            mock.url
        );
        dir.output(&run, 1);

        let log = dir.log(&api.to_string());
        for entry in &log {
            assert_ne!(entry["verdict"]["passed"], false, "{flags}: {entry}");
        }
        assert!(
            log.iter().any(|entry| entry["verdict"]["passed"] == true),
            "{flags}"
        );
        assert!(
            log.iter().any(|entry| entry["error"].is_string()),
            "{flags}"
        );
    }
}
