use repobench_syntax::Language;

use crate::Difficulty;
use crate::generate::draft::Draft;
use crate::generate::support::integer_function;
use crate::generate::twins::Twins;
use crate::program::{Callee, Expr, Item, Line, Module, ModulePath, Reach};

pub fn write(draft: &mut Draft) {
    draft.hides_targets = true;
    let noun = draft.dice.pick(&["rate", "factor", "weighting", "margin"]);
    let verbs = draft.dice.sample(
        [
            "adjust",
            "apply",
            "rescale",
            "temper",
            "smooth",
            "normalize",
        ],
        2,
    );
    let (old, new) = (
        format!("{}_{noun}", verbs[0]),
        format!("{}_{noun}", verbs[1]),
    );
    let is_easy = draft.difficulty == Difficulty::Easy;
    // The first provider's function is renamed. The others define one of the same name.
    let providers = draft.paths("scaling", if is_easy { 2 } else { 3 });
    let definitions: Vec<usize> = providers
        .iter()
        .map(|path| add_provider(draft, path, &old))
        .collect();
    draft.after(definitions[0]).function_mut(&old).name = new.clone();
    let mut routes: Vec<Vec<ModulePath>> =
        providers.iter().map(|path| vec![path.clone()]).collect();
    let first_user = draft.files.len();
    if !is_easy {
        for (route, path) in routes
            .iter_mut()
            .zip(draft.paths("exports", providers.len()))
        {
            let doc = format!("What the {} service offers to others.", path.package);
            draft.add(Module {
                path: path.clone(),
                doc,
                items: vec![Item::Reexport(Callee::of(&route[0], &old))],
            });
            route.push(path);
        }
    }
    for (index, mut group) in draft.groups().into_iter().enumerate() {
        group.twin_sets = group.twin_sets.min(draft.difficulty.choose(1, 1, 4));
        let mention = format!(
            "{}(value, factor) rounds down.",
            draft.printer.function_name(&old)
        );
        let mut sketch = draft.sketch();
        let sets = draft.twin_sets(&mut sketch, group, |body| {
            let call = Callee::of(&providers[0], &old).call([body.total(), body.small_number()]);
            body.lines.extend([
                Line::Comment(format!("Note that {mention}")),
                Line::assign(&body.total, "=", call),
            ]);
        });
        sketch.fill(group.lines - 8, draft.printer);
        for (rank, file) in draft
            .add_copies(&mut sketch, group.copies)
            .into_iter()
            .enumerate()
        {
            // Only the first copy reaches the function to rename; in the second group, it may do so by an alias.
            let others = draft.dice.shuffled(1..providers.len());
            let (main, rival) = if rank == 0 {
                (0, others[0])
            } else {
                (others[0], others[others.len() - 1])
            };
            let swapped = index == 1 && draft.dice.chance(40);
            let callee = |draft: &mut Draft, provider: usize, is_main: bool| {
                let from = draft.dice.pick(&routes[provider]);
                let reach = match (is_easy, is_main == swapped) {
                    (true, _) => Reach::Plain,
                    (false, false) => Reach::Contested,
                    (false, true) => Reach::Aliased(format!("{}_{old}", from.package)),
                };
                Callee {
                    reach,
                    ..Callee::of(&from, &old)
                }
            };
            let (main, rival) = (
                callee(draft, main, true),
                (!is_easy).then(|| callee(draft, rival, false)),
            );
            wire(&mut draft.files[file].before, &sets, &main, rival.as_ref());
        }
    }
    for file in first_user..draft.files.len() {
        if draft.files[file]
            .before
            .imports()
            .iter()
            .any(|(from, _)| routes[0].contains(from))
        {
            rename(draft.after(file), &routes[0], &new);
        }
    }
    draft.steps.push(format!(
        "Rename the function {} that is defined in `{}` to {}.",
        draft.quoted(&old),
        draft.path(definitions[0]),
        draft.quoted(&new)
    ));
    let all = if draft.printer.language == Language::Python {
        " (its entry in `__all__` too)"
    } else {
        ""
    };
    let rest = format!(
        "Where a module re-exports it or forwards to it under the same name, that name changes as well{all}, and so do the imports and uses that reach it that way. \
         Where it is imported under a different name, that different name stays. Functions of the same name in other modules, local variables, comments and all other strings stay as they are."
    );
    draft.rule(&[
        format!("Carry out a rename across the project: the definition, and every import and use of it. {rest}"),
        format!("A function needs a better name, in its definition and wherever it is imported or called. {rest}"),
    ]);
}

fn add_provider(draft: &mut Draft, path: &ModulePath, name: &str) -> usize {
    let scaled = Expr::var("value")
        .op("*", Expr::var("factor"))
        .op("/", Expr::Int(draft.dice.within(7..=19) as u32));
    let function = integer_function(
        name,
        "Scales a value by a factor.",
        &["value", "factor"],
        vec![Line::Return(scaled)],
    );
    draft.add(Module {
        path: path.clone(),
        doc: format!("Scaling as the {} service does it.", path.package),
        items: vec![Item::Function(function)],
    })
}

/// Points the targets at `main`. Their twins call the `rival`, or shadow the name with a local.
fn wire(module: &mut Module, sets: &[Twins], main: &Callee, rival: Option<&Callee>) {
    for set in sets {
        for (rank, name) in set.names.iter().enumerate() {
            let body = &mut module.function_mut(name).body;
            let at = set.site.end - 1;
            let callee = if set.targets.contains(name) {
                Some(main)
            } else {
                rival.filter(|_| rank + 1 < set.names.len())
            };
            match callee {
                Some(callee) => body[at].visit_mut(&mut |expr| {
                    if let Expr::Call(called, _) = expr {
                        *called = callee.clone();
                    }
                }),
                None => {
                    let local =
                        Line::constant(&main.name, Expr::var(&set.total).op("/", Expr::Int(4)));
                    body[at] = local;
                    body.insert(
                        body.len() - 1,
                        Line::assign(&set.total, "-=", Expr::var(&main.name)),
                    );
                }
            }
        }
    }
}

fn rename(module: &mut Module, route: &[ModulePath], new: &str) {
    let rename = |callee: &mut Callee| {
        if callee
            .module
            .as_ref()
            .is_some_and(|from| route.contains(from))
        {
            callee.name = new.to_owned();
        }
    };
    for item in &mut module.items {
        match item {
            Item::Reexport(callee) => rename(callee),
            Item::Function(function) => function.body.iter_mut().for_each(|line| {
                line.visit_mut(&mut |expr| {
                    if let Expr::Call(callee, _) = expr {
                        rename(callee);
                    }
                });
            }),
            _ => {}
        }
    }
}
