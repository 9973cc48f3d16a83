//! What the report and the leaderboard site share: the frame of a page, and its charts.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::views::dollars;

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

/// A bar from 0 to 100, with its interval as a whisker.
pub fn score_bar(score: f64, interval: Option<[f64; 2]>) -> Markup {
    html! {
        div.bar role="img" aria-label=(format!("{score:.1} of 100")) {
            div.fill style=(format!("width:{score:.1}%")) {}
            @if let Some([low, high]) = interval { div.whisker style=(format!("left:{low:.1}%;width:{:.1}%", high - low)) {} }
        }
    }
}

/// Each point is a name, a cost and a score. The dots are numbered, for names would collide.
pub fn cost_chart(points: &[(String, f64, f64)]) -> Markup {
    let dearest = points.iter().map(|(_, cost, _)| *cost).fold(4e-4, f64::max);
    // The axis has four steps, each a round sum.
    let ends =
        [4.0, 8.0, 20.0, 40.0].map(|steps| steps * 10f64.powf((dearest / 4.0).log10().floor()));
    let most = ends
        .into_iter()
        .find(|end| *end >= dearest)
        .unwrap_or(dearest);
    let (x, y) = (
        |cost: f64| 40.0 + 400.0 * cost / most,
        |score: f64| 215.0 - 2.0 * score,
    );
    html! {
        svg.chart viewBox="0 0 480 245" role="img" aria-label="Cost against score" {
            @for step in 0..=4 {
                @let (score, cost) = (25.0 * f64::from(step), most * f64::from(step) / 4.0);
                line x1="40" x2="440" y1=(y(score)) y2=(y(score)) {}
                text x="32" y=(y(score) + 4.0) text-anchor="end" { (score) }
                text x=(x(cost)) y="238" text-anchor="middle" { (dollars(Some(cost))) }
            }
            @for (number, (name, cost, score)) in (1..).zip(points) {
                circle cx=(x(*cost)) cy=(y(*score)) r="9" { title { (name) } }
                text.dot x=(x(*cost)) y=(y(*score) + 4.0) text-anchor="middle" { (number) }
            }
        }
        ol.legend { @for (name, ..) in points { li { (name) } } }
    }
}
