//! The tables of one run.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use repobench_completion::metrics::{Metrics, Similarity};
use repobench_run::Mode;

use crate::detail::{EditDetail, Facet, LinesDetail, RetrievalDetail, Slice};
use crate::glossary::{meaning_of, reason_label};
use crate::outcome::{by_frequency, passes};
use crate::reach;
use crate::results::Results;
use crate::summary::{Detail, Summary};
use crate::table::{Leads, Table};
use crate::wording::{figure, tokens};

/// One run is the headline, and many would bury the other tables.
const RUNS_WORTH_A_TABLE: RangeInclusive<usize> = 2..=20;

pub fn tables(results: &Results, summary: &Summary) -> Vec<Table> {
    let mut tables = match &summary.detail {
        Detail::Edit(_) if summary.sealed => Vec::new(),
        Detail::Edit(detail) => edit_tables(results, detail),
        Detail::Reach(detail) => reach::tables(detail),
        Detail::Lines(detail) => line_tables(detail),
        Detail::Retrieval(detail) => vec![accuracy_table(detail)],
    };
    let reasons = by_frequency(&summary.reasons).into_iter();
    let rows = reasons.map(|(reason, tasks)| {
        vec![
            reason_label(*reason),
            tasks.to_string(),
            meaning_of(*reason).to_owned(),
        ]
    });
    tables.push(
        Table::new("Failure reasons", ["reason", "tasks", "meaning"], rows)
            .leading(Leads::Rows(&["result"])),
    );
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn edit_tables(results: &Results, detail: &EditDetail) -> Vec<Table> {
    let mut tables = vec![family_table(results)];
    for (facet, filter) in [
        (Facet::Repository, &["repository"]),
        (Facet::Language, &["language"]),
        (Facet::Format, &["format"]),
        (Facet::Scale, &["scale"]),
    ] {
        if let Some(slices) = detail.by.get(&facet).filter(|slices| slices.len() > 1) {
            tables.push(slice_table(facet, filter, slices));
        }
    }
    if RUNS_WORTH_A_TABLE.contains(&detail.runs.len()) {
        tables.push(seed_table(detail, results.mode()));
    }
    tables
}

fn family_table(results: &Results) -> Table {
    let cells = results.grouped(|task, _| {
        let task = task.edit()?;
        Some((task.family.to_string(), task.difficulty))
    });
    let families = BTreeSet::from_iter(cells.keys().map(|(family, _)| family));
    let difficulties = BTreeSet::from_iter(cells.keys().map(|(_, difficulty)| *difficulty));
    let mut table = Table::new("Passed, by family and difficulty", ["family"], []);
    table
        .header
        .extend(difficulties.iter().map(ToString::to_string));
    for family in families {
        let mut row = vec![family.clone()];
        for difficulty in &difficulties {
            row.push(match cells.get(&(family.clone(), *difficulty)) {
                Some(outcomes) => format!("{}/{}", passes(outcomes), outcomes.len()),
                None => "-".to_owned(),
            });
        }
        table.rows.push(row);
    }
    table.leading(Leads::Grid("family", "difficulty"))
}

fn slice_table(facet: Facet, filter: &'static [&'static str], slices: &[Slice]) -> Table {
    let name = facet.to_string();
    let mut header = vec![name.as_str(), "passed", "score"];
    if facet == Facet::Format {
        header.extend(["output tokens", "failures"]);
    }
    let columns = header.len();
    let rows = slices
        .iter()
        .map(|slice| slice_cells(slice)[..columns].to_vec());
    Table::new(&format!("By {facet}"), header, rows).leading(Leads::Rows(filter))
}

fn slice_cells(slice: &Slice) -> [String; 5] {
    let reasons = by_frequency(&slice.reasons).into_iter();
    let failures: Vec<_> = reasons
        .map(|(reason, tasks)| format!("{} {tasks}", reason_label(*reason)))
        .collect();
    [
        slice.name.clone(),
        format!("{}/{}", slice.passed, slice.tasks),
        figure(slice.score, 1),
        tokens(slice.output_tokens),
        failures.join(", "),
    ]
}

fn seed_table(detail: &EditDetail, mode: Mode) -> Table {
    let rows = detail.runs.iter().map(|run| {
        vec![
            run.seed.to_string(),
            (run.repeat + 1).to_string(),
            if mode.has_format() {
                run.format.to_string()
            } else {
                mode.code()
            },
            figure(run.score, 1),
        ]
    });
    Table::new(
        "By seed and repeat",
        [
            "seed",
            "repeat",
            if mode.has_format() { "format" } else { "mode" },
            "score",
        ],
        rows,
    )
    .leading(Leads::Rows(if mode.has_format() {
        &["seed", "repeat", "format"]
    } else {
        &["seed", "repeat"]
    }))
}

fn line_tables(detail: &LinesDetail) -> Vec<Table> {
    let levels = detail.levels.iter().map(|(name, metrics)| (name, metrics));
    let mut tables = vec![
        metrics_table(
            "By setting",
            "setting",
            detail.similarity,
            detail.settings.iter(),
        )
        .leading(Leads::Rows(&["setting"])),
        metrics_table("By context length", "level", detail.similarity, levels)
            .leading(Leads::Rows(&["level"])),
    ];
    if detail.languages.len() > 1 {
        let table = metrics_table(
            "By language",
            "language",
            detail.similarity,
            detail.languages.iter(),
        );
        tables.push(table.leading(Leads::Rows(&["language"])));
    }
    tables
}

pub fn metrics_table<'a>(
    title: &str,
    facet: &str,
    similarity: Similarity,
    rows: impl Iterator<Item = (&'a String, &'a Metrics)>,
) -> Table {
    let es = format!("ES ({similarity})");
    let rows = rows.map(|(name, metrics)| {
        vec![
            name.clone(),
            metrics.rows.to_string(),
            figure(metrics.em, 2),
            figure(metrics.es, 2),
            figure(metrics.es_levenshtein, 2),
            figure(metrics.identifier_em, 2),
            figure(metrics.identifier_f1, 2),
            figure(metrics.codebleu, 2),
        ]
    });
    Table::new(
        title,
        [
            facet,
            "rows",
            "EM",
            &es,
            "ES (levenshtein)",
            "ID match",
            "ID F1",
            "CodeBLEU",
        ],
        rows,
    )
}

fn accuracy_table(detail: &RetrievalDetail) -> Table {
    let rows = detail.subsets.iter().map(|subset| {
        vec![
            subset.setting.clone(),
            subset.difficulty.clone(),
            subset.rows.to_string(),
            figure(subset.first, 2),
            figure(subset.top_three, 2),
            figure(subset.top_five, 2),
        ]
    });
    Table::new(
        "Accuracy",
        ["setting", "difficulty", "rows", "acc@1", "acc@3", "acc@5"],
        rows,
    )
    .leading(Leads::Rows(&["setting", "difficulty"]))
}
