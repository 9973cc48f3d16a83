//! With `REPOBENCH_TEST_POSTGRES` set to a server's URL, these run on PostgreSQL instead of SQLite.

mod operator;
mod parity;
mod repeats;
mod rounds;
mod site;
mod upgrade;
mod uploads;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::{Scratch, scratch, texts};

/// A running server with a new database, a token for it, and a folder to work in.
struct Site {
    dir: Scratch,
    /// As `--database` takes it.
    database: String,
    token: String,
    process: Child,
    url: String,
}

impl Drop for Site {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    sqlx::any::install_default_drivers();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    runtime.unwrap().block_on(future)
}

fn execute(url: &str, sql: String) {
    block_on(async {
        let pool = sqlx::AnyPool::connect(url).await.unwrap();
        sqlx::raw_sql(sqlx::AssertSqlSafe(sql))
            .execute(&pool)
            .await
            .unwrap();
        pool.close().await;
    });
}

/// The URL of a new, empty database.
fn new_database(dir: &Scratch) -> String {
    let Ok(server) = std::env::var("REPOBENCH_TEST_POSTGRES") else {
        return format!("sqlite:{}?mode=rwc", dir.path("board.db").display());
    };
    let name = format!("test_{}", getrandom::u64().unwrap());
    execute(
        &format!("{server}/postgres"),
        format!("CREATE DATABASE {name}"),
    );
    format!("{server}/{name}")
}

fn serve(dir: &Scratch, database: &str, address: &str) -> (Child, String) {
    let mut command = dir.command(&format!("serve --listen {address} --database {database}"));
    let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(process.stderr.take().unwrap())
        .lines()
        .map_while(Result::ok);
    let first = log.next().unwrap();
    std::thread::spawn(move || log.for_each(|line| eprintln!("{line}")));
    (
        process,
        first
            .strip_prefix("listening on ")
            .expect(&first)
            .to_owned(),
    )
}

impl Site {
    fn new() -> Self {
        let dir = scratch();
        let database = new_database(&dir);
        Self::on(dir, database)
    }

    fn on(dir: Scratch, database: String) -> Self {
        let (process, url) = serve(&dir, &database, "127.0.0.1:0");
        let token = dir
            .ok(&format!("token create lab --database {database}"))
            .trim()
            .to_owned();
        Self {
            dir,
            database,
            token,
            process,
            url,
        }
    }

    /// After a kill, at the same address.
    fn restart(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        self.process = serve(
            &self.dir,
            &self.database,
            self.url.trim_start_matches("http://"),
        )
        .0;
    }

    /// All that a command prints, with the database and the token in its environment.
    fn says(&self, line: &str, status: i32) -> String {
        let (stdout, stderr) = self.output(line, status);
        stdout + &stderr
    }

    fn output(&self, line: &str, status: i32) -> (String, String) {
        let mut command = self.dir.command(line);
        command
            .env("REPOBENCH_DATABASE", &self.database)
            .env("REPOBENCH_TOKEN", &self.token);
        texts(command.output().unwrap(), status)
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.output(&format!("{line} --json"), 0).0).unwrap()
    }

    fn expect(&self, line: &str, status: i32, saying: &str) {
        let said = self.says(line, status);
        assert!(said.contains(saying), "`{line}` said: {said}");
    }

    fn new_token(&self, name: &str) -> String {
        self.output(&format!("token create {name}"), 0)
            .0
            .trim()
            .to_owned()
    }

    fn submit_line(&self, runs: &str) -> String {
        format!("submit {runs} --to {}", self.url)
    }

    /// Gives the receipts.
    fn submit(&self, runs: &str) -> Value {
        self.json(&self.submit_line(runs))
    }

    fn get(&self, path: &str) -> (u16, String) {
        call(client().get(format!("{}{path}", self.url))).unwrap()
    }

    fn page(&self, path: &str) -> String {
        let (status, page) = self.get(path);
        assert_eq!(status, 200, "{path}");
        page
    }

    fn api(&self, path: &str) -> Value {
        serde_json::from_str(&self.get(&format!("/api/v1/{path}")).1).unwrap()
    }

    fn post(&self, path: &str, body: &Value) -> (u16, Value) {
        let url = format!("{}/api/v1/{path}", self.url);
        let (status, text) = call(client().post(url).bearer_auth(&self.token).json(body)).unwrap();
        (status, serde_json::from_str(&text).unwrap())
    }

    /// Changes a run's stored model, so that a control's run can be sent.
    fn rename_model(&self, run: &str, model: &str) {
        let path = format!("{run}/manifest.json");
        let mut manifest: Value = serde_json::from_str(&self.dir.read(&path)).unwrap();
        manifest["model"] = model.into();
        self.dir.write(&path, manifest.to_string());
    }

    /// Registers three rows as `toy`, and gives an upload with a wrong reply to each.
    fn toy_upload(&self) -> Value {
        crate::completion::write_repository(&self.dir);
        self.says("register toy --data repo", 0);
        self.dir
            .ok("run complete --data repo --model control/empty --out toy");
        let digest = &self.api("datasets")[0]["fingerprint"];
        let runs = [serde_json::json!({ "replies": self.dir.log("toy") })];
        serde_json::json!({ "format_version": 1, "benchmark": "complete", "model": "m", "data": digest, "runs": runs })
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

/// The addresses on the site that a page links to.
fn links(page: &str) -> Vec<String> {
    let targets = page
        .split("href=\"")
        .skip(1)
        .filter_map(|rest| rest.split('"').next());
    targets
        .filter(|target| target.starts_with('/'))
        .map(|target| target.replace("&amp;", "&"))
        .collect()
}

fn link(page: &str, start: &str) -> String {
    links(page)
        .into_iter()
        .find(|target| target.starts_with(start))
        .expect(start)
}

fn column<'a>(list: &'a Value, name: &str) -> Vec<&'a Value> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| &item[name])
        .collect()
}

/// A repository of eight files that use twelve helpers in random order.
fn write_larger_repository(dir: &Scratch) {
    let mut dice = repobench_common::Dice::keyed("repository");
    let names = Vec::from_iter((0..12).map(|number| format!("helper_{number}")));
    let helpers: String = names
        .iter()
        .map(|name| format!("def {name}(x):\n    return x\n\n\n"))
        .collect();
    dir.write("large/lib.py", helpers);
    for file in 0..8 {
        let used = dice.sample(names.clone(), 6 + file / 2);
        let mut text = format!("from lib import {}\n\ntotal = {file}\n", used.join(", "));
        for line in 0..14 {
            text += &format!(
                "value_{line} = {}(total)\ntotal += {line}\n",
                dice.pick(&used)
            );
        }
        dir.write(&format!("large/use_{file}.py"), text);
    }
}
