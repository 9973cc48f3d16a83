use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use repobench_common::jsonl;
use repobench_edit::Generated;
use repobench_edit::audit::{Audit, Counts};
use repobench_report::{Table, figure};
use repobench_run::{EditSource, progress_bar};
use serde_json::{Value, json};

use super::arguments::TaskChoice;
use super::{Done, print, print_json, tell};

const DEFAULT_SEEDS: std::ops::Range<u64> = 0..3;

#[derive(clap::Args)]
#[command(
    after_help = "Without a seed, it audits 0..3.\n\nExample:\n  repobench audit --seeds 0..20 --language all --format all"
)]
pub struct AuditCommand {
    /// Write each varied file, and whether it passed, as JSON Lines, for other judges
    #[arg(long, value_name = "FILE")]
    variants: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: TaskChoice,
}

impl AuditCommand {
    pub fn execute(self) -> Result<Done> {
        let (seeds, selection) = (
            self.choice.given_seeds().unwrap_or(DEFAULT_SEEDS),
            self.choice.selection(),
        );
        let bar = progress_bar(
            "auditing",
            selection
                .slots(0)
                .len()
                .saturating_mul((seeds.end - seeds.start) as usize),
        );
        let mut out = self
            .variants
            .as_ref()
            .map(|path| {
                std::fs::File::create(path)
                    .with_context(|| format!("cannot write {}", path.display()))
            })
            .transpose()?;
        let mut audit = Audit::default();
        for batch in jsonl::batches(
            EditSource::generated(seeds, &selection, self.choice.from.as_deref())?.map(Ok),
            180,
        ) {
            let audit_one = |generated: &Generated| {
                let mut variants: Vec<Value> = Vec::new();
                let mut audit = Audit::of(generated, |probe, passed| {
                    let file = probe.file.as_ref().filter(|_| self.variants.is_some());
                    variants.extend(file.map(|(path, text)| json!({ "id": generated.task.id, "kind": probe.kind, "passed": passed, "path": path, "text": text })));
                });
                // A task's files are the same in every format, and so is a guess at its targets.
                if selection
                    .formats
                    .first()
                    .is_some_and(|first| *first != generated.task.format)
                {
                    audit.shortcuts.clear();
                }
                bar.inc(1);
                (audit, variants)
            };
            for (found, variants) in batch?
                .par_iter()
                .with_max_len(1)
                .map(audit_one)
                .collect::<Vec<_>>()
            {
                audit = audit.merge(found);
                out.iter_mut().try_for_each(|out| {
                    variants
                        .iter()
                        .try_for_each(|variant| jsonl::write(out, variant))
                })?;
            }
        }
        drop(bar);
        ensure!(
            audit.tasks > 0,
            "the repository supplies none of the chosen tasks"
        );
        let audit = audit.conclude();
        if self.json {
            print_json(&audit)?
        } else {
            print(&tables(&audit))?
        }
        audit.faults.iter().take(50).for_each(|fault| tell(fault));
        Ok(audit.faults.is_empty())
    }
}

fn tables(audit: &Audit) -> String {
    let rows = |kinds: &BTreeMap<&str, Counts>, figures: fn(&Counts) -> Vec<usize>| {
        kinds
            .iter()
            .map(|(kind, counts)| {
                std::iter::once(kind.to_string())
                    .chain(figures(counts).iter().map(usize::to_string))
                    .collect()
            })
            .collect::<Vec<_>>()
    };
    let shortcuts = audit.shortcuts.iter().map(|(name, shortcut)| {
        let share = |hits: f64| figure(100.0 * hits / shortcut.guesses as f64, 1);
        vec![
            name.to_string(),
            shortcut.guesses.to_string(),
            share(shortcut.hits as f64),
            share(shortcut.by_chance),
            shortcut.passes.to_string(),
        ]
    });
    let tables = [
        Table::new(
            "Must pass",
            ["reply", "tried", "false failures"],
            rows(&audit.must_pass, |counts| {
                vec![counts.replies, counts.false_failures]
            }),
        ),
        Table::new(
            "Must fail",
            ["reply", "tried", "false passes", "wrong reason"],
            rows(&audit.must_fail, |counts| {
                vec![counts.replies, counts.false_passes, counts.wrong_reasons]
            }),
        ),
        Table::new(
            "Shortcuts",
            [
                "solver",
                "guesses",
                "% right",
                "% by chance",
                "medium or hard tasks passed",
            ],
            shortcuts,
        ),
    ];
    let Counts {
        replies,
        false_passes,
        false_failures,
        wrong_reasons,
    } = audit.total;
    let tables: String = tables.iter().map(|table| table.terminal() + "\n").collect();
    format!(
        "{tables}{} tasks, {replies} replies: {false_passes} false passes, {false_failures} false failures, {wrong_reasons} wrong reasons\n",
        audit.tasks
    )
}
