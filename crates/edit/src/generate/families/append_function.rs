use crate::Difficulty;
use crate::generate::draft::{Draft, Group};
use crate::generate::support::integer_function;
use crate::generate::twins::Likeness;
use crate::program::{Item, Line};

pub fn write(draft: &mut Draft) {
    let level = draft.difficulty.level();
    let footer = footer(draft);
    for (group, files_to_edit) in layout(draft) {
        let mut sketch = draft.sketch();
        let sections = 1 + level.look_alikes.max(usize::from(draft.dice.chance(60)));
        let enders = sketch.twins(
            sections,
            0,
            Likeness {
                above_site: 0,
                below_site: 0,
                at_end: level.anchor_lines / 2,
                ..draft.likeness()
            },
            |_| (),
        );
        let enders: Vec<Item> = sketch.items.drain(..enders.names.len()).collect();
        let height = |item: &Item| {
            if let Item::Function(function) = item {
                draft.printer.function(function).lines().count()
            } else {
                0
            }
        };
        let taken: usize = enders
            .iter()
            .map(|ender| height(ender) + footer.len() + 2)
            .sum();
        sketch.fill(group.lines.saturating_sub(taken), draft.printer);
        // Each section ends in a twin and the footer, so the file's last lines recur all through it.
        let ordinary = std::mem::take(&mut sketch.items);
        for (section, ender) in enders.into_iter().enumerate() {
            sketch.items.extend_from_slice(
                &ordinary[ordinary.len() * section / sections
                    ..ordinary.len() * (section + 1) / sections],
            );
            sketch.items.extend([ender, Item::Banner(footer.clone())]);
        }
        for file in draft
            .add_copies(&mut sketch, group.copies)
            .into_iter()
            .take(files_to_edit)
        {
            let (name, doc) = sketch.title();
            let mut function = integer_function(&name, &doc, &["amount"], Vec::new());
            let mut body = sketch.writer("derived").replacing(&function.parameters);
            body.open();
            body.extend(1);
            let result = body.total();
            function.body = [body.lines, vec![Line::Return(result)]].concat();
            draft.steps.push(format!(
                "To `{}`, add:\n{}",
                draft.path(file),
                draft.code(&draft.printer.function(&function))
            ));
            let items = &mut draft.after(file).items;
            items.insert(items.len() - 1, Item::Function(function));
        }
    }
    let place = "after the file's last function and above the comment block that follows it, which stays at the bottom";
    draft.rule(&[
        format!(
            "Add each function below to its file, exactly as given and indented like its neighbours. It goes {place}."
        ),
        format!(
            "Some files need one more function. Put it, exactly as given and indented like its neighbours, {place}."
        ),
    ]);
}

fn footer(draft: &mut Draft) -> Vec<String> {
    let rule = draft
        .dice
        .pick(&["-", "~", "*"])
        .repeat(draft.dice.within(24..=40));
    let owner = format!(
        "Owned by the {} team.",
        draft
            .dice
            .pick(&["platform", "pricing", "operations", "analytics"])
    );
    let notice = [
        "Figures above feed the reports.".to_owned(),
        "Changes need a second review.".to_owned(),
    ];
    draft.difficulty.choose(
        vec![owner.clone()],
        vec![rule.clone(), owner.clone()],
        [&[rule.clone(), owner][..], &notice, &[rule]].concat(),
    )
}

/// A file takes one edit, so this family has more files: each group, with how many of its copies are edited.
fn layout(draft: &mut Draft) -> Vec<(Group, usize)> {
    let large = draft.groups()[0];
    let small = |copies| Group {
        lines: 0,
        copies,
        ..large
    };
    match draft.difficulty {
        Difficulty::Easy => vec![(large, 1)],
        Difficulty::Medium => vec![(large, 1), (small(6), draft.dice.within(3..=4))],
        Difficulty::Hard => {
            vec![
                (
                    Group {
                        copies: 3,
                        lines: large.lines - 150,
                        ..large
                    },
                    1,
                ),
                (small(11), 7),
                (small(11), 7),
                (small(10), draft.dice.within(5..=7)),
            ]
        }
    }
}
