//! A sealed round: how to take part, its hash, and every attempt.

use axum::extract::{Path, State};
use maud::{Markup, html};
use repobench_report::counted;
use repobench_run::round::{Notice, Secret};

use super::frame::{Page, show};
use super::wording::{board_link, moment};
use crate::names::Board;
use crate::server::context::{Here, Server};
use crate::server::rounds::{PublicRound, public_round};
use crate::server::store::Attempt;

pub async fn round(
    State(server): State<Server>,
    Path(name): Path<String>,
    Here(here): Here,
) -> Page {
    let PublicRound {
        notice,
        attempts,
        runs,
        ..
    } = public_round(&server, &name).await?;
    let page = format!("{here}/rounds/{name}");
    let is_over = notice.revealed.is_some();
    let content = html! {
        section.card {
            p.headline { @if is_over { "Closed at " } @else { "Open until " } (moment(notice.deadline)) }
            p {
                "Every attempt gets the same " (counted(notice.seed_count, "secret seed")) " of the edit benchmark, with 30 tasks each, in the "
                (notice.format) " format. No score or reply is shown before the deadline. "
                a href="/method#rounds" { "See what a round proves, and what not." }
            }
            @if !runs.is_empty() { p { b { "Results: " (board_link(&Board::sealed(&name))) } } }
        }
        section.card { @match &notice.revealed {
            Some(secret) => (revealed(&notice, secret, &page)),
            None => (how_to_enter(&notice, &page)),
        } }
        section.card {
            h2 { "Attempts" }
            @if attempts.is_empty() { p { "There are none." } } @else { (attempt_table(&attempts, is_over)) }
        }
    };
    show(&format!("The sealed round {name}"), content)
}

fn how_to_enter(notice: &Notice, page: &str) -> Markup {
    html! {
        h2 { "Take part" }
        p { a href="/submit" { "Install the tool and get a token" } ", and then:" }
        pre { "repobench run edit --round " (page) " --model PROVIDER/NAME" }
        p {
            "A token has one attempt for each model. It begins when the prompts are fetched, and stays on this page even if it is abandoned. "
            "The replies are handed in when the last has come; " code { "repobench resume" } " goes on after a break. "
            code { "--dry-run" } " estimates the cost and uses no attempt."
        }
        p { "The server is bound to its seeds by this hash:" }
        pre { (notice.commitment) }
    }
}

fn revealed(notice: &Notice, secret: &Secret, page: &str) -> Markup {
    html! {
        h2 { "Check it" }
        p { "The seeds were " (secret.seeds.join(", ")) ". When the round opened, the server published this hash:" }
        pre { (notice.commitment) }
        p { "The first command gives it again. The second also grades every reply on your own machine." }
        pre { "printf %s '" (notice.committed_text(secret)) "' | sha256sum" }
        pre { "repobench round check " (page) }
    }
}

fn attempt_table(attempts: &[Attempt], is_over: bool) -> Markup {
    html! {
        table.stack {
            thead { tr { th { "model" } th { "sent by" } th { "begun" } th { "state" } } }
            tbody { @for attempt in attempts { tr {
                td.name { (attempt.model) }
                td.text data-label="sent by" { (attempt.sender) }
                td data-label="begun" { (attempt.begun.parse().map(moment).unwrap_or_default()) }
                td { @match (&attempt.handed_in, is_over) {
                    (Some(_), _) => span.tag.passed { "handed in" },
                    (None, true) => span.tag.failed { "abandoned" },
                    (None, false) => span.tag.open { "not handed in yet" },
                } }
            } } }
        }
    }
}
