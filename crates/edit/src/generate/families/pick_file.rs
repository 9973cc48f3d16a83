//! `pick-file`: edit the files that a rule picks out of many near-copies.

use repobench_common::Dice;

use crate::generate::drafted::body::BodyWriter;
use crate::generate::drafted::draft::Draft;
use crate::generate::drafted::group::Group;
use crate::generate::drafted::twins::Target;
use crate::generate::look_alikes::file_name;
use crate::generate::recipe::Recipe;
use crate::program::{Callee, Expr, Function, Item, Line, Module, ModulePath};
use crate::task::Difficulty;

/// Planting it would need to know what real imports mean.
pub const RECIPE: Recipe = Recipe::new(write, None);

const SETTINGS: [&str; 4] = [
    "retry_budget",
    "batch_quota",
    "rollout_share",
    "review_window",
];
/// The modules that a setting passes through, from its default to the copies that use it.
const FORWARDING_MODULES: [&str; 2] = ["profile", "settings"];
const LOCAL: &str = "bonus";
const HOW_TO_TELL: &str =
    "Follow each file's imports to see which definition it really calls and what that returns.";

/// Picks the files in which a setting is on one side of a threshold.
struct Criterion {
    setting: &'static str,
    threshold: u32,
    picks_above: bool,
}

impl Criterion {
    fn draw(dice: &mut Dice) -> Self {
        Self {
            setting: dice.pick(&SETTINGS),
            threshold: dice.within(8..=16) as u32 * 5,
            picks_above: dice.chance(50),
        }
    }

    fn wording(&self, quoted_getter: &str) -> String {
        let relation = if self.picks_above { "more" } else { "less" };
        let threshold = self.threshold;
        format!("{quoted_getter} returns {relation} than {threshold}")
    }
}

/// The functions that a copy can import its setting from, by what the criterion makes of them.
#[derive(Default)]
struct Getters {
    picked: Vec<Callee>,
    passed_over: Vec<Callee>,
}

fn write(draft: &mut Draft) {
    draft.hides_targets = true;
    let criterion = Criterion::draw(&mut draft.dice);
    let getters = add_getters(draft, &criterion);
    let condition = criterion.wording(&draft.quoted(&getters.picked[0].name));
    for (index, usual) in draft.usual_groups().into_iter().enumerate() {
        let plan = Plan::new(usual, draft.difficulty, index == 0);
        add_planned_group(draft, plan, &getters, &condition);
    }
    draft.state_rule(&[
        format!(
            "Several services keep their own copy of a module, and only some copies are to \
             change. {HOW_TO_TELL}"
        ),
        format!("The change below applies only to services with a certain setting. {HOW_TO_TELL}"),
    ]);
}

/// A group, and how many of its copies are picked.
struct Plan {
    group: Group,
    picked_copies: usize,
}

impl Plan {
    fn new(mut group: Group, difficulty: Difficulty, is_large: bool) -> Self {
        let mut picked_copies = 1;
        match difficulty {
            Difficulty::Easy => {
                group.lines = 60;
                group.twin_sets = 1;
            }
            Difficulty::Medium if is_large => group.twin_sets = 1,
            Difficulty::Medium => {
                group.lines = 100;
                group.copies = 4;
                picked_copies = 2;
            }
            Difficulty::Hard if is_large => {
                group.lines -= 200;
                group.twin_sets = 3;
            }
            Difficulty::Hard => {
                group.lines = 260;
                group.copies = 7;
                group.targets_in_set = 4;
                picked_copies = 3;
            }
        }
        Self {
            group,
            picked_copies,
        }
    }
}

