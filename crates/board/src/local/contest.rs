//! Sorts run folders into boards and entries.

use std::collections::{BTreeMap, HashSet};

use repobench_edit::reach::Ladder;
use repobench_report::naming::{add_where_they_differ, setting};
use repobench_report::{Facets, Pass, Record, Results, Trial};
use repobench_run::{Benchmark, Mode};

use super::ranked::{Contestant, RankedModel, Ranking, ScoredRun};
use crate::names::Board;
use crate::rules::entry_of;

/// How much of the rows' fingerprint names their board.
const DIGITS_IN_NAME: usize = 8;

/// Each entry's runs, the oldest first.
type Entries = BTreeMap<Contestant, (Board, Vec<ScoredRun>)>;

#[derive(Default)]
struct Contest {
    /// On the boards that a server has too.
    standard: Entries,
    /// Every edit run, on the board of just its tasks.
    by_tasks: Entries,
    /// Those of the latter that hold a run which is not standard. No others are shown.
    wanted_boards: HashSet<String>,
}

/// A run folder, under the name of its entry.
struct Entering<'a> {
    results: &'a Results,
    name: String,
}

pub fn rank(folders: &[Results]) -> Ranking {
    let mut contest = Contest::default();
    let mut notes = Vec::new();
    let mut seen = HashSet::new();
    for entering in oldest_first(folders) {
        let folder = &entering.results.folder;
        let manifest = &folder.manifest;
        let identity = (
            &manifest.created,
            &manifest.model,
            manifest.shard.map(|shard| shard.index),
        );
        let objection = if seen.insert(identity) {
            contest.enter(&entering).err()
        } else {
            Some("is a run that is listed already, and counts once".to_owned())
        };
        notes.extend(objection.map(|objection| format!("{} {objection}", folder.path.display())));
    }
    Ranking::of(contest.models(), notes)
}

fn oldest_first(folders: &[Results]) -> Vec<Entering<'_>> {
    let namesakes = Vec::from_iter(folders.iter().map(entry_of));
    let mut names = namesakes.clone();
    add_where_they_differ(
        &mut names,
        &namesakes,
        &Vec::from_iter(folders.iter().map(agents_command)),
    );
    let mut all = Vec::from_iter(
        folders
            .iter()
            .zip(names)
            .map(|(results, name)| Entering { results, name }),
    );
    all.sort_by_key(|entering| entering.results.folder.manifest.started());
    all
}

/// It is the command that chooses an agent's model.
fn agents_command(results: &Results) -> Option<String> {
    let settings = results.folder.manifest.settings.as_ref()?;
    (results.mode() == Mode::Agent).then(|| setting("command", settings.command.as_ref()))
}

impl Entering<'_> {
    fn add_to(&self, entries: &mut Entries, board: Board, run: ScoredRun) {
        let who = Contestant {
            board: board.to_string(),
            model: self.name.clone(),
            is_control: self.results.folder.manifest.is_control(),
        };
        entries
            .entry(who)
            .or_insert((board, Vec::new()))
            .1
            .push(run);
    }

    fn run(&self, seed: Option<u64>, record: Record) -> ScoredRun {
        ScoredRun {
            out: self.results.folder.path.display().to_string(),
            seed,
            score: record.score(),
            record,
            trials: Vec::new(),
        }
    }
}

impl Contest {
    /// Enters what can be ranked, and says why the rest cannot.
    fn enter(&mut self, entering: &Entering) -> Result<(), String> {
        let results = entering.results;
        if let Some(lack) = results.lack_of_score() {
            return Err(format!("is not ranked, for it {lack}"));
        }
        if results
            .folder
            .manifest
            .shard
            .is_some_and(|shard| shard.count > 1)
        {
            return Err("is one shard and is not ranked. Merge the shards first".to_owned());
        }
        match results.benchmark() {
            Benchmark::Edit => self.enter_edits(entering),
            Benchmark::Reach => self
                .enter_ladder(entering)
                .ok_or("is no standard ladder. `report` and `compare` rank it")?,
            Benchmark::Retrieve | Benchmark::Complete | Benchmark::Pipeline => {
                self.enter_repeats(entering)
            }
        }
        Ok(())
    }

    fn enter_edits(&mut self, entering: &Entering) {
        let results = entering.results;
        let board =
            |tasks: String, format| Board::seeded(Benchmark::Edit, tasks, format, results.mode());
        let passes = results.passes();
        let is_standard = |pass: &Pass| {
            passes
                .iter()
                .any(|one| one.pass == *pass && one.is_standard)
        };
        for (pass, record) in Record::by(results, Pass::of)
            .into_iter()
            .filter(|(pass, _)| is_standard(pass))
        {
            let board = board(pass.edition.to_string(), pass.format);
            entering.add_to(
                &mut self.standard,
                board,
                entering.run(Some(pass.seed), record),
            );
        }
        for ((format, _), record) in
            Record::by(results, |task, repeat| Some((task.format()?, repeat)))
        {
            let board = board(record.digest(), format);
            if passes.iter().any(|one| !one.is_standard) {
                self.wanted_boards.insert(board.to_string());
            }
            entering.add_to(&mut self.by_tasks, board, entering.run(None, record));
        }
    }

    fn enter_ladder(&mut self, entering: &Entering) -> Option<()> {
        let results = entering.results;
        let is_standard = results
            .folder
            .manifest
            .plan
            .ladder()
            .is_some_and(Ladder::is_standard);
        let task = results
            .tasks
            .first()
            .and_then(Facets::reach)
            .filter(|_| is_standard && results.has_our_prompt())?;
        let run = ScoredRun {
            score: Trial::fit(Trial::all_of(results))?.figure(),
            trials: Trial::all_of(results).collect(),
            ..entering.run(Some(task.seed), Record::of(results))
        };
        let board = Board::seeded(Benchmark::Reach, task.edition, task.format, results.mode());
        entering.add_to(&mut self.standard, board, run);
        Some(())
    }

    fn enter_repeats(&mut self, entering: &Entering) {
        let results = entering.results;
        let prepared = results.folder.manifest.prepared.as_ref();
        let digest = prepared.map_or("", |prepared| &prepared.digest);
        let board = Board::rows(results.benchmark(), &format!("{digest:.DIGITS_IN_NAME$}"));
        let records = Record::by(results, |_, repeat| Some(repeat)).into_values();
        for (record, score) in records.zip(results.score_of_each_repeat()) {
            entering.add_to(
                &mut self.standard,
                board.clone(),
                ScoredRun {
                    score,
                    ..entering.run(None, record)
                },
            );
        }
    }

    fn models(mut self) -> Vec<RankedModel> {
        self.by_tasks
            .retain(|who, _| self.wanted_boards.contains(&who.board));
        let standard = self.standard.into_iter();
        let standard =
            standard.filter_map(|(who, (board, runs))| RankedModel::by_rules(who, &board, runs));
        let others = self.by_tasks.into_iter();
        standard
            .chain(others.map(|(who, (_, runs))| RankedModel::by_mean(who, &runs)))
            .collect()
    }
}
