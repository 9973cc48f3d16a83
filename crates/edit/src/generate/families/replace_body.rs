use crate::generate::draft::Draft;

pub fn write(draft: &mut Draft) {
    for group in draft.groups() {
        let (file, sets, mut sketch) = draft.add_group(group, |body| body.push_update());
        let mut step = format!("In `{}`:", draft.path(file));
        for (name, _) in draft.targets(&sets) {
            let total = draft.dice.pick(&["revised", "updated", "adjusted"]);
            let size = draft.dice.within(2..=4);
            let function = draft.after(file).function_mut(name);
            let mut body = sketch.writer(total).replacing(&function.parameters);
            body.open();
            body.extend(size);
            body.close();
            function.body = body.lines.clone();
            step += &format!(
                "\n\nThe new body of {}:\n{}",
                draft.quoted(name),
                draft.code(&draft.printer.statements(&body.lines, true))
            );
        }
        draft.steps.push(step);
    }
    let kept = if draft.printer.has_braces() {
        "its signature and the doc comment above it"
    } else {
        "its signature and its docstring"
    };
    draft.rule(&[
        format!("Replace the body of each function named below, comments inside it included, with the given code, indented to fit. Each function keeps {kept}."),
        format!("These functions have been rewritten. In each, keep {kept}, drop every statement and comment of the old body, and put in the given code, indented to fit."),
    ]);
}
