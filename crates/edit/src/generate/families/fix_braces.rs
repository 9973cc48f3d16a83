//! `fix-braces`: repair missing or surplus braces, or brackets in Python.

use repobench_common::Dice;

use crate::generate::drafted::body::BodyWriter;
use crate::generate::drafted::draft::{AddedGroup, Draft};
use crate::generate::drafted::twins::Twins;
use crate::generate::planted::function::RealFunction;
use crate::generate::planted::outline::Outline;
use crate::generate::planted::planting::{Planting, Splice, find_hosts, host_names};
use crate::generate::recipe::{Planter, Recipe};
use crate::program::{Closer, Expr, Line};
use crate::task::Difficulty;

pub const RECIPE: Recipe = Recipe::new(write, Some(PLANTER));

const DAMAGES: [Closer; 3] = [Closer::Missing, Closer::Missing, Closer::Doubled];
/// These twins are tall.
const MOST_TWIN_SETS: usize = 4;
const COUNTER: &str = "pass_no";
const HOW_TO_MEND: &str = "The indentation is right everywhere and shows what belongs where. Add \
    each missing line and delete each surplus one.";

fn write(draft: &mut Draft) {
    draft.hides_targets = draft.difficulty == Difficulty::Hard;
    let depth = nesting_depth(draft.difficulty);
    let write_site = if draft.printer.has_braces() {
        write_nested_blocks
    } else {
        write_nested_calls
    };
    for (index, mut group) in draft.usual_groups().into_iter().enumerate() {
        group.twin_sets = group.twin_sets.min(MOST_TWIN_SETS);
        let AddedGroup { file, sets, .. } = draft.add_group(group, |body| write_site(body, depth));
        for set in &sets {
            damage_twins(draft, file, set, &set.targets);
        }
        if !draft.hides_targets {
            name_damaged_functions(draft, file, &sets);
        } else if index == 0 {
            // Another copy has only a few faults, so that finding the worst file is not enough.
            damage_a_few(draft, file + 1, &sets);
        }
    }
    state_rule(draft);
}

fn nesting_depth(difficulty: Difficulty) -> usize {
    difficulty.choose(2, 3, 4)
}

fn write_nested_blocks(body: &mut BodyWriter, depth: usize) {
    for level in 0..depth {
        let opener = match level {
            1 => Line::repeat(COUNTER, body.small_number()),
            _ => Line::If(body.comparison()),
        };
        body.lines.push(opener);
    }
    let labels = ["state }", "{ pending", "}} done", "{open} {"];
    add_misleading_trace(body, &labels, Expr::var(COUNTER));
    body.add_update();
    body.lines.extend(vec![Line::END; depth]);
    // A comment here would leave open which side of the brace it is on.
    body.add_update();
}

fn write_nested_calls(body: &mut BodyWriter, depth: usize) {
    add_misleading_trace(body, &["state )", "( pending", ")) done"], body.total());
    let mut call = body.total();
    for _ in 0..depth {
        let callee = body.support().percent.clone();
        call = Expr::WrappedCall(callee, vec![body.number(), call], Closer::Present);
    }
    body.lines.push(Line::set(body.total_name, call));
    body.add_update();
}

/// Brackets in a string defeat a count of them.
fn add_misleading_trace(body: &mut BodyWriter, labels: &[&str], value: Expr) {
    let label = Expr::text(body.dice.pick(labels));
    let call = body.support().near_traces[0].call([label, value]);
    body.lines.push(Line::Do(call));
}

fn damage_a_few(draft: &mut Draft, file: usize, sets: &[Twins]) {
    let count = draft.dice.within(1..=3);
    for set in &sets[..count] {
        let function = draft.dice.pick(&set.names);
        damage_twins(draft, file, set, &[function]);
    }
}

/// The same damage in several twins leaves no short way to name one of them.
fn damage_twins(draft: &mut Draft, file: usize, set: &Twins, functions: &[String]) {
    // The file must become what it is before the damage.
    draft.after(file);
    let damage = draft.dice.pick(&DAMAGES);
    let index = draft.dice.below(nesting_depth(draft.difficulty));
    for function in functions {
        let body = draft.before(file).body_mut(function);
        damage_closer(&mut body[set.site.clone()], index, damage);
    }
}

/// Damages the closer with this index among those of the lines.
fn damage_closer(lines: &mut [Line], index: usize, damage: Closer) {
    let mut seen = 0;
    visit_closers(lines, |closer| {
        if seen == index {
            *closer = damage;
        }
        seen += 1;
    });
}

fn visit_closers(lines: &mut [Line], mut visit: impl FnMut(&mut Closer)) {
    for line in lines {
        if let Line::End(closer) = line {
            visit(closer);
        }
        line.visit_mut(|expr| {
            if let Expr::WrappedCall(_, _, closer) = expr {
                visit(closer);
            }
        });
    }
}

fn name_damaged_functions(draft: &mut Draft, file: usize, sets: &[Twins]) {
    let targets = draft.shuffled_targets(sets);
    let path = draft.path(file);
    let functions = draft.quoted_list(&targets);
    let step = format!("In `{path}`, these have one such fault each: {functions}.");
    draft.steps.push(step);
}

fn state_rule(draft: &mut Draft) {
    let closer = if draft.printer.has_braces() {
        "closing brace"
    } else {
        "closing parenthesis"
    };
    let scope = if draft.hides_targets {
        " Any file may have such faults, at most one in a function; mend them all."
    } else {
        ""
    };
    draft.state_rule(&[
        format!(
            "A bad merge left some functions with a {closer} line missing, and some with one too \
             many. {HOW_TO_MEND}{scope}"
        ),
        format!(
            "The project does not build: in some functions a line holding a {closer} was lost or \
             doubled. {HOW_TO_MEND}{scope}"
        ),
    ]);
}

// In real code.

const PLANTER: Planter = Planter {
    rule: "Some functions have a line with a closing brace or bracket missing, or one too many. \
           The indentation is right everywhere. Add each missing line and delete each surplus one.",
    plant,
};

fn plant(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let hosts = find_hosts(file, count, dice, damaged_closer)?;
    let step = format!("these have one such fault each: {}.", host_names(&hosts));
    let faults = hosts.into_iter().map(|host| host.spot).collect();
    Some(Planting::restoring(file, faults, step))
}

fn damaged_closer(file: &Outline, function: &RealFunction, dice: &mut Dice) -> Option<Splice> {
    let &row = dice.shuffled(&function.closers).pop()?;
    let times = dice.pick(&DAMAGES).times_written();
    Some(Splice::replace(row..row + 1, file.line(row).repeat(times)))
}
