//! `agent/` models, played by shell scripts.

use std::process::Output;

use serde_json::{Value, json};

use crate::{KEY, ONE, Scratch, scratch, texts};

/// A scratch folder with the right files in `right/`, and the path of one that must change.
struct Bench {
    dir: Scratch,
    target: String,
}

fn bench() -> Bench {
    let dir = scratch();
    let task = dir.one_task();
    let expected = task["expected"].as_object().unwrap();
    for (path, text) in expected {
        dir.write(&format!("right/{path}"), text.as_str().unwrap());
    }
    let target = expected.keys().next().unwrap().clone();
    Bench { dir, target }
}

impl Bench {
    /// In the script, SOLVE makes the right edits, TARGET is a file to change, and HERE is the
    /// scratch folder.
    fn start(&self, script: &str, flags: &str) -> Output {
        let script = script
            .replace("SOLVE", "cp -R HERE/right/. .")
            .replace("TARGET", &self.target)
            .replace("HERE", self.dir.path("").to_str().unwrap());
        let mut command = self
            .dir
            .command(&format!("run edit {ONE} --model agent/a --json {flags}"));
        command.arg("--command").arg(script).output().unwrap()
    }

    fn run(&self, script: &str, flags: &str, status: i32) -> Value {
        serde_json::from_str(&texts(self.start(script, flags), status).0).unwrap()
    }

    fn reason(&self, script: &str) -> String {
        let run = self.run(script, "", 0);
        let reasons = run["reasons"].as_object().unwrap();
        reasons
            .keys()
            .next()
            .map_or("passed", String::as_str)
            .to_owned()
    }

    fn fault(&self, script: &str, flags: &str) -> String {
        let (stdout, stderr) = texts(self.start(script, flags), 1);
        assert_eq!(
            serde_json::from_str::<Value>(&stdout).unwrap()["score"],
            Value::Null
        );
        stderr
    }
}

#[test]
fn the_folder_is_graded_and_leftovers_are_not() {
    let bench = bench();
    let leftovers = "git init -q; touch .aider.chat.history.md Cargo.lock notes.md TARGET.orig; \
        mkdir -p target/debug __pycache__ node_modules .venv; touch target/debug/a.rs .venv/a.py; \
        ln -s HERE node_modules/link";
    for (script, reason) in [
        ("SOLVE", "passed"),
        (&format!("SOLVE; {leftovers}"), "passed"),
        ("SOLVE; perl -pi -e 's/\\n/\\r\\n/' TARGET", "passed"),
        ("echo done", "no-edits"),
        (leftovers, "no-edits"),
        ("SOLVE; touch helper.py", "wrong-file"),
        ("SOLVE; mkdir new; touch new/A.JAVA", "wrong-file"),
        ("find . -type f -delete; SOLVE", "wrong-file"),
        ("SOLVE; printf '\\377' >> TARGET", "wrong-file"),
    ] {
        assert_eq!(bench.reason(script), reason, "{script}");
    }
}

#[test]
fn no_link_is_followed_to_read_or_to_remove() {
    let bench = bench();
    for script in [
        "ln -sf HERE/right/TARGET TARGET",
        "ln -f HERE/right/TARGET TARGET",
        "SOLVE; ln -s HERE/right outside",
        "top=$(echo TARGET | cut -d/ -f1); rm -r $top; ln -s HERE/right/$top $top",
        "cd ..; rm -r project; ln -s HERE/right project",
        "root=${REPOBENCH_REQUEST%/*}; mv $root HERE/moved; ln -s HERE $root",
        "rm TARGET; mkfifo TARGET",
    ] {
        assert_eq!(bench.reason(script), "wrong-file", "{script}");
        assert!(bench.dir.path("right").join(&bench.target).exists());
    }
}

#[test]
fn floods_are_cut_off() {
    let bench = bench();
    assert_eq!(bench.reason("SOLVE; seq 10001 | xargs touch"), "wrong-file");
    assert_eq!(
        bench.reason("head -c 17000000 /dev/zero >> TARGET"),
        "wrong-file"
    );
    assert_eq!(
        bench.run("echo >> TARGET; yes $(seq 999)", "--out run", 0)["truncated"],
        1
    );
    assert!(bench.dir.read("run/log.jsonl").len() < 200_000);
    assert!(
        bench
            .fault("yes >&2", "")
            .contains("printed more than the limit")
    );
}

