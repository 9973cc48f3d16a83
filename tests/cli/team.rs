//! What a team needs: its own prompt and code, a ranking, and a gate.

use serde_json::{Value, json};

use crate::mock::{Mock, chat};
use crate::{KEY, ONE, Scratch, records, scratch};

const CHOICE: &str =
    "--seeds 0..4 --difficulty easy --family remove-calls,insert-guard,append-function";

/// A repository of generated code.
fn repository(dir: &Scratch, name: &str, seed: u32) {
    for task in records(&dir.ok(&format!(
        "generate --seed {seed} --language python --difficulty easy"
    ))) {
        for (path, text) in task["files"].as_object().unwrap() {
            dir.write(&format!("{name}/{path}"), text.as_str().unwrap());
        }
    }
}

fn column<'a>(list: &'a Value, pointer: &str) -> Vec<&'a Value> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item.pointer(pointer).unwrap()).collect()
}

#[test]
fn an_own_prompt_replaces_ours() {
    let dir = scratch();
    let ours = dir.one_task()["messages"].clone();
    let mock = Mock::start(|_, _| chat("", "stop"));
    let run = |text: &str| {
        dir.write("prompt.md", text);
        dir.ok(&format!(
            "run edit {ONE} {} --system-prompt prompt.md",
            mock.flags()
        ));
        mock.requests().pop().unwrap().body["messages"].clone()
    };
    let alone = run("\u{feff}Be brief.\r\nBe right.\r\n");
    assert_eq!(alone[0]["content"], "Be brief.\nBe right.");
    assert!(
        alone[1]["content"]
            .as_str()
            .unwrap()
            .contains("Keep edits small.")
    );
    let round_ours = run("Be brief.\n{{default}}");
    assert_eq!(
        round_ours[0]["content"],
        format!("Be brief.\n{}", ours[0]["content"].as_str().unwrap())
    );
    assert_eq!(round_ours[1], ours[1]);
}

#[test]
fn a_run_with_an_own_prompt_is_ranked_beside_ours_but_is_not_standard() {
    let dir = scratch();
    let plain = "run edit --seed 1 --model control/reference";
    let own = format!("{plain} --system-prompt prompt.md");
    dir.write("prompt.md", "Be brief.");
    assert_eq!(dir.json(&format!("{own} --out own"), 0)["standard"], false);
    dir.ok(&format!("{plain} --out plain"));
    let entries = dir.json("leaderboard own plain", 0);
    let boards = column(&entries, "/board");
    assert_eq!((boards.len(), boards[0].as_str()), (3, Some("edit-1-xml")));
    assert!(boards[1] == boards[2] && boards[1] != boards[0]);

    dir.write("prompt.md", " \n");
    dir.fails(&own, 1, "is empty");
    dir.write("prompt.md", KEY);
    dir.fails(&own, 1, "holds a key");
}

/// `best` solves all tasks, `close` all but one, and any other model few.
fn three_models(tasks: Vec<Value>) -> Mock {
    Mock::start(move |request, _| {
        let is_asked = |task: &Value| task["messages"] == request.body["messages"];
        let position = tasks.iter().position(is_asked).unwrap();
        let failures = match request.body["model"].as_str() {
            Some("best") => 0,
            Some("close") => 1,
            _ => 15,
        };
        let solution = tasks[position]["solution"].as_str().unwrap();
        chat(if position < failures { "" } else { solution }, "stop")
    })
}

#[test]
fn runs_on_several_repositories_are_ranked_with_paired_gaps_and_cost() {
    let dir = scratch();
    repository(&dir, "api", 1);
    repository(&dir, "web", 2);
    let mock = three_models(records(
        &dir.ok(&format!("generate {CHOICE} --from api web")),
    ));
    let models = format!(
        "--model openai/poor,openai/best,openai/close --base-url {}",
        mock.url
    );
    let flags = "--input-price 1 --output-price 0 --label v2 --out runs";
    let runs = dir.json(
        &format!("run edit {CHOICE} --from api --from web {models} {flags}"),
        0,
    );
    assert_eq!(column(&runs, "/ranking/rank"), [3, 1, 2]);
    assert_eq!(runs[0]["ranking"]["against_best"]["within_noise"], false);
    assert_eq!(runs[2]["ranking"]["against_best"]["within_noise"], true);
    assert_eq!(
        column(&runs[0]["by"]["repository"], "/name"),
        ["api", "web"]
    );
    let compared = dir.json("compare runs/openai-best runs/openai-poor", 0);
    assert_eq!(
        runs[0]["ranking"]["against_best"]["interval"],
        compared["interval"]
    );
    assert!(
        dir.ok("report runs")
            .contains("Ranking on the same 24 tasks")
    );

    let board = dir.json("leaderboard runs", 0);
    assert_eq!(board[2]["model"], "openai/poor [v2]");
    assert_eq!(board[2]["against_best"], runs[0]["ranking"]["against_best"]);
    assert_eq!(board[2]["cost_per_pass"], runs[0]["cost_per_pass"]);
    assert_eq!(board[2]["score"], runs[0]["score"]);
}

