//! `apply-patch`: carry out a unified diff, part of which is already applied.

use std::ops::Range;

use repobench_common::Dice;
use repobench_patch::internal::diff::Hunk;
use repobench_patch::internal::{diff, fence_for};

use crate::generate::drafted::body::BodyWriter;
use crate::generate::drafted::draft::{AddedGroup, Draft};
use crate::generate::drafted::twins::Twins;
use crate::generate::planted::function::RealFunction;
use crate::generate::planted::outline::Outline;
use crate::generate::planted::planting::{
    PATH_MARK, Planting, Splice, diff_header, find_hosts, spliced,
};
use crate::generate::recipe::{Planter, Recipe};
use crate::program::{Assignment, Expr, Line, Module, Printer};

pub const RECIPE: Recipe = Recipe::new(write, Some(PLANTER));

const CONTEXT_LINES: usize = 2;
const MOST_TWIN_SETS: usize = 4;
const LOCAL: &str = "allowed";
const CAVEATS: &str = "The text after each `@@` names the function that the hunk belongs to; the \
    line numbers may be a little off. A hunk may have been applied already: leave those places as \
    they are.";

/// What a hunk does to the three lines of a site.
#[derive(Clone, Copy)]
enum Revision {
    NudgeFirst,
    RemoveMiddle,
    InsertAboveMiddle,
    GuardMiddle,
}

const REVISIONS: [Revision; 4] = [
    Revision::NudgeFirst,
    Revision::RemoveMiddle,
    Revision::InsertAboveMiddle,
    Revision::GuardMiddle,
];

impl Revision {
    fn apply(self, body: &mut Vec<Line>, set: &Twins, amount: u32) {
        let middle = set.site.start + 1;
        match self {
            Self::NudgeFirst => body[set.site.start].nudge(amount),
            Self::RemoveMiddle => {
                body.remove(middle);
            }
            Self::InsertAboveMiddle => {
                let remainder = Expr::var(LOCAL).modulo(Expr::Int(amount + 1));
                body.insert(middle, Line::increase(set.total_name, remainder));
            }
            Self::GuardMiddle => {
                let condition = Expr::var(LOCAL).exceeds(Expr::Int(amount));
                body.insert(middle + 1, Line::END);
                body.insert(middle, Line::If(condition));
            }
        }
    }
}

fn write(draft: &mut Draft) {
    let applied_in_set = draft.difficulty.choose(0, 1, 1);
    for mut group in draft.usual_groups() {
        group.twin_sets = group.twin_sets.min(MOST_TWIN_SETS);
        group.targets_in_set += applied_in_set;
        let AddedGroup { file, sets, .. } = draft.add_group(group, write_site);
        let base = draft.before(file).clone();
        for set in &sets {
            revise_targets(draft, file, set, applied_in_set);
        }
        let hunks = module_diff(draft.printer, &base, draft.after(file));
        draft.steps.push(fenced_diff(&draft.path(file), &hunks));
    }
    draft.state_rule(&[
        format!("Carry out the following patch as edits of your own. {CAVEATS}"),
        format!(
            "This diff was made against a slightly older checkout. Bring the files to the state \
             that it describes. {CAVEATS}"
        ),
    ]);
}

fn write_site(body: &mut BodyWriter) {
    let allowance = body.input().divided_by(body.small_number());
    let factor = body.small_number();
    body.lines.extend([
        Line::declare(LOCAL, allowance),
        Line::assign(body.total_name, Assignment::Multiply, factor),
        Line::decrease(body.total_name, Expr::var(LOCAL)),
    ]);
}

/// The first `applied` targets have their revision in the file that the task shows, too.
fn revise_targets(draft: &mut Draft, file: usize, set: &Twins, applied: usize) {
    for (index, name) in set.targets.iter().enumerate() {
        let revision = draft.dice.pick(&REVISIONS);
        let amount = draft.dice.within(1..=9) as u32;
        revision.apply(draft.after(file).body_mut(name), set, amount);
        if index < applied {
            revision.apply(draft.before(file).body_mut(name), set, amount);
        }
    }
}

