//! A leaderboard over run folders.

use std::collections::{BTreeMap, HashSet};

use repobench_report::views::{label, range};
use repobench_report::{Results, Table, figure, score};
use repobench_run::Benchmark;
use serde::Serialize;

use super::formula::{Fate, standing};

#[derive(Serialize)]
pub struct Row {
    pub model: String,
    pub score: f64,
    pub runs: usize,
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
    pub board: String,
    pub control: bool,
    pub dropped: Vec<Run>,
}

#[derive(Serialize)]
pub struct Run {
    pub out: String,
    pub seed: Option<u64>,
    pub score: f64,
    pub why: Fate,
}

/// The rows of all boards, best first, and a note on each folder that is not ranked in full.
pub fn rank(folders: &[Results]) -> (Vec<Row>, Vec<String>) {
    let mut entries: BTreeMap<(String, String, bool), Vec<Run>> = BTreeMap::new();
    let (mut notes, mut seen) = (Vec::new(), HashSet::new());
    for results in folders {
        let (manifest, out) = (
            &results.folder.manifest,
            results.folder.path.display().to_string(),
        );
        let mut add = |board: String, seed: Option<u64>, score: f64| {
            let run = Run {
                out: out.clone(),
                seed,
                score: repobench_common::round(score, 2),
                why: Fate::Kept,
            };
            entries
                .entry((board, manifest.entry_name(), manifest.is_control()))
                .or_default()
                .push(run);
        };
        let digest = manifest.prepared.as_ref().map_or("", |prepared| {
            &prepared.digest[..prepared.digest.len().min(8)]
        });
        if !seen.insert((
            &manifest.created,
            &manifest.model,
            manifest.shard.map(|shard| shard.index),
        )) {
            notes.push(format!(
                "{out} is a run that is listed already, and counts once"
            ));
        } else if !results.is_complete() {
            notes.push(format!("{out} is incomplete and is not ranked"));
        } else if results.benchmark() == Benchmark::Edit {
            let (standard, other): (Vec<_>, Vec<_>) = results
                .units()
                .into_iter()
                .partition(|unit| unit.is_standard);
            notes.extend(
                (!other.is_empty())
                    .then(|| format!("{out} is not a standard run of 30 tasks and is not ranked")),
            );
            standard.into_iter().for_each(|unit| {
                add(
                    super::edit_board(unit.edition, unit.format),
                    Some(unit.seed),
                    score(unit.outcomes),
                )
            });
        } else if manifest.shard.is_some() {
            notes.push(format!(
                "{out} is one shard and is not ranked. Merge the shards first"
            ));
        } else {
            results
                .grouped(|_, outcome| outcome.repeat)
                .into_values()
                .for_each(|outcomes| {
                    add(
                        format!("{}-{digest}", results.benchmark()),
                        None,
                        score(outcomes),
                    )
                });
        }
    }
    let row = |((board, model, control), runs): ((String, String, bool), Vec<Run>)| {
        let standing = standing(&Vec::from_iter(runs.iter().map(|run| run.score)))?;
        let dropped = |(run, why): (Run, Fate)| (why != Fate::Kept).then_some(Run { why, ..run });
        let (count, dropped) = (
            runs.len(),
            runs.into_iter()
                .zip(standing.fates)
                .filter_map(dropped)
                .collect(),
        );
        Some(Row {
            model,
            score: standing.score,
            runs: count,
            mean: standing.mean,
            interval: standing.interval,
            board,
            control,
            dropped,
        })
    };
    let mut rows: Vec<Row> = entries.into_iter().filter_map(row).collect();
    rows.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.mean.total_cmp(&a.mean)));
    (rows, notes)
}

pub fn tables(rows: &[Row]) -> Vec<Table> {
    let mut boards: BTreeMap<&str, Table> = BTreeMap::new();
    for row in rows {
        let header = [
            "model",
            "score",
            "mean",
            "95% interval of the mean",
            "runs",
            "dropped",
        ];
        let cells = vec![
            label(&row.model, row.control),
            figure(row.score, 1),
            figure(row.mean, 1),
            range(row.interval),
            row.runs.to_string(),
            row.dropped.len().to_string(),
        ];
        boards
            .entry(&row.board)
            .or_insert_with(|| Table::new(&format!("Board {}", row.board), header, []))
            .rows
            .push(cells);
    }
    let dropped = |row: &Row| {
        let cells = |run: &Run| {
            vec![
                row.model.clone(),
                run.out.clone(),
                run.seed.map_or("-".to_owned(), |seed| seed.to_string()),
                figure(run.score, 1),
                run.why.describe().to_owned(),
            ]
        };
        row.dropped.iter().map(cells).collect::<Vec<_>>()
    };
    let dropped = Table::new(
        "Dropped runs",
        ["model", "folder", "seed", "score", "why"],
        rows.iter().flat_map(dropped),
    );
    boards
        .into_values()
        .chain([dropped])
        .filter(|table| !table.rows.is_empty())
        .collect()
}