fn add_planned_group(draft: &mut Draft, plan: Plan, getters: &Getters, condition: &str) {
    let mut sketch = draft.new_sketch();
    let sets = draft.add_twin_sets(&mut sketch, plan.group, write_site);
    sketch.fill(plan.group.lines, draft.printer);
    let files = draft.add_copies(&mut sketch, plan.group.copies);
    let (picked, passed_over) = files.split_at(plan.picked_copies);
    for &file in picked {
        let getter = draft.dice.pick(&getters.picked);
        add_use_of_setting(draft.before(file), &getter);
    }
    for &file in passed_over {
        let getter = draft.dice.pick(&getters.passed_over);
        add_use_of_setting(draft.before(file), &getter);
    }
    let mut step = format!(
        "Of the files named `{}`, change those in which {condition}. In each of them:",
        file_name(&draft.path(files[0]))
    );
    for target in draft.shuffled_targets(&sets) {
        step += &change_declaration(draft, picked, target);
    }
    draft.steps.push(step);
}

fn write_site(body: &mut BodyWriter) {
    let bonus = body.input().times(body.small_number());
    body.lines.extend([
        Line::declare(LOCAL, bonus),
        Line::increase(body.total_name, Expr::var(LOCAL)),
    ]);
}

/// Adds, above the module's other functions, one that calls the getter.
fn add_use_of_setting(module: &mut Module, getter: &Callee) {
    let function = Function::on_integers(
        "remaining_allowance",
        "Tells how much of the configured limit is left.",
        &["used"],
        vec![Line::Return(getter.call([]).minus(Expr::var("used")))],
    );
    let items = &mut module.items;
    let first_function = items.iter().position(|item| item.as_function().is_some());
    items.insert(first_function.unwrap_or(0), Item::Function(function));
}

/// Makes the same edit in each of the files, and gives the words that ask for it.
fn change_declaration(draft: &mut Draft, files: &[usize], target: Target) -> String {
    let declaration = target.set.site.start;
    let mut changed = draft.after(files[0]).body_mut(target.name)[declaration].clone();
    changed.nudge(draft.dice.within(10..=19) as u32);
    for &file in files {
        draft.after(file).body_mut(target.name)[declaration] = changed.clone();
    }
    format!(
        "\n- in {}, the line that first sets `{LOCAL}` becomes `{}`",
        draft.quoted(target.name),
        draft.printer.statements(&[changed]).trim_end()
    )
}

/// Adds chains of modules, each from a default value to a getter that copies can import.
fn add_getters(draft: &mut Draft, criterion: &Criterion) -> Getters {
    let setting = criterion.setting;
    let chains = draft.difficulty.choose(2, 4, 6);
    let hops = draft.difficulty.choose(0, 1, 2);
    let mut ends = Vec::new();
    for (chain, path) in draft.free_paths("defaults", chains).iter().enumerate() {
        let gap = draft.dice.within(1..=30) as u32;
        let value = if is_above_threshold(chain) {
            criterion.threshold + gap
        } else {
            criterion.threshold - gap
        };
        let getter = Callee::imported(path, &format!("default_{setting}"));
        define_getter(draft, path, &getter.name, setting, Expr::Int(value));
        ends.push(getter);
    }
    for module in &FORWARDING_MODULES[..hops] {
        for (path, end) in draft.free_paths(module, chains).iter().zip(&mut ends) {
            let getter = Callee::imported(path, &format!("{module}_{setting}"));
            define_getter(draft, path, &getter.name, setting, end.call([]));
            *end = getter;
        }
    }
    let mut getters = Getters::default();
    for (chain, getter) in ends.into_iter().enumerate() {
        if is_above_threshold(chain) == criterion.picks_above {
            getters.picked.push(getter);
        } else {
            getters.passed_over.push(getter);
        }
    }
    getters
}

fn is_above_threshold(chain: usize) -> bool {
    chain.is_multiple_of(2)
}

fn define_getter(draft: &mut Draft, path: &ModulePath, name: &str, setting: &str, value: Expr) {
    let doc = format!("Gives the {}.", setting.replace('_', " "));
    let function = Function::on_integers(name, &doc, &[], vec![Line::Return(value)]);
    let module_doc = format!("Limits for the {} tier.", path.package);
    draft.add_small_module(path, module_doc, Item::Function(function));
}
