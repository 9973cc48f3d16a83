//! A summary as a headline, notes and tables, which the terminal, Markdown and HTML all show.

use std::collections::{BTreeMap, BTreeSet};

use repobench_common::Reason;
use repobench_completion::metrics::{Metrics, Similarity};
use repobench_model::DEFAULT_MODEL;

use super::detail::{Detail, Slice, natural_order};
use super::table::markdown_text;
use super::{Results, Summary, Table, counted, figure, printable};

pub struct View {
    pub title: String,
    pub headline: String,
    pub notes: Vec<String>,
    pub tables: Vec<Table>,
}

/// The model's name, with a control marked as one.
pub fn label(model: &str, is_control: bool) -> String {
    if is_control {
        format!("{model} (control, not a model)")
    } else {
        model.to_owned()
    }
}

pub fn range(interval: Option<[f64; 2]>) -> String {
    interval.map_or_else(
        || "-".to_owned(),
        |[low, high]| format!("{low:.1} to {high:.1}"),
    )
}

pub fn dollars(cost: Option<f64>) -> String {
    cost.map_or_else(
        || "unknown".to_owned(),
        |cost| format!("${cost:.*}", if cost < 1.0 { 4 } else { 2 }),
    )
}

fn count(tokens: Option<u64>) -> String {
    tokens.map_or_else(|| "unknown".to_owned(), |tokens| tokens.to_string())
}

impl View {
    pub fn of(results: &Results, summary: &Summary) -> Self {
        let mut tables = match &summary.detail {
            Detail::Edit { runs, by, .. } => {
                let varied = ["language", "format", "scale"]
                    .into_iter()
                    .filter(|facet| by[facet].len() > 1);
                let mut tables: Vec<Table> = [family_table(results)]
                    .into_iter()
                    .chain(varied.map(|facet| slice_table(facet, &by[facet])))
                    .collect();
                let row = |run: &super::detail::RunScore| {
                    vec![
                        run.seed.to_string(),
                        (run.repeat + 1).to_string(),
                        run.format.clone(),
                        figure(run.score, 1),
                    ]
                };
                tables.extend((2..=20).contains(&runs.len()).then(|| {
                    Table::new(
                        "By seed and repeat",
                        ["seed", "repeat", "format", "score"],
                        runs.iter().map(row),
                    )
                }));
                tables
            }
            Detail::Lines {
                similarity,
                settings,
                levels,
                ..
            } => vec![
                metrics_table("By setting", "setting", *similarity, settings.iter()),
                metrics_table(
                    "By context length",
                    "level",
                    *similarity,
                    levels.iter().map(|(name, metrics)| (name, metrics)),
                ),
            ],
            Detail::Retrieval { subsets, .. } => {
                let row = |subset: &super::detail::Subset| {
                    let accuracies = [subset.first, subset.top_three, subset.top_five]
                        .map(|accuracy| figure(accuracy, 2));
                    [
                        subset.setting.clone(),
                        subset.difficulty.clone(),
                        subset.rows.to_string(),
                    ]
                    .into_iter()
                    .chain(accuracies)
                    .collect()
                };
                vec![Table::new(
                    "Accuracy",
                    ["setting", "difficulty", "rows", "acc@1", "acc@3", "acc@5"],
                    subsets.iter().map(row),
                )]
            }
        };
        let reasons = by_frequency(&summary.reasons)
            .into_iter()
            .map(|(reason, tasks)| vec![reason.to_string(), tasks.to_string()]);
        tables.push(Table::new("Failure reasons", ["reason", "tasks"], reasons));
        tables.retain(|table| !table.rows.is_empty());
        let title = format!(
            "{}: {}",
            summary.benchmark,
            label(&results.folder.manifest.entry_name(), summary.control)
        );
        Self {
            title,
            headline: headline(summary),
            notes: notes(results, summary),
            tables,
        }
    }

    pub fn terminal(&self) -> String {
        let tables: String = self
            .tables
            .iter()
            .map(|table| table.terminal() + "\n")
            .collect();
        let notes: String = self
            .notes
            .iter()
            .map(|note| printable(note) + "\n")
            .collect();
        format!(
            "{}\n\n{tables}{}\n{notes}",
            console::style(printable(&self.title)).bold(),
            console::style(&self.headline).bold()
        )
    }

