//! The entries of local boards, as JSON and as tables.

use std::collections::BTreeMap;

use repobench_report::{
    Gap, Margin, Record, Strength, Table, Trial, counted, dollars, figure, label,
};
use serde::Serialize;

use crate::formula::Treatment;
use crate::names::Board;
use crate::rules::{Arrival, Basis, Standing, which_count};

pub struct Ranking {
    /// Of all boards, best first.
    pub models: Vec<RankedModel>,
    /// One on each folder that is not ranked.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct RankedModel {
    pub model: String,
    /// On a board of `reach`, the reach.
    pub score: f64,
    pub runs: usize,
    pub mean: f64,
    pub interval: Option<[f64; 2]>,
    pub board: String,
    pub control: bool,
    pub dropped: Vec<DroppedRun>,
    /// On its board. Equal scores share one.
    pub rank: usize,
    /// Of the mean, against that of the board's first model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against_best: Option<Gap>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_per_pass: Option<f64>,
    #[serde(skip)]
    margin: Option<Margin>,
    /// Than the entry that it is set against.
    #[serde(skip)]
    has_other_tasks: bool,
    #[serde(skip)]
    standing: Standing,
    #[serde(skip)]
    strength: Strength,
}

#[derive(Serialize)]
pub struct DroppedRun {
    #[serde(flatten)]
    run: ScoredRun,
    why: Treatment,
}

#[derive(Serialize)]
pub struct ScoredRun {
    pub out: String,
    pub seed: Option<u64>,
    pub score: f64,
    #[serde(skip)]
    pub record: Record,
    #[serde(skip)]
    pub trials: Vec<Trial>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Contestant {
    pub board: String,
    pub model: String,
    pub is_control: bool,
}

fn joined<'a>(runs: impl IntoIterator<Item = &'a ScoredRun>) -> Record {
    let mut record = Record::default();
    runs.into_iter().for_each(|run| record.add(&run.record));
    record
}

impl RankedModel {
    fn new(who: Contestant, standing: Standing, record: Record, runs: usize) -> Self {
        Self {
            model: who.model,
            score: standing.score,
            runs,
            mean: standing.mean,
            interval: standing.interval,
            board: who.board,
            control: who.is_control,
            dropped: Vec::new(),
            rank: 1,
            against_best: None,
            cost_per_pass: record
                .cost_per_pass()
                .filter(|_| standing.reach().is_none()),
            margin: None,
            has_other_tasks: false,
            strength: standing
                .reach()
                .cloned()
                .map_or(Strength::Score(record), Strength::Reach),
            standing,
        }
    }

    /// A team chooses by what it will get, so no run is dropped.
    pub(super) fn by_mean(who: Contestant, runs: &[ScoredRun]) -> Self {
        let record = joined(runs);
        let standing = Standing {
            score: record.score(),
            mean: record.score(),
            interval: Some(record.interval()),
            basis: Basis::Mean,
        };
        Self::new(who, standing, record, runs.len())
    }

    /// As a server ranks them. `runs` are the oldest first.
    pub(super) fn by_rules(who: Contestant, board: &Board, runs: Vec<ScoredRun>) -> Option<Self> {
        let seeds = Vec::from_iter(
            runs.iter()
                .map(|run| run.seed.map(|seed| seed.to_string()).unwrap_or_default()),
        );
        let counts = which_count(seeds.iter().map(|seed| Arrival {
            seed,
            sender: "",
            is_hidden: false,
        }));
        let counted = Vec::from_iter(
            runs.iter()
                .zip(&counts)
                .filter_map(|(run, counts)| counts.then_some(run)),
        );
        let scores = Vec::from_iter(counted.iter().map(|run| run.score));
        let trials = Vec::from_iter(counted.iter().flat_map(|run| run.trials.iter().copied()));
        let mut model = Self::new(
            who,
            Standing::of(board, &scores, &trials)?,
            joined(counted),
            scores.len(),
        );
        for (run, counts) in runs.into_iter().zip(counts) {
            let why = if counts {
                model.standing.treatment(run.score)
            } else {
                Treatment::Repeat
            };
            model
                .dropped
                .extend((why != Treatment::Kept).then_some(DroppedRun { run, why }));
        }
        Some(model)
    }

    fn cells(&self) -> Vec<String> {
        let [difference, mut verdict] = Margin::cells(self.margin.as_ref());
        if let Some(gap) = self.against_best.filter(|_| self.has_other_tasks) {
            verdict += &format!(", with {} paired", counted(gap.tasks, "task"));
        }
        vec![
            self.rank.to_string(),
            label(&self.model, self.control),
            self.standing.score_text(),
            figure(self.standing.reach().is_none().then_some(self.mean), 1),
            self.standing.interval_text(),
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
                self.standing.describe(*why, run.score),
            ]
        })
    }
}

impl Ranking {
    pub(super) fn of(mut models: Vec<RankedModel>, notes: Vec<String>) -> Self {
        models.sort_by(|a, b| b.score.total_cmp(&a.score).then(b.mean.total_cmp(&a.mean)));
        for at in 0..models.len() {
            let (above, [model, ..]) = models.split_at_mut(at) else {
                continue;
            };
            let above = above.iter().filter(|other| other.board == model.board);
            model.rank = 1 + above
                .clone()
                .filter(|other| other.score > model.score)
                .count();
            // A control is a yardstick, and no model to be chosen.
            let best = above.clone().find(|other| model.control || !other.control);
            model.margin = best.and_then(|best| model.strength.against(&best.strength));
            let digest = |model: &RankedModel| model.strength.record().map(Record::digest);
            model.has_other_tasks = best.is_some_and(|best| digest(best) != digest(model));
            model.against_best = model.margin.as_ref().and_then(Margin::gap);
        }
        Self { models, notes }
    }

    pub fn tables(&self) -> Vec<Table> {
        let mut boards: BTreeMap<&str, Vec<&RankedModel>> = BTreeMap::new();
        for model in &self.models {
            boards.entry(&model.board).or_default().push(model);
        }
        let mut tables = Vec::from_iter(
            boards
                .iter()
                .map(|(board, models)| board_table(board, models)),
        );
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

fn board_table(board: &str, models: &[&RankedModel]) -> Table {
    let is_reach = models.iter().any(|model| model.standing.reach().is_some());
    let figures = if is_reach {
        ["reach", "mean", "95% interval"]
    } else {
        ["score", "mean", "95% interval of the mean"]
    };
    let header = [
        &["#", "model"][..],
        &figures,
        &Margin::HEADER,
        &["cost a pass", "runs", "dropped"],
    ];
    Table::new(
        &format!("Board {board}"),
        header.concat(),
        models.iter().map(|model| model.cells()),
    )
}
