//! Runs an agent on one task, and tells its work from its faults.

use std::ffi::OsString;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use repobench_common::{Ending, FolderChanges};

use super::environment::telltales;
use super::folder::TaskFolder;
use super::reports::Report;
use super::watch::{End, Transcript, watch};
use crate::answer::{Answer, Remark, Usage};
use crate::errors::evidence::shortened;
use crate::fault::Fault;
use crate::request::Request;
use crate::settings::Settings;
use crate::shell::{self, Process};

/// Names a file that holds the request, which is on stdin too.
const REQUEST_VARIABLE: &str = "REPOBENCH_REQUEST";

pub struct Agent {
    line: String,
    time_limit: Duration,
    withheld: OnceLock<Vec<OsString>>,
}

impl Agent {
    pub fn new(settings: &Settings) -> Result<Self> {
        let line = settings.command.clone().context(
            "an agent/ model needs --command, a program that reads the request and edits the \
             files in its folder",
        )?;
        Ok(Self {
            line,
            time_limit: settings.stall_timeout(),
            withheld: OnceLock::new(),
        })
    }

    pub fn keep_away_from(&self, run_folder: &Path) -> Result<()> {
        let run_folder = run_folder.canonicalize()?;
        let temporary = std::env::temp_dir();
        ensure!(
            !temporary
                .canonicalize()
                .is_ok_and(|path| path.starts_with(&run_folder)),
            "the folder for temporary files, {}, lies in the run folder, so an agent would work \
             among the answers. Set TMPDIR to another",
            temporary.display()
        );
        self.withheld.get_or_init(|| telltales(&run_folder));
        Ok(())
    }

    /// Sets `wasted` to what an agent reports that it used before it failed.
    pub async fn ask(&self, request: &Request, wasted: &mut Usage) -> Result<Answer, Fault> {
        let text = request.prompt.text();
        let folder = TaskFolder::create(&request.files, &text)
            .map_err(|error| Fault::Fatal(format!("cannot make the agent's folder: {error}")))?;
        let process = Process::start(&mut self.command_in(&folder), text)?;
        let transcript = watch(process, self.time_limit).await;
        let transcript = transcript.map_err(shell::unreadable)?;
        let report = Report::read(&transcript.stdout);
        let changes = folder.changes_from(&request.files);
        if let Some(fault) = self.fault_in(&transcript, &report, &changes) {
            *wasted = report.usage;
            return Err(fault);
        }
        Ok(answer(&transcript, report.usage, changes))
    }

    fn command_in(&self, folder: &TaskFolder) -> tokio::process::Command {
        let mut command = shell::command(&self.line);
        for name in self.withheld.get().into_iter().flatten() {
            command.env_remove(name);
        }
        command
            .current_dir(folder.project())
            .env("PWD", folder.project())
            .env(REQUEST_VARIABLE, folder.request())
            // Otherwise git could find a repository above the temporary files.
            .env("GIT_CEILING_DIRECTORIES", folder.root());
        command
    }

    /// An agent that was ended before it changed a file may never have reached its model.
    fn fault_in(
        &self,
        transcript: &Transcript,
        report: &Report,
        changes: &FolderChanges,
    ) -> Option<Fault> {
        let cause = shortened(report.failure.as_deref().unwrap_or(transcript.last_words()));
        let cause = if cause.is_empty() {
            "(it printed nothing)"
        } else {
            cause
        };
        let message = match transcript.end {
            End::Exit(_) if report.is_at_own_limit => return None,
            End::Exit(status) if shell::cannot_run(status) && changes.is_empty() => {
                return Some(Fault::Fatal(format!(
                    "the agent cannot start: {cause}. It runs in a fresh folder, so name its \
                     program and files by absolute paths"
                )));
            }
            End::Exit(status) if !status.success() => {
                format!("the agent ended with {status}: {cause}")
            }
            End::Exit(_) if report.failure.is_some() => format!("the agent failed: {cause}"),
            End::TimeLimit if changes.is_empty() => format!(
                "the agent changed nothing in {:?}, which --timeout raises. It last said: {cause}",
                self.time_limit
            ),
            End::Flood if changes.is_empty() => {
                "the agent printed more than the limit, and changed nothing".to_owned()
            }
            End::Exit(_) | End::TimeLimit | End::Flood => return None,
        };
        Some(Fault::Rejected(message))
    }
}

fn answer(transcript: &Transcript, usage: Usage, changes: FolderChanges) -> Answer {
    let (finish, remark) = match transcript.end {
        End::Exit(_) => (Ending::Stop, None),
        End::TimeLimit => (Ending::Length, Some(Remark::TimedOut)),
        End::Flood => (Ending::Length, None),
    };
    Answer {
        changes: Some(changes),
        remarks: Vec::from_iter(remark),
        usage,
        ..Answer::of(transcript.to_keep(), finish)
    }
}
