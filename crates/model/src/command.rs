//! `cmd/` models: any program that reads a prompt and prints a reply.

use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};
use repobench_common::Ending;
use tokio::io::AsyncWriteExt;

use super::{Answer, Fault, Prompt, Settings};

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
        let (shell, flag) = if cfg!(windows) {
            ("cmd", "/C")
        } else {
            ("sh", "-c")
        };
        let mut command = tokio::process::Command::new(shell);
        command
            .args([flag, &self.line])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        let mut child = command
            .spawn()
            .map_err(|error| Fault::Fatal(format!("cannot start the command: {error}")))?;
        let stdin = child.stdin.take();
        let feed = async move {
            if let Some(mut stdin) = stdin {
                // A program may answer without reading all of it.
                let _ = stdin.write_all(prompt.text().as_bytes()).await;
            }
        };
        let finished = tokio::time::timeout(self.timeout, async {
            tokio::join!(feed, child.wait_with_output()).1
        })
        .await;
        let output = finished
            .map_err(|_| {
                Fault::Rejected(format!(
                    "the command ran for over {:?}; --timeout raises that",
                    self.timeout
                ))
            })?
            .map_err(|error| {
                Fault::Rejected(format!("cannot read the command's output: {error}"))
            })?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let message = format!(
            "the command ended with {}: {}",
            output.status,
            stderr.trim().lines().last().unwrap_or_default()
        );
        match output.status.code() {
            Some(0) => Ok(Answer::of(
                String::from_utf8_lossy(&output.stdout),
                Ending::Stop,
            )),
            // The shell's codes for a program that is not there or cannot run.
            Some(126 | 127) => Err(Fault::Fatal(message)),
            _ => Err(Fault::Rejected(message)),
        }
    }
}
