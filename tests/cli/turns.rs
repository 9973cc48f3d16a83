//! `--turns`: a reply that cannot be applied goes back.

use serde_json::{Value, json};

use crate::mock::{Mock, chat};
use crate::services::{SERVICES, Service, say};
use crate::{ONE, lines, scratch};

fn misquoted(solution: &str) -> String {
    solution.replacen("<search>\n===\n", "<search>\n===\nno such line\n", 1)
}

#[test]
fn on_every_api_a_refusal_goes_back_and_both_scores_are_given() {
    let dir = scratch();
    for service in SERVICES {
        let solution = dir.one_solution();
        let mock = service.start(move |history| match &history.told[..] {
            [] => say(""),
            [_] => say(&misquoted(&solution)),
            [_, refusal] if refusal[0].contains("not in the file") => say(&solution),
            _ => say("What?"),
        });
        let run = |turns| {
            dir.json(
                &format!("run edit {ONE} --turns {turns} {}", service.flags(&mock)),
                0,
            )
        };
        assert_eq!(run(2)["reasons"], json!({ "not-found": 1 }), "{service:?}");
        let three = run(3);
        assert_eq!(
            (&three["first_turn_score"], &three["score"]),
            (&json!(0.0), &json!(100.0))
        );
        assert_eq!(three["mode"], "turns-3");
        assert_eq!(mock.count(), 5);
    }
}

#[test]
fn a_reply_that_applies_or_is_cut_off_is_the_last() {
    let dir = scratch();
    let wrong = dir
        .one_solution()
        .replacen("<content>\n===\n", "<content>\n===\nextra()\n", 1);
    for (reply, finish) in [(wrong, "stop"), ("<file".to_owned(), "length")] {
        let mock = Mock::start(move |_, _| chat(&reply, finish));
        let run = dir.json(&format!("run edit {ONE} --turns 5 {}", mock.flags()), 0);
        assert_eq!((&run["score"], mock.count()), (&json!(0.0), 1));
    }
}

#[test]
fn a_command_sees_its_reply_and_the_refusal() {
    let dir = scratch();
    dir.write("solution", dir.one_solution());
    let script = "if grep -q 'Your reply cannot be applied'; then cat solution; else echo Hm.; fi";
    let mut command = dir.command(&format!("run edit {ONE} --turns 2 --model cmd/x --command"));
    let (stdout, _) = crate::texts(command.arg(script).output().unwrap(), 0);
    assert!(stdout.contains("cmd/x in up to 2 turns"), "{stdout}");
    assert!(
        stdout.contains("Score 100.0 of 100 at the last turn"),
        "{stdout}"
    );
}

#[test]
fn regrading_replays_and_may_end_a_conversation_sooner_or_open_it_again() {
    let dir = scratch();
    let solution = dir.one_solution();
    let right = solution.clone();
    let mock = Service::Chat.start(move |history| {
        say(if history.told.is_empty() {
            "Hm."
        } else {
            &right
        })
    });
    for (out, turn, reply) in [("sooner", 0, solution.as_str()), ("open", 1, "Hm.")] {
        dir.ok(&format!(
            "run edit {ONE} --turns 3 {} --out {out}",
            mock.flags()
        ));
        let mut log = dir.log(out);
        log[turn]["reply"] = reply.into();
        dir.write(&format!("{out}/log.jsonl"), lines(&log));
    }
    assert_eq!(dir.json("regrade sooner", 0)["first_turn_score"], 100.0);
    assert_eq!(dir.json("regrade open", 1)["score"], Value::Null);
    assert_eq!(dir.json("resume open", 0)["conversations"]["turns"], 3);
    assert_eq!(mock.count(), 5);

    dir.write("open/log.jsonl", lines(&dir.log("open")[1..]));
    dir.fails("report open", 1, "but not the turn before it");
}
