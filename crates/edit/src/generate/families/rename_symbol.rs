//! `rename-symbol`: rename an export, its re-exports, imports and uses.

use repobench_common::Dice;
use repobench_syntax::Language;

use crate::generate::drafted::body::BodyWriter;
use crate::generate::drafted::draft::Draft;
use crate::generate::drafted::group::Group;
use crate::generate::drafted::twins::Twins;
use crate::generate::recipe::Recipe;
use crate::program::{Access, Callee, Expr, Function, Item, Line, Module, ModulePath};
use crate::task::Difficulty;

/// Planting it would need to know what real imports mean.
pub const RECIPE: Recipe = Recipe {
    changes_imports: true,
    ..Recipe::new(write, None)
};

const NOUNS: [&str; 4] = ["rate", "factor", "weighting", "margin"];
const VERBS: [&str; 6] = [
    "adjust",
    "apply",
    "rescale",
    "temper",
    "smooth",
    "normalize",
];
/// The provider whose function is renamed. The others define one of the same name.
const RENAMED: usize = 0;
/// What a module grows by when its calls are wired to their providers.
const LINES_FOR_WIRING: usize = 8;

/// A module that defines a function with the old name.
struct Provider {
    file: usize,
    function: Callee,
    /// The modules that offer the function: this one, then any that re-exports it.
    offered_by: Vec<ModulePath>,
}

fn write(draft: &mut Draft) {
    draft.hides_targets = true;
    let noun = draft.dice.pick(&NOUNS);
    let verbs = draft.dice.sample(VERBS, 2);
    let old_name = format!("{}_{noun}", verbs[0]);
    let new_name = format!("{}_{noun}", verbs[1]);

    let mut providers = add_providers(draft, &old_name);
    let first_user = draft.files.len();
    if draft.difficulty != Difficulty::Easy {
        add_reexports(draft, &mut providers);
    }
    for (index, group) in draft.usual_groups().into_iter().enumerate() {
        let may_alias = index == 1;
        add_callers(draft, group, &providers, may_alias);
    }

    let renamed = &providers[RENAMED];
    draft.after(renamed.file).function_mut(&old_name).name = new_name.clone();
    for file in first_user..draft.files.len() {
        if imports_from(draft.before(file), renamed) {
            rename_uses(draft.after(file), renamed, &new_name);
        }
    }
    draft.steps.push(format!(
        "Rename the function {} that is defined in `{}` to {}.",
        draft.quoted(&old_name),
        draft.path(renamed.file),
        draft.quoted(&new_name)
    ));
    state_rule(draft);
}

fn add_providers(draft: &mut Draft, name: &str) -> Vec<Provider> {
    let count = draft.difficulty.choose(2, 3, 3);
    let mut providers = Vec::new();
    for path in draft.free_paths("scaling", count) {
        let doc = format!("Scaling as the {} service does it.", path.package);
        let function = scaling_function(&mut draft.dice, name);
        providers.push(Provider {
            file: draft.add_small_module(&path, doc, Item::Function(function)),
            function: Callee::imported(&path, name),
            offered_by: vec![path],
        });
    }
    providers
}

fn scaling_function(dice: &mut Dice, name: &str) -> Function {
    let divisor = Expr::Int(dice.within(7..=19) as u32);
    let product = Expr::var("value").times(Expr::var("factor"));
    let body = vec![Line::Return(product.divided_by(divisor))];
    let doc = "Scales a value by a factor.";
    Function::on_integers(name, doc, &["value", "factor"], body)
}

fn add_reexports(draft: &mut Draft, providers: &mut [Provider]) {
    let paths = draft.free_paths("exports", providers.len());
    for (provider, path) in providers.iter_mut().zip(paths) {
        let doc = format!("What the {} service offers to others.", path.package);
        draft.add_small_module(&path, doc, Item::Reexport(provider.function.clone()));
        provider.offered_by.push(path);
    }
}

/// Adds a group of which only the first copy reaches the function to rename. With `may_alias`, it
/// may do so by an alias.
fn add_callers(draft: &mut Draft, mut group: Group, providers: &[Provider], may_alias: bool) {
    group.twin_sets = group.twin_sets.min(draft.difficulty.choose(1, 1, 4));
    let callee = &providers[RENAMED].function;
    let printed = draft.printer.function_name(&callee.name);
    let mut sketch = draft.new_sketch();
    let sets = draft.add_twin_sets(&mut sketch, group, |body| {
        write_site(body, callee, &printed)
    });
    sketch.fill(group.lines - LINES_FOR_WIRING, draft.printer);
    let files = draft.add_copies(&mut sketch, group.copies);
    for &file in &files {
        let wiring = Wiring::draw(draft, providers, file == files[0], may_alias);
        for set in &sets {
            wiring.connect(draft.before(file), set);
        }
    }
}

