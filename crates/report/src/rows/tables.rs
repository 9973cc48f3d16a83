//! Tables across runs, laid out as in the paper.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use anyhow::{Result, bail, ensure};
use repobench_common::round;
use repobench_run::Benchmark;
use serde::Serialize;

use super::latex::latex;
use super::measure::Facet::{self, Difficulty, Language, Level, Repository, Setting};
use super::measure::{Metric, key_of, named};
use crate::export::as_text;
use crate::facets::Facets;
use crate::outcome::Outcome;
use crate::results::Results;
use crate::table::Table;
use crate::wording::{NaturalName, figure};

const ALL: &str = "all";
const OTHER_ROWS: &str =
    "These runs are not all of the same rows, so their figures may differ for that reason alone.";
const SHORT_SETTINGS: [(&str, &str); 3] = [
    ("cross_file_first", "XF-F"),
    ("cross_file_random", "XF-R"),
    ("in_file", "IF"),
];

/// A table has a line for each run and value of `down`, and columns for each value of `across`.
struct Layout {
    title: &'static str,
    benchmarks: &'static [Benchmark],
    down: &'static [Facet],
    across: Facet,
}

const RETRIEVAL: &[Benchmark] = &[Benchmark::Retrieve];
const LINES: &[Benchmark] = &[Benchmark::Complete, Benchmark::Pipeline];

#[rustfmt::skip]
const LAYOUTS: [Layout; 7] = [
    Layout { title: "Retrieval by setting and difficulty", benchmarks: RETRIEVAL, down: &[Setting], across: Difficulty },
    Layout { title: "Retrieval by language", benchmarks: RETRIEVAL, down: &[Language, Setting], across: Difficulty },
    Layout { title: "Retrieval by repository", benchmarks: RETRIEVAL, down: &[Repository, Setting], across: Difficulty },
    Layout { title: "Completion by setting and length", benchmarks: &[Benchmark::Complete], down: &[Setting], across: Level },
    Layout { title: "Strategies by setting", benchmarks: &[Benchmark::Pipeline], down: &[], across: Setting },
    Layout { title: "Completion by language", benchmarks: LINES, down: &[Language], across: Setting },
    Layout { title: "Completion by repository", benchmarks: LINES, down: &[Repository], across: Setting },
];

pub struct PaperTables {
    pub tables: Vec<Table>,
    /// The same figures, one by one.
    pub cells: Vec<Cell>,
}

#[derive(Serialize)]
pub struct Cell {
    table: &'static str,
    run: String,
    subset: BTreeMap<Facet, String>,
    metric: Metric,
    rows: usize,
    value: f64,
}

impl PaperTables {
    pub fn of(runs: &[Results]) -> Result<Self> {
        for results in runs {
            let path = results.folder.path.display();
            let benchmark = results.benchmark();
            ensure!(
                !Metric::all_of(benchmark).is_empty(),
                "{path} is a run of `{benchmark}`. These tables are for retrieve, complete and pipeline"
            );
            if let Some(lack) = results.lack_of_score() {
                bail!("{path} {lack}");
            }
        }
        let mut all = Self {
            tables: Vec::new(),
            cells: Vec::new(),
        };
        for layout in &LAYOUTS {
            let runs = Vec::from_iter(
                runs.iter()
                    .filter(|run| layout.benchmarks.contains(&run.benchmark())),
            );
            if !runs.is_empty() {
                all.add(layout, &runs);
            }
        }
        Ok(all)
    }

