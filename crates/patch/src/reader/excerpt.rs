//! Tells whether a text only quotes a file.

use crate::editor::stand_in::is_elision;
use crate::text::{has_words, is_word_char};
use crate::typography::plain_typography;

/// A text without its layout: the lines that have words, trimmed.
pub struct Outline(String);

impl Outline {
    pub fn of(text: &str) -> Self {
        Self::of_lines(text.lines())
    }

    pub fn of_lines<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let lines = lines.into_iter().filter(|line| has_words(line));
        let lines: Vec<&str> = lines.map(str::trim).collect();
        Self(plain_typography(&lines.join("\n")).into_owned())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    pub fn holds(&self, quote: &Self) -> bool {
        quote.is_empty() || self.places(quote).next().is_some()
    }

    pub fn count(&self, quote: &Self) -> usize {
        self.places(quote).count()
    }

    /// A quote may start and end inside a line, but not inside a word.
    fn places(&self, quote: &Self) -> impl Iterator<Item = usize> {
        let (text, quote) = (self.0.as_str(), quote.0.as_str());
        memchr::memmem::find_iter(text.as_bytes(), quote).filter(move |&start| {
            !quote.is_empty() && is_boundary(text, start) && is_boundary(text, start + quote.len())
        })
    }
}

fn is_boundary(text: &str, at: usize) -> bool {
    !(text[..at].ends_with(is_word_char) && text[at..].starts_with(is_word_char))
}

/// Whether each run of the text stands in one of the files. An empty line or an elision ends a run.
pub fn is_excerpt(text: &str, files: &[&Outline]) -> bool {
    let lines: Vec<&str> = text.lines().collect();
    let mut runs = lines.split(|line| line.trim().is_empty() || is_elision(line));
    runs.all(|run| {
        let run = Outline::of_lines(run.iter().copied());
        run.is_empty() || files.iter().any(|file| file.holds(&run))
    })
}
