//! Identifier match: whether a line names the right things, whatever else it holds.

use std::collections::BTreeSet;

use repobench_syntax::{Language, is_word_char};

use super::keywords::is_keyword;
use super::similarity::exact_match;

/// Sums over pairs.
#[derive(Debug, Clone, Copy, Default)]
pub struct IdentifierMatch {
    pub pairs: usize,
    /// The pairs with the same identifiers in the same order.
    pub exact: f64,
    /// Of their sets.
    pub f1: f64,
}

impl IdentifierMatch {
    pub fn of(prediction: &str, gold: &str, language: Language) -> Self {
        let [predicted, wanted] = [prediction, gold].map(|line| identifiers(line, language));
        // Otherwise an empty reply would match `return 0;`.
        if wanted.is_empty() {
            let exact = f64::from(exact_match(prediction, gold));
            return Self {
                pairs: 1,
                exact,
                f1: exact,
            };
        }
        let exact = f64::from(predicted == wanted);
        let [predicted, wanted] = [predicted, wanted].map(BTreeSet::from_iter);
        let shared = predicted.intersection(&wanted).count();
        let f1 = 2.0 * shared as f64 / (predicted.len() + wanted.len()) as f64;
        Self {
            pairs: 1,
            exact,
            f1,
        }
    }

    pub fn add(&mut self, other: &Self) {
        self.pairs += other.pairs;
        self.exact += other.exact;
        self.f1 += other.f1;
    }
}

/// The names outside strings and comments.
pub fn identifiers(line: &str, language: Language) -> Vec<&str> {
    let mut names = Vec::new();
    let mut rest = line;
    while let Some(first) = rest.chars().next()
        && !rest.starts_with(language.line_comment())
    {
        let length = if is_word_char(first) {
            rest.find(|c| !is_word_char(c)).unwrap_or(rest.len())
        } else {
            length_of_text(rest, language).unwrap_or(first.len_utf8())
        };
        let word = &rest[..length];
        rest = &rest[length..];
        // Before a quote, a word is the string's prefix, as in `f"` and `b'`.
        let is_name = (first.is_alphabetic() || first == '_') && !rest.starts_with(['"', '\'']);
        if is_name && !is_keyword(word, language) {
            names.push(word);
        }
    }
    names
}

/// Of the string or block comment that `code` starts with. One that is not closed takes the rest.
fn length_of_text(code: &str, language: Language) -> Option<usize> {
    if language != Language::Python && code.starts_with("/*") {
        return Some(code.find("*/").map_or(code.len(), |end| end + "*/".len()));
    }
    let mut characters = code.char_indices();
    let (_, quote) = characters
        .next()
        .filter(|(_, c)| matches!(c, '"' | '\'' | '`'))?;
    let may_be_character = code[1..].starts_with('\\') || code.chars().nth(2) == Some('\'');
    let is_lifetime = language == Language::Rust && quote == '\'' && !may_be_character;
    if is_lifetime {
        return None;
    }
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            _ if character == quote => return Some(at + 1),
            _ => {}
        }
    }
    Some(code.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keywords_numbers_strings_and_comments_are_no_identifiers() {
        let cases = [
            (
                Language::Python,
                r#"return load(f"a \" b", 3e4) // half # why"#,
                "load half",
            ),
            (
                Language::Java,
                "final Box /* old */ box = of('x'); // why",
                "Box box of",
            ),
            (
                Language::TypeScript,
                "const café = await get(`${url}`)",
                "café get",
            ),
            (Language::Go, "for _, v := range list(`raw", "_ v list"),
            (
                Language::Rust,
                r"fn cut<'a>(text: &'a str) { at('\'', 'é', b'x') }",
                "cut a text a str at",
            ),
        ];
        for (language, line, names) in cases {
            assert_eq!(identifiers(line, language).join(" "), names);
        }
    }

    #[test]
    fn order_counts_for_the_exact_match_and_not_for_f1() {
        let of = |prediction, gold| {
            let found = IdentifierMatch::of(prediction, gold, Language::Python);
            (found.exact, found.f1)
        };
        assert_eq!(of("f(a, 1)", "f( a,2 )"), (1.0, 1.0));
        assert_eq!(of("f(b, a)", "f(a, b)"), (0.0, 1.0));
        assert_eq!(of("f(a)", "f(b)"), (0.0, 0.5));
        assert_eq!(of("", "return 0"), (0.0, 0.0));
        assert_eq!(of("return 0", "return 0"), (1.0, 1.0));
    }
}
