//! `cmd/` models: any program that reads a prompt and prints a reply.

use std::io;
use std::process::{Output, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use repobench_common::Ending;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStdin};

use crate::answer::Answer;
use crate::fault::Fault;
use crate::request::Prompt;
use crate::settings::Settings;

const SHELL: &str = if cfg!(windows) { "cmd" } else { "sh" };
const SHELL_FLAG: &str = if cfg!(windows) { "/C" } else { "-c" };
/// The shell's exit code for a program that cannot run.
const NOT_EXECUTABLE: i32 = 126;
/// The shell's exit code for a program that is not there.
const NOT_FOUND: i32 = 127;

pub struct Command {
    line: String,
    timeout: Duration,
}

impl Command {
    pub fn new(settings: &Settings) -> Result<Self> {
        let line = settings.command.clone().context(
            "a cmd/ model needs --command, a program that reads the prompt and prints the reply",
        )?;
        Ok(Self {
            line,
            timeout: settings.stall_timeout(),
        })
    }

    pub async fn ask(&self, prompt: &Prompt) -> Result<Answer, Fault> {
        let child = self
            .spawn()
            .map_err(|error| Fault::Fatal(format!("cannot start the command: {error}")))?;
        match tokio::time::timeout(self.timeout, output_for(prompt, child)).await {
            Ok(Ok(output)) => answer_in(&output),
            Ok(Err(error)) => Err(Fault::Rejected(format!(
                "cannot read the command's output: {error}"
            ))),
            Err(_) => Err(Fault::Rejected(format!(
                "the command ran for over {:?}; --timeout raises that",
                self.timeout
            ))),
        }
    }

    fn spawn(&self) -> io::Result<Child> {
        tokio::process::Command::new(SHELL)
            .args([SHELL_FLAG, &self.line])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
    }
}

/// Writes and reads at once, for either pipe may fill up.
async fn output_for(prompt: &Prompt, mut child: Child) -> io::Result<Output> {
    let stdin = child.stdin.take();
    let ((), output) = tokio::join!(feed(stdin, prompt), child.wait_with_output());
    output
}

async fn feed(stdin: Option<ChildStdin>, prompt: &Prompt) {
    if let Some(mut stdin) = stdin {
        // A program may answer without reading all of it.
        let _ = stdin.write_all(prompt.text().as_bytes()).await;
    }
}

fn answer_in(output: &Output) -> Result<Answer, Fault> {
    if output.status.success() {
        let reply = String::from_utf8_lossy(&output.stdout);
        return Ok(Answer::of(reply, Ending::Stop));
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    let last_line = stderr.trim().lines().last().unwrap_or_default();
    let message = format!("the command ended with {}: {last_line}", output.status);
    match output.status.code() {
        Some(NOT_EXECUTABLE | NOT_FOUND) => Err(Fault::Fatal(message)),
        _ => Err(Fault::Rejected(message)),
    }
}
