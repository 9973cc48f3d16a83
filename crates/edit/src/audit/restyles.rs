//! Right answers, spelled in other ways. All must pass.

use repobench_common::Dice;
use repobench_patch::internal::{indent_of, join_lines};
use repobench_syntax::Language::{Go, Java, Python, Rust, Swift, TypeScript};
use repobench_syntax::is_comment;

use super::Probe;
use super::specimen::{Piece, Specimen};
use crate::task;

type Restyle = fn(&Specimen, &mut Dice) -> Option<String>;

const RESTYLES: [(&str, Restyle); 9] = [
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

pub fn probes(specimen: &Specimen, dice: &mut Dice) -> Vec<Probe> {
    let task = specimen.task;
    let mut changes = task::changes(&task.files, &task.expected);
    changes.iter_mut().for_each(|change| change.anchor(1));
    let is_within_limits = changes.iter().all(|change| {
        change
            .spans
            .iter()
            .all(|span| change.echoed(span) <= task.echo_limits.block)
    });
    let wider = Probe {
        lifts_limits: !is_within_limits,
        ..Probe::of_reply("other block boundaries", task.format.render(&changes), &[])
    };
    for change in &mut changes {
        change.anchor(0);
        dice.shuffle(&mut change.spans);
    }
    changes.reverse();
    let aside = task
        .files
        .keys()
        .find(|path| !task.expected.contains_key(*path))
        .map_or("", String::as_str);
    let remark = format!("I leave `{aside}` alone, for it has:\n```text\nanother setting\n```\n");
    let chatty = format!(
        "<think>\nA draft:\n{0}</think>\n{remark}Here are the edits.\n\n{0}\nThat is all.\n",
        task.solution
    );
    let mut probes = vec![
        Probe::of_reply("reference", task.solution.clone(), &[]),
        wider,
        Probe::of_reply("other order", task.format.render(&changes), &[]),
        Probe::of_reply(
            "reasoning, prose and CRLF",
            chatty.replace('\n', "\r\n"),
            &[],
        ),
    ];
    probes.extend(
        RESTYLES.iter().filter_map(|(kind, restyle)| {
            Some(specimen.probe(kind, restyle(specimen, dice)?, &[]))
        }),
    );
    probes
}

fn in_arguments<'a>(specimen: &'a Specimen, dice: &mut Dice, kind: &str) -> Option<&'a Piece> {
    specimen.near_edit(
        dice,
        specimen
            .tokens
            .iter()
            .filter(|token| token.kind == kind && ARGUMENT_LISTS.contains(&token.parent.as_str())),
    )
}

fn after(specimen: &Specimen, piece: &Piece, text: &str) -> String {
    specimen.spliced(piece.bytes.end..piece.bytes.end, text)
}

fn spacing(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let comma = specimen.near_edit(
        dice,
        specimen.tokens.iter().filter(|token| token.kind == ","),
    )?;
    Some(specimen.spliced(comma.bytes.clone(), " ,  "))
}

fn blank_lines(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    Some(after(
        specimen,
        specimen.near_edit(dice, specimen.statements.iter())?,
        "\n\n",
    ))
}

fn wrapping(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let kind = dice.pick(&["(", ","]);
    Some(after(specimen, in_arguments(specimen, dice, kind)?, "\n  "))
}

fn indentation(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    if specimen.task.language != Python {
        let statement = specimen.near_edit(dice, specimen.statements.iter())?;
        return Some(specimen.spliced(statement.bytes.start..statement.bytes.start, "\t "));
    }
    // Python forgives only a change of the whole step, and not inside a string.
    let spans_lines = specimen
        .tokens
        .iter()
        .any(|token| token.kind == "string" && specimen.source(token).contains('\n'));
    let doubled = || {
        join_lines(
            specimen
                .change
                .new
                .iter()
                .map(|line| format!("{}{line}", indent_of(line))),
        )
    };
    (!spans_lines).then(doubled)
}

fn semicolon(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let is_simple = |statement: &&Piece| {
        !specimen.source(statement).ends_with(['}', ':'])
            && !specimen.source(statement).contains(": ")
    };
    let statement = specimen.near_edit(dice, specimen.statements.iter().filter(is_simple))?;
    let end = statement.bytes.end;
    let next_starts_afresh = specimen.text[end..]
        .trim_start()
        .starts_with(|c: char| c.is_alphabetic() || c == '}');
    match (
        specimen.task.language,
        specimen.source(statement).ends_with(';'),
    ) {
        (TypeScript, true) if next_starts_afresh && specimen.source(statement).len() > 1 => {
            Some(specimen.spliced(end - 1..end, ""))
        }
        (TypeScript | Go | Swift | Python, false) => Some(after(specimen, statement, ";")),
        _ => None,
    }
}

fn trailing_comma(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let closer = in_arguments(specimen, dice, ")")
        .filter(|_| ![Java, Swift].contains(&specimen.task.language))?;
    let last = specimen
        .tokens
        .iter()
        .rfind(|token| token.bytes.end <= closer.bytes.start && !is_comment(&token.kind))?;
    (!["(", ","].contains(&last.kind.as_str())).then(|| after(specimen, last, ","))
}

fn parentheses(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let is_operand = |token: &&Piece| {
        let is_in_expression = ["binary", "additive", "multiplicative", "argument"]
            .iter()
            .any(|word| token.parent.contains(word));
        is_in_expression
            && specimen
                .source(token)
                .bytes()
                .all(|byte| byte.is_ascii_digit())
    };
    let number = specimen.near_edit(dice, specimen.tokens.iter().filter(is_operand))?;
    Some(specimen.spliced(
        number.bytes.clone(),
        &format!("({})", specimen.source(number)),
    ))
}

fn quotes(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let content = |token: &Piece| {
        let content = specimen
            .source(token)
            .strip_prefix('"')?
            .strip_suffix('"')?;
        (!content.contains(['"', '\'', '`', '\\'])
            && ARGUMENT_LISTS.contains(&token.parent.as_str()))
        .then_some(content)
    };
    let string = specimen.near_edit(
        dice,
        specimen
            .tokens
            .iter()
            .filter(|token| content(token).is_some()),
    )?;
    let (open, close) = match specimen.task.language {
        TypeScript | Python => ("'", "'"),
        Go => ("`", "`"),
        Rust => ("r#\"", "\"#"),
        _ => return None,
    };
    Some(specimen.spliced(
        string.bytes.clone(),
        &format!("{open}{}{close}", content(string)?),
    ))
}

fn comment_wrapped(specimen: &Specimen, dice: &mut Dice) -> Option<String> {
    let marker = format!("{} ", specimen.task.language.line_comment());
    let comment = specimen.near_edit(
        dice,
        specimen
            .tokens
            .iter()
            .filter(|token| specimen.source(token).starts_with(&marker)),
    )?;
    let space = comment.bytes.start + specimen.source(comment).trim_end().rfind(' ')?;
    Some(specimen.spliced(
        space..space + 1,
        &format!("\n{}{marker}", indent_of(specimen.change.new[comment.row])),
    ))
}
