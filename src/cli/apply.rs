use std::io::Read;
use std::path::PathBuf;

use anyhow::{Context, Result};
use console::Style;
use serde_json::json;

use super::{Done, print, print_json, tell};
use crate::jsonl;
use crate::names::one_of;
use crate::patch::disk::Root;
use crate::patch::review::review;
use crate::patch::{Format, MAX_REPLY_BYTES, Reason, parse_reply};
use crate::report::printable;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  pbpaste | repobench apply --dry-run")]
pub struct Apply {
    /// The file that holds the model's reply
    #[arg(default_value = "-")]
    reply: PathBuf,
    /// The project's folder. Nothing outside it is read or written
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// xml, search-replace, udiff, patch, json, selectors or whole [default: detected]
    #[arg(long, value_parser = one_of::<Format>)]
    format: Option<Format>,
    /// Show the diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl Apply {
    pub fn execute(self) -> Result<Done> {
        let root = Root::open(&self.root).with_context(|| format!("cannot open the root {}", self.root.display()))?;
        let mut bytes = Vec::new();
        jsonl::open(&self.reply)?
            .take(MAX_REPLY_BYTES as u64 + 4)
            .read_to_end(&mut bytes)
            .with_context(|| format!("cannot read {}", self.reply.display()))?;
        // Where the read stopped at the limit, a split character is not the fault to name.
        let reply = if bytes.len() > MAX_REPLY_BYTES {
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        } else {
            String::from_utf8(bytes)
        };
        let outcome = reply.map_err(|_| Reason::Malformed.because("The reply is not UTF-8 text.")).and_then(|reply| {
            let (format, edits) = parse_reply(&reply, self.format)?;
            let patched = root.plan(&edits)?;
            if !self.dry_run {
                root.write(&patched)?;
            }
            Ok((format, patched))
        });
        let (format, patched) = match outcome {
            Ok(applied) => applied,
            Err(refusal) => {
                tell(&format!("Nothing was changed. {refusal}"));
                if self.json {
                    print_json(
                        &json!({ "applied": false, "reason": refusal.reason, "message": refusal.message, "edits": [] }),
                    )?;
                }
                return Ok(false);
            }
        };
        let review = review(&patched);
        if self.json {
            print_json(
                &json!({ "applied": true, "reason": null, "dry_run": self.dry_run, "format": format, "edits": patched.edits, "warnings": review.warnings, "diff": review.diff }),
            )?;
        } else {
            print(&coloured(&printable(&review.diff)))?;
            tell(&format!(
                "{} {} edits to {} files",
                if self.dry_run { "would apply" } else { "applied" },
                patched.edits.len(),
                patched.files.len()
            ));
        }
        review.warnings.iter().for_each(|warning| tell(&format!("warning: {warning}")));
        Ok(true)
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
    diff.lines().map(|line| format!("{}\n", style(line).apply_to(line))).collect()
}
