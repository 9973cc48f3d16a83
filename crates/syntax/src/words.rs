//! What the six languages and their grammars have in common.

/// The kinds of node that hold statements.
pub const BLOCKS: [&str; 4] = ["block", "statement_block", "statement_list", "statements"];

pub fn is_comment(kind: &str) -> bool {
    kind.ends_with("comment")
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Names, keywords and numbers, in strings and comments too.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_word_char(c))
        .filter(|word| !word.is_empty())
}
