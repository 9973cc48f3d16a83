//! The first page: what is ranked here, and the top of each board.

use anyhow::Result;
use axum::extract::State;
use maud::{Markup, html};
use repobench_report::counted;
use repobench_report::glossary::Primer;
use repobench_run::Benchmark;

use super::board::entry_table;
use super::conclusion::conclusion;
use super::frame::{Page, show};
use super::wording::{board_link, commands, moment, rules};
use crate::names::Board;
use crate::server::context::{Here, Server};
use crate::server::store::{Order, Round};

const ENTRIES_AT_HOME: usize = 10;

pub async fn home(State(server): State<Server>, Here(here): Here) -> Page {
    let rounds = server.store.rounds().await?;
    let mut sizes = server.store.boards().await?;
    sizes.sort_by_key(|size| -size.models);
    let mut boards = Vec::from_iter(
        sizes
            .iter()
            .filter_map(|size| Some((Board::named(&size.board)?, size.models as usize))),
    );
    boards.sort_by_key(|(board, _)| {
        (
            board.benchmark() != Benchmark::Edit,
            board.benchmark() != Benchmark::Reach,
        )
    });
    let (sealed, open): (Vec<_>, Vec<_>) = boards
        .iter()
        .partition(|(board, _)| matches!(board, Board::Sealed { .. }));
    let content = html! {
        p.lead {
            "This site ranks language models, agents and retrievers by how well they work in a code repository: making exact edits, following long chains of them, finding the snippet that a line needs, and predicting that line. People send their models' raw replies, and the server grades them itself. "
            a href="/method" { "See what it can and cannot check." }
        }
        @if !rounds.is_empty() {
            h2 { "Sealed rounds" }
            p.lead.muted { "The tasks are secret, and each sender has one attempt for a model. These results are the hardest to game." }
            section.card { @for round in &rounds { (round_line(round)) } }
            @for (board, models) in sealed { (preview(&server, board, *models).await?) }
        }
        h2 { "Open boards" }
        p.lead.muted {
            "Anyone can look up these tasks' answers, and send only their best runs. Trust an entry as far as you trust its senders."
        }
        @if open.is_empty() { section.card { p { "No run is ranked here yet." } } }
        @for (board, models) in open { (preview(&server, board, *models).await?) }
        h2 { "Add your model" }
        section.card {
            p { a href="/submit" { "Install the tool and get a token" } ", and then:" }
            (commands("edit --model PROVIDER/NAME --seeds 0..5", &here))
        }
    };
    show("Leaderboard", content)
}

pub fn round_line(round: &Round) -> Markup {
    let name = &round.notice.name;
    html! {
        p {
            a href={ "/rounds/" (name) } { "The round " (name) }
            @if round.is_over() { " closed at " } @else { " is open until " }
            (moment(round.notice.deadline)) "."
        }
    }
}

async fn preview(server: &Server, board: &Board, models: usize) -> Result<Markup> {
    let name = board.to_string();
    let entries = server
        .store
        .entries(&name, Order::Score, 0..ENTRIES_AT_HOME)
        .await?;
    let conclusion = conclusion(server, &name).await?;
    Ok(html! {
        section.card {
            h3 { (board_link(board)) }
            @if let Some(conclusion) = conclusion {
                p { b { (conclusion.headline) } " " a href={ "/boards/" (board) } { "See why." } }
            }
            (entry_table(board, &entries, Order::Score))
            @if models > ENTRIES_AT_HOME { p { a href={ "/boards/" (board) } { "All " (counted(models, "model")) } } }
            p.note { (Primer::of(board.benchmark()).about) " " (rules(board)) }
        }
    })
}
