use crate::generate::draft::Draft;
use crate::program::{Expr, Line};

pub fn write(draft: &mut Draft) {
    for group in draft.groups() {
        let (file, sets, _) = draft.add_group(group, |body| {
            let name = body.dice.pick(&["divisor", "headcount", "span", "basis"]);
            let value = body.input().op("-", body.small_number());
            let share = body.fixed().op("/", Expr::var(name));
            body.lines.extend([
                Line::constant(name, value),
                Line::assign(&body.total, "+=", share),
            ]);
        });
        let mut step = format!("In `{}`:", draft.path(file));
        for (function, set) in draft.targets(&sets) {
            let Line::Let { name, .. } =
                draft.after(file).function_mut(function).body[set.site.start].clone()
            else {
                continue;
            };
            let condition = Expr::var(&name).op(
                draft.dice.pick(&["<", "<="]),
                Expr::Int(draft.dice.within(1..=9) as u32),
            );
            let fallback = draft
                .dice
                .pick(&[Expr::Int(0), Expr::Int(1), Expr::var(&set.total)]);
            let guard = [Line::If(condition), Line::Return(fallback), Line::END];
            let code = draft.code(&draft.printer.statements(&guard, false));
            step += &format!(
                "\n\nIn {}, after the declaration of `{}`:\n{code}",
                draft.quoted(function),
                draft.printer.local_name(&name)
            );
            let below = set.site.start + 1;
            draft
                .after(file)
                .function_mut(function)
                .body
                .splice(below..below, guard);
        }
        draft.steps.push(step);
    }
    let place = "directly below the line that first gives the named variable its value, indented like that line";
    draft.rule(&[
        format!(
            "Some functions can divide by zero. Insert each guard below, exactly as given, {place}."
        ),
        format!("Add the following checks. Each goes, exactly as given, {place}."),
    ]);
}
