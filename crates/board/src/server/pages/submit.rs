//! From nothing to a run on this site.

use axum::extract::State;
use maud::{Markup, html};
use repobench_report::counted;

use super::frame::{Page, show};
use super::home::round_line;
use super::wording::commands;
use crate::server::context::{Here, Server, Signposts};

pub async fn submit(State(server): State<Server>, Here(here): Here) -> Page {
    let rounds = server.store.rounds().await?;
    let open_rounds = Vec::from_iter(rounds.iter().filter(|round| !round.is_over()));
    let datasets = server.store.datasets().await?;
    let content = html! {
        section.card { div.prose {
            (first_steps(&server.signposts))
            h2 { "3. Run and submit" }
            p {
                "Set your provider's key, such as " code { "OPENAI_API_KEY" } " or " code { "ANTHROPIC_API_KEY" } ", and name a model, such as "
                code { "anthropic/NAME" } " or " code { "ollama/NAME" } ". Add " code { "--dry-run" } " to see the cost first."
            }
            (commands("edit --model PROVIDER/NAME --seeds 0..5", &here))
            p {
                "Your replies become public, under your token's name. Only the first run of a seed counts for a model. "
                code { "--format" } ", " code { "--turns" } ", " code { "--tools" } " and agents each lead to a board of their own, and so does "
                code { "repobench run reach" } "."
            }
            @if !open_rounds.is_empty() {
                h2 { "Or enter a sealed round" }
                @for round in open_rounds { (round_line(round)) }
            }
            h2 { "Retrieval and completion" }
            p { "These are ranked on the data sets that the operator has registered" @if datasets.is_empty() { ", of which there is none yet." } @else { ":" } }
            ul { @for data in &datasets {
                li { a href={ "/data/" (data.name) } { (data.name) } ", with " (counted(data.contents.rows, "row")) }
            } }
        } }
    };
    show("Submit a run", content)
}

fn first_steps(signposts: &Signposts) -> Markup {
    html! {
        h2 { "1. Install the tool" }
        p {
            "You need Rust " (env!("CARGO_PKG_RUST_VERSION")) " and a C compiler. This server runs repobench " (env!("CARGO_PKG_VERSION")) "."
            @if signposts.source.is_none() { " In a copy of its source:" }
        }
        pre { @match &signposts.source {
            Some(source) => { "cargo install --locked --git " (source) " repobench" }
            None => "cargo install --locked --path .",
        } }
        h2 { "2. Get a token" }
        p {
            "Ask this site's operator for one, and say under which name your runs should show."
            @if let Some(contact) = &signposts.contact { " Contact: " b { (contact) } }
        }
        pre { "export REPOBENCH_TOKEN=YOUR_TOKEN" }
    }
}
