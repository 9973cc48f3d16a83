//! `repobench apply`.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result};
use console::Style;
use repobench_common::jsonl;
use repobench_patch::internal::read_reply;
use repobench_patch::{Format, Patched, Reason, Refusal, Root};
use repobench_report::{counted, printable};
use serde_json::json;

use super::choices::one_of;
use super::output::{Status, print, print_json, tell};
use super::root::open_root;
use crate::applying::{Outcome, apply_reply, undo};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  pbpaste | repobench apply --dry-run")]
pub struct Apply {
    /// The file that holds the model's reply
    #[arg(default_value = "-")]
    reply: PathBuf,
    /// The project's folder. Nothing outside it is read or written
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// The reply's format [default: detected]
    #[arg(long, value_parser = one_of::<Format>())]
    format: Option<Format>,
    /// Show the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Take back the last apply in this root, unless a file has changed since
    #[arg(long, conflicts_with_all = ["reply", "format"])]
    undo: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Apply {
    pub fn execute(self) -> Result<Status> {
        let root = open_root(&self.root)?;
        let outcome = if self.undo {
            undo(&root, self.dry_run).map(|outcome| (None, outcome))
        } else {
            self.apply(&root)?
                .map(|(format, outcome)| (Some(format), outcome))
        };
        match &outcome {
            Ok((format, outcome)) => self.show(*format, outcome)?,
            Err(refusal) => self.show_refusal(refusal)?,
        }
        Ok(Status::done_if(outcome.is_ok()))
    }

    fn apply(&self, root: &Root) -> Result<Result<(Format, Outcome), Refusal>> {
        match read_reply(jsonl::open(&self.reply)?) {
            Ok(reply) => Ok(apply_reply(root, &reply, self.format, self.dry_run)),
            Err(error) if error.kind() == ErrorKind::InvalidData => Ok(Err(
                Reason::Malformed.because("The reply is not UTF-8 text.")
            )),
            Err(error) => Err(error).context(format!("cannot read {}", self.reply.display())),
        }
    }

    /// An undo has no `format`.
    fn show(&self, format: Option<Format>, outcome: &Outcome) -> Result<()> {
        let Outcome { diff, warnings, .. } = outcome;
        if self.json {
            print_json(&json!({
                "applied": true,
                "reason": null,
                "dry_run": self.dry_run,
                "format": format,
                "edits": outcome.patched.edits,
                "warnings": warnings,
                "diff": diff,
            }))?;
        } else {
            print(&coloured(&printable(diff)))?;
            tell(&self.summary(&outcome.patched));
        }
        for warning in warnings {
            tell(&format!("warning: {warning}"));
        }
        Ok(())
    }

    fn summary(&self, patched: &Patched) -> String {
        let files = counted(patched.files.len(), "file");
        let verb = match (self.undo, self.dry_run) {
            (true, true) => return format!("would put back {files}"),
            (true, false) => return format!("put back {files}"),
            (false, true) => "would apply",
            (false, false) => "applied",
        };
        let skipped = patched
            .edits
            .iter()
            .filter(|edit| edit.action == "already-applied")
            .count();
        let edits = counted(patched.edits.len() - skipped, "edit");
        let mut summary = format!("{verb} {edits} to {files}");
        if skipped > 0 {
            summary += &format!("; {skipped} already applied");
        }
        summary
    }

    fn show_refusal(&self, refusal: &Refusal) -> Result<()> {
        tell(&format!("Nothing was changed. {refusal}"));
        if self.json {
            print_json(&json!({
                "applied": false,
                "reason": refusal.reason,
                "message": refusal.message,
                "edits": [],
            }))?;
        }
        Ok(())
    }
}

fn coloured(diff: &str) -> String {
    diff.lines()
        .map(|line| format!("{}\n", style_of(line).apply_to(line)))
        .collect()
}

fn style_of(diff_line: &str) -> Style {
    if diff_line.starts_with("--- ") || diff_line.starts_with("+++ ") {
        return Style::new().bold();
    }
    match diff_line.bytes().next() {
        Some(b'+') => Style::new().green(),
        Some(b'-') => Style::new().red(),
        Some(b'@') => Style::new().cyan(),
        _ => Style::new(),
    }
}
