//! A completion task as a run stores it, and its verdict.

use anyhow::{Result, ensure};
use repobench_common::{Ending, Reason};
use repobench_model::{Answer, Prompt, Request};
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

use crate::cutter::Cutter;
use crate::extract::{self, Rules};
use crate::infill::{self, Infill};
use crate::metrics::similarity::{Similarity, exact_match};
use crate::prompt;
use crate::reading::Reading;
use crate::row::{Layout, Row, Setting};
use crate::strategy::{PAPER_BUDGET, Strategy};
use crate::tokenizer::LazyTokenizer;

/// How a row becomes a prompt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PromptOptions {
    pub chat: bool,
    /// `None` for RepoBench-C's prompt, which holds every snippet.
    pub strategy: Option<Strategy>,
    pub budget: usize,
    pub tokenizer: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub infill: Option<Infill>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_final_newline: bool,
}

impl PromptOptions {
    pub fn reading(&self) -> Reading {
        Reading {
            after_newline: self.no_final_newline,
            to_marker: self.infill.is_some(),
        }
    }

    pub fn default_budget(strategy: Option<Strategy>) -> usize {
        if strategy.is_some() {
            PAPER_BUDGET
        } else {
            prompt::OFFICIAL_BUDGET
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LineTask {
    pub id: String,
    pub language: Language,
    pub setting: Setting,
    pub level: String,
    pub rules: Rules,
    pub repo_name: String,
    pub file_path: String,
    pub next_line: String,
    pub prompt: Prompt,
    #[serde(default, skip_serializing_if = "Reading::is_whole")]
    pub reading: Reading,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LineVerdict {
    pub id: String,
    pub prediction: String,
    /// Whether it is an exact match.
    pub passed: bool,
    /// Edit Similarity, from 0 to 100.
    pub es: f64,
    /// Set when a limit or a refusal left no line to score.
    pub reason: Option<Reason>,
}

impl LineTask {
    pub fn new(
        id: String,
        row: Row,
        ranking: &[usize],
        options: &PromptOptions,
        tokenizer: &LazyTokenizer,
    ) -> Result<Self> {
        ensure!(
            options.strategy.is_none() || row.layout == Layout::Snippets,
            "row {id} has its context as one text, so there is nothing to retrieve. \
             Use `run complete`"
        );
        let prompt = match options.infill {
            Some(infill) => infill_prompt(infill, &id, &row, ranking, options, tokenizer)?,
            None => next_line_prompt(&id, &row, ranking, options, tokenizer)?,
        };
        Ok(Self {
            reading: options.reading(),
            ..Self::with_prompt(id, row, prompt)
        })
    }

    fn with_prompt(id: String, row: Row, prompt: Prompt) -> Self {
        let rules = match row.layout {
            Layout::Snippets | Layout::Commented(_) => Rules::RepoBench,
            Layout::LongBench(_) => Rules::LongBench,
        };
        Self {
            id,
            language: row.language,
            setting: row.setting,
            level: row.level,
            rules,
            repo_name: row.repo_name,
            file_path: row.file_path,
            next_line: row.next_line,
            prompt,
            reading: Reading::default(),
        }
    }

    pub fn request(&self) -> Request {
        let language = self.language;
        let is_plain = !matches!(self.prompt, Prompt::Chat(_)) && self.rules == Rules::RepoBench;
        let reading = self.reading;
        let next_line = self.next_line.clone();
        Request {
            is_enough: Box::new(move |text| {
                is_enough(reading.of(text, &next_line), language, is_plain)
            }),
            ..Request::new(self.prompt.clone(), &reading.reply_for(&self.next_line))
        }
    }

    pub fn grade(&self, answer: &Answer) -> LineVerdict {
        let code = self.code_in(&answer.reply);
        let prediction = match self.rules {
            Rules::RepoBench => extract::official_line(&code, self.language),
            Rules::LongBench => extract::longbench_line(&code),
        };
        let passed = exact_match(prediction, &self.next_line);
        let similarity = Similarity::default_of(self.rules);
        LineVerdict {
            id: self.id.clone(),
            prediction: prediction.to_owned(),
            passed,
            es: similarity.of(prediction, &self.next_line, self.rules),
            reason: reason_for(answer, prediction, passed),
        }
    }

    /// As much of the end of a chat prompt as grading this reply reads.
    pub fn end_read_for(&self, reply: &str) -> Option<String> {
        let Prompt::Chat(messages) = &self.prompt else {
            return None;
        };
        Some(extract::repeatable_end(&messages.last()?.content, reply))
    }

    /// The row's own file, as the official prompt shows it. It needs no tokenizer.
    pub fn without_snippets(id: String, row: Row) -> Self {
        let text = prompt::without_snippets(&row);
        Self::with_prompt(id, row, Prompt::Raw(text))
    }

    fn code_in(&self, reply: &str) -> String {
        match &self.prompt {
            Prompt::Chat(messages) => {
                let shown = messages.last().map_or("", |message| &message.content);
                extract::chat_code(reply, shown)
            }
            Prompt::Raw(_) | Prompt::Infill(_) => {
                self.reading.of(reply, &self.next_line).to_owned()
            }
        }
    }
}

fn next_line_prompt(
    id: &str,
    row: &Row,
    ranking: &[usize],
    options: &PromptOptions,
    tokenizer: &LazyTokenizer,
) -> Result<Prompt> {
    let text = match options.strategy {
        None => prompt::official(row, tokenizer, options.budget)?,
        Some(strategy) => strategy.prompt(id, row, ranking, tokenizer.get()?, options.budget)?,
    };
    Ok(if options.chat {
        Prompt::Chat(prompt::chat(row.language, &text))
    } else if options.no_final_newline {
        Prompt::Raw(text.trim_end().to_owned())
    } else {
        Prompt::Raw(text)
    })
}

fn infill_prompt(
    infill: Infill,
    id: &str,
    row: &Row,
    ranking: &[usize],
    options: &PromptOptions,
    tokenizer: &LazyTokenizer,
) -> Result<Prompt> {
    let layout = infill::Layout {
        infill,
        order: match options.strategy {
            Some(strategy) => strategy.order(id, row, ranking),
            None => (0..row.context.len()).collect(),
        },
        puts_best_last: options.strategy.is_some_and(Strategy::puts_best_last),
        has_final_newline: !options.no_final_newline,
        cutter: Cutter {
            tokenizer: tokenizer.get()?,
        },
    };
    layout.prompt(id, row, options.budget)
}

/// Whether more text could no longer change the verdict.
fn is_enough(text: &str, language: Language, is_plain: bool) -> bool {
    let whole_lines = text.rsplit_once('\n').map_or("", |(lines, _)| lines);
    if is_plain {
        extract::first_code_line(whole_lines, language).is_some()
    } else {
        extract::has_whole_block(whole_lines)
    }
}

fn reason_for(answer: &Answer, prediction: &str, passed: bool) -> Option<Reason> {
    // A base model always runs on to the limit, which cuts the answer only in mid-line.
    let is_line_whole = !prediction.is_empty() && answer.reply.contains(&format!("{prediction}\n"));
    match answer.finish {
        Ending::ContextOverflow => Some(Reason::ContextOverflow),
        Ending::Refused if !passed => Some(Reason::Refused),
        Ending::Length if !passed && !is_line_whole => Some(Reason::Truncated),
        _ => None,
    }
}
