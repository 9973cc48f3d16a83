//! Reach on a page: each family's fitted curves with their points, and reach against cost.

use std::collections::BTreeSet;

use maud::{Markup, html};
use repobench_edit::reach::{MAX_STEPS, ReachFamily};

use super::charts::axis_end;
use crate::reach::{FamilyReach, Reach, ReachDetail};
use crate::summary::Summary;
use crate::wording::dollars;

/// As many as the style sheet has.
const COLOURS: usize = 6;
const TOP_RUNG: u32 = MAX_STEPS.ilog2();
const CURVE_POINTS_A_RUNG: u32 = 4;

/// One complete run.
struct Series<'a> {
    number: usize,
    name: String,
    detail: &'a ReachDetail,
    overall: &'a Reach,
    cost_of_task: Option<f64>,
}

impl<'a> Series<'a> {
    fn of(number: usize, summary: &'a Summary) -> Option<Self> {
        let detail = summary.reach()?;
        Some(Self {
            number,
            name: summary.name.clone(),
            overall: detail.overall.as_ref()?,
            detail,
            cost_of_task: summary.cost_of_task(),
        })
    }

    fn class(&self) -> String {
        format!("series s{}", (self.number - 1) % COLOURS)
    }
}

pub fn reach_charts(summaries: &[Summary]) -> Markup {
    let numbered = (1..).zip(summaries);
    let all: Vec<Series> = numbered
        .filter_map(|(number, one)| Series::of(number, one))
        .collect();
    let fits = all.iter().flat_map(|series| &series.detail.families);
    let families = BTreeSet::from_iter(fits.map(|fit| fit.family));
    html! {
        @if !all.is_empty() {
            section.card {
                h3 { "The share of tasks passed, by steps" }
                p.muted {
                    "A line is the fitted curve, and a reach is where it crosses one half. "
                    "A dot is a rung; a larger one was asked more often."
                }
                div.panels { @for family in families { (family_chart(family, &all)) } }
                (legend(&all))
            }
        }
        @if all.len() > 1 { (cost_card(&all)) }
    }
}

fn legend(all: &[Series]) -> Markup {
    html! {
        ul.key {
            @for series in all {
                li { span class=(series.class()) {} (series.number) ". " (series.name) }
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

fn family_chart(family: ReachFamily, all: &[Series]) -> Markup {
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
            @for series in all {
                @if let Some(fit) = series.detail.families.iter().find(|fit| fit.family == family) {
                    g class=(series.class()) { (curve_with_points(series, fit)) }
                }
            }
        }
    }
}

fn curve_with_points(series: &Series, fit: &FamilyReach) -> Markup {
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
        @for rung in series.detail.rungs.iter().filter(|rung| rung.family == fit.family) {
            @let share = rung.passed as f64 / rung.asked as f64;
            @let radius = tenths((1.5 + 1.3 * (rung.asked as f64).sqrt()).min(8.0));
            circle cx=(x_of_steps(rung.steps.into())) cy=(y_of_share(share)) r=(radius) {
                title { (series.name) ": " (rung.passed) " of " (rung.asked) " at " (rung.steps) }
            }
        }
    }
}

fn y_of_steps(steps: f64) -> String {
    tenths(215.0 - 200.0 * steps.log2().clamp(0.0, TOP_RUNG.into()) / f64::from(TOP_RUNG))
}

fn cost_card(all: &[Series]) -> Markup {
    let unpriced = all.iter().filter(|series| series.cost_of_task.is_none());
    let unpriced: Vec<String> = unpriced.map(|series| series.number.to_string()).collect();
    html! {
        @if unpriced.len() < all.len() {
            section.card {
                h3 { "Reach with its 95% interval, against the cost of a task in US dollars" }
                (cost_chart(all))
                (legend(all))
                @if !unpriced.is_empty() {
                    p.muted { "Left out for want of a known cost: " (unpriced.join(", ")) "." }
                }
            }
        }
    }
}

fn cost_chart(all: &[Series]) -> Markup {
    let most = axis_end(all.iter().filter_map(|series| series.cost_of_task));
    let x_of_cost = |cost: f64| tenths(50.0 + 400.0 * cost / most);
    html! {
        svg.chart viewBox="0 0 480 245" role="img" aria-label="Reach against cost" {
            @for steps in (0..=TOP_RUNG).step_by(2).map(|rung| 1 << rung) {
                @let y = y_of_steps(steps.into());
                line x1="50" x2="450" y1=(y) y2=(y) {}
                text x="40" y=(y) dy="4" text-anchor="end" { (steps) }
            }
            @for cost in (0..=4).map(|step| most * f64::from(step) / 4.0) {
                text x=(x_of_cost(cost)) y="238" text-anchor="middle" { (dollars(Some(cost))) }
            }
            @for series in all {
                @if let Some(cost) = series.cost_of_task { (priced_reach(series, &x_of_cost(cost))) }
            }
        }
    }
}

fn priced_reach(series: &Series, x: &str) -> Markup {
    let [low, high] = series.overall.interval();
    let low = y_of_steps(low.unwrap_or(1.0));
    let high = y_of_steps(high.unwrap_or(MAX_STEPS.into()));
    let y = y_of_steps(series.overall.figure());
    html! {
        g class=(series.class()) {
            polyline points={ (x) "," (low) " " (x) "," (high) } {}
            circle.solid cx=(x) cy=(y) r="4" { title { (series.name) ": " (series.overall) } }
            text.title x=(x) y=(y) dx="8" dy="4" { (series.number) }
        }
    }
}
