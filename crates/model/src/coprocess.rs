//! A user's program that stays running, and answers each line with a line.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use repobench_common::MAX_REPLY_BYTES;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::ChildStdout;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use crate::command::end_of;
use crate::network::block_on;
use crate::shell::{self, Process};

/// How long a program has to end by itself once its input or output has.
const TIME_TO_END: Duration = Duration::from_secs(2);

pub struct Coprocess {
    process: Process,
    /// A task writes the lines, for a program may answer before it has read them all.
    input: Option<UnboundedSender<String>>,
    output: BufReader<ChildStdout>,
    errors: JoinHandle<Vec<u8>>,
    patience: Duration,
}

impl Coprocess {
    /// `patience` is how long it may take over one answer.
    pub fn start(line: &str, patience: Duration) -> Result<Self> {
        block_on(async {
            let mut command = shell::command(line);
            // Python would otherwise hold back what it prints to a pipe.
            command.env("PYTHONUNBUFFERED", "1");
            let mut process = Process::spawn(&mut command).context("cannot start the command")?;
            let child = &mut process.child;
            let mut stdin = child.stdin.take().context("stdin is a pipe")?;
            let (input, mut lines) = unbounded_channel::<String>();
            tokio::spawn(async move {
                while let Some(line) = lines.recv().await
                    && stdin.write_all(line.as_bytes()).await.is_ok()
                {}
            });
            Ok(Self {
                input: Some(input),
                output: BufReader::new(child.stdout.take().context("stdout is a pipe")?),
                errors: tokio::spawn(end_of(child.stderr.take())),
                process,
                patience,
            })
        })
    }

    /// A program that no longer reads shows itself in `receive`.
    pub fn send(&self, line: String) {
        if let Some(input) = &self.input {
            let _ = input.send(line + "\n");
        }
    }

    /// The next line that is not blank.
    pub fn receive(&mut self) -> Result<String> {
        let patience = self.patience;
        block_on(async { timeout(patience, self.next_line()).await }).map_err(|_| {
            anyhow!(
                "it gave no answer in {patience:?}. It must answer each line as it comes, and \
                 flush; --timeout allows more time"
            )
        })?
    }

    async fn next_line(&mut self) -> Result<String> {
        loop {
            let mut line = String::new();
            let mut limited = (&mut self.output).take(MAX_REPLY_BYTES as u64);
            let bytes = limited.read_line(&mut line).await?;
            ensure!(bytes < MAX_REPLY_BYTES, "its answer has no end");
            if bytes == 0 {
                bail!(self.last_words().await);
            }
            if !line.trim().is_empty() {
                return Ok(line);
            }
        }
    }

    async fn last_words(&mut self) -> String {
        let Ok(Ok(status)) = timeout(TIME_TO_END, self.process.child.wait()).await else {
            return "it closed its output".to_owned();
        };
        self.process.end_group();
        let errors = timeout(TIME_TO_END, &mut self.errors).await;
        let errors = errors.ok().and_then(Result::ok).unwrap_or_default();
        match shell::last_line(&String::from_utf8_lossy(&errors)) {
            "" => format!("it ended with {status}"),
            words => format!("it ended with {status}: {words}"),
        }
    }
}

impl Drop for Coprocess {
    /// Closes its input first, so that it can save what it wants to.
    fn drop(&mut self) {
        self.input = None;
        let _ = block_on(async { timeout(TIME_TO_END, self.process.child.wait()).await });
        self.process.end_group();
    }
}
