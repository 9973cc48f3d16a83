//! What the server takes, and what it refuses.

use std::io::Write;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::{Site, call, client, column, execute, link};
use crate::{lines, records};

fn post(
    url: &str,
    token: &str,
    body: impl Into<reqwest::Body>,
    encoding: &str,
) -> Option<(u16, String)> {
    let request = client()
        .post(format!("{url}/api/v1/runs"))
        .bearer_auth(token);
    call(request.header("content-encoding", encoding).body(body))
}

#[test]
fn the_server_grades_for_itself_and_refuses_what_it_cannot_rank() {
    let site = Site::new();
    let dir = &site.dir;
    let model = "x'); DROP TABLE runs;--<b>";
    dir.graded_run("run", model, "0..1", |index| index < 20);
    dir.write(
        "run/log.jsonl",
        dir.read("run/log.jsonl")
            .replace("\"passed\":false", "\"passed\":true"),
    );
    assert_eq!(dir.json("report run", 0)["score"], 100.0);
    let submit = site.submit_line("run");
    site.expect(&submit, 0, "ranked");
    site.expect(&submit, 0, "counts once");
    let entries = site.api("boards/edit-1-xml");
    assert_eq!(column(&entries, "model"), [model]);
    assert_eq!(entries[0]["score"], 40.0);

    let entry_page = site.page(&link(&site.page("/"), "/boards/edit-1-xml/runs?"));
    let task_page = site.page(&format!("{}/tasks/30", link(&entry_page, "/runs/")));
    assert!(task_page.contains("&lt;script&gt;alert"));
    assert!(!task_page.contains("<script"));
    assert!(!entry_page.contains("--<b>"));

    let tasks = dir.read("run/tasks.jsonl");
    dir.write(
        "run/tasks.jsonl",
        tasks.replacen("Change nothing else.", "Here is a hint.", 1),
    );
    site.expect(&submit, 1, "was edited");
    dir.write(
        "run/tasks.jsonl",
        tasks.replace("\"edition\":1,", "\"edition\":99,"),
    );
    site.expect(&submit, 0, "kept but not ranked");
    dir.graded_run("nameless", "unnamed", "0..1", |_| true);
    site.expect(&site.submit_line("nameless"), 1, "--model");
    dir.ok("run edit --model control/reference --seed 0 --out control");
    site.expect(&site.submit_line("control"), 1, "controls are not ranked");
    assert_eq!(
        site.api("boards"),
        json!([{ "board": "edit-1-xml", "models": 1 }])
    );

    site.says("token revoke lab", 0);
    site.expect(&submit, 1, "401");
}

#[test]
fn bad_uploads_get_a_4xx_that_names_the_cause() {
    let site = Site::new();
    let token = &site.token;
    let upload = |model: &str, benchmark: &str, mode: &str| {
        let runs = [json!({ "edition": 1, "replies": [{ "id": "a", "reply": "" }] })];
        let upload = json!({ "format_version": 2, "benchmark": benchmark, "model": model, "mode": { "name": mode }, "runs": runs });
        upload.to_string().into_bytes()
    };
    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..257).for_each(|_| bomb.write_all(&[b' '; 1 << 20]).unwrap());
    let expect = |token: &str, body: Vec<u8>, encoding: &str, status: u16, cause: &str| {
        let (found, text) = post(&site.url, token, body, encoding).unwrap();
        assert!(found == status && text.contains(cause), "{found} {text}");
    };
    expect("wrong", Vec::new(), "identity", 401, "token");
    expect(token, b"{".into(), "identity", 400, "malformed");
    expect(token, bomb.finish().unwrap(), "gzip", 413, "256 MiB");
    for (body, cause) in [
        (upload("m", "edit", "one-reply"), "complete standard runs"),
        (upload("Control/reference", "edit", "one-reply"), "controls"),
        (upload("m", "reach", "one-reply"), "one standard ladder"),
        (upload("m", "reach", "agent"), "no board"),
    ] {
        expect(token, body, "identity", 422, cause);
    }
    (6..30).for_each(|_| expect(token, Vec::new(), "identity", 400, "malformed"));
    expect(token, Vec::new(), "identity", 429, "30 a minute");
    for (path, cause) in [
        ("boards/a?sort=bad", "sort"),
        ("nope", "no such route"),
        ("runs", "no such route"),
    ] {
        assert!(
            site.api(path)["error"].as_str().unwrap().contains(cause),
            "{path}"
        );
    }
    assert_eq!(site.api("boards"), json!([]));
    site.page("/health");
}

#[test]
fn submit_takes_several_folders_waits_at_the_rate_limit_and_goes_past_a_refusal() {
    let site = Site::new();
    site.dir.graded_run("runs/a", "a", "0..1", |_| true);
    site.dir.graded_run("runs/b", "unnamed", "0..1", |_| true);
    site.dir.graded_run("runs/c", "c", "0..1", |_| false);
    let nearly_a_minute_ago = jiff::Timestamp::now().as_second() - 52;
    let uploads = vec![format!("('lab', {nearly_a_minute_ago})"); 30].join(", ");
    execute(
        &site.database,
        format!("INSERT INTO attempts VALUES {uploads}"),
    );
    let (stdout, stderr) = site.output(&site.submit_line("runs --json"), 1);
    assert!(
        stderr.contains("runs/b: the run names no model"),
        "{stderr}"
    );
    assert!(stderr.contains("rate limit: going on"), "{stderr}");
    assert_eq!(
        column(&serde_json::from_str(&stdout).unwrap(), "score"),
        [100.0, 0.0]
    );
}

