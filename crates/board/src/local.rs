//! A leaderboard over run folders.

use std::collections::{BTreeMap, HashSet};

use repobench_common::round;
use repobench_report::{Results, Table, figure, label, range};
use repobench_run::Benchmark;
use serde::Serialize;

use crate::formula::{Treatment, standing};
use crate::names::edit_board;

/// How much of the rows' fingerprint names their board.
const DIGITS_IN_NAME: usize = 8;

pub struct Ranking {
    /// Of all boards, best first.
    pub models: Vec<RankedModel>,
    /// One on each folder that is not ranked in full.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct RankedModel {
    pub model: String,
    pub score: f64,
    pub runs: usize,
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
    pub board: String,
    pub control: bool,
    pub dropped: Vec<DroppedRun>,
}

#[derive(Serialize)]
pub struct DroppedRun {
    #[serde(flatten)]
    run: ScoredRun,
    why: Treatment,
}

#[derive(Serialize)]
struct ScoredRun {
    out: String,
    seed: Option<u64>,
    score: f64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Contestant {
    board: String,
    model: String,
    is_control: bool,
}

#[derive(Default)]
struct Contest(BTreeMap<Contestant, Vec<ScoredRun>>);

pub fn rank(folders: &[Results]) -> Ranking {
    let mut contest = Contest::default();
    let mut notes = Vec::new();
    let mut seen = HashSet::new();
    for results in folders {
        let manifest = &results.folder.manifest;
        let identity = (
            &manifest.created,
            &manifest.model,
            manifest.shard.map(|shard| shard.index),
        );
        let objection = if seen.insert(identity) {
            contest.enter(results).err()
        } else {
            Some("is a run that is listed already, and counts once")
        };
        if let Some(objection) = objection {
            notes.push(format!("{} {objection}", results.folder.path.display()));
        }
    }
    let ranked = contest
        .0
        .into_iter()
        .filter_map(|(who, runs)| RankedModel::of(who, runs));
    let mut models: Vec<RankedModel> = ranked.collect();
    models.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.mean.total_cmp(&a.mean)));
    Ranking { models, notes }
}

impl Contest {
    /// Enters what can be ranked, and says why the rest cannot.
    fn enter(&mut self, results: &Results) -> Result<(), &'static str> {
        if !results.is_complete() {
            return Err("is incomplete and is not ranked");
        }
        match results.benchmark() {
            Benchmark::Edit => self.enter_seeds(results),
            Benchmark::Reach => Err("is a reach run, which `report` and `compare` rank"),
            Benchmark::Retrieve | Benchmark::Complete | Benchmark::Pipeline => {
                self.enter_repeats(results)
            }
        }
    }

    fn enter_seeds(&mut self, results: &Results) -> Result<(), &'static str> {
        let passes = results.passes();
        for scored in passes.iter().filter(|scored| scored.is_standard) {
            let board = edit_board(scored.pass.edition, scored.pass.format);
            self.add(results, board, Some(scored.pass.seed), scored.score);
        }
        if passes.iter().any(|scored| !scored.is_standard) {
            return Err("is not a standard run of 30 tasks and is not ranked");
        }
        Ok(())
    }

    fn enter_repeats(&mut self, results: &Results) -> Result<(), &'static str> {
        let manifest = &results.folder.manifest;
        if manifest.shard.is_some() {
            return Err("is one shard and is not ranked. Merge the shards first");
        }
        let digest = manifest
            .prepared
            .as_ref()
            .map_or("", |prepared| &prepared.digest);
        let board = format!("{}-{digest:.DIGITS_IN_NAME$}", results.benchmark());
        for score in results.score_of_each_repeat() {
            self.add(results, board.clone(), None, score);
        }
        Ok(())
    }

    fn add(&mut self, results: &Results, board: String, seed: Option<u64>, score: f64) {
        let manifest = &results.folder.manifest;
        let who = Contestant {
            board,
            model: manifest.entry_name(),
            is_control: manifest.is_control(),
        };
        let out = results.folder.path.display().to_string();
        self.0.entry(who).or_default().push(ScoredRun {
            out,
            seed,
            score: round(score, 2),
        });
    }
}

impl RankedModel {
    fn of(who: Contestant, runs: Vec<ScoredRun>) -> Option<Self> {
        let scores: Vec<f64> = runs.iter().map(|run| run.score).collect();
        let standing = standing(&scores)?;
        let treated = runs.into_iter().zip(standing.treatments);
        let dropped = treated.filter(|(_, why)| *why != Treatment::Kept);
        Some(Self {
            model: who.model,
            score: standing.score,
            runs: scores.len(),
            mean: standing.mean,
            interval: standing.interval,
            board: who.board,
            control: who.is_control,
            dropped: dropped.map(|(run, why)| DroppedRun { run, why }).collect(),
        })
    }

    fn cells(&self) -> Vec<String> {
        vec![
            label(&self.model, self.control),
            figure(self.score, 1),
            figure(self.mean, 1),
            range(self.interval),
            self.runs.to_string(),
            self.dropped.len().to_string(),
        ]
    }

    fn dropped_rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.dropped.iter().map(|DroppedRun { run, why }| {
            vec![
                self.model.clone(),
                run.out.clone(),
                run.seed.map_or("-".to_owned(), |seed| seed.to_string()),
                figure(run.score, 1),
                why.describe().to_owned(),
            ]
        })
    }
}

impl Ranking {
    pub fn tables(&self) -> Vec<Table> {
        let mut boards: BTreeMap<&str, Vec<Vec<String>>> = BTreeMap::new();
        for model in &self.models {
            boards.entry(&model.board).or_default().push(model.cells());
        }
        let header = [
            "model",
            "score",
            "mean",
            "95% interval of the mean",
            "runs",
            "dropped",
        ];
        let mut tables = Vec::new();
        for (board, rows) in boards {
            tables.push(Table::new(&format!("Board {board}"), header, rows));
        }
        let dropped = self.models.iter().flat_map(RankedModel::dropped_rows);
        tables.push(Table::new(
            "Dropped runs",
            ["model", "folder", "seed", "score", "why"],
            dropped,
        ));
        tables.retain(|table| !table.rows.is_empty());
        tables
    }
}
