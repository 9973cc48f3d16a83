use crate::Difficulty;
use crate::generate::body::BodyWriter;
use crate::generate::draft::Draft;
use crate::generate::twins::Twins;
use crate::program::{Closer, Expr, Line};

pub fn write(draft: &mut Draft) {
    let has_braces = draft.printer.has_braces();
    let nesting = draft.difficulty.choose(2, 3, 4);
    let noun = if has_braces {
        "closing brace"
    } else {
        "closing parenthesis"
    };
    draft.hides_targets = draft.difficulty == Difficulty::Hard;
    for (index, mut group) in draft.groups().into_iter().enumerate() {
        // These twins are tall.
        group.twin_sets = group.twin_sets.min(4);
        let plant = if has_braces {
            nested_blocks
        } else {
            nested_calls
        };
        let (file, sets, _) = draft.add_group(group, |body| plant(body, nesting));
        let break_in = |draft: &mut Draft, file: usize, set: &Twins, functions: &[String]| {
            draft.after(file);
            // The same damage in several twins leaves no short way to name one of them.
            let closer = draft
                .dice
                .pick(&[Closer::Missing, Closer::Missing, Closer::Doubled]);
            let level = draft.dice.below(nesting);
            for function in functions {
                damage(
                    &mut draft.files[file].before.function_mut(function).body[set.site.clone()],
                    level,
                    closer,
                );
            }
        };
        sets.iter()
            .for_each(|set| break_in(draft, file, set, &set.targets));
        if !draft.hides_targets {
            let targets = draft.targets(&sets);
            draft.steps.push(format!(
                "In `{}`, these have one such fault each: {}.",
                draft.path(file),
                draft.list_of(&targets)
            ));
        } else if index == 0 {
            // Another copy has only a few faults, so that finding the worst file is not enough.
            for set in &sets[..draft.dice.within(1..=3)] {
                let function = draft.dice.pick(&set.names);
                break_in(draft, file + 1, set, &[function]);
            }
        }
    }
    let scope = if draft.hides_targets {
        " Any file may have such faults, at most one in a function; mend them all."
    } else {
        ""
    };
    let how = "The indentation is right everywhere and shows what belongs where. Add each missing line and delete each surplus one.";
    draft.rule(&[
        format!("A bad merge left some functions with a {noun} line missing, and some with one too many. {how}{scope}"),
        format!(
            "The project does not build: in some functions a line holding a {noun} was lost or doubled. {how}{scope}"
        ),
    ]);
}

fn nested_blocks(body: &mut BodyWriter, nesting: usize) {
    let support = body.support();
    for level in 0..nesting {
        let opener = if level == 1 {
            Line::Repeat {
                counter: "pass_no".to_owned(),
                times: body.small_number(),
            }
        } else {
            Line::If(body.comparison())
        };
        body.lines.push(opener);
    }
    let label = body
        .dice
        .pick(&["state }", "{ pending", "}} done", "{open} {"]);
    body.lines.push(Line::Do(
        support.near_traces[0].call([Expr::Text(label.to_owned()), Expr::var("pass_no")]),
    ));
    body.push_update();
    body.lines.extend(vec![Line::END; nesting]);
    // A comment here would leave open which side of the brace it is on.
    body.push_update();
}

fn nested_calls(body: &mut BodyWriter, nesting: usize) {
    let support = body.support();
    let label = body.dice.pick(&["state )", "( pending", ")) done"]);
    body.lines.push(Line::Do(
        support.near_traces[0].call([Expr::Text(label.to_owned()), body.total()]),
    ));
    let mut call = body.total();
    for _ in 0..nesting {
        call = Expr::Wrapped(
            support.percent.clone(),
            vec![body.number(), call],
            Closer::Present,
        );
    }
    body.lines.push(Line::assign(&body.total, "=", call));
    body.push_update();
}

/// Damages the closer at this level of the planted lines.
fn damage(lines: &mut [Line], level: usize, damaged: Closer) {
    let mut seen = 0;
    let mut visit = |closer: &mut Closer| {
        if seen == level {
            *closer = damaged;
        }
        seen += 1;
    };
    for line in lines {
        match line {
            Line::End(closer) => visit(closer),
            other => other.visit_mut(&mut |expr| {
                if let Expr::Wrapped(_, _, closer) = expr {
                    visit(closer);
                }
            }),
        }
    }
}