    fn add(&mut self, layout: &Layout, runs: &[&Results]) {
        let tasks = runs.iter().flat_map(|run| &run.tasks);
        let values = BTreeSet::from_iter(tasks.map(|task| layout.across.of(task)));
        // `None` stands for all values together.
        let whole = (values.len() > 1).then_some(None);
        let columns = Vec::from_iter(values.iter().map(Some).chain(whole));
        let metrics = Metric::all_of(runs[0].benchmark());
        let mut table = Table::new(layout.title, layout.header(&columns, metrics), []);
        for ((key, place), outcomes) in layout.lines(runs) {
            let run = runs[place];
            let mut line = Vec::from_iter(key.iter().map(|value| short(&value.name).to_owned()));
            line.extend([run.name.clone(), count_rows(&outcomes).to_string()]);
            for column in &columns {
                let is_in_column = |outcome: &&Outcome| {
                    column.is_none_or(|value| layout.across.of(&run.tasks[outcome.task]) == *value)
                };
                let outcomes = Vec::from_iter(outcomes.iter().copied().filter(is_in_column));
                let mut subset = named(layout.down, &key);
                subset.extend(column.map(|value| (layout.across, value.name.clone())));
                for &metric in metrics {
                    let cell = Cell::of(layout, run, &subset, metric, &outcomes);
                    line.push(figure(cell.as_ref().map(|cell| cell.value), 2));
                    self.cells.extend(cell);
                }
            }
            table.rows.push(line);
        }
        table
            .notes
            .extend((!have_same_rows(runs)).then(|| OTHER_ROWS.to_owned()));
        self.tables.push(table);
    }

    pub fn latex(&self) -> String {
        Vec::from_iter(self.tables.iter().map(latex)).join("\n")
    }

    /// A line for each figure. A facet that a figure does not split by stays empty.
    pub fn write_csv(&self, out: impl Write) -> Result<()> {
        const FACETS: [Facet; 5] = [Setting, Difficulty, Level, Language, Repository];
        let mut writer = csv::WriterBuilder::new()
            .has_headers(false)
            .from_writer(out);
        writer.serialize(("table", "run", FACETS, "metric", "rows", "value"))?;
        for cell in &self.cells {
            let subset = FACETS.map(|facet| cell.subset.get(&facet).map(|value| as_text(value)));
            writer.serialize((
                cell.table,
                as_text(&cell.run),
                subset,
                cell.metric,
                cell.rows,
                cell.value,
            ))?;
        }
        Ok(writer.flush()?)
    }
}

impl Layout {
    fn header(&self, columns: &[Option<&NaturalName>], metrics: &[Metric]) -> Vec<String> {
        let mut header = Vec::from_iter(self.down.iter().map(Facet::to_string));
        header.extend(["run", "rows"].map(str::to_owned));
        for column in columns {
            let name = column.map_or(ALL, |value| short(&value.name));
            header.extend(metrics.iter().map(|metric| format!("{name} {metric}")));
        }
        header
    }

    /// The answers of each line, by its values of `down` and its run's place.
    fn lines<'a>(
        &self,
        runs: &[&'a Results],
    ) -> BTreeMap<(Vec<NaturalName>, usize), Vec<&'a Outcome>> {
        let of_run = |(place, run): (usize, &&'a Results)| {
            run.grouped(|task, _| Some((key_of(self.down, task), place)))
        };
        runs.iter().enumerate().flat_map(of_run).collect()
    }
}

impl Cell {
    fn of(
        layout: &Layout,
        run: &Results,
        subset: &BTreeMap<Facet, String>,
        metric: Metric,
        outcomes: &[&Outcome],
    ) -> Option<Self> {
        (!outcomes.is_empty()).then(|| Self {
            table: layout.title,
            run: run.name.clone(),
            subset: subset.clone(),
            metric,
            rows: count_rows(outcomes),
            value: round(metric.figure(run, outcomes), 2),
        })
    }
}

fn count_rows(outcomes: &[&Outcome]) -> usize {
    outcomes
        .iter()
        .filter(|outcome| outcome.repeat == 0)
        .count()
}

fn have_same_rows(runs: &[&Results]) -> bool {
    let rows_of = |run: &&Results| BTreeSet::from_iter(run.tasks.iter().map(Facets::identity));
    BTreeSet::from_iter(runs.iter().map(rows_of)).len() == 1
}

/// The paper's name for a setting.
fn short(value: &str) -> &str {
    let found = SHORT_SETTINGS.iter().find(|(long, _)| *long == value);
    found.map_or(value, |(_, short)| short)
}
