//! A leaderboard over run folders.

use std::collections::{BTreeMap, HashMap, HashSet};

use repobench_report::{Gap, Pass, Record, Results, Table, dollars, figure, label, range};
use repobench_run::Benchmark;
use serde::Serialize;

use crate::formula::{Treatment, standing};
use crate::names::edit_board;

/// How much of the rows' fingerprint names their board.
const DIGITS_IN_NAME: usize = 8;

pub struct Ranking {
    /// Of all boards, best first.
    pub models: Vec<RankedModel>,
    /// One on each folder that is not ranked.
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
    /// Of the mean, against that of the board's first entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against_best: Option<Gap>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_per_pass: Option<f64>,
    #[serde(skip)]
    record: Record,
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
struct Entry {
    runs: Vec<ScoredRun>,
    record: Record,
}

#[derive(Default)]
struct Contest {
    /// On boards that the formula ranks.
    standard: BTreeMap<Contestant, Entry>,
    /// Every edit run, on the board of just its tasks.
    by_tasks: BTreeMap<Contestant, Entry>,
    /// Those of the latter that hold a run which is not standard. No others are shown.
    wanted_boards: HashSet<String>,
}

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
    Ranking {
        models: contest.ranked(),
        notes,
    }
}

impl Contest {
    /// Enters what can be ranked, and says why the rest cannot.
    fn enter(&mut self, results: &Results) -> Result<(), &'static str> {
        if !results.is_complete() {
            return Err("is incomplete and is not ranked");
        }
        if results
            .folder
            .manifest
            .shard
            .is_some_and(|shard| shard.count > 1)
        {
            return Err("is one shard and is not ranked. Merge the shards first");
        }
        match results.benchmark() {
            Benchmark::Edit => self.enter_edits(results),
            Benchmark::Reach => return Err("is a reach run, which `report` and `compare` rank"),
            Benchmark::Retrieve | Benchmark::Complete | Benchmark::Pipeline => {
                self.enter_repeats(results);
            }
        }
        Ok(())
    }

    fn enter_edits(&mut self, results: &Results) {
        let mode = results.mode();
        let passes = results.passes();
        let records = Record::by(results, Pass::of);
        for pass in passes
            .iter()
            .filter(|one| one.is_standard)
            .map(|one| one.pass)
        {
            let who = Contestant::of(results, edit_board(pass.edition, pass.format, mode));
            let entry = self.standard.entry(who).or_default();
            entry.add(results, Some(pass.seed), &records[&pass]);
        }
        for ((format, _), record) in
            Record::by(results, |task, repeat| Some((task.format()?, repeat)))
        {
            let board = edit_board(record.digest(), format, mode);
            if passes.iter().any(|one| !one.is_standard) {
                self.wanted_boards.insert(board.clone());
            }
            let entry = self.by_tasks.entry(Contestant::of(results, board));
            entry.or_default().add(results, None, &record);
        }
    }

    fn enter_repeats(&mut self, results: &Results) {
        let prepared = results.folder.manifest.prepared.as_ref();
        let digest = prepared.map_or("", |prepared| &prepared.digest);
        let board = format!("{}-{digest:.DIGITS_IN_NAME$}", results.benchmark());
        let entry = self
            .standard
            .entry(Contestant::of(results, board))
            .or_default();
        for record in Record::by(results, |_, repeat| Some(repeat)).values() {
            entry.add(results, None, record);
        }
    }

    fn ranked(mut self) -> Vec<RankedModel> {
        self.by_tasks
            .retain(|who, _| self.wanted_boards.contains(&who.board));
        let standard = self.standard.into_iter();
        let standard = standard.filter_map(|(who, entry)| RankedModel::by_formula(who, entry));
        let others = self.by_tasks.into_iter();
        let others = others.map(|(who, entry)| RankedModel::by_mean(who, entry));
        let mut models: Vec<RankedModel> = standard.chain(others).collect();
        models.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.mean.total_cmp(&a.mean)));
        let mut leaders: HashMap<&str, &Record> = HashMap::new();
        for model in &mut models {
            match leaders.get(model.board.as_str()) {
                Some(best) => model.against_best = model.record.gap_to(best),
                None => drop(leaders.insert(&model.board, &model.record)),
            }
        }
        models
    }
}

impl Contestant {
    fn of(results: &Results, board: String) -> Self {
        let manifest = &results.folder.manifest;
        Self {
            board,
            model: manifest.labelled_name(),
            is_control: manifest.is_control(),
        }
    }
}

impl Entry {
    fn add(&mut self, results: &Results, seed: Option<u64>, record: &Record) {
        self.runs.push(ScoredRun {
            out: results.folder.path.display().to_string(),
            seed,
            score: record.score(),
        });
        self.record.add(record);
    }
}

impl RankedModel {
    /// A team chooses by what it will get, so no run is dropped.
    fn by_mean(who: Contestant, entry: Entry) -> Self {
        let record = entry.record;
        Self {
            model: who.model,
            score: record.score(),
            runs: entry.runs.len(),
            mean: record.score(),
            interval: Some(record.interval()),
            board: who.board,
            control: who.is_control,
            dropped: Vec::new(),
            against_best: None,
            cost_per_pass: record.cost_per_pass(),
            record,
        }
    }

    fn by_formula(who: Contestant, mut entry: Entry) -> Option<Self> {
        let scores: Vec<f64> = entry.runs.iter().map(|run| run.score).collect();
        let standing = standing(&scores)?;
        let treated = std::mem::take(&mut entry.runs)
            .into_iter()
            .zip(standing.treatments);
        let dropped = treated.filter(|(_, why)| *why != Treatment::Kept);
        Some(Self {
            score: standing.score,
            runs: scores.len(),
            mean: standing.mean,
            interval: standing.interval,
            dropped: dropped.map(|(run, why)| DroppedRun { run, why }).collect(),
            ..Self::by_mean(who, entry)
        })
    }

    fn cells(&self) -> Vec<String> {
        let [difference, verdict] = Gap::cells(self.against_best);
        vec![
            label(&self.model, self.control),
            figure(self.score, 1),
            figure(self.mean, 1),
            range(self.interval),
            difference,
            verdict,
            self.cost_per_pass
                .map_or("-".to_owned(), |cost| dollars(Some(cost))),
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
            Gap::HEADER[0],
            Gap::HEADER[1],
            "cost a pass",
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