#[test]
fn nothing_leads_an_agent_to_the_answers_or_the_seed() {
    let dir = scratch();
    let here = dir.path("").canonicalize().unwrap();
    let mut command =
        dir.command("run edit --seed 987654 --limit 1 --model agent/a --out run --command");
    command
        .arg("env; find ..; cmp - $REPOBENCH_REQUEST && cat $REPOBENCH_REQUEST")
        .envs([("PWD", &here), ("OLDPWD", &here), ("WORKSPACE", &here)])
        .env("LOG", format!("file={}/run/x", here.display()))
        .envs([("MY_SEED", "987654"), ("KEPT", "yes"), ("OUT", "run")]);
    let (_, stderr) = texts(command.output().unwrap(), 0);
    assert!(stderr.contains("MY_SEED"), "{stderr}");
    let log = dir.log("run");
    let seen = log[0]["reply"].as_str().unwrap();
    for secret in ["987654", here.to_str().unwrap(), "OUT=run", KEY] {
        assert!(!seen.contains(secret), "{secret} is seen");
    }
    for text in ["KEPT=yes", "# Task"] {
        assert!(seen.contains(text), "{text} is not seen");
    }
    let folder = seen
        .lines()
        .find_map(|line| line.strip_prefix("PWD="))
        .unwrap();
    assert!(!std::path::Path::new(folder).parent().unwrap().exists());
}

#[test]
fn the_whole_process_group_ends_with_the_agent_or_at_its_time_limit() {
    let bench = bench();
    let child = "sh -c 'sleep 600' & echo $! > HERE/pid";
    let is_alive = || {
        let state = std::fs::read_to_string(format!("/proc/{}/stat", bench.dir.read("pid").trim()));
        state.is_ok_and(|state| state.contains(") S "))
    };
    assert_eq!(bench.reason(&format!("SOLVE; {child}")), "passed");
    assert!(!is_alive());
    let late = bench.run(
        &format!("test -e HERE/idle && exit; echo x >> TARGET; {child}; wait"),
        "--timeout 2 --out late",
        0,
    );
    assert_eq!(late["reasons"], json!({ "out-of-time": 1 }));
    assert!(!is_alive());
    bench.dir.fails(
        "resume late --retry-limited --command true",
        2,
        "cannot change",
    );
    bench.dir.write("idle", "");
    let again = bench
        .dir
        .json("resume late --retry-limited --timeout 60", 0);
    assert_eq!(again["reasons"], json!({ "no-edits": 1 }));
}

#[test]
fn an_agent_that_cannot_start_or_reach_its_model_is_a_fault() {
    let bench = bench();
    assert!(bench.fault("./no-such-agent", "").contains("cannot start"));
    assert!(
        bench
            .fault("SOLVE; echo no route >&2; exit 1", "")
            .contains("no route")
    );
    assert!(
        bench
            .fault("sleep 600", "--timeout 0.2")
            .contains("changed nothing")
    );
    for printed in [
        r#"{"event": "message_send_starting"}"#,
        "Aider v0.86.2",
        r#"{"type":"turn.failed","error":{"message":"401"}}"#,
        r#"{"type":"result","is_error":true,"result":"API Error"}"#,
        r#"{"session_id":"s","error":{"message":"401"}}"#,
        r#"{"type":"error","sessionID":"s","error":{"data":{"message":"401"}}}"#,
    ] {
        assert!(
            bench
                .fault(&format!("echo '{printed}'"), "")
                .contains("the agent failed")
        );
    }
}

#[test]
fn what_an_agent_reports_is_its_cost_even_if_it_fails() {
    let bench = bench();
    let counts = json!({ "inputTokens": 10, "cacheReadInputTokens": 90, "outputTokens": 5 });
    let result = json!({
        "type": "result", "is_error": false, "total_cost_usd": 0.25,
        "modelUsage": { "a": counts, "b": counts },
    });
    let failed = bench.run(&format!("echo '{result}'; exit 1"), "", 1);
    assert_eq!(failed["wasted"]["cost"], 0.25);
    let run = bench.run(&format!("SOLVE; echo '{result}'"), "--out run", 0);
    assert_eq!(
        (&run["usage"]["input"], &run["cost_per_pass"]),
        (&json!(200), &json!(0.25))
    );
    assert_eq!(run["mode"], "agent");
    bench.dir.fails("regrade run", 0, "0 verdicts changed");
    assert_eq!(bench.run("SOLVE", "", 0)["cost"], Value::Null);
}

#[test]
fn what_does_not_suit_an_agent_is_refused() {
    let dir = scratch();
    let agent = "--model agent/a --command true";
    dir.fails(&format!("run reach {agent}"), 2, "takes no agent");
    dir.fails(&format!("run complete --data . {agent}"), 2, "use cmd/NAME");
    dir.fails(
        &format!("run edit {agent} --effort high"),
        2,
        "--effort does not apply",
    );
    dir.fails("run edit --model agent/a", 1, "needs --command");
    let mut task = dir.one_task();
    task["files"]["../escaped.py"] = "x".into();
    dir.write("tasks.jsonl", task.to_string());
    dir.fails(
        &format!("run edit --tasks tasks.jsonl {agent}"),
        1,
        "leaves its folder",
    );
}

#[test]
fn an_agent_that_stops_at_its_own_limit_is_graded() {
    let report = r#"{"type":"result","subtype":"error_max_turns","is_error":true}"#;
    assert_eq!(
        bench().reason(&format!("SOLVE; echo '{report}'; exit 1")),
        "passed"
    );
}
