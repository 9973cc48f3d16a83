//! One task of a run, as a report shows it. The task is made again, or read from its data set.

use std::sync::Arc;

use axum::extract::{Path, State};
use maud::{Markup, html};
use repobench_edit::reach::{REACH_EDITION, ReachSlot};
use repobench_edit::{EDITION, Selection};
use repobench_report::html::task::{Standing, answer, asked, prompt};
use repobench_run::{Mode, Setup, Task};

use super::frame::{Page, show};
use super::run::OpenRun;
use crate::names::Board;
use crate::server::context::Server;
use crate::server::dataset::DatasetRow;
use crate::server::failure::Failure;
use crate::server::listing::Listing;
use crate::server::records::{Origin, StoredReply};

pub async fn task(
    State(server): State<Server>,
    Path((id, number)): Path<(String, u32)>,
    listing: Listing,
) -> Page {
    let open = OpenRun::named(&server.store, &id).await?;
    let position = number
        .checked_sub(1)
        .ok_or_else(|| Failure::not_found("task"))? as usize;
    let reply = server.store.replies(&open.run.id, &[position]).await?.pop();
    let reply = reply.ok_or_else(|| Failure::not_found("task"))?;
    let origin = open.sheet.marks.get(position).map(|mark| mark.origin);
    let row = match (&open.board, origin) {
        (Board::Rows { data, .. }, Some(Origin::Row(place))) => {
            server.store.rows(data, Some(&[place])).await?.pop()
        }
        _ => None,
    };
    let links = neighbours(&open, position, listing.failed);
    let title = reply.sent.id.clone();
    let view = server.grade(move || {
        let task = origin.and_then(|origin| task_from(&open, origin, row));
        Ok(view(
            &open,
            task.filter(|task| task.id() == reply.sent.id),
            &reply,
        ))
    });
    show(&title, html! { (links) (view.await?) })
}

fn neighbours(open: &OpenRun, position: usize, only_failed: bool) -> Markup {
    let positions = open.positions(only_failed);
    let query = if only_failed { "?failed=true" } else { "" };
    html! {
        p.links {
            a href={ "/runs/" (open.run.id) (query) } { "Run " (open.run.short_id()) }
            @if let Some(earlier) = positions.iter().rfind(|at| **at < position) { a href=(open.task_link(*earlier, only_failed)) { "Previous" } }
            @if let Some(later) = positions.iter().find(|at| **at > position) { a href=(open.task_link(*later, only_failed)) { "Next" } }
        }
    }
}

fn task_from(open: &OpenRun, origin: Origin, row: Option<DatasetRow>) -> Option<Task> {
    let format = open.sheet.format;
    let is_of = |edition: u32| !matches!(&open.board, Board::Seeded { tasks, .. } if *tasks != edition.to_string());
    match origin {
        Origin::Row(_) => row?.task(open.board.benchmark(), &open.run.model),
        Origin::Slot(at) if is_of(EDITION) => {
            let slots = Selection::standard(format).slots(open.run.seed.parse().ok()?);
            Some(Task::Edit(slots.get(at)?.generate().task))
        }
        Origin::Rung {
            family,
            language,
            steps,
            draw,
        } if is_of(REACH_EDITION) => {
            let slot = ReachSlot {
                seed: open.run.seed.parse().ok()?,
                family,
                language,
                format,
                steps,
                draw,
            };
            Some(Task::Reach(slot.generate()))
        }
        Origin::Slot(_) | Origin::Rung { .. } => None,
    }
}

fn view(open: &OpenRun, task: Option<Task>, reply: &StoredReply) -> Markup {
    let Some((task, graded)) = task.map(Arc::new).zip(reply.graded()) else {
        return html! { section.card { p { "This server cannot make the task. The reply was:" } pre { (reply.sent.last.reply) } } };
    };
    let mode = match open.board {
        Board::Seeded { mode, .. } => mode,
        Board::Rows { .. } | Board::Sealed { .. } => Mode::OneReply,
    };
    let setup = Setup {
        mode,
        system_prompt: None,
    };
    html! {
        (asked(&task))
        section.card.answer {
            h2 { (open.run.model) }
            (answer(&task, &setup, Standing::Graded(&graded)))
            // A row's prompt depends on settings that only its sender knows.
            @if task.assignment().is_some() { (prompt(&task, &setup, usize::MAX)) }
        }
    }
}
