//! What all of the site's pages share.

use axum::response::{Html, IntoResponse, Response};
use maud::{Markup, PreEscaped, html};
use repobench_report::html::page;

use crate::server::failure::Failure;

pub type Page = Result<Html<String>, Failure>;

fn framed(title: &str, content: &Markup) -> Html<String> {
    let navigation = html! {
        a href="/" { "Boards" }
        a href="/submit" { "Submit a run" }
        a href="/method" { "Method" }
        a href="/api/v1/boards" { "JSON" }
    };
    Html(page(title, navigation, html! { h1 { (title) } (content) }).into_string())
}

pub fn show(title: &str, content: Markup) -> Page {
    Ok(framed(title, &content))
}

pub fn failure(
    Failure {
        status, message, ..
    }: &Failure,
) -> Response {
    let content = html! { p { "Sorry, " (message) ". " a href="/" { "See the boards." } } };
    (
        *status,
        framed(status.canonical_reason().unwrap_or_default(), &content),
    )
        .into_response()
}

pub async fn method() -> Page {
    show(
        "Method",
        html! { section.card { div.prose { (PreEscaped(include_str!("method.html"))) } } },
    )
}

pub fn entry_link(board: &str, model: &str) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    format!(
        "/boards/{board}/runs?{}",
        query.append_pair("model", model).finish()
    )
}

/// `query` is empty, or ends in `&`.
pub fn pager(query: &str, page: u32, has_more: bool) -> Markup {
    html! {
        @if page > 0 || has_more {
            p.links {
                @if page > 0 { a href={ "?" (query) "page=" (page - 1) } { "Previous" } }
                span.muted { "Page " (u64::from(page) + 1) }
                @if has_more { a href={ "?" (query) "page=" (page.saturating_add(1)) } { "Next" } }
            }
        }
    }
}