    pub fn markdown(&self) -> String {
        let notes: String = self
            .notes
            .iter()
            .map(|note| format!("- {}\n", markdown_text(note)))
            .collect();
        let tables: String = self
            .tables
            .iter()
            .map(|table| format!("\n{}", table.markdown()))
            .collect();
        format!(
            "## {}\n\n**{}**\n\n{notes}{tables}",
            markdown_text(&self.title),
            self.headline
        )
    }
}

fn headline(summary: &Summary) -> String {
    let interval = format!("95% interval {}", range(summary.interval));
    match (&summary.detail, summary.score) {
        (_, None) if summary.complete => "No score: the run holds no tasks.".to_owned(),
        (_, None) => format!(
            "Incomplete, so no score: {} of {} tasks are answered.",
            summary.answered, summary.tasks
        ),
        (Detail::Edit { .. }, Some(score)) => format!("Score {score:.1} of 100 ({interval})"),
        (Detail::Retrieval { .. }, Some(score)) => {
            format!("acc@1 {score:.2} over all rows ({interval})")
        }
        (
            Detail::Lines {
                es,
                es_levenshtein,
                codebleu,
                similarity,
                ..
            },
            Some(em),
        ) => {
            let [es, levenshtein, codebleu] =
                [es, es_levenshtein, codebleu].map(|value| figure(*value, 2));
            format!(
                "EM {em:.2} ({interval}), ES {es} ({similarity}; {levenshtein} by levenshtein), CodeBLEU {codebleu}"
            )
        }
    }
}

fn notes(results: &Results, summary: &Summary) -> Vec<String> {
    let (manifest, out) = (&results.folder.manifest, &summary.out);
    let mut notes = Vec::new();
    let mut note = |applies: bool, text: String| notes.extend(applies.then_some(text));
    let fault = results.faults.values().next_back().map(|fault| {
        format!(
            " The provider failed on {}, last with: {fault}",
            results.faults.len()
        )
    });
    note(
        !summary.complete,
        format!(
            "Unanswered tasks are not counted as wrong. {}.{}",
            results.folder.how_to_finish(),
            fault.unwrap_or_default()
        ),
    );
    let limit = summary.output_limit.map_or_else(String::new, |limit| {
        format!(" (the output limit was --max-output-tokens {limit})")
    });
    let retry = |flag: &str| {
        if manifest.settings.is_some() {
            format!(" To ask again: `repobench resume {out} {flag}`.")
        } else {
            String::new()
        }
    };
    note(
        summary.truncated > 0,
        format!(
            "Cut off: {} of {} replies{limit}.{}",
            summary.truncated,
            summary.answered,
            retry("--max-output-tokens N")
        ),
    );
    note(
        summary.context_overflow > 0,
        format!(
            "Context overflow: {} of {} prompts did not fit the model's context.{}",
            summary.context_overflow,
            summary.answered,
            retry("--retry-limited")
        ),
    );
    note(
        summary.suspected_cut_prompts > 0,
        format!(
            "Warning: for {} prompts the server counted far fewer tokens than were sent, so it may have truncated them. Check its context size.",
            summary.suspected_cut_prompts
        ),
    );
    match &summary.detail {
        Detail::Edit {
            strict_score, runs, ..
        } => {
            note(
                strict_score.is_some(),
                format!(
                    "Without tolerant matching the score is {}.",
                    figure(*strict_score, 1)
                ),
            );
            let seeds = BTreeSet::from_iter(runs.iter().map(|run| run.seed));
            let kind = if summary.standard {
                "Standard run"
            } else {
                "Not a standard run, so it cannot be ranked"
            };
            note(
                summary.score.is_some(),
                format!(
                    "{kind}: {}, {}.",
                    counted(summary.tasks, "task"),
                    if seeds.len() == 1 {
                        format!("seed {}", runs[0].seed)
                    } else {
                        format!("{} seeds", seeds.len())
                    }
                ),
            );
        }
        Detail::Lines { repeats, .. } => note(
            repeats.len() > 1,
            format!("EM of each repeat: {repeats:?}."),
        ),
        Detail::Retrieval { skipped, .. } => note(
            *skipped > 0,
            format!(
                "As in the paper, {skipped} rows without gold or with fewer than five candidates are left out."
            ),
        ),
    }
    note(
        manifest.quick,
        "This is a --quick run: a smoke test, not a measurement.".to_owned(),
    );
    note(
        manifest.shard.is_some(),
        "This is one shard of a run. `repobench merge` joins them.".to_owned(),
    );
    note(summary.model == DEFAULT_MODEL, "The default model is tiny (135M parameters) and will fail nearly everything. Name a real one with --model, such as --model openai-compatible/NAME --base-url URL.".to_owned());
    let usage = &summary.usage;
    let [input, cached, output, reasoning] =
        [usage.input, usage.cached, usage.output, usage.reasoning].map(count);
    let latency = usage.median_latency_ms.map_or_else(String::new, |millis| {
        format!(" Median latency: {:.2} s.", millis / 1e3)
    });
    let is_model = manifest.settings.is_some() && !summary.control && summary.answered > 0;
    note(
        is_model || usage.input.is_some(),
        format!(
            "Tokens: {input} in ({cached} cached), {output} out ({reasoning} reasoning). Cost: {}.{latency}",
            dollars(summary.cost)
        ),
    );
    notes
}

