//! Ways to spell an expected file differently that the grader must forgive.

use repobench_common::Dice;
use repobench_patch::internal::{indent_of, join_lines};
use repobench_syntax::Language::{Go, Java, Python, Rust, Swift, TypeScript};
use repobench_syntax::is_comment;

use super::specimen::{Piece, Specimen};

/// Gives the restyled text, if the file and its language have a place for it.
type Restyle = fn(&Specimen, &mut Dice) -> Option<String>;

pub const RESTYLES: [(&str, Restyle); 9] = [
    ("spacing", spacing),
    ("blank lines", blank_lines),
    ("line wrapping", wrapping),
    ("indentation", indentation),
    ("optional semicolon", semicolon),
    ("trailing comma", trailing_comma),
    ("redundant parentheses", parentheses),
    ("quote style", quotes),
    ("comment wrapped", comment_wrapped),
];
const ARGUMENT_LISTS: [&str; 3] = ["arguments", "argument_list", "value_arguments"];

fn is_in_arguments(token: &Piece) -> bool {
    ARGUMENT_LISTS.contains(&token.parent_kind.as_str())
}

fn spacing(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let comma = specimen.token_near_edit(dice, |token| token.kind == ",")?;
    Some(specimen.with_replaced(comma, " ,  "))
}

fn blank_lines(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let statement = specimen.statement_near_edit(dice, |_| true)?;
    Some(specimen.with_appended(statement, "\n\n"))
}

fn wrapping(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let kind = dice.pick(&["(", ","]);
    let token =
        specimen.token_near_edit(dice, |token| token.kind == kind && is_in_arguments(token))?;
    Some(specimen.with_appended(token, "\n  "))
}

fn indentation(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    if specimen.task.language == Python {
        return doubled_indentation(specimen);
    }
    let statement = specimen.statement_near_edit(dice, |_| true)?;
    Some(specimen.with_replaced(statement, &format!("\t {}", statement.text)))
}

/// Python forgives only a change of the whole step, and not inside a string.
fn doubled_indentation(specimen: &Specimen) -> Option<String> {
    let mut tokens = specimen.tokens.iter();
    if tokens.any(|token| token.kind == "string" && token.text.contains('\n')) {
        return None;
    }
    let lines = specimen.change.new.iter();
    Some(join_lines(
        lines.map(|line| [indent_of(line), line].concat()),
    ))
}

fn semicolon(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let statement = specimen.statement_near_edit(dice, is_simple)?;
    match (specimen.task.language, statement.text.strip_suffix(';')) {
        (TypeScript, Some(bare)) if !bare.is_empty() && next_starts_afresh(specimen, statement) => {
            Some(specimen.with_replaced(statement, bare))
        }
        (TypeScript | Go | Swift | Python, None) => Some(specimen.with_appended(statement, ";")),
        _ => None,
    }
}

fn is_simple(statement: &Piece) -> bool {
    !statement.text.ends_with(['}', ':']) && !statement.text.contains(": ")
}

/// Whether what follows the statement cannot be read as more of it.
fn next_starts_afresh(specimen: &Specimen, statement: &Piece) -> bool {
    let rest = specimen.text[statement.bytes.end..].trim_start();
    rest.starts_with(|c: char| c.is_alphabetic() || c == '}')
}

fn trailing_comma(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let closer =
        specimen.token_near_edit(dice, |token| token.kind == ")" && is_in_arguments(token))?;
    if matches!(specimen.task.language, Java | Swift) {
        return None;
    }
    let last = specimen
        .tokens
        .iter()
        .rfind(|token| token.bytes.end <= closer.bytes.start && !is_comment(&token.kind))?;
    match last.kind.as_str() {
        "(" | "," => None,
        _ => Some(specimen.with_appended(last, ",")),
    }
}

fn parentheses(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let number = specimen.token_near_edit(dice, is_numeric_operand)?;
    Some(specimen.with_replaced(number, &format!("({})", number.text)))
}

fn is_numeric_operand(token: &Piece) -> bool {
    token.is_number() && token.parent_is_like(&["binary", "additive", "multiplicative", "argument"])
}

fn quotes(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let string = specimen.token_near_edit(dice, |token| plain_content(token).is_some())?;
    let content = plain_content(string)?;
    let requoted = match specimen.task.language {
        TypeScript | Python => format!("'{content}'"),
        Go => format!("`{content}`"),
        Rust => format!("r#\"{content}\"#"),
        _ => return None,
    };
    Some(specimen.with_replaced(string, &requoted))
}

/// What a string argument holds, if that means the same in any quotes.
fn plain_content<'a>(token: &Piece<'a>) -> Option<&'a str> {
    let content = token.text.strip_prefix('"')?.strip_suffix('"')?;
    let is_plain = !content.contains(['"', '\'', '`', '\\']);
    (is_plain && is_in_arguments(token)).then_some(content)
}

fn comment_wrapped(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let marker = format!("{} ", specimen.task.language.line_comment());
    let comment = specimen.token_near_edit(dice, |token| token.text.starts_with(&marker))?;
    let last_space = comment.bytes.start + comment.text.trim_end().rfind(' ')?;
    let line_break = format!("\n{}{marker}", specimen.margin(comment.row));
    Some(specimen.spliced(last_space..last_space + 1, &line_break))
}
