//! `move-function`: move functions, with their comments, to stated places.

use repobench_common::Dice;

use crate::generate::drafted::draft::{AddedGroup, Draft};
use crate::generate::drafted::group::Group;
use crate::generate::drafted::twins::{Likeness, Target, Twins};
use crate::generate::planted::function::RealFunction;
use crate::generate::planted::outline::Outline;
use crate::generate::planted::planting::{Planting, Splice};
use crate::generate::recipe::{Planter, Recipe};
use crate::program::Module;
use crate::task::Difficulty;

pub const RECIPE: Recipe = Recipe {
    // A diff may draw a move in several ways, and some of them have no look-alike.
    may_lack_look_alikes: true,
    has_ambiguous_diff: true,
    ..Recipe::new(write, Some(PLANTER))
};

const EDITS_OF_A_MOVE: usize = 2;

fn write(draft: &mut Draft) {
    for (index, usual) in draft.usual_groups().into_iter().enumerate() {
        let group = with_fewer_targets(usual, draft.difficulty, index == 0);
        let AddedGroup { file, sets, .. } = add_group(draft, group);
        move_targets(draft, file, &sets);
    }
    let doc = if draft.printer.has_braces() {
        "the doc comment above it"
    } else {
        "its docstring"
    };
    draft.state_rule(&[
        format!(
            "Reorder some functions. Each moves within its file, together with {doc}, and its \
             text must stay exactly as it is."
        ),
        format!(
            "Move the functions listed below within their files. A function takes {doc} along, \
             and not one token of it may change."
        ),
    ]);
}

/// A move is two edits, so half as many targets are needed.
fn with_fewer_targets(mut group: Group, difficulty: Difficulty, is_large: bool) -> Group {
    if is_large {
        group.twin_sets = difficulty.choose(1, 1, 5);
        group.targets_in_set = difficulty.choose(1, 2, 2);
    } else {
        group.twin_sets = 1;
        group.targets_in_set = difficulty.choose(1, 1, 2);
    }
    group
}

/// These twins have no site: they are alike at their starts and ends, where a move is quoted.
fn add_group<'a>(draft: &mut Draft<'a>, group: Group) -> AddedGroup<'a> {
    let level = draft.difficulty.level();
    let mut sketch = draft.new_sketch();
    let shared_lines = level.anchor_lines / 2;
    let likeness = Likeness {
        above_site: shared_lines,
        below_site: shared_lines,
        at_end: shared_lines,
        ..draft.draw_likeness()
    };
    let look_alikes = level.look_alikes + 1;
    let mut sets = Vec::new();
    for _ in 0..group.twin_sets {
        sets.push(sketch.add_twins(group.targets_in_set, look_alikes, likeness, |_| ()));
    }
    sketch.fill(group.lines, draft.printer);
    let file = draft.add_copies(&mut sketch, group.copies)[0];
    AddedGroup { file, sets, sketch }
}

fn move_targets(draft: &mut Draft, file: usize, sets: &[Twins]) {
    let targets = draft.shuffled_targets(sets);
    let mut landmarks = clear_landmarks(draft.before(file), sets, &targets);
    if landmarks.is_empty() {
        return;
    }
    draft.dice.shuffle(&mut landmarks);
    let mut step = format!("In `{}`:", draft.path(file));
    for (target, landmark) in targets.iter().zip(landmarks) {
        let module = draft.after(file);
        let function = module.items.remove(module.index_of(target.name));
        module.items.insert(module.index_of(landmark) + 1, function);
        let moved = draft.quoted(target.name);
        let landmark = draft.quoted(landmark);
        step += &format!("\n- move {moved} to directly after {landmark}");
    }
    draft.steps.push(step);
}

/// The twins that a function can be moved behind. A landmark that borders on a moved function
/// would make the order of the moves matter.
fn clear_landmarks<'a>(module: &Module, sets: &'a [Twins], targets: &[Target]) -> Vec<&'a str> {
    let moved: Vec<usize> = targets
        .iter()
        .map(|target| module.index_of(target.name))
        .collect();
    let mut landmarks = Vec::new();
    for name in sets.iter().flat_map(|set| &set.names) {
        let index = module.index_of(name);
        if moved.iter().all(|moved| moved.abs_diff(index) > 1) {
            landmarks.push(name.as_str());
        }
    }
    landmarks
}

// In real code.

const PLANTER: Planter = Planter {
    rule: "Move the functions listed below within their files. A function takes along the \
           comments, decorators and attributes directly above it, and not one token of it may \
           change.",
    plant,
};

/// Functions that take part in moves have more rows than this between them.
const GAP_ROWS: usize = 3;

fn plant(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let functions = file.functions.iter();
    let movable = dice.shuffled(functions.filter(|function| file.is_movable(function)));
    let mut taken = Vec::new();
    let mut edits = Vec::new();
    let mut step = String::new();
    for &moved in &movable {
        if edits.len() + EDITS_OF_A_MOVE > count {
            break;
        }
        let Some(landmark) = find_landmark(moved, &movable, &taken) else {
            continue;
        };
        let with_blank_above = moved.rows.start - 1..moved.rows.end;
        let text = file.lines(&with_blank_above);
        edits.push(Splice::insert_above(landmark.rows.end, text));
        edits.push(Splice::delete(with_blank_above));
        step += &format!(
            "\n- move `{}` to directly after `{}`",
            moved.name, landmark.name
        );
        taken.extend([moved, landmark]);
    }
    Some(Planting::editing(file, edits, step))
}

/// A function to put `moved` behind. Both must be clear of those that other moves have `taken`.
fn find_landmark<'a>(
    moved: &RealFunction,
    candidates: &[&'a RealFunction],
    taken: &[&RealFunction],
) -> Option<&'a RealFunction> {
    if !is_clear_of(moved, taken) {
        return None;
    }
    candidates
        .iter()
        .copied()
        .filter(|landmark| landmark.container == moved.container)
        .find(|landmark| are_apart(landmark, moved) && is_clear_of(landmark, taken))
}

fn is_clear_of(function: &RealFunction, others: &[&RealFunction]) -> bool {
    others.iter().all(|other| are_apart(function, other))
}

fn are_apart(a: &RealFunction, b: &RealFunction) -> bool {
    a.rows.end + GAP_ROWS < b.rows.start || b.rows.end + GAP_ROWS < a.rows.start
}