#[test]
fn a_ladder_with_a_task_swapped_for_a_shorter_one_is_refused() {
    let site = Site::new();
    site.dir
        .ok("run reach --seed 3 --model control/slip-0.2 --out run");
    site.rename_model("run", "lab/m");
    // The folder claims that a failure passed, and its ladder goes on from there.
    let mut log = site.dir.log("run");
    let failure = log
        .iter_mut()
        .find(|entry| entry["verdict"]["passed"] == false)
        .unwrap();
    failure["verdict"]["passed"] = true.into();
    site.dir.write("run/log.jsonl", lines(&log));
    site.dir.ok("resume run");
    site.expect(&site.submit_line("run"), 1, "the ladder leads to");
    site.dir
        .ok("run reach --seed 3 --model control/empty --family replay-edits --out part");
    site.rename_model("part", "lab/m");
    site.expect(&site.submit_line("part"), 1, "only standard ladders");
}

#[test]
fn a_conversation_that_goes_on_after_its_end_is_refused() {
    let site = Site::new();
    site.dir
        .ok("run edit --seed 1 --turns 2 --model control/reference --out run");
    site.rename_model("run", "lab/m");
    let mut log = site.dir.log("run");
    let mut second_try = log[0].clone();
    second_try["turn"] = 1.into();
    log[0].as_object_mut().unwrap().remove("verdict");
    log.push(second_try);
    site.dir.write("run/log.jsonl", lines(&log));
    site.expect(
        &site.submit_line("run"),
        1,
        "does not end with its last turn",
    );
}

#[test]
fn rows_with_other_candidates_are_not_taken_for_the_registered_ones() {
    let site = Site::new();
    crate::completion::write_repository(&site.dir);
    let mut rows = records(&site.dir.ok("mine repo --per-file all"));
    site.dir.write("rows.jsonl", lines(&rows));
    site.dir
        .ok("run retrieve --data rows.jsonl --retriever usage --out run");
    site.expect(&site.submit_line("run"), 1, "registered");
    rows.iter_mut()
        .for_each(|row| row["context"].as_array_mut().unwrap().reverse());
    site.dir.write("reversed.jsonl", lines(&rows));
    site.says("register toy --data reversed.jsonl", 0);
    site.expect(&site.submit_line("run"), 1, "other candidates");
}

#[test]
fn a_kill_among_200_uploads_loses_none_that_was_acknowledged() {
    let site = Site::new();
    let upload = site.toy_upload();
    let tokens = Vec::from_iter((0..20).map(|sender| site.new_token(&format!("sender{sender}"))));
    let site = Mutex::new(site);
    let acknowledged = Mutex::new(Vec::new());
    let sent = AtomicUsize::new(0);
    let send = |token: &str| {
        let number = sent.fetch_add(1, Ordering::SeqCst);
        if number == 100 {
            site.lock().unwrap().restart();
        }
        let mut upload = upload.clone();
        upload["model"] = format!("m{}", number % 3).into();
        upload["runs"][0]["repeat"] = number.into();
        let url = site.lock().unwrap().url.clone();
        if let Some((status, text)) = post(&url, token, upload.to_string(), "identity") {
            assert_eq!(status, 200, "{text}");
            acknowledged
                .lock()
                .unwrap()
                .push(serde_json::from_str::<Value>(&text).unwrap()["runs"][0].take());
        }
    };
    std::thread::scope(|scope| {
        for token in &tokens {
            scope.spawn(|| (0..10).for_each(|_| send(token)));
        }
    });
    let site = site.into_inner().unwrap();
    let receipts = acknowledged.into_inner().unwrap();
    assert!(receipts.len() >= 180);
    for receipt in &receipts {
        let run = site.api(&format!("runs/{}", receipt["id"].as_str().unwrap()));
        assert_eq!(column(&run["replies"], "id").len(), 3);
    }
    assert_eq!(
        receipts
            .iter()
            .filter(|receipt| receipt["ranked"] == true)
            .count(),
        3
    );
    assert_eq!(column(&site.api("boards/complete-toy"), "runs"), [1, 1, 1]);
}

#[test]
fn submit_and_the_api_keep_their_output() {
    let site = Site::new();
    site.dir
        .graded_run("run", "chat/a", "0..1", |index| index % 3 > 0);
    let output = [
        site.says("token list --json", 0),
        site.says(&site.submit_line("run --json"), 0),
        format!("{:#}\n", site.api("boards")),
        format!("{:#}\n", site.api("boards/edit-1-xml")),
    ];
    crate::snapshot("output/server.txt", &output.concat());
}
