//! Several runs side by side.

use std::collections::BTreeSet;

use repobench_run::Benchmark;

use crate::glossary::Primer;
use crate::ranking::{Conclusion, Contender, Entrant, Field, Margin, fields};
use crate::reach::limit_text;
use crate::results::Results;
use crate::summary::Summary;
use crate::table::Table;
use crate::wording::{counted, dollars};

const UNEQUAL_LIMITS: &str =
    "The output limits differ or are unknown, and a higher one lets a model reason for longer.";

/// A ranking with its conclusion for each field, and a table of the other runs.
pub fn overviews(runs: &[Results], summaries: &[Summary]) -> Vec<Table> {
    let mut fields = fields(runs);
    fields.retain(|field| field.entrants.len() > 1);
    let is_ranked = |run: &usize| {
        fields
            .iter()
            .flat_map(|field| &field.entrants)
            .any(|entrant| entrant.run == *run)
    };
    let others = (0..runs.len()).filter(|run| !is_ranked(run));
    let header = [
        "model",
        "result",
        "95% interval",
        "cost a task",
        "benchmark",
        "tasks",
        "folder",
    ];
    let rows = others.map(|run| unranked_row(&summaries[run]));
    let mut tables = vec![Table::new("Runs with none to be set against", header, rows)];
    tables.retain(|table| !table.rows.is_empty());
    tables.extend(fields.iter().map(|field| ranking(field, summaries)));
    tables
}

pub fn title_of(field: &Field) -> String {
    match field.same_tasks() {
        Some(tasks) => format!("Ranking on the same {}", counted(tasks, "task")),
        None if field.question == Benchmark::Reach => "Ranking by reach".to_owned(),
        None => "Ranking of runs that do not all have the same tasks".to_owned(),
    }
}

/// Controls are yardsticks, so they are left out of it where there are models.
pub fn conclusion_of(field: &Field, summaries: &[Summary]) -> Option<Conclusion> {
    let has_models = field
        .entrants
        .iter()
        .any(|entrant| !summaries[entrant.run].control);
    let mut entrants = Vec::from_iter(&field.entrants);
    entrants.retain(|entrant| !has_models || !summaries[entrant.run].control);
    let contenders = entrants.iter().map(|entrant| Contender {
        name: &summaries[entrant.run].name,
        strength: &entrant.strength,
        cost_per_pass: summaries[entrant.run].cost_per_pass,
    });
    let mut conclusion = Conclusion::of(&Vec::from_iter(contenders))?;
    let most_tasks = entrants.iter().map(|entrant| entrant.tasks()).max()?;
    let limits = BTreeSet::from_iter(
        entrants
            .iter()
            .map(|entrant| summaries[entrant.run].output_limit),
    );
    if field.question == Benchmark::Reach && (limits.len() > 1 || limits.contains(&None)) {
        conclusion.reasons.push(UNEQUAL_LIMITS.to_owned());
    }
    for entrant in entrants {
        conclusion
            .reasons
            .extend(caveats(entrant, &summaries[entrant.run], most_tasks));
    }
    Some(conclusion)
}

fn caveats(
    entrant: &Entrant,
    summary: &Summary,
    most_tasks: usize,
) -> impl Iterator<Item = String> {
    let Summary { name, answered, .. } = summary;
    let tasks = entrant.tasks();
    let limited = summary.truncated + summary.context_overflow;
    let caveats = [
        (tasks < most_tasks).then(|| format!("{name} has only {tasks} tasks, against {most_tasks}, so its place is less sure.")),
        (limited > 0).then(|| format!("{name} lost {limited} of {answered} answers to its output limit or its context, and may do better with more room.")),
    ];
    caveats.into_iter().flatten()
}

/// The last column of a ranking, which depends on what is ranked.
pub fn last_column(field: &Field) -> (&'static str, fn(&Summary) -> String) {
    if field.question == Benchmark::Reach {
        return ("output limit", |summary| limit_text(summary.output_limit));
    }
    ("cost a pass", |summary| {
        match (summary.cost, summary.cost_per_pass) {
            (Some(_), None) => "no pass".to_owned(),
            (_, cost) => dollars(cost),
        }
    })
}

fn ranking(field: &Field, summaries: &[Summary]) -> Table {
    let (last_title, last_cell) = last_column(field);
    let header = [
        &[
            "#",
            "model",
            Primer::of(field.question).figure,
            "95% interval",
        ][..],
        &Margin::HEADER,
        &["cost a task", last_title, "folder"],
    ];
    let row = |entrant: &Entrant| {
        let summary = &summaries[entrant.run];
        let [difference, verdict] = Margin::cells(field.against_best(entrant).as_ref());
        vec![
            entrant.rank.to_string(),
            summary.name.clone(),
            summary.figure_text(),
            summary.interval_text(),
            difference,
            verdict,
            dollars(summary.cost_of_task()),
            last_cell(summary),
            summary.out.clone(),
        ]
    };
    let mut table = Table::new(
        &title_of(field),
        header.concat(),
        field.entrants.iter().map(row),
    );
    if let Some(Conclusion { headline, reasons }) = conclusion_of(field, summaries) {
        table.notes = [vec![headline], reasons].concat();
    }
    table
}

fn unranked_row(summary: &Summary) -> Vec<String> {
    vec![
        summary.name.clone(),
        summary.figure_text(),
        summary.interval_text(),
        dollars(summary.cost_of_task()),
        summary.benchmark.to_string(),
        summary.tasks.to_string(),
        summary.out.clone(),
    ]
}
