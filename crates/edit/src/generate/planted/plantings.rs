//! The families, for real files. Most plant a fault and ask for the user's own code back.

use std::ops::Range;

use repobench_common::Dice;
use repobench_patch::internal::{diff, indent_of, is_blank, join_lines};
use repobench_syntax::Language::{self, Go, Python, Rust, Swift};

use super::outline::{Function, Outline};
use crate::Family;
use crate::generate::fenced;

pub struct Planting {
    pub before: String,
    pub after: String,
    /// The instruction for this file. `{path}` stands for its path.
    pub step: String,
}

/// Plants up to the given number of edits.
type Planter = fn(&Outline, usize, &mut Dice) -> Option<Planting>;

/// A family's planter and the rule that opens its instruction. Two families need to know what imports mean, and have none.
pub fn planter(family: Family) -> Option<(Planter, &'static str)> {
    Some(match family {
        Family::RemoveCalls => (
            remove_calls,
            "Remove leftover debugging calls. Calls of functions with similar names, and calls in other functions, stay.",
        ),
        Family::FixBraces => (
            fix_braces,
            "Some functions have a line with a closing brace or bracket missing, or one too many. The indentation is right everywhere. Add each missing line and delete each surplus one.",
        ),
        Family::InsertGuard => (
            insert_guard,
            "Insert each check below, exactly as given, directly above the line that is quoted with it, and indented like that line.",
        ),
        Family::ReplaceBody => (
            replace_body,
            "The functions named below are stubs. In each, replace the one statement of its body with the given code, indented to fit. Signatures, comments above them and docstrings stay.",
        ),
        Family::SwapArgs => (
            swap_args,
            "Some calls have their first and second argument the wrong way round. Exchange the two in each call named below.",
        ),
        Family::MoveFunction => (
            move_function,
            "Move the functions listed below within their files. A function takes along the comments, decorators and attributes directly above it, and not one token of it may change.",
        ),
        Family::AppendFunction => (
            append_function,
            "Add each function below, exactly as given and with the indentation shown, directly after the end of the function named with it.",
        ),
        Family::ApplyPatch => (
            apply_patch,
            "Carry out the following patches as edits of your own. The text after each `@@` names the function that the hunk belongs to. A hunk may have been applied already: leave those places as they are.",
        ),
        Family::PickFile | Family::RenameSymbol => return None,
    })
}

/// Rows of the file, and the lines that take their place.
type Splice = (Range<usize>, String);

impl Outline {
    fn rows(&self, rows: Range<usize>) -> String {
        join_lines(self.text.lines().skip(rows.start).take(rows.len()))
    }

    fn margin(&self, row: usize) -> String {
        indent_of(&self.rows(row..row + 1)).to_owned()
    }

    fn spliced(&self, splices: impl IntoIterator<Item = Splice>) -> String {
        let (mut splices, lines) = (Vec::from_iter(splices), diff::lines(&self.text));
        splices.sort_by_key(|(rows, _)| (rows.start, rows.end));
        let (mut text, mut at) = (String::new(), 0);
        for (rows, new) in splices {
            text += &(join_lines(&lines[at..rows.start]) + &new);
            at = rows.end;
        }
        text + &join_lines(&lines[at..])
    }

    /// Up to `count` functions for which `site` finds something, each with what it found.
    fn sites<'a, T>(
        &'a self,
        count: usize,
        dice: &mut Dice,
        site: impl Fn(&'a Function, &mut Dice) -> Option<T>,
    ) -> Option<Vec<(&'a Function, T)>> {
        let found: Vec<_> = dice
            .shuffled(&self.functions)
            .into_iter()
            .filter_map(|function| Some((function, site(function, dice)?)))
            .take(count)
            .collect();
        (!found.is_empty()).then_some(found)
    }

    /// The original as the result, and the original with `faults` as the start.
    fn restoring(
        &self,
        faults: impl IntoIterator<Item = Splice>,
        step: String,
    ) -> Option<Planting> {
        Some(Planting {
            before: self.spliced(faults),
            after: self.text.clone(),
            step,
        })
    }

    fn statement(&self, row: usize, code: &str) -> String {
        format!(
            "{}{code}{}\n",
            self.margin(row),
            if [Python, Go, Swift].contains(&self.language) {
                ""
            } else {
                ";"
            }
        )
    }

    fn named(&self, snake_case: &str) -> String {
        if [Python, Rust].contains(&self.language) {
            snake_case.to_owned()
        } else {
            heck::AsLowerCamelCase(snake_case).to_string()
        }
    }
}

fn names<T>(sites: &[(&Function, T)]) -> String {
    sites
        .iter()
        .map(|(function, _)| format!("`{}`", function.name))
        .collect::<Vec<_>>()
        .join(", ")
}

fn dedented(code: &str, margin: &str) -> String {
    join_lines(
        code.lines()
            .map(|line| line.strip_prefix(margin).unwrap_or(line)),
    )
}

