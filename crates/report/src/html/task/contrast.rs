//! A wrong text beside the right one. The wrong is red and the right is green, and both are named.

use maud::{Markup, html};
use repobench_edit::Contrast;
use repobench_patch::internal::diff::{self, Hunk};

use crate::wording::counted;

const MOST_HUNKS: usize = 30;
const MOST_LINES_OF_A_SIDE: usize = 40;
const CONTEXT_LINES: usize = 2;

/// What the margin calls the lines of each text: beside others, and where the other has none.
#[derive(Clone, Copy)]
pub struct Sides {
    wrong: [&'static str; 2],
    right: [&'static str; 2],
}

pub const OF_AN_ANSWER: Sides = Sides {
    wrong: ["got", "surplus"],
    right: ["expected", "missing"],
};
pub const OF_A_SEARCH: Sides = Sides {
    wrong: ["model"; 2],
    right: ["file"; 2],
};
pub const OF_A_CHANGE: Sides = Sides {
    wrong: ["before", "removed"],
    right: ["after", "added"],
};

struct Texts<'a> {
    wrong: Vec<&'a str>,
    right: Vec<&'a str>,
    sides: Sides,
}

/// The numbers are those of the right text's lines.
pub fn contrast(contrast: &Contrast, sides: Sides, is_numbered: bool) -> Markup {
    let texts = Texts {
        wrong: diff::lines(&contrast.wrong),
        right: diff::lines(&contrast.right),
        sides,
    };
    let hunks = &contrast.hunks;
    html! {
        div.code {
            @for (at, hunk) in hunks.iter().enumerate().take(MOST_HUNKS) {
                @let free_from = at.checked_sub(1).map_or(0, |earlier| hunks[earlier].new.end + CONTEXT_LINES);
                @let free_to = hunks.get(at + 1).map_or(texts.right.len(), |later| later.new.start);
                @let start = hunk.new.start.saturating_sub(CONTEXT_LINES).max(free_from).min(hunk.new.start);
                @if is_numbered && (at == 0 || start > free_from) {
                    div.place { "from line " (contrast.lines_above + start + 1) }
                }
                (same_lines(&texts.right[start..hunk.new.start]))
                (texts.differing_lines(hunk))
                (same_lines(&texts.right[hunk.new.end..free_to.min(hunk.new.end + CONTEXT_LINES)]))
            }
            @if hunks.len() > MOST_HUNKS {
                div.place { "and " (counted(hunks.len() - MOST_HUNKS, "more place")) }
            }
        }
    }
}

fn same_lines(lines: &[&str]) -> Markup {
    html! { @for line in lines { div { span.side {} code { (line) } } } }
}

impl Texts<'_> {
    fn differing_lines(&self, hunk: &Hunk) -> Markup {
        let wrong = &self.wrong[hunk.old.clone()];
        let right = &self.right[hunk.new.clone()];
        html! {
            (side("wrong", self.sides.wrong, wrong, right))
            (side("right", self.sides.right, right, wrong))
        }
    }
}

fn side(class: &str, names: [&str; 2], lines: &[&str], others: &[&str]) -> Markup {
    html! {
        @for (at, line) in lines.iter().enumerate().take(MOST_LINES_OF_A_SIDE) {
            div class=(class) {
                span.side { (names[usize::from(others.is_empty())]) }
                code { @if lines.len() == others.len() { (marked(line, others[at])) } @else { (line) } }
            }
        }
        @if lines.len() > MOST_LINES_OF_A_SIDE {
            div.place { "and " (counted(lines.len() - MOST_LINES_OF_A_SIDE, "more line")) }
        }
    }
}

/// Twins differ in one character, which the eye would miss.
fn marked(line: &str, other: &str) -> Markup {
    let start = shared_bytes(line.chars(), other.chars());
    let end = line.len() - shared_bytes(line[start..].chars().rev(), other[start..].chars().rev());
    html! { (line[..start]) @if start < end { mark { (line[start..end]) } } (line[end..]) }
}

fn shared_bytes(first: impl Iterator<Item = char>, second: impl Iterator<Item = char>) -> usize {
    let shared = first.zip(second).take_while(|(a, b)| a == b);
    shared.map(|(character, _)| character.len_utf8()).sum()
}
