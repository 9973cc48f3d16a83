//! `cmd/` models: any program that reads a prompt and prints a reply.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use repobench_common::{Ending, MAX_REPLY_BYTES};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::{Child, ChildStderr, ChildStdin};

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
const KEPT_STDERR_BYTES: usize = 4_096;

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
        let mut process = Process(child);
        match tokio::time::timeout(self.timeout, process.answer(prompt)).await {
            Ok(Ok(outcome)) => outcome,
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
        let mut command = tokio::process::Command::new(SHELL);
        #[cfg(unix)]
        command.process_group(0);
        command
            .args([SHELL_FLAG, &self.line])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true)
            .spawn()
    }
}

/// A running command. Dropping it before its end also ends all that it has started.
struct Process(Child);

impl Process {
    /// Writes and reads at once, for any pipe may fill up.
    async fn answer(&mut self, prompt: &Prompt) -> io::Result<Result<Answer, Fault>> {
        tokio::spawn(feed(self.0.stdin.take(), prompt.text()));
        let stderr = tokio::spawn(end_of(self.0.stderr.take()));
        let mut reply = Vec::new();
        if let Some(stdout) = &mut self.0.stdout {
            let mut limited = stdout.take(MAX_REPLY_BYTES as u64 + 1);
            limited.read_to_end(&mut reply).await?;
        }
        if reply.len() > MAX_REPLY_BYTES {
            reply.truncate(MAX_REPLY_BYTES);
            return Ok(Ok(Answer::of(
                String::from_utf8_lossy(&reply),
                Ending::Length,
            )));
        }
        let status = self.0.wait().await?;
        if status.success() {
            return Ok(Ok(Answer::of(
                String::from_utf8_lossy(&reply),
                Ending::Stop,
            )));
        }
        Ok(Err(fault_of(status, &stderr.await?)))
    }
}

#[cfg(unix)]
impl Drop for Process {
    fn drop(&mut self) {
        use rustix::process::{Pid, Signal, kill_process_group};
        if let Some(group) = self.0.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}

async fn feed(stdin: Option<ChildStdin>, prompt: String) {
    if let Some(mut stdin) = stdin {
        // A program may answer without reading all of it.
        let _ = stdin.write_all(prompt.as_bytes()).await;
    }
}

async fn end_of(mut stderr: Option<ChildStderr>) -> Vec<u8> {
    let mut kept = Vec::new();
    while let Some(stderr) = &mut stderr
        && let Ok(1..) = stderr.read_buf(&mut kept).await
    {
        kept.drain(..kept.len().saturating_sub(KEPT_STDERR_BYTES));
    }
    kept
}

fn fault_of(status: ExitStatus, stderr: &[u8]) -> Fault {
    let stderr = String::from_utf8_lossy(stderr);
    let last_line = stderr.trim().lines().last().unwrap_or_default();
    let message = format!("the command ended with {status}: {last_line}");
    match status.code() {
        Some(NOT_EXECUTABLE | NOT_FOUND) => Fault::Fatal(message),
        _ => Fault::Rejected(message),
    }
}