fn remove_calls(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let (name, near_miss) = (file.named("debug_probe"), file.named("debug_probes"));
    let sites = file.sites(3 * count, dice, |function, dice| {
        Some(dice.pick(&function.statements).start).filter(|_| !file.text.contains(&name))
    })?;
    let (targets, others) = sites.split_at(count.min(sites.len().div_ceil(2)));
    let call = |row: usize, name: &str| {
        (
            row..row,
            file.statement(row, &format!("{name}(\"checkpoint\")")),
        )
    };
    let kept: Vec<Splice> = others
        .iter()
        .map(|(_, row)| call(*row, dice.pick(&[&name, &name, &near_miss])))
        .collect();
    let before = file.spliced(
        targets
            .iter()
            .map(|(_, row)| call(*row, &name))
            .chain(kept.clone()),
    );
    Some(Planting {
        before,
        after: file.spliced(kept),
        step: format!(
            "delete every statement that calls `{name}` inside {}.",
            names(targets)
        ),
    })
}

fn fix_braces(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let sites = file.sites(count, dice, |function, dice| {
        dice.shuffled(&function.closers)
            .pop()
            .map(|&row| (row..row + 1, dice.pick(&[0, 0, 2])))
    })?;
    file.restoring(
        sites
            .iter()
            .map(|(_, (rows, times))| (rows.clone(), file.rows(rows.clone()).repeat(*times))),
        format!("these have one such fault each: {}.", names(&sites)),
    )
}

fn guard(language: Language, check: &str, step: &str) -> String {
    repobench_syntax::ByLanguage {
        python: format!("if not {check}:\n{step}raise ValueError(\"invalid argument\")\n"),
        typescript: format!("if (!{check}) {{\n{step}throw new Error(\"invalid argument\");\n}}\n"),
        java: format!("if (!{check}) {{\n{step}throw new IllegalArgumentException(\"invalid argument\");\n}}\n"),
        go: format!("if !{check} {{\n{step}panic(\"invalid argument\")\n}}\n"),
        swift: format!("if !{check} {{\n{step}fatalError(\"invalid argument\")\n}}\n"),
        rust: format!("if !{check} {{\n{step}panic!(\"invalid argument\");\n}}\n"),
    }.of(language)
}

fn insert_guard(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let sites = file.sites(count, dice, |function, dice| {
        let (row, parameter) = (
            dice.pick(&function.statements).start,
            dice.shuffled(&function.parameters).pop()?,
        );
        let line = file.rows(row..row + 1).trim().to_owned();
        let is_unique = file
            .rows(function.rows.clone())
            .lines()
            .filter(|other| other.trim() == line)
            .count()
            == 1;
        (is_unique && !line.contains('`') && function.is_plain).then_some((row, line, parameter))
    })?;
    let (mut splices, mut step) = (Vec::new(), String::new());
    for (function, (row, line, parameter)) in sites {
        let margin = file.margin(row);
        let unit = Some(
            margin
                .strip_prefix(&file.margin(function.rows.end - 1))
                .unwrap_or_default(),
        )
        .filter(|unit| !unit.is_empty() && file.language != Python);
        let code = guard(
            file.language,
            &format!("{}({parameter})", file.named("is_usable")),
            unit.unwrap_or(if margin.starts_with('\t') {
                "\t"
            } else {
                "    "
            }),
        );
        step += &format!(
            "\n\nIn `{}`, above `{line}`:\n{}",
            function.name,
            fenced(file.language, &code)
        );
        splices.push((
            row..row,
            join_lines(code.lines().map(|line| format!("{margin}{line}"))),
        ));
    }
    Some(Planting {
        before: file.text.clone(),
        after: file.spliced(splices),
        step,
    })
}

fn replace_body(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let stub = repobench_syntax::ByLanguage {
        python: "raise NotImplementedError",
        typescript: "throw new Error(\"not implemented\")",
        java: "throw new UnsupportedOperationException()",
        go: "panic(\"not implemented\")",
        swift: "fatalError(\"not implemented\")",
        rust: "panic!(\"not implemented\")",
    }
    .of(file.language);
    let body = |function: &Function| {
        function.statements[0].start..function.statements[function.statements.len() - 1].end
    };
    let sites = file.sites(count, dice, |function, _| {
        Some(body(function)).filter(|rows| {
            function.is_plain && rows.len() <= 25 && !file.rows(rows.clone()).contains(stub)
        })
    })?;
    let code = |rows: &Range<usize>| {
        fenced(
            file.language,
            &dedented(&file.rows(rows.clone()), &file.margin(rows.start)),
        )
    };
    let step = sites
        .iter()
        .map(|(function, rows)| format!("\n\nThe body of `{}`:\n{}", function.name, code(rows)))
        .collect();
    file.restoring(
        sites
            .iter()
            .map(|(_, rows)| (rows.clone(), file.statement(rows.start, stub))),
        step,
    )
}

