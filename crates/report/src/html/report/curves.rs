//! Each family's fitted curves of reach, with their points.

use std::collections::BTreeSet;

use maud::{Markup, html};
use repobench_edit::reach::{MAX_STEPS, ReachFamily};

use super::roster::{Member, key};
use crate::glossary::meaning_of_value;
use crate::reach::{FamilyReach, ReachDetail};

const TOP_RUNG: u32 = MAX_STEPS.ilog2();
const CURVE_POINTS_A_RUNG: u32 = 4;

pub fn curves(members: &[&Member]) -> Markup {
    let details = members.iter().filter_map(|member| member.summary.reach());
    let families = BTreeSet::from_iter(
        details
            .flat_map(|detail| &detail.families)
            .map(|fit| fit.family),
    );
    html! {
        section.card {
            h3 { "The share of tasks passed, by steps" }
            div.panels { @for family in families { div { (family_chart(family, members)) p.note { (meaning_of_value(&family.to_string()).unwrap_or_default()) } } } }
            (key(members))
            p.note {
                "A line is the fitted curve, and a reach is where it crosses one half. "
                "A dot is a number of steps that was asked; a larger one was asked more often."
            }
        }
    }
}

fn tenths(value: f64) -> String {
    format!("{value:.1}")
}

fn x_of_steps(steps: f64) -> String {
    tenths(38.0 + 284.0 * steps.log2() / f64::from(TOP_RUNG))
}

fn y_of_share(share: f64) -> String {
    tenths(190.0 - 160.0 * share)
}

fn family_chart(family: ReachFamily, members: &[&Member]) -> Markup {
    html! {
        svg.chart viewBox="0 0 340 232" role="img" aria-label={ "Passes by steps in " (family) } {
            text.title x="180" y="13" text-anchor="middle" { (family) }
            @for percent in [0, 50, 100] {
                @let y = y_of_share(f64::from(percent) / 100.0);
                line x1="38" x2="322" y1=(y) y2=(y) {}
                text x="30" y=(y) dy="4" text-anchor="end" { (percent) "%" }
            }
            @for steps in (0..=TOP_RUNG).step_by(2).map(|rung| 1 << rung) {
                text x=(x_of_steps(steps.into())) y="212" text-anchor="middle" { (steps) }
            }
            text x="180" y="228" text-anchor="middle" { "steps" }
            @for member in members {
                @if let Some(detail) = member.summary.reach() && let Some(fit) = detail.families.iter().find(|fit| fit.family == family) {
                    g class={ "series faint " (member.colour_class()) } { (curve_with_points(&member.summary.name, detail, fit)) }
                }
            }
        }
    }
}

fn curve_with_points(name: &str, detail: &ReachDetail, fit: &FamilyReach) -> Markup {
    let point = |at: u32| {
        let steps = (f64::from(at) / f64::from(CURVE_POINTS_A_RUNG)).exp2();
        format!(
            "{},{} ",
            x_of_steps(steps),
            y_of_share(fit.curve.chance_to_pass(steps))
        )
    };
    let line: String = (0..=TOP_RUNG * CURVE_POINTS_A_RUNG).map(point).collect();
    html! {
        // Beyond the rungs, a curve would show the prior and not the model.
        @if fit.curve.reach.value().is_some() { polyline points=(line) {} }
        @for rung in detail.rungs.iter().filter(|rung| rung.family == fit.family) {
            @let share = rung.passed as f64 / rung.asked as f64;
            @let radius = tenths((1.5 + 1.3 * (rung.asked as f64).sqrt()).min(8.0));
            circle cx=(x_of_steps(rung.steps.into())) cy=(y_of_share(share)) r=(radius) {
                title { (name) ": " (rung.passed) " of " (rung.asked) " at " (rung.steps) }
            }
        }
    }
}
