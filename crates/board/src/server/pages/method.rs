//! How runs are checked and ranked.

use maud::{PreEscaped, html};

use super::frame::{Page, show};

pub async fn method() -> Page {
    show(
        "Method",
        html! { section.card { div.prose { (PreEscaped(include_str!("method.html"))) } } },
    )
}
