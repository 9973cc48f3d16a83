//! A user's shell command, in a process group of its own.

use std::io;
use std::process::{ExitStatus, Stdio};

use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStdin, Command};

use crate::fault::Fault;

const SHELL: &str = if cfg!(windows) { "cmd" } else { "sh" };
const SHELL_FLAG: &str = if cfg!(windows) { "/C" } else { "-c" };
/// The shell's exit code for a program that cannot run.
const NOT_EXECUTABLE: i32 = 126;
/// The shell's exit code for a program that is not there.
const NOT_FOUND: i32 = 127;

pub fn command(line: &str) -> Command {
    let mut command = Command::new(SHELL);
    #[cfg(unix)]
    command.process_group(0);
    command
        .args([SHELL_FLAG, line])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true);
    command
}

/// A running command. Dropping it before its end also ends all that it has started.
pub struct Process {
    pub child: Child,
    /// The child forgets its id once it has ended, and its group may outlive it.
    group: Option<u32>,
}

impl Process {
    pub fn start(command: &mut Command, input: String) -> Result<Self, Fault> {
        let mut process = Self::spawn(command)
            .map_err(|error| Fault::Fatal(format!("cannot start the command: {error}")))?;
        tokio::spawn(feed(process.child.stdin.take(), input));
        Ok(process)
    }

    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let child = command.spawn()?;
        Ok(Self {
            group: child.id(),
            child,
        })
    }

    pub fn end_group(&mut self) {
        if let Some(group) = self.group.take() {
            kill_group(group);
        }
        let _ = self.child.start_kill();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if self.child.id().is_some() {
            self.end_group();
        }
    }
}

#[cfg(unix)]
fn kill_group(group: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = Pid::from_raw(group.cast_signed()) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn kill_group(_group: u32) {}

async fn feed(stdin: Option<ChildStdin>, input: String) {
    if let Some(mut stdin) = stdin {
        // A program may answer without reading all of it.
        let _ = stdin.write_all(input.as_bytes()).await;
    }
}

pub fn last_line(output: &str) -> &str {
    output.trim().lines().last().unwrap_or_default()
}

pub fn cannot_run(status: ExitStatus) -> bool {
    matches!(status.code(), Some(NOT_EXECUTABLE | NOT_FOUND))
}

pub fn unreadable(error: io::Error) -> Fault {
    Fault::Rejected(format!("cannot read the command's output: {error}"))
}
