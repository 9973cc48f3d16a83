//! The headline, notes and tables of a reach run.

use std::collections::BTreeSet;

use super::detail::{FamilyReach, ReachDetail};
use super::fit::{Bound, Reach};
use crate::table::{Leads, Table};
use crate::wording::counted;

const MOST_SLIPS_SHOWN: usize = 8;

pub fn limit_text(output_limit: Option<u32>) -> String {
    output_limit.map_or_else(|| "unknown".to_owned(), |limit| format!("{limit} tokens"))
}

pub fn headline(reach: &Reach, output_limit: Option<u32>) -> String {
    let unit = match reach.to_string() {
        text if text == "unknown" => "",
        _ if reach.figure() == 1.0 => " step",
        _ => " steps",
    };
    format!(
        "Reach: {reach}{unit} (95% interval {}); output limit: {}",
        reach.interval_text(),
        limit_text(output_limit)
    )
}

pub fn notes(detail: &ReachDetail) -> Vec<String> {
    if detail.overall.is_none() {
        return Vec::new();
    }
    let mut notes = vec![
        "Reach is the number of dependent steps at which half the tasks pass: the geometric mean \
         over the families."
            .to_owned(),
    ];
    notes.extend(
        detail
            .families
            .iter()
            .filter_map(|family| beyond(family, detail.is_ladder)),
    );
    let failures = &detail.failures;
    let ran_out = failures.truncated + failures.context_overflow;
    notes.push(format!(
        "Failures: {}; {} could not be applied; {ran_out} ran out of tokens or context.",
        counted(failures.slipped, "slip"),
        failures.not_applied
    ));
    if ran_out > failures.slipped + failures.not_applied {
        notes.push(
            "Most failures ran out of room, so this reach says more of the output limit or the \
             context than of the model's care. Start a new run with a higher --max-output-tokens."
                .to_owned(),
        );
    }
    notes
}

fn beyond(family: &FamilyReach, is_ladder: bool) -> Option<String> {
    let side = match family.curve.reach.bound()? {
        Bound::Below(_) => "below",
        Bound::Above(_) => "above",
    };
    let rungs = if is_ladder {
        "the ladder"
    } else {
        "the rungs that were asked"
    };
    Some(format!(
        "{} lies {side} {rungs}, so only a bound is known.",
        family.family
    ))
}

pub fn tables(detail: &ReachDetail) -> Vec<Table> {
    vec![rung_table(detail), family_table(detail), slip_table(detail)]
}

fn rung_table(detail: &ReachDetail) -> Table {
    let families = BTreeSet::from_iter(detail.rungs.iter().map(|rung| rung.family));
    let mut table = Table::new("Passed, by steps and family", ["steps"], []);
    table
        .header
        .extend(families.iter().map(ToString::to_string));
    for steps in BTreeSet::from_iter(detail.rungs.iter().map(|rung| rung.steps)) {
        let mut row = vec![steps.to_string()];
        for &family in &families {
            let rung = detail
                .rungs
                .iter()
                .find(|rung| (rung.family, rung.steps) == (family, steps));
            row.push(rung.map_or("-".to_owned(), |rung| {
                format!("{}/{}", rung.passed, rung.asked)
            }));
        }
        table.rows.push(row);
    }
    table.leading(Leads::Grid("steps", "family"))
}

fn family_table(detail: &ReachDetail) -> Table {
    let rows = detail.families.iter().map(|FamilyReach { family, curve }| {
        vec![
            family.to_string(),
            curve.reach.to_string(),
            curve.reach.interval_text(),
        ]
    });
    Table::new(
        "Reach, by family",
        ["family", "reach", "95% interval"],
        rows,
    )
    .leading(Leads::Rows(&["family"]))
}

fn slip_table(detail: &ReachDetail) -> Table {
    let mut title = "Failures that one slip explains".to_owned();
    if detail.slips.len() > MOST_SLIPS_SHOWN {
        title += &format!(" (the first {MOST_SLIPS_SHOWN} of {})", detail.slips.len());
    }
    let rows = detail.slips.iter().take(MOST_SLIPS_SHOWN).map(|explained| {
        let slip = &explained.slip;
        vec![
            explained.id.clone(),
            slip.step.to_string(),
            slip.how.to_owned(),
        ]
    });
    Table::new(&title, ["task", "log entry", "was"], rows).leading(Leads::Rows(&["q"]))
}
