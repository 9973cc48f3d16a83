//! `repobench apply`.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result};
use console::Style;
use repobench_common::jsonl;
use repobench_patch::internal::{Review, parse_reply, read_reply};
use repobench_patch::{Format, Patched, Reason, Refusal, Root};
use repobench_report::{counted, printable};
use serde_json::json;

use super::choices::one_of;
use super::output::{Status, print, print_json, tell};
use super::root::open_root;
use crate::warnings::warnings;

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
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// What became of a reply that applies.
struct Outcome {
    format: Format,
    patched: Patched,
    feedback: Feedback,
}

struct Feedback {
    diff: String,
    warnings: Vec<String>,
}

impl Feedback {
    fn on(patched: &Patched) -> Self {
        let review = Review::of(patched);
        Self {
            diff: review.diff(),
            warnings: warnings(&review),
        }
    }
}

impl Apply {
    pub fn execute(self) -> Result<Status> {
        let root = open_root(&self.root)?;
        let outcome = match read_reply(jsonl::open(&self.reply)?) {
            Ok(reply) => self.apply(&root, &reply),
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                Err(Reason::Malformed.because("The reply is not UTF-8 text."))
            }
            Err(error) => {
                return Err(error).context(format!("cannot read {}", self.reply.display()));
            }
        };
        match &outcome {
            Ok(outcome) => self.show(outcome)?,
            Err(refusal) => self.show_refusal(refusal)?,
        }
        Ok(Status::done_if(outcome.is_ok()))
    }

    fn apply(&self, root: &Root, reply: &str) -> Result<Outcome, Refusal> {
        let (format, edits) = parse_reply(reply, self.format)?;
        let patched = root.plan(&edits)?;
        if !self.dry_run {
            root.write(&patched)?;
        }
        let feedback = Feedback::on(&patched);
        Ok(Outcome {
            format,
            patched,
            feedback,
        })
    }

    fn show(&self, outcome: &Outcome) -> Result<()> {
        let Feedback { diff, warnings } = &outcome.feedback;
        if self.json {
            print_json(&json!({
                "applied": true,
                "reason": null,
                "dry_run": self.dry_run,
                "format": outcome.format,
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
        let verb = if self.dry_run {
            "would apply"
        } else {
            "applied"
        };
        let skipped = patched
            .edits
            .iter()
            .filter(|edit| edit.action == "already-applied")
            .count();
        let edits = counted(patched.edits.len() - skipped, "edit");
        let files = counted(patched.files.len(), "file");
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
