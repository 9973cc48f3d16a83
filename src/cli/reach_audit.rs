//! `repobench audit --reach`.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;
use repobench_edit::reach::{AUDITED_STEPS, Audit, AuditedRung, ReachSelection};
use repobench_report::{Table, figure};
use repobench_run::progress_bar;

use super::output::{Status, print, print_json, tell};

const MAX_FAULTS_TOLD: usize = 50;

pub fn audit_reach(seeds: Range<u64>, mut selection: ReachSelection, json: bool) -> Result<Status> {
    if selection.steps.is_empty() {
        selection.steps = AUDITED_STEPS.to_vec();
    }
    let audit = audit_seeds(seeds, &selection).conclude();
    if json {
        print_json(&audit)?;
    } else {
        print(&terminal(&audit))?;
    }
    for fault in audit.faults.iter().take(MAX_FAULTS_TOLD) {
        tell(fault);
    }
    Ok(Status::done_if(audit.faults.is_empty()))
}

fn audit_seeds(seeds: Range<u64>, selection: &ReachSelection) -> Audit {
    let tasks = selection
        .slots(0)
        .len()
        .saturating_mul((seeds.end - seeds.start) as usize);
    let bar = progress_bar("auditing", tasks);
    let slots = seeds.into_par_iter().flat_map(|seed| selection.slots(seed));
    let audits = slots.map(|slot| Audit::of(&slot)).inspect(|_| bar.inc(1));
    audits.reduce(Audit::default, Audit::merge)
}

fn terminal(audit: &Audit) -> String {
    let title = "Steps that are needed, and tasks that a shortcut passes";
    let header = ["family", "steps", "tasks", "left out", "% needed"];
    let mut table = Table::new(title, header, audit.rungs.iter().map(row));
    let shortcuts = audit
        .rungs
        .iter()
        .take(1)
        .flat_map(|rung| rung.shortcuts.keys());
    table.header.extend(shortcuts.map(ToString::to_string));
    let Audit {
        tasks,
        replies,
        false_passes,
        false_failures,
        ..
    } = audit;
    format!(
        "{}\n{tasks} tasks, {replies} replies: {false_passes} false passes, \
         {false_failures} false failures\n",
        table.terminal()
    )
}

fn row(rung: &AuditedRung) -> Vec<String> {
    let mut row = vec![
        rung.family.to_string(),
        rung.steps.to_string(),
        rung.tasks.to_string(),
        rung.left_out.to_string(),
        figure(100.0 * rung.needed as f64 / rung.left_out as f64, 1),
    ];
    row.extend(rung.shortcuts.values().map(ToString::to_string));
    row
}
