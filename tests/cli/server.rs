//! With `REPOBENCH_TEST_POSTGRES` set to a server's URL, these run on PostgreSQL instead of SQLite.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::mock::{Mock, chat};
use crate::{Scratch, fixture, scratch, texts};

struct Server {
    process: Child,
    url: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
        .block_on(future)
}

/// The flag that names a new, empty database.
fn new_database() -> String {
    let Ok(server) = std::env::var("REPOBENCH_TEST_POSTGRES") else {
        return "--database board.db".to_owned();
    };
    let name = format!("test_{}", getrandom::u64().unwrap());
    sqlx::any::install_default_drivers();
    block_on(async {
        let pool = sqlx::AnyPool::connect(&format!("{server}/postgres"))
            .await
            .unwrap();
        sqlx::raw_sql(sqlx::AssertSqlSafe(format!("CREATE DATABASE {name}")))
            .execute(&pool)
            .await
            .unwrap();
    });
    format!("--database {server}/{name}")
}

impl Server {
    fn start(dir: &Scratch, database: &str) -> Self {
        let mut process = dir
            .command(&format!("serve --listen 127.0.0.1:0 {database}"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut log = BufReader::new(process.stderr.take().unwrap())
            .lines()
            .map_while(Result::ok);
        let first = log.next().unwrap();
        std::thread::spawn(move || log.for_each(|line| eprintln!("{line}")));
        Self {
            url: first
                .strip_prefix("listening on ")
                .expect(&first)
                .to_owned(),
            process,
        }
    }

    fn page(&self, path: &str) -> (u16, String) {
        call(client().get(format!("{}{path}", self.url))).unwrap()
    }

    fn api(&self, path: &str) -> Value {
        serde_json::from_str(&self.page(&format!("/api/v1/{path}")).1).unwrap()
    }

    fn submit(&self, dir: &Scratch, run: &str, token: &str, status: i32) -> String {
        let (stdout, stderr) = texts(
            dir.command(&format!("submit {run} --to {}", self.url))
                .env("REPOBENCH_TOKEN", token)
                .output()
                .unwrap(),
            status,
        );
        stdout + &stderr
    }
}

fn client() -> reqwest::Client {
    repobench_model::client_builder()
        .tls_certs_only([])
        .build()
        .unwrap()
}

fn call(request: reqwest::RequestBuilder) -> Option<(u16, String)> {
    block_on(async {
        let response = request.send().await.ok()?;
        Some((response.status().as_u16(), response.text().await.ok()?))
    })
}

fn post(
    url: &str,
    token: &str,
    body: impl Into<reqwest::Body>,
    encoding: &str,
) -> Option<(u16, String)> {
    call(
        client()
            .post(format!("{url}/api/v1/runs"))
            .bearer_auth(token)
            .header("content-encoding", encoding)
            .body(body),
    )
}

#[test]
fn the_server_grades_for_itself_and_refuses_what_it_cannot_rank() {
    let (dir, database) = (scratch(), new_database());
    let (server, token) = (
        Server::start(&dir, &database),
        dir.ok(&format!("token create lab {database}")),
    );
    let model = "x'); DROP TABLE runs;--<b>";
    dir.graded_run("run", model, "0..1", |index| index < 20);
    dir.write(
        "run/log.jsonl",
        dir.read("run/log.jsonl")
            .replace("\"passed\":false", "\"passed\":true"),
    );
    assert_eq!(dir.json("report run", 0)["score"], 100.0);
    server.submit(&dir, "run", &token, 0);
    assert!(
        server
            .submit(&dir, "run", &token, 0)
            .contains("counts once")
    );
    assert_eq!(
        server.api("boards/edit-1-xml"),
        json!([{ "model": model, "score": 40.0, "mean": 40.0, "interval": null, "runs": 1, "kept": 1 }])
    );

    let link = |page: &str, start: &str| {
        format!(
            "{start}{}",
            page.split(start).nth(1).unwrap().split('"').next().unwrap()
        )
    };
    let model_page = server
        .page(&link(&server.page("/").1, "/boards/edit-1-xml/runs?"))
        .1;
    let run_link = link(&model_page, "/runs/");
    let run_page = server.page(&run_link).1;
    assert!(
        run_page.contains("&lt;script&gt;alert")
            && !run_page.contains("<script")
            && !model_page.contains("--<b>")
    );

    let tasks = dir.read("run/tasks.jsonl");
    dir.write(
        "run/tasks.jsonl",
        tasks.replacen("Change nothing else.", "Here is a hint.", 1),
    );
    assert!(server.submit(&dir, "run", &token, 1).contains("was edited"));
    dir.write(
        "run/tasks.jsonl",
        tasks.replace("\"edition\":1,", "\"edition\":99,"),
    );
    assert!(
        server
            .submit(&dir, "run", &token, 0)
            .contains("kept but not ranked")
    );
    dir.graded_run("nameless", "unnamed", "0..1", |_| true);
    assert!(
        server
            .submit(&dir, "nameless", &token, 1)
            .contains("--model")
    );
    dir.ok("run edit --model control/reference --seed 0 --out control");
    assert!(
        server
            .submit(&dir, "control", &token, 1)
            .contains("controls are not ranked")
    );
    assert_eq!(
        server.api("boards"),
        json!([{ "board": "edit-1-xml", "models": 1 }])
    );

    dir.ok(&format!("hide {} {database}", &run_link[6..]));
    assert_eq!(
        (server.api("boards"), server.page(&run_link).0),
        (json!([]), 404)
    );
    dir.ok(&format!("token revoke lab {database}"));
    assert!(server.submit(&dir, "run", &token, 1).contains("401"));
}

#[test]
fn bad_uploads_get_a_4xx_that_names_the_cause() {
    let (dir, database) = (scratch(), new_database());
    let (server, token) = (
        Server::start(&dir, &database),
        dir.ok(&format!("token create lab {database}")),
    );
    let upload = |model: &str| {
        json!({ "format_version": 1, "benchmark": "edit", "model": model, "runs": [{ "edition": 1, "replies": [{ "id": "a", "reply": "" }] }] }).to_string()
    };
    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..257).for_each(|_| bomb.write_all(&[b' '; 1 << 20]).unwrap());
    let expect = |token: &str, body: Vec<u8>, encoding: &str, status: u16, cause: &str| {
        let (found, text) = post(&server.url, token.trim(), body, encoding).unwrap();
        assert!(found == status && text.contains(cause), "{found} {text}");
    };
    expect("wrong", Vec::new(), "identity", 401, "token");
    expect(&token, b"{".into(), "identity", 400, "malformed");
    expect(&token, bomb.finish().unwrap(), "gzip", 413, "256 MiB");
    expect(
        &token,
        upload("m").into(),
        "identity",
        422,
        "complete standard runs",
    );
    expect(
        &token,
        upload("Control/reference").into(),
        "identity",
        422,
        "controls",
    );
    (4..30).for_each(|_| expect(&token, Vec::new(), "identity", 400, "malformed"));
    expect(&token, Vec::new(), "identity", 429, "30 a minute");
    for (path, cause) in [
        ("boards/a?sort=bad", "sort"),
        ("nope", "no such route"),
        ("runs", "no such route"),
    ] {
        assert!(
            server.api(path)["error"].as_str().unwrap().contains(cause),
            "{path}"
        );
    }
    assert_eq!(
        (server.api("boards"), server.page("/health").0),
        (json!([]), 200)
    );
}

#[test]
fn completion_and_retrieval_are_ranked_on_registered_data_only() {
    let (dir, database) = (scratch(), new_database());
    let (server, token) = (
        Server::start(&dir, &database),
        dir.ok(&format!("token create lab {database}")),
    );
    crate::completion::write_repository(&dir);
    dir.ok("mine repo --per-file all --out rows.jsonl");
    let mock = Mock::start(|_, _| chat("```\nprint(again)\n```", "stop"));
    let completion = dir.json(
        &format!(
            "run complete --data rows.jsonl {} --out lines",
            mock.flags()
        ),
        0,
    );
    let retrieval = dir.json(
        "run retrieve --data rows.jsonl --retriever usage --out ranks",
        0,
    );
    assert!(
        server
            .submit(&dir, "lines", &token, 1)
            .contains("registered")
    );
    dir.ok(&format!("register toy --data rows.jsonl {database}"));
    for (run, board, local) in [
        ("lines", "complete-toy", completion),
        ("ranks", "retrieve-toy", retrieval),
    ] {
        server.submit(&dir, run, &token, 0);
        assert_eq!(
            server.api(&format!("boards/{board}"))[0]["score"],
            local["score"]
        );
    }
}

#[test]
fn a_kill_among_200_uploads_loses_none_that_was_acknowledged() {
    let (dir, database) = (scratch(), new_database());
    crate::completion::write_repository(&dir);
    dir.ok(&format!("register toy --data repo {database}"));
    dir.ok("run complete --data repo --model control/empty --out run");
    let digest = serde_json::from_str::<Value>(&dir.read("run/manifest.json")).unwrap()["prepared"]
        ["digest"]
        .clone();
    let replies = dir.log("run");
    let tokens = Vec::from_iter(
        (0..20).map(|sender| dir.ok(&format!("token create sender{sender} {database}"))),
    );
    let (server, acknowledged, sent) = (
        Mutex::new(Server::start(&dir, &database)),
        Mutex::new(Vec::new()),
        AtomicUsize::new(0),
    );
    let send = |token: &str| {
        let number = sent.fetch_add(1, Ordering::SeqCst);
        if number == 100 {
            let mut server = server.lock().unwrap();
            server.process.kill().unwrap();
            *server = Server::start(&dir, &database);
        }
        let upload = json!({ "format_version": 1, "benchmark": "complete", "model": format!("m{}", number % 3), "data": digest, "runs": [{ "repeat": number, "replies": replies }] });
        let url = server.lock().unwrap().url.clone();
        if let Some((status, text)) = post(&url, token.trim(), upload.to_string(), "identity") {
            assert_eq!(status, 200, "{text}");
            acknowledged.lock().unwrap().push(
                serde_json::from_str::<Value>(&text).unwrap()["runs"][0]["id"]
                    .as_str()
                    .unwrap()
                    .to_owned(),
            );
        }
    };
    std::thread::scope(|scope| {
        tokens
            .iter()
            .for_each(|token| drop(scope.spawn(|| (0..10).for_each(|_| send(token)))))
    });
    let (server, acknowledged) = (
        server.into_inner().unwrap(),
        acknowledged.into_inner().unwrap(),
    );
    assert!(acknowledged.len() >= 180);
    acknowledged.iter().for_each(|id| {
        assert_eq!(
            server.api(&format!("runs/{id}"))["replies"]
                .as_array()
                .unwrap()
                .len(),
            3
        )
    });
    for entry in server.api("boards/complete-toy").as_array().unwrap() {
        assert_eq!(
            entry["runs"],
            server
                .api(&format!(
                    "boards/complete-toy/runs?model={}",
                    entry["model"].as_str().unwrap()
                ))
                .as_array()
                .unwrap()
                .len()
        );
    }
}

#[test]
fn a_version_1_database_still_opens() {
    let dir = scratch();
    dir.write(
        "old.db",
        std::fs::read(fixture("v1/leaderboard.sqlite")).unwrap(),
    );
    assert_eq!(
        Server::start(&dir, "--database old.db").api("boards/retrieve-sample")[0]["model"],
        "bm25"
    );
}

#[test]
fn submit_and_the_api_keep_their_output() {
    let (dir, database) = (scratch(), new_database());
    let token = dir.ok(&format!("token create sender {database}"));
    let server = Server::start(&dir, &database);
    dir.graded_run("run", "chat/a", "0..1", |index| index % 3 > 0);
    let output = [
        dir.ok(&format!("token list --json {database}")),
        server.submit(&dir, "run --json", token.trim(), 0),
        format!("{:#}\n", server.api("boards")),
        format!("{:#}\n", server.api("boards/edit-1-xml")),
    ];
    crate::snapshot("output/server.txt", &output.concat());
}
