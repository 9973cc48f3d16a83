//! Tokens that become another token when they touch. The grammars split them as suits the place,
//! while compilers take the longest token that they can.

use crate::language::Language::{self, Go, Python, Rust};
use crate::words::is_word_char;

const PAIRS: &str = "++ -- && || /* // == <= != => -> :: .. ?. ?? ** << += -= *= /=";

/// Whether the end of `before` and the start of `after` make one token.
pub fn would_fuse(language: Language, before: &str, after: &str) -> bool {
    let (Some(last), Some(first)) = (before.chars().next_back(), after.chars().next()) else {
        return false;
    };
    if is_word_char(last) {
        let word = before
            .rsplit(|c| !is_word_char(c))
            .next()
            .unwrap_or_default();
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        // Rust keeps every word for a prefix of a literal.
        let is_prefix = language == Rust && matches!(first, '"' | '\'' | '#');
        return is_word_char(first) || is_prefix || (is_number && first == '.' && language != Rust);
    }
    let pair = String::from_iter([last, first]);
    match language {
        Python => last == '.' && is_word_char(first) && ends_in_number(before),
        Go if pair == "&^" => true,
        Go | Rust if pair == "<-" => true,
        Rust if matches!(&*pair, "--" | "**" | "?." | "??") => false,
        _ => PAIRS.split(' ').any(|known| known == pair),
    }
}

/// As `1.` does.
fn ends_in_number(text: &str) -> bool {
    let word = text[..text.len() - 1].rsplit(|c| !is_word_char(c)).next();
    word.is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit()))
}
