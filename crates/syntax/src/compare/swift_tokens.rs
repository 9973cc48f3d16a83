//! Swift as its compiler splits it. The grammar knows neither that spacing decides what an
//! operator is, nor the operators' precedence.

use crate::words::is_word_char;

const OPERATOR_CHARACTERS: &str = "/=-+!*%<>&|^~?";

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Class {
    Word,
    /// A string, with all that it interpolates.
    Text,
    Comment,
    Prefix,
    Binary,
    Postfix,
    Punctuation,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub class: Class,
    /// From 1.
    pub line: usize,
    pub starts_line: bool,
}

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut line = 1;
    let mut rest = source.trim_start_matches('\u{feff}');
    loop {
        let code = rest.trim_ascii_start();
        let breaks = rest[..rest.len() - code.len()].matches('\n').count();
        let Some((length, class)) = first_token(code, &source[..source.len() - code.len()]) else {
            return tokens;
        };
        let text;
        (text, rest) = code.split_at(length);
        line += breaks;
        tokens.push(Token {
            text,
            class,
            line,
            starts_line: breaks > 0,
        });
        line += text.matches('\n').count();
    }
}

/// The length and class of the token that `code` starts with.
fn first_token(code: &str, before: &str) -> Option<(usize, Class)> {
    let first = code.chars().next()?;
    let length_while =
        |belongs: &dyn Fn(char) -> bool| code.find(|c| !belongs(c)).unwrap_or(code.len());
    Some(if code.starts_with("//") {
        (length_while(&|c| c != '\n' && c != '\r'), Class::Comment)
    } else if code.starts_with("/*") {
        (
            code.find("*/").map_or(code.len(), |end| end + 2),
            Class::Comment,
        )
    } else if code.trim_start_matches('#').starts_with('"') {
        (length_of_string(code), Class::Text)
    } else if is_word_char(first) || "@#$\\".contains(first) {
        let name = code[first.len_utf8()..].trim_start_matches(is_word_char);
        (code.len() - name.len(), Class::Word)
    } else if first == '.' || OPERATOR_CHARACTERS.contains(first) {
        let is_dotted = code.starts_with("..");
        let run = length_while(&|c| OPERATOR_CHARACTERS.contains(c) || (is_dotted && c == '.'));
        let before_comment = code[..run].find("//").or(code[..run].find("/*"));
        let length = before_comment.unwrap_or(run).max(1);
        (length, fixity(before, &code[..length], &code[length..]))
    } else {
        (first.len_utf8(), Class::Punctuation)
    })
}

fn fixity(before: &str, operator: &str, after: &str) -> Class {
    let is_apart = |c: char, marks: &str| c.is_whitespace() || marks.contains(c);
    let binds_left = !before.is_empty() && !before.ends_with(|c| is_apart(c, "([{,;:"));
    let binds_right = !after.is_empty() && !after.starts_with(|c| is_apart(c, ")]},;:"));
    match (binds_left, binds_right) {
        // A member may start a line, but its name must follow the dot.
        (true, false) if operator == "." => Class::Postfix,
        _ if matches!(operator, "." | "->") => Class::Punctuation,
        (true, _) if operator == "!" || operator.starts_with('?') => Class::Postfix,
        (true, true) if after.starts_with('.') => Class::Postfix,
        (true, false) => Class::Postfix,
        (false, true) => Class::Prefix,
        _ => Class::Binary,
    }
}

/// A quote inside `\( )` ends nothing.
fn length_of_string(code: &str) -> usize {
    let hashes = code.len() - code.trim_start_matches('#').len();
    let quotes = if code[hashes..].starts_with("\"\"\"") {
        3
    } else {
        1
    };
    let closer = "\"".repeat(quotes) + &code[..hashes];
    let bytes = code.as_bytes();
    let mut open_brackets = 0_usize;
    let mut at = hashes + quotes;
    while at < bytes.len() {
        match bytes[at..] {
            [b'\\', b'(', ..] if hashes == 0 && open_brackets == 0 => {
                open_brackets = 1;
                at += 1;
            }
            [b'\\', ..] if hashes == 0 => at += 1,
            [b'(', ..] if open_brackets > 0 => open_brackets += 1,
            [b')', ..] if open_brackets > 0 => open_brackets -= 1,
            _ if open_brackets == 0 && bytes[at..].starts_with(closer.as_bytes()) => {
                return at + closer.len();
            }
            _ => {}
        }
        at += 1;
    }
    code.len()
}
