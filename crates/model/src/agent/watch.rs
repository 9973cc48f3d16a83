//! Follows an agent to its end, or to a limit, and leaves nothing of its process group.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use repobench_common::MAX_REPLY_BYTES;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::time::{sleep, timeout};

use crate::shell::{Process, last_line};

/// Of each stream. The rest is read for the agent's report, and not stored.
const KEPT_BYTES: usize = 64 << 10;
/// A process that left the group may hold the pipes open for ever.
const LAST_READ: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub enum End {
    Exit(ExitStatus),
    TimeLimit,
    /// It printed more than a reply may hold.
    Flood,
}

pub struct Transcript {
    pub end: End,
    pub stdout: String,
    stderr: String,
}

pub async fn watch(mut process: Process, time_limit: Duration) -> io::Result<Transcript> {
    let mut stdout = Stream::of(process.child.stdout.take());
    let mut stderr = Stream::of(process.child.stderr.take());
    let end = tokio::select! {
        status = process.child.wait() => End::Exit(status?),
        () = stdout.flood() => End::Flood,
        () = stderr.flood() => End::Flood,
        () = sleep(time_limit) => End::TimeLimit,
    };
    process.end_group();
    process.child.wait().await?;
    let rest = async { tokio::join!(stdout.read(), stderr.read()) };
    let _ = timeout(LAST_READ, rest).await;
    Ok(Transcript {
        end,
        stdout: stdout.text(),
        stderr: stderr.text(),
    })
}

struct Stream<R> {
    pipe: Option<R>,
    bytes: Vec<u8>,
}

impl<R: AsyncRead + Unpin> Stream<R> {
    fn of(pipe: Option<R>) -> Self {
        Self {
            pipe,
            bytes: Vec::new(),
        }
    }

    /// To its end, or past the limit.
    async fn read(&mut self) {
        while self.bytes.len() <= MAX_REPLY_BYTES
            && let Some(pipe) = &mut self.pipe
            && let Ok(1..) = pipe.read_buf(&mut self.bytes).await
        {}
    }

    /// Reads, and returns only past the limit.
    async fn flood(&mut self) {
        self.read().await;
        if self.bytes.len() <= MAX_REPLY_BYTES {
            std::future::pending::<()>().await;
        }
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }
}

impl Transcript {
    pub fn last_words(&self) -> &str {
        match last_line(&self.stderr) {
            "" => last_line(&self.stdout),
            line => line,
        }
    }

    pub fn to_keep(&self) -> String {
        let stdout = end_of(&self.stdout);
        match end_of(&self.stderr) {
            stderr if stderr.is_empty() => stdout,
            stderr => format!("{stdout}\n[stderr]\n{stderr}"),
        }
    }
}

/// Cutting at a space cannot leave half a key behind.
fn end_of(text: &str) -> String {
    if text.len() <= KEPT_BYTES {
        return text.to_owned();
    }
    let end = &text[text.ceil_char_boundary(text.len() - KEPT_BYTES)..];
    let end = end
        .split_once([' ', '\n', '"'])
        .map_or("", |(_, rest)| rest);
    format!(
        "[the first {} bytes are left out]\n{end}",
        text.len() - end.len()
    )
}
