//! `remove-calls`: delete every call of one function in a stated scope.

use repobench_common::Dice;

use crate::generate::drafted::body::BodyWriter;
use crate::generate::drafted::draft::{AddedGroup, Draft};
use crate::generate::planted::outline::Outline;
use crate::generate::planted::planting::{Planting, Splice, find_hosts, host_names, spliced};
use crate::generate::recipe::{Planter, Recipe};
use crate::program::{Callee, Expr, Line};

pub const RECIPE: Recipe = Recipe::new(write, Some(PLANTER));

const WHAT_STAYS: &str = "Calls of functions with similar names, mentions in comments and \
    strings, calls in other functions, and the imports all stay.";

fn write(draft: &mut Draft) {
    let trace = &draft.support.trace;
    let name = draft.printer.function_name(&trace.name);
    for group in draft.usual_groups() {
        let AddedGroup { file, sets, .. } = draft.add_group(group, |body| write_site(body, &name));
        let targets = draft.shuffled_targets(&sets);
        for target in &targets {
            let body = draft.after(file).body_mut(target.name);
            body.retain(|line| !is_call_of(line, trace));
        }
        draft.list_targets(file, &targets);
    }
    draft.state_rule(&[
        format!(
            "Delete every statement that calls `{name}` inside the functions listed below. \
             {WHAT_STAYS}"
        ),
        format!(
            "The functions listed below must no longer call `{name}`: remove each such statement \
             from them. {WHAT_STAYS}"
        ),
    ]);
}

/// A call to remove, beside a line that only looks like one.
fn write_site(body: &mut BodyWriter, printed_name: &str) {
    let distraction = distraction(body, printed_name);
    let call = body.trace(&body.support().trace);
    body.lines.extend(body.dice.shuffled([distraction, call]));
}

fn distraction(body: &mut BodyWriter, name: &str) -> Line {
    let near_miss = body.dice.pick(&body.support().near_traces);
    match body.dice.below(3) {
        0 => Line::Comment(format!(
            "The dashboard reads what {name}(label, value) reports here."
        )),
        1 => {
            let mention = Expr::Text(format!("before {name}()"));
            Line::Do(near_miss.call([mention, body.total()]))
        }
        _ => body.trace(&near_miss),
    }
}

fn is_call_of(line: &Line, function: &Callee) -> bool {
    matches!(line, Line::Do(Expr::Call(callee, _)) if callee == function)
}

// In real code.

const PLANTER: Planter = Planter {
    rule: "Remove leftover debugging calls. Calls of functions with similar names, and calls in \
           other functions, stay.",
    plant,
};

/// The calls beyond the one to remove stay, as look-alikes.
const CALLS_FOR_AN_EDIT: usize = 3;

fn plant(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let name = file.function_name("debug_probe");
    let near_miss = file.function_name("debug_probes");
    let is_name_free = !file.text.contains(&name);
    let calls = CALLS_FOR_AN_EDIT * count;
    let hosts = find_hosts(file, calls, dice, |_, function, dice| {
        let row = dice.pick(&function.statements).start;
        is_name_free.then_some(row)
    })?;
    let (targets, others) = hosts.split_at(count.min(hosts.len().div_ceil(2)));
    let mut kept_calls = Vec::new();
    for host in others {
        let callee = dice.pick(&[&name, &name, &near_miss]);
        kept_calls.push(debugging_call(file, host.spot, callee));
    }
    let mut all_calls = kept_calls.clone();
    for host in targets {
        all_calls.push(debugging_call(file, host.spot, &name));
    }
    let functions = host_names(targets);
    Some(Planting {
        before: spliced(file, all_calls),
        after: spliced(file, kept_calls),
        step: format!("delete every statement that calls `{name}` inside {functions}."),
    })
}

fn debugging_call(file: &Outline, row: usize, callee: &str) -> Splice {
    let line = file.statement(row, &format!("{callee}(\"checkpoint\")"));
    Splice::insert_above(row, line)
}
