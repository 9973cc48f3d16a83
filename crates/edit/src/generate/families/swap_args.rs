use crate::generate::draft::Draft;
use crate::program::{Expr, Line};

const COUNTER: &str = "attempt";

pub fn write(draft: &mut Draft) {
    let blend = &draft.support.blend;
    let nests = draft.difficulty.choose(0, 50, 80);
    for group in draft.groups() {
        let (file, sets, _) = draft.add_group(group, |body| {
            let mut first = body.total();
            if body.dice.chance(nests) {
                first = blend.call([first, body.input(), body.small_number()]);
            }
            let call = Line::Assign(
                body.total.clone(),
                "=",
                blend.call([first, body.fixed(), body.small_number()]),
            );
            let opener = Line::Repeat {
                counter: COUNTER.to_owned(),
                times: body.small_number(),
            };
            let count = Line::assign(&body.total, "+=", Expr::var(COUNTER));
            body.lines
                .extend([opener, call.clone(), count, Line::END, call]);
        });
        let targets = draft.targets(&sets);
        for (function, set) in &targets {
            draft.after(file).function_mut(function).body[set.site.start + 1].visit_mut(
                &mut |expr| {
                    if let Expr::Call(callee, arguments) = expr
                        && callee == blend
                    {
                        arguments.swap(0, 1);
                    }
                },
            );
        }
        draft.steps.push(format!(
            "In `{}`: {}.",
            draft.path(file),
            draft.list_of(&targets)
        ));
    }
    let name = draft.quoted(&blend.name);
    let scope = "That includes a call nested in the arguments of another. Calls outside that loop, and in other functions, stay as they are.";
    draft.rule(&[
        format!("Each function listed below has a loop over `{COUNTER}`. Inside that loop, swap the first two arguments of every call of {name}. {scope}"),
        format!("In the functions listed below, every call of {name} inside the loop over `{COUNTER}` has its first and second argument the wrong way round. Exchange them. {scope}"),
    ]);
}
