use repobench_patch::internal::{diff, fence_for};

use crate::generate::draft::Draft;
use crate::generate::twins::Twins;
use crate::program::{Expr, Function, Line};

pub fn write(draft: &mut Draft) {
    for mut group in draft.groups() {
        let already_applied = draft.difficulty.choose(0, 1, 1);
        (group.twin_sets, group.targets_in_set) = (
            group.twin_sets.min(4),
            group.targets_in_set + already_applied,
        );
        let (file, sets, _) = draft.add_group(group, |body| {
            let allowance = body.input().op("/", body.small_number());
            let scaled = Line::Assign(body.total.clone(), "*=", body.small_number());
            body.lines.extend([
                Line::constant("allowed", allowance),
                scaled,
                Line::assign(&body.total, "-=", Expr::var("allowed")),
            ]);
        });
        let mut base = draft.files[file].before.clone();
        for set in &sets {
            for (rank, name) in set.targets.iter().enumerate() {
                let (kind, amount) = (draft.dice.below(4), draft.dice.within(1..=9) as u32);
                change(draft.after(file).function_mut(name), set, kind, amount);
                if rank < already_applied {
                    change(
                        draft.files[file].before.function_mut(name),
                        set,
                        kind,
                        amount,
                    );
                }
            }
        }
        let printer = draft.printer;
        let (old, new) = (printer.module(&base), printer.module(draft.after(file)));
        let (old, new) = (diff::lines(&old), diff::lines(&new));
        let signatures: Vec<String> = base
            .functions_mut()
            .map(|function| printer.signature(function))
            .collect();
        let heading = |at: usize| {
            let is_signature = |line: &&str| {
                signatures
                    .iter()
                    .any(|signature| line.starts_with(signature))
            };
            old[..at]
                .iter()
                .rev()
                .map(|line| line.trim())
                .find(is_signature)
                .unwrap_or_default()
                .to_owned()
        };
        let hunks = diff::unified(&old, &new, &diff::hunks(&old, &new), 2, heading);
        let fence = fence_for(&hunks);
        draft.steps.push(format!(
            "{fence}diff\n--- a/{0}\n+++ b/{0}\n{hunks}{fence}",
            draft.path(file)
        ));
    }
    let caveats = "The text after each `@@` names the function that the hunk belongs to; the line numbers may be a little off. \
                   A hunk may have been applied already: leave those places as they are.";
    draft.rule(&[
        format!("Carry out the following patch as edits of your own. {caveats}"),
        format!("This diff was made against a slightly older checkout. Bring the files to the state that it describes. {caveats}"),
    ]);
}

fn change(function: &mut Function, set: &Twins, kind: usize, amount: u32) {
    let (body, middle) = (&mut function.body, set.site.start + 1);
    match kind {
        0 => drop(body[set.site.start].nudge(amount)),
        1 => drop(body.remove(middle)),
        2 => body.insert(
            middle,
            Line::assign(
                &set.total,
                "+=",
                Expr::var("allowed").op("%", Expr::Int(amount + 1)),
            ),
        ),
        _ => {
            let guard = Line::If(Expr::var("allowed").op(">", Expr::Int(amount)));
            body.splice(middle..=middle, [guard, body[middle].clone(), Line::END]);
        }
    }
}