/// Hunks, each headed by the signature of its function.
fn module_diff(printer: Printer, base: &Module, revised: &Module) -> String {
    let signatures: Vec<String> = base
        .functions()
        .map(|function| printer.signature(function))
        .collect();
    let old_text = printer.module(base);
    let new_text = printer.module(revised);
    let old = diff::lines(&old_text);
    let new = diff::lines(&new_text);
    let hunks = diff::hunks(&old, &new);
    diff::unified(&old, &new, &hunks, CONTEXT_LINES, |row| {
        last_signature(&old[..row], &signatures)
    })
}

fn last_signature(lines: &[&str], signatures: &[String]) -> String {
    for line in lines.iter().rev().map(|line| line.trim()) {
        if signatures.iter().any(|start| line.starts_with(start)) {
            return line.to_owned();
        }
    }
    String::new()
}

fn fenced_diff(path: &str, hunks: &str) -> String {
    let fence = fence_for(hunks);
    format!("{fence}diff\n{}{hunks}{fence}", diff_header(path))
}

// In real code.

const PLANTER: Planter = Planter {
    rule: "Carry out the following patches as edits of your own. The text after each `@@` names \
           the function that the hunk belongs to. A hunk may have been applied already: leave \
           those places as they are.",
    plant,
};

const EDITS_TO_AN_APPLIED_HUNK: usize = 3;
const LEAST_STATEMENTS: usize = 3;
const MOST_STATEMENT_ROWS: usize = 4;
/// A stand-in's number comes from its row, and is below this.
const STAND_IN_NUMBERS: usize = 89;

fn plant(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let hunk_count = count + count / EDITS_TO_AN_APPLIED_HUNK;
    let hosts = find_hosts(file, hunk_count, dice, find_quotable_statement)?;
    let mut faults: Vec<Splice> = hosts
        .into_iter()
        .map(|host| stand_in(file, host.spot))
        .collect();
    let hunks = diff_to_original(file, &spliced(file, faults.clone()));
    // The other hunks are the ones that are applied already.
    faults.truncate(count);
    let step = format!("\n{}", fenced_diff(PATH_MARK, &hunks));
    Some(Planting::restoring(file, faults, step))
}

fn find_quotable_statement(
    file: &Outline,
    function: &RealFunction,
    dice: &mut Dice,
) -> Option<Range<usize>> {
    let rows = dice.pick(&function.statements);
    if function.statements.len() < LEAST_STATEMENTS || rows.len() > MOST_STATEMENT_ROWS {
        return None;
    }
    let source = file.lines(&function.rows);
    let is_unique = source.matches(&file.lines(&rows)).count() == 1;
    is_unique.then_some(rows)
}

/// A call that takes the place of a real statement.
fn stand_in(file: &Outline, rows: Range<usize>) -> Splice {
    let callee = file.function_name("pending_change");
    let call = format!("{callee}({})", rows.start % STAND_IN_NUMBERS);
    let line = file.statement(rows.start, &call);
    Splice::replace(rows, line)
}

/// Hunks, each headed by the name of its function.
fn diff_to_original(file: &Outline, base: &str) -> String {
    let old = diff::lines(base);
    let new = diff::lines(&file.text);
    let hunks = diff::hunks(&old, &new);
    diff::unified(&old, &new, &hunks, CONTEXT_LINES, |old_row| {
        function_of_hunk(file, &hunks, old_row)
    })
}

fn function_of_hunk(file: &Outline, hunks: &[Hunk], old_row: usize) -> String {
    let hunk = hunks.iter().find(|hunk| hunk.old.start == old_row);
    let row = hunk.map_or(0, |hunk| hunk.new.start);
    file.functions
        .iter()
        .find(|function| function.rows.contains(&row))
        .map(|function| function.name.clone())
        .unwrap_or_default()
}
