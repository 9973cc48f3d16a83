//! Where the runs differ and why they fail. Each cell leads to its tasks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};
use repobench_common::Reason;

use super::roster::{Member, key};
use crate::glossary::{meaning_of, meaning_of_value, reason_label};
use crate::outcome::Outcome;
use crate::wording::NaturalName;

const FACETS: [&str; 8] = [
    "family",
    "setting",
    "difficulty",
    "level",
    "language",
    "repository",
    "format",
    "scale",
];
/// The figures of a row, in characters, that fit a phone, and half a page.
const MOST_WIDTH_ON_A_PHONE: usize = 22;
const MOST_WIDTH_IN_HALF: usize = 44;
const PADDING_OF_A_CELL: usize = 2;

struct Row {
    name: String,
    meaning: Option<&'static str>,
    /// One for each run.
    cells: Vec<Option<Cell>>,
}

struct Cell {
    text: String,
    /// From 0 to 1, for its tint.
    share: Option<f64>,
}

pub fn strengths(members: &[&Member]) -> Markup {
    html! {
        @for facet in FACETS {
            @let rows = rows_by(facet, members);
            // Runs in one format each are compared by the ranking itself.
            @let is_split = |at: usize| rows.iter().filter(|row| row.cells[at].is_some()).count() > 1;
            @if (0..members.len()).any(is_split) {
                (matrix(&format!("Passed, by {facet}"), facet, members, &rows))
            }
        }
    }
}

fn rows_by(facet: &str, members: &[&Member]) -> Vec<Row> {
    let groups = Vec::from_iter(members.iter().map(|member| {
        member.results.grouped(|task, _| {
            let mut facets = member.results.facets_of(task).into_iter();
            Some(NaturalName::of(facets.find(|(name, _)| *name == facet)?.1))
        })
    }));
    let values = BTreeSet::from_iter(groups.iter().flat_map(BTreeMap::keys));
    let row = |value: &NaturalName| Row {
        name: value.name.clone(),
        meaning: meaning_of_value(&value.name),
        cells: groups
            .iter()
            .map(|of_run| of_run.get(value).map(|outcomes| passes(outcomes)))
            .collect(),
    };
    values.into_iter().map(row).collect()
}

fn passes(outcomes: &[&Outcome]) -> Cell {
    let earned = outcomes
        .iter()
        .fold(0.0, |sum, outcome| sum + outcome.value());
    Cell {
        text: format!("{earned:.0}/{}", outcomes.len()),
        share: Some(earned / outcomes.len() as f64),
    }
}

pub fn failures(members: &[&Member]) -> Markup {
    let counts = |reason: Reason| {
        members
            .iter()
            .map(move |member| member.summary.reasons.get(&reason))
    };
    let reasons = members
        .iter()
        .flat_map(|member| member.summary.reasons.keys().copied());
    let mut reasons = Vec::from_iter(BTreeSet::from_iter(reasons));
    reasons.sort_by_key(|reason| Reverse(counts(*reason).flatten().sum::<usize>()));
    let cell = |count: &usize| Cell {
        text: count.to_string(),
        share: None,
    };
    let rows = Vec::from_iter(reasons.into_iter().map(|reason| Row {
        name: reason_label(reason),
        meaning: Some(meaning_of(reason)),
        cells: counts(reason).map(|count| count.map(cell)).collect(),
    }));
    html! { @if !rows.is_empty() { (matrix("Why tasks failed", "result", members, &rows)) } }
}

fn matrix(title: &str, filter: &str, members: &[&Member], rows: &[Row]) -> Markup {
    let lengths = rows
        .iter()
        .flat_map(|row| &row.cells)
        .flatten()
        .map(|cell| cell.text.len());
    let width = members.len() * (lengths.max().unwrap_or(0).max(2) + PADDING_OF_A_CELL);
    html! {
        section.card.wide[width > MOST_WIDTH_IN_HALF] {
            h3 { (title) }
            div.scroll { table.stack[width > MOST_WIDTH_ON_A_PHONE] {
                thead { tr { th { (filter) } @for member in members { th.num { (member.badge()) } } } }
                tbody { @for row in rows { (matrix_row(filter, members, row)) } }
            } }
            @if width > MOST_WIDTH_ON_A_PHONE { (key(members)) }
        }
    }
}

fn matrix_row(filter: &str, members: &[&Member], row: &Row) -> Markup {
    html! {
        tr {
            td.name { (row.name) @if let Some(meaning) = row.meaning { div.muted { (meaning) } } }
            @for (member, cell) in members.iter().zip(&row.cells) {
                @let tint = cell.as_ref().and_then(|cell| cell.share).map(|share| format!("--share:{share:.2}"));
                td.num.heat[tint.is_some()] style=[tint] data-label=(member.letter) {
                    @match cell {
                        Some(cell) => a href=(member.tasks(&[(filter, &row.name)])) { (cell.text) },
                        None => span.muted { "-" },
                    }
                }
            }
        }
    }
}