/// A comment that mentions the function, and a call of it.
fn write_site(body: &mut BodyWriter, callee: &Callee, printed_name: &str) {
    let call = callee.call([body.total(), body.small_number()]);
    let mention = format!("Note that {printed_name}(value, factor) rounds down.");
    body.lines.push(Line::Comment(mention));
    body.lines.push(Line::set(body.total_name, call));
}

/// Whose functions one copy of a module calls.
struct Wiring {
    /// The targets call this.
    main: Callee,
    /// Their twins call this, or shadow the name with a local.
    rival: Option<Callee>,
}

impl Wiring {
    fn draw(draft: &mut Draft, providers: &[Provider], is_edited: bool, may_alias: bool) -> Self {
        let dice = &mut draft.dice;
        let others = dice.shuffled(&providers[RENAMED + 1..]);
        let (main, rival) = if is_edited {
            (&providers[RENAMED], others[0])
        } else {
            (others[0], others[others.len() - 1])
        };
        let aliases_main = may_alias && dice.chance(40);
        if draft.difficulty == Difficulty::Easy {
            return Self {
                main: any_import(dice, main),
                rival: None,
            };
        }
        Self {
            main: clashing_import(dice, main, aliases_main),
            rival: Some(clashing_import(dice, rival, !aliases_main)),
        }
    }

    fn connect(&self, module: &mut Module, set: &Twins) {
        let call_line = set.site.end - 1;
        for name in &set.names {
            let body = module.body_mut(name);
            match self.callee_of(name, set) {
                Some(wired) => body[call_line].visit_calls_mut(|callee, _| *callee = wired.clone()),
                None => shadow(body, call_line, &self.main.name, set.total_name),
            }
        }
    }

    /// `None` for a twin that is to shadow the name, as the last of a set always does.
    fn callee_of(&self, twin: &String, set: &Twins) -> Option<&Callee> {
        if set.targets.contains(twin) {
            Some(&self.main)
        } else if set.names.last() == Some(twin) {
            None
        } else {
            self.rival.as_ref()
        }
    }
}

fn any_import(dice: &mut Dice, provider: &Provider) -> Callee {
    Callee::imported(&dice.pick(&provider.offered_by), &provider.function.name)
}

/// One of two imports of the same name. One of them must go by an alias.
fn clashing_import(dice: &mut Dice, provider: &Provider, is_aliased: bool) -> Callee {
    let mut callee = any_import(dice, provider);
    callee.access = match &callee.module {
        Some(from) if is_aliased => Access::Aliased(format!("{}_{}", from.package, callee.name)),
        _ => Access::Contested,
    };
    callee
}

/// Puts a local of the function's name in place of the call, and uses it above the return.
fn shadow(body: &mut Vec<Line>, call_line: usize, name: &str, total_name: &str) {
    let quarter = Expr::var(total_name).divided_by(Expr::Int(4));
    body[call_line] = Line::declare(name, quarter);
    body.insert(body.len() - 1, Line::decrease(total_name, Expr::var(name)));
}

fn imports_from(module: &Module, provider: &Provider) -> bool {
    let mut imports = module.imports().into_iter();
    imports.any(|import| provider.offered_by.contains(import.from))
}

fn rename_uses(module: &mut Module, provider: &Provider, new_name: &str) {
    for item in &mut module.items {
        match item {
            Item::Reexport(callee) => rename_if_from(provider, callee, new_name),
            Item::Function(function) => {
                for line in &mut function.body {
                    line.visit_calls_mut(|callee, _| rename_if_from(provider, callee, new_name));
                }
            }
            _ => {}
        }
    }
}

fn rename_if_from(provider: &Provider, callee: &mut Callee, new_name: &str) {
    if let Some(from) = &callee.module
        && provider.offered_by.contains(from)
    {
        callee.name = new_name.to_owned();
    }
}

fn state_rule(draft: &mut Draft) {
    let export_list = if draft.printer.language == Language::Python {
        " (its entry in `__all__` too)"
    } else {
        ""
    };
    let scope = format!(
        "Where a module re-exports it or forwards to it under the same name, that name changes as \
         well{export_list}, and so do the imports and uses that reach it that way. Where it is \
         imported under a different name, that different name stays. Functions of the same name \
         in other modules, local variables, comments and all other strings stay as they are."
    );
    draft.state_rule(&[
        format!(
            "Carry out a rename across the project: the definition, and every import and use of \
             it. {scope}"
        ),
        format!(
            "A function needs a better name, in its definition and wherever it is imported or \
             called. {scope}"
        ),
    ]);
}
