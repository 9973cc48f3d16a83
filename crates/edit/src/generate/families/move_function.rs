use crate::generate::draft::Draft;
use crate::generate::twins::Likeness;
use crate::program::Item;

pub fn write(draft: &mut Draft) {
    for (index, mut group) in draft.groups().into_iter().enumerate() {
        // A move is two edits.
        (group.twin_sets, group.targets_in_set) = match index {
            0 => draft.difficulty.choose((1, 1), (1, 2), (5, 2)),
            _ => draft.difficulty.choose((1, 1), (1, 1), (1, 2)),
        };
        let mut sketch = draft.sketch();
        let level = draft.difficulty.level();
        let shared = level.anchor_lines / 2;
        let likeness = Likeness {
            above_site: shared,
            below_site: shared,
            at_end: shared,
            ..draft.likeness()
        };
        let twins = |_| {
            sketch.twins(
                group.targets_in_set,
                level.look_alikes + 1,
                likeness,
                |_| (),
            )
        };
        let sets: Vec<_> = (0..group.twin_sets).map(twins).collect();
        sketch.fill(group.lines, draft.printer);
        let file = draft.add_copies(&mut sketch, group.copies)[0];
        let targets = draft.targets(&sets);
        let module = &draft.files[file].before;
        let sources: Vec<usize> = targets
            .iter()
            .map(|(name, _)| module.position(name))
            .collect();
        // A landmark that borders on a moved function would make the order of the moves matter.
        let is_clear = |name: &&String| {
            sources
                .iter()
                .all(|&source| !(source - 1..=source + 1).contains(&module.position(name)))
        };
        let landmarks = draft
            .dice
            .shuffled(sets.iter().flat_map(|set| &set.names).filter(is_clear));
        let mut step = format!("In `{}`:", draft.path(file));
        for ((name, _), landmark) in targets.into_iter().zip(landmarks) {
            let module = draft.after(file);
            let function: Item = module.items.remove(module.position(name));
            module.items.insert(module.position(landmark) + 1, function);
            step += &format!(
                "\n- move {} to directly after {}",
                draft.quoted(name),
                draft.quoted(landmark)
            );
        }
        if draft.files[file].after.is_some() {
            draft.steps.push(step);
        }
    }
    let doc = if draft.printer.has_braces() {
        "the doc comment above it"
    } else {
        "its docstring"
    };
    draft.rule(&[
        format!("Reorder some functions. Each moves within its file, together with {doc}, and its text must stay exactly as it is."),
        format!("Move the functions listed below within their files. A function takes {doc} along, and not one token of it may change."),
    ]);
}
