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
use super::{Done, print, print_json, tell};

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
    diff: String,
    warnings: Vec<String>,
}

impl Apply {
    pub fn execute(self) -> Result<Done> {
        let root = Root::open(&self.root)
            .with_context(|| format!("cannot open the root {}", self.root.display()))?;
        let outcome = match read_reply(jsonl::open(&self.reply)?) {
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                Err(Reason::Malformed.because("The reply is not UTF-8 text."))
            }
            reply => self.apply(
                &root,
                &reply.with_context(|| format!("cannot read {}", self.reply.display()))?,
            ),
        };
        match &outcome {
            Ok(outcome) => self.show(outcome)?,
            Err(refusal) => {
                tell(&format!("Nothing was changed. {refusal}"));
                if self.json {
                    print_json(
                        &json!({ "applied": false, "reason": refusal.reason, "message": refusal.message, "edits": [] }),
                    )?;
                }
            }
        }
        Ok(outcome.is_ok())
    }

    fn apply(&self, root: &Root, reply: &str) -> Result<Outcome, Refusal> {
        let (format, edits) = parse_reply(reply, self.format)?;
        let patched = root.plan(&edits)?;
        let (diff, warnings) = std::thread::scope(|scope| {
            // Writing and parsing take about as long as each other.
            let writing = (!self.dry_run).then(|| scope.spawn(|| root.write(&patched)));
            let review = Review::of(&patched);
            let shown = (review.diff(), crate::warnings::warnings(&review));
            writing
                .map_or(Ok(()), |writing| {
                    writing.join().expect("writing does not panic")
                })
                .map(|()| shown)
        })?;
        Ok(Outcome {
            format,
            patched,
            diff,
            warnings,
        })
    }

    fn show(
        &self,
        Outcome {
            format,
            patched,
            diff,
            warnings,
        }: &Outcome,
    ) -> Result<()> {
        if self.json {
            print_json(
                &json!({ "applied": true, "reason": null, "dry_run": self.dry_run, "format": format, "edits": patched.edits, "warnings": warnings, "diff": diff }),
            )?;
        } else {
            print(&coloured(&printable(diff)))?;
            let verb = if self.dry_run {
                "would apply"
            } else {
                "applied"
            };
            let (old, new): (Vec<_>, Vec<_>) = patched
                .edits
                .iter()
                .partition(|edit| edit.action == "already-applied");
            let skipped = if old.is_empty() {
                String::new()
            } else {
                format!("; {} already applied", old.len())
            };
            tell(&format!(
                "{verb} {} to {}{skipped}",
                counted(new.len(), "edit"),
                counted(patched.files.len(), "file")
            ));
        }
        warnings
            .iter()
            .for_each(|warning| tell(&format!("warning: {warning}")));
        Ok(())
    }
}

fn coloured(diff: &str) -> String {
    let style = |line: &str| match line.bytes().next() {
        _ if line.starts_with("--- ") || line.starts_with("+++ ") => Style::new().bold(),
        Some(b'+') => Style::new().green(),
        Some(b'-') => Style::new().red(),
        Some(b'@') => Style::new().cyan(),
        _ => Style::new(),
    };
    diff.lines()
        .map(|line| format!("{}\n", style(line).apply_to(line)))
        .collect()
}
