//! Texts that fold away.

use maud::{Markup, html};

/// A longer text starts folded, so that it does not push the rest off the screen.
const MOST_BYTES_UNFOLDED: usize = 600;

/// Nothing, for an empty text.
pub fn folded(title: &str, text: &str) -> Markup {
    fold(title, text, false)
}

pub fn unfolded_if_short(title: &str, text: &str) -> Markup {
    fold(title, text, text.len() <= MOST_BYTES_UNFOLDED)
}

fn fold(title: &str, text: &str, is_open: bool) -> Markup {
    html! {
        @if !text.is_empty() {
            details open[is_open] { summary { (title) } (verbatim(text)) }
        }
    }
}

/// A browser drops a line break that comes first in a `pre`, so that place is taken.
pub fn verbatim(text: &str) -> Markup {
    html! { pre { "\n" (text) } }
}
