//! The home page, and a board's.

use axum::extract::{Path, Query, State};
use maud::{Markup, html};
use repobench_report::html::score_bar;
use repobench_report::{figure, range};

use super::frame::{Page, missing, model_link, pager, show, title_of};
use crate::server::context::{Listing, Server};
use crate::server::store::{Board, BoardEntry, Order, PAGE};

const ENTRIES_AT_HOME: usize = 10;

pub async fn home(State(server): State<Server>) -> Page {
    let mut boards = server.store.boards().await?;
    boards.sort_by_key(|Board { board, models }| (!board.starts_with("edit"), -models));
    let mut previews = Vec::new();
    for board in &boards {
        let mut entries = server.store.entries(&board.board, Order::Score, 0).await?;
        entries.truncate(ENTRIES_AT_HOME);
        previews.push(preview(board, &entries));
    }
    let content = html! {
        p.muted {
            "The server works out every score itself, from the raw replies. "
            a href="/method" { "What it can and cannot check." }
        }
        @if boards.is_empty() {
            section.card { p {
                "No run is ranked yet. Make one with " code { "repobench run edit" }
                " and send it with " code { "repobench submit" } "."
            } }
        }
        @for preview in previews { (preview) }
    };
    show("Leaderboard", content)
}

fn preview(Board { board, models }: &Board, entries: &[BoardEntry]) -> Markup {
    html! {
        h2 { a href={ "/boards/" (board) } { (title_of(board)) } }
        (entry_table(board, entries, &Listing::default()))
        @if *models > ENTRIES_AT_HOME as i64 {
            p { a href={ "/boards/" (board) } { "All " (models) " models" } }
        }
    }
}

pub async fn board(
    State(server): State<Server>,
    Path(board): Path<String>,
    Query(listing): Query<Listing>,
) -> Page {
    let entries = server
        .store
        .entries(&board, listing.sort, listing.page)
        .await?;
    if entries.is_empty() && listing.page == 0 {
        return missing().await;
    }
    let content = html! {
        p.muted {
            "The score is the " a href="/method" { "formula's" } ", which favours good runs. "
            "The mean counts every run. Choose a heading to sort."
        }
        (entry_table(&board, &entries, &listing))
        (pager(&format!("sort={}&", listing.sort), listing.page, entries.len() as i64 == PAGE))
    };
    show(&title_of(&board), content)
}

fn entry_table(board: &str, entries: &[BoardEntry], listing: &Listing) -> Markup {
    let heading = |name, order| sort_heading(board, name, order, listing.sort);
    let ranks = i64::from(listing.page) * PAGE + 1..;
    html! {
        section.card { div.scroll { table {
            thead { tr {
                th.num { "#" }
                (heading("Model", Order::Model))
                (heading("Score", Order::Score))
                th.optional { "Mean and its 95% interval" }
                (heading("Mean", Order::Mean))
                th.num.optional { "95% interval" }
                (heading("Runs", Order::Runs))
            } }
            tbody { @for (rank, entry) in ranks.zip(entries) { (entry_row(board, rank, entry)) } }
        } } }
    }
}

fn sort_heading(board: &str, name: &str, order: Order, current: Order) -> Markup {
    let class = if order == Order::Model { "" } else { "num" };
    html! {
        th class=(class) aria-sort=[(current == order).then_some("other")] {
            a href={ "/boards/" (board) "?sort=" (order) } { (name) }
        }
    }
}

fn entry_row(board: &str, rank: i64, entry: &BoardEntry) -> Markup {
    html! {
        tr {
            td.num.muted { (rank) }
            td.name { a href=(model_link(board, &entry.model)) { (entry.model) } }
            td.num { b { (figure(entry.score, 1)) } }
            td.wide.optional { (score_bar(entry.mean, entry.interval)) }
            td.num { (figure(entry.mean, 1)) }
            td.num.optional.muted { (range(entry.interval)) }
            td.num { (entry.runs) }
        }
    }
}
