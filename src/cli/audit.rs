//! `repobench audit`.

use std::fs::File;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use repobench_common::jsonl;
use repobench_edit::audit::{Audit, Counts, Probe};
use repobench_edit::{Generated, Selection};
use repobench_report::{Table, figure};
use repobench_run::progress_bar;
use serde::Serialize;

use super::arguments::{NO_TASKS, ReachSwitch, TaskChoice};
use super::output::{Status, print, print_json, tell};
use super::reach_audit::audit_reach;

const AFTER_HELP: &str = "\
Without a seed, it audits 0..3.

Examples:
  repobench audit --seeds 0..20 --language all --format all
  repobench audit --reach --seeds 0..20 --language all";

const DEFAULT_SEEDS: Range<u64> = 0..3;
const TASKS_IN_BATCH: usize = 180;
const MAX_FAULTS_TOLD: usize = 50;

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct AuditCommand {
    /// Write each varied file, and whether it passed, as JSON Lines, for other judges
    #[arg(long, value_name = "FILE", conflicts_with = "reach")]
    variants: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    choice: TaskChoice,
    #[command(flatten)]
    reach: ReachSwitch,
}

/// A line of the `--variants` file.
#[derive(Serialize)]
struct Variant {
    id: String,
    kind: &'static str,
    passed: bool,
    path: String,
    text: String,
}

impl Variant {
    fn of(id: &str, probe: &Probe, passed: bool) -> Option<Self> {
        let (path, text) = probe.file.clone()?;
        Some(Self {
            id: id.to_owned(),
            kind: probe.kind,
            passed,
            path,
            text,
        })
    }
}

struct AuditedTask {
    audit: Audit,
    variants: Vec<Variant>,
}

impl AuditCommand {
    pub fn execute(self) -> Result<Status> {
        if self.reach.reach {
            let seeds = self.choice.given_seeds().unwrap_or(DEFAULT_SEEDS);
            return audit_reach(
                seeds,
                self.choice.reach_selection(&self.reach.steps),
                self.json,
            );
        }
        let audit = self.audit_all()?;
        ensure!(audit.tasks > 0, NO_TASKS);
        let audit = audit.conclude();
        if self.json {
            print_json(&audit)?;
        } else {
            print(&terminal(&audit))?;
        }
        for fault in audit.faults.iter().take(MAX_FAULTS_TOLD) {
            tell(fault);
        }
        Ok(Status::done_if(audit.faults.is_empty()))
    }

    fn audit_all(&self) -> Result<Audit> {
        let seeds = self.choice.given_seeds().unwrap_or(DEFAULT_SEEDS);
        let selection = self.choice.selection();
        let tasks = selection
            .slots(0)
            .len()
            .saturating_mul((seeds.end - seeds.start) as usize);
        let bar = progress_bar("auditing", tasks);
        let mut variants_file = self.variants.as_deref().map(create).transpose()?;
        let mut audit = Audit::default();
        for batch in jsonl::batches(self.choice.generate(seeds)?.map(Ok), TASKS_IN_BATCH) {
            let audited: Vec<AuditedTask> = batch?
                .par_iter()
                .with_max_len(1)
                .map(|generated| self.audit_task(generated, &selection))
                .inspect(|_| bar.inc(1))
                .collect();
            for task in audited {
                audit = audit.merge(task.audit);
                if let Some(file) = &mut variants_file {
                    write_variants(file, &task.variants)?;
                }
            }
        }
        Ok(audit)
    }

    fn audit_task(&self, generated: &Generated, selection: &Selection) -> AuditedTask {
        let mut variants = Vec::new();
        let mut audit = Audit::of(generated, |probe, passed| {
            if self.variants.is_some() {
                variants.extend(Variant::of(&generated.task.id, probe, passed));
            }
        });
        // A task's files are the same in every format, and so is a guess at its targets.
        if selection
            .formats
            .first()
            .is_some_and(|first| *first != generated.task.format)
        {
            audit.shortcuts.clear();
        }
        AuditedTask { audit, variants }
    }
}

fn create(path: &Path) -> Result<File> {
    File::create(path).with_context(|| format!("cannot write {}", path.display()))
}

fn write_variants(file: &mut File, variants: &[Variant]) -> Result<()> {
    for variant in variants {
        jsonl::write(file, variant)?;
    }
    Ok(())
}

fn terminal(audit: &Audit) -> String {
    let tables = [
        must_pass_table(audit),
        must_fail_table(audit),
        shortcuts_table(audit),
    ];
    let tables: String = tables.iter().map(|table| table.terminal() + "\n").collect();
    let tasks = audit.tasks;
    let Counts {
        replies,
        false_passes,
        false_failures,
        wrong_reasons,
    } = audit.total;
    format!(
        "{tables}{tasks} tasks, {replies} replies: {false_passes} false passes, \
         {false_failures} false failures, {wrong_reasons} wrong reasons\n"
    )
}

fn must_pass_table(audit: &Audit) -> Table {
    let mut rows = Vec::new();
    for (kind, counts) in &audit.must_pass {
        rows.push(vec![
            kind.to_string(),
            counts.replies.to_string(),
            counts.false_failures.to_string(),
        ]);
    }
    Table::new("Must pass", ["reply", "tried", "false failures"], rows)
}

fn must_fail_table(audit: &Audit) -> Table {
    let mut rows = Vec::new();
    for (kind, counts) in &audit.must_fail {
        rows.push(vec![
            kind.to_string(),
            counts.replies.to_string(),
            counts.false_passes.to_string(),
            counts.wrong_reasons.to_string(),
        ]);
    }
    Table::new(
        "Must fail",
        ["reply", "tried", "false passes", "wrong reason"],
        rows,
    )
}

fn shortcuts_table(audit: &Audit) -> Table {
    let mut rows = Vec::new();
    for (name, shortcut) in &audit.shortcuts {
        let guesses = shortcut.guesses as f64;
        rows.push(vec![
            name.to_string(),
            shortcut.guesses.to_string(),
            percent(shortcut.hits as f64, guesses),
            percent(shortcut.by_chance, guesses),
            shortcut.passes.to_string(),
        ]);
    }
    let header = [
        "solver",
        "guesses",
        "% right",
        "% by chance",
        "medium or hard tasks passed",
    ];
    Table::new("Shortcuts", header, rows)
}

fn percent(part: f64, whole: f64) -> String {
    figure(100.0 * part / whole, 1)
}
