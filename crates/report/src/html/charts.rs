//! Bars and charts of scores.

use maud::{Markup, html};

use crate::wording::dollars;

/// Keeps the axis readable when every run was free.
const LEAST_AXIS_DOLLARS: f64 = 4e-4;

/// A bar from 0 to 100, with its interval as a whisker.
pub fn score_bar(score: f64, interval: Option<[f64; 2]>) -> Markup {
    html! {
        div.bar role="img" aria-label=(format!("{score:.1} of 100")) {
            div.fill style=(format!("width:{score:.1}%")) {}
            @if let Some([low, high]) = interval {
                div.whisker style=(format!("left:{low:.1}%;width:{:.1}%", high - low)) {}
            }
        }
    }
}

pub struct PricedScore {
    pub name: String,
    pub cost: f64,
    pub score: f64,
}

/// The end of an axis of four steps, each a round sum.
pub fn axis_end(costs: impl Iterator<Item = f64>) -> f64 {
    let dearest = costs.fold(LEAST_AXIS_DOLLARS, f64::max);
    let magnitude = 10f64.powf((dearest / 4.0).log10().floor());
    let ends = [4.0, 8.0, 20.0, 40.0].map(|steps| steps * magnitude);
    ends.into_iter()
        .find(|end| *end >= dearest)
        .unwrap_or(dearest)
}

/// The dots are numbered, for names would collide.
pub fn cost_chart(points: &[PricedScore]) -> Markup {
    let most = axis_end(points.iter().map(|point| point.cost));
    let x = |cost: f64| 40.0 + 400.0 * cost / most;
    let y = |score: f64| 215.0 - 2.0 * score;
    html! {
        svg.chart viewBox="0 0 480 245" role="img" aria-label="Cost against score" {
            @for step in 0..=4 {
                @let score = 25.0 * f64::from(step);
                @let cost = most * f64::from(step) / 4.0;
                line x1="40" x2="440" y1=(y(score)) y2=(y(score)) {}
                text x="32" y=(y(score) + 4.0) text-anchor="end" { (score) }
                text x=(x(cost)) y="238" text-anchor="middle" { (dollars(Some(cost))) }
            }
            @for (number, point) in (1..).zip(points) {
                circle cx=(x(point.cost)) cy=(y(point.score)) r="9" { title { (point.name) } }
                text.dot x=(x(point.cost)) y=(y(point.score) + 4.0) text-anchor="middle" {
                    (number)
                }
            }
        }
        ol.legend { @for point in points { li { (point.name) } } }
    }
}
