//! Small parts that several pages have.

use maud::{Markup, html};

use crate::ranking::Conclusion;

/// A bar from 0 to 100, with its interval as a whisker.
pub fn score_bar(score: f64, interval: Option<[f64; 2]>) -> Markup {
    html! {
        div.bar aria-hidden="true" {
            div.fill style=(format!("width:{score:.1}%")) {}
            @if let Some([low, high]) = interval {
                div.whisker style=(format!("left:{low:.1}%;width:{:.1}%", high - low)) {}
            }
        }
    }
}

pub fn conclusion_card(conclusion: &Conclusion) -> Markup {
    html! {
        section.card.conclusion {
            p.headline { (conclusion.headline) }
            ul { @for reason in &conclusion.reasons { li { (reason) } } }
        }
    }
}