fn by_frequency(reasons: &BTreeMap<Reason, usize>) -> Vec<(&Reason, &usize)> {
    let mut reasons = Vec::from_iter(reasons);
    reasons.sort_by_key(|(_, tasks)| std::cmp::Reverse(**tasks));
    reasons
}

fn family_table(results: &Results) -> Table {
    let cells = results.grouped(|task, _| (task.family.to_string(), task.difficulty.to_string()));
    let difficulties: Vec<String> = BTreeSet::from_iter(
        cells
            .keys()
            .map(|(_, difficulty)| natural_order(difficulty)),
    )
    .into_iter()
    .map(|(.., name)| name)
    .collect();
    let row = |family: &String| {
        let cell = |difficulty: &String| {
            let outcomes = cells.get(&(family.clone(), difficulty.clone()));
            outcomes.map_or_else(
                || "-".to_owned(),
                |outcomes| {
                    format!(
                        "{}/{}",
                        outcomes.iter().filter(|outcome| outcome.passed).count(),
                        outcomes.len()
                    )
                },
            )
        };
        std::iter::once(family.clone())
            .chain(difficulties.iter().map(cell))
            .collect()
    };
    let header = std::iter::once("family").chain(difficulties.iter().map(String::as_str));
    Table::new(
        "Passed, by family and difficulty",
        header,
        BTreeSet::from_iter(cells.keys().map(|(family, _)| family))
            .into_iter()
            .map(row),
    )
}

fn slice_table(facet: &str, slices: &[Slice]) -> Table {
    let mut table = Table::new(&format!("By {facet}"), [facet, "passed", "score"], []);
    table.header.extend(
        ["output tokens", "failures"]
            .map(str::to_owned)
            .into_iter()
            .filter(|_| facet == "format"),
    );
    for slice in slices {
        let failures: Vec<String> = by_frequency(&slice.reasons)
            .iter()
            .map(|(reason, tasks)| format!("{reason} {tasks}"))
            .collect();
        let row = [
            slice.name.clone(),
            format!("{}/{}", slice.passed, slice.tasks),
            figure(slice.score, 1),
            count(slice.output_tokens),
            failures.join(", "),
        ];
        table.rows.push(row[..table.header.len()].to_vec());
    }
    table
}

pub fn metrics_table<'a>(
    title: &str,
    facet: &str,
    similarity: Similarity,
    rows: impl Iterator<Item = (&'a String, &'a Metrics)>,
) -> Table {
    let row = |(name, metrics): (&String, &Metrics)| {
        let figures = [
            Some(metrics.em),
            Some(metrics.es),
            Some(metrics.es_levenshtein),
            metrics.codebleu,
        ]
        .map(|value| figure(value, 2));
        [name.clone(), metrics.rows.to_string()]
            .into_iter()
            .chain(figures)
            .collect()
    };
    Table::new(
        title,
        [
            facet,
            "rows",
            "EM",
            &format!("ES ({similarity})"),
            "ES (levenshtein)",
            "CodeBLEU",
        ],
        rows.map(row),
    )
}

/// Several runs side by side.
pub fn overview(summaries: &[&Summary]) -> Table {
    let row = |summary: &&Summary| {
        let score = if summary.complete {
            figure(summary.score, 1)
        } else {
            "incomplete".to_owned()
        };
        vec![
            label(&summary.model, summary.control),
            score,
            range(summary.interval),
            dollars(summary.cost),
            summary.benchmark.to_string(),
            summary.tasks.to_string(),
            summary.out.clone(),
        ]
    };
    Table::new(
        "Cost against score",
        [
            "model",
            "score",
            "95% interval",
            "cost",
            "benchmark",
            "tasks",
            "folder",
        ],
        summaries.iter().map(row),
    )
}
