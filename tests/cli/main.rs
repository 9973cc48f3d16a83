//! The real binary, run in scratch folders against local mocks. One test binary keeps the build short.

#[cfg(unix)]
mod agents;
mod apply;
mod completion;
mod costs;
mod damage;
mod edit;
mod faults;
mod grading;
mod hub;
mod infill;
mod mining;
mod mock;
mod outputs;
#[cfg(unix)]
mod own_retriever;
mod pinned;
mod providers;
mod reach;
mod released;
mod replies;
mod reports;
mod requests;
mod resume;
#[cfg(feature = "server")]
mod server;
mod services;
mod tables;
mod team;
mod tools;
mod turns;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub const KEY: &str = "sk-test-4f9a1c7e5b3d8062";
/// The flags that choose a single small task.
pub const ONE: &str = "--seed 1 --difficulty easy --family swap-args";

pub struct Scratch {
    folder: tempfile::TempDir,
    /// For the records of `apply --undo`.
    state: tempfile::TempDir,
}

pub fn scratch() -> Scratch {
    Scratch {
        folder: tempfile::tempdir().unwrap(),
        state: tempfile::tempdir().unwrap(),
    }
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

pub fn fixture_list(name: &str) -> Vec<Value> {
    serde_json::from_slice(&fs::read(fixture(name)).unwrap()).unwrap()
}

pub fn snapshot(name: &str, actual: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/snapshots")
        .join(name);
    expect_test::expect_file![path].assert_eq(actual);
}

pub fn records(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub fn lines<'a>(records: impl IntoIterator<Item = &'a Value>) -> String {
    records
        .into_iter()
        .map(|record| format!("{record}\n"))
        .collect()
}

impl Scratch {
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_repobench"));
        command
            .current_dir(self.folder.path())
            .env("XDG_STATE_HOME", self.state.path())
            .args(line.split_whitespace());
        command.envs(
            [
                "OPENAI_API_KEY",
                "ANTHROPIC_API_KEY",
                "GOOGLE_API_KEY",
                "OPENROUTER_API_KEY",
            ]
            .map(|name| (name, KEY)),
        );
        command
    }

    pub fn output(&self, line: &str, status: i32) -> (String, String) {
        texts(self.command(line).output().unwrap(), status)
    }

    pub fn ok(&self, line: &str) -> String {
        self.output(line, 0).0
    }

    pub fn json(&self, line: &str, status: i32) -> Value {
        serde_json::from_str(&self.output(&format!("{line} --json"), status).0).unwrap()
    }

    pub fn fails(&self, line: &str, status: i32, saying: &str) {
        let (_, stderr) = self.output(line, status);
        assert!(stderr.contains(saying), "`{line}` said: {stderr}");
    }

    /// The task that `ONE` chooses.
    pub fn one_task(&self) -> Value {
        records(&self.ok(&format!("generate {ONE}"))).remove(0)
    }

    pub fn one_solution(&self) -> String {
        self.one_task()["solution"].as_str().unwrap().to_owned()
    }

    pub fn log(&self, run: &str) -> Vec<Value> {
        records(&self.read(&format!("{run}/log.jsonl")))
    }

    /// Stores a run of these seeds in which the tasks that `passes` picks have the reference reply.
    pub fn graded_run(&self, out: &str, model: &str, seeds: &str, passes: impl Fn(usize) -> bool) {
        let tasks = format!("tasks-{seeds}.jsonl");
        if !self.path(&tasks).exists() {
            self.write(&tasks, self.ok(&format!("generate --seeds {seeds}")));
        }
        let reply = |(index, task): (usize, &Value)| {
            let text = if passes(index) {
                task["solution"].clone()
            } else {
                "<script>alert(1)</script>\0".into()
            };
            serde_json::json!({ "id": task["id"], "reply": text })
        };
        self.write(
            "replies.jsonl",
            lines(&Vec::from_iter(
                records(&self.read(&tasks)).iter().enumerate().map(reply),
            )),
        );
        texts(
            self.command(&format!("grade {tasks} replies.jsonl --out {out}"))
                .arg(format!("--model={model}"))
                .output()
                .unwrap(),
            0,
        );
    }
}

pub fn texts(output: Output, status: i32) -> (String, String) {
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(
        output.status.code(),
        Some(status),
        "{stderr}\n{}",
        &stdout[..stdout.floor_char_boundary(2_000)]
    );
    (stdout, stderr)
}
