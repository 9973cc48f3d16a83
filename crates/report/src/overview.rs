//! Several runs side by side.

use crate::ranking::Place;
use crate::reach::{self, OverviewRow};
use crate::record::Gap;
use crate::summary::Summary;
use crate::table::Table;
use crate::wording::{counted, dollars, figure, range};

/// A ranking for each set of tasks that runs share, a table of the other scores, and one of reaches.
pub fn overviews(summaries: &[Summary]) -> Vec<Table> {
    let mut tables = rankings(summaries);
    let title = if tables.is_empty() {
        "Cost against score"
    } else {
        "Runs on other tasks"
    };
    let header = [
        "model",
        "score",
        "95% interval",
        "cost",
        "benchmark",
        "tasks",
        "folder",
    ];
    let others = summaries
        .iter()
        .filter(|summary| summary.reach().is_none() && summary.ranking.is_none());
    tables.push(Table::new(title, header, others.map(unranked_row)));
    tables.push(reach::overview(
        summaries.iter().filter_map(reach_row).collect(),
    ));
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn rankings(summaries: &[Summary]) -> Vec<Table> {
    let placed = summaries
        .iter()
        .filter_map(|summary| Some((summary.ranking.as_ref()?, summary)));
    let mut placed: Vec<(&Place, &Summary)> = placed.collect();
    placed.sort_by_key(|(place, _)| (&place.tasks_digest, place.rank));
    let fields = placed.chunk_by(|(a, _), (b, _)| a.tasks_digest == b.tasks_digest);
    fields.map(ranking).collect()
}

fn ranking(field: &[(&Place, &Summary)]) -> Table {
    let title = format!("Ranking on the same {}", counted(field[0].0.tasks, "task"));
    let header = [
        &["#", "model", "score", "95% interval"][..],
        &Gap::HEADER,
        &["cost a task", "cost a pass", "folder"],
    ];
    let rows = field
        .iter()
        .map(|(place, summary)| ranked_row(place, summary));
    Table::new(&title, header.concat(), rows)
}

fn ranked_row(place: &Place, summary: &Summary) -> Vec<String> {
    let [difference, verdict] = Gap::cells(place.against_best);
    vec![
        place.rank.to_string(),
        summary.name.clone(),
        figure(summary.score, 1),
        range(summary.score_interval()),
        difference,
        verdict,
        dollars(summary.cost_of_task()),
        match (summary.cost, summary.cost_per_pass) {
            (Some(_), None) => "-".to_owned(),
            (_, cost) => dollars(cost),
        },
        summary.out.clone(),
    ]
}

fn reach_row(summary: &Summary) -> Option<OverviewRow<'_>> {
    Some(OverviewRow {
        reach: summary.reach()?.overall.as_ref(),
        name: summary.name.clone(),
        output_limit: summary.output_limit,
        cost_of_task: summary.cost_of_task(),
        tasks: summary.tasks,
        out: &summary.out,
    })
}

fn unranked_row(summary: &Summary) -> Vec<String> {
    let score = if summary.complete {
        figure(summary.score, 1)
    } else {
        "incomplete".to_owned()
    };
    vec![
        summary.name.clone(),
        score,
        range(summary.score_interval()),
        dollars(summary.cost),
        summary.benchmark.to_string(),
        summary.tasks.to_string(),
        summary.out.clone(),
    ]
}
