//! What earlier releases stored must open for good. A new format version adds a folder; none is ever edited.

use serde_json::json;

use crate::{fixture, records, scratch};

#[test]
fn version_1_tasks_runs_and_rows_still_open() {
    let (dir, v1) = (scratch(), fixture("v1").display().to_string());
    for (run, score) in [
        ("edit-run", 100.0),
        ("complete-run", 100.0),
        ("retrieve-run", 100.0),
    ] {
        let report = dir.json(&format!("report {v1}/{run} --html page.html"), 0);
        assert_eq!(
            (&report["score"], &report["errors"]),
            (&json!(score), &json!(0)),
            "{run}"
        );
    }
    for rows in ["rows.jsonl", "rows.parquet"] {
        assert_eq!(
            dir.json(
                &format!("run complete --data {v1}/{rows} --model control/reference"),
                0
            )["tasks"],
            3
        );
    }
}

/// The run holds replies that a model wrote blind, from the prompts alone.
#[test]
fn model_written_replies_keep_their_verdicts() {
    let run = fixture("v1/edit-run").display().to_string();
    let verdicts = records(&scratch().ok(&format!("grade {run}/tasks.jsonl {run}/log.jsonl")));
    assert_eq!(
        Vec::from_iter(verdicts.iter().map(|verdict| verdict["passed"].as_bool())),
        [Some(true); 4]
    );
}

/// Its figures hold only while the ladder takes the same way from the same verdicts.
#[test]
fn a_version_2_reach_run_still_opens() {
    let run = fixture("v2/reach-run").display().to_string();
    let dir = scratch();
    let report = dir.ok(&format!("report {run} --html page.html --json"));
    crate::snapshot("edition-1/reach-run.json", &report.replace(&run, "RUN"));
    let verdicts = records(&dir.ok(&format!("grade {run}/tasks.jsonl {run}/log.jsonl")));
    for entry in records(&std::fs::read_to_string(format!("{run}/log.jsonl")).unwrap()) {
        assert!(verdicts.contains(&entry["verdict"]), "{}", entry["id"]);
    }
}

/// A regrade changes nothing only while the stored turns replay as they were logged.
#[test]
fn version_3_runs_in_each_mode_still_open_and_replay() {
    let dir = scratch();
    for (run, mode) in [
        ("turns-run", "turns-3"),
        ("tools-run", "tools-str-replace"),
        ("agent-run", "agent"),
    ] {
        for file in ["manifest.json", "tasks.jsonl", "log.jsonl"] {
            let path = format!("{run}/{file}");
            dir.write(&path, std::fs::read(fixture("v3").join(&path)).unwrap());
        }
        dir.fails(&format!("regrade {run}"), 0, "0 verdicts changed");
        let report = dir.json(&format!("report {run} --html page.html"), 0);
        assert_eq!(report["mode"], mode);
        assert_eq!(report["score"], 100.0);
    }
}

#[test]
fn a_version_3_attempt_at_a_round_still_opens() {
    let run = fixture("v3/round-run").display().to_string();
    let report = scratch().json(&format!("report {run} --html page.html"), 0);
    assert_eq!([&report["sealed"], &report["complete"]], [true, true]);
}
