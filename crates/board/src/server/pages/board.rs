//! A board's page.

use axum::extract::{Path, State};
use maud::{Markup, html};
use repobench_report::glossary::{INTERVAL, Primer};
use repobench_report::html::{conclusion_card, score_bar};
use repobench_report::{figure, range};
use repobench_run::Benchmark;

use super::conclusion::conclusion;
use super::frame::{Page, entry_link, pager, show};
use super::wording::{commands, flags, rules, title};
use crate::names::Board;
use crate::server::context::{Here, Server};
use crate::server::failure::Failure;
use crate::server::listing::Listing;
use crate::server::store::{BoardEntry, Order, PAGE};

pub async fn board(
    State(server): State<Server>,
    Path(name): Path<String>,
    Here(here): Here,
    listing: Listing,
) -> Page {
    let skipped = listing.page as usize * PAGE;
    // One more than is shown tells whether there is a next page.
    let mut entries = server
        .store
        .entries(&name, listing.sort, skipped..skipped + PAGE + 1)
        .await?;
    let board = Board::named(&name).filter(|_| !entries.is_empty());
    let board = board.ok_or_else(|| {
        Failure::not_found(if listing.page == 0 {
            "board"
        } else {
            "page of a board"
        })
    })?;
    let has_more = entries.len() > PAGE;
    entries.truncate(PAGE);
    let content = html! {
        p.lead { (Primer::of(board.benchmark()).about) }
        @if let Some(conclusion) = conclusion(&server, &name).await? { (conclusion_card(&conclusion)) }
        section.card {
            (entry_table(&board, &entries, listing.sort))
            (pager(&format!("sort={}&", listing.sort), listing.page, has_more))
            p.note { (rules(&board)) " " (INTERVAL) }
        }
        @if let Some(flags) = flags(&board) {
            section.card {
                h2 { "Add your model to this board" }
                (commands(&flags, &here))
                p { "First " a href="/submit" { "install the tool and get a token" } "." }
            }
        }
    };
    show(&title(&board), content)
}

/// Which columns a board has.
#[derive(Clone, Copy)]
struct Columns {
    figure: &'static str,
    has_mean: bool,
    /// A data set counts once.
    has_runs: bool,
}

pub fn entry_table(board: &Board, entries: &[BoardEntry], sort: Order) -> Markup {
    let columns = Columns {
        figure: Primer::of(board.benchmark()).figure,
        has_mean: matches!(
            board,
            Board::Seeded {
                benchmark: Benchmark::Edit,
                ..
            }
        ),
        has_runs: !matches!(board, Board::Rows { .. }),
    };
    let heading = |name, order| sort_heading(board, name, order, sort);
    html! {
        table.ranking.stack.sortable {
            thead { tr {
                th.num { "#" }
                (heading("model", Order::Model))
                (heading(columns.figure, Order::Score))
                @if columns.has_mean { (heading("mean (95% interval)", Order::Mean)) }
                @if columns.has_runs { (heading("runs", Order::Runs)) }
                th { "sent by" }
            } }
            tbody { @for entry in entries { (entry_row(board, entry, columns)) } }
        }
    }
}

fn sort_heading(board: &Board, name: &str, order: Order, current: Order) -> Markup {
    let direction = if order == Order::Model {
        "ascending"
    } else {
        "descending"
    };
    html! {
        th aria-sort=[(current == order).then_some(direction)] { a href={ "/boards/" (board) "?sort=" (order) } { (name) } }
    }
}

fn entry_row(board: &Board, entry: &BoardEntry, columns: Columns) -> Markup {
    let with_interval = html! {
        @if entry.interval.is_some() { " " span.muted { "(" (range(entry.interval)) ")" } }
        (score_bar(entry.mean, entry.interval))
    };
    html! {
        tr {
            td.num.rank { (entry.rank) }
            td.name { a href=(entry_link(&board.to_string(), &entry.model)) { (entry.model) } }
            td.figure[!columns.has_mean] data-label=(columns.figure) {
                @if let Some((reach, interval)) = entry.reach_text.as_ref().zip(entry.reach_interval.as_ref()) {
                    b { (reach) } " " span.muted { "(" (interval) ")" }
                } @else {
                    b { (figure(entry.score, 1)) }
                    @if !columns.has_mean { (with_interval) }
                }
            }
            @if columns.has_mean { td.figure data-label="mean" { (figure(entry.mean, 1)) (with_interval) } }
            @if columns.has_runs { td data-label="runs" { (entry.runs) @if entry.kept < entry.runs { span.muted { " (" (entry.kept) " kept)" } } } }
            td.text data-label="sent by" { (entry.senders.join(", ")) }
        }
    }
}
