//! Counts as `tokens::estimate` does, for many texts that share lines and words.

use std::sync::Mutex;

use rustc_hash::FxHashMap;

/// A memory that holds more bytes than this starts afresh.
const MOST_BYTES_REMEMBERED: usize = 1 << 20;

/// Threads can share one. Each works with a memory that no other holds at the time.
#[derive(Default)]
pub struct TokenCounter {
    idle: Mutex<Vec<Memory>>,
}

impl TokenCounter {
    pub fn count(&self, text: &str) -> usize {
        let idle = || self.idle.lock().expect("no holder of the lock panics");
        let mut memory = idle().pop().unwrap_or_default();
        let count = separate_lines(text).map(|line| memory.count(line)).sum();
        idle().push(memory);
        count
    }
}

#[derive(Default)]
struct Memory {
    lines: Counts,
    words: Counts,
}

impl Memory {
    fn count(&mut self, line: &str) -> usize {
        let tokenizer = bpe_openai::cl100k_base();
        let in_word = |word: &str| tokenizer.bpe.count(word.as_bytes());
        self.lines.recall_or(line, |line| {
            let words = tokenizer.split(line);
            words.map(|word| self.words.recall_or(word, in_word)).sum()
        })
    }
}

#[derive(Default)]
struct Counts {
    known: FxHashMap<Box<str>, usize>,
    bytes: usize,
}

impl Counts {
    fn recall_or(&mut self, text: &str, count: impl FnOnce(&str) -> usize) -> usize {
        if let Some(&known) = self.known.get(text) {
            return known;
        }
        if self.bytes > MOST_BYTES_REMEMBERED {
            self.known.clear();
            self.bytes = 0;
        }
        let counted = count(text);
        self.bytes += text.len();
        self.known.insert(text.into(), counted);
        counted
    }
}

/// Each line with the blank ones after it. No token of this tokenizer spans two such parts.
fn separate_lines(text: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes())
        .map(|newline| newline + 1)
        .filter(|&end| !starts_with_blank_line(&text[end..]))
        .chain([text.len()]);
    let mut start = 0;
    ends.map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

fn starts_with_blank_line(text: &str) -> bool {
    let ends_line = |letter: char| matches!(letter, '\n' | '\r');
    text.trim_start_matches(|letter: char| letter.is_whitespace() && !ends_line(letter))
        .starts_with(ends_line)
}

#[cfg(test)]
mod tests {
    use repobench_common::Dice;

    use super::*;
    use crate::tokens::estimate;

    #[test]
    fn the_count_is_the_tokenizers_own() {
        let parts = [
            "\n", "\n", "\n", "\r", " ", "    ", "\t", "\u{a0}", "\u{85}", "\u{2028}", "\u{c}",
            "name", "É", "名", "'s", "1234", ");", "{", "/*",
        ];
        let counter = TokenCounter::default();
        let mut dice = Dice::keyed("token counter");
        for _ in 0..5_000 {
            let length = dice.below(16);
            let text: String = (0..length).map(|_| dice.pick(&parts)).collect();
            assert_eq!(counter.count(&text), estimate(&text), "{text:?}");
        }
    }

    #[test]
    fn a_full_memory_starts_afresh() {
        let mut counts = Counts::default();
        let long = "x".repeat(MOST_BYTES_REMEMBERED + 1);
        counts.recall_or(&long, |_| 1);
        assert_eq!(counts.recall_or(&long, |_| 2), 1);
        counts.recall_or("other", |_| 1);
        assert_eq!(counts.recall_or(&long, |_| 2), 2);
    }
}