#[test]
fn tasks_of_a_repository_that_changed_are_not_paired() {
    let dir = scratch();
    repository(&dir, "api", 1);
    let run = format!("run edit {CHOICE} --from api --model control/reference --out");
    dir.ok(&format!("{run} before"));
    std::fs::remove_dir_all(dir.path("api")).unwrap();
    repository(&dir, "api", 2);
    dir.ok(&format!("{run} after"));
    dir.fails("compare before after", 1, "share no task");
    assert_eq!(
        dir.json("report before after", 0)[0]["ranking"],
        Value::Null
    );
    repository(&dir, "other/api", 1);
    dir.fails("generate --from api,other/api", 1, "have the same name");
}

#[test]
fn each_mode_is_named_and_has_its_own_board_and_compare_pairs_them() {
    let dir = scratch();
    let run = "run edit --seed 1 --model control/reference --out";
    dir.ok(&format!("{run} runs/a"));
    dir.ok(&format!("{run} runs/b --turns 2 --format udiff"));
    dir.ok(&format!("{run} runs/c --tools apply-patch"));
    dir.ok("run edit --seed 1 --model agent/idle --command true --out runs/d");
    assert_eq!(
        column(&dir.json("leaderboard runs", 0), "/board"),
        [
            "edit-1-tools-apply-patch",
            "edit-1-udiff-turns-2",
            "edit-1-xml",
            "edit-1-agent"
        ]
    );
    let compared = dir.json("compare runs/b runs/d", 0);
    assert_eq!(
        (&compared["tasks"], &compared["difference"]),
        (&json!(30), &json!(-100.0))
    );
    assert_eq!(compared["b"]["mode"], "agent");
    let report = dir.ok("report runs");
    let (_, ranking) = report.split_once("Ranking on the same 30 tasks").unwrap();
    for name in [
        "in up to 2 turns",
        "with apply-patch tools",
        "agent/idle as an agent",
    ] {
        assert!(ranking.contains(name), "{name} not in {ranking}");
    }
    let csv = dir.ok("report runs/c --csv");
    let rows: Vec<&str> = csv.lines().collect();
    assert!(rows[0].ends_with(",mode,label,system_prompt,turns,tool_errors"));
    assert!(rows[1].ends_with(",tools-apply-patch,,,3,0"), "{}", rows[1]);
}

#[test]
fn a_gate_exits_3_only_for_a_low_score() {
    let dir = scratch();
    let run = format!("run edit {ONE} --model");
    dir.output(&format!("{run} control/reference --fail-under 100"), 0);
    dir.fails(
        &format!("{run} control/reference,control/empty --fail-under 0.5 --out both"),
        3,
        "does not reach",
    );
    dir.output("report both --fail-under 50", 3);
    dir.output("resume both/control-empty --fail-under 50", 3);
    dir.output("report both", 0);
    dir.output("report . --fail-under 50", 3);
    dir.output(
        &format!("{run} control/empty,cmd/x --command false --fail-under 50"),
        1,
    );
    dir.output(&format!("{run} control/empty --fail-under nan"), 2);
    let ladder = "run reach --seed 1 --ladder 12 --family replay-edits --model control/slip-0.05";
    dir.output(&format!("{ladder} --fail-under 1"), 0);
    dir.output(&format!("{ladder} --fail-under 200"), 3);
    let rungs = "run reach --seed 1 --steps 1,2,4,8,16,32,64 --model control/slip-0.05";
    dir.fails(
        &format!("{rungs} --fail-under 30"),
        3,
        "steps, and does not",
    );
}