fn swap_args(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let text = |bytes: &Range<usize>| &file.text[bytes.clone()];
    let mut sites = file.sites(count, dice, |function, dice| {
        let is_only = |callee: &str| {
            !callee.is_empty()
                && function
                    .calls
                    .iter()
                    .filter(|call| call.callee == callee)
                    .count()
                    == 1
        };
        dice.shuffled(&function.calls).into_iter().find(|call| {
            call.can_swap
                && is_only(&call.callee)
                && text(&call.arguments[0]) != text(&call.arguments[1])
        })
    })?;
    let step = sites
        .iter()
        .map(|(function, call)| format!("\n- the call of `{}` in `{}`", call.callee, function.name))
        .collect();
    let mut before = file.text.clone();
    sites.sort_by_key(|(_, call)| std::cmp::Reverse(call.arguments[0].start));
    for (_, call) in sites {
        let (first, second) = (&call.arguments[0], &call.arguments[1]);
        before.replace_range(
            first.start..second.end,
            &[text(second), text(&(first.end..second.start)), text(first)].concat(),
        );
    }
    Some(Planting {
        before,
        after: file.text.clone(),
        step,
    })
}

/// Blank lines on both sides leave no doubt which comments are the function's own.
fn is_set_off(file: &Outline, function: &Function) -> bool {
    let Range { start, end } = function.rows;
    let below = file.rows(end..end + 1);
    start > 0
        && is_blank(&file.rows(start - 1..start))
        && (is_blank(&below) || below.trim() == "}")
        && function.is_plain
        && function.rows.len() <= 40
}

fn move_function(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let mut taken: Vec<&Function> = Vec::new();
    let (mut splices, mut step) = (Vec::new(), String::new());
    let functions = dice.shuffled(
        file.functions
            .iter()
            .filter(|function| is_set_off(file, function)),
    );
    let is_apart =
        |a: &Function, b: &Function| a.rows.end + 3 < b.rows.start || b.rows.end + 3 < a.rows.start;
    for &moved in &functions {
        let is_free = |function: &Function| taken.iter().all(|other| is_apart(function, other));
        let landmark = functions.iter().find(|landmark| {
            landmark.container == moved.container && is_apart(landmark, moved) && is_free(landmark)
        });
        let Some(&landmark) = landmark.filter(|_| is_free(moved) && taken.len() + 2 <= count)
        else {
            continue;
        };
        let with_gap = moved.rows.start - 1..moved.rows.end;
        splices.extend([
            (
                landmark.rows.end..landmark.rows.end,
                file.rows(with_gap.clone()),
            ),
            (with_gap, String::new()),
        ]);
        step += &format!(
            "\n- move `{}` to directly after `{}`",
            moved.name, landmark.name
        );
        taken.extend([moved, landmark]);
    }
    Some(Planting {
        before: file.text.clone(),
        after: file.spliced(splices),
        step,
    })
}

fn append_function(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let follows = |pair: &&[Function]| {
        pair[0].container == pair[1].container
            && is_set_off(file, &pair[1])
            && file
                .rows(pair[0].rows.end..pair[1].rows.start.max(pair[0].rows.end))
                .trim()
                .is_empty()
    };
    // Counting from the bottom, every other function, so that no landmark is itself taken out.
    let pairs: Vec<&[Function]> = file
        .functions
        .rchunks_exact(2)
        .filter(follows)
        .take(count.min(dice.within(1..=4)))
        .collect();
    let step = pairs
        .iter()
        .map(|pair| {
            format!(
                "\n\nAfter `{}`:\n{}",
                pair[0].name,
                fenced(file.language, &file.rows(pair[1].rows.clone()))
            )
        })
        .collect();
    file.restoring(
        pairs
            .iter()
            .map(|pair| (pair[0].rows.end..pair[1].rows.end, String::new())),
        step,
    )
}

fn apply_patch(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let is_quotable = |function: &Function, rows: &Range<usize>| {
        rows.len() <= 4
            && file
                .rows(function.rows.clone())
                .matches(&file.rows(rows.clone()))
                .count()
                == 1
    };
    let sites = file.sites(count + count / 3, dice, |function, dice| {
        Some(dice.pick(&function.statements))
            .filter(|rows| function.statements.len() > 2 && is_quotable(function, rows))
    })?;
    let stand_in = |rows: &Range<usize>| {
        (
            rows.clone(),
            file.statement(
                rows.start,
                &format!("{}({})", file.named("pending_change"), rows.start % 89),
            ),
        )
    };
    let faults: Vec<Splice> = sites.iter().map(|(_, rows)| stand_in(rows)).collect();
    let base = file.spliced(faults.clone());
    let (old, new) = (diff::lines(&base), diff::lines(&file.text));
    let hunks = diff::hunks(&old, &new);
    let heading = |at: usize| {
        let row = hunks
            .iter()
            .find(|hunk| hunk.old.start == at)
            .map_or(0, |hunk| hunk.new.start);
        file.functions
            .iter()
            .find(|function| function.rows.contains(&row))
            .map(|function| function.name.clone())
            .unwrap_or_default()
    };
    let patch = diff::unified(&old, &new, &hunks, 2, heading);
    let fence = repobench_patch::internal::fence_for(&patch);
    file.restoring(
        faults.into_iter().take(count),
        format!("\n{fence}diff\n--- a/{{path}}\n+++ b/{{path}}\n{patch}{fence}"),
    )
}
