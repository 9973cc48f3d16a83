//! The index of the report's tasks, in which each has the answers of all runs.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use maud::{Markup, PreEscaped, html};
use rayon::prelude::*;
use repobench_common::jsonl;
use repobench_run::{Graded, State, Task};
use serde::Serialize;
use serde_json::{Map, Value};

use super::roster::{Member, Roster};
use super::store::{Reference, Store, packed};
use crate::facets::Facets;
use crate::html::task::{self, Standing, Tag};

const TASKS_IN_BATCH: usize = 32;
/// Past this much text in all, each prompt keeps only its end, so that a browser can open the file.
const MOST_PROMPT_BYTES: usize = 96 << 20;

#[derive(Serialize, Default)]
struct Index {
    runs: Vec<ListedRun>,
    tasks: Vec<ListedTask>,
}

#[derive(Serialize)]
struct ListedRun {
    letter: String,
    name: String,
    colour: String,
}

#[derive(Serialize)]
struct ListedTask {
    /// Its name in an address.
    id: String,
    /// What tells a row from others, whose ids are only numbers.
    note: String,
    facets: Map<String, Value>,
    asked: Reference,
    answers: Vec<ListedAnswer>,
}

#[derive(Serialize)]
struct ListedAnswer {
    run: String,
    #[serde(flatten)]
    tag: Tag,
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<String>,
    /// From 1.
    repeat: String,
    shown: Reference,
    prompt: Reference,
}

/// One task of one run, as HTML.
struct Rendered {
    note: String,
    asked: String,
    prompt: String,
    answers: Vec<(Tag, String)>,
}

#[derive(Default)]
struct Gathering {
    index: Index,
    store: Store,
    /// By a task's benchmark and identity.
    positions: HashMap<String, usize>,
    uses_of_id: HashMap<String, usize>,
}

pub fn task_list(roster: &Roster) -> Result<Markup> {
    let mut gathering = Gathering::default();
    let prompt_limit = prompt_limit(roster);
    for member in &roster.members {
        gathering.add_run(member, prompt_limit)?;
    }
    Ok(html! {
        div #tasks .view hidden {
            h1 tabindex="-1" { "Tasks" }
            section.card {
                form #filters .filters autocomplete="off" {
                    input #search name="q" type="search" placeholder="Search for words" aria-label="Search for words";
                }
                p #count .muted role="status" {}
                div #list {}
                button #more type="button" { "Show more" }
            }
        }
        div #task .view hidden {}
        script #index type="text/plain" { (PreEscaped(packed(&gathering.index)?)) }
        @for chunk in gathering.store.into_chunks()? { script.chunk type="text/plain" { (PreEscaped(chunk)) } }
    })
}

fn prompt_limit(roster: &Roster) -> usize {
    let sizes = roster
        .members
        .iter()
        .flat_map(|member| &member.results.prompt_bytes);
    if sizes.clone().sum::<usize>() > MOST_PROMPT_BYTES {
        MOST_PROMPT_BYTES / sizes.count()
    } else {
        usize::MAX
    }
}

impl Rendered {
    fn of(task: Task, member: &Member, state: &State<Graded>, prompt_limit: usize) -> Self {
        let folder = &member.results.folder;
        let setup = &folder.manifest.setup;
        let task = Arc::new(task);
        let standings = folder
            .questions(task.id())
            .map(|question| Standing::of(state, &question));
        let answers = standings.map(|standing| {
            (
                standing.tag(),
                task::answer(&task, setup, standing).into_string(),
            )
        });
        Self {
            note: task::note(&task),
            asked: task::asked(&task).into_string(),
            prompt: task::prompt(&task, setup, prompt_limit).into_string(),
            answers: answers.collect(),
        }
    }
}

impl Gathering {
    fn add_run(&mut self, member: &Member, prompt_limit: usize) -> Result<()> {
        self.index.runs.push(ListedRun {
            letter: member.letter.clone(),
            name: member.summary.name.clone(),
            colour: member.colour_class(),
        });
        let state = member.results.folder.whole_state()?;
        let mut facets = member.results.tasks.iter();
        for batch in jsonl::batches(member.results.folder.tasks()?, TASKS_IN_BATCH) {
            let render = |task| Rendered::of(task, member, &state, prompt_limit);
            let batch: Vec<Rendered> = batch?.into_par_iter().map(render).collect();
            for (rendered, facets) in batch.into_iter().zip(&mut facets) {
                self.add_answers(member, facets, rendered)?;
            }
        }
        Ok(())
    }

    fn add_answers(
        &mut self,
        member: &Member,
        facets: &Facets,
        mut rendered: Rendered,
    ) -> Result<()> {
        let position = self.position_of(member, facets, &mut rendered)?;
        let prompt = self.store.add(rendered.prompt)?;
        let format = facets
            .format()
            .filter(|_| member.results.mode().has_format());
        for (repeat, (tag, shown)) in (1..).zip(rendered.answers) {
            self.index.tasks[position].answers.push(ListedAnswer {
                run: member.letter.clone(),
                tag,
                format: format.map(|format| format.to_string()),
                repeat: format!("{repeat}"),
                shown: self.store.add(shown)?,
                prompt,
            });
        }
        Ok(())
    }

    /// Lists the task if it is new.
    fn position_of(
        &mut self,
        member: &Member,
        facets: &Facets,
        rendered: &mut Rendered,
    ) -> Result<usize> {
        let benchmark = member.results.question().to_string();
        let identity = format!("{benchmark}\n{}", facets.identity());
        let position = *self
            .positions
            .entry(identity)
            .or_insert(self.index.tasks.len());
        if position == self.index.tasks.len() {
            let mut named = facets.named();
            named.retain(|(name, _)| {
                *name != "format" && (*name != "seed" || !member.summary.sealed)
            });
            named.insert(0, ("benchmark", benchmark));
            let task = ListedTask {
                id: self.unique(facets.id_across_formats()),
                note: std::mem::take(&mut rendered.note),
                facets: named
                    .into_iter()
                    .map(|(name, value)| (name.to_owned(), value.into()))
                    .collect(),
                asked: self.store.add(std::mem::take(&mut rendered.asked))?,
                answers: Vec::new(),
            };
            self.index.tasks.push(task);
        }
        Ok(position)
    }

    /// Rows of different data sets have the same ids.
    fn unique(&mut self, id: &str) -> String {
        let uses = self.uses_of_id.entry(id.to_owned()).or_default();
        *uses += 1;
        match uses {
            1 => id.to_owned(),
            _ => format!("{id} ({uses})"),
        }
    }
}
