//! A completion task as a run stores it, and its verdict.

use anyhow::{Result, ensure};
use repobench_common::{Ending, Reason};
use repobench_model::{Answer, Prompt, Request};
use repobench_syntax::Language;
use serde::{Deserialize, Serialize};

use super::extract::{self, Rules};
use super::metrics::{Similarity, exact_match};
use super::row::Layout;
use super::strategy::PAPER_BUDGET;
use super::{LazyTokenizer, Row, Setting, Strategy, prompt};

/// How a row becomes a prompt.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PromptOptions {
    pub chat: bool,
    /// `None` for RepoBench-C's prompt, which holds every snippet.
    pub strategy: Option<Strategy>,
    pub budget: usize,
    pub tokenizer: String,
}

impl PromptOptions {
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
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LineVerdict {
    pub id: String,
    pub prediction: String,
    /// Whether it is an exact match.
    pub passed: bool,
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
        let text = match options.strategy {
            None => prompt::official(&row, tokenizer, options.budget)?,
            Some(strategy) => {
                ensure!(
                    row.layout == Layout::Snippets,
                    "row {id} has its context as one text, so there is nothing to retrieve. Use `run complete`"
                );
                strategy.prompt(&id, &row, ranking, tokenizer.get()?, options.budget)?
            }
        };
        Ok(Self::with_prompt(id, row, &text, options.chat))
    }

    pub fn with_prompt(id: String, row: Row, text: &str, chat: bool) -> Self {
        let rules = if matches!(row.layout, Layout::LongBench(_)) {
            Rules::LongBench
        } else {
            Rules::RepoBench
        };
        let prompt = if chat {
            Prompt::Chat(prompt::chat(row.language, text))
        } else {
            Prompt::Raw(text.to_owned())
        };
        let Row {
            language,
            setting,
            level,
            repo_name,
            file_path,
            next_line,
            ..
        } = row;
        Self {
            id,
            language,
            setting,
            level,
            rules,
            repo_name,
            file_path,
            next_line,
            prompt,
        }
    }

    pub fn request(&self) -> Request {
        let (language, is_plain) = (
            self.language,
            matches!(self.prompt, Prompt::Raw(_)) && self.rules == Rules::RepoBench,
        );
        let is_enough = move |text: &str| {
            let whole_lines = text.rsplit_once('\n').map_or("", |(lines, _)| lines);
            if is_plain {
                extract::first_code_line(whole_lines, language).is_some()
            } else {
                whole_lines.matches("```").count() > 1
            }
        };
        Request {
            prompt: self.prompt.clone(),
            reference: self.next_line.clone(),
            is_enough: Box::new(is_enough),
        }
    }

    pub fn grade(&self, answer: &Answer) -> LineVerdict {
        let code = match &self.prompt {
            Prompt::Chat(messages) => extract::chat_code(
                &answer.reply,
                messages.last().map_or("", |message| &message.content),
            ),
            Prompt::Raw(_) => answer.reply.clone(),
        };
        let (prediction, similarity) = match self.rules {
            Rules::RepoBench => (
                extract::official_line(&code, self.language),
                Similarity::Indel,
            ),
            Rules::LongBench => (extract::longbench_line(&code), Similarity::Difflib),
        };
        let passed = exact_match(prediction, &self.next_line);
        // A base model always runs on to the limit; that cuts the answer only if its line was not finished.
        let is_line_whole =
            !prediction.is_empty() && answer.reply.contains(&format!("{prediction}\n"));
        let reason = match answer.finish {
            Ending::ContextOverflow => Some(Reason::ContextOverflow),
            Ending::Refused if !passed => Some(Reason::Refused),
            Ending::Length if !passed && !is_line_whole => Some(Reason::Truncated),
            _ => None,
        };
        LineVerdict {
            id: self.id.clone(),
            passed,
            es: similarity.of(prediction, &self.next_line, self.rules),
            prediction: prediction.to_owned(),
            reason,
        }
    }
}
