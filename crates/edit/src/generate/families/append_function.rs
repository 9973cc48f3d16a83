//! `append-function`: add given functions at the bottom, above a footer.

use repobench_common::Dice;

use crate::generate::drafted::draft::Draft;
use crate::generate::drafted::sketch::Sketch;
use crate::generate::drafted::twins::Likeness;
use crate::generate::listing::fenced;
use crate::generate::planted::function::RealFunction;
use crate::generate::planted::outline::Outline;
use crate::generate::planted::planting::{Planting, Splice};
use crate::generate::recipe::{Planter, Recipe};
use crate::program::{Function, Item, Line};
use crate::task::Difficulty;

pub const RECIPE: Recipe = Recipe {
    edits_at_bottom: true,
    ..Recipe::new(write, Some(PLANTER))
};

const WHERE_IT_GOES: &str = "after the file's last function and above the comment block that \
    follows it, which stays at the bottom";
const TEAMS: [&str; 4] = ["platform", "pricing", "operations", "analytics"];
/// One above a section's last function, and one above its footer.
const BLANK_LINES_OF_AN_ENDING: usize = 2;

/// A module, its copies, and how many of those get a function.
struct Plan {
    lines: usize,
    copies: usize,
    edited_copies: usize,
}

impl Plan {
    fn large(lines: usize, copies: usize) -> Self {
        Self {
            lines,
            copies,
            edited_copies: 1,
        }
    }

    /// It holds nothing but the endings of its sections.
    fn small(copies: usize, edited_copies: usize) -> Self {
        Self {
            lines: 0,
            copies,
            edited_copies,
        }
    }
}

fn write(draft: &mut Draft) {
    let footer = draw_footer(draft);
    for plan in draw_plans(draft) {
        let mut sketch = sketch_in_sections(draft, plan.lines, &footer);
        let files = draft.add_copies(&mut sketch, plan.copies);
        for &file in &files[..plan.edited_copies] {
            append(draft, file, new_function(&mut sketch));
        }
    }
    draft.state_rule(&[
        format!(
            "Add each function below to its file, exactly as given and indented like its \
             neighbours. It goes {WHERE_IT_GOES}."
        ),
        format!(
            "Some files need one more function. Put it, exactly as given and indented like its \
             neighbours, {WHERE_IT_GOES}."
        ),
    ]);
}

fn draw_footer(draft: &mut Draft) -> Vec<String> {
    let stroke = draft.dice.pick(&["-", "~", "*"]);
    let border = stroke.repeat(draft.dice.within(24..=40));
    let owner = format!("Owned by the {} team.", draft.dice.pick(&TEAMS));
    match draft.difficulty {
        Difficulty::Easy => vec![owner],
        Difficulty::Medium => vec![border, owner],
        Difficulty::Hard => vec![
            border.clone(),
            owner,
            "Figures above feed the reports.".to_owned(),
            "Changes need a second review.".to_owned(),
            border,
        ],
    }
}

/// A file takes one edit, so this family has more files than others.
fn draw_plans(draft: &mut Draft) -> Vec<Plan> {
    let usual = draft.usual_groups()[0];
    match draft.difficulty {
        Difficulty::Easy => vec![Plan::large(usual.lines, usual.copies)],
        Difficulty::Medium => vec![
            Plan::large(usual.lines, usual.copies),
            Plan::small(6, draft.dice.within(3..=4)),
        ],
        Difficulty::Hard => vec![
            Plan::large(usual.lines - 150, 3),
            Plan::small(11, 7),
            Plan::small(11, 7),
            Plan::small(10, draft.dice.within(5..=7)),
        ],
    }
}

/// Each section ends in a twin and the footer, so the file's last lines recur all through it.
fn sketch_in_sections<'a>(draft: &mut Draft<'a>, lines: usize, footer: &[String]) -> Sketch<'a> {
    let printer = draft.printer;
    let mut sketch = draft.new_sketch();
    let sections = 1 + draft.draw_look_alike_count();
    let likeness = Likeness {
        above_site: 0,
        below_site: 0,
        at_end: draft.difficulty.level().anchor_lines / 2,
        ..draft.draw_likeness()
    };
    sketch.add_twins(sections, 0, likeness, |_| ());
    let twins = std::mem::take(&mut sketch.items);

    let mut lines_of_endings = sections * (footer.len() + BLANK_LINES_OF_AN_ENDING);
    for twin in twins.iter().filter_map(Item::as_function) {
        lines_of_endings += printer.function(twin).lines().count();
    }
    sketch.fill(lines.saturating_sub(lines_of_endings), printer);
    let ordinary = std::mem::take(&mut sketch.items);

    for (section, twin) in twins.into_iter().enumerate() {
        let start = ordinary.len() * section / sections;
        let end = ordinary.len() * (section + 1) / sections;
        sketch.items.extend_from_slice(&ordinary[start..end]);
        sketch.items.extend([twin, Item::Banner(footer.to_vec())]);
    }
    sketch
}

fn new_function(sketch: &mut Sketch) -> Function {
    let title = sketch.new_title();
    let mut function = Function::on_integers(&title.name(), &title.doc(), &["amount"], Vec::new());
    let mut body = sketch
        .body_writer("derived")
        .replacing(&function.parameters);
    body.declare_total();
    body.add_statements(1);
    body.lines.push(Line::Return(body.total()));
    function.body = body.lines;
    function
}

fn append(draft: &mut Draft, file: usize, function: Function) {
    let code = draft.fenced(&draft.printer.function(&function));
    let step = format!("To `{}`, add:\n{code}", draft.path(file));
    draft.steps.push(step);
    let items = &mut draft.after(file).items;
    let footer = items.len() - 1;
    items.insert(footer, Item::Function(function));
}

// In real code.

const PLANTER: Planter = Planter {
    rule: "Add each function below, exactly as given and with the indentation shown, directly \
           after the end of the function named with it.",
    plant,
};

fn plant(file: &Outline, count: usize, dice: &mut Dice) -> Option<Planting> {
    let count = count.min(dice.within(1..=4));
    let mut faults = Vec::new();
    let mut step = String::new();
    // Counting from the bottom, every other function, so that no landmark is itself taken out.
    let (_, pairs) = file.functions.as_rchunks();
    for [landmark, removed] in pairs.iter().rev() {
        if faults.len() == count {
            break;
        }
        if file.is_movable(removed) && directly_follows(file, removed, landmark) {
            let code = fenced(file.language, &file.lines(&removed.rows));
            step += &format!("\n\nAfter `{}`:\n{code}", landmark.name);
            faults.push(Splice::delete(landmark.rows.end..removed.rows.end));
        }
    }
    Some(Planting::restoring(file, faults, step))
}

fn directly_follows(file: &Outline, function: &RealFunction, landmark: &RealFunction) -> bool {
    let between = landmark.rows.end..function.rows.start;
    function.container == landmark.container && file.lines(&between).trim().is_empty()
}
