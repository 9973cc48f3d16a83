//! The report's task list: a light row for each answer, and its texts in compressed chunks.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use maud::{Markup, PreEscaped, html};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::sections::{Standing, sections};
use super::transcript::Section;
use crate::results::Results;

const ROWS_IN_CHUNK: usize = 25;
/// Past this much text in all, each prompt keeps only its end, so that a browser can open the file.
const MOST_PROMPT_BYTES: usize = 96 << 20;

#[derive(Serialize)]
struct ListRow {
    id: String,
    facets: Map<String, Value>,
}

#[derive(Default)]
struct Browser {
    rows: Vec<ListRow>,
    unpacked: Vec<Vec<Section>>,
    chunks: Vec<String>,
    prompt_limit: usize,
}

pub fn task_browser(runs: &[Results]) -> Result<Markup> {
    let mut browser = Browser {
        prompt_limit: prompt_limit(runs),
        ..Browser::default()
    };
    for (number, results) in (1..).zip(runs) {
        browser.add_run(results, &format!("{number}. {}", results.name))?;
    }
    browser.pack()?;
    let index = json!({ "rows": browser.rows, "chunk": ROWS_IN_CHUNK }).to_string();
    Ok(html! {
        section.card {
            div.filters {
                input #search type="search" placeholder="Filter by id" aria-label="Filter by id";
                span #count .muted {}
            }
            div #list {}
            button #more { "Show more" }
        }
        // No `<` may appear inside a script element.
        script #rows type="application/json" { (PreEscaped(index.replace('<', "\\u003c"))) }
        @for chunk in &browser.chunks { script.texts type="text/plain" { (PreEscaped(chunk)) } }
        script { (PreEscaped(include_str!("report.js"))) }
    })
}

fn prompt_limit(runs: &[Results]) -> usize {
    let mut bytes = 0;
    let mut rows = 0;
    for results in runs {
        let repeats = results.folder.manifest.repeats as usize;
        bytes += repeats * results.prompt_bytes.iter().sum::<usize>();
        rows += results.expected();
    }
    if bytes > MOST_PROMPT_BYTES {
        MOST_PROMPT_BYTES / rows
    } else {
        usize::MAX
    }
}

impl Browser {
    fn add_run(&mut self, results: &Results, run: &str) -> Result<()> {
        let folder = &results.folder;
        let state = folder.whole_state()?;
        for (task, facets) in folder.tasks()?.zip(&results.tasks) {
            let task = Arc::new(task?);
            for question in folder.questions(task.id()) {
                let standing = Standing::of(&state, &question);

                let id = match folder.manifest.repeats {
                    1 => question.id,
                    _ => format!("{} #{}", question.id, question.repeat + 1),
                };
                self.rows.push(ListRow {
                    id,
                    facets: filters(&standing, run, results.facets_of(facets)),
                });
                self.unpacked.push(sections(
                    &task,
                    &folder.manifest.setup,
                    &standing,
                    self.prompt_limit,
                ));
                if self.unpacked.len() == ROWS_IN_CHUNK {
                    self.pack()?;
                }
            }
        }
        Ok(())
    }

    fn pack(&mut self) -> Result<()> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
        encoder.write_all(&serde_json::to_vec(&std::mem::take(&mut self.unpacked))?)?;
        self.chunks.push(STANDARD.encode(encoder.finish()?));
        Ok(())
    }
}

fn filters(standing: &Standing, run: &str, facets: Vec<(&str, String)>) -> Map<String, Value> {
    let of_answer = [("result", standing.label()), ("run", run.to_owned())];
    let all = of_answer.into_iter().chain(facets);
    all.map(|(name, value)| (name.to_owned(), value.into()))
        .collect()
}
