//! The site. Maud escapes every value, and there are no scripts.

use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use maud::{Markup, html};
use repobench_report::figure;
use repobench_report::page::{page, score_bar};
use repobench_report::views::range;

use super::store::{Order, PAGE};
use super::{Failure, Listing, Server};
use crate::formula::{Fate, standing};

type Page = Result<Response, Failure>;

fn show(title: &str, content: Markup) -> Page {
    let navigation = html! { a href="/" { "Boards" } a href="/method" { "Method" } a href="/api/v1/boards" { "JSON" } };
    Ok(
        Html(page(title, navigation, html! { h1 { (title) } (content) }).into_string())
            .into_response(),
    )
}

pub async fn missing() -> Page {
    Ok((
        StatusCode::NOT_FOUND,
        show(
            "Not found",
            html! { p { "There is no such page. " a href="/" { "See the boards." } } },
        )?,
    )
        .into_response())
}

/// "edit-1-xml" as "Edit benchmark: xml, edition 1".
fn title_of(board: &str) -> String {
    match board.split_once('-').unwrap_or((board, "")) {
        ("edit", rest) => rest
            .split_once('-')
            .map_or(board.to_owned(), |(edition, format)| {
                format!("Edit benchmark: {format}, edition {edition}")
            }),
        ("retrieve", data) => format!("Retrieval (acc@1) on {data}"),
        ("complete", data) => format!("Completion (Exact Match) on {data}"),
        (_, data) => format!("Pipeline (Exact Match) on {data}"),
    }
}

fn model_link(board: &str, model: &str) -> String {
    let mut url = reqwest::Url::parse("http://localhost/").expect("the URL is valid");
    url.query_pairs_mut().append_pair("model", model);
    format!("/boards/{board}/runs?{}", url.query().unwrap_or_default())
}

fn pager(query: &str, page: u32, has_more: bool) -> Markup {
    html! { p.filters {
        @if page > 0 { a href={ "?" (query) "page=" (page - 1) } { "Previous" } }
        @if has_more { a href={ "?" (query) "page=" (page.saturating_add(1)) } { "Next" } }
    } }
}

fn entry_table(board: &str, entries: &[super::store::Entry], listing: &Listing) -> Markup {
    let heading = |name: &str, order: Order, class: &str| {
        html! {
            th class=(class) aria-sort=[(listing.sort == order).then_some("other")] { a href={ "/boards/" (board) "?sort=" (order) } { (name) } }
        }
    };
    html! { section.card { div.scroll { table {
        thead { tr {
            th.num { "#" } (heading("Model", Order::Model, "")) (heading("Score", Order::Score, "num")) th.optional { "Mean and its 95% interval" }
            (heading("Mean", Order::Mean, "num")) th.num.optional { "95% interval" } (heading("Runs", Order::Runs, "num"))
        } }
        tbody { @for (rank, entry) in (i64::from(listing.page) * PAGE + 1..).zip(entries) { tr {
            td.num.muted { (rank) }
            td.name { a href=(model_link(board, &entry.model)) { (entry.model) } }
            td.num { b { (figure(entry.score, 1)) } }
            td.wide.optional { (score_bar(entry.mean, entry.interval)) }
            td.num { (figure(entry.mean, 1)) } td.num.optional.muted { (range(entry.interval)) } td.num { (entry.runs) }
        } } }
    } } } }
}

pub async fn home(State(server): State<Server>) -> Page {
    let mut boards = Vec::new();
    for (board, models) in server.store.boards().await? {
        let mut entries = server.store.entries(&board, Order::Score, 0).await?;
        entries.truncate(10);
        boards.push((board, models, entries));
    }
    boards.sort_by_key(|(board, models, _)| (!board.starts_with("edit"), -models));
    show(
        "Leaderboard",
        html! {
            p.muted { "The server works out every score itself, from the raw replies. " a href="/method" { "What it can and cannot check." } }
            @if boards.is_empty() { section.card { p { "No run is ranked yet. Make one with " code { "repobench run edit" } " and send it with " code { "repobench submit" } "." } } }
            @for (board, models, entries) in &boards {
                h2 { a href={ "/boards/" (board) } { (title_of(board)) } }
                (entry_table(board, entries, &Listing::default()))
                @if *models > 10 { p { a href={ "/boards/" (board) } { "All " (models) " models" } } }
            }
        },
    )
}

pub async fn board(
    State(server): State<Server>,
    Path(board): Path<String>,
    Query(listing): Query<Listing>,
) -> Page {
    let entries = server
        .store
        .entries(&board, listing.sort, listing.page.into())
        .await?;
    if entries.is_empty() && listing.page == 0 {
        return missing().await;
    }
    show(
        &title_of(&board),
        html! {
            p.muted { "The score is the " a href="/method" { "formula's" } ", which favours good runs. The mean counts every run. Choose a heading to sort." }
            (entry_table(&board, &entries, &listing))
            (pager(&format!("sort={}&", listing.sort), listing.page, entries.len() as i64 == PAGE))
        },
    )
}

