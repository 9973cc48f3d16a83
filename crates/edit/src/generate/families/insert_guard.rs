//! `insert-guard`: add a given check at a stated point in named functions.

use repobench_common::Dice;
use repobench_patch::internal::join_lines;
use repobench_syntax::{ByLanguage, Language};

use crate::generate::drafted::body::BodyWriter;
use crate::generate::drafted::draft::{AddedGroup, Draft};
use crate::generate::drafted::twins::Target;
use crate::generate::listing::fenced;
use crate::generate::planted::function::RealFunction;
use crate::generate::planted::outline::Outline;
use crate::generate::planted::planting::{Host, Planting, Splice, find_hosts};
use crate::generate::recipe::{Planter, Recipe};
use crate::program::{Expr, Line, Operator};

pub const RECIPE: Recipe = Recipe::new(write, Some(PLANTER));

const WHERE_IT_GOES: &str = "directly below the line that first gives the named variable its \
    value, indented like that line";

fn write(draft: &mut Draft) {
    for group in draft.usual_groups() {
        let AddedGroup { file, sets, .. } = draft.add_group(group, write_site);
        let mut step = format!("In `{}`:", draft.path(file));
        for target in draft.shuffled_targets(&sets) {
            step += &add_guard(draft, file, target);
        }
        draft.steps.push(step);
    }
    draft.state_rule(&[
        format!(
            "Some functions can divide by zero. Insert each guard below, exactly as given, \
             {WHERE_IT_GOES}."
        ),
        format!("Add the following checks. Each goes, exactly as given, {WHERE_IT_GOES}."),
    ]);
}

/// A local that may be zero, and a division by it.
fn write_site(body: &mut BodyWriter) {
    let divisor = body.dice.pick(&["divisor", "headcount", "span", "basis"]);
    let value = body.input().minus(body.small_number());
    let share = body.fixed_value().divided_by(Expr::var(divisor));
    body.lines.extend([
        Line::declare(divisor, value),
        Line::increase(body.total_name, share),
    ]);
}

/// Makes the edit, and gives the words that ask for it.
fn add_guard(draft: &mut Draft, file: usize, target: Target) -> String {
    let declaration = target.set.site.start;
    let body = draft.after(file).body_mut(target.name);
    let Line::Let { name: divisor, .. } = body[declaration].clone() else {
        unreachable!("the site starts with the divisor's declaration");
    };
    let guard = draw_guard(&mut draft.dice, &divisor, target.set.total_name);
    let request = format!(
        "\n\nIn {}, after the declaration of `{}`:\n{}",
        draft.quoted(target.name),
        draft.printer.local_name(&divisor),
        draft.fenced(&draft.printer.statements(&guard))
    );
    let below = declaration + 1;
    let body = draft.after(file).body_mut(target.name);
    body.splice(below..below, guard);
    request
}

fn draw_guard(dice: &mut Dice, divisor: &str, total_name: &str) -> [Line; 3] {
    let operator = dice.pick(&[Operator::Less, Operator::AtMost]);
    let bound = Expr::Int(dice.within(1..=9) as u32);
    let fallback = dice.pick(&[Expr::Int(0), Expr::Int(1), Expr::var(total_name)]);
    [
        Line::If(Expr::var(divisor).binary(operator, bound)),
        Line::Return(fallback),
        Line::END,
    ]
}

// In real code.

const PLANTER: Planter = Planter {
    rule: "Insert each check below, exactly as given, directly above the line that is quoted with \
           it, and indented like that line.",
    plant,
};

/// A statement to put a check above, and the parameter to check.
struct Checkpoint<'a> {
    row: usize,
    /// The statement's first line, trimmed.
    quote: String,
    parameter: &'a str,
}

fn plant(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let mut edits = Vec::new();
    let mut step = String::new();
    for Host { function, spot } in find_hosts(file, count, dice, find_checkpoint)? {
        let margin = file.margin(spot.row);
        let check = format!("{}({})", file.function_name("is_usable"), spot.parameter);
        let guard = guard_code(file.language, &check, indent_unit(file, function, &margin));
        step += &format!(
            "\n\nIn `{}`, above `{}`:\n{}",
            function.name,
            spot.quote,
            fenced(file.language, &guard)
        );
        let indented = join_lines(guard.lines().map(|line| format!("{margin}{line}")));
        edits.push(Splice::insert_above(spot.row, indented));
    }
    Some(Planting::editing(file, edits, step))
}

fn find_checkpoint<'a>(
    file: &Outline,
    function: &'a RealFunction,
    dice: &mut Dice,
) -> Option<Checkpoint<'a>> {
    let row = dice.pick(&function.statements).start;
    let parameter = dice.shuffled(&function.parameters).pop()?;
    let quote = file.line(row).trim().to_owned();
    let source = file.lines(&function.rows);
    let is_unique = source.lines().filter(|line| line.trim() == quote).count() == 1;
    if !is_unique || quote.contains('`') || !function.is_plain {
        return None;
    }
    Some(Checkpoint {
        row,
        quote,
        parameter,
    })
}

/// One step of indentation: from the function's closing brace to its body's margin, or a guess.
fn indent_unit<'a>(file: &Outline, function: &RealFunction, body_margin: &'a str) -> &'a str {
    let closer_margin = file.margin(function.rows.end - 1);
    match body_margin.strip_prefix(&closer_margin) {
        Some(unit) if !unit.is_empty() && file.language != Language::Python => unit,
        _ if body_margin.starts_with('\t') => "\t",
        _ => "    ",
    }
}

fn guard_code(language: Language, check: &str, indent: &str) -> String {
    let failures = ByLanguage {
        typescript: r#"throw new Error("invalid argument");"#,
        go: r#"panic("invalid argument")"#,
        swift: r#"fatalError("invalid argument")"#,
        python: r#"raise ValueError("invalid argument")"#,
        java: r#"throw new IllegalArgumentException("invalid argument");"#,
        rust: r#"panic!("invalid argument");"#,
    };
    let body = format!("{indent}{}\n", failures.of(language));
    match language {
        Language::Python => format!("if not {check}:\n{body}"),
        Language::TypeScript | Language::Java => format!("if (!{check}) {{\n{body}}}\n"),
        _ => format!("if !{check} {{\n{body}}}\n"),
    }
}
