//! A model's runs on one board, and one run's replies.

use axum::extract::{Path, Query, State};
use maud::{Markup, html};
use repobench_report::html::score_bar;
use repobench_report::{figure, range};
use repobench_run::Verdict;

use super::frame::{Page, missing, model_link, pager, show, title_of};
use crate::formula::{Standing, Treatment, standing};
use crate::server::context::{Listing, Server};
use crate::server::records::StoredReply;
use crate::server::store::{PAGE, StoredRun};

fn short_id(run: &StoredRun) -> &str {
    &run.id[..8]
}

fn day_received(run: &StoredRun) -> &str {
    &run.received[.."YYYY-MM-DD".len()]
}

pub async fn model(
    State(server): State<Server>,
    Path(board): Path<String>,
    Query(listing): Query<Listing>,
) -> Page {
    let runs = server.store.runs_of(&board, &listing.model).await?;
    let scores: Vec<f64> = runs.iter().filter_map(|run| run.score).collect();
    let Some(standing) = standing(&scores) else {
        return missing().await;
    };
    let content = html! {
        p { a href={ "/boards/" (board) } { (title_of(&board)) } }
        (standing_card(&standing))
        section.card { div.scroll { table {
            thead { tr {
                th { "Run" }
                th.num { "Seed" }
                th.num { "Score" }
                th.optional {}
                th { "In the formula" }
                th.optional { "Sent by" }
                th.optional { "On" }
            } }
            tbody { @for run in &runs { (run_row(run)) } }
        } } }
    };
    show(&listing.model, content)
}

fn standing_card(standing: &Standing) -> Markup {
    html! {
        section.card {
            p.headline { "Score " (figure(standing.score, 1)) }
            (score_bar(standing.mean, standing.interval))
            p.muted {
                "Mean " (figure(standing.mean, 1))
                @if standing.interval.is_some() { " (95% interval " (range(standing.interval)) ")" }
                ". Runs: " (standing.treatments.len()) "."
            }
        }
    }
}

fn run_row(run: &StoredRun) -> Markup {
    let is_kept = run.treatment == Some(Treatment::Kept);
    html! {
        tr {
            td { a href={ "/runs/" (run.id) } { code { (short_id(run)) } } }
            td.num { (run.seed) }
            td.num { (figure(run.score, 1)) }
            td.wide.optional { (score_bar(run.score.unwrap_or(0.0), None)) }
            td.name { span.tag.good[is_kept] { (run.treatment.map_or("", Treatment::describe)) } }
            td.optional { (run.sender) }
            td.optional.muted { (day_received(run)) }
        }
    }
}

pub async fn run(
    State(server): State<Server>,
    Path(id): Path<String>,
    Query(listing): Query<Listing>,
) -> Page {
    let Some(run) = server.store.run(&id).await? else {
        return missing().await;
    };
    let replies = server.store.replies(&id, listing.page).await?;
    let shown_so_far = (i64::from(listing.page) + 1) * PAGE;
    let content = html! {
        p {
            a href=(model_link(&run.board, &run.model)) { (run.model) }
            " · " (title_of(&run.board))
        }
        (run_card(&run))
        section.card { h3 { "Replies" } @for reply in &replies { (reply_details(reply)) } }
        (pager("", listing.page, shown_so_far < run.tasks))
    };
    show(&format!("Run {}", short_id(&run)), content)
}

fn run_card(run: &StoredRun) -> Markup {
    html! {
        section.card {
            @if let Some(score) = run.score {
                p.headline { "Score " (figure(score, 1)) }
                (score_bar(score, None))
            } @else {
                p.headline { "Not ranked: this server could not make that edition's tasks." }
            }
            p.muted {
                (run.tasks) " tasks"
                @if !run.seed.is_empty() { " of seed " (run.seed) }
                ", sent by " (run.sender) " on " (day_received(run)) "."
            }
        }
    }
}

fn reply_details(reply: &StoredReply) -> Markup {
    let verdict = reply.verdict.as_ref();
    let label = verdict.map_or_else(|| "not graded".to_owned(), Verdict::label);
    html! {
        details.task {
            summary { span.tag.good[verdict.is_some_and(Verdict::passed)] { (label) } (reply.id) }
            @if let Some(Verdict::Edit(verdict)) = verdict {
                @if let Some(detail) = &verdict.detail { h3 { "Verdict" } pre { (detail) } }
                @if let Some(diff) = &verdict.diff {
                    h3 { "Diff from the expected text" }
                    pre { (diff) }
                }
            }
            h3 { "Reply" }
            pre { (reply.reply) }
        }
    }
}
