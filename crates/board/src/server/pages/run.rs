//! One run, and the list of its tasks.

use anyhow::Result;
use axum::extract::{Path, State};
use maud::{Markup, html};
use repobench_report::glossary::Primer;
use repobench_report::html::score_bar;
use repobench_report::html::task::{Tag, note};
use repobench_report::{Trial, counted, figure};

use super::frame::{Page, entry_link, pager, show};
use super::wording::{board_link, title};
use crate::formula::Treatment;
use crate::names::Board;
use crate::rules::REPEAT;
use crate::server::context::Server;
use crate::server::failure::Failure;
use crate::server::listing::Listing;
use crate::server::records::{Origin, Sheet, StoredReply};
use crate::server::store::{PAGE, Store, StoredRun};

/// What a run's pages need of it.
pub struct OpenRun {
    pub run: StoredRun,
    pub board: Board,
    pub sheet: Sheet,
}

impl OpenRun {
    pub async fn named(store: &Store, id: &str) -> Result<Self, Failure> {
        let run = store
            .run(id)
            .await?
            .ok_or_else(|| Failure::not_found("run"))?;
        Ok(Self {
            board: Board::named(&run.board).ok_or_else(|| Failure::not_found("board"))?,
            sheet: store.sheet(&run.id).await?,
            run,
        })
    }

    /// Of all its tasks, or of its failures.
    pub fn positions(&self, only_failed: bool) -> Vec<usize> {
        let has_failed = |at: &usize| self.sheet.marks.get(*at).is_some_and(|mark| !mark.passed);
        (0..self.run.tasks as usize)
            .filter(|at| !only_failed || has_failed(at))
            .collect()
    }

    pub fn task_link(&self, position: usize, only_failed: bool) -> String {
        let query = if only_failed { "?failed=true" } else { "" };
        format!("/runs/{}/tasks/{}{query}", self.run.id, position + 1)
    }

    /// What tells each of these rows from the others. None, if the tasks are generated.
    async fn notes(&self, store: &Store, positions: &[usize]) -> Result<Vec<String>> {
        let Board::Rows { benchmark, data } = &self.board else {
            return Ok(Vec::new());
        };
        let places = positions
            .iter()
            .filter_map(|at| match self.sheet.marks.get(*at)?.origin {
                Origin::Row(place) => Some(place),
                Origin::Slot(_) | Origin::Rung { .. } => None,
            });
        let rows = store.rows(data, Some(&Vec::from_iter(places))).await?;
        Ok(rows
            .iter()
            .filter_map(|row| Some(note(&row.task(*benchmark, &self.run.model)?)))
            .collect())
    }
}

pub async fn run(State(server): State<Server>, Path(id): Path<String>, listing: Listing) -> Page {
    let open = OpenRun::named(&server.store, &id).await?;
    let wanted = open.positions(listing.failed);
    let mut pages = wanted.chunks(PAGE).skip(listing.page as usize);
    let positions = pages.next().unwrap_or_default();
    if positions.is_empty() && listing.page > 0 {
        return Err(Failure::not_found("page of this run"));
    }
    let replies = server.store.replies(&open.run.id, positions).await?;
    let notes = open.notes(&server.store, positions).await?;
    let content = html! {
        (summary(&server.store, &open).await?)
        section.card {
            (filters(&open, listing.failed))
            @for (at, (position, reply)) in positions.iter().zip(&replies).enumerate() {
                (task_row(&open.task_link(*position, listing.failed), reply, notes.get(at)))
            }
            (pager(if listing.failed { "failed=true&" } else { "" }, listing.page, pages.next().is_some()))
        }
    };
    show(
        &format!("Run {} of {}", open.run.short_id(), open.run.model),
        content,
    )
}

async fn summary(store: &Store, OpenRun { run, board, sheet }: &OpenRun) -> Result<Markup> {
    let entry = store.entry(&run.board, &run.model).await?;
    let treatment = entry
        .runs
        .iter()
        .find(|other| other.id == run.id)
        .and_then(|run| run.treatment);
    let primer = Primer::of(board.benchmark());
    Ok(html! {
        p { @if entry.standing.is_some() {
            "A run of " a href=(entry_link(&run.board, &run.model)) { "this entry" } " on the board " (board_link(board))
        } @else { (title(board)) } }
        section.card {
            @match (Trial::fit(sheet.trials()), run.score) {
                (Some(reach), _) => p.headline { "Its reach is " (reach) " (95% interval " (reach.interval_text()) ")" },
                (None, Some(score)) => { p.headline { "Its " (primer.figure) " is " (figure(score, 1)) } (score_bar(score, None)) }
                (None, None) => {
                    p.headline { "Not ranked" }
                    p { "This server cannot make that edition's tasks, so it has only kept the replies. " a href="/" { "See the boards that it ranks." } }
                }
            }
            p {
                (counted(run.tasks as usize, "task"))
                @if !run.seed.is_empty() { " of seed " (run.seed) }
                ", sent by " (run.sender) " on " (run.day_received()) "."
                @if treatment == Some(Treatment::Repeat) { " It is " (REPEAT) "." }
            }
            p.note { (primer.about) }
        }
    })
}

fn filters(open: &OpenRun, only_failed: bool) -> Markup {
    let all = format!("All {}", counted(open.run.tasks as usize, "task"));
    let failed = counted(open.positions(true).len(), "failure");
    html! {
        p.links {
            @if only_failed { a href={ "/runs/" (open.run.id) } { (all) } b { (failed) } }
            @else { b { (all) } @if open.run.score.is_some() { a href="?failed=true" { (failed) } } }
        }
    }
}

fn task_row(link: &str, reply: &StoredReply, note: Option<&String>) -> Markup {
    html! {
        a.task href=(link) {
            span.id { (reply.sent.id) @if let Some(note) = note { code.muted { (note) } } }
            span.chips { @match &reply.verdict {
                Some(verdict) => (Tag::of(verdict)),
                None => span.tag.open { "not graded" },
            } }
        }
    }
}
