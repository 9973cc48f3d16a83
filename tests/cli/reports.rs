use serde_json::json;

use crate::scratch;

#[test]
fn compare_pairs_tasks_and_says_when_it_is_noise() {
    let dir = scratch();
    dir.graded_run("all", "a", "0..1", |_| true);
    dir.graded_run("most", "b", "0..1", |index| index != 29);
    dir.graded_run("few", "c", "0..1", |index| index < 10);
    let close = dir.json("compare all most", 0);
    assert_eq!(
        (
            &close["difference"],
            &close["within_noise"],
            close["flipped"].as_array().unwrap().len()
        ),
        (&json!(-6.0), &json!(true), 1)
    );
    assert!(
        dir.ok("compare all most").contains("within noise")
            && dir.ok("compare few all").contains("B is better")
    );
    dir.graded_run("elsewhere", "a", "1..2", |index| index < 20);
    dir.fails("compare all elsewhere", 1, "share no task");

    let board = dir.json("leaderboard few all elsewhere most all", 0);
    let rows = Vec::from_iter(
        board
            .as_array()
            .unwrap()
            .iter()
            .map(|row| json!([row["model"], row["score"], row["runs"], row["mean"]])),
    );
    assert_eq!(
        rows,
        [
            json!(["a", 100.0, 2, 70.0]),
            json!(["b", 94.0, 1, 94.0]),
            json!(["c", 10.0, 1, 10.0])
        ]
    );
    assert!(
        dir.ok("leaderboard all elsewhere")
            .contains("below 85% of the best")
    );
}

#[test]
fn a_models_name_stays_text_everywhere() {
    let dir = scratch();
    dir.graded_run("run", "=cmd|<img src=x>\u{1b}[2J", "0..1", |index| {
        index > 0
    });
    assert!(!dir.ok("report run --html page.html").contains('\u{1b}'));
    assert!(
        dir.ok("report run --csv")
            .lines()
            .nth(1)
            .unwrap()
            .starts_with("'=cmd")
    );
    assert!(dir.ok("report run --markdown").contains("=cmd\\|\\<img"));
    let page = dir.read("page.html");
    assert!(
        page.contains("&lt;img src=x&gt;")
            && !page.contains("<img")
            && !page.contains("<script>alert")
    );
}

#[test]
fn more_formats_of_the_same_tasks_are_no_more_evidence() {
    let dir = scratch();
    let run = |model: &str, formats: &str| {
        let flags =
            format!("--model control/{model} --format {formats} --out runs/{model}-{formats}");
        dir.json(&format!("run edit --seed 1 --difficulty easy {flags}"), 0)["interval"].clone()
    };
    for model in ["reference", "empty"] {
        assert_eq!(run(model, "xml"), run(model, "all"));
    }
    let compared = |formats: &str| {
        dir.json(
            &format!("compare runs/empty-{formats} runs/reference-{formats}"),
            0,
        )
    };
    assert_eq!(compared("xml")["interval"], compared("all")["interval"]);
    dir.write("runs/report.html", "");
    assert!(
        dir.ok("report runs/empty-all runs/empty-xml runs/report.html")
            .contains("runs/empty-xml")
    );
}
