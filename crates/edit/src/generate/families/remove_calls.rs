use crate::generate::draft::Draft;
use crate::program::{Expr, Line};

pub fn write(draft: &mut Draft) {
    let support = draft.support;
    let name = draft.printer.function_name(&support.trace.name);
    for group in draft.groups() {
        let (file, sets, _) = draft.add_group(group, |body| {
            let near_miss = body.dice.pick(&support.near_traces);
            let distraction = match body.dice.below(3) {
                0 => Line::Comment(format!(
                    "The dashboard reads what {name}(label, value) reports here."
                )),
                1 => {
                    Line::Do(near_miss.call([Expr::Text(format!("before {name}()")), body.total()]))
                }
                _ => body.trace(&near_miss),
            };
            let call = body.trace(&support.trace);
            let pair = body.dice.shuffled([distraction, call]);
            body.lines.extend(pair);
        });
        let targets = draft.targets(&sets);
        for (function, _) in &targets {
            let body = &mut draft.after(file).function_mut(function).body;
            body.retain(
                |line| !matches!(line, Line::Do(Expr::Call(callee, _)) if *callee == support.trace),
            );
        }
        draft.steps.push(format!(
            "In `{}`: {}.",
            draft.path(file),
            draft.list_of(&targets)
        ));
    }
    let keep = "Calls of functions with similar names, mentions in comments and strings, calls in other functions, and the imports all stay.";
    draft.rule(&[
        format!("Delete every statement that calls `{name}` inside the functions listed below. {keep}"),
        format!(
            "The functions listed below must no longer call `{name}`: remove each such statement from them. {keep}"
        ),
    ]);
}
