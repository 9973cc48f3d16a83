//! A model on one board: its figure, how that came about, and its runs.

use axum::extract::{Path, State};
use maud::{Markup, html};
use repobench_report::glossary::Primer;
use repobench_report::html::score_bar;
use repobench_report::{counted, figure, listed};

use super::frame::{Page, show};
use super::wording::{board_link, rules};
use crate::formula::{Treatment, Working};
use crate::names::Board;
use crate::rules::{Basis, Standing};
use crate::server::context::Server;
use crate::server::failure::Failure;
use crate::server::listing::Listing;
use crate::server::store::{Entry, StoredRun};

pub async fn entry(
    State(server): State<Server>,
    Path(name): Path<String>,
    listing: Listing,
) -> Page {
    let entry = server.store.entry(&name, &listing.model).await?;
    let Some((board, standing)) = Board::named(&name).zip(entry.standing.as_ref()) else {
        return Err(Failure::not_found("entry"));
    };
    let primer = Primer::of(board.benchmark());
    let has_seeds = !matches!(board, Board::Rows { .. });
    let content = html! {
        p { "On the board " (board_link(&board)) }
        section.card {
            p.headline { "Its " (primer.figure) " is " (standing.score_text()) }
            (figures(&entry, standing))
            p.note { (primer.about) " " (rules(&board)) }
        }
        @if let Basis::Formula(working) = &standing.basis { (steps(working, entry.counted().count())) }
        section.card {
            h2 { "Its runs, the newest first" }
            table.stack {
                thead { tr {
                    th { "run" }
                    @if has_seeds { th { "seed" } }
                    th.num { (primer.figure) }
                    th { "in the entry" }
                    th { "sent by" }
                    th { "on" }
                } }
                tbody { @for run in entry.runs.iter().rev() { (run_row(run, standing, primer.figure)) } }
            }
        }
    };
    show(&listing.model, content)
}

fn figures(entry: &Entry, standing: &Standing) -> Markup {
    let runs = counted(entry.counted().count(), "run");
    html! {
        @if standing.reach().is_some() {
            p { "It is fitted to " (runs) ". Its 95% interval is " (standing.interval_text()) "." }
        } @else {
            p {
                "The mean of its " (runs) " is " (figure(standing.mean, 1))
                @if standing.interval.is_some() { ", with a 95% interval of " (standing.interval_text()) }
                "."
            }
            (score_bar(standing.mean, standing.interval))
        }
    }
}

fn steps(working: &Working, runs: usize) -> Markup {
    let kept = Vec::from_iter(working.kept.iter().map(|score| figure(*score, 1)));
    let kept = listed(&Vec::from_iter(kept.iter().map(String::as_str)));
    let median = working.median;
    html! {
        section.card {
            h2 { "How the formula gets there" }
            ol {
                li { @match working.most_from_median {
                    Some(most) => {
                        "The median of the " (runs) " runs is " (figure(median, 1)) ", and two sigma is " (figure(most, 1))
                        ". So a run below " (figure(median - most, 1)) " or above " (figure(median + most, 1)) " is dropped as an outlier."
                    }
                    None => "With fewer than four runs, none is dropped as an outlier.",
                } }
                li {
                    "The best run that is no outlier has " (figure(working.best, 1)) ". A run below 85% of that, "
                    (figure(working.least_kept(), 2)) ", is dropped."
                }
                li {
                    "That leaves " (kept) ". The score is "
                    @match working.kept.len() { 1 => "that one", 2 => "the higher of the two", _ => "their median" }
                    ", " (figure(working.score(), 1)) "."
                }
            }
        }
    }
}

fn run_row(run: &StoredRun, standing: &Standing, figure_name: &str) -> Markup {
    let treatment = run.treatment.unwrap_or(Treatment::Repeat);
    html! {
        tr {
            td.name { a href={ "/runs/" (run.id) } { code { (run.short_id()) } } }
            @if !run.seed.is_empty() { td data-label="seed" { (run.seed) } }
            td.num data-label=(figure_name) { (figure(run.score, 1)) }
            td.text.muted[treatment != Treatment::Kept] { (standing.describe(treatment, run.score.unwrap_or(0.0))) }
            td.text data-label="sent by" { (run.sender) }
            td.whole data-label="on" { (run.day_received()) }
        }
    }
}
