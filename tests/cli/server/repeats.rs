//! A seed counts once for an entry, and runs that measure different things are different entries.

use repobench_common::Dice;
use serde_json::json;

use super::{Site, column, link, write_larger_repository};
use crate::lines;

/// Stores a run of the seed that fails this many hard tasks.
fn run_failing(site: &Site, out: &str, seed: u32, hard_failures: usize) {
    site.dir
        .graded_run(out, "lab/m", &format!("{seed}..{}", seed + 1), |index| {
            index < 30 - hard_failures
        });
}

#[test]
fn no_order_or_repetition_of_a_seeds_uploads_changes_an_entry() {
    let mut site = Site::new();
    for (seed, failures) in (0..).zip([2, 1, 0]) {
        run_failing(&site, &format!("first/{seed}"), seed, failures);
    }
    site.submit("first");
    let honest = site.api("boards/edit-1-xml");
    assert_eq!(honest[0]["score"], 94.0);

    // The formula would reward each: a better run, the best again, and one so bad that it is dropped.
    run_failing(&site, "again/better", 0, 0);
    run_failing(&site, "again/worse", 0, 9);
    run_failing(&site, "again/spaced", 2, 0);
    let mut log = site.dir.log("again/spaced");
    log[0]["reply"] = format!("{} ", log[0]["reply"].as_str().unwrap()).into();
    site.dir.write("again/spaced/log.jsonl", lines(&log));
    let mut dice = Dice::keyed("orders");
    for sender in ["lab2", "lab3"] {
        for run in dice.shuffled(["better", "worse", "spaced"]) {
            let receipt = &site.submit(&format!("again/{run}"))[0];
            assert_eq!([&receipt["ranked"], &receipt["duplicate"]], [false, true]);
            assert_eq!(site.api("boards/edit-1-xml"), honest);
        }
        site.token = site.new_token(sender);
    }
    let all = site.api("boards/edit-1-xml/runs?model=lab/m&all=true");
    assert_eq!(
        column(&all, "fate"),
        ["repeat", "repeat", "repeat", "kept", "kept", "kept"]
    );
    let local = &site.dir.json("leaderboard again first", 0)[0];
    assert_eq!(
        [&local["score"], &local["runs"]],
        [&honest[0]["score"], &honest[0]["runs"]]
    );

    run_failing(&site, "new", 3, 0);
    site.submit("new");
    assert_eq!(
        site.api("boards/edit-1-xml")[0]["senders"],
        json!(["lab", "lab3"])
    );
    assert!(site.page("/boards/edit-1-xml").contains("lab, lab3"));
}

#[test]
fn of_the_repeats_in_one_upload_the_first_asked_counts() {
    let site = Site::new();
    let mut upload = site.toy_upload();
    let mut better = upload["runs"][0].clone();
    better["repeat"] = 1.into();
    better["replies"][0]["reply"] =
        crate::records(&site.dir.read("toy/tasks.jsonl"))[0]["next_line"].clone();
    upload["runs"].as_array_mut().unwrap().insert(0, better);
    assert_eq!(
        column(&site.post("runs", &upload).1["runs"], "ranked"),
        [false, true]
    );
    assert_eq!(site.api("boards/complete-toy")[0]["score"], 0.0);
}

#[test]
fn a_hidden_run_is_listed_and_cannot_be_sent_back_in() {
    let site = Site::new();
    run_failing(&site, "run", 0, 1);
    site.submit("run");
    let page = link(&site.page("/boards/edit-1-xml/runs?model=lab/m"), "/runs/");
    let printed = &page["/runs/".len()..][..8];
    assert!(site.page(&page).contains(&format!("Run {printed} ")));
    site.expect(
        &format!("hide {printed}"),
        0,
        "of lab/m on edit-1-xml, sent by lab, is now hidden",
    );
    site.expect("hide --list", 0, printed);
    assert_eq!(site.get(&page).0, 404);
    assert_eq!(site.get(&format!("{page}/tasks/1")).0, 404);

    let receipt = &site.submit("run")[0];
    assert_eq!(receipt["ranked"], false);
    assert!(receipt["note"].as_str().unwrap().contains("hidden"));
    run_failing(&site, "other", 0, 0);
    assert_eq!(site.submit("other")[0]["ranked"], false);
    assert_eq!(site.api("boards"), json!([]));

    site.expect(
        &format!("hide --undo {}{page}/tasks/3", site.url),
        0,
        "is shown again",
    );
    assert_eq!(site.api("boards/edit-1-xml")[0]["score"], 94.0);
    assert_eq!(site.json("hide --list"), json!([]));
    site.expect("hide 0123456789", 1, "there is no run");
}

#[test]
fn runs_that_measure_different_things_are_different_entries() {
    let site = Site::new();
    write_larger_repository(&site.dir);
    crate::completion::write_tokenizer(&site.dir);
    site.says("register toy --data large", 0);
    let lines = "--data large --model cmd/m --command true --tokenizer tokenizer.json";
    let runs = [
        "retrieve --data large --retriever bm25".to_owned(),
        "retrieve --data large --retriever bm25 --query-lines 9".to_owned(),
        format!("complete {lines}"),
        format!("complete {lines} --budget 50"),
        format!("pipeline {lines} --retriever bm25"),
        format!("pipeline {lines} --retriever bm25 --query-lines 9"),
        format!("pipeline {lines} --retriever bm25 --strategy best-first"),
    ];
    for (number, flags) in runs.iter().enumerate() {
        site.dir.ok(&format!("run {flags} --out runs/{number}"));
    }
    let mock = crate::mock::Mock::start(|_, _| crate::mock::chat("", "stop"));
    for limit in [1_000, 2_000] {
        site.dir.ok(&format!(
            "run reach --seed 1 {} --max-output-tokens {limit} --out runs/{limit}",
            mock.flags()
        ));
    }
    assert_eq!(column(&site.submit("runs"), "ranked"), [true; 9]);
    assert_eq!(column(&site.api("boards"), "models"), [2, 3, 2, 2]);
    assert_eq!(
        column(&site.dir.json("leaderboard runs", 0), "runs"),
        [1; 9]
    );
}

#[test]
fn folders_are_sent_oldest_first_a_label_is_kept_and_no_name_is_invisible() {
    let site = Site::new();
    run_failing(&site, "runs/z", 0, 2);
    run_failing(&site, "runs/a", 0, 0);
    site.dir
        .ok("run edit --seed 0 --model cmd/m --command true --label tuned --out runs/b");
    site.submit("runs");
    let entries = site.api("boards/edit-1-xml");
    assert_eq!(column(&entries, "model"), ["lab/m", "cmd/m [tuned]"]);
    assert_eq!(entries[0]["score"], 88.0);

    let mut upload = site.toy_upload();
    for name in [
        "m\u{200b}",
        "m\u{fe0f}",
        "m  (high)",
        "m\u{a0}(high)",
        " m",
        "",
    ] {
        upload["model"] = name.into();
        assert_eq!(site.post("runs", &upload).0, 422, "{name:?}");
    }
}
