//! The frame of a page.

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub fn page(title: &str, navigation: Markup, content: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · repobench" }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header { div.wrap { span.brand { "repo" b { "bench" } } nav { (navigation) } } }
                main.wrap { (content) }
            }
        }
    }
}
