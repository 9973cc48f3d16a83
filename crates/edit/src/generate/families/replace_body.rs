//! `replace-body`: replace the bodies of named functions.

use std::ops::Range;

use repobench_common::Dice;
use repobench_patch::internal::join_lines;
use repobench_syntax::ByLanguage;

use crate::generate::drafted::draft::Draft;
use crate::generate::drafted::sketch::Sketch;
use crate::generate::listing::fenced;
use crate::generate::planted::function::RealFunction;
use crate::generate::planted::outline::Outline;
use crate::generate::planted::planting::{Host, Planting, Splice, find_hosts};
use crate::generate::recipe::{Planter, Recipe};

pub const RECIPE: Recipe = Recipe::new(write, Some(PLANTER));

fn write(draft: &mut Draft) {
    for group in draft.usual_groups() {
        let mut added = draft.add_group(group, |body| body.add_update());
        let mut step = format!("In `{}`:", draft.path(added.file));
        for target in draft.shuffled_targets(&added.sets) {
            step += &replace_body(draft, &mut added.sketch, added.file, target.name);
        }
        draft.steps.push(step);
    }
    let kept = if draft.printer.has_braces() {
        "its signature and the doc comment above it"
    } else {
        "its signature and its docstring"
    };
    draft.state_rule(&[
        format!(
            "Replace the body of each function named below, comments inside it included, with the \
             given code, indented to fit. Each function keeps {kept}."
        ),
        format!(
            "These functions have been rewritten. In each, keep {kept}, drop every statement and \
             comment of the old body, and put in the given code, indented to fit."
        ),
    ]);
}

/// Makes the edit, and gives the words that ask for it.
fn replace_body(draft: &mut Draft, sketch: &mut Sketch, file: usize, name: &str) -> String {
    let printer = draft.printer;
    let total_name = draft.dice.pick(&["revised", "updated", "adjusted"]);
    let size = draft.dice.within(2..=4);
    let function = draft.after(file).function_mut(name);
    let mut body = sketch
        .body_writer(total_name)
        .replacing(&function.parameters);
    body.declare_total();
    body.add_statements(size);
    body.return_total();
    function.body = body.lines;
    let code = printer.body(&function.body);
    let code = draft.fenced(&code);
    format!("\n\nThe new body of {}:\n{code}", draft.quoted(name))
}

// In real code.

const PLANTER: Planter = Planter {
    rule: "The functions named below are stubs. In each, replace the one statement of its body \
           with the given code, indented to fit. Signatures, comments above them and docstrings \
           stay.",
    plant,
};

const STUBS: ByLanguage<&str> = ByLanguage {
    typescript: r#"throw new Error("not implemented")"#,
    go: r#"panic("not implemented")"#,
    swift: r#"fatalError("not implemented")"#,
    python: "raise NotImplementedError",
    java: "throw new UnsupportedOperationException()",
    rust: r#"panic!("not implemented")"#,
};
const MOST_BODY_ROWS: usize = 25;

fn plant(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let mut faults = Vec::new();
    let mut step = String::new();
    for Host { function, spot } in find_hosts(file, count, dice, replaceable_body)? {
        let code = fenced(file.language, &dedented(file, &spot));
        step += &format!("\n\nThe body of `{}`:\n{code}", function.name);
        let stub = file.statement(spot.start, STUBS.of(file.language));
        faults.push(Splice::replace(spot, stub));
    }
    Some(Planting::restoring(file, faults, step))
}

fn replaceable_body(file: &Outline, function: &RealFunction, _: &mut Dice) -> Option<Range<usize>> {
    let rows = function.body_rows();
    let is_replaceable = function.is_plain
        && rows.len() <= MOST_BODY_ROWS
        && !file.lines(&rows).contains(STUBS.of(file.language));
    is_replaceable.then_some(rows)
}

/// The rows without the margin of the first.
fn dedented(file: &Outline, rows: &Range<usize>) -> String {
    let margin = file.margin(rows.start);
    let code = file.lines(rows);
    let lines = code.lines();
    join_lines(lines.map(|line| line.strip_prefix(&margin).unwrap_or(line)))
}
