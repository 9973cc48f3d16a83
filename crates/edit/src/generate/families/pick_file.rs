use crate::Difficulty;
use crate::generate::draft::{Draft, Group};
use crate::generate::support::integer_function;
use crate::program::{Callee, Expr, Item, Line, Module, ModulePath};

pub fn write(draft: &mut Draft) {
    draft.hides_targets = true;
    let setting = draft.dice.pick(&[
        "retry_budget",
        "batch_quota",
        "rollout_share",
        "review_window",
    ]);
    let threshold = draft.dice.within(8..=16) as u32 * 5;
    let picks_above = draft.dice.chance(50);
    let (mut picked, mut passed_over) = sources(draft, setting, threshold);
    if !picks_above {
        std::mem::swap(&mut picked, &mut passed_over);
    }
    let setting = draft.quoted(&picked[0].name);
    for (index, group) in draft.groups().into_iter().enumerate() {
        let (group, files_to_edit) = layout(draft.difficulty, index, group);
        let mut sketch = draft.sketch();
        let sets = draft.twin_sets(&mut sketch, group, |body| {
            let bonus = body.input().op("*", body.small_number());
            body.lines.extend([
                Line::constant("bonus", bonus),
                Line::assign(&body.total, "+=", Expr::var("bonus")),
            ]);
        });
        sketch.fill(group.lines, draft.printer);
        let files = draft.add_copies(&mut sketch, group.copies);
        for (rank, &file) in files.iter().enumerate() {
            let source = draft.dice.pick(if rank < files_to_edit {
                &picked
            } else {
                &passed_over
            });
            let body = vec![Line::Return(source.call([]).op("-", Expr::var("used")))];
            let function = integer_function(
                "remaining_allowance",
                "Tells how much of the configured limit is left.",
                &["used"],
                body,
            );
            let items = &mut draft.files[file].before.items;
            let first_function = items
                .iter()
                .position(|item| matches!(item, Item::Function(_)))
                .unwrap_or(0);
            items.insert(first_function, Item::Function(function));
        }
        let name = draft
            .path(files[0])
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .to_owned();
        let relation = if picks_above { "more" } else { "less" };
        let mut step = format!(
            "Of the files named `{name}`, change those in which {setting} returns {relation} than {threshold}. In each of them:"
        );
        for (function, set) in draft.targets(&sets) {
            let mut new = draft.after(files[0]).function_mut(function).body[set.site.start].clone();
            new.nudge(draft.dice.within(10..=19) as u32);
            for &file in &files[..files_to_edit] {
                draft.after(file).function_mut(function).body[set.site.start] = new.clone();
            }
            let new = draft.printer.statements(&[new], false);
            step += &format!(
                "\n- in {}, the line that first sets `bonus` becomes `{}`",
                draft.quoted(function),
                new.trim_end()
            );
        }
        draft.steps.push(step);
    }
    let how =
        "Follow each file's imports to see which definition it really calls and what that returns.";
    draft.rule(&[
        format!("Several services keep their own copy of a module, and only some copies are to change. {how}"),
        format!("The change below applies only to services with a certain setting. {how}"),
    ]);
}

/// The group, and how many of its copies are picked.
fn layout(difficulty: Difficulty, index: usize, group: Group) -> (Group, usize) {
    match (difficulty, index) {
        (Difficulty::Easy, _) => (
            Group {
                lines: 60,
                twin_sets: 1,
                ..group
            },
            1,
        ),
        (Difficulty::Medium, 0) => (
            Group {
                twin_sets: 1,
                ..group
            },
            1,
        ),
        (Difficulty::Medium, _) => (
            Group {
                lines: 100,
                copies: 4,
                ..group
            },
            2,
        ),
        (Difficulty::Hard, 0) => (
            Group {
                lines: group.lines - 200,
                twin_sets: 3,
                ..group
            },
            1,
        ),
        (Difficulty::Hard, _) => (
            Group {
                lines: 260,
                copies: 7,
                targets_in_set: 4,
                ..group
            },
            3,
        ),
    }
}

/// The functions that a copy can import its setting from: those that come out above the threshold, and those below.
fn sources(draft: &mut Draft, setting: &str, threshold: u32) -> (Vec<Callee>, Vec<Callee>) {
    let (count, hops) = draft.difficulty.choose((2, 0), (4, 1), (6, 2));
    let subject = setting.replace('_', " ");
    let add = |draft: &mut Draft, path: &ModulePath, name: &str, value: Expr| {
        let function = integer_function(
            name,
            &format!("Gives the {subject}."),
            &[],
            vec![Line::Return(value)],
        );
        draft.add(Module {
            path: path.clone(),
            doc: format!("Limits for the {} tier.", path.package),
            items: vec![Item::Function(function)],
        });
        Callee::of(path, name)
    };
    let mut layer = Vec::new();
    for (index, path) in draft.paths("defaults", count).iter().enumerate() {
        let (is_above, gap) = (index % 2 == 0, draft.dice.within(1..=30) as u32);
        let value = Expr::Int(if is_above {
            threshold + gap
        } else {
            threshold - gap
        });
        layer.push((
            add(draft, path, &format!("default_{setting}"), value),
            is_above,
        ));
    }
    for module in ["profile", "settings"].into_iter().take(hops) {
        let paths = draft.paths(module, count);
        let forward = |(path, (inner, is_above)): (&ModulePath, (Callee, bool))| {
            (
                add(draft, path, &format!("{module}_{setting}"), inner.call([])),
                is_above,
            )
        };
        layer = paths.iter().zip(layer).map(forward).collect();
    }
    let side = |above: bool| {
        layer
            .iter()
            .filter(|(_, is_above)| *is_above == above)
            .map(|(callee, _)| callee.clone())
            .collect()
    };
    (side(true), side(false))
}
