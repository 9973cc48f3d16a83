//! `swap-args`: swap two arguments of the calls in a stated region.

use std::cmp::Reverse;

use repobench_common::Dice;

use crate::generate::drafted::body::BodyWriter;
use crate::generate::drafted::draft::{AddedGroup, Draft};
use crate::generate::planted::call::Call;
use crate::generate::planted::function::RealFunction;
use crate::generate::planted::outline::Outline;
use crate::generate::planted::planting::{Host, Planting, find_hosts};
use crate::generate::recipe::{Planter, Recipe};
use crate::program::{Callee, Expr, Line};

pub const RECIPE: Recipe = Recipe::new(write, Some(PLANTER));

const COUNTER: &str = "attempt";
const SCOPE: &str = "That includes a call nested in the arguments of another. Calls outside that \
    loop, and in other functions, stay as they are.";

fn write(draft: &mut Draft) {
    let blend = &draft.support.blend;
    let nesting_chance = draft.difficulty.choose(0, 50, 80);
    for group in draft.usual_groups() {
        let AddedGroup { file, sets, .. } =
            draft.add_group(group, |body| write_site(body, nesting_chance));
        let targets = draft.shuffled_targets(&sets);
        for target in &targets {
            let in_the_loop = target.set.site.start + 1;
            let body = draft.after(file).body_mut(target.name);
            swap_in_calls_of(blend, &mut body[in_the_loop]);
        }
        draft.list_targets(file, &targets);
    }
    let name = draft.quoted(&blend.name);
    draft.state_rule(&[
        format!(
            "Each function listed below has a loop over `{COUNTER}`. Inside that loop, swap the \
             first two arguments of every call of {name}. {SCOPE}"
        ),
        format!(
            "In the functions listed below, every call of {name} inside the loop over `{COUNTER}` \
             has its first and second argument the wrong way round. Exchange them. {SCOPE}"
        ),
    ]);
}

/// The same call twice: inside a loop, and right below it.
fn write_site(body: &mut BodyWriter, nesting_chance: usize) {
    let blend = &body.support().blend;
    let mut first = body.total();
    if body.dice.chance(nesting_chance) {
        first = blend.call([first, body.input(), body.small_number()]);
    }
    let call = blend.call([first, body.fixed_value(), body.small_number()]);
    let times = body.small_number();
    body.lines.extend([
        Line::repeat(COUNTER, times),
        Line::set(body.total_name, call.clone()),
        Line::increase(body.total_name, Expr::var(COUNTER)),
        Line::END,
        Line::set(body.total_name, call),
    ]);
}

fn swap_in_calls_of(function: &Callee, line: &mut Line) {
    line.visit_calls_mut(|callee, arguments| {
        if callee == function {
            arguments.swap(0, 1);
        }
    });
}

// In real code.

const PLANTER: Planter = Planter {
    rule: "Some calls have their first and second argument the wrong way round. Exchange the two \
           in each call named below.",
    plant,
};

fn plant(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let mut calls = Vec::new();
    let mut step = String::new();
    for Host { function, spot } in find_hosts(file, count, dice, find_swappable_call)? {
        step += &format!("\n- the call of `{}` in `{}`", spot.callee, function.name);
        calls.push(spot);
    }
    calls.sort_by_key(|call| Reverse(call.arguments[0].start));
    let mut before = file.text.clone();
    for call in calls {
        let first = call.arguments[0].clone();
        let second = call.arguments[1].clone();
        let both = first.start..second.end;
        let between = first.end..second.start;
        let swapped = [second, between, first].map(|bytes| &file.text[bytes]);
        before.replace_range(both, &swapped.concat());
    }
    Some(Planting {
        before,
        after: file.text.clone(),
        step,
    })
}

fn find_swappable_call<'a>(
    file: &Outline,
    function: &'a RealFunction,
    dice: &mut Dice,
) -> Option<&'a Call> {
    dice.shuffled(&function.calls)
        .into_iter()
        .filter(|call| call.can_swap && is_only_call(function, &call.callee))
        .find(|call| swap_would_show(file, call))
}

/// The instruction names a call by its function and its callee.
fn is_only_call(function: &RealFunction, callee: &str) -> bool {
    let calls = function.calls.iter().filter(|call| call.callee == callee);
    !callee.is_empty() && calls.count() == 1
}

fn swap_would_show(file: &Outline, call: &Call) -> bool {
    file.text[call.arguments[0].clone()] != file.text[call.arguments[1].clone()]
}