pub async fn model(
    State(server): State<Server>,
    Path(board): Path<String>,
    Query(listing): Query<Listing>,
) -> Page {
    let runs = server.store.runs_of(&board, &listing.model).await?;
    let Some(standing) = standing(&Vec::from_iter(runs.iter().filter_map(|run| run.score))) else {
        return missing().await;
    };
    show(
        &listing.model,
        html! {
            p { a href={ "/boards/" (board) } { (title_of(&board)) } }
            section.card {
                p.headline { "Score " (figure(standing.score, 1)) }
                (score_bar(standing.mean, standing.interval))
                p.muted { "Mean " (figure(standing.mean, 1)) @if standing.interval.is_some() { " (95% interval " (range(standing.interval)) ")" } ". Runs: " (runs.len()) "." }
            }
            section.card { div.scroll { table {
                thead { tr { th { "Run" } th.num { "Seed" } th.num { "Score" } th.optional {} th { "In the formula" } th.optional { "Sent by" } th.optional { "On" } } }
                tbody { @for run in &runs { tr {
                    td { a href={ "/runs/" (run.id) } { code { (run.id[..8]) } } }
                    td.num { (run.seed) } td.num { (figure(run.score, 1)) } td.wide.optional { (score_bar(run.score.unwrap_or(0.0), None)) }
                    td.name { span.tag.good[run.fate == Some(Fate::Kept)] { (run.fate.map_or("", Fate::describe)) } }
                    td.optional { (run.sender) } td.optional.muted { (run.received[..10]) }
                } } }
            } } }
        },
    )
}

pub async fn run(
    State(server): State<Server>,
    Path(id): Path<String>,
    Query(listing): Query<Listing>,
) -> Page {
    let Some(run) = server.store.run(&id).await? else {
        return missing().await;
    };
    let replies = server.store.replies(&id, listing.page.into()).await?;
    show(
        &format!("Run {}", &run.id[..8]),
        html! {
            p { a href=(model_link(&run.board, &run.model)) { (run.model) } " · " (title_of(&run.board)) }
            section.card {
                @match run.score {
                    Some(score) => { p.headline { "Score " (figure(score, 1)) } (score_bar(score, None)) }
                    None => p.headline { "Not ranked: this server could not make that edition's tasks." }
                }
                p.muted { (run.tasks) " tasks" @if !run.seed.is_empty() { " of seed " (run.seed) } ", sent by " (run.sender) " on " (run.received[..10]) "." }
            }
            section.card {
                h3 { "Replies" }
                @for record in &replies {
                    @let (verdict, passed) = (&record["verdict"], record["verdict"]["passed"] == true);
                    details.task {
                        summary {
                            span.tag.good[passed] { @if passed { "passed" } @else if verdict.is_null() { "not graded" } @else { (verdict["reason"].as_str().unwrap_or("missed")) } }
                            (record["id"].as_str().unwrap_or_default())
                        }
                        @for (label, text) in [("Verdict", &verdict["detail"]), ("Diff from the expected text", &verdict["diff"]), ("Reply", &record["reply"])] {
                            @if let Some(text) = text.as_str() { h3 { (label) } pre { (text) } }
                        }
                    }
                }
            }
            (pager("", listing.page, (i64::from(listing.page) + 1) * PAGE < run.tasks))
        },
    )
}

pub async fn method() -> Page {
    show(
        "Method",
        html! { section.card { div.prose {
            h2 { "What a run is" }
            p { "A standard run of the edit benchmark is the 30 tasks of one seed: ten families at three difficulties, worth 1, 3 and 6 points, 100 in all. A task passes only if every file ends up with the expected syntax tree. Each edition and reply format has its own board. Completion and retrieval boards rank whole passes over a data set that the operator has registered." }
            h2 { "What the server checks" }
            p { "It never takes a score on trust. It makes the tasks again from the seed, refuses the run if any differs, and grades the raw replies itself. It refuses controls and partial runs, and counts a run that is sent twice once. A run of an edition that it cannot make is kept but not ranked." }
            h2 { "What it cannot check" }
            ul {
                li { "The model's name is the submitter's word." }
                li { "Anyone can compute a seed's solutions, or look up a data set's lines, and send them as replies." }
                li { "A submitter can send only their best runs." }
            }
            p { "So each run shows who sent it and every reply, and the operator can hide a run and revoke a token." }
            h2 { "The formula" }
            ol {
                li { "With four runs or more, sigma is the interquartile range over 1.349. Runs more than two sigma from the median are dropped." }
                li { "Runs below 85% of the best that remains are dropped." }
                li { "The score is the median of the rest; of exactly two, the higher." }
            }
            p { "This is our reading of Repo Prompt's description of Repo Bench. It favours good runs, so the plain mean and its 95% interval stand beside it. Scores here are not comparable with Repo Prompt's." }
        } } },
    )
}
