//! Which rows a data set holds, and how to run them.

use std::collections::BTreeMap;

use axum::extract::{Path, State};
use maud::{Markup, html};
use repobench_report::counted;
use repobench_run::Benchmark;

use super::frame::{Page, pager, show};
use super::wording::{board_link, commands};
use crate::names::Board;
use crate::server::context::{Here, Server};
use crate::server::dataset::{DatasetRow, RegisteredData};
use crate::server::failure::Failure;
use crate::server::listing::Listing;
use crate::server::store::PAGE;

const MOST_VALUES_NAMED: usize = 12;

pub async fn dataset(
    State(server): State<Server>,
    Path(name): Path<String>,
    Here(here): Here,
    listing: Listing,
) -> Page {
    let data = server
        .store
        .datasets()
        .await?
        .into_iter()
        .find(|data| data.name == name);
    let data = data.ok_or_else(|| Failure::not_found("data set"))?;
    let skipped = listing.page as usize * PAGE;
    if skipped >= data.contents.rows {
        return Err(Failure::not_found("page of this data set"));
    }
    let rows = server
        .store
        .rows(&name, Some(&Vec::from_iter(skipped..skipped + PAGE)))
        .await?;
    let sizes = server.store.boards().await?;
    let boards = sizes.iter().filter_map(|size| Board::named(&size.board));
    let boards = boards.filter(|board| matches!(board, Board::Rows { data, .. } if *data == name));
    let content = html! {
        section.card {
            (contents(&data))
            @for board in boards { p { "Board: " (board_link(&board)) } }
        }
        section.card { (how_to_run(&data, &here)) }
        section.card {
            h2 { "Its rows" }
            (row_table(&rows))
            (pager("", listing.page, skipped + PAGE < data.contents.rows))
        }
    };
    show(&format!("The data set {name}"), content)
}

fn contents(data: &RegisteredData) -> Markup {
    let contents = &data.contents;
    html! {
        @if let Some(about) = &contents.about { p { (about) } }
        p {
            "It holds " (counted(contents.rows, "row")) ", each with one hidden line. Retrieval uses the "
            (contents.retrieval_rows) " that need a snippet and have five candidates or more."
            @if let Some(other) = &data.retrieval_goes_to {
                " Those are the same as in " a href={ "/data/" (other) } { (other) } ", which ranks retrieval runs."
            }
        }
        ul.notes {
            li { "Languages: " (with_counts(&contents.languages)) }
            li { "Settings: " (with_counts(&contents.settings)) }
            li { "Prompt lengths, in tokens: " (with_counts(&contents.levels)) }
            li { "Repositories: " (with_counts(&contents.repositories)) }
        }
    }
}

/// The commonest first.
fn with_counts(counts: &BTreeMap<String, usize>) -> String {
    let mut values = Vec::from_iter(counts);
    values.sort_by_key(|(_, rows)| std::cmp::Reverse(**rows));
    let named = values.iter().take(MOST_VALUES_NAMED).map(|(value, rows)| {
        format!(
            "{} ({rows})",
            if value.is_empty() { "unknown" } else { value }
        )
    });
    let rest = (values.len() > MOST_VALUES_NAMED)
        .then(|| format!("and {} more", values.len() - MOST_VALUES_NAMED));
    Vec::from_iter(named.chain(rest)).join(", ")
}

fn how_to_run(data: &RegisteredData, here: &str) -> Markup {
    let flags = data.contents.flags.as_deref().unwrap_or("--data ROWS");
    html! {
        h2 { "Run it" }
        (commands(&format!("{} {flags} --model PROVIDER/NAME", Benchmark::Complete), here))
        p {
            code { "run pipeline" } " and " code { "run retrieve" } " take the same data. "
            @if !flags.contains("hf://") { "Ask the operator for the file, if its source is not given above. " }
            "A run is ranked only if it has exactly these rows. A completion run of them has "
            code { (data.fingerprint) } " as " code { "prepared.digest" } " in its " code { "manifest.json" } "."
        }
    }
}

fn row_table(rows: &[DatasetRow]) -> Markup {
    html! {
        table.stack {
            thead { tr { th { "row" } th { "repository" } th { "file" } th { "length" } } }
            tbody { @for DatasetRow { line, .. } in rows { tr {
                td.name { (line.id) }
                td.text data-label="repository" { (line.repo_name) }
                td.text data-label="file" { code { (line.file_path) } }
                td data-label="length" { (line.level) }
            } } }
        }
    }
}
