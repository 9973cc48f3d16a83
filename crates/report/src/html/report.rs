//! The report as one HTML file that works offline.

use anyhow::Result;
use maud::{Markup, html};

use super::browser::task_browser;
use super::charts::{PricedScore, cost_chart, score_bar};
use super::page::page;
use super::reach_charts::reach_charts;
use crate::overview::overviews;
use crate::results::Results;
use crate::summary::Summary;
use crate::view::View;

const TITLE: &str = "Benchmark report";

/// Each run comes with its summary, in the same order.
pub fn report(runs: &[Results], summaries: &[Summary]) -> Result<String> {
    let navigation = html! { a href="#" { "Summary" } a href="#tasks" { "Tasks" } };
    let content = html! {
        h1 { (TITLE) }
        @if runs.len() > 1 { (side_by_side(summaries)) }
        (reach_charts(summaries))
        @for (results, summary) in runs.iter().zip(summaries) { (run_section(results, summary)) }
        h2 #tasks { "Tasks" }
        (task_browser(runs)?)
    };
    Ok(page(TITLE, navigation, content).into_string())
}

fn side_by_side(summaries: &[Summary]) -> Markup {
    let priced: Vec<PricedScore> = summaries.iter().filter_map(priced_score).collect();
    html! {
        @for table in overviews(summaries) { (table.html()) }
        @if priced.len() > 1 {
            section.card { h3 { "Cost in US dollars, against score" } (cost_chart(&priced)) }
        }
    }
}

fn priced_score(summary: &Summary) -> Option<PricedScore> {
    Some(PricedScore {
        name: summary.name.clone(),
        cost: summary.cost?,
        score: summary.score.filter(|_| summary.reach().is_none())?,
    })
}

fn run_section(results: &Results, summary: &Summary) -> Markup {
    let view = View::of(results, summary);
    html! {
        h2 { (view.title) }
        section.card {
            p.headline { (view.headline) }
            @if let (Some(score), None) = (summary.score, summary.reach()) { (score_bar(score, summary.score_interval())) }
            ul.notes { @for note in &view.notes { li { (note) } } }
        }
        div.grid { @for table in &view.tables { (table.html()) } }
    }
}
