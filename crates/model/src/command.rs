//! `cmd/` models: any program that reads a prompt and prints a reply.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Context, Result};
use repobench_common::{Ending, MAX_REPLY_BYTES};
use tokio::io::AsyncReadExt;
use tokio::process::{Child, ChildStderr};

use crate::answer::Answer;
use crate::fault::Fault;
use crate::request::Prompt;
use crate::settings::Settings;
use crate::shell::{self, Process};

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
        let mut process = Process::start(&mut shell::command(&self.line), prompt.text())?;
        match tokio::time::timeout(self.timeout, answer(&mut process.child)).await {
            Ok(outcome) => outcome.map_err(shell::unreadable)?,
            Err(_) => Err(Fault::Rejected(format!(
                "the command ran for over {:?}; --timeout raises that",
                self.timeout
            ))),
        }
    }
}

/// Reads both pipes at once, for either may fill up.
async fn answer(child: &mut Child) -> io::Result<Result<Answer, Fault>> {
    let stderr = tokio::spawn(end_of(child.stderr.take()));
    let mut reply = Vec::new();
    if let Some(stdout) = &mut child.stdout {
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
    let status = child.wait().await?;
    if status.success() {
        return Ok(Ok(Answer::of(
            String::from_utf8_lossy(&reply),
            Ending::Stop,
        )));
    }
    Ok(Err(fault_of(status, &stderr.await?)))
}

pub async fn end_of(mut stderr: Option<ChildStderr>) -> Vec<u8> {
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
    let last_line = shell::last_line(&stderr);
    let message = format!("the command ended with {status}: {last_line}");
    if shell::cannot_run(status) {
        Fault::Fatal(message)
    } else {
        Fault::Rejected(message)
    }
}
