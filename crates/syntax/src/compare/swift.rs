//! Compares two Swift sources token by token, without the parentheses that surely change nothing.

use super::swift_tokens::{Class, Token, tokens};

/// The standard operators, loosest first, and whether each level groups from the left.
const LEVELS: [(&str, bool); 9] = [
    ("? :", false),
    ("||", true),
    ("&&", true),
    ("< <= > >= == != === !== ~=", false),
    ("??", false),
    ("..< ...", false),
    ("+ - &+ &- | ^", true),
    ("* / % &* &", true),
    ("<< >> &<< &>>", false),
];
/// The level of a value with a prefix, and then of one with no operator at all.
const PREFIXED: usize = LEVELS.len();
const PRIMARY: usize = PREFIXED + 1;
/// After these, a parenthesis opens a value and not a list of arguments.
const VALUE_KEYWORDS: [&str; 8] = [
    "return", "if", "while", "guard", "switch", "in", "where", "throw",
];
/// A group with more tokens than this is kept as it is.
const LONGEST_GROUP: usize = 500;

pub enum Agreement {
    /// From 1, in the actual text.
    DiffersAt(usize),
    /// Whether the statements are the same is left to the grammar.
    SameCode,
    /// Line breaks, semicolons and comments are the same too.
    SameLines,
}

pub fn compare_tokens(expected: &str, actual: &str) -> Agreement {
    let expected = without_redundant_parentheses(&tokens(expected));
    let actual = without_redundant_parentheses(&tokens(actual));
    let is_same = |a: &Token, b: &Token| a.text == b.text && a.class == b.class;
    let mut pairs = expected.iter().zip(&actual);
    if expected.len() == actual.len()
        && pairs.all(|(a, b)| is_same(a, b) && a.starts_line == b.starts_line)
    {
        return Agreement::SameLines;
    }
    let (expected, actual) = (code_of(&expected), code_of(&actual));
    let same = expected
        .iter()
        .zip(&actual)
        .take_while(|(a, b)| is_same(a, b))
        .count();
    if same == expected.len() && same == actual.len() {
        return Agreement::SameCode;
    }
    let first_other = actual.get(same).or(actual.last());
    Agreement::DiffersAt(first_other.map_or(1, |token| token.line))
}

/// Without comments, semicolons, and the commas that may end a list.
fn code_of<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut code: Vec<Token> = Vec::new();
    for &token in tokens {
        if matches!(token.text, "]" | ")") {
            code.pop_if(|last| last.text == ",");
        }
        if token.class != Class::Comment && token.text != ";" {
            code.push(token);
        }
    }
    code
}

fn without_redundant_parentheses<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut kept: Vec<Token> = Vec::new();
    let mut openers = Vec::new();
    let mut inherits_break = false;
    for (at, &token) in tokens.iter().enumerate() {
        if token.text == "(" {
            openers.push(kept.len());
        } else if token.text == ")"
            && let Some(open) = openers.pop()
            && is_redundant(&kept[..open], &kept[open..], &tokens[at + 1..])
        {
            let opener = kept.remove(open);
            kept[open].starts_line |= opener.starts_line;
            inherits_break |= token.starts_line;
            continue;
        }
        let starts_line = token.starts_line || std::mem::take(&mut inherits_break);
        kept.push(Token {
            starts_line,
            ..token
        });
    }
    kept
}

/// The `group` has its opening parenthesis, and not its closing one.
fn is_redundant(before: &[Token], group: &[Token], after: &[Token]) -> bool {
    let is_code = |token: &&Token| token.class != Class::Comment;
    let (Some(left), Some(inner)) = (before.iter().rfind(is_code), level_of_group(&group[1..]))
    else {
        return false;
    };
    let may_open = match left.class {
        Class::Word => VALUE_KEYWORDS.contains(&left.text) && !is_member(before),
        Class::Prefix => inner == PRIMARY && !matches!(left.text, "&" | "@"),
        Class::Binary => is_assignment(left) || level_of(left).is_some_and(|level| inner > level),
        _ => matches!(left.text, "(" | "[" | "," | ":" | "{"),
    };
    may_open
        && after
            .iter()
            .find(is_code)
            .is_none_or(|right| may_close(&group[1..], inner, right))
}

fn is_member(tokens: &[Token]) -> bool {
    matches!(tokens, [.., dot, _] if dot.text == ".")
}

fn may_close(content: &[Token], inner: usize, right: &Token) -> bool {
    // They end an optional chain.
    let is_sealed = inner == PRIMARY && content.iter().all(|token| !token.text.starts_with('?'));
    match (right.class, right.text) {
        (Class::Binary, _) if is_assignment(right) => is_sealed,
        (Class::Binary, _) => level_of(right)
            .is_some_and(|level| inner > level || (inner == level && LEVELS[level].1)),
        (Class::Postfix, _) | (_, "." | "[") => is_sealed,
        (_, "as" | "is") => inner >= PREFIXED,
        (_, ":") => inner > 0,
        (_, "(" | "->" | "throws" | "async") => right.starts_line && right.text == "(",
        _ => true,
    }
}

fn is_assignment(token: &Token) -> bool {
    token.text.ends_with('=') && level_of(token).is_none()
}

fn level_of(token: &Token) -> Option<usize> {
    let has_it = |operators: &str| operators.split(' ').any(|known| known == token.text);
    LEVELS.iter().position(|(operators, _)| has_it(operators))
}

/// That of its loosest operator. `None` unless it is a plain value: no tuple, closure or keyword.
fn level_of_group(content: &[Token]) -> Option<usize> {
    if content.is_empty() || content.len() > LONGEST_GROUP {
        return None;
    }
    let mut level = PRIMARY;
    let mut depth = 0_usize;
    let mut follows_word = false;
    for token in content {
        match (token.class, token.text) {
            (_, "(" | "[") if depth > 0 || !token.starts_line => depth += 1,
            (_, ")" | "]") => depth = depth.checked_sub(1)?,
            _ if depth > 0 => {}
            (Class::Binary, _) => level = level.min(level_of(token)?),
            (Class::Prefix, "-" | "+" | "!" | "~") => level = level.min(PREFIXED),
            (Class::Word, "try" | "await" | "as" | "is" | "super") => return None,
            (Class::Word, _) if !follows_word => {}
            (Class::Text | Class::Comment, _) | (Class::Postfix, "?" | "!") | (_, ".") => {}
            (_, ":") if level == 0 => {}
            _ => return None,
        }
        follows_word = token.class == Class::Word;
    }
    Some(level)
}
