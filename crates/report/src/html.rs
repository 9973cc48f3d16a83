//! The report as one HTML file that works offline.

use std::io::Write;

use anyhow::Result;
use base64::Engine;
use flate2::write::GzEncoder;
use maud::{Markup, PreEscaped, html};
use repobench_model::Prompt;
use repobench_patch::internal::diff;
use repobench_run::Entry;
use serde_json::{Value, json};

use super::page::{cost_chart, page, score_bar};
use super::views::{View, label, overview};
use super::{Results, Summary};

const ROWS_IN_CHUNK: usize = 25;
/// Past this much text in all, each prompt keeps only its end, so that a browser can still open the file.
const MOST_PROMPT_BYTES: usize = 96 << 20;

pub fn report(runs: &[(&Results, &Summary)]) -> Result<String> {
    let total: usize = runs
        .iter()
        .flat_map(|(results, _)| {
            results
                .tasks
                .iter()
                .map(|task| task.prompt_bytes * results.folder.manifest.repeats as usize)
        })
        .sum();
    let rows: usize = runs.iter().map(|(results, _)| results.expected()).sum();
    let mut browser = Browser {
        prompt_limit: if total > MOST_PROMPT_BYTES {
            MOST_PROMPT_BYTES / rows
        } else {
            usize::MAX
        },
        ..Browser::default()
    };
    for (number, (results, _)) in (1..).zip(runs) {
        browser.add_run(
            results,
            &format!("{number}. {}", results.folder.manifest.model),
        )?;
    }
    browser.pack()?;
    let summaries: Vec<&Summary> = runs.iter().map(|(_, summary)| *summary).collect();
    let priced: Vec<_> = summaries
        .iter()
        .filter_map(|summary| {
            Some((
                label(&summary.model, summary.control),
                summary.cost?,
                summary.score?,
            ))
        })
        .collect();
    // No `<` may appear inside a script element.
    let index = json!({ "rows": browser.rows, "chunk": ROWS_IN_CHUNK })
        .to_string()
        .replace('<', "\\u003c");
    let content = html! {
        h1 { "Benchmark report" }
        @if runs.len() > 1 {
            (overview(&summaries).html())
            @if priced.len() > 1 { section.card { h3 { "Cost in US dollars, against score" } (cost_chart(&priced)) } }
        }
        @for (results, summary) in runs { (run_section(&View::of(results, summary), summary)) }
        h2 #tasks { "Tasks" }
        section.card {
            div.filters { input #search type="search" placeholder="Filter by id" aria-label="Filter by id"; span #count .muted {} }
            div #list {}
            button #more { "Show more" }
        }
        script #rows type="application/json" { (PreEscaped(index)) }
        @for chunk in &browser.chunks { script.texts type="text/plain" { (PreEscaped(chunk)) } }
        script { (PreEscaped(include_str!("report.js"))) }
    };
    Ok(page(
        "Benchmark report",
        html! { a href="#" { "Summary" } a href="#tasks" { "Tasks" } },
        content,
    )
    .into_string())
}

fn run_section(view: &View, summary: &Summary) -> Markup {
    html! {
        h2 { (view.title) }
        section.card {
            p.headline { (view.headline) }
            @if let Some(score) = summary.score { (score_bar(score, summary.interval)) }
            ul.notes { @for note in &view.notes { li { (note) } } }
        }
        div.grid { @for table in &view.tables { (table.html()) } }
    }
}

/// The data behind the task list: a light row for each answer, and its texts in compressed chunks.
#[derive(Default)]
struct Browser {
    rows: Vec<Value>,
    waiting: Vec<Vec<(&'static str, String)>>,
    chunks: Vec<String>,
    prompt_limit: usize,
}

impl Browser {
    fn add_run(&mut self, results: &Results, run: &str) -> Result<()> {
        let mut latest = results.folder.latest_entries()?;
        let repeats = results.folder.manifest.repeats;
        for (task, facets) in results.folder.tasks::<Value>()?.zip(&results.tasks) {
            let task = task?;
            for repeat in 0..repeats {
                let entry = latest.remove(&(facets.id.to_string(), repeat));
                let result = match entry.as_ref().and_then(|entry| entry.verdict.as_ref()) {
                    None => "unanswered",
                    Some(verdict) if verdict["passed"] == true => "passed",
                    Some(verdict) => verdict["reason"].as_str().unwrap_or("missed"),
                };
                let mut shown = json!({ "result": result, "run": run });
                for name in [
                    "family",
                    "difficulty",
                    "language",
                    "format",
                    "scale",
                    "setting",
                    "level",
                ]
                .into_iter()
                .filter(|name| !task[name].is_null())
                {
                    shown[name] = task[name]
                        .as_str()
                        .map_or_else(|| task[name].to_string(), str::to_owned)
                        .into();
                }
                let id = if repeats > 1 {
                    format!("{} #{}", facets.id, repeat + 1)
                } else {
                    facets.id.to_string()
                };
                self.rows.push(json!({ "id": id, "facets": shown }));
                self.waiting.push(self.texts(&task, entry));
                if self.waiting.len() == ROWS_IN_CHUNK {
                    self.pack()?;
                }
            }
        }
        Ok(())
    }

    fn texts(&self, task: &Value, entry: Option<Entry>) -> Vec<(&'static str, String)> {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let prompt = [&task["messages"], &task["prompt"], &task["query"]]
            .into_iter()
            .find_map(|prompt| serde::Deserialize::deserialize(prompt).ok());
        let prompt = prompt
            .map(|prompt: Prompt| prompt.text())
            .unwrap_or_default();
        let start = prompt.ceil_char_boundary(prompt.len().saturating_sub(self.prompt_limit));
        let Entry {
            answer,
            verdict,
            error,
            ..
        } = entry.unwrap_or_else(|| Entry::failed("", 0, "Not asked yet.".to_owned()));
        let verdict = verdict.unwrap_or_default();
        let (mut reply, mut difference) = (answer.reply, text(&verdict["diff"]));
        if let Some(prediction) = verdict["prediction"].as_str() {
            difference = diff::between(&text(&task["next_line"]), prediction, 0);
        }
        if task["candidates"].is_array()
            && let Ok(ranking) = serde_json::from_str::<Vec<usize>>(&reply)
        {
            let line = |(rank, index): (usize, usize)| {
                format!(
                    "{rank}. {}{}\n",
                    text(&task["candidates"][index]),
                    if task["gold"] == index {
                        "   <- gold"
                    } else {
                        ""
                    }
                )
            };
            reply = (1..).zip(ranking).map(line).collect();
        }
        let sections = [
            ("Verdict", error.unwrap_or_else(|| text(&verdict["detail"]))),
            (
                "Diff, from the expected text to the reply's result",
                difference,
            ),
            (
                if start == 0 {
                    "Prompt"
                } else {
                    "Prompt (its end only; tasks.jsonl has all of it)"
                },
                prompt[start..].to_owned(),
            ),
            ("Reasoning", answer.reasoning),
            (
                "Reply",
                if reply.is_empty() {
                    "(empty)".to_owned()
                } else {
                    reply
                },
            ),
            ("Expected line", text(&task["next_line"])),
            ("Reference reply", text(&task["solution"])),
        ];
        sections
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .collect()
    }

    fn pack(&mut self) -> Result<()> {
        let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::new(3));
        encoder.write_all(&serde_json::to_vec(&std::mem::take(&mut self.waiting))?)?;
        self.chunks
            .push(base64::engine::general_purpose::STANDARD.encode(encoder.finish()?));
        Ok(())
    }
}
