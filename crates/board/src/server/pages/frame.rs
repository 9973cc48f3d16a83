//! What all of the site's pages share.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use maud::{Markup, html};
use repobench_report::html::page;

use crate::server::failure::Failure;

pub type Page = Result<Response, Failure>;

pub fn show(title: &str, content: Markup) -> Page {
    let navigation = html! {
        a href="/" { "Boards" }
        a href="/method" { "Method" }
        a href="/api/v1/boards" { "JSON" }
    };
    let page = page(title, navigation, html! { h1 { (title) } (content) });
    Ok(Html(page.into_string()).into_response())
}

pub async fn missing() -> Page {
    let content = html! { p { "There is no such page. " a href="/" { "See the boards." } } };
    Ok((StatusCode::NOT_FOUND, show("Not found", content)?).into_response())
}

/// "edit-1-xml" as "Edit benchmark: xml, edition 1".
pub fn title_of(board: &str) -> String {
    match board.split_once('-').unwrap_or((board, "")) {
        ("edit", rest) => match rest.split_once('-') {
            Some((edition, format)) => format!("Edit benchmark: {format}, edition {edition}"),
            None => board.to_owned(),
        },
        ("retrieve", data) => format!("Retrieval (acc@1) on {data}"),
        ("complete", data) => format!("Completion (Exact Match) on {data}"),
        (_, data) => format!("Pipeline (Exact Match) on {data}"),
    }
}

pub fn model_link(board: &str, model: &str) -> String {
    let mut url = reqwest::Url::parse("http://localhost/").expect("the URL is valid");
    url.query_pairs_mut().append_pair("model", model);
    format!("/boards/{board}/runs?{}", url.query().unwrap_or_default())
}

pub fn pager(query: &str, page: u32, has_more: bool) -> Markup {
    html! {
        p.filters {
            @if page > 0 { a href={ "?" (query) "page=" (page - 1) } { "Previous" } }
            @if has_more { a href={ "?" (query) "page=" (page.saturating_add(1)) } { "Next" } }
        }
    }
}
